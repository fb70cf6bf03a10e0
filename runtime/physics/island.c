/* Islands: bodies that could touch within a slice of time, or are hinged, which are solved and fall asleep together. */
#include "physics/water.h"
#include "scene/components/velocity.h"
#include "scene/node.h"
#include "scene/transform.h"

/* Room for a body to be knocked into motion within a slice. */
static const double SPARE_LEEWAY = 0.06;
static const double STILL_SECONDS = 0.5;

static double leeway_of(const tr_physics *physics, const tr_rigid_body *figure, double seconds)
{
    const tr_physics_row *row = tr_physics_find_row(physics, figure->node);
    double gain = (tr_length(physics->gravity) + tr_length(row->force) / figure->mass) * seconds;
    return tr_min(tr_length(figure->velocity) + gain, TR_MAX_RIGID_SPEED) * seconds + SPARE_LEEWAY;
}

static void file_body(tr_physics *physics, const tr_rigid_body *figure, double seconds)
{
    tr_physics_row *row = tr_physics_row_of(physics, figure->node);
    double margin = leeway_of(physics, figure, seconds) + tr_min(tr_length(figure->spin) * seconds, 1) * figure->radius;
    row->box =
        tr_box_around(tr_box_centre(figure->bounds), tr_add_scaled(tr_box_half(figure->bounds), TR_ONES, margin));
    row->has_box = true;
    if (tr_body_is_buried(physics, row, figure)) {
        tr_index_remove(physics->bodies, tr_node_slot(figure->node));
        physics->near_buried.box = tr_box_join(physics->near_buried.box, row->box);
    } else {
        tr_index_put(physics->bodies, tr_node_slot(figure->node), row->box);
    }
}

static void note_as_left(const tr_world *world, tr_physics_row *row)
{
    row->left.pose = *tr_node_pose(world, row->node);
    row->left.velocity = tr_node_velocity(world, row->node);
    row->left.spin = tr_node_spin(world, row->node);
}

static void set_aside(tr_physics *physics, tr_physics_row *row)
{
    row->force = row->torque = TR_ZERO;
    row->is_moving = false;
    tr_sparse_set_drop(&physics->awake, row->node);
}

/* Reads a body for this slice, unless it cannot take part. */
static bool enlist(tr_physics *physics, tr_physics_row *row, double seconds, tr_member *member)
{
    *member = (tr_member){.row = row};
    if (row->idle_frame == physics->frame)
        return false;
    if (!tr_rigid_body_read(physics, row->node, &member->figure)) {
        set_aside(physics, row);
        tr_index_remove(physics->bodies, tr_node_slot(row->node));
        return false;
    }
    member->leeway = leeway_of(physics, &member->figure, seconds);
    if (row->filed_in != physics->slice)
        file_body(physics, &member->figure, seconds);
    row->filed_in = physics->slice;
    return true;
}

/* Whether it is a member afterwards. */
static bool join(tr_physics *physics, tr_island *island, tr_physics_row *row)
{
    if (!row)
        return false;
    if (row->slice == physics->slice)
        return row->member < island->members.count && island->members.items[row->member].row == row;
    tr_member member;
    if (!enlist(physics, row, island->seconds, &member))
        return false;
    row->slice = physics->slice;
    row->member = island->members.count;
    TR_PUSH(island->members, member);
    return true;
}

static tr_node rigid_post(const tr_physics *physics, tr_node body)
{
    const tr_hinge *hinge = tr_hinge_of(physics, body);
    return hinge ? tr_node_rigid_root(physics->world, hinge->place.post) : TR_WORLD;
}

static void join_the_hinged(tr_physics *physics, tr_island *island, tr_node body)
{
    join(physics, island, tr_physics_find_row(physics, rigid_post(physics, body)));
    TR_EACH_IN_TREE (part, physics->world, body) {
        const tr_physics_row *post = tr_physics_find_row(physics, part);
        for (size_t i = 0; post && i < post->hung.count; i++)
            if (rigid_post(physics, post->hung.items[i]) == body)
                join(physics, island, tr_physics_find_row(physics, post->hung.items[i]));
    }
}

