#include "../walk_world.h"

#include "character/avatar.h"
#include "collision/picking.h"
#include "scene/property.h"

static tr_hit pick_along_z(const tr_world *world, double x, double y)
{
    return tr_pick(world, &(tr_ray){{x, y, -10}, TR_AXIS_Z, 100});
}

static void goes_by_triangles_and_not_boxes(void **state)
{
    tr_world *world = tr_world_create();
    tr_node ring = add_primitive(world, (tr_primitive){TR_DISC, {1, 2}}, TR_ZERO);
    tr_node pyramid = add_primitive(world, (tr_primitive){TR_PYRAMID, {2, 1}}, (tr_vec3){0, 0, 5});
    assert_int_equal(pick_along_z(world, 1.5, 0).node, ring);
    assert_near(pick_along_z(world, 1.5, 0).normal.z, -1, 1e-12);
    assert_int_equal(pick_along_z(world, 1.8, 1.8).node, TR_WORLD);
    assert_int_equal(pick_along_z(world, 0.6, 0.6).node, TR_WORLD);
    tr_hit hit = pick_along_z(world, 0, 0.25);
    assert_int_equal(hit.node, pyramid);
    assert_near(hit.distance, 14.25, 1e-9);
    assert_near(hit.point.z, 4.25, 1e-9);
    assert_near(hit.normal.y, sqrt(0.5), 1e-9);
    assert_int_equal(tr_pick(world, &(tr_ray){{0, 0.25, -10}, TR_AXIS_Z, 14.2}).node, TR_WORLD);
    tr_world_destroy(world);
}

static void passes_through_what_does_not_count(void **state)
{
    tr_world *world = tr_world_create();
    tr_node row[5], holder = tr_node_create(world, TR_GROUP, NULL, NULL);
    for (int i = 0; i < 5; i++)
        row[i] = add_block(world, TR_ONES, (tr_vec3){1e7, 0, 2 * i});
    tr_ray ray = {{1e7, 0, -10}, TR_AXIS_Z, INFINITY, .user = 3};
    assert_near(tr_pick(world, &ray).distance, 9.5, 1e-9);
    tr_node_set(world, row[0], TR_PROP_VISIBLE, (tr_value){.flag = false}, NULL);
    assert_int_equal(tr_pick(world, &ray).node, row[1]);
    tr_node_place(world, row[1], holder, NULL);
    ray.ignored = holder;
    tr_node_set_solid(world, row[2], false);
    assert_int_equal(tr_pick(world, &ray).node, row[2]);
    ray.solid_only = true;
    tr_node_set_audience(world, row[3], 3);
    assert_int_equal(tr_pick(world, &ray).node, row[3]);
    tr_node_set_audience(world, row[3], 4);
    assert_int_equal(tr_pick(world, &ray).node, row[4]);
    tr_world_destroy(world);
}

static void no_ray_slips_through_a_fine_mesh(void **state)
{
    tr_world *world = tr_world_create();
    tr_node hills = add_hills(world, 160);
    tr_node_set_scale(world, hills, (tr_vec3){-2, 3, 1});
    uint64_t seed = 9;
    for (int i = 0; i < 4000; i++) {
        double x = random_between(&seed, -20, 20), z = random_between(&seed, -20, 20);
        x = i & 1 ? round(x * 4) / 4 : x; /* on an edge, or with the next, a vertex */
        z = i & 2 ? round(z * 4) / 4 : z;
        tr_hit hit = tr_pick(world, &(tr_ray){{-2 * x, 50, z}, {0, -1, 0}, 100});
        assert_int_equal(hit.node, hills);
        assert_near(hit.point.y, 3 * hill_height(x, z), 0.02);
        assert_true(hit.normal.y > 0);
    }
    tr_world_destroy(world);
}

static void takes_triangles_that_all_coincide(void **state)
{
    tr_world *world = tr_world_create();
    tr_geometry *geometry = tr_geometry_create();
    for (int i = 0; i < 3; i++)
        tr_geometry_add_vertex(geometry, (tr_vec3){i == 1, i == 2, 0}, TR_AXIS_Z, 0, 0);
    for (int i = 0; i < 5000; i++)
        tr_geometry_add_triangle(geometry, 0, 1, i % 2 ? 2 : 1);
    tr_geometry_finish(geometry);
    add_solid(world, tr_mesh_from_geometry(tr_world_meshes(world), geometry), TR_ZERO);
    assert_near(pick_along_z(world, 0.4, 0.4).distance, 10, 1e-9);
    assert_int_equal(pick_along_z(world, 0.6, 0.6).node, TR_WORLD);
    tr_world_destroy(world);
}

static void follows_a_morph(void **state)
{
    tr_world *world = tr_world_create();
    tr_model *model = flag_model();
    tr_node flag = tr_model_part(world, tr_node_from_model(world, model, NULL, NULL), 0);
    assert_int_equal(pick_along_z(world, 0.5, 1).node, flag);
    tr_node_set_morph_weights(world, flag, &(double){0.5}, 1);
    assert_int_equal(pick_along_z(world, 0.5, 1).node, TR_WORLD);
    assert_int_equal(pick_along_z(world, 5.5, 1).node, flag);
    assert_int_equal(pick_along_z(world, 6.5, 3).node, TR_WORLD);
    tr_model_release(model);
    tr_world_destroy(world);
}

static void takes_pictures_by_their_rectangle_and_bodies_by_their_box(void **state)
{
    tr_world *world = tr_world_create();
    tr_node picture = tr_node_create(world, TR_PICTURE_SIGN, NULL, NULL);
    tr_ray from_the_side = {{-10, 0.9, 0.9}, TR_AXIS_X, 100};
    assert_near(pick_along_z(world, 0.9, 0.9).distance, 10, 1e-9);
    assert_near(tr_pick(world, &from_the_side).distance, 10, 1e-9);
    tr_node_set(world, picture, TR_PROP_BILLBOARD, (tr_value){.flag = false}, NULL);
    assert_int_equal(tr_pick(world, &from_the_side).node, TR_WORLD);
    assert_int_equal(pick_along_z(world, 1.1, 0).node, TR_WORLD);

    tr_node body = tr_avatar_create(world, 1, NULL);
    tr_node_set_position(world, body, (tr_vec3){0, -1, -5});
    assert_int_equal(pick_along_z(world, 0, 0).node, body);
    assert_near(pick_along_z(world, 0, 0).distance, 4.7, 1e-9);
    assert_int_equal(tr_pick(world, &(tr_ray){{0, 0, -5}, TR_AXIS_Z, 100}).node, picture);
    tr_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(goes_by_triangles_and_not_boxes),
        cmocka_unit_test(passes_through_what_does_not_count),
        cmocka_unit_test(no_ray_slips_through_a_fine_mesh),
        cmocka_unit_test(takes_triangles_that_all_coincide),
        cmocka_unit_test(follows_a_morph),
        cmocka_unit_test(takes_pictures_by_their_rectangle_and_bodies_by_their_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
