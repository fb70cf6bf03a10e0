/* Many bodies put in one place. Contacts between every pair would cost the square of their number, so only the first
 * few push each other apart. The rest become ghosts: they collide with obstacles but not with bodies, and drift
 * outwards until they find room. */
#include "physics/state.h"

/* A body becomes a ghost if it is put deep into this many others. */
enum { CROWDED = 2 };

/* Inscribed spheres overlap deeply when their centres are nearer than this share of the sum of their radii. */
static const double DEEP = 0.8;

/* Slower than an obstacle pushes back, so that a ghost cannot drift through one. */
static const double DRIFT_SPEED = 0.75 * TR_SEPARATION_SPEED;

static void note_place(tr_physics_row *row, const tr_rigid_body *rigid)
{
    const tr_collider *largest = NULL;
    TR_EACH (collider, rigid->colliders)
        if (!largest || tr_collider_volume(collider) > tr_collider_volume(largest))
            largest = collider;
    row->crowding.bounds = rigid->bounds;
    row->crowding.centre = tr_transform_point(rigid->transform, largest ? largest->transform.position : TR_ZERO);
    row->crowding.radius = largest ? tr_collider_inner_radius(largest) : 0;
}

/* Hinged bodies are often meant to overlap. */
static bool is_unjointed(const tr_physics_row *row)
{
    return !row->hinge.exists && !row->hinged.count;
}

bool tr_update_ghost(tr_physics *physics, tr_physics_row *row, const tr_rigid_body *rigid)
{
    note_place(row, rigid);
    if (!row->crowding.needs_check && !row->crowding.is_ghost)
        return false;
    tr_index_items slots = {0};
    tr_index_search_box(physics->bodies, rigid->bounds, &slots);
    size_t near = 0, deep = 0;
    TR_EACH (slot, slots) {
        const tr_physics_row *other = tr_sparse_at(&physics->rows, *slot);
        if (other == row || !is_unjointed(other))
            continue;
        /* The bounds of a far larger body, such as a tray that holds them all, say nothing about room. */
        near += tr_aabbs_overlap(other->crowding.bounds, rigid->bounds) &&
                tr_length(tr_box_half(other->crowding.bounds)) < 3 * rigid->radius;
        deep += tr_distance(other->crowding.centre, row->crowding.centre) <
                DEEP * (other->crowding.radius + row->crowding.radius);
    }
    free(slots.items);
    row->crowding.needs_check = false;
    row->crowding.is_ghost =
        is_unjointed(row) && rigid->colliders.count && (deep >= CROWDED || (row->crowding.is_ghost && near));
    if (row->crowding.is_ghost && !row->crowding.number)
        row->crowding.number = ++physics->ghost_count;
    row->crowding.climbs &= row->crowding.is_ghost;
    return row->crowding.is_ghost;
}

/* A body's own direction, from a low-discrepancy sequence over the sphere. */
static tr_vec3 direction_for(uint64_t number)
{
    const double golden_angle = TR_PI * (3 - sqrt(5));
    double height = 2 * fmod((double)number * sqrt(2), 1) - 1, across = sqrt(1 - height * height);
    return (tr_vec3){across * cos(golden_angle * (double)number), height, across * sin(golden_angle * (double)number)};
}

void tr_move_ghost(const tr_physics *physics, tr_island_member *member, double seconds)
{
    tr_vec3 direction = direction_for(member->row->crowding.number), up = tr_scale(physics->gravity, -1);
    /* In a bin, the only room is on top of the heap. A ghost is alone in its island, so all the contacts are its
     * own. */
    member->row->crowding.climbs |= physics->points.count > 0;
    if (member->row->crowding.climbs && tr_normalize(&up)) {
        double rise = tr_dot(direction, up);
        direction = tr_add_scaled(direction, up, tr_max(fabs(rise), 0.3) - rise);
        tr_vec3 lift = tr_scale(physics->gravity, -member->rigid.mass);
        dBodyAddForce(member->body, lift.x, lift.y, lift.z);
    }
    TR_EACH (point, physics->points) {
        tr_vec3 normal = tr_from_ode(point->contact.normal);
        direction = tr_add_scaled(direction, normal, -tr_min(tr_dot(direction, normal), 0));
    }
    tr_vec3 shift = tr_scale(direction, tr_min(DRIFT_SPEED * seconds, member->rigid.min_extent / 4));
    tr_vec3 to = tr_add(tr_from_ode(dBodyGetPosition(member->body)), shift);
    dBodySetPosition(member->body, to.x, to.y, to.z);
    member->shifted += tr_length(shift);
}
