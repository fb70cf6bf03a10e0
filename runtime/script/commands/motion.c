/* Commands that combine and stop motions, and move objects along paths and orbits. */
#include "animation/spline.h"
#include "scene/components/tag.h"
#include "scene/transform.h"
#include "script/binding/arguments.h"
#include "script/binding/timed.h"
#include "script/run.h"
#include "script/variables/closure.h"
#include "script/variables/tween.h"

static bool do_together(tr_call *call)
{
    if (!tr_check_can_join(call))
        return false;
    tr_script *script = call->script;
    uint64_t ticket = tr_new_ticket(script);
    size_t waiting = 0;
    for (Tcl_Size i = 0; i <= call->rest.count && !script->unwinding && !call->stage->halted; i++) {
        tr_closure closure = tr_closure_make(script, NULL, i ? call->rest.items[i - 1] : call->arg[0].word);
        waiting += tr_run_start_joined(script, ticket, tr_closure_command(script, &closure, NULL, 0),
                                       (tr_origin){closure.body, closure.declaration});
        tr_closure_free(&closure);
    }
    Tcl_ResetResult(script->interp);
    return !waiting || script->unwinding || tr_wait_for_ticket(call, ticket, waiting, INFINITY);
}

/* The first argument as motions: a handle, or each of some objects. */
static bool visit_motions(tr_call *call, void (*visit)(tr_call *call, tr_motion_filter filter))
{
    tr_motion_filter filter;
    if (tr_motion_handle_of(call->script, call->arg[0].word, &filter)) {
        visit(call, filter);
        return true;
    }
    if (!tr_read_objects(call, &call->arg[0]))
        return false;
    TR_EACH (node, call->arg[0].nodes)
        visit(call, (tr_motion_filter){*node});
    return true;
}

static void stop_some(tr_call *call, tr_motion_filter filter)
{
    tr_movers_stop(&call->stage->movers, filter, call->arg[1].value.flag);
    if (filter.any_node)
        tr_variable_tween_stop(call->script, filter.ticket, call->arg[1].value.flag);
}

static bool stop_motion(tr_call *call)
{
    return visit_motions(call, stop_some);
}

static void note_if_moving(tr_call *call, tr_motion_filter filter)
{
    if (tr_movers_has(&call->stage->movers, filter) ||
        (filter.any_node && tr_variable_tween_is_running(call->script, filter.ticket)))
        tr_return(call, Tcl_NewWideIntObj(1));
}

static bool is_moving(tr_call *call)
{
    return tr_return(call, Tcl_NewWideIntObj(0)) && visit_motions(call, note_if_moving);
}

enum { PATH_POINTS = 1, PATH_SPEED, PATH_CLOSED, PATH_FACE };

static tr_spline *spline_of(tr_call *call)
{
    size_t count;
    const tr_vec3 *points = tr_points_of(call, call->arg[PATH_POINTS].word, &count);
    tr_spline *spline = points ? tr_spline_create(points, count, call->arg[PATH_CLOSED].value.flag) : NULL;
    if (points && !spline)
        tr_error_set(&call->err, TR_VALUE, "a path needs at least two different points");
    return spline;
}

static bool plan_path(tr_call *call)
{
    if (call->arg[PATH_SPEED].word && tr_timed_was_given(call, TR_OPTION_OVER))
        return tr_fail(&call->err, TR_USAGE, "give -speed or -over, not both");
    tr_timed_assume_even_pace(call);
    if (tr_timed_was_given(call, TR_OPTION_OVER))
        return true;
    tr_spline *spline = spline_of(call);
    if (!spline)
        return false;
    tr_timed_assume_seconds(call, tr_spline_length(spline) /
                                      (call->arg[PATH_SPEED].word ? call->arg[PATH_SPEED].value.number : 1));
    tr_spline_release(spline);
    return true;
}

static bool move_along_path(tr_call *call)
{
    tr_spline *spline = spline_of(call);
    if (!spline)
        return false;
    bool facing = !call->arg[PATH_FACE].word || call->arg[PATH_FACE].value.flag;
    TR_EACH (node, call->arg[0].nodes)
        tr_perform(call, *node, &(tr_motion){TR_FOLLOW_PATH, .path = {spline, facing}});
    tr_spline_release(spline);
    return true;
}

enum { ORBIT_CENTRE = 1, ORBIT_RADIUS, ORBIT_PERIOD, ORBIT_AXIS, ORBIT_FACE };

static double period_of(const tr_call *call)
{
    return call->arg[ORBIT_PERIOD].word ? call->arg[ORBIT_PERIOD].value.number
           : tr_call_takes_time(call)   ? call->timed.timing.seconds
                                        : 10;
}

