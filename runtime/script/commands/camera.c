/* Commands that create, move and aim cameras. */
#include "script/binding/camera_user.h"
#include "script/binding/timed.h"
#include "stage/views.h"

static const tr_vec3 FIRST_FACING = {0, 0, -1};

static bool create_camera(tr_call *call)
{
    return tr_finish_making(call, tr_node_create(call->world, TR_CAMERA, NULL, &call->err));
}

static bool use_camera(tr_call *call)
{
    tr_user *user;
    if (!tr_find_viewer(call, &call->arg[1], &user))
        return true;
    tr_world_settings settings = *tr_world_get_settings(call->world);
    settings.camera = call->arg[0].value.node;
    if (!user)
        tr_world_set_settings(call->world, &settings);
    tr_direct_view(call->stage, user, settings.camera, false);
    return true;
}

static bool set_position(tr_call *call)
{
    return tr_perform_going(call, (tr_spot){.offset = call->arg[0].value.vector});
}

static bool point_at(tr_call *call)
{
    return tr_perform_aim(call, (tr_spot){.offset = call->arg[0].value.vector});
}

static bool step(tr_call *call, tr_motion_kind kind, tr_vec3 axis)
{
    return tr_perform_step(call, kind, axis, call->arg[0].value.number);
}

static bool move_ahead(tr_call *call)
{
    return step(call, TR_MOVE_VIEW, TR_AXIS_Z);
}
static bool move_right(tr_call *call)
{
    return step(call, TR_MOVE_VIEW, (tr_vec3){-1, 0, 0});
}
static bool lift(tr_call *call)
{
    return step(call, TR_MOVE_IN_WORLD, TR_AXIS_Y);
}
static bool look_left(tr_call *call)
{
    return step(call, TR_LOOK_LEFT, TR_ZERO);
}
static bool look_up(tr_call *call)
{
    return step(call, TR_LOOK_UP, TR_ZERO);
}
static bool lean_left(tr_call *call)
{
    return step(call, TR_TURN, (tr_vec3){0, 0, -1});
}

static bool set_mode(tr_call *call)
{
    return tr_node_set(call->world, call->node, TR_PROP_MODE, call->arg[0].value, &call->err);
}

static bool reset(tr_call *call)
{
    return tr_perform_facing(call, FIRST_FACING);
}

static bool track(tr_call *call)
{
    tr_track(&call->stage->tracking, call->world, call->node, call->arg[0].value.node,
             (tr_track_mode)call->arg[1].value.choice);
    return true;
}

static void release_own_camera(tr_call *call, const tr_user *user)
{
    if (tr_node_exists(call->world, user->camera) && user->camera != tr_world_get_settings(call->world)->camera)
        tr_release_tracker(&call->stage->tracking, call->world, user->camera);
}

static bool release(tr_call *call)
{
    tr_user *user;
    if (!tr_find_viewer(call, &call->arg[0], &user))
        return true;
    if (user)
        release_own_camera(call, user);
    else
        tr_release_tracker(&call->stage->tracking, call->world, tr_world_get_settings(call->world)->camera);
    tr_free_view(call->stage, user);
    return true;
}

// clang-format off
const tr_command TR_CAMERA_COMMANDS[] = {
    {"CreateCamera", create_camera, "", TR_PROPERTIES,
     "Another camera. Like any object it faces +Z until turned.",
     "CreateCamera -name gunsight -parent tank/turret -at {0 1 0} -fov 30"},
    {"UseCamera", use_camera, "camera:camera -user:user", 0,
     "Shows the world through it. The other camera commands act on the one in use. If it is deleted, the first camera "
     "takes over. With `-user`, it and each of them is for that user alone. A walker's view is taken over until they "
     "next walk.",
     "UseCamera [CreateCamera -at {0 40 0} -pitch 90]"},
    {"SetCameraPosition", set_position, "x,y,z:vector", TR_ON_CAMERA | TR_TIMED,
     "Puts the camera there in the world.",
     "SetCameraPosition 0 5 12"},
    {"CameraPointAt", point_at, "x,y,z:vector", TR_ON_CAMERA | TR_TIMED,
     "Aims it at a world point.",
     "CameraPointAt 0 1 -5"},
    {"MoveCamera", move_ahead, "distance:number", TR_ON_CAMERA | TR_TIMED,
     "Moves it ahead.",
     "MoveCamera 2"},
    {"TrackCamera", move_right, "distance:number", TR_ON_CAMERA | TR_TIMED,
     "Moves it to the viewer's right.",
     "TrackCamera 2"},
    {"LiftCamera", lift, "distance:number", TR_ON_CAMERA | TR_TIMED,
     "Moves it up world Y.",
     "LiftCamera 2"},
    {"RotateCamera", look_left, "angle:number", TR_ON_CAMERA | TR_TIMED,
     "Positive looks left.",
     "RotateCamera 15"},
    {"PitchCamera", look_up, "angle:number", TR_ON_CAMERA | TR_TIMED,
     "Positive looks up.",
     "PitchCamera -10"},
    {"RollCamera", lean_left, "angle:number", TR_ON_CAMERA | TR_TIMED,
     "Positive leans left.",
     "RollCamera 5"},
    {"SetCameraMode", set_mode, "mode:-mode", TR_ON_CAMERA,
     "`fly`, the default, turns about the camera's own axes. `walk` turns about world Y, and its pitch stops at the "
     "vertical.",
     "SetCameraMode walk"},
    {"ResetCamera", reset, "", TR_ON_CAMERA | TR_TIMED,
     "Faces it along -Z again; the position stays.",
     "ResetCamera"},
    {"CameraTrackObject", track, "target:object mode:chase", TR_ON_CAMERA,
     "`follow` keeps the camera's present world offset from the target. `align` keeps its present place in the "
     "target's frame, and faces the way the target faces. `watch` stays put and aims at it. `SetCameraPosition`, "
     "`MoveCamera`, `TrackCamera` and `LiftCamera` meanwhile change the offset.",
     "CameraTrackObject tank follow"},
    {"CameraReleaseObject", release, "-user:user", 0,
     "Stops it tracking, and gives walkers their own view back.",
     "CameraReleaseObject"},
    {0},
};
// clang-format on