static void join_the_near(tr_physics *physics, tr_island *island, size_t place)
{
    const tr_physics_row *own = island->members.items[place].row;
    if (own->overlap.is_buried)
        return;
    physics->found.count = 0;
    tr_index_search_box(physics->bodies, own->box, &physics->found);
    TR_EACH (slot, physics->found) {
        tr_physics_row *row = tr_sparse_at(&physics->rows, *slot);
        if (row != own && join(physics, island, row) && rigid_post(physics, row->node) != own->node &&
            rigid_post(physics, own->node) != row->node)
            TR_PUSH(island->members.items[place].neighbours, row->member);
    }
}

static bool is_still(const tr_member *member, double seconds)
{
    const tr_rigid_body *figure = &member->figure;
    return tr_length(figure->velocity) + tr_length(figure->spin) * figure->radius + member->shifted / seconds <
           TR_STILL_SPEED;
}

/* What drifts with nothing to stop it stays awake, however slow it is. */
static bool drifts(const tr_member *member)
{
    return !member->scenery.count && !member->neighbours.count && !member->row->hinge.exists &&
           !(tr_same(member->figure.velocity, TR_ZERO) && tr_same(member->figure.spin, TR_ZERO));
}

static bool is_ready_to_sleep(const tr_physics *physics, tr_island *island)
{
    bool ready = true;
    TR_EACH (member, island->members) {
        const tr_hinge_drive *drive = &member->row->hinge.drive;
        bool creeps = drive->torque > 0 && drive->speed != 0 &&
                      tr_degrees(tr_length(member->figure.spin)) > fabs(drive->speed) / 2;
        bool rests = is_still(member, island->seconds) && !drifts(member) && !creeps &&
                     !tr_physics_is_stirred(physics, &member->figure);
        member->row->is_moving = !rests;
        member->row->still_for = rests ? member->row->still_for + island->seconds : 0;
        ready = ready && member->row->still_for >= STILL_SECONDS;
    }
    return ready;
}

static void write_back(tr_physics *physics, tr_member *member, bool sleeps)
{
    tr_rigid_body *figure = &member->figure;
    tr_axes axes = tr_quat_axes(figure->placing.turn);
    tr_vec3 position = tr_placed_point(figure->placing, figure->origin), local;
    if (tr_node_localize_point(physics->world, figure->node, position, &local) &&
        tr_largest(tr_abs(local)) <= TR_MAX_DISTANCE)
        tr_node_set_world_position(physics->world, figure->node, position);
    tr_node_set_world_facing(physics->world, figure->node, axes.forward, axes.up);
    if (sleeps) {
        figure->velocity = figure->spin = TR_ZERO;
        set_aside(physics, member->row);
    } else {
        tr_sparse_set_add(&physics->awake, figure->node);
    }
    tr_rigid_body_write_motion(physics->world, figure);
    note_as_left(physics->world, member->row);
}

static void run_island(tr_physics *physics, tr_island *island)
{
    for (size_t place = 0; place < island->members.count; place++) {
        join_the_near(physics, island, place);
        join_the_hinged(physics, island, island->members.items[place].figure.node);
    }
    island->origin = island->members.items[0].figure.placing.at;
    TR_EACH (member, island->members)
        tr_gather_scenery(physics, island, member);
    tr_island_solve(physics, island);
    bool sleeps = is_ready_to_sleep(physics, island);
    TR_EACH (member, island->members) {
        write_back(physics, member, sleeps);
        tr_colliders_free(&member->figure.colliders);
        tr_colliders_free(&member->scenery);
        free(member->neighbours.items);
    }
}

void tr_physics_run_slice(tr_physics *physics, double seconds, double seconds_left)
{
    physics->slice++;
    physics->near_buried.box = TR_EMPTY_BOX;
    size_t count = physics->awake.nodes.count;
    tr_node *awake = tr_copy(physics->awake.nodes.items, count * sizeof *awake);
    /* All are filed before any is looked for. */
    for (size_t i = 0; i < count; i++) {
        tr_member member;
        if (enlist(physics, tr_physics_row_of(physics, awake[i]), seconds, &member))
            tr_colliders_free(&member.figure.colliders);
    }
    tr_physics_file_solids_near_buried(physics);
    tr_island island = {.seconds = seconds, .seconds_left = seconds_left};
    for (size_t i = 0; i < count; i++) {
        island.members.count = 0;
        if (join(physics, &island, tr_physics_find_row(physics, awake[i])))
            run_island(physics, &island);
    }
    free(island.members.items);
    free(awake);
}