static bool plan_orbit(tr_call *call)
{
    tr_argument *axis = &call->arg[ORBIT_AXIS];
    axis->value.vector = axis->word ? axis->value.vector : TR_AXIS_Y;
    if (!tr_normalize(&axis->value.vector))
        return tr_fail(&call->err, TR_VALUE, "the axis must have a direction, not 0 0 0");
    if (fabs(period_of(call)) < 1e-3)
        return tr_fail(&call->err, TR_VALUE, "-period must be at least 0.001 seconds, or negative to go the other way");
    tr_timed_assume_endless(call, fabs(period_of(call)));
    tr_timed_assume_even_pace(call);
    return true;
}

static bool check_orbit(tr_call *call)
{
    tr_node centre = tr_spot_of(&call->arg[ORBIT_CENTRE]).node;
    return !centre || !tr_node_contains(call->world, call->node, centre) ||
           tr_fail(&call->err, TR_CYCLE, "an object cannot orbit itself or its own part");
}

static bool orbit(tr_call *call)
{
    const tr_argument *arg = call->arg;
    bool is_camera = tr_node_kind(call->world, call->node) == TR_CAMERA;
    if (is_camera)
        tr_release_tracker(&call->stage->tracking, call->world, call->node);
    tr_motion motion = {TR_ORBIT, .orbit = {.centre.spot = tr_spot_of(&arg[ORBIT_CENTRE]),
                                            .axis = arg[ORBIT_AXIS].value.vector,
                                            .degrees = 360 * call->timed.timing.seconds / period_of(call),
                                            .radius = arg[ORBIT_RADIUS].word ? arg[ORBIT_RADIUS].value.number : -1,
                                            .facing = arg[ORBIT_FACE].word ? arg[ORBIT_FACE].value.flag : is_camera}};
    return tr_perform(call, call->node, &motion);
}

// clang-format off
const tr_command TR_MOTION_COMMANDS[] = {
    {"AnimateObject", tr_set_properties, "objects:objects", TR_PROPERTIES | TR_TIMED,
     "Changes properties gradually, over one second unless told. Like every command that shows `-over`, it also takes "
     "`-ease name`, `-repeat count` or `-repeat forever`, `-pingpong 1` and `-wait 0`. It waits until it is done, or "
     "else returns a handle for `StopMotion`.",
     "AnimateObject ball -at {0 4 0} -color gold -over 2 -ease bounce", .seconds = 1},
    {"AnimateVariable", tr_animate_variable, "variable:word value:word", TR_TIMED,
     "Changes a top-level variable or array element gradually, over one second unless told. It holds a number, or a "
     "list of as many numbers as the value. Setting it, or animating it again, takes over.",
     "set ::size 1; Watch size { SetObject ball -scale $size }; AnimateVariable size 3 -over 2", .seconds = 1},
    {"DoTogether", do_together, "script:word | ?script ...?", TR_REST | TR_QUERY,
     "Starts each script as a run of its own, as `Spawn` does, and waits until all have ended.",
     "DoTogether { MoveObjectForward tank 8 -over 2 } { TurnObject tank 90 -over 2 }"},
    {"StopMotion", stop_motion, "objectsOrMotion:word -finish:flag", 0,
     "Stops an object's timed motions and behaviours, or those of one command, where they stand. `-finish 1` jumps to "
     "where they would have ended. Whoever waited for them goes on.",
     "set spin [TurnObject ball 360 -over 2 -repeat forever]; Wait 3; StopMotion $spin"},
    {"IsMoving", is_moving, "objectsOrMotion:word", 0,
     "1 while a timed motion or a behaviour is in progress, on the object or from that command; else 0.",
     "if {![IsMoving tank]} { TurnObject tank 90 -over 1 }"},
    {"MoveObjectAlong", move_along_path, "objects:objects points:word -speed:size -closed:flag -face:flag", TR_TIMED,
     "Along a smooth curve through a list of `{x y z}` in its parent's frame, from the first. It goes at an even "
     "`-speed` (1 unless told, or else `-over`) and faces along the curve unless `-face 0`. `-closed 1` makes a loop.",
     "MoveObjectAlong tank {{0 0 0} {6 0 -4} {0 0 -9}} -speed 5 -closed 1", .plan = plan_path},
    {"OrbitObject", orbit, "objects:objects centre:spot -radius:radius -period:number -axis:vector -face:flag",
     TR_FOR_EACH | TR_TIMED,
     "Circles an object or a point `{x y z}`, starting from the side that it is on and keeping its height along the "
     "`-axis` (+Y). A lap takes `-period` seconds (10, or all of `-over`); a negative one goes clockwise. Without "
     "`-over` or `-repeat` it goes on for ever, and does not wait. `-face 1`, a camera's default, looks at the centre.",
     "OrbitObject ball tank -radius 6 -period 4 -over 2", .check = check_orbit, .plan = plan_orbit},
    {0},
};
// clang-format on
