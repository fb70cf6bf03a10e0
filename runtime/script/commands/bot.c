/* What a bot can do. It is a visitor like any other, so each is a message to the host. */
#include "net/protocol/build.h"
#include "net/protocol/earthwork.h"
#include "net/visitor/control_changes.h"
#include "net/visitor/dragging.h"
#include "net/visitor/visitor.h"
#include "scene/components/control.h"
#include "scene/components/physics_material.h"
#include "scene/outdoors/outdoors.h"
#include "scene/query.h"
#include "scene/transform.h"
#include "script/commands/control.h"
#include "script/commands/held_key.h"
#include "script/run.h"

static const double NEAR_ENOUGH = 0.05, STUCK_AFTER = 2, PATIENCE_FOR_A_QUESTION = 5, PATIENCE_FOR_A_SIGHT = 2;
static const double DRAGGING_TIME = 0.5, SETTLING_TIME = 0.5;

/* Something that takes a bot some frames. */
typedef struct {
    tr_visitor *bot;
    const tr_stage *stage;
    double deadline;
    tr_vec3 point;
    double nearest;
    uint64_t request, build;
    tr_node built;
    uint64_t land; /* its version before the request */
    bool is_done;
    char *text, *summary;
} pending_action;

static pending_action *new_pending_action(const tr_call *call, double patience)
{
    pending_action *e = TR_NEW(pending_action);
    *e = (pending_action){call->script->bot, call->stage, call->stage->time + patience, .nearest = INFINITY};
    return e;
}

static void free_pending_action(void *context)
{
    free(((pending_action *)context)->text);
    free(((pending_action *)context)->summary);
    free(context);
}

static bool is_present(const pending_action *e)
{
    return tr_visitor_state(e->bot)->presence == TR_PRESENT;
}

static bool say(tr_call *call)
{
    tr_visitor_say(call->script->bot, call->arg[0].value.text.bytes);
    return true;
}

static bool walk_on(void *context)
{
    pending_action *e = context;
    tr_node avatar = tr_visitor_avatar(e->bot);
    tr_vec3 way = avatar ? tr_sub(e->point, tr_node_world_position(e->stage->world, avatar)) : TR_ZERO;
    double left = hypot(way.x, way.z);
    if (!is_present(e) || (avatar && left < e->nearest - NEAR_ENOUGH / 5))
        e->deadline = e->stage->time + STUCK_AFTER;
    if (avatar && left < e->nearest - NEAR_ENOUGH / 5)
        e->nearest = left;
    bool is_over = (avatar && left < NEAR_ENOUGH) || e->stage->time > e->deadline;
    e->nearest = is_over && avatar ? left : e->nearest;
    /* It slows over the last part, so as not to overshoot. */
    tr_walk_input input = {is_over ? 0 : tr_min(left * 4 / tr_max(tr_visitor_state(e->bot)->walk.speed, 1e-3), 1),
                           .yaw = is_over ? tr_visitor_steering(e->bot)->yaw : tr_degrees(atan2(way.x, way.z))};
    tr_visitor_steer(e->bot, &input);
    return is_over;
}

static bool tell_if_arrived(tr_call *call, void *context)
{
    return tr_return(call, Tcl_NewWideIntObj(((pending_action *)context)->nearest < NEAR_ENOUGH));
}

static bool walk_to(tr_call *call)
{
    if (!tr_visitor_state(call->script->bot)->walks)
        return tr_fail(&call->err, TR_OBJECT, "nobody walks in this world, since its script has not called SetWorld");
    pending_action *e = new_pending_action(call, STUCK_AFTER);
    e->point = (tr_vec3){call->arg[0].value.number, 0, call->arg[1].value.number};
    return tr_wait_until(call, (tr_awaited){e, walk_on, tell_if_arrived, free_pending_action});
}

