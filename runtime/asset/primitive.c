/* Tessellates the primitive shapes, with levels of detail for the round ones. */
#include "asset/primitive.h"

bool tr_primitive_is_sound(const tr_primitive *primitive)
{
    const double *size = primitive->size;
    for (int i = 0; i < 3; i++)
        if (!(size[i] >= 0 && size[i] <= 1e15))
            return false;
    if (primitive->shape == TR_DISC)
        return size[0] < size[1];
    if (primitive->shape == TR_TORUS)
        return size[1] > 0 && size[1] <= size[0];
    return primitive->shape != TR_CYLINDER || tr_max(size[0], size[1]) > 0;
}

tr_primitive tr_primitive_unit(const tr_primitive *primitive, tr_vec3 *stretch)
{
    const double *size = primitive->size;
    double widest = tr_max(size[0], size[1]);
    switch (primitive->shape) {
    case TR_SPHERE:
        *stretch = (tr_vec3){size[0], size[0], size[0]};
        return (tr_primitive){TR_SPHERE, {1}};
    case TR_PYRAMID:
        *stretch = (tr_vec3){size[0], size[1], size[0]};
        return (tr_primitive){TR_PYRAMID, {1, 1}};
    case TR_CYLINDER:
        *stretch = (tr_vec3){widest, widest, size[2]};
        return (tr_primitive){TR_CYLINDER, {size[0] / widest, size[1] / widest, 1}};
    case TR_DISC:
        *stretch = (tr_vec3){widest, widest, widest};
        return (tr_primitive){TR_DISC, {size[0] / widest, 1}};
    case TR_TORUS:
        *stretch = tr_scale(TR_ONES, size[0] + size[1]);
        return (tr_primitive){TR_TORUS, {size[0] / stretch->x, size[1] / stretch->x}};
    default:
        *stretch = (tr_vec3){size[0], size[1], size[2]};
        return (tr_primitive){TR_CUBE, {1, 1, 1}};
    }
}

