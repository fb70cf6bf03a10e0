/* Islands: sets of bodies that are hinged together or could touch within a step. Each is solved, and sleeps, as one. */
#include "physics/state.h"
#include "scene/components/velocity.h"
#include "scene/node.h"
#include "scene/transform.h"

/* Added to each body's box, so that it has room to be knocked into motion within a step. */
static const double SPECULATIVE_DISTANCE = 0.06;
static const double TIME_TO_SLEEP = 0.5;

static double max_translation_of(const tr_physics *physics, const tr_rigid_body *rigid, double seconds)
{
    const tr_physics_row *row = tr_physics_find_row(physics, rigid->node);
    double gain =
        (tr_length(physics->gravity) + tr_length(row->force) / rigid->mass + tr_strongest_pull(row, rigid)) * seconds;
    return tr_min(tr_length(rigid->velocity) + gain, TR_MAX_RIGID_SPEED) * seconds + SPECULATIVE_DISTANCE;
}

static void update_proxy(tr_physics *physics, const tr_rigid_body *rigid, double seconds)
{
    tr_physics_row *row = tr_physics_row_of(physics, rigid->node);
    double margin =
        max_translation_of(physics, rigid, seconds) + tr_min(tr_length(rigid->spin) * seconds, 1) * rigid->radius;
    row->box = tr_box_around(tr_box_centre(rigid->bounds), tr_add_scaled(tr_box_half(rigid->bounds), TR_ONES, margin));
    row->has_box = true;
    if (tr_update_ghost(physics, row, rigid)) {
        tr_index_remove(physics->bodies, tr_node_slot(rigid->node));
        physics->near_ghosts.box = tr_box_join(physics->near_ghosts.box, row->box);
    } else {
        tr_index_put(physics->bodies, tr_node_slot(rigid->node), row->box);
    }
}

static void remember_written(const tr_world *world, tr_physics_row *row)
{
    row->written.pose = *tr_node_pose(world, row->node);
    row->written.velocity = tr_node_velocity(world, row->node);
    row->written.spin = tr_node_spin(world, row->node);
}

static void put_to_sleep(tr_physics *physics, tr_physics_row *row)
{
    row->force = row->torque = TR_ZERO;
    row->is_moving = false;
    tr_sparse_set_drop(&physics->awake, row->node);
}

/* Reads a body from the world for this step. False if it cannot take part. */
static bool load_member(tr_physics *physics, tr_physics_row *row, double seconds, tr_island_member *member)
{
    *member = (tr_island_member){.row = row};
    if (row->skipped_frame == physics->frame)
        return false;
    if (!tr_rigid_body_read(physics, row->node, &member->rigid)) {
        put_to_sleep(physics, row);
        tr_index_remove(physics->bodies, tr_node_slot(row->node));
        return false;
    }
    member->max_translation = max_translation_of(physics, &member->rigid, seconds);
    if (row->indexed_in != physics->step)
        update_proxy(physics, &member->rigid, seconds);
    row->indexed_in = physics->step;
    return true;
}

/* Adds the body to the island if it is in none yet, and tells whether it is a member of this one. */
static bool join(tr_physics *physics, tr_island *island, tr_physics_row *row)
{
    if (!row)
        return false;
    if (row->step == physics->step)
        return row->member < island->members.count && island->members.items[row->member].row == row;
    tr_island_member member;
    if (!load_member(physics, row, island->seconds, &member))
        return false;
    row->step = physics->step;
    row->member = island->members.count;
    TR_PUSH(island->members, member);
    return true;
}

static tr_node rigid_base(const tr_physics *physics, tr_node body)
{
    const tr_hinge *hinge = tr_hinge_of(physics, body);
    return hinge ? tr_node_rigid_root(physics->world, hinge->def.base) : TR_WORLD;
}

static void join_hinged(tr_physics *physics, tr_island *island, tr_node body)
{
    join(physics, island, tr_physics_find_row(physics, rigid_base(physics, body)));
    TR_EACH_IN_TREE (child, physics->world, body) {
        const tr_physics_row *base = tr_physics_find_row(physics, child);
        for (size_t i = 0; base && i < base->hinged.count; i++)
            if (rigid_base(physics, base->hinged.items[i]) == body)
                join(physics, island, tr_physics_find_row(physics, base->hinged.items[i]));
    }
}

