/* What the page is told, in the shapes that page/engine.js describes. */
#include "base/table.h"
#include "platform/web/game_input.h"
#include "platform/web/mirrors.h"
#include "platform/web/visit.h"
#include "scene/transform.h"

#include <malloc.h>
#include <stdio.h>

static void put_null(tr_buffer *out, const char *key)
{
    tr_buffer_print(out, "%s\"%s\":null", out->count && out->items[out->count - 1] != '{' ? "," : "", key);
}

static void put_optional(tr_buffer *out, const char *key, const char *text)
{
    if (text)
        tr_json_put_text(out, key, text);
    else
        put_null(out, key);
}

static void put_color_of(tr_buffer *out, tr_user_id user)
{
    tr_color color = tr_color_of_user(user);
    char text[8];
    snprintf(text, sizeof text, "#%02x%02x%02x", (uint8_t)(255 * color.r), (uint8_t)(255 * color.g),
             (uint8_t)(255 * color.b));
    tr_json_put_text(out, "color", text);
}

static tr_buffer *open_event(tr_web_visit *v, const char *name)
{
    tr_json_open(&v->events, NULL, '{');
    tr_json_put_text(&v->events, "name", name);
    return &v->events;
}

void tr_web_note_news(void *visit, const tr_news *news)
{
    static const char *const kinds[] = {
        [TR_HEARD_CHAT] = "chat",     [TR_HEARD_PRIVATE] = "private",   [TR_HEARD_TELL] = "tell",
        [TR_HEARD_NOTICE] = "notice", [TR_HEARD_QUESTION] = "question", [TR_HEARD_LINK] = "link",
        [TR_HEARD_DONE] = "done",     [TR_HEARD_FAILED] = "failed"};
    tr_buffer *out = open_event(visit, "news");
    tr_json_open(out, "value", '{');
    tr_json_put_text(out, "kind", kinds[news->kind]);
    tr_json_put_id(out, "user", news->user);
    tr_json_put_text(out, "name", news->name);
    put_color_of(out, news->user);
    tr_json_put_text(out, "to", news->to);
    tr_json_put_text(out, "text", news->text);
    tr_json_close(out, '}');
    tr_json_close(out, '}');
}

void tr_web_note_secret(void *visit, const char *secret)
{
    tr_buffer *out = open_event(visit, "secret");
    tr_json_put_text(out, "value", secret);
    tr_json_close(out, '}');
}

void tr_web_ask_to_open(tr_web_visit *v, const char *kind, const char *text)
{
    tr_buffer *out = open_event(v, "open");
    tr_json_open(out, "value", '{');
    tr_json_put_text(out, "kind", kind);
    tr_json_put_text(out, "text", text);
    tr_json_close(out, '}');
    tr_json_close(out, '}');
}

static const char *detail_name(tr_detail detail)
{
    static const char *const names[] = {
        [TR_DETAIL_SOURCE] = "source", [TR_DETAIL_TEXT] = "text", [TR_DETAIL_DESTINATION] = "destination"};
    return names[detail];
}

static void put_status(const tr_web_visit *v, tr_buffer *out)
{
    static const char *const presences[] = {[TR_CONNECTING] = "connecting",
                                            [TR_ARRIVING] = "arriving",
                                            [TR_PRESENT] = "present",
                                            [TR_TURNED_AWAY] = "turnedAway"};
    const tr_console *c = v->console;
    const tr_visit *visit = tr_console_visit(c);
    tr_json_put_text(out, "presence", presences[visit->presence]);
    tr_json_put_id(out, "user", visit->user);
    tr_json_put_id(out, "pending", tr_visitor_pending(v->visitor));
    const char *texts[][2] = {{"title", visit->title},
                              {"trouble", visit->trouble},
                              {"question", tr_console_question(c)},
                              {"questionNote", tr_console_question_note(c)},
                              {"answer", c->question.answer.text},
                              {"fault", visit->fault},
                              {"link", c->link}};
    for (size_t i = 0; i < TR_COUNT(texts); i++)
        put_optional(out, texts[i][0], texts[i][1]);
    tr_json_put_flag(out, "hasBeenPresent", c->has_been_present);
    tr_json_put_flag(out, "walks", visit->walks);
    static const char *const cursors[] = {[TR_ARROW_CURSOR] = "",
                                          [TR_HAND_CURSOR] = "pointer",
                                          [TR_GRAB_CURSOR] = "grab",
                                          [TR_GRABBING_CURSOR] = "grabbing"};
    tr_json_put_text(out, "cursor", cursors[tr_console_cursor(c)]);
}

