/* Worlds for the tests of walking, picking and avatars. */
#pragma once

#include "unit.h"

#include "character/walk.h"
#include "scene/components/rig.h"
#include "scene/components/solid.h"
#include "scene/node.h"
#include "scene/transform.h"

#define assert_near(got, wanted, slack)                                     \
    do {                                                                    \
        double got_ = (got);                                                \
        if (!(fabs(got_ - (wanted)) <= (slack)))                            \
            fail_msg("%s is %.9g, not %.9g", #got, got_, (double)(wanted)); \
    } while (0)

static inline tr_node add_solid(tr_world *world, tr_mesh *mesh, tr_vec3 position)
{
    tr_node node = tr_node_create(world, TR_SHAPE, mesh, &(tr_error){0});
    tr_mesh_release(mesh);
    tr_node_set_position(world, node, position);
    tr_node_set_solid(world, node, true);
    return node;
}

static inline tr_node add_primitive(tr_world *world, tr_primitive primitive, tr_vec3 position)
{
    return add_solid(world, tr_mesh_from_primitive(tr_world_meshes(world), &primitive), position);
}

static inline tr_node add_block(tr_world *world, tr_vec3 size, tr_vec3 centre)
{
    return add_primitive(world, (tr_primitive){TR_CUBE, {size.x, size.y, size.z}}, centre);
}

/* 200 m square, with its top at 0. */
static inline tr_world *world_with_floor(void)
{
    tr_world *world = tr_world_create();
    add_block(world, (tr_vec3){200, 1, 200}, (tr_vec3){0, -0.5, 0});
    return world;
}

static inline double hill_height(double x, double z)
{
    return sin(x / 2) * cos(z / 3);
}

/* 40 m square about the origin, of twice `side` squared triangles. */
static inline tr_node add_hills(tr_world *world, uint32_t side)
{
    tr_geometry *geometry = tr_geometry_create();
    for (uint32_t row = 0; row <= side; row++)
        for (uint32_t column = 0; column <= side; column++) {
            double x = 40.0 * column / side - 20, z = 40.0 * row / side - 20;
            uint32_t at = tr_geometry_add_vertex(geometry, (tr_vec3){x, hill_height(x, z), z}, TR_AXIS_Y, 0, 0);
            if (row && column) {
                tr_geometry_add_triangle(geometry, at, at - side - 1, at - 1);
                tr_geometry_add_triangle(geometry, at - 1, at - side - 1, at - side - 2);
            }
        }
    tr_geometry_finish(geometry);
    return add_solid(world, tr_mesh_from_geometry(tr_world_meshes(world), geometry), TR_ZERO);
}

/* A triangle, (0 0 0) (2 0 0) (0 4 0), whose one morph takes it 10 along X. */
static inline tr_model *flag_model(void)
{
    tr_geometry *geometry = tr_geometry_create();
    tr_geometry_add_vertex(geometry, TR_ZERO, TR_AXIS_Z, 0, 0);
    tr_geometry_add_vertex(geometry, (tr_vec3){2, 0, 0}, TR_AXIS_Z, 0, 0);
    tr_geometry_add_vertex(geometry, (tr_vec3){0, 4, 0}, TR_AXIS_Z, 0, 0);
    tr_geometry_add_triangle(geometry, 0, 1, 2);
    tr_morph morph = {0};
    for (int i = 0; i < 3; i++)
        TR_PUSH(morph.shifts, (tr_morph_vertex){{10, 0, 0}});
    TR_PUSH(geometry->morphs, morph);
    tr_geometry_finish(geometry);
    tr_model *model = tr_model_create();
    TR_PUSH(model->geometries, geometry);
    TR_PUSH(model->nodes, (tr_model_node){tr_copy_text("flag"), TR_NONE, 0, TR_REST_POSE});
    return model;
}
