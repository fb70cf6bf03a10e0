/* How the land is drawn: no holes, no jumps, no needless work, and no growth. */
#include "unit.h"

#include "platform/linux/job_threads.h"
#include "platform/linux/offscreen.h"
#include "render/depth_range.h"
#include "scene/components/material.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"
#include "scene/transform.h"

#include <string.h>

enum { WIDTH = 160, HEIGHT = 120, PIXELS = WIDTH * HEIGHT };

typedef uint8_t picture[PIXELS][4];

/* Its job system counts the jobs, and does them only when it is told to or made to. */
typedef struct {
    tr_world *world;
    tr_node terrain;
    tr_renderer *renderer;
    tr_job_system job_system;
    TR_ARRAY(tr_job *) waiting;
    size_t given;
    tr_shot shot;
    picture now, before;
} fixture;

static void give(void *context, tr_job *job)
{
    fixture *f = context;
    f->given++;
    TR_PUSH(f->waiting, job);
}

static void finish(void *context, tr_job *job)
{
    fixture *f = context;
    TR_EACH (each, f->waiting) {
        (*each)->work(*each);
        (*each)->is_done = true;
    }
    f->waiting.count = 0;
}

static int set_up(void **state)
{
    fixture *f = *state = TR_NEW(fixture);
    f->world = tr_world_create();
    f->terrain = tr_node_create(f->world, TR_TERRAIN, NULL, &(tr_error){0});
    tr_world_settings settings = *tr_world_get_settings(f->world);
    settings.background = (tr_color){1, 0, 1, 1};
    tr_world_set_settings(f->world, &settings);
    f->job_system = (tr_job_system){f, give, finish};
    f->renderer = tr_renderer_create(NULL);
    tr_renderer_set_job_system(f->renderer, &f->job_system);
    f->shot = (tr_shot){tr_view_of(f->world), WIDTH, HEIGHT, TR_LOW_QUALITY};
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    tr_renderer_destroy(f->renderer);
    tr_world_destroy(f->world);
    free(f->waiting.items);
    free(f);
    return 0;
}

/* Looks east, and down by that slope. */
static void hover(fixture *f, double x, double z, double height, double slope)
{
    tr_land land = tr_world_land(f->world);
    f->shot.view.eye = (tr_vec3){x, tr_land_height(&land, x, z, NULL) + height, z};
    tr_axes_facing((tr_vec3){1, -slope, 0.2}, TR_AXIS_Y, TR_AXIS_X, &f->shot.view.axes);
}

static tr_render_counts draw(fixture *f)
{
    tr_render_counts counts = {0};
    assert_true(tr_renderer_draw(f->renderer, f->world, &f->shot, &counts, &(tr_error){0}));
    memcpy(f->before, f->now, sizeof f->now);
    tr_renderer_read(f->renderer, f->now[0]);
    return counts;
}

static bool is_background(const uint8_t pixel[4])
{
    return pixel[0] == 255 && pixel[1] == 0 && pixel[2] == 255;
}

static int background_pixels(const fixture *f)
{
    int count = 0;
    for (int i = 0; i < PIXELS; i++)
        count += is_background(f->now[i]);
    return count;
}

static int changed_pixels(const fixture *f, int tolerance)
{
    int count = 0;
    for (int i = 0; i < PIXELS; i++)
        count += abs(f->now[i][1] - f->before[i][1]) > tolerance;
    return count;
}

static void no_background_shows_through_along_a_flight(void **state)
{
    fixture *f = *state;
    f->shot.view.far = 6000;
    for (int i = 0; i < 40; i++) {
        /* The second half hurries, and its job system falls far behind. */
        f->shot.is_hurried = i >= 20;
        if (i % 4 == 0)
            finish(f, NULL);
        hover(f, -1e6 + 23.7 * i, 1e6 - 9.1 * i, 2 + i % 20 * (i % 20), 1.2);
        assert_true(draw(f).triangles > 0);
        assert_int_equal(background_pixels(f), 0);
    }
}

