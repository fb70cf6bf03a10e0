/* Two best-first flood fills over a grid of 1 m, which move by the walker's own step, and never jump.
 *
 * One flood fill, the walker, starts from the spawn. If it gets far enough away, nobody is shut in. Otherwise the
 * other, the ghost, sets out, which only the script's scenery stops, so a room that the script has shut stays shut.
 * Wherever the ghost finds standing room that no walker has reached, a walker starts again. The way out is the first
 * such place from which the walker gets away; or, in a world that is itself closed, the one with far more room than the
 * spawn. */
#include "server/spawn_search.h"

#include "base/clock.h"
#include "base/table.h"
#include "character/walk_probe.h"
#include "scene/outdoors/earthworks.h"
#include "scene/outdoors/outdoors.h"
#include "scene/query.h"

#include <glib.h>

enum { MOST_STEPS = 500000, LONGEST_FALL_IN_STEPS = 60 };

/* In metres. Whoever can walk this far from the spawn is not shut in. */
static const double FAR_ENOUGH = 150;

/* In seconds: how long it works at a time, and how long a result is trusted. */
static const double TIME_SLICE = 0.005, RESULT_LIFETIME = 30;

static const tr_vec3 DIRECTIONS[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};

typedef struct {
    tr_link link;
    tr_vec3 feet;
    double cost;   /* the lowest is expanded first */
    size_t region; /* which start of a walker reached it; the spawn's is 0 */
} cell;

typedef struct {
    bool is_ghost;
    tr_table reached;
    GPtrArray *cells;
    GSequence *frontier;
} flood;

struct tr_spawn_search {
    const tr_placement *placement;
    const tr_world *world;
    tr_vec3 spawn, ahead;
    uint64_t edits;
    flood walker, ghost;
    size_t steps, region, area, area_to_beat;
    tr_vec3 start, way_out;
    bool has_way_out, has_ended;
    double ended_at;
};

static double from_spawn(const tr_spawn_search *search, tr_vec3 point)
{
    return hypot(point.x - search->spawn.x, point.z - search->spawn.z);
}

/* Cells are 2 m high, which keeps storeys apart. */
static uint64_t key_of(const tr_spawn_search *search, tr_vec3 feet)
{
    tr_vec3 offset = tr_sub(feet, search->spawn);
    int64_t place[] = {llround(offset.x), llround(offset.y / 2), llround(offset.z)};
    return tr_hash_bytes(place, sizeof place);
}

static const cell *cell_at(const tr_spawn_search *search, const flood *fill, tr_vec3 feet)
{
    return tr_table_find(&fill->reached, key_of(search, feet));
}

static int compare_costs(const void *a, const void *b, void *unused)
{
    double difference = ((const cell *)a)->cost - ((const cell *)b)->cost;
    return (difference > 0) - (difference < 0);
}

/* A walker makes for the distance. The ghost tries near places first, and most of all those that newcomers face. */
static void reach(tr_spawn_search *search, flood *fill, tr_vec3 feet)
{
    if (cell_at(search, fill, feet))
        return;
    double distance = from_spawn(search, feet), ahead = tr_dot(tr_sub(feet, search->spawn), search->ahead);
    cell *found = TR_NEW(cell);
    *found = (cell){.feet = feet, .cost = fill->is_ghost ? 5 * distance - 4 * ahead : -distance, search->region};
    tr_table_add(&fill->reached, &found->link, key_of(search, feet));
    g_ptr_array_add(fill->cells, found);
    g_sequence_insert_sorted(fill->frontier, found, compare_costs, NULL);
    search->area += !fill->is_ghost;
}

static const cell *take_next(flood *fill)
{
    if (g_sequence_is_empty(fill->frontier))
        return NULL;
    GSequenceIter *first = g_sequence_get_begin_iter(fill->frontier);
    const cell *next = g_sequence_get(first);
    g_sequence_remove(first);
    return next;
}

