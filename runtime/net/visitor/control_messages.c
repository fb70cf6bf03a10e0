/* Handles the host's text messages, and holds the visitor's side of chat and questions. */
#include "net/visitor/control_messages.h"

#include "net/visitor/control_changes.h"
#include "net/visitor/player_input.h"
#include "scene/components/control.h"
#include "scene/transform.h"

enum { MOST_PEOPLE = 20000, LONGEST_NAME = 1024, LONGEST_TEXT = 65536 };

/* A host is a stranger too, and may not fill our memory. */
static char *copy_of(const char *text, size_t longest)
{
    return tr_copy_text(text && strlen(text) <= longest ? text : "");
}

void tr_news_free(tr_news *news)
{
    free(news->name);
    free(news->to);
    free(news->text);
    *news = (tr_news){0};
}

static tr_news news_of(tr_news_kind kind, const char *name, const char *to, const char *text)
{
    return (tr_news){kind, .name = copy_of(name, LONGEST_NAME), .to = copy_of(to, LONGEST_NAME),
                     .text = copy_of(text, LONGEST_TEXT)};
}

static tr_news *add_news(tr_visitor *v, tr_news news)
{
    tr_news *place = &v->news[v->news_added++ % TR_NEWS_KEPT];
    v->news_taken += v->news_added - v->news_taken > TR_NEWS_KEPT;
    tr_news_free(place);
    *place = news;
    return place;
}

const tr_news *tr_visitor_take_news(tr_visitor *v)
{
    tr_news_free(&v->news_in_hand);
    if (v->news_taken == v->news_added)
        return NULL;
    tr_news *oldest = &v->news[v->news_taken++ % TR_NEWS_KEPT];
    v->news_in_hand = *oldest;
    *oldest = (tr_news){0};
    return &v->news_in_hand;
}

const tr_person *tr_visitor_person(const tr_visitor *v, tr_user_id id)
{
    TR_EACH (person, v->visit.people)
        if (person->id == id)
            return person;
    return NULL;
}

void tr_visitor_forget_people(tr_visitor *v)
{
    TR_EACH (person, v->visit.people) {
        free(person->name);
        free(person->roles);
    }
    v->visit.people.count = 0;
    v->visit.people_version++;
}

