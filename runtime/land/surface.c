/* The ground's triangles, and ray marching against them. */
#include "land/surface.h"

enum { WIDEST_PATCH = 48, MOST_STRIDES = 1 << 15, MOST_REFINEMENTS = 60 };

/* A ray strides as if no ground rose faster than this, which is 72°, before its own scale. */
static const double STEEPEST = 3;

/* A ray's least stride, as a share of the way that it has come: about a tenth of a pixel. */
static const double LEAST_SHARE = 2e-4;

/* A ray that does not descend, and has cleared the peaks of land of the usual breadth for this far, is let go. */
static const double LONGEST_SKIM = 5e4;

bool tr_land_covers(const tr_land *land, double x, double z)
{
    if (land->source != TR_GRID_LAND)
        return land->source == TR_PROCEDURAL_LAND;
    tr_box extent = tr_land_extent(land);
    return x >= extent.min.x && x <= extent.max.x && z >= extent.min.z && z <= extent.max.z;
}

static void add_triangle(tr_corners *corners, tr_box box, tr_vec3 origin, const tr_vec3 triangle[3])
{
    if (tr_max(tr_max(triangle[0].y, triangle[1].y), triangle[2].y) < box.min.y ||
        tr_min(tr_min(triangle[0].y, triangle[1].y), triangle[2].y) > box.max.y)
        return;
    for (int i = 0; i < 3; i++)
        TR_PUSH(*corners, tr_sub(triangle[i], origin));
}

static tr_map_rect rect_within(const tr_land *land, tr_box box)
{
    tr_box extent = tr_land_extent(land);
    return (tr_map_rect){tr_max(box.min.x, extent.min.x), tr_max(box.min.z, extent.min.z),
                         tr_min(box.max.x, extent.max.x), tr_min(box.max.z, extent.max.z)};
}

void tr_land_triangles(const tr_land *land, tr_box box, tr_vec3 origin, tr_corners *corners)
{
    tr_map_rect area = rect_within(land, box);
    if (land->source == TR_LEVEL_LAND || !tr_finite(box.min) || !tr_finite(box.max) || area.min_x > area.max_x ||
        area.min_z > area.max_z)
        return;
    double step = tr_land_spacing(land);
    while (tr_max(area.max_x - area.min_x, area.max_z - area.min_z) > WIDEST_PATCH * step)
        step *= 2;
    double west = floor(area.min_x / step) * step, north = floor(area.min_z / step) * step;
    int columns = (int)((area.max_x - west) / step) + 2, rows = (int)((area.max_z - north) / step) + 2;
    double *heights = tr_alloc((size_t)columns * (size_t)rows, sizeof *heights);
    tr_land_sample(land, west, north, step, columns, rows, heights);
    for (int row = 0; row + 1 < rows; row++)
        for (int column = 0; column + 1 < columns; column++) {
            int at = row * columns + column;
            double x = west + column * step, z = north + row * step;
            tr_vec3 first = {x, heights[at], z}, last = {x + step, heights[at + columns + 1], z + step};
            add_triangle(corners, box, origin, (tr_vec3[]){first, last, {x + step, heights[at + 1], z}});
            add_triangle(corners, box, origin, (tr_vec3[]){first, {x, heights[at + columns], z + step}, last});
        }
    free(heights);
}

typedef struct {
    const tr_land *land;
    tr_vec3 start, direction;
} ray;

/* A distance along the ray, and how far above the ground it is there. */
typedef struct {
    double distance, gap;
} probe;

static probe probe_at(const ray *b, double distance)
{
    tr_vec3 point = tr_add_scaled(b->start, b->direction, distance);
    return (probe){distance, point.y - tr_land_height(b->land, point.x, point.z, NULL)};
}

static void clip(double start, double step, double low, double high, double *enter, double *leave)
{
    if (step == 0) {
        *leave = start >= low && start <= high ? *leave : -INFINITY;
        return;
    }
    *enter = tr_max(*enter, ((step > 0 ? low : high) - start) / step);
    *leave = tr_min(*leave, ((step > 0 ? high : low) - start) / step);
}

/* To the next edge of a triangle, among those that lie where `coordinate` is whole. */
static double to_next_edge(double coordinate, double rate)
{
    const double past = 1e-6;
    if (rate == 0)
        return INFINITY;
    return ((rate > 0 ? floor(coordinate + past) + 1 : ceil(coordinate - past) - 1) - coordinate) / rate;
}