static bool click(tr_call *call)
{
    tr_node node = call->arg[0].value.node;
    if (tr_node_kind(call->world, node) & (TR_BUTTON_CONTROL | TR_TOGGLE_CONTROL)) {
        const char *pending = tr_visitor_pending_value(call->script->bot, node);
        bool is_on = tr_toggle_state(pending ? pending : tr_node_control(call->world, node)->value.bytes) == 1;
        tr_visitor_set_control(call->script->bot, node, is_on ? "0" : "1");
        return true;
    }
    tr_vec3 point = tr_box_centre(tr_node_bounds(call->world, node));
    tr_visitor_mouse(call->script->bot, "down", node, point, 1);
    tr_visitor_mouse(call->script->bot, "up", node, point, 1);
    tr_visitor_click(call->script->bot);
    return true;
}

/* A drag that a bot is making. */
typedef struct {
    tr_visitor *bot;
    const tr_stage *stage;
    uint64_t number;
    tr_vec3 from, to;
    double start, seconds;
    double rest; /* before it lets go, so that a body is not thrown */
} pending_drag;

static const tr_visitor_drag_state *state_of(const pending_drag *drag)
{
    const tr_visitor_drag_state *state = tr_visitor_latest_drag(drag->bot);
    return state->number == drag->number ? state : NULL;
}

static bool drag_on(void *context)
{
    const pending_drag *drag = context;
    const tr_visitor_drag_state *state = state_of(drag);
    if (!state)
        return true;
    double elapsed = drag->stage->time - drag->start, share = elapsed < drag->seconds ? elapsed / drag->seconds : 1;
    tr_vec3 point = share < 1 ? tr_mix(drag->from, drag->to, tr_smooth_clamped(share)) : drag->to;
    tr_visitor_drag(drag->bot, (tr_drag_points){point, point});
    if (elapsed >= drag->seconds + drag->rest)
        tr_visitor_drop(drag->bot);
    return state->is_over && !state->object;
}

static bool tell_if_held(tr_call *call, void *context)
{
    const tr_visitor_drag_state *state = state_of(context);
    return tr_return(call, Tcl_NewWideIntObj(state && state->was_granted));
}

/* The run may be ended in the middle of it. */
static void free_pending_drag(void *context)
{
    if (state_of(context))
        tr_visitor_drop(((pending_drag *)context)->bot);
    free(context);
}

static bool drag_object(tr_call *call)
{
    if (!tr_check_can_wait(call))
        return false;
    tr_visitor *bot = call->script->bot;
    tr_node node = call->arg[0].value.node;
    tr_vec3 from = tr_dragged_position(call->world, node);
    tr_visitor_grab(bot, node, from);
    pending_drag *drag = TR_NEW(pending_drag);
    *drag = (pending_drag){bot,
                           call->stage,
                           tr_visitor_latest_drag(bot)->number,
                           from,
                           call->arg[1].value.vector,
                           call->stage->time,
                           call->arg[2].word ? call->arg[2].value.number : DRAGGING_TIME,
                           tr_node_rigid_root(call->world, node) ? SETTLING_TIME : 0};
    return tr_wait_until(call, (tr_awaited){drag, drag_on, tell_if_held, free_pending_drag});
}

static bool has_question(void *context)
{
    pending_action *e = context;
    return tr_visitor_state(e->bot)->question || e->stage->time > e->deadline;
}

static bool give_answer(tr_call *call, void *context)
{
    pending_action *e = context;
    if (!tr_visitor_state(e->bot)->question)
        return tr_fail(&call->err, TR_USAGE, "no question came within %g seconds", PATIENCE_FOR_A_QUESTION);
    tr_visitor_answer(e->bot, e->text);
    return true;
}

static bool answer(tr_call *call)
{
    pending_action *e = new_pending_action(call, PATIENCE_FOR_A_QUESTION);
    e->text = tr_copy_text(call->arg[0].value.text.bytes);
    return tr_wait_until(call, (tr_awaited){e, has_question, give_answer, free_pending_action});
}