/* Whether that stride treads on a teleport, which could send the walker straight back. */
static bool meets_teleport(const tr_spawn_search *search, tr_vec3 from, tr_vec3 to)
{
    tr_vec3 half = tr_add_scaled(tr_scale(tr_abs(tr_sub(to, from)), 0.5), TR_AXIS_Y, TR_WALKER_STEP_HEIGHT / 2);
    tr_region region = tr_region_from_box(tr_box_around(tr_mix(from, to, 0.5), half));
    tr_nodes drawables = {0};
    tr_find_drawables(search->world, &region, &drawables);
    bool found = false;
    TR_EACH (drawable, drawables) {
        const tr_placed *placed = tr_placement_of_drawable(search->placement, *drawable);
        found |= placed && placed->is_teleport;
    }
    free(drawables.items);
    return found;
}

/* Walks by that offset, of up to 1 m, and comes down to the ground. False if there is none, or a teleport is in the
 * way. */
static bool move(tr_spawn_search *search, bool as_ghost, tr_vec3 offset, tr_vec3 *feet)
{
    tr_walk_rules rules = {.speed = TR_WALK_STEPS_A_SECOND, .spawn = search->spawn, .passes_builds = as_ghost};
    tr_walk_input input = {.ahead = offset.z, .right = -offset.x};
    tr_walker walker = {*feet, tr_scale(offset, rules.speed), .grounded = true};
    for (int i = 0; i < LONGEST_FALL_IN_STEPS; i++) {
        double height = walker.position.y;
        tr_walk_step(search->world, &rules, &input, &walker);
        search->steps++;
        if (i && walker.position.y > height + 1) /* it fell off the world, and is back on the spawn */
            return false;
        if (walker.grounded)
            break;
        input = (tr_walk_input){0};
        walker.velocity = (tr_vec3){0, -rules.speed, 0};
    }
    tr_vec3 from = *feet;
    *feet = walker.position;
    return walker.grounded && (as_ghost || !meets_teleport(search, from, *feet));
}

static bool is_dug(const tr_world *world, tr_vec3 at)
{
    tr_earthwork_list works = {0};
    tr_earthworks_find(tr_world_earthworks(world), (tr_map_rect){at.x - 1, at.z - 1, at.x + 1, at.z + 1}, &works);
    bool found = false;
    TR_EACH (work, works)
        found |= tr_earthwork_is_stored(work->id) && work->kind != TR_FELLING;
    free(works.items);
    return found;
}

/* The ghost climbs any slope that has been dug, where none of the script's solids is near. */
static bool climb(tr_spawn_search *search, tr_vec3 from, tr_vec3 *to)
{
    tr_land land = tr_world_land(search->world);
    if (!tr_world_terrain(search->world) || !tr_land_covers(&land, to->x, to->z) || !is_dug(search->world, *to))
        return false;
    to->y = tr_land_height(&land, to->x, to->z, NULL);
    tr_surroundings near = {search->world, .passes_builds = true};
    tr_surroundings_gather(&near, tr_mix(from, *to, 0.5), 0.5);
    bool is_clear = !near.solids.count;
    tr_surroundings_free(&near);
    search->steps++;
    return is_clear;
}

static void expand(tr_spawn_search *search, flood *fill, tr_vec3 from)
{
    for (size_t i = 0; i < TR_COUNT(DIRECTIONS); i++) {
        /* It aims at the middle of the next cell, so that sliding along a wall does not add up. */
        tr_vec3 offset = tr_sub(from, search->spawn), feet = from;
        tr_vec3 target =
            tr_add(tr_add(search->spawn, DIRECTIONS[i]), (tr_vec3){round(offset.x), offset.y, round(offset.z)});
        if (cell_at(search, fill, target))
            continue;
        tr_vec3 way = tr_sub(target, from);
        if (fill->is_ghost && climb(search, from, &target))
            reach(search, fill, target);
        else if (move(search, fill->is_ghost, tr_scale(way, 1 / tr_max(tr_length(way), 1)), &feet))
            reach(search, fill, feet);
    }
}

