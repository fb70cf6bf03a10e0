/* What scripts cannot reach: the two ways of drawing, the GPU's copies, the fade and the typesetter. */
#include "unit.h"

#include "platform/linux/offscreen.h"
#include "render/renderer.h"
#include "scene/components/material.h"
#include "scene/components/sign.h"
#include "scene/node.h"
#include "scene/property.h"
#include "scene/transform.h"

#include <string.h>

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

static void assert_alike(const uint8_t *merged, const uint8_t *instanced)
{
    int differing = 0, covered = 0;
    for (size_t i = 0; i < (size_t)PIXELS * 4; i += 4) {
        differing += abs(merged[i] - instanced[i]) > 4;
        covered += merged[i + 1] != merged[1];
    }
    assert_in_range(differing, 0, 10);
    assert_in_range(covered, PIXELS / 10, PIXELS);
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
        tr_node_set_material_field(world, node, TR_DIFFUSE, &(tr_color){random_between(&seed, 0, 1), 0.5, 0.5, 1});
    }
    tr_renderer *renderer = tr_renderer_create(NULL);
    uint8_t *merged = tr_alloc(PIXELS, 4), *instanced = tr_alloc(PIXELS, 4);
    for (tr_quality quality = TR_LOW_QUALITY; quality <= TR_HIGH_QUALITY; quality++) {
        tr_renderer_set_merging(renderer, true);
        assert_int_equal(draw(renderer, world, quality, merged).draws, 1);
        tr_renderer_set_merging(renderer, false);
        assert_int_equal(draw(renderer, world, quality, instanced).draws, 4); /* two shapes, mirrored or not */
        assert_alike(merged, instanced);
    }
    free(merged);
    free(instanced);
    tr_renderer_destroy(renderer);
    tr_world_destroy(world);
}

