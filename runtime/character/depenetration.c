#include "character/depenetration.h"

#include "collision/picking.h"
#include "scene/outdoors/outdoors.h"

/* Each ring of places to try is this much wider than the last, from 0.2 m to about 200. */
static const double FIRST_RING = 0.2, WIDENING = 1.3;
enum { RINGS = 27, MOST_CROSSINGS = 16 };

#define DIAGONAL 0.70710678118654752
static const tr_vec3 DIRECTIONS[] = {{0, 1, 0},
                                     {1, 0, 0},
                                     {-1, 0, 0},
                                     {0, 0, 1},
                                     {0, 0, -1},
                                     {DIAGONAL, 0, DIAGONAL},
                                     {-DIAGONAL, 0, DIAGONAL},
                                     {DIAGONAL, 0, -DIAGONAL},
                                     {-DIAGONAL, 0, -DIAGONAL}};

static bool is_inside_solid(const tr_surroundings *near, tr_vec3 feet)
{
    TR_EACH (solid, near->solids)
        if (tr_probe_inside_solid(near->world, *solid, feet))
            return true;
    return tr_probe_within_trunk(near, feet);
}

static bool is_free(tr_surroundings *near, tr_vec3 feet)
{
    if (tr_above_ground(near->world, feet).y > feet.y + TR_WALKER_STEP_HEIGHT)
        return false;
    tr_surroundings_gather(near, feet, 0);
    return tr_probe_capsule(near, feet).depth == 0 && !is_inside_solid(near, feet);
}

static bool is_open(const tr_surroundings *near, tr_vec3 feet, tr_vec3 direction, double distance)
{
    const double past = 1e-4;
    tr_ray ray = {tr_add_scaled(feet, TR_AXIS_Y, TR_WALKER_HEIGHT / 2), direction, distance, .solid_only = true,
                  .user = near->user};
    for (int i = 0; i < MOST_CROSSINGS; i++) {
        tr_hit hit = tr_pick(near->world, &ray);
        if (!hit.node)
            return true;
        if (!tr_node_forest(near->world, hit.node) &&
            (hit.node == tr_world_terrain(near->world) || !tr_probe_inside_solid(near->world, hit.node, feet)))
            return false;
        ray.start = tr_add_scaled(hit.point, direction, past);
        ray.reach -= hit.distance + past;
    }
    return false;
}

/* With `through_solids`, it passes through whatever is between. */
static bool try_rings(tr_surroundings *near, tr_vec3 *feet, size_t direction_count, bool through_solids)
{
    bool closed[TR_COUNT(DIRECTIONS)] = {0};
    double distance = FIRST_RING;
    for (int ring = 0; ring < RINGS; ring++) {
        for (size_t i = 0; i < direction_count; i++) {
            tr_vec3 place = tr_add_scaled(*feet, DIRECTIONS[i], distance);
            if (closed[i] || !is_free(near, place))
                continue;
            closed[i] = !through_solids && !is_open(near, *feet, DIRECTIONS[i], distance);
            if (!closed[i]) {
                *feet = place;
                return true;
            }
        }
        distance *= WIDENING;
    }
    return false;
}

bool escape_solid(tr_surroundings *near, tr_vec3 *feet)
{
    if (!is_inside_solid(near, *feet))
        return false;
    /* One who is walled in on every side is let out at the top. */
    if (!try_rings(near, feet, TR_COUNT(DIRECTIONS), false))
        try_rings(near, feet, 1, true);
    return true;
}
