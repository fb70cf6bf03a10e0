/* What scripts cannot reach: the two ways of drawing, and the GPU's copies. */
#include "unit.h"

#include "desktop/offscreen.h"
#include "render/renderer.h"
#include "scene/material.h"
#include "scene/node.h"
#include "scene/transform.h"

enum { SIDE = 160, PIXELS = SIDE * SIDE };

static tr_node add(tr_world *world, tr_primitive primitive, tr_vec3 position)
{
    tr_mesh *mesh = tr_mesh_from_primitive(tr_world_meshes(world), &primitive);
    tr_node node = tr_node_create(world, TR_SHAPE, mesh, &(tr_error){0});
    tr_mesh_release(mesh);
    tr_node_set_position(world, node, position);
    return node;
}

static tr_render_counts draw(tr_renderer *renderer, const tr_world *world, tr_quality quality, uint8_t *pixels)
{
    tr_render_counts counts = {0};
    assert_true(
        tr_renderer_draw(renderer, world, &(tr_shot){tr_view_of(world), SIDE, SIDE, quality}, &counts, &(tr_error){0}));
    if (pixels)
        tr_renderer_read(renderer, pixels);
    return counts;
}

static void instancing_and_merging_agree(void **state)
{
    tr_world *world = tr_world_create();
    uint64_t seed = 3;
    for (int i = 0; i < 100; i++) {
        int row = i / 10;
        tr_node node = add(world, (tr_primitive){i % 2 ? TR_CUBE : TR_PYRAMID, {1, 0.5 + i / 100.0, i % 2}},
                           (tr_vec3){i % 10 - 4.5, row - 4.5, -10 - i % 3});
        tr_node_set_angles(world, node, (tr_angles){random_between(&seed, 0, 360), i * 7.0, 0});
        tr_node_set_scale(world, node, (tr_vec3){i % 5 ? 0.7 : -0.7, 1, 0.4});
        tr_node_set_look(world, node, TR_DIFFUSE, &(tr_color){random_between(&seed, 0, 1), 0.5, 0.5, 1});
    }
    tr_renderer *renderer = tr_renderer_create(NULL);
    uint8_t *merged = tr_alloc(PIXELS, 4), *instanced = tr_alloc(PIXELS, 4);
    for (tr_quality quality = TR_LOW_QUALITY; quality <= TR_HIGH_QUALITY; quality++) {
        tr_renderer_set_merging(renderer, true);
        assert_int_equal(draw(renderer, world, quality, merged).draws, 1);
        tr_renderer_set_merging(renderer, false);
        assert_int_equal(draw(renderer, world, quality, instanced).draws, 4); /* two shapes, mirrored or not */
        int differing = 0, covered = 0;
        for (size_t i = 0; i < (size_t)PIXELS * 4; i += 4) {
            differing += abs(merged[i] - instanced[i]) > 4;
            covered += merged[i + 1] != merged[1];
        }
        assert_in_range(differing, 0, 10);
        assert_in_range(covered, PIXELS / 10, PIXELS);
    }
    free(merged);
    free(instanced);
    tr_renderer_destroy(renderer);
    tr_world_destroy(world);
}

static void last_release_frees_the_gpu_copy(void **state)
{
    tr_world *world = tr_world_create();
    tr_renderer *renderer = tr_renderer_create(NULL);
    tr_node spheres[] = {add(world, (tr_primitive){TR_SPHERE, {1}}, (tr_vec3){0, 0, -2}),
                         add(world, (tr_primitive){TR_SPHERE, {0.01}}, (tr_vec3){0, 0, -9})};
    draw(renderer, world, TR_LOW_QUALITY, NULL);
    assert_int_equal(tr_renderer_cached(renderer), 2); /* a fine level and a coarse one */
    tr_node_delete(world, spheres[0]);
    tr_node_delete(world, spheres[1]);
    draw(renderer, world, TR_LOW_QUALITY, NULL);
    assert_int_equal(tr_renderer_cached(renderer), 0);
    tr_renderer_destroy(renderer);
    tr_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instancing_and_merging_agree),
        cmocka_unit_test(last_release_frees_the_gpu_copy),
    };
    tr_offscreen *context = tr_offscreen_create(&(tr_error){0});
    int failures = context ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    tr_offscreen_destroy(context);
    return failures;
}
