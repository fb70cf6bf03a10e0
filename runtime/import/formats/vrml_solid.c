/* VRML97's Box, Sphere, Cylinder and Cone. */
#include "import/formats/vrml.h"

#include "asset/primitive.h"

enum { SEGMENTS = 32 };

static void copy_unit_shape(tr_geometry *geometry, tr_primitive unit, tr_vec3 stretch)
{
    tr_geometry *finest = tr_primitive_build(&unit);
    const tr_geometry *level = finest->coarser ? finest->coarser : finest;
    TR_EACH (vertex, level->vertices)
        tr_geometry_add_vertex(geometry, tr_mul(tr_from_floats(vertex->position), tr_abs(stretch)),
                               tr_from_floats(vertex->normal), vertex->uv[0], vertex->uv[1]);
    TR_EACH (index, level->indices)
        TR_PUSH(geometry->indices, *index);
    tr_geometry_release(finest);
}

/* Anticlockwise from the back, seen from above. */
static tr_vec3 outwards(int step)
{
    double angle = 2 * TR_PI * (step % SEGMENTS) / SEGMENTS;
    return (tr_vec3){-sin(angle), 0, -cos(angle)};
}

static void add_side(tr_geometry *geometry, double bottom, double top, double height)
{
    for (int i = 0; i <= SEGMENTS; i++) {
        tr_vec3 out = outwards(i), normal = tr_add_scaled(tr_scale(out, height), TR_AXIS_Y, bottom - top);
        double u = (double)i / SEGMENTS;
        uint32_t low = tr_geometry_add_vertex(geometry, tr_add_scaled(tr_scale(out, bottom), TR_AXIS_Y, -height / 2),
                                              normal, u, 1);
        tr_geometry_add_vertex(geometry, tr_add_scaled(tr_scale(out, top), TR_AXIS_Y, height / 2), normal, u, 0);
        if (i)
            tr_geometry_add_triangle(geometry, low - 2, low, low - 1);
        if (i && top > 0)
            tr_geometry_add_triangle(geometry, low, low + 1, low - 1);
    }
}

/* `facing` is 1 for the top and -1 for the bottom. */
static void add_cap(tr_geometry *geometry, double radius, double height, int facing)
{
    uint32_t first = (uint32_t)geometry->vertices.count;
    for (int i = 0; i < SEGMENTS; i++) {
        tr_vec3 out = outwards(i * facing);
        uint32_t added =
            tr_geometry_add_vertex(geometry, tr_add_scaled(tr_scale(out, radius), TR_AXIS_Y, facing * height / 2),
                                   tr_scale(TR_AXIS_Y, facing), (1 + out.x) / 2, (1 + facing * out.z) / 2);
        if (i >= 2)
            tr_geometry_add_triangle(geometry, first, added - 1, added);
    }
}

static void build_round(const tr_vrml_node *node, tr_geometry *geometry, bool pointed)
{
    double radius = fabs(tr_vrml_number(node, pointed ? "bottomRadius" : "radius", 0, 1));
    double height = fabs(tr_vrml_number(node, "height", 0, 2));
    if (tr_vrml_number(node, "side", 0, 1) != 0)
        add_side(geometry, radius, pointed ? 0 : radius, height);
    if (tr_vrml_number(node, "bottom", 0, 1) != 0)
        add_cap(geometry, radius, height, -1);
    if (!pointed && tr_vrml_number(node, "top", 0, 1) != 0)
        add_cap(geometry, radius, height, 1);
}

bool tr_vrml_build_solid(const tr_vrml_node *node, tr_geometry *geometry)
{
    if (tr_vrml_is(node, "Box"))
        copy_unit_shape(geometry, (tr_primitive){TR_CUBE, {1, 1, 1}}, tr_vrml_vector(node, "size", (tr_vec3){2, 2, 2}));
    else if (tr_vrml_is(node, "Sphere"))
        copy_unit_shape(geometry, (tr_primitive){TR_SPHERE, {1}},
                        tr_scale(TR_ONES, tr_vrml_number(node, "radius", 0, 1)));
    else if (tr_vrml_is(node, "Cylinder") || tr_vrml_is(node, "Cone"))
        build_round(node, geometry, tr_vrml_is(node, "Cone"));
    else
        return false;
    return true;
}