/* Goes down to within a millimetre above where something that far off on the level comes into range. */
static void descend_to_range(fixture *f, double gap, double range)
{
    tr_vec3 *eye = &f->shot.view.eye;
    for (int halvings = 0; halvings <= 20; halvings++) {
        tr_vec3 lower = {eye->x, eye->y - ldexp(512, -halvings), eye->z};
        tr_land land = tr_world_land(f->world);
        if (lower.y > tr_land_height(&land, eye->x, eye->z, NULL) && hypot(gap, tr_altitude(f->world, lower)) > range)
            *eye = lower;
    }
}

static void set_culling(fixture *f, bool culling)
{
    tr_world_settings settings = *tr_world_get_settings(f->world);
    settings.culling = culling;
    tr_world_set_settings(f->world, &settings);
}

static void a_change_of_level_makes_no_jump(void **state)
{
    fixture *f = *state;
    /* So that only a change of level changes the count. */
    set_culling(f, false);
    f->shot.view.far = 1500;
    /* Tiles with a side of 32 m reach 96 m, and so on. One that begins at x = -512 comes in, in the middle of the view.
     */
    for (int side = 32; side <= 256; side *= 2) {
        hover(f, -512 - 2 * side, -900, 1000, 1);
        descend_to_range(f, 2 * side, 3 * side);
        size_t triangles = draw(f).triangles;
        f->shot.view.eye.y -= 0.002;
        assert_true(draw(f).triangles > triangles);
        assert_in_range(changed_pixels(f, 1), 0, 3);
    }
}

static void late_tiles_come_in_gently(void **state)
{
    fixture *f = *state;
    f->shot.is_hurried = true;
    hover(f, -700, -900, 700, 1.5);
    for (int i = 0; i < 20; i++)
        assert_true(draw(f).is_incomplete);
    assert_int_equal(changed_pixels(f, 0), 0);
    uint8_t *coarse = tr_copy(f->now, sizeof f->now);
    int drawings = 0, worst = 0;
    for (bool incomplete = true; incomplete; drawings++) {
        assert_in_range(drawings, 0, 200);
        finish(f, NULL);
        incomplete = draw(f).is_incomplete;
        assert_int_equal(background_pixels(f), 0);
        worst = (int)tr_max(worst, changed_pixels(f, 12));
    }
    f->shot.is_hurried = false;
    draw(f);
    assert_int_equal(changed_pixels(f, 0), 0);
    memcpy(f->before, coarse, sizeof f->before);
    free(coarse);
    assert_in_range(worst, 0, changed_pixels(f, 12) / 3);
}

static void a_walker_is_never_shown_coarse_ground(void **state)
{
    fixture *f = *state;
    f->shot.view.far = 300;
    hover(f, 0, 0, 3, 1);
    f->shot.is_hurried = true;
    draw(f);
    f->shot.is_hurried = false;
    draw(f);
    assert_int_equal(changed_pixels(f, 0), 0);
}

static void only_what_changes_is_remade(void **state)
{
    fixture *f = *state;
    f->shot.is_hurried = true;
    f->shot.view.far = 300;
    hover(f, 0, 0, 10, 0.5);
    while (draw(f).is_incomplete)
        finish(f, NULL);
    size_t all = f->given;
    assert_false(draw(f).is_incomplete);
    assert_int_equal(f->given, all);
    assert_int_equal(changed_pixels(f, 0), 0);

    tr_earthworks_add(tr_world_land(f->world).earthworks, &(tr_earthwork){1, TR_RAISING, 24, 6, 5, 4});
    assert_true(draw(f).is_incomplete);
    assert_int_equal(changed_pixels(f, 0), 0);
    finish(f, NULL);
    assert_false(draw(f).is_incomplete);
    assert_in_range(changed_pixels(f, 4), 50, PIXELS / 2);
    assert_in_range(f->given - all, 1, all / 6);
}

static void a_long_walk_keeps_as_many_tiles(void **state)
{
    fixture *f = *state;
    f->shot.view.far = 300;
    f->shot.view.fov = 10;
    hover(f, 0, 0, 1.7, 1);
    draw(f);
    size_t first = tr_renderer_cached(f->renderer);
    for (int i = 1; i <= 20; i++) {
        hover(f, 250.0 * i * i, 0, 1.7, 1);
        draw(f);
        assert_in_range(tr_renderer_cached(f->renderer), first / 2, first * 3 / 2);
    }
    assert_true(f->given > 10 * first);
    tr_node_delete(f->world, f->terrain);
    draw(f);
    assert_int_equal(tr_renderer_cached(f->renderer), 0);
}

