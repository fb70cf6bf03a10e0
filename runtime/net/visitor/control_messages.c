#include "net/visitor/visitor_state.h"
#include "scene/transform.h"

enum { MOST_PEOPLE = 20000, LONGEST_NAME = 1024, LONGEST_TEXT = 65536 };

/* A host is a stranger too, and may not fill our memory. */
static char *copy_of(const tr_json *message, const char *key, size_t longest)
{
    const char *text = tr_json_text(message, key);
    return tr_copy_text(text && strlen(text) <= longest ? text : "");
}

void tr_news_free(tr_news *news)
{
    free(news->name);
    free(news->to);
    free(news->text);
    *news = (tr_news){0};
}

static tr_news news_from(const tr_json *message, tr_news_kind kind, const char *text_key)
{
    return (tr_news){kind,
                     tr_json_id(message, "user"),
                     copy_of(message, "name", LONGEST_NAME),
                     copy_of(message, "to", LONGEST_NAME),
                     copy_of(message, text_key, LONGEST_TEXT),
                     .build = tr_json_id(message, "build")};
}

static tr_news *add_news(tr_visitor *v, tr_news news)
{
    tr_news *place = &v->news[v->news_added++ % TR_NEWS_KEPT];
    v->news_taken += v->news_added - v->news_taken > TR_NEWS_KEPT;
    tr_news_free(place);
    *place = news;
    return place;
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
static const char *key_in(const tr_json *message, const char *name)
{
    const char *key = tr_json_text(message, name);
    size_t length = key ? strspn(key, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_") : 0;
    return length && length <= 256 && !key[length] ? key : NULL;
}

static void hear_credentials(tr_visitor *v, const tr_json *message)
{
    const char *token = key_in(message, "token"), *secret = key_in(message, "secret");
    if (token && (!v->token || strcmp(token, v->token) != 0)) {
        tr_replace_text(&v->token, token);
        if (v->link.keep_token)
            v->link.keep_token(v->link.context, token);
    }
    if (v->link.keep_remembered && key_in(message, "remembered"))
        v->link.keep_remembered(v->link.context, key_in(message, "remembered"));
    if (secret) {
        tr_replace_text(&v->secrets, secret);
        if (v->link.keep_secret)
            v->link.keep_secret(v->link.context, secret);
    }
}

static void hear_welcome(tr_visitor *v, const tr_json *message)
{
    hear_credentials(v, message);
    v->resumes = true;
    tr_replace_text(&v->admin_key, NULL); /* or a broken connection would undo a demotion */
    v->visit.user = tr_json_id(message, "user");
    v->visit.presence = v->replica ? TR_ARRIVING : TR_PRESENT;
    tr_replace_text(&v->visit.trouble, NULL);
    tr_visitor_forget_people(v);
    if (v->away) {
        v->away = false;
        tr_visitor_set_away(v, true);
    }
}

static void hear_refusal(tr_visitor *v, const tr_json *message)
{
    free(v->visit.trouble);
    v->visit.trouble = copy_of(message, "reason", LONGEST_NAME);
    v->visit.presence = tr_json_flag(message, "retry") ? TR_CONNECTING : TR_TURNED_AWAY;
}

static bool lists(const tr_json *array, const char *word)
{
    for (size_t i = 0; array && i < array->members.count; i++)
        if (array->members.items[i].text && strcmp(array->members.items[i].text, word) == 0)
            return true;
    return false;
}

static void hear_world(tr_visitor *v, const tr_json *message)
{
    tr_visit *visit = &v->visit;
    const tr_json *size = tr_json_member(message, "size", TR_JSON_ARRAY),
                  *reads = tr_json_member(message, "reads", TR_JSON_ARRAY);
    if (size && size->members.count == 2) {
        visit->width = (int)tr_clamp(size->members.items[0].number, 1, 8192);
        visit->height = (int)tr_clamp(size->members.items[1].number, 1, 8192);
    }
    free(visit->title);
    visit->title = copy_of(message, "title", LONGEST_NAME);
    free(visit->fault);
    visit->fault = tr_json_text(message, "fault") ? copy_of(message, "fault", LONGEST_NAME) : NULL;
    visit->walks = tr_json_flag(message, "walks");
    visit->may_build = tr_json_flag(message, "build");
    visit->may_dig = tr_json_flag(message, "dig");
    visit->walk.may_fly = tr_json_flag(message, "fly");
    tr_json_number(message, "speed", &visit->walk.speed);
    visit->walk.speed = tr_clamp(visit->walk.speed, 0, 1000);
    tr_vec3 spawn = TR_ZERO;
    tr_json_vector(message, "spawn", &spawn);
    visit->walk.spawn = tr_largest(tr_abs(spawn)) <= TR_MAX_DISTANCE ? spawn : TR_ZERO;
    visit->script_reads_keys = lists(reads, "keys");
    visit->script_reads_mouse = lists(reads, "mouse");
    visit->script_reads_hover = lists(reads, "hover");
    visit->script_reads_chat = lists(reads, "chat");
    const char *camera = tr_json_text(message, "camera");
    v->own_view = camera && strcmp(camera, "own") == 0;
    v->camera = tr_json_id(message, "camera");
}

static void hear_resumption(tr_visitor *v, const tr_json *message)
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

static void note_person(tr_visitor *v, const tr_json *entry)
{
    tr_user_id id = tr_json_id(entry, "user");
    tr_person *person = (tr_person *)tr_visitor_person(v, id);
    if (!id || (!person && v->visit.people.count == MOST_PEOPLE))
        return;
    if (!person) {
        TR_PUSH(v->visit.people, (tr_person){0});
        person = &v->visit.people.items[v->visit.people.count - 1];
    }
    free(person->name);
    free(person->roles);
    *person = (tr_person){id, copy_of(entry, "name", LONGEST_NAME), copy_of(entry, "roles", LONGEST_NAME),
                          tr_json_flag(entry, "away"), tr_json_id(entry, "avatar")};
}

static void hear_people(tr_visitor *v, const tr_json *message)
{
    const tr_json *here = tr_json_member(message, "here", TR_JSON_ARRAY),
                  *left = tr_json_member(message, "left", TR_JSON_ARRAY);
    for (size_t i = 0; left && i < left->members.count; i++) {
        const tr_person *person = tr_visitor_person(v, (tr_user_id)tr_clamp(left->members.items[i].number, 0, 0x1p53));
        if (person)
            drop_person(v, (tr_person *)person);
    }
    for (size_t i = 0; here && i < here->members.count; i++)
        note_person(v, &here->members.items[i]);
    v->visit.people_version++;
}

static const char *after_first_line(const char *lines)
{
    const char *end = lines ? strchr(lines, '\n') : NULL;
    return end ? end + 1 : NULL;
}

static void hear_chat(tr_visitor *v, const tr_json *message)
{
    static const char *const kinds[] = {
        [TR_HEARD_CHAT] = "say", [TR_HEARD_PRIVATE] = "private", [TR_HEARD_TELL] = "tell"};
    const char *name = tr_json_text(message, "kind");
    tr_news_kind kind = 0;
    while (kind < TR_HEARD_NOTICE && !(name && strcmp(name, kinds[kind]) == 0))
        kind++;
    const tr_news *news = add_news(v, news_from(message, kind, "text"));
    /* The host sends a line back to its writer, or a notice of why not. */
    if (kind == TR_HEARD_NOTICE || (kind != TR_HEARD_TELL && news->user == v->visit.user))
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

static void hear_question(tr_visitor *v, const tr_json *message)
{
    bool asks = tr_json_text(message, "text") != NULL;
    if (!asks && tr_json_id(message, "question") != v->question)
        return;
    v->question = tr_json_id(message, "question");
    tr_replace_text(&v->visit.question, asks ? add_news(v, news_from(message, TR_HEARD_QUESTION, "text"))->text : NULL);
}

static void hear_link(tr_visitor *v, const tr_json *message)
{
    const char *url = tr_json_text(message, "url");
    if (url && (tr_starts_with(url, "http://") || tr_starts_with(url, "https://")))
        add_news(v, news_from(message, TR_HEARD_LINK, "url"));
}

static void hear_outcome(tr_visitor *v, const tr_json *message)
{
    const char *id = tr_json_text(message, "id");
    uint64_t request = id ? tr_requests_settle(&v->requests, id) : 0;
    if (!request)
        return;
    tr_news_kind kind = strcmp(tr_json_text(message, "type"), "done") == 0 ? TR_HEARD_DONE : TR_HEARD_FAILED;
    const char *text_key = kind == TR_HEARD_DONE ? "text" : "reason";
    tr_news *kept = &v->outcomes[request % TR_OUTCOMES_KEPT];
    tr_news_free(kept);
    *kept = news_from(message, kind, text_key);
    kept->request = add_news(v, news_from(message, kind, text_key))->request = request;
}

bool tr_visitor_hear(tr_visitor *visitor, const tr_json *message, tr_error *err)
{
    static const struct {
        const char *type;
        void (*hear)(tr_visitor *visitor, const tr_json *message);
    } types[] = {{"welcome", hear_welcome},
                 {"refused", hear_refusal},
                 {"world", hear_world},
                 {"people", hear_people},
                 {"chat", hear_chat},
                 {"ask", hear_question},
                 {"link", hear_link},
                 {"done", hear_outcome},
                 {"failed", hear_outcome},
                 {"resumed", hear_resumption},
                 {"credentials", hear_credentials}};
    const char *type = tr_json_text(message, "type");
    for (size_t i = 0; type && i < TR_COUNT(types); i++)
        if (strcmp(type, types[i].type) == 0)
            types[i].hear(visitor, message);
    return type || tr_fail(err, TR_VALUE, "the host sent a message with no type");
}