static void start_walker(tr_spawn_search *search, tr_vec3 feet)
{
    search->start = feet;
    search->area = 0;
    reach(search, &search->walker, feet);
}

static void advance_walker(tr_spawn_search *search, const cell *next)
{
    search->has_ended = from_spawn(search, next->feet) > FAR_ENOUGH;
    if (!search->has_ended)
        expand(search, &search->walker, next->feet);
    if (!search->region) {
        search->area_to_beat = 2 * search->area;
    } else if (search->has_ended || search->area > search->area_to_beat) {
        search->area_to_beat = search->area;
        search->way_out = search->start;
        search->has_way_out = true;
    }
}

static void advance_ghost(tr_spawn_search *search, const cell *next)
{
    tr_vec3 feet = next->feet;
    if (from_spawn(search, feet) <= FAR_ENOUGH)
        expand(search, &search->ghost, feet);
    if (cell_at(search, &search->walker, feet) || !move(search, false, TR_ZERO, &feet) ||
        tr_distance(feet, next->feet) > TR_WALKER_STEP_HEIGHT || cell_at(search, &search->walker, feet))
        return;
    search->region++;
    start_walker(search, feet);
}

static flood create_flood(bool is_ghost)
{
    return (flood){is_ghost, .cells = g_ptr_array_new_with_free_func(free), .frontier = g_sequence_new(NULL)};
}

tr_spawn_search *tr_spawn_search_create(const tr_placement *placement, uint64_t edits)
{
    const tr_stage *stage = placement->stage;
    tr_spawn_search *search = TR_NEW(tr_spawn_search);
    double yaw = tr_radians(stage->rules.spawn_yaw);
    *search = (tr_spawn_search){placement,
                                stage->world,
                                tr_above_ground(stage->world, stage->rules.walk.spawn),
                                {sin(yaw), 0, cos(yaw)},
                                .edits = edits,
                                create_flood(false),
                                create_flood(true)};
    tr_vec3 walker = search->spawn, ghost = search->spawn;
    if (move(search, false, TR_ZERO, &walker) && move(search, true, TR_ZERO, &ghost)) {
        start_walker(search, walker);
        reach(search, &search->ghost, ghost);
    }
    return search;
}

static void free_flood(flood *fill)
{
    g_sequence_free(fill->frontier);
    tr_table_free(&fill->reached);
    g_ptr_array_unref(fill->cells);
}

void tr_spawn_search_destroy(tr_spawn_search *search)
{
    if (!search)
        return;
    free_flood(&search->walker);
    free_flood(&search->ghost);
    free(search);
}

bool tr_spawn_search_advance(tr_spawn_search *search, double now)
{
    for (double until = tr_real_seconds() + TIME_SLICE; !search->has_ended && tr_real_seconds() < until;) {
        const cell *next = take_next(&search->walker);
        if (next)
            advance_walker(search, next);
        else if ((next = take_next(&search->ghost)))
            advance_ghost(search, next);
        search->has_ended |= !next || ++search->steps > MOST_STEPS;
        search->ended_at = now;
    }
    return search->has_ended;
}

bool tr_spawn_search_is_outdated(const tr_spawn_search *search, uint64_t edits, double now)
{
    return edits != search->edits || (search->has_ended && now > search->ended_at + RESULT_LIFETIME);
}

bool tr_spawn_search_way_out(const tr_spawn_search *search, tr_vec3 feet, tr_vec3 *outside)
{
    *outside = search->way_out;
    /* Someone who stands against a wall may be in a cell whose middle is out of reach. */
    const cell *found = cell_at(search, &search->walker, feet);
    for (size_t i = 0; !found && i < TR_COUNT(DIRECTIONS); i++)
        found = cell_at(search, &search->walker, tr_add(feet, DIRECTIONS[i]));
    return search->has_way_out && found && found->region == 0;
}