/* A unit square whose picture stands upright along `up`. */
static void add_square(tr_geometry *geometry, tr_vec3 centre, tr_vec3 normal, tr_vec3 up)
{
    static const double corners[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    tr_vec3 right = tr_cross(up, normal);
    uint32_t first = (uint32_t)geometry->vertices.count;
    for (int i = 0; i < 4; i++) {
        double u = corners[i][0], v = corners[i][1];
        tr_geometry_add_vertex(geometry, tr_add_scaled(tr_add_scaled(centre, right, u - 0.5), up, v - 0.5), normal, u,
                               1 - v);
    }
    tr_geometry_add_triangle(geometry, first, first + 1, first + 2);
    tr_geometry_add_triangle(geometry, first, first + 2, first + 3);
}

static const tr_vec3 COMPASS[] = {{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}};

static void build_cube(tr_geometry *geometry)
{
    for (int i = 0; i < 4; i++)
        add_square(geometry, tr_scale(COMPASS[i], 0.5), COMPASS[i], TR_AXIS_Y);
    add_square(geometry, (tr_vec3){0, 0.5, 0}, TR_AXIS_Y, (tr_vec3){0, 0, -1});
    add_square(geometry, (tr_vec3){0, -0.5, 0}, (tr_vec3){0, -1, 0}, TR_AXIS_Z);
}

static void build_pyramid(tr_geometry *geometry)
{
    for (int i = 0; i < 4; i++) {
        tr_vec3 middle = tr_scale(COMPASS[i], 0.5), right = tr_cross(TR_AXIS_Y, middle);
        tr_vec3 normal = tr_add_scaled(COMPASS[i], TR_AXIS_Y, 0.5);
        uint32_t first = tr_geometry_add_vertex(geometry, tr_sub(middle, right), normal, 0, 1);
        tr_geometry_add_vertex(geometry, tr_add(middle, right), normal, 1, 1);
        tr_geometry_add_vertex(geometry, TR_AXIS_Y, normal, 0.5, 0);
        tr_geometry_add_triangle(geometry, first, first + 1, first + 2);
    }
    add_square(geometry, TR_ZERO, (tr_vec3){0, -1, 0}, TR_AXIS_Z);
}

/* Joins two rings of `segments + 1` vertices. A ring that has shrunk to a point needs only half the triangles. */
static void join_rings(tr_geometry *geometry, uint32_t from, uint32_t to, uint32_t segments, bool from_is_point,
                       bool to_is_point)
{
    for (uint32_t i = 0; i < segments; i++) {
        if (!from_is_point)
            tr_geometry_add_triangle(geometry, from + i, from + i + 1, to + i + 1);
        if (!to_is_point)
            tr_geometry_add_triangle(geometry, from + i, to + i + 1, to + i);
    }
}

static tr_vec3 around_z(uint32_t step, uint32_t segments)
{
    double angle = 2 * TR_PI * (step % segments) / segments;
    return (tr_vec3){cos(angle), sin(angle), 0};
}

static void build_sphere(tr_geometry *geometry, uint32_t segments)
{
    uint32_t rings = segments / 2, stride = segments + 1;
    for (uint32_t ring = 0; ring <= rings; ring++) {
        double latitude = TR_PI * ring / rings, radius = ring % rings ? sin(latitude) : 0;
        for (uint32_t i = 0; i <= segments; i++) {
            tr_vec3 out = around_z(i, segments), point = {-out.y * radius, -cos(latitude), -out.x * radius};
            tr_geometry_add_vertex(geometry, point, point, (double)i / segments, 1 - (double)ring / rings);
        }
        if (ring)
            join_rings(geometry, (ring - 1) * stride, ring * stride, segments, ring == 1, ring == rings);
    }
}

/* A flat ring in the plane at `z`, whose front is towards `facing` (1 or -1) times Z. */
static void add_ring(tr_geometry *geometry, uint32_t segments, double inner, double outer, double z, double facing)
{
    uint32_t first = (uint32_t)geometry->vertices.count;
    for (int edge = 0; edge < 2; edge++)
        for (uint32_t i = 0; i <= segments; i++) {
            tr_vec3 out = tr_scale(around_z(i, segments), edge ? inner : outer);
            tr_geometry_add_vertex(geometry, (tr_vec3){out.x * facing, out.y, z}, (tr_vec3){0, 0, facing},
                                   0.5 + out.x / outer / 2, 0.5 - out.y / outer / 2);
        }
    join_rings(geometry, first, first + segments + 1, segments, false, inner == 0);
}

static void build_cylinder(tr_geometry *geometry, uint32_t segments, double top, double bottom)
{
    /* A cone's normals swing all the way round at its tip; rings that crowd towards it keep that from showing. */
    uint32_t bands = tr_min(top, bottom) < 0.5 && segments > 12 ? 3 : 1, stride = segments + 1;
    for (uint32_t ring = 0; ring <= bands; ring++) {
        double from_tip = pow((double)(top < bottom ? bands - ring : ring) / bands, 2);
        double z = top < bottom ? 1 - from_tip : from_tip;
        for (uint32_t i = 0; i <= segments; i++) {
            tr_vec3 out = around_z(i + segments / 4, segments); /* once it is stood up, the seam is at the back */
            tr_geometry_add_vertex(geometry, tr_add_scaled(tr_scale(out, bottom + (top - bottom) * z), TR_AXIS_Z, z),
                                   tr_add_scaled(out, TR_AXIS_Z, bottom - top), (double)i / segments, 1 - z);
        }
        if (ring)
            join_rings(geometry, (ring - 1) * stride, ring * stride, segments, ring == 1 && bottom == 0,
                       ring == bands && top == 0);
    }
    if (top > 0)
        add_ring(geometry, segments, 0, top, 1, 1);
    if (bottom > 0)
        add_ring(geometry, segments, 0, bottom, 0, -1);
}

/* The number round a torus's tube: a multiple of four, which strays about as far as `segments` do round its rim. */
static uint32_t tube_segments(uint32_t segments, double thickness)
{
    return 4 * (uint32_t)ceil(segments * tr_clamp(sqrt(thickness), 0.25, 0.5) / 4);
}

/* A picture runs once round the ring and once round the tube, with its seams at the top and on the inside. */
static void build_torus(tr_geometry *geometry, uint32_t segments, double radius, double thickness)
{
    uint32_t rings = tube_segments(segments, thickness), stride = segments + 1;
    for (uint32_t ring = 0; ring <= rings; ring++) {
        tr_vec3 section = around_z(ring + rings / 2, rings);
        for (uint32_t i = 0; i <= segments; i++) {
            tr_vec3 out = around_z(i + segments / 4, segments);
            tr_vec3 normal = tr_add_scaled(tr_scale(out, section.x), TR_AXIS_Z, section.y);
            tr_geometry_add_vertex(geometry, tr_add_scaled(tr_scale(out, radius), normal, thickness), normal,
                                   (double)i / segments, 1 - (double)ring / rings);
        }
        if (ring)
            join_rings(geometry, (ring - 1) * stride, ring * stride, segments, false, false);
    }
}

static tr_geometry *build_level(const tr_primitive *unit, uint32_t segments)
{
    tr_geometry *geometry = tr_geometry_create();
    switch (unit->shape) {
    case TR_CUBE:
        build_cube(geometry);
        break;
    case TR_PYRAMID:
        build_pyramid(geometry);
        break;
    case TR_SPHERE:
        build_sphere(geometry, segments);
        break;
    case TR_CYLINDER:
        build_cylinder(geometry, segments, unit->size[0], unit->size[1]);
        break;
    case TR_DISC:
        add_ring(geometry, segments, unit->size[0], 1, 0, 1);
        geometry->two_sided = true;
        break;
    case TR_TORUS:
        build_torus(geometry, segments, unit->size[0], unit->size[1]);
        break;
    }
    tr_geometry_finish(geometry);
    return geometry;
}

tr_geometry *tr_primitive_build(const tr_primitive *unit)
{
    if (unit->shape == TR_CUBE || unit->shape == TR_PYRAMID)
        return build_level(unit, 0);
    /* Multiples of four, so that every level reaches its bounds exactly. */
    static const uint32_t segment_counts[] = {8, 12, 20, 32, 64};
    tr_geometry *finest = NULL;
    for (size_t i = 0; i < TR_COUNT(segment_counts); i++) {
        tr_geometry *level = build_level(unit, segment_counts[i]);
        level->error = 1 - cos(TR_PI / segment_counts[i]);
        if (unit->shape == TR_TORUS)
            level->error += unit->size[1] * (1 - cos(TR_PI / tube_segments(segment_counts[i], unit->size[1])));
        level->straight_along_z = unit->shape == TR_CYLINDER || unit->shape == TR_DISC;
        level->coarser = finest;
        finest = level;
    }
    return finest;
}
