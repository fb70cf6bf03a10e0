/* What the studio asks of the player: checking, the prompt and the inspector. Requests and replies are JSON objects,
 * from and to platform/studio/scene/frame.js. */
#include "platform/live/player.h"
#include "scene/components/name.h"
#include "script/check/check.h"
#include "script/help/completion.h"
#include "ui/authoring/description.h"
#include "ui/authoring/inspector.h"

#include <stdio.h>
#include <string.h>

enum { MOST_LISTED = 500 };

typedef struct {
    tr_live_player *player;
    tr_inspector inspector;
    tr_messages messages; /* through which the inspector gives its commands */
    char *refusal;        /* the error of the last command that nobody typed; or NULL */
    tr_buffer reply;
} tr_authoring;

/* It lasts as long as the player. */
EMSCRIPTEN_KEEPALIVE tr_authoring *tr_authoring_open(tr_live_player *player);
/* The reply is borrowed until the next request. It is empty if the request needs a script and none is loaded. */
EMSCRIPTEN_KEEPALIVE const char *tr_authoring_ask(tr_authoring *a, const char *request, size_t size);
/* Whether a run of the script is in progress. It may be asked in the midst of any other call. */
EMSCRIPTEN_KEEPALIVE bool tr_authoring_is_in_script(const tr_authoring *a);
/* "file:line", or "", for a script that has been cut off. It allocates nothing. */
EMSCRIPTEN_KEEPALIVE const char *tr_authoring_running_place(const tr_authoring *a);

static const tr_world *world_of(const tr_authoring *a)
{
    return a->player->reloader.now.stage->world;
}

static const char *text_of(const tr_json *request, const char *key)
{
    const char *text = tr_json_text(request, key);
    return text ? text : "";
}

static double number_of(const tr_json *request, const char *key)
{
    double number = 0;
    tr_json_number(request, key, &number);
    return number;
}

/* TR_WORLD if it is gone. */
static tr_node object_of(const tr_authoring *a, const tr_json *request)
{
    tr_node node = tr_json_id(request, "id");
    return node && tr_node_exists(world_of(a), node) ? node : TR_WORLD;
}

static void put_and_free(tr_authoring *a, const char *key, char *text)
{
    if (text)
        tr_json_put_text(&a->reply, key, text);
    free(text);
}

static void check(tr_authoring *a, const tr_json *request)
{
    tr_error err;
    tr_buffer report = {0};
    tr_script_options options = {.path = text_of(request, "script"), .library = text_of(request, "library")};
    tr_stage *stage = tr_stage_create(options.path);
    tr_script *script = tr_script_open(stage, &options, &err);
    if (script)
        tr_script_check(script, &report);
    else
        tr_buffer_print(&report, "%s\n", err.message);
    tr_script_close(script);
    tr_stage_destroy(stage);
    put_and_free(a, "report", report.items);
}

static void redraw(tr_authoring *a, const tr_json *request)
{
    a->player->visit.changed = true;
}

static void evaluate(tr_authoring *a, const tr_json *request)
{
    const char *command = text_of(request, "command");
    bool is_complete = tr_prompt_is_complete(command);
    if (is_complete)
        tr_prompt_run(a->player->reloader.now.script, command);
    a->player->visit.changed = true;
    tr_json_put_flag(&a->reply, "isComplete", is_complete);
}

static void interrupt(tr_authoring *a, const tr_json *request)
{
    tr_prompt_run(a->player->reloader.now.script, TR_STOP_TYPED_COMMANDS);
}

static void complete(tr_authoring *a, const tr_json *request)
{
    tr_texts words = {0};
    const char *typed = text_of(request, "typed");
    put_and_free(a, "kept", tr_copy(typed, tr_complete(a->player->reloader.now.script, typed, &words)));
    tr_json_open(&a->reply, "words", '[');
    for (size_t i = 0; i < words.count && i < MOST_LISTED; i++)
        tr_json_put_text(&a->reply, NULL, words.items[i]);
    tr_json_close(&a->reply, ']');
    tr_texts_free(&words);
}