static void neither_culling_nor_threads_change_the_picture(void **state)
{
    fixture *f = *state;
    f->shot.view.far = 1500;
    f->shot.quality = TR_HIGH_QUALITY;
    hover(f, -700, -900, 300, 0.4);
    size_t culled = draw(f).triangles;
    tr_job_system *threads = tr_job_system_create();
    tr_renderer *first = f->renderer;
    f->renderer = tr_renderer_create(NULL);
    tr_renderer_set_job_system(f->renderer, threads);
    set_culling(f, false);
    assert_true(draw(f).triangles > 2 * culled);
    assert_int_equal(changed_pixels(f, 0), 0);
    tr_renderer_destroy(f->renderer);
    tr_job_system_destroy(threads);
    f->renderer = first;
}

static void a_grid_ends_at_its_edge_and_wears_its_picture(void **state)
{
    fixture *f = *state;
    tr_elevation *grid = tr_elevation_create(11, 11);
    grid->spacing_x = grid->spacing_z = 1e4;
    tr_node_give_elevation(f->world, f->terrain, grid);
    tr_elevation_release(grid);
    tr_image *image = tr_image_create(1, 2);
    memcpy(image->pixels, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255}, 8);
    tr_node_set_material_field(f->world, f->terrain, TR_TEXTURE, &image);
    tr_image_release(image);
    /* From straight above, with north up, the picture is 200 km high. */
    f->shot.view = (tr_view){{0, 1e5, 0}, .fov = 90, .near = 0.1, .far = 1e6};
    tr_axes_facing((tr_vec3){0, -1, 0}, (tr_vec3){0, 0, -1}, TR_AXIS_X, &f->shot.view.axes);
    draw(f);
    assert_int_equal(PIXELS - background_pixels(f), 60 * 60);
    const uint8_t *north = f->now[75 * WIDTH + 80], *south = f->now[45 * WIDTH + 80];
    assert_true(north[0] > 2 * north[1] && south[1] > 2 * south[0]);
}

static void distant_shores_keep_their_depths_apart(void **state)
{
    fixture *f = *state;
    tr_elevation *grid = tr_elevation_create(2, 2);
    grid->spacing_x = grid->spacing_z = 1e5;
    tr_node_give_elevation(f->world, f->terrain, grid);
    tr_elevation_release(grid);
    hover(f, 0, 0, 2000, 1.5);
    draw(f);
    tr_mesh *mesh = tr_mesh_from_primitive(tr_world_meshes(f->world), &(tr_primitive){TR_CUBE, {1500, 1, 1500}});
    tr_node slab = tr_node_create(f->world, TR_SHAPE, mesh, &(tr_error){0});
    tr_mesh_release(mesh);
    tr_node_set_position(f->world, slab, (tr_vec3){1500, -0.8, 300});
    assert_int_equal(draw(f).visible, 2);
    assert_int_equal(changed_pixels(f, 0), 0);
    tr_node_set_position(f->world, slab, (tr_vec3){1500, -0.2, 300});
    draw(f);
    int shown = changed_pixels(f, 0);
    tr_node_set_position(f->world, slab, (tr_vec3){1500, 0.5, 300});
    draw(f);
    assert_in_range(changed_pixels(f, 8), 0, shown / 50);
    assert_true(shown > PIXELS / 10);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(no_background_shows_through_along_a_flight),
        TEST(a_change_of_level_makes_no_jump),
        TEST(late_tiles_come_in_gently),
        TEST(only_what_changes_is_remade),
        TEST(a_walker_is_never_shown_coarse_ground),
        TEST(a_long_walk_keeps_as_many_tiles),
        TEST(neither_culling_nor_threads_change_the_picture),
        TEST(a_grid_ends_at_its_edge_and_wears_its_picture),
        TEST(distant_shores_keep_their_depths_apart),
    };
    tr_offscreen *context = tr_offscreen_create(&(tr_error){0});
    int failures = context ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    tr_offscreen_destroy(context);
    return failures;
}
