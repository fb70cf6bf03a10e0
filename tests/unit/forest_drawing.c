/* Trees change smoothly with distance, whatever was drawn before, and only those near by are kept. */
#include "unit.h"

#include "platform/linux/offscreen.h"
#include "render/gpu/gl.h"
#include "render/renderer.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"
#include "scene/outdoors/trees.h"
#include "scene/property.h"

enum { SIDE = 200, BYTES = SIDE * SIDE * 4 };

typedef struct {
    tr_world *world;
    tr_renderer *renderer;
    uint8_t pixels[BYTES];
} fixture;

static int set_up(void **state)
{
    fixture *f = *state = TR_NEW(fixture);
    f->world = tr_world_create();
    f->renderer = tr_renderer_create(NULL);
    tr_node_create(f->world, TR_FOREST, NULL, &(tr_error){0});
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    tr_renderer_destroy(f->renderer);
    tr_world_destroy(f->world);
    free(f);
    return 0;
}

static tr_render_counts look(fixture *f, tr_vec3 eye, tr_vec3 forward)
{
    tr_shot shot = {{eye, .fov = 50, .near = 0.5, .far = 5000}, SIDE, SIDE, TR_LOW_QUALITY};
    tr_axes_facing(forward, TR_AXIS_Y, TR_AXIS_X, &shot.view.axes);
    tr_render_counts counts = {0};
    assert_true(tr_renderer_draw(f->renderer, f->world, &shot, &counts, &(tr_error){0}));
    tr_renderer_read(f->renderer, f->pixels);
    return counts;
}

static double pixels_covered(const fixture *f)
{
    const uint8_t *corner = f->pixels;
    int count = 0;
    for (const uint8_t *pixel = corner; pixel < corner + BYTES; pixel += 4)
        count += pixel[0] != corner[0] || pixel[2] != corner[2];
    return count;
}

static tr_tree leave_one_tree(tr_world *world)
{
    tr_node_set(world, tr_world_scenery(world)->items[0], TR_PROP_RADIUS, (tr_value){.number = 20}, &(tr_error){0});
    tr_near_trees near = tr_find_trees_near(world, 0, 0, 20);
    tr_tree tree = near.items[0].tree;
    for (size_t i = 1; i < near.count; i++) {
        tr_vec3 foot = near.items[i].tree.foot;
        tr_earthworks_add(tr_world_land(world).earthworks, &(tr_earthwork){i, TR_FELLING, foot.x, foot.z, 0.05});
    }
    free(near.items);
    return tree;
}

static void a_tree_turns_into_its_impostor_without_a_jump(void **state)
{
    fixture *f = *state;
    tr_tree tree = leave_one_tree(f->world);
    const tr_vec3 ways[] = {{0, 0, 1}, {0, -0.7071, 0.7071}, {0, -0.9999, 0.0141}};
    tr_vec3 middle = tr_add_scaled(tree.foot, TR_AXIS_Y, tree.height / 2);
    for (size_t way = 0; way < TR_COUNT(ways); way++) {
        double last = 0;
        size_t most_triangles = 0, triangles = 0;
        for (int step = 0; step < 24; step++) {
            double heights = 0.8 + 0.014 * step;
            triangles = look(f, tr_add_scaled(middle, ways[way], -heights * tree.height), ways[way]).triangles;
            most_triangles = step ? most_triangles : triangles;
            double covered = pixels_covered(f);
            assert_true(covered > 300);
            assert_true(!step || fabs(covered - last) < 0.08 * last);
            last = covered;
        }
        assert_true(most_triangles > 500 && triangles <= 4);
    }
}

static void a_picture_does_not_depend_on_those_before(void **state)
{
    fixture *f = *state;
    const tr_vec3 eye = {-1e6, 30, 1e6}, forward = {0, -0.2, 1};
    look(f, eye, forward);
    uint8_t *first = tr_copy(f->pixels, BYTES);
    assert_true(pixels_covered(f) > SIDE * SIDE / 4.0);
    for (int i = 1; i < 4; i++)
        look(f, tr_add_scaled(eye, TR_AXIS_X, 3000 - 900 * i), TR_AXIS_X);
    look(f, eye, forward);
    assert_memory_equal(first, f->pixels, BYTES);
    free(first);
}

static int count_buffers(void)
{
    int count = 0;
    for (GLuint name = 1; name < 50000; name++)
        count += glIsBuffer(name);
    return count;
}

static void a_long_walk_keeps_no_more_than_a_short_one(void **state)
{
    fixture *f = *state;
    int early = 0;
    for (int step = 0; step <= 50; step++) {
        look(f, (tr_vec3){2000.0 * step, 2, 0}, (tr_vec3){1, 3, 0});
        early = step == 12 ? count_buffers() : early;
    }
    assert_true(early > 30);
    assert_in_range(count_buffers(), 0, early * 5 / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_tree_turns_into_its_impostor_without_a_jump, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_picture_does_not_depend_on_those_before, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_long_walk_keeps_no_more_than_a_short_one, set_up, tear_down),
    };
    tr_offscreen *context = tr_offscreen_create(&(tr_error){0});
    int failures = context ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    tr_offscreen_destroy(context);
    return failures;
}