static void put_object(tr_buffer *out, const tr_world *world, tr_node node)
{
    double parts = 0;
    TR_EACH_CHILD (part, world, node)
        parts++;
    tr_json_open(out, NULL, '{');
    tr_json_put_id(out, "id", node);
    tr_json_put_text(out, "name", tr_node_name(world, node) ? tr_node_name(world, node) : "");
    tr_json_put_text(out, "kind", tr_kind_name(tr_node_kind(world, node)));
    tr_json_put_number(out, "parts", parts);
    tr_json_close(out, '}');
}

static void list_objects(tr_authoring *a, const tr_json *request)
{
    tr_node parent = object_of(a, request);
    if (!parent && tr_json_id(request, "id"))
        return;
    double total = 0;
    tr_json_open(&a->reply, "objects", '[');
    TR_EACH_CHILD (part, world_of(a), parent)
        if (total++ < MOST_LISTED)
            put_object(&a->reply, world_of(a), part);
    tr_json_close(&a->reply, ']');
    tr_json_put_number(&a->reply, "total", total);
}

static void describe(tr_authoring *a, const tr_json *request)
{
    const tr_world *world = world_of(a);
    tr_node node = object_of(a, request);
    if (!node)
        return;
    tr_json_put_id(&a->reply, "id", node);
    put_and_free(a, "path", tr_describe_path(world, node));
    tr_json_put_text(&a->reply, "kind", tr_kind_name(tr_node_kind(world, node)));
    tr_json_open(&a->reply, "parents", '[');
    for (tr_node parent = tr_node_parent(world, node); parent; parent = tr_node_parent(world, parent))
        tr_json_put_id(&a->reply, NULL, parent);
    tr_json_close(&a->reply, ']');
    tr_json_open(&a->reply, "properties", '[');
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++) {
        char *value = tr_describe_property(world, node, tr_property_by_id(id));
        if (!value)
            continue;
        tr_json_open(&a->reply, NULL, '{');
        tr_json_put_text(&a->reply, "name", tr_property_by_id(id)->name);
        tr_json_put_flag(&a->reply, "notable", tr_is_notable(id, value));
        put_and_free(a, "value", value);
        tr_json_close(&a->reply, '}');
    }
    tr_json_close(&a->reply, ']');
}

static void note_answer(void *context, const char *text, bool has_failed)
{
    tr_replace_text(&((tr_authoring *)context)->refusal, has_failed ? text : NULL);
}

static void pass_on_fault(void *context, const char *text)
{
    const tr_prompt_listener *listener = &((tr_authoring *)context)->player->listener;
    listener->fault(listener->context, text);
}

static bool never_stop(void *context)
{
    return false;
}

/* Nobody typed it, so its answer does not go to the message window. */
static void give(void *context, const char *command)
{
    tr_authoring *a = context;
    tr_live_player *p = a->player;
    tr_prompt_listener listener = {a, note_answer, pass_on_fault, never_stop};
    tr_replace_text(&a->refusal, NULL);
    tr_prompt_listen(p->reloader.now.script, &listener);
    tr_prompt_run(p->reloader.now.script, command);
    tr_prompt_listen(p->reloader.now.script, &p->listener);
    p->visit.changed = true;
}

static void set_property(tr_authoring *a, const tr_json *request)
{
    tr_node node = object_of(a, request);
    const tr_property *property = tr_property_by_name(text_of(request, "name"));
    if (!node || !property) {
        tr_json_put_text(&a->reply, "refusal", node ? "there is no such property" : "that object is gone");
        return;
    }
    char *command = tr_describe_setting(world_of(a), node, property, text_of(request, "value"));
    give(a, command);
    put_and_free(a, "command", command);
    if (a->refusal)
        tr_json_put_text(&a->reply, "refusal", a->refusal);
}

static void choose(tr_authoring *a, const tr_json *request)
{
    tr_node node = object_of(a, request);
    if (node != a->inspector.chosen)
        tr_inspector_let_go(&a->inspector);
    a->inspector.chosen = node;
}

