/* Which bodies are awake. */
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

static const double LONGEST_SLICE = 1.0 / 60, STILL_SPIN = 10;

#define MOTION TR_CHANGED(TR_PROP_AT, TR_PROP_ORIENTATION, TR_PROP_VELOCITY, TR_PROP_SPIN)
#define MAKING                                                                                            \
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
    physics->near_buried.index = tr_index_create();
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
            free(row_at(physics, slot)->hung.items);
    tr_solver_close(physics);
    tr_physics_forget_hulls(physics);
    tr_sparse_free(&physics->rows);
    tr_sparse_set_free(&physics->awake);
    tr_index_destroy(physics->bodies);
    tr_index_destroy(physics->walkers);
    tr_index_destroy(physics->near_buried.index);
    free(physics->near_buried.pieces.items);
    free(physics->found.items);
    free(physics);
}

tr_physics_row *tr_physics_find_row(const tr_physics *physics, tr_node node)
{
    tr_physics_row *row = row_at(physics, tr_node_slot(node));
    return node && row && row->node == node ? row : NULL;
}

static void rouse(tr_physics *physics, tr_physics_row *row)
{
    row->still_for = 0;
    tr_sparse_set_add(&physics->awake, row->node);
}

static void wake_within(tr_physics *physics, tr_box box)
{
    tr_index_items slots = {0};
    tr_index_search_box(physics->bodies, box, &slots);
    TR_EACH (slot, slots)
        rouse(physics, row_at(physics, *slot));
    free(slots.items);
}

static void wake_dependants(tr_physics *physics, tr_physics_row *row)
{
    if (row->has_box)
        wake_within(physics, row->box);
    row->has_box = false;
    TR_EACH (body, row->hung)
        if (tr_physics_find_row(physics, *body))
            rouse(physics, tr_physics_find_row(physics, *body));
}

static void forget(tr_physics *physics, tr_physics_row *row)
{
    wake_dependants(physics, row);
    tr_sparse_set_drop(&physics->awake, row->node);
    tr_index_remove(physics->bodies, tr_node_slot(row->node));
    free(row->hung.items);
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
    rouse(physics, tr_physics_row_of(physics, body));
}

static bool is_as_left(const tr_physics *physics, tr_node body)
{
    const tr_physics_row *row = tr_physics_find_row(physics, body);
    const tr_pose *pose = tr_node_pose(physics->world, body);
    if (!row)
        return false;
    tr_quat now = pose->orientation, left = row->left.pose.orientation;
    return tr_same(pose->position, row->left.pose.position) && now.w == left.w &&
           tr_same((tr_vec3){now.x, now.y, now.z}, (tr_vec3){left.x, left.y, left.z}) &&
           tr_same(tr_node_velocity(physics->world, body), row->left.velocity) &&
           tr_same(tr_node_spin(physics->world, body), row->left.spin);
}

static void disturb(tr_physics *physics, tr_node node)
{
    const tr_world *world = physics->world;
    tr_physics_row *row = tr_physics_find_row(physics, node);
    if (row)
        wake_dependants(physics, row);
    if (tr_node_physics_material(world, node).mass > 0) {
        tr_physics_wake(physics, node);
    } else if (tr_node_body_look(world, node) || (tr_node_mesh(world, node) && tr_drawable_is_solid(world, node))) {
        tr_oriented_box piece = tr_drawable_box(world, node);
        wake_within(physics, tr_box_transformed(piece.box, &piece.frame));
    }
}

static void review_change(tr_physics *physics, const tr_change *change)
{
    tr_node whole = tr_node_rigid_root(physics->world, change->node);
    if (whole == change->node && !tr_masks_overlap(change->what, MAKING) && is_as_left(physics, whole))
        return;
    if (whole) {
        tr_physics_row *row = tr_physics_row_of(physics, whole);
        row->is_moving = row->overlap.is_suspect = true;
        rouse(physics, row);
    }
    TR_EACH_IN_TREE (node, physics->world, change->node)
        disturb(physics, node);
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
    uint64_t landforms_version = tr_world_landforms_version(physics->world) + tr_world_flows_version(physics->world);
    if (landforms_version != physics->landforms_version)
        wake_all(physics);
    physics->landforms_version = landforms_version;
    const tr_changes *changes = tr_journal_changes(physics->world);
    TR_EACH (change, *changes) {
        if (!tr_node_exists(physics->world, change->node)) {
            tr_physics_row *row = tr_physics_find_row(physics, change->node);
            if (row)
                forget(physics, row);
        } else if (has_mass && tr_masks_overlap(change->what, tr_mask_union(MOTION, MAKING))) {
            review_change(physics, change);
        }
    }
}

static void spend_forces(tr_physics *physics)
{
    TR_EACH (body, physics->awake.nodes) {
        tr_physics_row *row = tr_physics_row_of(physics, *body);
        row->force = row->torque = TR_ZERO;
    }
}

static bool has_been_set_going(const tr_physics *physics, const tr_change *change, const tr_physics_row *row)
{
    const tr_world *world = physics->world;
    return tr_mask_has(change->what, TR_CREATED_BIT) || !row->slice ||
           tr_length(tr_node_velocity(world, row->node)) > TR_STILL_SPEED ||
           tr_length(tr_node_spin(world, row->node)) > STILL_SPIN ||
           tr_distance(tr_node_pose(world, row->node)->position, row->left.pose.position) > TR_THINNEST;
}

/* A step covers the time up to this frame's. A body that this frame's handlers or cues have made, or have started from
 * rest, was not moving in that time. A force is for this very step. */
static void hold_back_starters(tr_physics *physics)
{
    const tr_world *world = physics->world;
    if (!tr_world_has_mass(world))
        return;
    TR_EACH (change, *tr_journal_changes(world)) {
        if (!tr_masks_overlap(change->what, tr_mask_union(MOTION, MAKING)) || !tr_node_exists(world, change->node) ||
            tr_node_rigid_root(world, change->node) != change->node)
            continue;
        tr_physics_row *row = tr_physics_row_of(physics, change->node);
        if (!row->is_moving && tr_same(row->force, TR_ZERO) && tr_same(row->torque, TR_ZERO) &&
            has_been_set_going(physics, change, row))
            row->idle_frame = physics->frame;
    }
}

void tr_physics_advance(tr_physics *physics, double seconds)
{
    physics->frame++;
    physics->frame_seconds = seconds;
    hold_back_starters(physics);
    tr_physics_wake_changed(physics);
    if (!tr_physics_is_busy(physics))
        return;
    if (physics->hulls.count > MOST_HULLS)
        tr_physics_forget_hulls(physics);
    tr_physics_file_walkers(physics);
    tr_continuous_begin(physics->world);
    int slices = (int)ceil(seconds / LONGEST_SLICE - 1e-6);
    for (int left = slices; left > 0 && tr_physics_is_busy(physics); left--)
        tr_physics_run_slice(physics, seconds / slices, seconds * left / slices);
    tr_continuous_end(physics->world);
    spend_forces(physics);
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
