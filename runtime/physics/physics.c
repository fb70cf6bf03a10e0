/* A frame of physics: wakes the bodies that the journal's changes disturb, then steps those that are awake. */
#include "collision/contact.h"
#include "physics/state.h"
#include "scene/components/body.h"
#include "scene/components/solid.h"
#include "scene/components/velocity.h"
#include "scene/journal.h"
#include "scene/outdoors/outdoors.h"
#include "scene/outdoors/waters.h"
#include "scene/property.h"
#include "scene/query.h"
#include "scene/transform.h"

enum { MOST_HULLS = 4096 };

static const double LONGEST_STEP = 1.0 / 60, SLEEP_SPIN = 10;

#define MOTION TR_CHANGED(TR_PROP_AT, TR_PROP_ORIENTATION, TR_PROP_VELOCITY, TR_PROP_SPIN)
#define SHAPE_OR_MATERIAL                                                                                 \
    TR_CHANGED(TR_CREATED_BIT, TR_PROP_PARENT, TR_PROP_VISIBLE, TR_PROP_SCALE, TR_PROP_MODEL_SCALE,       \
               TR_PROP_MODEL_ROTATION, TR_PROP_MODEL_OFFSET, TR_PROP_CENTER, TR_PROP_SOLID, TR_PROP_LOOK, \
               TR_PROP_MASS, TR_PROP_FRICTION)

tr_physics *tr_physics_create(tr_world *world)
{
    tr_physics *physics = TR_NEW(tr_physics);
    physics->world = world;
    physics->gravity = (tr_vec3){0, -9.81, 0};
    physics->rows.item_size = sizeof(tr_physics_row);
    physics->bodies = tr_index_create();
    physics->walkers = tr_index_create();
    physics->near_ghosts.index = tr_index_create();
    return physics;
}

static tr_physics_row *row_at(const tr_physics *physics, size_t slot)
{
    return tr_sparse_find(&physics->rows, slot);
}

void tr_physics_destroy(tr_physics *physics)
{
    for (size_t slot = 0; slot < physics->rows.pages.count * TR_SPARSE_PAGE; slot++)
        if (row_at(physics, slot))
            free(row_at(physics, slot)->hinged.items);
    tr_solver_close(physics);
    tr_physics_clear_hull_cache(physics);
    tr_sparse_free(&physics->rows);
    tr_sparse_set_free(&physics->awake);
    tr_index_destroy(physics->bodies);
    tr_index_destroy(physics->walkers);
    tr_index_destroy(physics->near_ghosts.index);
    free(physics->near_ghosts.drawables.items);
    free(physics->found.items);
    free(physics);
}

tr_physics_row *tr_physics_find_row(const tr_physics *physics, tr_node node)
{
    tr_physics_row *row = row_at(physics, tr_node_slot(node));
    return node && row && row->node == node ? row : NULL;
}

static void wake_row(tr_physics *physics, tr_physics_row *row)
{
    row->sleep_time = 0;
    tr_sparse_set_add(&physics->awake, row->node);
}

static void wake_within(tr_physics *physics, tr_box box)
{
    tr_index_items slots = {0};
    tr_index_search_box(physics->bodies, box, &slots);
    TR_EACH (slot, slots)
        wake_row(physics, row_at(physics, *slot));
    free(slots.items);
}

static void wake_dependants(tr_physics *physics, tr_physics_row *row)
{
    if (row->has_box)
        wake_within(physics, row->box);
    row->has_box = false;
    TR_EACH (body, row->hinged)
        if (tr_physics_find_row(physics, *body))
            wake_row(physics, tr_physics_find_row(physics, *body));
}

static void forget(tr_physics *physics, tr_physics_row *row)
{
    wake_dependants(physics, row);
    tr_sparse_set_drop(&physics->awake, row->node);
    tr_index_remove(physics->bodies, tr_node_slot(row->node));
    free(row->hinged.items);
    *row = (tr_physics_row){0};
}

tr_physics_row *tr_physics_row_of(tr_physics *physics, tr_node node)
{
    tr_physics_row *row = tr_sparse_make(&physics->rows, tr_node_slot(node));
    if (row->node && row->node != node)
        forget(physics, row);
    row->node = node;
    return row;
}

void tr_physics_wake(tr_physics *physics, tr_node body)
{
    wake_row(physics, tr_physics_row_of(physics, body));
}

static bool is_as_written(const tr_physics *physics, tr_node body)
{
    const tr_physics_row *row = tr_physics_find_row(physics, body);
    const tr_pose *pose = tr_node_pose(physics->world, body);
    if (!row)
        return false;
    tr_quat now = pose->orientation, left = row->written.pose.orientation;
    return tr_same(pose->position, row->written.pose.position) && now.w == left.w &&
           tr_same((tr_vec3){now.x, now.y, now.z}, (tr_vec3){left.x, left.y, left.z}) &&
           tr_same(tr_node_velocity(physics->world, body), row->written.velocity) &&
           tr_same(tr_node_spin(physics->world, body), row->written.spin);
}