static void put_choices(const tr_web_visit *v, tr_buffer *out)
{
    const tr_question_box *box = &v->console->question;
    tr_json_open(out, "choices", '[');
    for (size_t i = 0; box->is_open && i < box->choices.count; i++)
        tr_json_put_text(out, NULL, box->choices.items[i]);
    tr_json_close(out, ']');
}

static void put_loading(const tr_web_visit *v, tr_buffer *out)
{
    const tr_downloads *downloads = &v->downloads;
    tr_json_open(out, "loading", '{');
    tr_json_put_id(out, "done", downloads->ended);
    tr_json_put_id(out, "total", downloads->ended + downloads->running.count + downloads->waiting.count);
    tr_json_close(out, '}');
}

static void put_outcome(const tr_web_visit *v, tr_buffer *out)
{
    const tr_console *c = v->console;
    if (c->now >= c->outcome_until) {
        put_null(out, "outcome");
        return;
    }
    tr_json_open(out, "outcome", '{');
    tr_json_put_text(out, "text", c->outcome);
    tr_json_put_flag(out, "failed", c->has_failed);
    tr_json_close(out, '}');
}

static void put_palette(const tr_web_visit *v, tr_buffer *out)
{
    const tr_build_tool *tool = &v->console->build_tool;
    tr_json_open(out, "palette", '[');
    for (int item = tool->first_item; item < tool->end_item; item++) {
        const tr_catalogue_entry *entry = tr_palette_entry(item);
        tr_json_open(out, NULL, '{');
        tr_json_put_id(out, "item", (uint64_t)item);
        tr_json_put_text(out, "name", entry->name ? entry->name : "model");
        tr_json_put_text(out, "help", entry->name ? entry->help : "Your own, from a file or a URL.");
        tr_json_put_flag(out, "digs", item >= tr_palette_size());
        tr_json_close(out, '}');
    }
    tr_json_close(out, ']');
}

static void put_hand(const tr_web_visit *v, tr_buffer *out)
{
    const tr_build_tool *tool = &v->console->build_tool;
    if (!tool->is_active) {
        put_null(out, "hand");
        return;
    }
    bool digs = tr_build_tool_digs(tool);
    tr_json_open(out, "hand", '{');
    tr_json_put_id(out, "item", (uint64_t)tool->item);
    tr_json_put_flag(out, "selected", tool->selected);
    tr_json_put_flag(out, "picking", tool->is_picking);
    tr_json_put_flag(out, "digs", digs);
    if (digs)
        tr_json_put_number(out, "across", 2 * tool->dig.radius);
    if (digs && tr_dig_earthwork(&tool->dig).kind == TR_RAISING)
        tr_json_put_number(out, "height", tool->dig.height);
    tr_json_close(out, '}');
}

static void put_detail(const tr_web_visit *v, tr_buffer *out)
{
    const tr_console *c = v->console;
    if (c->typing != TR_TYPING_DETAIL) {
        put_null(out, "detail");
        return;
    }
    tr_json_open(out, "detail", '{');
    tr_json_put_text(out, "kind", detail_name(c->detail));
    tr_json_put_text(out, "question",
                     c->detail == TR_DETAIL_SOURCE ? "Which model? Choose a file, or give a URL."
                                                   : tr_console_detail_question(c));
    tr_json_put_text(out, "text", c->reply.text);
    tr_json_close(out, '}');
}

static void put_person(const tr_person *person, tr_buffer *out)
{
    tr_json_open(out, NULL, '{');
    tr_json_put_id(out, "id", person->id);
    tr_json_put_text(out, "name", person->name);
    tr_json_put_flag(out, "away", person->away);
    put_color_of(out, person->id);
    tr_json_open(out, "roles", '[');
    char *roles = tr_copy_text(person->roles), *rest = NULL;
    for (char *role = strtok_r(roles, " ", &rest); role; role = strtok_r(NULL, " ", &rest))
        tr_json_put_text(out, NULL, role);
    free(roles);
    tr_json_close(out, ']');
    tr_json_close(out, '}');
}

static void put_people(tr_web_visit *v, tr_buffer *out)
{
    const tr_visit *visit = tr_visitor_state(v->visitor);
    /* One ahead, so that the first report has the list too. */
    if (v->people_version == visit->people_version + 1)
        return;
    v->people_version = visit->people_version + 1;
    tr_json_open(out, "people", '[');
    TR_EACH (person, visit->people)
        put_person(person, out);
    tr_json_close(out, ']');
}

