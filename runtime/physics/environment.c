/* Gathers a body's obstacles: the terrain, trunks, solids and walkers within its reach in one step. To the solver they
 * are static or kinematic geometry. */
#include "collision/landforms.h"
#include "physics/state.h"
#include "scene/components/body.h"
#include "scene/components/material.h"
#include "scene/components/solid.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"
#include "scene/query.h"

static const tr_search_effort EFFORT = {.triangles = 20000, .posed_vertices = 5000};

/* Metres a second. An obstacle that seems to go faster has teleported. A walker's speed is capped, since it moves in
 * ticks that are longer than a frame. */
static const double FASTEST_OBSTACLE = 100, FASTEST_WALKER = 4;

typedef struct {
    tr_triangle_search search;
    tr_box reach;
    tr_collider *collider;
} triangle_gathering;

static double bound_triangles(const tr_triangle_search *search, tr_box box)
{
    bool within = tr_aabbs_overlap(((const triangle_gathering *)search)->reach, box);
    return within ? tr_distance_to_box(tr_box_centre(box), tr_box_half(box)) : INFINITY;
}

/* ODE's triangles have one side, so each is turned to face the body, which is at the origin. */
static void offer_triangle(tr_triangle_search *search, const tr_vec3 corners[3])
{
    triangle_gathering *gathering = (triangle_gathering *)search;
    tr_vec3 a = corners[0], b = corners[1], c = corners[2];
    if (!tr_aabbs_overlap(gathering->reach, tr_triangle_bounds(corners)))
        return;
    bool faces_away = tr_dot(tr_triangle_normal(corners), a) > 0;
    tr_collider_add_triangle(gathering->collider, a, faces_away ? c : b, faces_away ? b : c);
}

static void clip_axis(double *middle, double *half, double reach)
{
    double low = tr_max(*middle - *half, -reach), high = tr_min(*middle + *half, reach);
    *middle = (low + high) / 2;
    *half = (high - low) / 2;
}

/* A vast floor would swamp the body's own size in ODE's sums. False if nothing is left. */
static bool clip_box(tr_collider *box, double reach)
{
    tr_vec3 middle = tr_inverse_rotate(box->transform.rotation, box->transform.position);
    clip_axis(&middle.x, &box->half.x, reach);
    clip_axis(&middle.y, &box->half.y, reach);
    clip_axis(&middle.z, &box->half.z, reach);
    box->transform.position = tr_quat_rotate(box->transform.rotation, middle);
    return tr_min(box->half.x, tr_min(box->half.y, box->half.z)) > TR_MIN_HALF_EXTENT / 2;
}

static bool fits_ode(const tr_collider *collider)
{
    return tr_length(collider->half) + tr_length(collider->transform.position) < 1e7;
}

/* Makes a solid's collider, measured from the body's centre. False if the body cannot hit any of it. */
static bool solid_collider(const tr_world *world, tr_node drawable, tr_vec3 centre, tr_box reach, tr_collider *collider)
{
    bool is_primitive = tr_primitive_collider(world, drawable, centre, collider);
    if (is_primitive && collider->kind == TR_BOX_COLLIDER)
        return tr_finite(collider->half) && tr_finite(collider->transform.position) &&
               clip_box(collider, 4 * tr_length(tr_box_half(reach)) + 2) && fits_ode(collider);
    if (is_primitive)
        return fits_ode(collider);
    collider->kind = TR_MESH_COLLIDER;
    collider->transform = (tr_rigid_transform){TR_ZERO, TR_NO_TURN};
    triangle_gathering gathering = {
        {bound_triangles, offer_triangle, INFINITY}, {tr_sub(reach.min, centre), tr_sub(reach.max, centre)}, collider};
    tr_search_shape(world, drawable, centre, EFFORT, &gathering.search);
    return collider->corners.count > 0;
}

/* Notes where the obstacle is, and gives its velocity at that point since the frame before. */
static tr_vec3 track_velocity(tr_physics *physics, tr_node drawable, tr_vec3 point)
{
    tr_physics_row *row = tr_physics_row_of(physics, drawable);
    tr_oriented_box own = tr_drawable_box(physics->world, drawable);
    if (row->seen.frame != physics->frame) {
        row->seen.before = row->seen.frame && row->seen.frame + 1 == physics->frame ? row->seen.now : own.frame;
        row->seen.now = own.frame;
        row->seen.frame = physics->frame;
    }
    row->box = tr_box_transformed(own.box, &own.frame);
    row->has_box = true;
    tr_vec3 local;
    if (!tr_affine_solve(&own.frame, tr_sub(point, own.frame.origin), &local))
        local = TR_ZERO;
    tr_vec3 displacement =
        tr_add(tr_sub(own.frame.origin, row->seen.before.origin),
               tr_sub(tr_affine_vector(&own.frame, local), tr_affine_vector(&row->seen.before, local)));
    tr_vec3 velocity = tr_scale(displacement, 1 / physics->frame_seconds);
    return tr_length(velocity) <= FASTEST_OBSTACLE ? velocity : TR_ZERO;
}

static void add_obstacle(tr_physics *physics, const tr_island *island, tr_island_member *member, tr_collider collider)
{
    tr_vec3 centre = member->rigid.transform.position;
    collider.velocity = track_velocity(physics, collider.drawable, centre);
    if (!tr_node_mesh(physics->world, collider.drawable) && tr_length(collider.velocity) > FASTEST_WALKER)
        collider.velocity = tr_scale(collider.velocity, FASTEST_WALKER / tr_length(collider.velocity));
    collider.transform.position = tr_add(collider.transform.position, tr_sub(centre, island->origin));
    TR_PUSH(member->obstacles, collider);
}