/* NULL unless it is safe to put in a file and in a link. */
static const char *valid_key(const char *key)
{
    size_t length = key ? strspn(key, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_") : 0;
    return length && length <= 256 && !key[length] ? key : NULL;
}

static void on_credentials(tr_visitor *v, const tr_credentials_message *message)
{
    const char *token = valid_key(message->token), *secret = valid_key(message->secret);
    if (token && (!v->token || strcmp(token, v->token) != 0)) {
        tr_replace_text(&v->token, token);
        if (v->link.keep_token)
            v->link.keep_token(v->link.context, token);
    }
    if (v->link.keep_remembered && valid_key(message->remembered))
        v->link.keep_remembered(v->link.context, valid_key(message->remembered));
    if (secret) {
        tr_replace_text(&v->secrets, secret);
        if (v->link.keep_secret)
            v->link.keep_secret(v->link.context, secret);
    }
}

static void on_welcome(tr_visitor *v, const tr_welcome_message *message)
{
    on_credentials(v, &(tr_credentials_message){
                          .secret = message->secret, .remembered = message->remembered, .token = message->token});
    v->resumes = true;
    tr_replace_text(&v->admin_key, NULL); /* or a broken connection would undo a demotion */
    v->visit.user = message->user;
    v->visit.presence = v->replica ? TR_ARRIVING : TR_PRESENT;
    tr_replace_text(&v->visit.trouble, NULL);
    tr_visitor_forget_people(v);
    tr_visitor_take_wanted_input(v, &(tr_input_message){0});
    if (v->away) {
        v->away = false;
        tr_visitor_set_away(v, true);
    }
}

static void on_refused(tr_visitor *v, const tr_refused_message *message)
{
    free(v->visit.trouble);
    v->visit.trouble = copy_of(message->reason, LONGEST_NAME);
    v->visit.presence = message->retry ? TR_CONNECTING : TR_TURNED_AWAY;
}

static bool lists(const tr_message_texts *texts, const char *word)
{
    TR_EACH (text, texts->list)
        if (strcmp(*text, word) == 0)
            return true;
    return false;
}

static void on_world(tr_visitor *v, const tr_world_message *message)
{
    tr_visit *visit = &v->visit;
    const tr_message_texts *reads = &message->reads;
    if (message->size.given) {
        visit->width = (int)tr_clamp(message->size.width, 1, 8192);
        visit->height = (int)tr_clamp(message->size.height, 1, 8192);
    }
    free(visit->title);
    visit->title = copy_of(message->title, LONGEST_NAME);
    free(visit->fault);
    visit->fault = message->fault ? copy_of(message->fault, LONGEST_NAME) : NULL;
    visit->walks = message->walks;
    visit->may_build = message->build;
    visit->may_dig = message->dig.value;
    visit->walk.may_fly = message->fly;
    if (message->speed.given && !message->speed.mistyped)
        visit->walk.speed = tr_clamp(message->speed.value, 0, 1000);
    tr_vec3 spawn = message->spawn.value;
    visit->walk.spawn = tr_largest(tr_abs(spawn)) <= TR_MAX_DISTANCE ? spawn : TR_ZERO;
    visit->script_reads_keys = lists(reads, "keys");
    visit->script_reads_mouse = lists(reads, "mouse");
    visit->script_reads_hover = lists(reads, "hover");
    visit->script_reads_chat = lists(reads, "chat");
    visit->script_reads_moves = lists(reads, "moves");
    visit->script_reads_wheel = lists(reads, "wheel");
    tr_replace_text(&visit->down_filters, message->down);
    tr_replace_text(&visit->up_filters, message->up);
    tr_replace_text(&visit->hover_filters, message->hover);
    tr_replace_text(&visit->drag_filters, message->drag);
    const char *camera = message->camera.text;
    v->own_view = camera && strcmp(camera, "own") == 0;
    v->camera = message->camera.id;
}

static void on_input(tr_visitor *v, const tr_input_message *message)
{
    tr_visitor_take_wanted_input(v, message);
}

static void on_held(tr_visitor *v, const tr_held_message *message)
{
    tr_visitor_hear_held(v, message);
}

static void on_resumed(tr_visitor *v, const tr_resumed_message *message)
{
    tr_visitor_await_player_state(v, true);
}

static void drop_person(tr_visitor *v, tr_person *person)
{
    free(person->name);
    free(person->roles);
    size_t after = --v->visit.people.count - (size_t)(person - v->visit.people.items);
    memmove(person, person + 1, after * sizeof *person);
}

static void note_person(tr_visitor *v, const tr_message_person *entry)
{
    tr_user_id id = entry->user;
    tr_person *person = (tr_person *)tr_visitor_person(v, id);
    if (!id || (!person && v->visit.people.count == MOST_PEOPLE))
        return;
    if (!person) {
        TR_PUSH(v->visit.people, (tr_person){0});
        person = &v->visit.people.items[v->visit.people.count - 1];
    }
    free(person->name);
    free(person->roles);
    *person = (tr_person){id, copy_of(entry->name, LONGEST_NAME), copy_of(entry->roles, LONGEST_NAME), entry->away,
                          entry->avatar};
}

static void on_people(tr_visitor *v, const tr_people_message *message)
{
    TR_EACH (id, message->left.list) {
        const tr_person *person = tr_visitor_person(v, *id);
        if (person)
            drop_person(v, (tr_person *)person);
    }
    TR_EACH (entry, message->here.list)
        note_person(v, entry);
    v->visit.people_version++;
}

static const char *after_first_line(const char *lines)
{
    const char *end = lines ? strchr(lines, '\n') : NULL;
    return end ? end + 1 : NULL;
}

static void on_chat(tr_visitor *v, const tr_chat_message *message)
{
    static const char *const kinds[] = {
        [TR_HEARD_CHAT] = "say", [TR_HEARD_PRIVATE] = "private", [TR_HEARD_TELL] = "tell"};
    const char *name = message->kind;
    tr_news_kind kind = 0;
    while (kind < TR_HEARD_NOTICE && !(name && strcmp(name, kinds[kind]) == 0))
        kind++;
    add_news(v, news_of(kind, message->name, message->to, message->text))->user = message->user;
    /* The host sends a line back to its writer, or a notice of why not. */
    if (kind == TR_HEARD_NOTICE || (kind != TR_HEARD_TELL && message->user == v->visit.user))
        tr_replace_text(&v->unconfirmed_lines, after_first_line(v->unconfirmed_lines));
}

void tr_visitor_report_unconfirmed(tr_visitor *v)
{
    for (const char *line = v->unconfirmed_lines; line; line = after_first_line(line))
        add_news(v, (tr_news){TR_HEARD_NOTICE, .name = tr_copy_text(""), .to = tr_copy_text(""),
                              .text = tr_format("The connection broke, so this may not have been sent: %.*s",
                                                (int)strcspn(line, "\n"), line)});
    tr_replace_text(&v->unconfirmed_lines, NULL);
}

static void on_ask(tr_visitor *v, const tr_ask_message *message)
{
    bool asks = message->text != NULL;
    if (!asks && message->question != v->question)
        return;
    v->question = message->question;
    const char *text = message->prompt ? message->prompt : message->text;
    tr_replace_text(&v->visit.question, asks ? add_news(v, news_of(TR_HEARD_QUESTION, NULL, NULL, text))->text : NULL);
    tr_texts_free(&v->visit.choices);
    TR_EACH (choice, message->choices.list)
        if (asks && v->visit.choices.count < TR_MAX_CHOICES)
            TR_PUSH(v->visit.choices, copy_of(*choice, TR_MAX_CHOICE_BYTES));
}

static void on_settled(tr_visitor *v, const tr_settled_message *message)
{
    tr_control_changes_settle(v, message->serial);
}

static void on_link(tr_visitor *v, const tr_link_message *message)
{
    const char *url = message->url;
    if (url && (tr_starts_with(url, "http://") || tr_starts_with(url, "https://")))
        add_news(v, news_of(TR_HEARD_LINK, NULL, NULL, url));
}

static void settle_request(tr_visitor *v, const char *id, tr_news_kind kind, uint64_t build, const char *text)
{
    uint64_t request = id ? tr_requests_settle(&v->requests, id) : 0;
    if (!request)
        return;
    tr_news *news = add_news(v, news_of(kind, NULL, NULL, text)), *kept = &v->outcomes[request % TR_OUTCOMES_KEPT];
    tr_news_free(kept);
    *kept = news_of(kind, NULL, NULL, text);
    kept->request = news->request = request;
    kept->build = news->build = build;
}

const tr_news *tr_visitor_outcome(const tr_visitor *v, uint64_t request)
{
    const tr_news *outcome = &v->outcomes[request % TR_OUTCOMES_KEPT];
    return outcome->request == request ? outcome : NULL;
}

static void on_done(tr_visitor *v, const tr_done_message *message)
{
    settle_request(v, message->id, TR_HEARD_DONE, message->build, message->text);
}

static void on_failed(tr_visitor *v, const tr_failed_message *message)
{
    settle_request(v, message->id, TR_HEARD_FAILED, 0, message->reason);
}

static void on_redeemed(tr_visitor *v, const tr_redeemed_message *message)
{
    /* A page redeems its link on a socket of its own, before it has a visitor. */
}

/* A row of the message table, as a case that calls its handler. */
#define AS_CASE(TYPE, name, fields)   \
    case TR_MESSAGE_##TYPE:           \
        on_##name(v, &message->name); \
        break;

static void dispatch(tr_visitor *v, const tr_message *message)
{
    switch (message->type) {
        TR_MESSAGES_TO_VISITOR(AS_CASE, )
    default:
        break;
    }
}

bool tr_visitor_receive_text(tr_visitor *v, const char *text, size_t size, tr_error *err)
{
    tr_json json;
    tr_message message = {0};
    bool ok =
        (tr_json_parse(text, size, &json) || tr_fail(err, TR_VALUE, "the host sent text that is no JSON object")) &&
        (tr_message_read(&json, &message) || tr_fail(err, TR_VALUE, "the host sent a message with no type"));
    if (ok)
        dispatch(v, &message);
    tr_message_free(&message);
    tr_json_free(&json);
    return ok;
}

void tr_visitor_send(tr_visitor *v, const tr_message *message)
{
    if (!tr_visitor_is_admitted(v) && message->type != TR_MESSAGE_HELLO)
        return;
    tr_visitor_send_aim_before(v, message);
    tr_buffer text = tr_message_write(message);
    v->link.send(v->link.context, text.items, text.count, false);
    free(text.items);
}

/* Keeps a chat line or a /msg until the host sends it back. Other commands may have no answer that confirms them. */
static void await_echo(tr_visitor *v, const char *text)
{
    enum { MOST_UNCONFIRMED = 16 << 10 };
    const char *earlier = v->unconfirmed_lines;
    text += strspn(text, " ");
    bool is_echoed = *text && !strchr(text, '\n') && (*text != '/' || tr_starts_with(text, "/msg "));
    if (!is_echoed || (earlier && strlen(earlier) > MOST_UNCONFIRMED))
        return;
    char *lines = earlier ? tr_format("%s\n%s", earlier, text) : tr_copy_text(text);
    free(v->unconfirmed_lines);
    v->unconfirmed_lines = lines;
}

void tr_visitor_say(tr_visitor *v, const char *text)
{
    if (tr_visitor_is_admitted(v))
        await_echo(v, text);
    tr_visitor_send(v, &(tr_message){TR_MESSAGE_SAY, .say.text = text});
}

void tr_visitor_answer(tr_visitor *v, const char *text)
{
    if (v->visit.question)
        tr_visitor_send(v, &(tr_message){TR_MESSAGE_ANSWER, .answer = {.question = v->question, .text = text}});
    tr_replace_text(&v->visit.question, NULL);
    tr_texts_free(&v->visit.choices);
}

void tr_visitor_set_away(tr_visitor *v, bool away)
{
    if (away == v->away)
        return;
    v->away = away;
    tr_visitor_send(v, &(tr_message){TR_MESSAGE_AWAY, .away.away = away});
}