static void wake_around(tr_physics *physics, tr_node node)
{
    const tr_world *world = physics->world;
    tr_physics_row *row = tr_physics_find_row(physics, node);
    if (row)
        wake_dependants(physics, row);
    if (tr_node_physics_material(world, node).mass > 0) {
        tr_physics_wake(physics, node);
    } else if (tr_node_body_look(world, node) || (tr_node_mesh(world, node) && tr_drawable_is_solid(world, node))) {
        tr_oriented_box drawable = tr_drawable_box(world, node);
        wake_within(physics, tr_box_transformed(drawable.box, &drawable.frame));
    }
}

static void apply_change(tr_physics *physics, const tr_change *change)
{
    tr_node root = tr_node_rigid_root(physics->world, change->node);
    if (root == change->node && !tr_masks_overlap(change->what, SHAPE_OR_MATERIAL) && is_as_written(physics, root))
        return;
    if (root) {
        tr_physics_row *row = tr_physics_row_of(physics, root);
        row->is_moving = row->crowding.needs_check = true;
        wake_row(physics, row);
    }
    TR_EACH_IN_TREE (node, physics->world, change->node)
        wake_around(physics, node);
}

static void wake_all(tr_physics *physics)
{
    wake_within(physics, tr_box_around(TR_ZERO, tr_scale(TR_ONES, 2 * TR_MAX_DISTANCE)));
}

void tr_physics_wake_changed(tr_physics *physics)
{
    bool has_mass = tr_world_has_mass(physics->world);
    if (!has_mass && !physics->rows.pages.count)
        return;
    uint64_t landforms_version =
        tr_world_landforms_version(physics->world) + tr_world_water_and_wind_version(physics->world);
    if (landforms_version != physics->landforms_version)
        wake_all(physics);
    physics->landforms_version = landforms_version;
    const tr_changes *changes = tr_journal_changes(physics->world);
    TR_EACH (change, *changes) {
        if (!tr_node_exists(physics->world, change->node)) {
            tr_physics_row *row = tr_physics_find_row(physics, change->node);
            if (row)
                forget(physics, row);
        } else if (has_mass && tr_masks_overlap(change->what, tr_mask_union(MOTION, SHAPE_OR_MATERIAL))) {
            apply_change(physics, change);
        }
    }
}

static void clear_forces(tr_physics *physics)
{
    TR_EACH (body, physics->awake.nodes) {
        tr_physics_row *row = tr_physics_row_of(physics, *body);
        row->force = row->torque = TR_ZERO;
    }
}

static bool has_just_started(const tr_physics *physics, const tr_change *change, const tr_physics_row *row)
{
    const tr_world *world = physics->world;
    return tr_mask_has(change->what, TR_CREATED_BIT) || !row->step ||
           tr_length(tr_node_velocity(world, row->node)) > TR_SLEEP_SPEED ||
           tr_length(tr_node_spin(world, row->node)) > SLEEP_SPIN ||
           tr_distance(tr_node_pose(world, row->node)->position, row->written.pose.position) > TR_MIN_HALF_EXTENT;
}

/* Physics advances through the time that ends at this frame's. A body that this frame's handlers or cues have made, or
 * have started from rest, was not moving in that time, so it skips the frame. A body with a force does not, since the
 * force is meant for this frame. */
static void skip_just_started(tr_physics *physics)
{
    const tr_world *world = physics->world;
    if (!tr_world_has_mass(world))
        return;
    TR_EACH (change, *tr_journal_changes(world)) {
        if (!tr_masks_overlap(change->what, tr_mask_union(MOTION, SHAPE_OR_MATERIAL)) ||
            !tr_node_exists(world, change->node) || tr_node_rigid_root(world, change->node) != change->node)
            continue;
        tr_physics_row *row = tr_physics_row_of(physics, change->node);
        if (!row->is_moving && tr_same(row->force, TR_ZERO) && tr_same(row->torque, TR_ZERO) &&
            has_just_started(physics, change, row))
            row->skipped_frame = physics->frame;
    }
}

void tr_physics_advance(tr_physics *physics, double seconds)
{
    physics->frame++;
    physics->frame_seconds = seconds;
    skip_just_started(physics);
    tr_physics_wake_changed(physics);
    if (!tr_physics_is_busy(physics))
        return;
    if (physics->hulls.count > MOST_HULLS)
        tr_physics_clear_hull_cache(physics);
    tr_physics_index_walkers(physics);
    tr_continuous_begin(physics->world);
    int steps = (int)ceil(seconds / LONGEST_STEP - 1e-6);
    for (int left = steps; left > 0 && tr_physics_is_busy(physics); left--)
        tr_physics_step(physics, seconds / steps, seconds * left / steps);
    tr_continuous_end(physics->world);
    clear_forces(physics);
}

bool tr_physics_is_busy(const tr_physics *physics)
{
    return physics->awake.nodes.count > 0;
}

bool tr_physics_set_gravity(tr_physics *physics, tr_vec3 gravity, tr_error *err)
{
    if (tr_length(gravity) > TR_MAX_GRAVITY)
        return tr_fail(err, TR_LIMIT, "gravity can be at most %g m/s each second", TR_MAX_GRAVITY);
    if (!tr_same(gravity, physics->gravity))
        wake_all(physics);
    physics->gravity = gravity;
    return true;
}