/* A body does not collide with the base of its hinge, whether or not that is a body. */
static bool is_obstacle(const tr_physics *physics, const tr_island_member *member, tr_node drawable)
{
    const tr_hinge *hinge = tr_hinge_of(physics, member->rigid.node);
    return !tr_node_rigid_root(physics->world, drawable) &&
           !(hinge && hinge->def.base && tr_node_contains(physics->world, hinge->def.base, drawable));
}

/* A body that was made under the ground, or that the ground has risen over, is put on top. */
static void lift_out_of_ground(const tr_physics *physics, tr_island_member *member)
{
    tr_rigid_body *rigid = &member->rigid;
    double depth = tr_above_ground(physics->world, rigid->transform.position).y - rigid->transform.position.y;
    if (depth <= 0 || member->row->hinge.exists)
        return;
    tr_vec3 lift = {0, depth + rigid->transform.position.y - rigid->bounds.min.y, 0};
    rigid->transform.position = tr_add(rigid->transform.position, lift);
    rigid->bounds = (tr_box){tr_add(rigid->bounds.min, lift), tr_add(rigid->bounds.max, lift)};
    rigid->velocity.y = tr_max(rigid->velocity.y, 0);
    member->row->box = (tr_box){tr_add(member->row->box.min, lift), tr_add(member->row->box.max, lift)};
}

static void gather_landform(const tr_world *world, const tr_island *island, tr_island_member *member, tr_node scenery)
{
    tr_vec3 centre = member->rigid.transform.position;
    tr_corners corners = {0};
    tr_landform_triangles(world, scenery, member->row->box, centre, &corners);
    tr_collider collider = {.drawable = scenery,
                            .kind = TR_MESH_COLLIDER,
                            .transform = {tr_sub(centre, island->origin), TR_NO_TURN},
                            .material = tr_drawable_surface(world, scenery)};
    for (size_t i = 0; i < corners.count; i += 3)
        tr_collider_add_triangle(&collider, corners.items[i], corners.items[i + 1], corners.items[i + 2]);
    free(corners.items);
    if (collider.corners.count)
        TR_PUSH(member->obstacles, collider);
}

/* Ghosts may be solid themselves, and then a search of the world for each would find all the others. So the solids
 * around them are found once, and those that are no bodies get an index of their own. */
void tr_physics_index_solids_near_ghosts(tr_physics *physics)
{
    tr_nodes *drawables = &physics->near_ghosts.drawables;
    if (drawables->count)
        tr_index_clear(physics->near_ghosts.index);
    drawables->count = 0;
    if (!tr_box_is_empty(physics->near_ghosts.box))
        tr_find_solids(physics->world, physics->near_ghosts.box, 0, drawables);
    for (uint32_t index = 0; index < drawables->count; index++)
        if (!tr_node_rigid_root(physics->world, drawables->items[index]))
            tr_index_put(physics->near_ghosts.index, index, tr_drawable_aabb(physics->world, drawables->items[index]));
}

static void find_solids(tr_physics *physics, const tr_physics_row *row, tr_nodes *solids)
{
    if (!row->crowding.is_ghost) {
        tr_find_solids(physics->world, row->box, 0, solids);
        return;
    }
    physics->found.count = 0;
    tr_index_search_box(physics->near_ghosts.index, row->box, &physics->found);
    TR_EACH (index, physics->found)
        TR_PUSH(*solids, physics->near_ghosts.drawables.items[*index]);
}

void tr_gather_obstacles(tr_physics *physics, const tr_island *island, tr_island_member *member)
{
    const tr_world *world = physics->world;
    if (tr_world_terrain(world) && !tr_node_rigid_root(world, tr_world_terrain(world)))
        lift_out_of_ground(physics, member);
    TR_EACH (scenery, *tr_world_scenery(world))
        if (!tr_node_rigid_root(world, *scenery))
            gather_landform(world, island, member, *scenery);
    tr_vec3 centre = member->rigid.transform.position;
    tr_nodes solids = {0};
    find_solids(physics, member->row, &solids);
    TR_EACH (drawable, solids) {
        tr_collider collider;
        if (is_obstacle(physics, member, *drawable) &&
            solid_collider(world, *drawable, centre, member->row->box, &collider))
            add_obstacle(physics, island, member, collider);
    }
    free(solids.items);
    physics->found.count = 0;
    tr_index_search_box(physics->walkers, member->row->box, &physics->found);
    TR_EACH (index, physics->found) {
        tr_collider collider = tr_walker_collider(world, tr_world_bodies(world)->items[*index], centre);
        if (is_obstacle(physics, member, collider.drawable) && fits_ode(&collider))
            add_obstacle(physics, island, member, collider);
    }
}

void tr_physics_index_walkers(tr_physics *physics)
{
    const tr_nodes *walkers = tr_world_bodies(physics->world);
    tr_index_clear(physics->walkers);
    for (uint32_t index = 0; index < walkers->count; index++) {
        tr_oriented_box own = tr_drawable_box(physics->world, walkers->items[index]);
        if (tr_node_shown(physics->world, walkers->items[index]))
            tr_index_put(physics->walkers, index, tr_box_transformed(own.box, &own.frame));
    }
}
