/* Decides which camera each user looks through. */
#include "stage/views.h"

#include "scene/outdoors/waters.h"
#include "scene/property.h"
#include "scene/transform.h"
#include "stage/input_event.h"

static tr_node shared_camera(const tr_stage *stage)
{
    return tr_world_get_settings(stage->world)->camera;
}

static tr_view_cue later(tr_view_cue a, tr_view_cue b)
{
    return a > b ? a : b;
}

static bool has_chosen_camera(const tr_stage *stage, const tr_user *user)
{
    return user->directed > stage->cues.directed && tr_node_exists(stage->world, user->camera);
}

tr_node tr_user_camera(const tr_stage *stage, const tr_user *user)
{
    bool is_chosen = has_chosen_camera(stage, user);
    tr_view_cue directed = is_chosen ? user->directed : stage->cues.directed;
    if (user->avatar && (!stage->started || directed <= later(user->freed, stage->cues.freed)))
        return TR_WORLD;
    return is_chosen ? user->camera : shared_camera(stage);
}

void tr_free_view(tr_stage *stage, tr_user *user)
{
    *(user ? &user->freed : &stage->cues.freed) = ++stage->cues.latest;
}

void tr_user_walked(tr_stage *stage, tr_user *user)
{
    stage->has_had_input = true;
    /* Only a walk that undoes some directing makes a difference. */
    if (later(user->directed, stage->cues.directed) > user->freed)
        tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_WALK, user->id});
    tr_free_view(stage, user);
}

static tr_node create_own_camera(tr_stage *stage, const tr_user *user, tr_error *err)
{
    static const tr_property_id lens[] = {TR_PROP_FOV,  TR_PROP_NEAR,       TR_PROP_FAR,
                                          TR_PROP_MODE, TR_PROP_PROJECTION, TR_PROP_HEIGHT};
    tr_world *world = stage->world;
    tr_node seen_through = tr_user_camera(stage, user), camera = tr_node_create(world, TR_CAMERA, NULL, err);
    if (!camera)
        return TR_WORLD;
    tr_node source = seen_through ? seen_through : user->avatar;
    tr_axes axes = tr_node_world_axes(world, source);
    tr_node_set_position(
        world, camera,
        tr_add_scaled(tr_node_world_position(world, source), TR_AXIS_Y, seen_through ? 0 : TR_WALKER_EYES));
    tr_node_set_world_facing(world, camera, axes.forward, axes.up);
    for (size_t i = 0; i < TR_COUNT(lens); i++)
        tr_node_set(world, camera, lens[i], tr_node_get(world, shared_camera(stage), tr_property_by_id(lens[i])), err);
    tr_node_set(world, camera, TR_PROP_USER, (tr_value){.number = (double)user->id}, err);
    return camera;
}

tr_node tr_camera_to_direct(tr_stage *stage, const tr_user *user, bool *is_new, tr_error *err)
{
    tr_node camera = user ? tr_user_camera(stage, user) : shared_camera(stage);
    *is_new = user && (!camera || camera == shared_camera(stage));
    return *is_new ? create_own_camera(stage, user, err) : camera;
}

void tr_direct_view(tr_stage *stage, tr_user *user, tr_node camera, bool is_new)
{
    *(user ? &user->directed : &stage->cues.directed) = ++stage->cues.latest;
    stage->script_directs_camera |= !user;
    if (!user)
        return;
    user->camera = camera;
    if (is_new && tr_node_exists(stage->world, user->own_camera))
        tr_node_delete(stage->world, user->own_camera);
    if (is_new)
        user->own_camera = camera;
}

void tr_stand_first_camera(tr_stage *stage)
{
    tr_world *world = stage->world;
    tr_node camera = tr_world_first_camera(world);
    if (!tr_world_terrain(world) || tr_node_parent(world, camera) || tr_node_grounding(world, camera).grounded ||
        !tr_same(tr_node_pose(world, camera)->position, (tr_vec3){0, stage->first_camera_rise, 0}))
        return;
    tr_vec3 feet = tr_above_ground(world, (tr_vec3){0, tr_max(tr_world_water_level(world, 0, 0), -TR_WALKER_EYES), 0});
    double rise = tr_min(feet.y + TR_WALKER_EYES, TR_MAX_DISTANCE);
    if (rise != stage->first_camera_rise)
        tr_node_set_position(world, camera, (tr_vec3){0, rise, 0});
    stage->first_camera_rise = rise;
}