static void join_neighbours(tr_physics *physics, tr_island *island, size_t index)
{
    const tr_physics_row *own = island->members.items[index].row;
    if (own->crowding.is_ghost)
        return;
    physics->found.count = 0;
    tr_index_search_box(physics->bodies, own->box, &physics->found);
    TR_EACH (slot, physics->found) {
        tr_physics_row *row = tr_sparse_at(&physics->rows, *slot);
        if (row != own && join(physics, island, row) && rigid_base(physics, row->node) != own->node &&
            rigid_base(physics, own->node) != row->node)
            TR_PUSH(island->members.items[index].neighbours, row->member);
    }
}

static bool is_still(const tr_island_member *member, double seconds)
{
    const tr_rigid_body *rigid = &member->rigid;
    return tr_length(rigid->velocity) + tr_length(rigid->spin) * rigid->radius + member->shifted / seconds <
           TR_SLEEP_SPEED;
}

/* A body that moves with nothing near to stop it stays awake, however slow it is. */
static bool drifts(const tr_island_member *member)
{
    return !member->obstacles.count && !member->neighbours.count && !member->row->hinge.exists &&
           !(tr_same(member->rigid.velocity, TR_ZERO) && tr_same(member->rigid.spin, TR_ZERO));
}

static bool is_ready_to_sleep(const tr_physics *physics, tr_island *island)
{
    bool ready = true;
    TR_EACH (member, island->members) {
        const tr_hinge_drive *drive = &member->row->hinge.drive;
        bool creeps = drive->torque > 0 && drive->speed != 0 &&
                      tr_degrees(tr_length(member->rigid.spin)) > fabs(drive->speed) / 2;
        bool rests = is_still(member, island->seconds) && !drifts(member) && !creeps &&
                     !tr_physics_is_in_moving_water(physics, &member->rigid);
        member->row->is_moving = !rests;
        member->row->sleep_time = rests ? member->row->sleep_time + island->seconds : 0;
        ready = ready && member->row->sleep_time >= TIME_TO_SLEEP;
    }
    return ready;
}

static void write_back(tr_physics *physics, tr_island_member *member, bool sleeps)
{
    tr_rigid_body *rigid = &member->rigid;
    tr_axes axes = tr_quat_axes(rigid->transform.rotation);
    tr_vec3 position = tr_transform_point(rigid->transform, rigid->origin), local;
    if (tr_node_localize_point(physics->world, rigid->node, position, &local) &&
        tr_largest(tr_abs(local)) <= TR_MAX_DISTANCE)
        tr_node_set_world_position(physics->world, rigid->node, position);
    tr_node_set_world_facing(physics->world, rigid->node, axes.forward, axes.up);
    if (sleeps) {
        rigid->velocity = rigid->spin = TR_ZERO;
        put_to_sleep(physics, member->row);
    } else {
        tr_sparse_set_add(&physics->awake, rigid->node);
    }
    tr_rigid_body_write_motion(physics->world, rigid);
    remember_written(physics->world, member->row);
}

static void run_island(tr_physics *physics, tr_island *island)
{
    for (size_t index = 0; index < island->members.count; index++) {
        join_neighbours(physics, island, index);
        join_hinged(physics, island, island->members.items[index].rigid.node);
    }
    island->origin = island->members.items[0].rigid.transform.position;
    TR_EACH (member, island->members)
        tr_gather_obstacles(physics, island, member);
    tr_island_solve(physics, island);
    bool sleeps = is_ready_to_sleep(physics, island);
    TR_EACH (member, island->members) {
        write_back(physics, member, sleeps);
        tr_colliders_free(&member->rigid.colliders);
        tr_colliders_free(&member->obstacles);
        free(member->neighbours.items);
    }
}

void tr_physics_step(tr_physics *physics, double seconds, double seconds_left)
{
    physics->step++;
    physics->near_ghosts.box = TR_EMPTY_BOX;
    size_t count = physics->awake.nodes.count;
    tr_node *awake = tr_copy(physics->awake.nodes.items, count * sizeof *awake);
    /* Every awake body's box is updated before any island searches for neighbours. */
    for (size_t i = 0; i < count; i++) {
        tr_island_member member;
        if (load_member(physics, tr_physics_row_of(physics, awake[i]), seconds, &member))
            tr_colliders_free(&member.rigid.colliders);
    }
    tr_physics_index_solids_near_ghosts(physics);
    tr_island island = {.seconds = seconds, .seconds_left = seconds_left};
    for (size_t i = 0; i < count; i++) {
        island.members.count = 0;
        if (join(physics, &island, tr_physics_find_row(physics, awake[i])))
            run_island(physics, &island);
    }
    free(island.members.items);
    free(awake);
}
