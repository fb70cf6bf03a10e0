/* Approximate convex hulls, built incrementally from the furthest vertex, as in Quickhull. */
#include "asset/hull.h"

#include <string.h>

enum { GRID = 5, CANDIDATES = GRID * GRID * GRID };

/* In a frame where the geometry's box is 2 across each way. */
static const double CLOSE_ENOUGH = 1e-3;

/* The outermost vertex in each of many directions. */
static void find_candidates(const tr_geometry *geometry, tr_vec3 shrink, tr_vec3 candidates[CANDIDATES])
{
    for (int i = 0; i < CANDIDATES; i++) {
        int x = i % GRID - GRID / 2, y = i / GRID % GRID - GRID / 2, z = i / (GRID * GRID) - GRID / 2;
        double best = -INFINITY;
        candidates[i] = TR_ZERO;
        TR_EACH (vertex, geometry->vertices) {
            tr_vec3 point = tr_mul(tr_from_floats(vertex->position), shrink);
            double reach = tr_dot(point, (tr_vec3){x, y, z});
            if (reach > best) {
                best = reach;
                candidates[i] = point;
            }
        }
    }
}

static double height_above(const tr_hull *hull, tr_hull_face face, tr_vec3 point)
{
    tr_vec3 a = hull->corners[face.corners[0]];
    tr_vec3 normal = tr_cross(tr_sub(hull->corners[face.corners[1]], a), tr_sub(hull->corners[face.corners[2]], a));
    return tr_normalize(&normal) ? tr_dot(normal, tr_sub(point, a)) : 0;
}

/* A wide triangle, with a face on each side. */
static void begin(tr_hull *hull, const tr_vec3 candidates[CANDIDATES])
{
    tr_vec3 a = candidates[0], b = a, c = a;
    for (int i = 0; i < CANDIDATES; i++)
        if (tr_distance(candidates[i], a) > tr_distance(b, a))
            b = candidates[i];
    for (int i = 0; i < CANDIDATES; i++)
        if (tr_length(tr_cross(tr_sub(candidates[i], a), tr_sub(b, a))) >
            tr_length(tr_cross(tr_sub(c, a), tr_sub(b, a))))
            c = candidates[i];
    *hull = (tr_hull){3, 2, {a, b, c}, {{{0, 1, 2}}, {{0, 2, 1}}}};
}

static const tr_vec3 *furthest_outside(const tr_hull *hull, const tr_vec3 candidates[CANDIDATES])
{
    const tr_vec3 *furthest = NULL;
    double best = CLOSE_ENOUGH;
    for (int i = 0; i < CANDIDATES; i++)
        for (int face = 0; face < hull->face_count; face++) {
            double height = height_above(hull, hull->faces[face], candidates[i]);
            if (height > best) {
                best = height;
                furthest = &candidates[i];
            }
        }
    return furthest;
}

/* The faces that the point can see give way to a fan from it to their rim. */
static void add_corner(tr_hull *hull, tr_vec3 point)
{
    bool seen[TR_HULL_CORNERS][TR_HULL_CORNERS] = {0};
    int kept = 0;
    for (int i = 0; i < hull->face_count; i++) {
        tr_hull_face face = hull->faces[i];
        if (height_above(hull, face, point) <= 1e-9)
            hull->faces[kept++] = face;
        else
            for (int k = 0; k < 3; k++)
                seen[face.corners[k]][face.corners[(k + 1) % 3]] = true;
    }
    uint8_t added = (uint8_t)hull->corner_count++;
    hull->corners[added] = point;
    for (uint8_t from = 0; from < added; from++)
        for (uint8_t to = 0; to < added; to++)
            if (seen[from][to] && !seen[to][from] && kept < (int)TR_COUNT(hull->faces))
                hull->faces[kept++] = (tr_hull_face){{from, to, added}};
    hull->face_count = kept;
}

void tr_hull_build(const tr_geometry *geometry, tr_hull *hull)
{
    tr_vec3 half = tr_box_half(geometry->bounds), shrink = {1 / half.x, 1 / half.y, 1 / half.z};
    memset(hull, 0, sizeof *hull);
    if (!geometry->vertices.count || !tr_finite(shrink))
        return;
    tr_vec3 candidates[CANDIDATES];
    find_candidates(geometry, shrink, candidates);
    begin(hull, candidates);
    while (hull->corner_count < TR_HULL_CORNERS) {
        const tr_vec3 *point = furthest_outside(hull, candidates);
        if (!point)
            break;
        add_corner(hull, *point);
    }
    for (int i = 0; i < hull->corner_count; i++)
        hull->corners[i] = tr_mul(hull->corners[i], half);
    if (hull->corner_count < 4)
        hull->face_count = 0;
}