/* A press, a drag or a release, in CSS pixels. */
static void point(tr_authoring *a, const tr_json *request)
{
    tr_inspector *in = &a->inspector;
    tr_input input = {tr_json_has(request, "down") ? TR_INPUT_BUTTON : TR_INPUT_DRAG,
                      .x = number_of(request, "x"),
                      .y = number_of(request, "y"),
                      .button = TR_LEFT_BUTTON,
                      .down = tr_json_flag(request, "down"),
                      .shifted = tr_json_flag(request, "shifted")};
    input.dx = input.x - in->pointer.x;
    input.dy = input.y - in->pointer.y;
    bool is_release = input.type == TR_INPUT_BUTTON && !input.down && in->pointer.button;
    if (is_release && in->holds && in->pointer.is_dragging)
        put_and_free(a, "moved", tr_inspector_command(in));
    tr_json_put_flag(&a->reply, "isClick", is_release && !in->pointer.is_dragging);
    tr_inspector_take(in, &a->player->visit.console->hud, &input);
    tr_json_put_number(&a->reply, "chosen", (double)in->chosen);
    a->player->visit.changed = true;
}

/* As the data of an SVG path. */
static void outline(tr_authoring *a, const tr_json *request)
{
    const tr_web_visit *v = &a->player->visit;
    tr_box_outline edges = tr_inspector_outline(&a->inspector, &v->console->hud, &v->view);
    tr_buffer path = {0};
    for (const tr_outline_edge *e = edges.items; e < edges.items + edges.count; e++)
        tr_buffer_print(&path, "M%.1f %.1fL%.1f %.1f", e->ax, e->ay, e->bx, e->by);
    put_and_free(a, "path", path.items);
}

static const struct {
    const char *type;
    void (*answer)(tr_authoring *a, const tr_json *request);
} REQUESTS[] = {
    {"check", check},       {"redraw", redraw},        {"evaluate", evaluate}, {"interrupt", interrupt},
    {"complete", complete}, {"objects", list_objects}, {"describe", describe}, {"set", set_property},
    {"choose", choose},     {"point", point},          {"outline", outline},
};

tr_authoring *tr_authoring_open(tr_live_player *player)
{
    tr_authoring *a = TR_NEW(tr_authoring);
    *a = (tr_authoring){player, {NULL, &player->visit.viewpoint, &a->messages}, {{a, .give = give}}};
    return a;
}

const char *tr_authoring_ask(tr_authoring *a, const char *request, size_t size)
{
    tr_json parsed;
    bool is_sound = tr_json_parse(request, size, &parsed);
    a->inspector.visitor = a->player->visit.visitor;
    a->reply.count = 0;
    tr_json_open(&a->reply, NULL, '{');
    for (size_t i = 0; is_sound && i < TR_COUNT(REQUESTS); i++)
        if (strcmp(text_of(&parsed, "type"), REQUESTS[i].type) == 0 &&
            (REQUESTS[i].answer == check || tr_live_is_loaded(a->player)))
            REQUESTS[i].answer(a, &parsed);
    tr_json_close(&a->reply, '}');
    tr_json_free(&parsed);
    return a->reply.items;
}

/* That of a reload in progress, or else the one that is playing; or NULL. */
static const tr_script *newest_script(const tr_authoring *a)
{
    const tr_reloader *reloader = &a->player->reloader;
    const tr_stage *stage = reloader->staged ? reloader->staged : a->player->session ? reloader->now.stage : NULL;
    return stage ? stage->director.context : NULL;
}

bool tr_authoring_is_in_script(const tr_authoring *a)
{
    const tr_script *script = newest_script(a);
    return script && tr_prompt_is_busy(script);
}

const char *tr_authoring_running_place(const tr_authoring *a)
{
    static char place[1024];
    const tr_script *script = newest_script(a);
    size_t line = 0;
    const char *path = script ? tr_script_running_place(script, &line) : NULL;
    if (!path)
        return "";
    snprintf(place, sizeof place, "%s:%zu", path, line);
    return place;
}
