/* Closest-point searches between a walker and the triangles around it. Triangles are measured from the feet, which
 * keeps their precision however far from the origin they lie. */
#include "character/walk_probe.h"

#include "collision/closest_point.h"
#include "collision/landforms.h"
#include "land/forest.h"
#include "scene/components/solid.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"
#include "scene/query.h"

/* The heights of the ends of the capsule's axis, an upright segment. */
static const double AXIS_LOW = TR_WALKER_STEP_HEIGHT + TR_WALKER_RADIUS,
                    AXIS_HIGH = TR_WALKER_HEIGHT - TR_WALKER_RADIUS;

/* Far more than an honest model needs, and little enough that no model stalls a host. */
static const tr_search_effort EFFORT = {.triangles = 4096, .posed_vertices = 2048};

static const double TOUCHING = 1e-6;

void tr_surroundings_gather(tr_surroundings *near, tr_vec3 feet, double reach)
{
    tr_vec3 half = {TR_WALKER_RADIUS + reach, (TR_WALKER_HEIGHT + TR_WALKER_STEP_HEIGHT) / 2 + reach * TR_STEEPEST,
                    TR_WALKER_RADIUS + reach};
    feet.y += (TR_WALKER_HEIGHT - TR_WALKER_STEP_HEIGHT) / 2;
    near->solids.count = 0;
    tr_find_solids(near->world, tr_box_around(feet, half), near->user, &near->solids);
    for (size_t i = near->passes_builds ? near->solids.count : 0; i-- > 0;)
        if (tr_node_owned_root(near->world, near->solids.items[i]))
            near->solids.items[i] = near->solids.items[--near->solids.count];
    near->ground.count = near->trunks.count = 0;
    near->origin = feet;
    TR_EACH (scenery, *tr_world_scenery(near->world))
        tr_landform_triangles(near->world, *scenery, tr_box_around(feet, half), feet,
                              tr_node_kind(near->world, *scenery) == TR_TERRAIN ? &near->ground : &near->trunks);
}

void tr_surroundings_free(tr_surroundings *near)
{
    free(near->solids.items);
    free(near->ground.items);
    free(near->trunks.items);
}

static void search_corners(const tr_corners *corners, tr_vec3 shift, tr_triangle_search *search)
{
    for (size_t i = 0; i < corners->count; i += 3) {
        const tr_vec3 *at = corners->items + i;
        search->offer(search, (tr_vec3[]){tr_add(at[0], shift), tr_add(at[1], shift), tr_add(at[2], shift)});
    }
}

static void search_solids(const tr_surroundings *near, tr_vec3 feet, tr_triangle_search *search)
{
    TR_EACH (solid, near->solids)
        tr_search_shape(near->world, *solid, feet, EFFORT, search);
    search_corners(&near->ground, tr_sub(near->origin, feet), search);
    search_corners(&near->trunks, tr_sub(near->origin, feet), search);
}

static double gap_between(double low, double high, double other_low, double other_high)
{
    return tr_max(tr_max(low - other_high, other_low - high), 0);
}

/* From the upright through the feet to the box. */
static double horizontal_distance_squared(tr_box box)
{
    double x = gap_between(box.min.x, box.max.x, 0, 0), z = gap_between(box.min.z, box.max.z, 0, 0);
    return x * x + z * z;
}

/* False if the upright through the feet misses the triangle. */
static bool height_at_feet(const tr_vec3 corners[3], tr_vec3 normal, double *height)
{
    if (normal.y == 0 || !tr_projects_into_triangle(corners, (tr_vec3){0, normal.y, 0}, TR_ZERO))
        return false;
    tr_box box = tr_triangle_bounds(corners); /* a triangle that is all but upright rounds badly */
    *height = tr_clamp(tr_dot(normal, corners[0]) / normal.y, box.min.y, box.max.y);
    return true;
}

/* The search's score is the squared distance from the capsule's axis. */
typedef struct {
    tr_triangle_search search;
    tr_vec3 away;
} capsule_search;

static double capsule_bound(const tr_triangle_search *search, tr_box box)
{
    double y = gap_between(box.min.y, box.max.y, AXIS_LOW, AXIS_HIGH);
    return horizontal_distance_squared(box) + y * y;
}

static void test_point(capsule_search *capsule, tr_vec3 point)
{
    tr_vec3 away = {-point.x, tr_clamp(point.y, AXIS_LOW, AXIS_HIGH) - point.y, -point.z};
    if (tr_dot(away, away) < capsule->search.best) {
        capsule->search.best = tr_dot(away, away);
        capsule->away = away;
    }
}

/* Tests the points of the triangle that could be closest to one end of the capsule's axis. */
static void test_near_end(capsule_search *capsule, const tr_vec3 corners[3], tr_vec3 normal, tr_vec3 end)
{
    double normal_squared = tr_dot(normal, normal);
    if (normal_squared > 0 && tr_projects_into_triangle(corners, normal, end)) {
        test_point(capsule, tr_closest_point_on_plane(corners[0], normal, normal_squared, end));
        return;
    }
    for (int i = 0; i < 3; i++)
        test_point(capsule, tr_closest_point_on_segment(corners[i], corners[(i + 1) % 3], end));
}

static void test_capsule(tr_triangle_search *search, const tr_vec3 corners[3])
{
    if (!(capsule_bound(search, tr_triangle_bounds(corners)) < search->best))
        return;
    capsule_search *capsule = (capsule_search *)search;
    tr_vec3 normal = tr_triangle_normal(corners);
    double over = -tr_dot(normal, corners[0]), low = over + normal.y * AXIS_LOW, high = over + normal.y * AXIS_HIGH;
    if (low * high > 0 && tr_min(low * low, high * high) >= search->best * tr_dot(normal, normal))
        return; /* even its plane is too far */
    double height;
    if (height_at_feet(corners, normal, &height))
        test_point(capsule, (tr_vec3){0, height, 0});
    for (int i = 0; i < 3; i++)
        test_point(capsule, tr_closest_point_to_y_axis(corners[i], corners[(i + 1) % 3]));
    test_near_end(capsule, corners, normal, (tr_vec3){0, AXIS_LOW, 0});
    test_near_end(capsule, corners, normal, (tr_vec3){0, AXIS_HIGH, 0});
}

