/* Many bodies put in one place. Contacts between every pair would cost the square of their number, so only the first
 * few push each other apart. The rest are buried: they meet only scenery, and drift outwards until they find room. */
#include "physics/water.h"

/* A body is buried if it is put deep into this many others. */
enum { CROWDED = 2 };

/* Inscribed spheres overlap deeply when their centres are nearer than this share of the sum of their radii. */
static const double DEEP = 0.8;

/* Slower than scenery pushes it back. */
static const double DRIFT_SPEED = 0.75 * TR_SEPARATION_SPEED;

static void note_place(tr_physics_row *row, const tr_rigid_body *figure)
{
    const tr_collider *largest = NULL;
    TR_EACH (collider, figure->colliders)
        if (!largest || tr_collider_volume(collider) > tr_collider_volume(largest))
            largest = collider;
    row->overlap.bounds = figure->bounds;
    row->overlap.centre = tr_placed_point(figure->placing, largest ? largest->placing.at : TR_ZERO);
    row->overlap.radius = largest ? tr_collider_inner_radius(largest) : 0;
}

/* Hinged bodies are often meant to overlap. */
static bool is_loose(const tr_physics_row *row)
{
    return !row->hinge.exists && !row->hung.count;
}

bool tr_body_is_buried(tr_physics *physics, tr_physics_row *row, const tr_rigid_body *figure)
{
    note_place(row, figure);
    if (!row->overlap.is_suspect && !row->overlap.is_buried)
        return false;
    tr_index_items slots = {0};
    tr_index_search_box(physics->bodies, figure->bounds, &slots);
    size_t near = 0, deep = 0;
    TR_EACH (slot, slots) {
        const tr_physics_row *other = tr_sparse_at(&physics->rows, *slot);
        if (other == row || !is_loose(other))
            continue;
        /* The bounds of a far larger body, such as a tray that holds them all, say nothing about room. */
        near += tr_boxes_meet(other->overlap.bounds, figure->bounds) &&
                tr_length(tr_box_half(other->overlap.bounds)) < 3 * figure->radius;
        deep += tr_distance(other->overlap.centre, row->overlap.centre) <
                DEEP * (other->overlap.radius + row->overlap.radius);
    }
    free(slots.items);
    row->overlap.is_suspect = false;
    row->overlap.is_buried =
        is_loose(row) && figure->colliders.count && (deep >= CROWDED || (row->overlap.is_buried && near));
    if (row->overlap.is_buried && !row->overlap.number)
        row->overlap.number = ++physics->burials;
    row->overlap.climbs &= row->overlap.is_buried;
    return row->overlap.is_buried;
}

/* A body's own direction, from a low-discrepancy sequence over the sphere. */
static tr_vec3 direction_for(uint64_t number)
{
    const double golden_angle = TR_PI * (3 - sqrt(5));
    double height = 2 * fmod((double)number * sqrt(2), 1) - 1, across = sqrt(1 - height * height);
    return (tr_vec3){across * cos(golden_angle * (double)number), height, across * sin(golden_angle * (double)number)};
}

void tr_drift_clear(const tr_physics *physics, tr_member *member, double seconds)
{
    tr_vec3 direction = direction_for(member->row->overlap.number), up = tr_scale(physics->gravity, -1);
    /* In a bin, the only room is on top of the heap. A buried body is alone in its island, so the contacts are its own.
     */
    member->row->overlap.climbs |= physics->points.count > 0;
    if (member->row->overlap.climbs && tr_normalize(&up)) {
        double rise = tr_dot(direction, up);
        direction = tr_add_scaled(direction, up, tr_max(fabs(rise), 0.3) - rise);
        tr_vec3 lift = tr_scale(physics->gravity, -member->figure.mass);
        dBodyAddForce(member->body, lift.x, lift.y, lift.z);
    }
    TR_EACH (point, physics->points) {
        tr_vec3 normal = tr_from_ode(point->where.normal);
        direction = tr_add_scaled(direction, normal, -tr_min(tr_dot(direction, normal), 0));
    }
    tr_vec3 shift = tr_scale(direction, tr_min(DRIFT_SPEED * seconds, member->figure.inner / 4));
    tr_vec3 to = tr_add(tr_from_ode(dBodyGetPosition(member->body)), shift);
    dBodySetPosition(member->body, to.x, to.y, to.z);
    member->shifted += tr_length(shift);
}