/* Once it is stored, it takes a moment more to come into the bot's own view. */
static bool is_built(void *context)
{
    pending_action *e = context;
    const tr_news *outcome = e->build ? NULL : tr_visitor_outcome(e->bot, e->request);
    if (outcome && outcome->kind == TR_HEARD_FAILED) {
        e->text = tr_copy_text(outcome->text);
        return true;
    }
    if (outcome) {
        e->build = outcome->build;
        e->deadline = e->stage->time + PATIENCE_FOR_A_SIGHT;
    }
    if (!e->build)
        return false;
    TR_EACH_CHILD (node, e->stage->world, TR_WORLD)
        e->built = tr_node_build(e->stage->world, node) == e->build ? node : e->built;
    return e->built || e->stage->time > e->deadline;
}

static bool give_build(tr_call *call, void *context)
{
    pending_action *e = context;
    if (e->text)
        return tr_fail(&call->err, TR_FILE, "the host refused: %s", e->text);
    if (e->summary)
        return tr_return(call, tr_new_string(call->script, e->summary));
    return !e->built || tr_return(call, tr_new_node(e->built));
}

static bool build(tr_call *call)
{
    static const unsigned fields[] = {0,
                                      TR_BUILD_AT,
                                      TR_BUILD_TAG,
                                      TR_BUILD_YAW,
                                      TR_BUILD_SCALE,
                                      TR_BUILD_COLOR,
                                      TR_BUILD_TEXT,
                                      TR_BUILD_TARGET,
                                      TR_BUILD_URL};
    const tr_argument *arg = call->arg;
    tr_build_spec spec = {
        arg[0].value.text.bytes,         .at = arg[1].value.vector,     .tag = arg[2].value.text.bytes,
        .yaw = arg[3].value.number,      .scale = arg[4].value.vector,  .color = arg[5].value.color,
        .text = arg[6].value.text.bytes, .target = arg[7].value.vector, .url = arg[8].value.text.bytes};
    for (size_t i = 0; i < TR_COUNT(fields); i++)
        spec.given |= arg[i].word ? fields[i] : 0;
    if (!(spec.given & TR_BUILD_AT))
        return tr_fail(&call->err, TR_USAGE, "too few arguments: -at is missing");
    if (!tr_check_can_wait(call))
        return false;
    tr_message message = {TR_MESSAGE_BUILD, .request = tr_build_spec_request(&spec)};
    pending_action *e = new_pending_action(call, 0);
    e->request = tr_visitor_request(e->bot, message, NULL, NULL);
    return tr_wait_until(call, (tr_awaited){e, is_built, give_build, free_pending_action});
}

static uint64_t land_version(const tr_world *world)
{
    tr_land land = tr_world_land(world);
    return tr_land_version(&land);
}

/* As with a build, it takes a moment more to come into view. */
static bool is_dug(void *context)
{
    pending_action *e = context;
    const tr_news *outcome = e->is_done ? NULL : tr_visitor_outcome(e->bot, e->request);
    if (outcome) {
        e->is_done = true;
        e->text = outcome->kind == TR_HEARD_FAILED ? tr_copy_text(outcome->text) : NULL;
        e->summary = tr_copy_text(outcome->text);
        e->deadline = e->stage->time + (outcome->build ? 0 : PATIENCE_FOR_A_SIGHT);
    }
    return e->is_done && (e->text || land_version(e->stage->world) != e->land || e->stage->time > e->deadline);
}

static bool await_digging(tr_call *call, tr_message message)
{
    pending_action *e = new_pending_action(call, 0);
    e->land = land_version(call->world);
    e->request = tr_visitor_request(e->bot, message, NULL, NULL);
    return tr_wait_until(call, (tr_awaited){e, is_dug, give_build, free_pending_action});
}

