/* What hills hide is left out, and nothing else. */
#include "unit.h"

#include "platform/linux/offscreen.h"
#include "render/outdoors/horizon.h"
#include "render/renderer.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"

enum { WIDTH = 240, HEIGHT = 135, BYTES = 4 * WIDTH * HEIGHT };

/* A square box, that far along an axis. */
static tr_box box_at(tr_vec3 axis, double distance, double half, double low, double high)
{
    tr_box box = tr_box_around(tr_scale(axis, distance), (tr_vec3){half, 0, half});
    box.min.y = low;
    box.max.y = high;
    return box;
}

static void a_hill_hides_only_what_is_behind_and_below_it(void **state)
{
    static const tr_vec3 AXES[] = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}};
    tr_horizon *horizon = TR_NEW(tr_horizon);
    for (size_t i = 0; i < TR_COUNT(AXES); i++) {
        tr_horizon_clear(horizon);
        tr_horizon_add(horizon, box_at(AXES[i], 200, 40, 25, 90));
        tr_horizon_close(horizon);
        assert_true(tr_horizon_hides(horizon, box_at(AXES[i], 1000, 100, 0, 80)));
        assert_false(tr_horizon_hides(horizon, box_at(AXES[i], 1000, 100, 0, 150)));
        assert_false(tr_horizon_hides(horizon, box_at(AXES[i], 1000, 300, 0, 10)));
        assert_false(tr_horizon_hides(horizon, box_at(AXES[i], 100, 5, 0, 1)));
        assert_false(tr_horizon_hides(horizon, box_at(AXES[i], -1000, 100, 0, 80)));
    }
    free(horizon);
}

static void draw(tr_renderer *renderer, tr_world *world, const tr_shot *shot, bool culling, uint8_t *pixels)
{
    tr_world_settings settings = *tr_world_get_settings(world);
    settings.culling = culling;
    tr_world_set_settings(world, &settings);
    assert_true(tr_renderer_draw(renderer, world, shot, &(tr_render_counts){0}, &(tr_error){0}));
    tr_renderer_read(renderer, pixels);
}

/* From eye level, all round. Returns how many bytes culling changes. */
static int changes_by_culling(tr_world *world)
{
    tr_renderer *renderer = tr_renderer_create(NULL);
    uint8_t *pixels = tr_alloc(2, BYTES);
    tr_shot shot = {tr_view_of(world), WIDTH, HEIGHT, TR_LOW_QUALITY};
    tr_land land = tr_world_land(world);
    shot.view.far = 3000;
    int changes = 0;
    for (int i = 0; i < 6; i++) {
        double x = -900 + 310 * i, z = 170 * i - 500;
        shot.view.eye = (tr_vec3){x, tr_land_height(&land, x, z, NULL) + 2, z};
        tr_axes_facing((tr_vec3){cos(i), 0, sin(i)}, TR_AXIS_Y, TR_AXIS_X, &shot.view.axes);
        draw(renderer, world, &shot, true, pixels);
        draw(renderer, world, &shot, false, pixels + BYTES);
        for (int at = 0; at < BYTES; at++)
            changes += pixels[at] != pixels[BYTES + at];
    }
    free(pixels);
    tr_renderer_destroy(renderer);
    return changes;
}

static void leaving_out_what_is_hidden_keeps_the_picture(void **state)
{
    tr_world *world = tr_world_create();
    tr_node_create(world, TR_TERRAIN, NULL, &(tr_error){0});
    tr_node_create(world, TR_FOREST, NULL, &(tr_error){0});
    assert_int_equal(changes_by_culling(world), 0);
    tr_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hill_hides_only_what_is_behind_and_below_it),
        cmocka_unit_test(leaving_out_what_is_hidden_keeps_the_picture),
    };
    tr_offscreen *context = tr_offscreen_create(&(tr_error){0});
    int failures = context ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    tr_offscreen_destroy(context);
    return failures;
}
