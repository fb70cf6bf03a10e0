/* The behaviours that steer are in lib/behaviours.tcl. These rows check their arguments and start them. */
#include "script/binding/arguments.h"
#include "script/binding/signature.h"
#include "script/binding/timed.h"
#include "script/run.h"

static bool plan_behaviour(tr_call *call)
{
    for (tr_timed_option option = 0; option < TR_TIMED_OPTION_COUNT; option++)
        if (option != TR_OPTION_OVER && option != TR_OPTION_WAIT && tr_timed_was_given(call, option))
            return tr_fail(&call->err, TR_USAGE, "a behaviour takes -over and -wait, but not %s",
                           tr_timed_option_name(option));
    tr_timed_assume_endless(call, 1);
    return true;
}

static bool plan_patrol(tr_call *call)
{
    return tr_points_of(call, call->arg[1].word, &(size_t){0}) && plan_behaviour(call);
}

/* The values of the arguments after the first, as a dict. */
static Tcl_Obj *settings_of(const tr_call *call)
{
    tr_signature signature = tr_signature_of(call->command);
    Tcl_Obj *settings = Tcl_NewObj();
    for (int i = 1; i < signature.count; i++) {
        const tr_parameter *parameter = &signature.parameters[i];
        const tr_argument *arg = &call->arg[i];
        if (!arg->word)
            continue;
        tr_append(settings, Tcl_NewStringObj(parameter->name + parameter->is_option, -1));
        tr_append(settings, arg->nodes.count ? tr_new_node(arg->value.node)
                            : parameter->type.reading == TR_AS_VALUE
                                ? tr_new_value(call->script, &parameter->type.type, &arg->value)
                                : arg->word);
    }
    return settings;
}

static bool steer(tr_call *call)
{
    const tr_timing *timing = &call->timed.timing;
    tr_perform(call, call->node, &(tr_motion){TR_BEHAVE});
    Tcl_Obj *settings = settings_of(call);
    tr_append(settings, Tcl_NewStringObj("seconds", -1));
    tr_append(settings, Tcl_NewDoubleObj(timing->seconds * timing->plays));
    Tcl_Obj *words[] = {Tcl_ObjPrintf("::troupe::behaviour::%s", call->command->name),
                        tr_new_motion_handle(call->timed.ticket.number, call->node), tr_new_node(call->node), settings};
    return tr_run_start(call->script, Tcl_NewListObj(TR_COUNT(words), words), (tr_origin){0}, &call->err);
}

/* A lift there and back, as many whole times as fit. */
static bool plan_bob(tr_call *call)
{
    if (!plan_behaviour(call))
        return false;
    tr_timing *timing = &call->timed.timing;
    double period = call->arg[2].word ? tr_max(call->arg[2].value.number, 1e-3) : 2;
    if (timing->seconds == 0)
        return true;
    if (!isinf(timing->plays)) {
        timing->plays = tr_max(round(timing->seconds / period), 1);
        period = timing->seconds / timing->plays;
    }
    timing->seconds = period / 2;
    timing->pingpong = true;
    return tr_ease_parse("sine", &timing->ease);
}

static bool bob(tr_call *call)
{
    double height = call->arg[1].word ? call->arg[1].value.number : 0.25;
    return !tr_call_takes_time(call) || tr_perform_step(call, TR_MOVE_IN_WORLD, TR_AXIS_Y, height);
}

// clang-format off
const tr_command TR_BEHAVIOUR_COMMANDS[] = {
    {"FollowObject", steer, "objects:objects target:object -speed:size -distance:radius", TR_FOR_EACH | TR_TIMED,
     "Turns towards the target and closes to a `-distance` (2) at up to `-speed` (2), keeping its height. Like the "
     "next three it takes over from any of them, and goes on until `StopMotion` or for as long as `-over` says.",
     "FollowObject tank ball -speed 3 -over 2", .plan = plan_behaviour},
    {"FleeObject", steer, "objects:objects target:object -speed:size -distance:radius", TR_FOR_EACH | TR_TIMED,
     "Runs from the target at `-speed` (2) whenever that is within `-distance` (10).",
     "FleeObject ball tank -distance 12 -over 2", .plan = plan_behaviour},
    {"WanderObject", steer, "objects:objects -speed:size -radius:size", TR_FOR_EACH | TR_TIMED,
     "Strolls at `-speed` (1) to one random place after another, within `-radius` (5) of where it started.",
     "WanderObject @tree -radius 3 -over 2", .plan = plan_behaviour},
    {"PatrolObject", steer, "objects:objects points:word -speed:size -pause:seconds", TR_FOR_EACH | TR_TIMED,
     "Goes straight to each world point `{x y z}` in turn at `-speed` (2), keeping its height; rests for `-pause` seconds (0); and "
     "then starts again.",
     "PatrolObject tank {{0 0 0} {8 0 0} {8 0 8}} -pause 1 -over 2", .plan = plan_patrol},
    {"BobObject", bob, "objects:objects -height:number -period:size", TR_FOR_EACH | TR_TIMED,
     "Rises by `-height` (0.25) and sinks back every `-period` seconds (2), whatever else moves it. "
     "`StopMotion -finish 1` sets it down.",
     "BobObject ball -height 0.5 -over 2", .plan = plan_bob},
    {0},
};
// clang-format on