static bool dig(tr_call *call)
{
    const tr_argument *arg = call->arg, *radius = &arg[3], *height = &arg[4];
    tr_land land = tr_world_land(call->world);
    tr_dig asked = {.at = {arg[1].value.number, 0, arg[2].value.number}, radius->word ? radius->value.number : 4, 1};
    if (!tr_dig_tool_named(arg[0].value.text.bytes, &asked.tool, &call->err) || !tr_check_can_wait(call))
        return false;
    asked.at.y = tr_land_height(&land, asked.at.x, asked.at.z, NULL);
    if (height->word)
        *(asked.tool == TR_DIG_FLATTEN ? &asked.at.y : &asked.height) = height->value.number;
    tr_message message = {TR_MESSAGE_DIG, .request = tr_dig_request(&asked)};
    return await_digging(call, message);
}

static bool undo(tr_call *call)
{
    return tr_check_can_wait(call) && await_digging(call, (tr_message){TR_MESSAGE_UNDO});
}

static bool redo(tr_call *call)
{
    return tr_check_can_wait(call) && await_digging(call, (tr_message){TR_MESSAGE_REDO});
}

// clang-format off
const tr_command TR_BOT_COMMANDS[] = {
    {"Say", say, "text:text", TR_BOT_ONLY,
     "Says a chat line, or with a leading `/` gives a command. Like the rest of these, it is only for a script given to "
     "`troupe join --bot`.",
     "Say \"Hello, everyone\""},
    {"WalkTo", walk_to, "x:number z:number", TR_BOT_ONLY,
     "Walks straight towards that place. It returns 1 on arriving, or 0 after two seconds of getting no nearer.",
     "WalkTo 4 -2"},
    {"Click", click, "object:object", TR_BOT_ONLY,
     "Presses and releases the left button on its middle. That presses a button, and flips a toggle.",
     "Click door"},
    {"SetControl", tr_set_control, "control:object ?value:text", TR_BOT_ONLY,
     "Gives a control a value as a user does, or presses a button, which needs none. It does not wait; "
     "`GetObject control -value` shows the value once the host has taken it.",
     "SetControl length 2"},
    {"HoldKey", tr_hold_key, "key:word seconds:seconds", TR_BOT_ONLY,
     "Presses the key, waits that long, and lets it go. The script hears it, and where people walk it walks, turns, runs "
     "or jumps as theirs would.",
     "HoldKey w 0.2"},
    {"Drag", drag_object, "object:object point:vector -over:seconds", TR_BOT_ONLY,
     "Grabs it by its origin, moves the pointer to that point in `-over` seconds (0.5), and lets go. It returns 1, or 0 "
     "if the object cannot be dragged or someone else holds it.",
     "Drag door {2 0 1}"},
    {"Answer", answer, "text:text", TR_BOT_ONLY,
     "Answers the world's `Ask`, waiting up to five seconds for the question to come.",
     "Click quiz; Answer 56"},
    {"Build", build, "whatOrUrl:text -at:vector -tag:text -yaw:-yaw -scale:-scale -color:-color -text:text -target:vector -url:text", TR_BOT_ONLY,
     "Builds something from the catalogue, or the model at a URL, and waits until it is stored. It returns the object, "
     "if that is in view. A `-tag t` becomes `build:t`.",
     "Build cube -at {2 0.5 0} -tag mine -color teal"},
    {"Dig", dig, "tool:text x:number z:number -radius:size -height:number", TR_BOT_ONLY,
     "Changes the land within `-radius` (4), and waits until that is stored. The tools are `raise` and `lower`, by "
     "`-height` (1); `flatten`, to `-height` (the ground's there); `clear`, of trees; and `restore`.",
     "Dig raise 10 0 -radius 3 -height 2"},
    {"UndoEdit", undo, "", TR_BOT_ONLY,
     "Undoes the bot's latest edit, and waits until that is stored. It returns the host's words for what was undone.",
     "Dig lower 10 0; UndoEdit"},
    {"RedoEdit", redo, "", TR_BOT_ONLY,
     "Makes again the edit that the bot last undid, and waits until that is stored. It returns the host's words for it.",
     "Dig lower 10 0; UndoEdit; RedoEdit"},
    {0},
};
// clang-format on
