/* The behaviours themselves are in lib/behaviours.tcl. These rows check their arguments and start them. */
#include "script/arguments.h"
#include "script/run.h"
#include "script/signature.h"
#include "script/timed.h"

static bool plan_behaviour(tr_call *call)
{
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

static bool start(tr_call *call, bool steers)
{
    tr_perform(call, call->node, &(tr_motion){TR_BEHAVE, .steers = steers});
    Tcl_Obj *words[] = {Tcl_NewStringObj("::troupe::behaviour::Begin", -1), Tcl_NewStringObj(call->command->name, -1),
                        tr_new_motion_handle(call->timed.ticket.number, call->node), tr_new_node(call->node),
                        settings_of(call)};
    tr_run_later(call->script, 0.5 / call->stage->tempo, Tcl_NewListObj(TR_COUNT(words), words), (tr_origin){0});
    return true;
}

static bool steer(tr_call *call)
{
    return start(call, true);
}
static bool accompany(tr_call *call)
{
    return start(call, false);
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
     "Goes straight to each world point `{x y z}` in turn at `-speed` (2), rests there for `-pause` seconds (0), and "
     "then starts again.",
     "PatrolObject tank {{0 0 0} {8 0 0} {8 0 8}} -pause 1 -over 2", .plan = plan_patrol},
    {"BobObject", accompany, "objects:objects -height:number -period:size", TR_FOR_EACH | TR_TIMED,
     "Rises by `-height` (0.25) and sinks back every `-period` seconds (2), whatever else moves it.",
     "BobObject ball -height 0.5 -over 2", .plan = plan_behaviour},
    {0},
};
// clang-format on
