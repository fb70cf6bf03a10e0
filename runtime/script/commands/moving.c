/* Commands that move, turn, scale and aim objects. */
#include "scene/transform.h"
#include "script/binding/timed.h"

static bool set_object_position(tr_call *call)
{
    if (call->arg[2].value.flag)
        return tr_perform_going(call, (tr_spot){.offset = call->arg[1].value.vector});
    return tr_perform(call, call->node,
                      &(tr_motion){TR_TWEEN, .tween = {tr_property_by_id(TR_PROP_AT), call->arg[1].value}});
}

static bool step(tr_call *call, tr_motion_kind kind, tr_vec3 axis)
{
    return tr_perform_step(call, kind, axis, call->arg[1].value.number);
}

static bool move_forward(tr_call *call)
{
    return step(call, TR_MOVE_ALONG, TR_AXIS_Z);
}
static bool move_sideways(tr_call *call)
{
    return step(call, TR_MOVE_ALONG, TR_AXIS_X);
}

static bool move_toward(tr_call *call)
{
    return step(call, TR_MOVE_LEVEL, TR_ZERO);
}

static bool lift(tr_call *call)
{
    return step(call, TR_MOVE_IN_WORLD, TR_AXIS_Y);
}
static bool turn(tr_call *call)
{
    return step(call, TR_TURN, TR_AXIS_Y);
}
static bool pitch(tr_call *call)
{
    return step(call, TR_TURN, TR_AXIS_X);
}
static bool roll(tr_call *call)
{
    return step(call, TR_TURN, TR_AXIS_Z);
}

static bool rotate(tr_call *call)
{
    tr_vec3 axis = call->arg[1].value.vector;
    if (!tr_normalize(&axis))
        return tr_fail(&call->err, TR_VALUE, "the axis must have a direction, not 0 0 0");
    return tr_perform_step(call, TR_TURN, axis, call->arg[2].value.number);
}

static bool check_scale(tr_call *call)
{
    tr_vec3 scaled = tr_mul(tr_node_pose(call->world, call->node)->scale, call->arg[1].value.vector);
    return tr_largest(tr_abs(scaled)) <= TR_MAX_SCALE ||
           tr_fail(&call->err, TR_LIMIT, "that would take its scale past %g; ScaleObject multiplies, and -scale sets",
                   TR_MAX_SCALE);
}

static bool scale(tr_call *call)
{
    return tr_perform(call, call->node, &(tr_motion){TR_GROW, .growth.factors = call->arg[1].value.vector});
}

static bool point_at(tr_call *call)
{
    return tr_perform_aim(call, (tr_spot){.offset = call->arg[1].value.vector});
}

static bool set_direction(tr_call *call)
{
    return tr_perform_facing(call, call->arg[1].value.vector);
}

static bool track(tr_call *call)
{
    tr_track(&call->stage->tracking, call->world, call->node, call->arg[1].value.node,
             (tr_track_mode)call->arg[2].value.choice);
    return true;
}

static bool release(tr_call *call)
{
    tr_release_tracker(&call->stage->tracking, call->world, call->node);
    return true;
}

// clang-format off
const tr_command TR_MOVING_COMMANDS[] = {
    {"SetObjectPosition", set_object_position, "objects:objects x,y,z:vector -world:flag", TR_FOR_EACH | TR_TIMED,
     "Puts it there in its parent's frame, or with `-world 1` in the world's.",
     "SetObjectPosition tank 10 0 -5"},
    {"MoveObjectForward", move_forward, "objects:objects distance:number", TR_FOR_EACH | TR_TIMED,
     "Along its forward, in its parent's units: its own scale does not count.",
     "MoveObjectForward tank 2"},
    {"SideObject", move_sideways, "objects:objects distance:number", TR_FOR_EACH | TR_TIMED,
     "Along its side, local +X, which is to its left.",
     "SideObject tank 0.5"},
    {"MoveObjectToward", move_toward, "objects:objects distance:number", TR_FOR_EACH | TR_TIMED,
     "The full distance along its level heading, in world units, keeping its height. Facing straight up or down, it "
     "stays put.",
     "MoveObjectToward tank 2"},
    {"LiftObject", lift, "objects:objects distance:number", TR_FOR_EACH | TR_TIMED,
     "Along world +Y, in world units.",
     "LiftObject ball 1"},
    {"TurnObject", turn, "objects:objects angle:number", TR_FOR_EACH | TR_TIMED,
     "About its own up axis; positive is to its left.",
     "TurnObject tank/turret 15"},
    {"PitchObject", pitch, "objects:objects angle:number", TR_FOR_EACH | TR_TIMED,
     "About its own side axis; positive is nose down.",
     "PitchObject tank -10"},
    {"RollObject", roll, "objects:objects angle:number", TR_FOR_EACH | TR_TIMED,
     "About its own forward axis; positive lifts its left side.",
     "RollObject tank 5"},
    {"RotateObject", rotate, "objects:objects ax,ay,az:vector angle:number", TR_FOR_EACH | TR_TIMED,
     "About any axis in its own frame.",
     "RotateObject ball 1 1 0 30"},
    {"ScaleObject", scale, "objects:objects x,y,z:-scale", TR_FOR_EACH | TR_TIMED,
     "Multiplies its scale; its parts scale with it.",
     "ScaleObject tank 2 2 2", .check = check_scale},
    {"PointObjectAt", point_at, "objects:objects x,y,z:vector", TR_FOR_EACH | TR_TIMED,
     "Aims its forward at a world point. Its up stays as near world +Y as it can. At its own position, nothing changes.",
     "PointObjectAt tank {*}[GetObjectPosition ball]"},
    {"SetObjectDirection", set_direction, "objects:objects x,y,z:vector", TR_FOR_EACH | TR_TIMED,
     "Aims its forward along a world vector, in the same way.",
     "SetObjectDirection tank 1 0 1"},
    {"ObjectTrackObject", track, "objects:objects target:object mode:aim", TR_FOR_EACH,
     "Aims it at the target, now and at the end of every frame, until either is deleted. `free` pitches; `level` does "
     "not.",
     "ObjectTrackObject tank/turret ball level"},
    {"ObjectReleaseObject", release, "objects:objects", TR_FOR_EACH,
     "Stops it tracking.",
     "ObjectReleaseObject tank/turret"},
    {0},
};
// clang-format on