tr_walk_contact tr_probe_capsule(const tr_surroundings *near, tr_vec3 feet)
{
    const double clear = TR_WALKER_RADIUS * TR_WALKER_RADIUS;
    capsule_search capsule = {{capsule_bound, test_capsule, clear}};
    search_solids(near, feet, &capsule.search);
    if (capsule.search.best == clear)
        return (tr_walk_contact){0};
    double distance = sqrt(capsule.search.best);
    return (tr_walk_contact){TR_WALKER_RADIUS - distance,
                             distance > TOUCHING ? tr_scale(capsule.away, 1 / distance) : TR_ZERO};
}

/* The nearest wall of a trunk, and whether the capsule's axis is behind it. */
typedef struct {
    capsule_search capsule;
    bool is_behind;
} wall_search;

static void test_wall(tr_triangle_search *search, const tr_vec3 corners[3])
{
    wall_search *wall = (wall_search *)search;
    tr_vec3 normal = tr_triangle_normal(corners);
    double before = search->best;
    test_capsule(search, corners);
    if (search->best < before && tr_normalize(&normal))
        wall->is_behind = search->best < TOUCHING * TOUCHING || tr_dot(normal, wall->capsule.away) < -TOUCHING;
}

bool tr_probe_within_trunk(const tr_surroundings *near, tr_vec3 feet)
{
    wall_search wall = {{{capsule_bound, test_wall, TR_WIDEST_TRUNK * TR_WIDEST_TRUNK}}};
    search_corners(&near->trunks, tr_sub(near->origin, feet), &wall.capsule.search);
    return wall.is_behind;
}

/* The search's score is how far below the feet the ground is, plus its penalty. */
typedef struct {
    tr_triangle_search search;
    double penalty;
} ground_search;

static double ground_bound(const tr_triangle_search *search, tr_box box)
{
    double aside = horizontal_distance_squared(box);
    if (aside > TR_WALKER_FOOT_RADIUS * TR_WALKER_FOOT_RADIUS || box.min.y > TR_WALKER_STEP_HEIGHT)
        return INFINITY;
    return ((const ground_search *)search)->penalty * sqrt(aside) - tr_min(box.max.y, TR_WALKER_STEP_HEIGHT);
}

static void test_ground(tr_triangle_search *search, const tr_vec3 corners[3])
{
    tr_vec3 normal = tr_triangle_normal(corners), point = TR_ZERO;
    double lean = normal.x * normal.x + normal.z * normal.z;
    if (!(lean < normal.y * normal.y * TR_STEEPEST * TR_STEEPEST) ||
        !(ground_bound(search, tr_triangle_bounds(corners)) < search->best))
        return;
    if (height_at_feet(corners, normal, &point.y)) {
        search->best = tr_min(search->best, ground_bound(search, (tr_box){point, point}));
        return;
    }
    for (int i = 0; i < 3; i++) {
        point = tr_closest_point_to_y_axis(corners[i], corners[(i + 1) % 3]);
        search->best = tr_min(search->best, ground_bound(search, (tr_box){point, point}));
    }
}

double tr_probe_ground(const tr_surroundings *near, tr_vec3 feet, double penalty)
{
    ground_search foot = {{ground_bound, test_ground, TR_WALKER_STEP_HEIGHT}, penalty};
    search_solids(near, feet, &foot.search);
    return foot.search.best < TR_WALKER_STEP_HEIGHT ? -foot.search.best : -INFINITY;
}

/* Measured from a point, the score is 0 once a triangle is found straight above it, or below. */
typedef struct {
    tr_triangle_search search;
    double sign;
} cover_search;

static double cover_bound(const tr_triangle_search *search, tr_box box)
{
    bool reaches = ((const cover_search *)search)->sign > 0 ? box.max.y > 0 : box.min.y < 0;
    return reaches && horizontal_distance_squared(box) == 0 ? 0 : INFINITY;
}

static void test_cover(tr_triangle_search *search, const tr_vec3 corners[3])
{
    double height;
    if (height_at_feet(corners, tr_triangle_normal(corners), &height) && height * ((cover_search *)search)->sign > 0)
        search->best = 0;
}

static bool is_covered(const tr_world *world, tr_node solid, tr_vec3 point, double sign)
{
    cover_search cover = {{cover_bound, test_cover, 1}, sign};
    tr_search_shape(world, solid, point, EFFORT, &cover.search);
    return cover.search.best == 0;
}

bool tr_probe_inside_solid(const tr_world *world, tr_node solid, tr_vec3 feet)
{
    capsule_search capsule = {{capsule_bound, test_capsule, TOUCHING * TOUCHING}};
    tr_search_shape(world, solid, feet, EFFORT, &capsule.search);
    if (capsule.search.best < TOUCHING * TOUCHING)
        return true;
    /* In a convex shape, a point with a face above it and another below is inside. A model may be a hollow room. */
    const tr_mesh *mesh = tr_node_mesh(world, solid);
    feet.y += AXIS_LOW;
    bool is_convex = mesh->unit_shape && mesh->primitive.shape != TR_DISC && mesh->primitive.shape != TR_TORUS;
    return is_convex && is_covered(world, solid, feet, 1) && is_covered(world, solid, feet, -1);
}