/* Within one triangle the gap changes evenly, so a stride to its edge misses nothing. */
static double stride_from(const ray *b, probe here)
{
    const tr_vec3 way = b->direction, scale = b->land->scale;
    double step = tr_land_spacing(b->land), x = (b->start.x + way.x * here.distance) / step;
    double z = (b->start.z + way.z * here.distance) / step;
    double edge =
        step * tr_min(tr_min(to_next_edge(x, way.x), to_next_edge(z, way.z)), to_next_edge(x - z, way.x - way.z));
    double slope = STEEPEST * tr_max(1, scale.y / tr_min(scale.x, scale.z));
    if (b->land->source == TR_PROCEDURAL_LAND)
        slope *= tr_max(1, 5 * b->land->terrain.relief / b->land->terrain.breadth);
    double closing = slope * sqrt(way.x * way.x + way.z * way.z) + fabs(way.y);
    return tr_max(edge, tr_max(fabs(here.gap) / closing, LEAST_SHARE * here.distance));
}

/* False position between probes on either side of the surface. Every other step bisects, so that it always converges.
 */
static double crossing(const ray *b, probe near, probe far)
{
    probe guess = far;
    for (int i = 0; i < MOST_REFINEMENTS && fabs(guess.gap) > 1e-10; i++) {
        guess = probe_at(b, near.distance +
                                (far.distance - near.distance) * (i % 2 ? 0.5 : near.gap / (near.gap - far.gap)));
        *((guess.gap > 0) == (near.gap > 0) ? &near : &far) = guess;
    }
    return guess.distance;
}

static bool march(const ray *b, double enter, double leave, double *distance)
{
    probe here = probe_at(b, enter);
    for (int i = 0; i < MOST_STRIDES && here.gap != 0 && here.distance < leave; i++) {
        probe next = probe_at(b, tr_min(here.distance + stride_from(b, here), leave));
        if ((next.gap > 0) != (here.gap > 0)) {
            *distance = crossing(b, here, next);
            return true;
        }
        here = next;
    }
    *distance = here.distance;
    return here.gap == 0;
}

/* Takes in whatever the earthworks under the ray could make of the land. */
static void widen_for_earthworks(const ray *b, double reach, tr_box *box)
{
    tr_vec3 end = tr_add_scaled(b->start, b->direction, reach);
    tr_box way = tr_box_join((tr_box){b->start, b->start}, (tr_box){end, end});
    tr_earthwork_list works = {0};
    double step = tr_land_spacing(b->land);
    tr_earthworks_find(b->land->earthworks,
                       (tr_map_rect){way.min.x - step, way.min.z - step, way.max.x + step, way.max.z + step}, &works);
    TR_EACH (work, works) {
        bool flattens = work->kind == TR_FLATTENING;
        box->min.y = tr_min(box->min.y, flattens ? work->amount : box->min.y + work->amount);
        box->max.y = tr_max(box->max.y, flattens ? work->amount : box->max.y + work->amount);
    }
    free(works.items);
}

bool tr_land_collide(const tr_land *land, tr_vec3 start, tr_vec3 direction, double *distance, tr_vec3 *normal)
{
    if (land->source == TR_LEVEL_LAND)
        return false;
    const double farthest = 1e13;
    ray b = {land, start, direction};
    tr_box box = tr_land_extent(land);
    double enter = 0, leave = tr_min(*distance, farthest), found;
    widen_for_earthworks(&b, leave, &box);
    clip(start.x, direction.x, box.min.x, box.max.x, &enter, &leave);
    clip(start.y, direction.y, box.min.y - 1, box.max.y + 1, &enter, &leave);
    clip(start.z, direction.z, box.min.z, box.max.z, &enter, &leave);
    if (land->source == TR_PROCEDURAL_LAND && direction.y >= 0)
        leave = tr_min(leave, enter + LONGEST_SKIM * tr_max(1, land->terrain.breadth * tr_largest(land->scale) / 2000));
    if (!(enter <= leave) || !march(&b, enter, leave, &found))
        return false;
    tr_vec3 point = tr_add_scaled(start, direction, found);
    tr_land_height(land, point.x, point.z, normal);
    if (tr_dot(*normal, direction) > 0)
        *normal = tr_sub(TR_ZERO, *normal);
    *distance = found;
    return true;
}