static void put_action(const tr_action *action, unsigned conditions, tr_buffer *out)
{
    tr_json_open(out, NULL, '{');
    put_optional(out, "id", action->id);
    put_optional(out, "cap", action->cap);
    tr_json_put_text(out, "label", action->label);
    tr_json_put_flag(out, "shown", tr_action_is_shown(action, conditions));
    tr_json_put_flag(out, "held", action->control != TR_NO_CONTROL);
    if (action->pressed_when)
        tr_json_put_flag(out, "pressed", conditions & action->pressed_when);
    tr_json_close(out, '}');
}

/* Hidden rows are sent too, so that the page can make each button once, in its place. */
static void put_actions(tr_web_visit *v, tr_buffer *out)
{
    static const char *const lists[] = {
        [TR_LIST_KEYS] = "keys",   [TR_LIST_GESTURES] = "gestures", [TR_LIST_COMMANDS] = "commands",
        [TR_LIST_PLACE] = "place", [TR_LIST_ADJUST] = "adjust",     [TR_LIST_EDIT] = "edit",
        [TR_LIST_MOVES] = "moves"};
    unsigned conditions = tr_console_conditions(v->console) | TR_IN_PAGE;
    if (conditions == v->conditions)
        return;
    v->conditions = conditions;
    tr_json_open(out, "actions", '{');
    for (tr_action_list list = TR_LIST_KEYS; list < TR_COUNT(lists); list++) {
        tr_json_open(out, lists[list], '[');
        for (size_t i = 0; i < TR_ACTION_COUNT; i++)
            if (TR_ACTIONS[i].list == list)
                put_action(&TR_ACTIONS[i], conditions, out);
        tr_json_close(out, ']');
    }
    tr_json_close(out, '}');
}

static void put_changes(tr_web_visit *v, tr_buffer *out)
{
    static void (*const parts[TR_STATE_PARTS])(const tr_web_visit *, tr_buffer *) = {put_status,
                                                                                     put_choices,
                                                                                     tr_web_put_places,
                                                                                     put_loading,
                                                                                     put_outcome,
                                                                                     put_palette,
                                                                                     put_hand,
                                                                                     put_detail,
                                                                                     tr_web_put_focus,
                                                                                     tr_web_put_game_input,
                                                                                     tr_web_put_pointer_lock};
    for (size_t i = 0; i < TR_STATE_PARTS; i++) {
        size_t start = out->count;
        parts[i](v, out);
        size_t first = start + (out->items[start] == ',');
        uint64_t digest = tr_hash_bytes(out->items + first, out->count - first);
        if (digest == v->reported[i])
            out->count = start;
        v->reported[i] = digest;
    }
    put_people(v, out);
    put_actions(v, out);
    tr_web_put_mirrors(v, out);
}

static tr_buffer *begin_report(tr_web_visit *v)
{
    v->report.count = 0;
    tr_json_open(&v->report, NULL, '{');
    return &v->report;
}

const char *tr_web_report(tr_web_visit *v)
{
    tr_buffer *out = begin_report(v);
    tr_json_open(out, "state", '{');
    size_t empty = out->count;
    put_changes(v, out);
    if (out->count == empty && !v->events.count)
        return NULL;
    tr_buffer_print(out, "},\"events\":[%s]}", v->events.count ? v->events.items : "");
    v->events.count = 0;
    return out->items;
}

const char *tr_web_drafts(tr_web_visit *v)
{
    tr_buffer *out = begin_report(v);
    tr_console_write_drafts(v->console, out);
    tr_json_close(out, '}');
    return out->items;
}

const char *tr_web_measure(tr_web_visit *v)
{
    const tr_world *world = tr_visitor_world(v->visitor);
    tr_node avatar = tr_visitor_avatar(v->visitor);
    tr_buffer *out = begin_report(v);
    if (avatar)
        tr_json_put_vector(out, "position", tr_node_world_position(world, avatar));
    else
        put_null(out, "position");
    tr_json_put_number(out, "yaw", v->viewpoint.yaw);
    tr_json_put_id(out, "objects", tr_world_object_count(world));
    tr_web_measure_screen(v, out);
    tr_json_put_id(out, "drawings", v->drawings);
    tr_json_put_id(out, "memory", (uint64_t)mallinfo().uordblks);
    tr_json_close(out, '}');
    return out->items;
}