/* Each cube is about a pixel wide. Some batches have one colour, and some have several. */
static void merging_loses_nothing_of_a_far_crowd(void **state)
{
    tr_world *world = tr_world_create();
    uint64_t seed = 9;
    for (int i = 0; i < 5000; i++) {
        tr_node node = add(world, (tr_primitive){TR_CUBE, {1, 1, 1}},
                           (tr_vec3){random_between(&seed, -50, 50), random_between(&seed, -50, 50), -140});
        tr_node_set_angles(world, node, (tr_angles){i * 13.0, i * 7.0, 0});
        tr_node_set_material_field(world, node, TR_DIFFUSE, &(tr_color){i / 2000 == 1 ? i % 3 / 2.0 : 1, 0.9, 0.5, 1});
    }
    tr_renderer *renderer = tr_renderer_create(NULL);
    uint8_t *merged = tr_alloc(PIXELS, 4), *instanced = tr_alloc(PIXELS, 4);
    tr_renderer_set_merging(renderer, true);
    assert_in_range(draw(renderer, world, TR_LOW_QUALITY, merged).draws, 3, 9); /* all front faces would take 15 */
    tr_renderer_set_merging(renderer, false);
    draw(renderer, world, TR_LOW_QUALITY, instanced);
    assert_alike(merged, instanced);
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

/* A typesetter that draws any text as a block 4 ems wide, and counts how often it has. */
static int blocks_drawn, times_opened;

static void *open_blocks(void)
{
    times_opened++;
    return &blocks_drawn;
}

static void close_blocks(void *fonts)
{
}

static tr_extent measure_block(void *fonts, const tr_paragraph *passage)
{
    return (tr_extent){4, TR_LINE_PITCH};
}

static void draw_block(void *fonts, const tr_paragraph *passage, tr_color color, const tr_canvas *canvas)
{
    blocks_drawn++;
    memset(canvas->pixels, 255, (size_t)canvas->width * (size_t)canvas->height * 4);
}

static const tr_typesetter BLOCKS = {open_blocks, close_blocks, measure_block, draw_block};

static void set_words(tr_world *world, tr_node node, tr_property_id id, const char *words)
{
    assert_true(tr_node_set(world, node, id, (tr_value){.text = {words, strlen(words)}}, &(tr_error){0}));
}

static tr_node add_screen_text(tr_world *world, tr_anchor anchor)
{
    tr_node text = tr_node_create(world, TR_TEXT_SIGN, NULL, &(tr_error){0});
    set_words(world, text, TR_PROP_TEXT, "a");
    assert_true(tr_node_set(world, text, TR_PROP_ANCHOR, (tr_value){.choice = anchor}, &(tr_error){0}));
    return text;
}

static int green_at(const uint8_t *pixels, size_t x, size_t y_from_bottom)
{
    return pixels[(y_from_bottom * SIDE + x) * 4 + 1];
}

static void fade_covers_the_world_and_labels_but_not_screen_text(void **state)
{
    tr_world *world = tr_world_create();
    tr_node dot = tr_node_create(world, TR_GROUP, NULL, &(tr_error){0});
    tr_node_set_position(world, dot, (tr_vec3){0, 0, -5});
    set_words(world, dot, TR_PROP_LABEL, "a");
    add_screen_text(world, TR_BOTTOM);
    tr_world_settings settings = *tr_world_get_settings(world);
    settings.background = (tr_color){0, 0.4, 0, 1};
    settings.fade = (tr_color){1, 0, 0, 0.75};
    tr_world_set_settings(world, &settings);
    tr_renderer *renderer = tr_renderer_create(&BLOCKS);
    uint8_t *pixels = tr_alloc(PIXELS, 4);
    for (tr_quality quality = TR_LOW_QUALITY; quality <= TR_HIGH_QUALITY; quality++) {
        draw(renderer, world, quality, pixels);
        assert_in_range(pixels[0], 190, 192);
        assert_in_range(green_at(pixels, 0, 0), 25, 26);
        assert_in_range(green_at(pixels, SIDE / 2, SIDE / 2 + 8), 63, 64);
        assert_int_equal(green_at(pixels, SIDE / 2, 10), 255);
    }
    free(pixels);
    tr_renderer_destroy(renderer);
    tr_world_destroy(world);
}

static void fewer_pixels_blur_the_world_but_not_screen_text(void **state)
{
    tr_world *world = tr_world_create();
    tr_node cube = add(world, (tr_primitive){TR_CUBE, {1, 1, 1}}, (tr_vec3){0.3, 0.5, -3});
    tr_node_set_angles(world, cube, (tr_angles){20, 30, 0});
    add_screen_text(world, TR_BOTTOM);
    tr_renderer *renderer = tr_renderer_create(&BLOCKS);
    uint8_t *sharp = tr_alloc(PIXELS, 4), *soft = tr_alloc(PIXELS, 4);
    draw(renderer, world, TR_LOW_QUALITY, sharp);
    tr_shot shot = {tr_view_of(world), SIDE, SIDE, TR_LOW_QUALITY, .sharpness = 0.5};
    assert_true(tr_renderer_draw(renderer, world, &shot, &(tr_render_counts){0}, &(tr_error){0}));
    tr_renderer_read(renderer, soft);
    int differing = 0;
    for (size_t i = 0; i < (size_t)PIXELS * 4; i += 4)
        differing += abs(sharp[i] - soft[i]) > 8;
    assert_in_range(differing, 50, PIXELS / 25); /* only along the cube's edges */
    assert_int_equal(green_at(soft, SIDE / 2, 10), 255);
    assert_memory_equal(sharp, soft, (size_t)SIDE * 4 * 30);
    free(sharp);
    free(soft);
    tr_renderer_destroy(renderer);
    tr_world_destroy(world);
}

static void points_keep_their_width_with_fewer_pixels(void **state)
{
    tr_world *world = tr_world_create();
    tr_geometry *geometry = tr_geometry_create();
    geometry->topology = TR_POINTS;
    TR_PUSH(geometry->indices, tr_geometry_add_vertex(geometry, TR_ZERO, TR_AXIS_Y, 0, 0));
    tr_geometry_add_vertex(geometry, TR_ONES, TR_AXIS_Y, 0, 0);
    tr_geometry_finish(geometry);
    tr_mesh *mesh = tr_mesh_from_geometry(tr_world_meshes(world), geometry);
    tr_node point = tr_node_create(world, TR_SHAPE, mesh, &(tr_error){0});
    tr_mesh_release(mesh);
    tr_node_set_position(world, point, (tr_vec3){0, 0, -3});
    assert_true(tr_node_set(world, point, TR_PROP_POINT_SIZE, (tr_value){.number = 20}, &(tr_error){0}));
    tr_renderer *renderer = tr_renderer_create(NULL);
    uint8_t *pixels = tr_alloc(PIXELS, 4);
    for (int reduction = 1; reduction <= 2; reduction++) {
        tr_shot shot = {tr_view_of(world), SIDE, SIDE, TR_LOW_QUALITY, .sharpness = 1.0 / reduction};
        assert_true(tr_renderer_draw(renderer, world, &shot, &(tr_render_counts){0}, &(tr_error){0}));
        tr_renderer_read(renderer, pixels);
        int width = 0;
        for (size_t x = 0; x < SIDE; x++)
            width += green_at(pixels, x, SIDE / 2) != green_at(pixels, 0, 0);
        assert_in_range(width, 20, 22);
    }
    free(pixels);
    tr_renderer_destroy(renderer);
    tr_world_destroy(world);
}

static void fonts_are_opened_late_and_a_text_is_drawn_once(void **state)
{
    tr_world *world = tr_world_create();
    tr_renderer *renderer = tr_renderer_create(&BLOCKS), *mute = tr_renderer_create(NULL);
    blocks_drawn = times_opened = 0;
    draw(renderer, world, TR_LOW_QUALITY, NULL);
    assert_int_equal(times_opened, 0);
    tr_node text = add_screen_text(world, TR_CENTER);
    for (int i = 0; i < 5; i++) {
        tr_node_set_position(world, text, (tr_vec3){i * 0.1, 0, 0});
        tr_node_set_material_field(world, text, TR_OPACITY, &(double){1 - i * 0.1});
        assert_int_equal(draw(renderer, world, TR_LOW_QUALITY, NULL).draws, 1);
    }
    assert_int_equal(times_opened, 1);
    assert_int_equal(blocks_drawn, 1);
    assert_int_equal(draw(mute, world, TR_LOW_QUALITY, NULL).draws, 0);
    tr_renderer_destroy(mute);
    tr_renderer_destroy(renderer);
    tr_world_destroy(world);
}

static void a_changing_text_does_not_pile_up(void **state)
{
    tr_world *world = tr_world_create();
    tr_renderer *renderer = tr_renderer_create(&BLOCKS);
    tr_node text = add_screen_text(world, TR_CENTER);
    tr_node_set_scale(world, text, tr_scale(TR_ONES, 16)); /* over 1 MB a texture, of which 16 MB are kept spare */
    for (int i = 0; i < 60; i++) {
        set_words(world, text, TR_PROP_TEXT, (char[]){(char)('A' + i), 0});
        draw(renderer, world, TR_LOW_QUALITY, NULL);
        assert_in_range(tr_renderer_cached(renderer), 2, 40);
    }
    tr_renderer_destroy(renderer);
    tr_world_destroy(world);
}

static void a_crowd_of_labels_draws_only_those_that_fit(void **state)
{
    tr_world *world = tr_world_create();
    uint64_t seed = 9;
    for (int i = 0; i < 3000; i++) {
        tr_node dot = tr_node_create(world, TR_GROUP, NULL, &(tr_error){0});
        double x = random_between(&seed, -2, 2), y = random_between(&seed, -2, 2);
        tr_node_set_position(world, dot, (tr_vec3){x, y, -5});
        set_words(world, dot, TR_PROP_LABEL, (char[]){(char)('A' + i % 60), (char)('A' + i / 60), 0});
    }
    tr_renderer *renderer = tr_renderer_create(&BLOCKS);
    blocks_drawn = 0;
    draw(renderer, world, TR_LOW_QUALITY, NULL);
    assert_in_range(blocks_drawn, 10, 60); /* each is 36 by 12 pixels */
    tr_renderer_destroy(renderer);
    tr_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instancing_and_merging_agree),
        cmocka_unit_test(merging_loses_nothing_of_a_far_crowd),
        cmocka_unit_test(last_release_frees_the_gpu_copy),
        cmocka_unit_test(fade_covers_the_world_and_labels_but_not_screen_text),
        cmocka_unit_test(fewer_pixels_blur_the_world_but_not_screen_text),
        cmocka_unit_test(points_keep_their_width_with_fewer_pixels),
        cmocka_unit_test(fonts_are_opened_late_and_a_text_is_drawn_once),
        cmocka_unit_test(a_changing_text_does_not_pile_up),
        cmocka_unit_test(a_crowd_of_labels_draws_only_those_that_fit),
    };
    tr_offscreen *context = tr_offscreen_create(&(tr_error){0});
    int failures = context ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    tr_offscreen_destroy(context);
    return failures;
}
