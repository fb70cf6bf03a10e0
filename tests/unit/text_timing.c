/* What changes by the clock alone: trails and captions, also between frames. */
#include "unit.h"

#include "scene/blend.h"
#include "scene/components/caption.h"
#include "scene/components/sign.h"
#include "scene/components/trail.h"
#include "scene/journal.h"
#include "scene/transform.h"

/* Ten frames a second. */
static void play_frame(tr_world *world, int frame, tr_node mover, double x)
{
    tr_journal_clear(world);
    tr_world_set_time(world, frame / 10.0);
    if (mover && x != tr_node_pose(world, mover)->position.x)
        tr_node_set_position(world, mover, (tr_vec3){x, 0, 0});
    tr_world_end_frame(world);
}

static tr_node add_mover(tr_world *world, double seconds)
{
    tr_node mover = tr_node_create(world, TR_GROUP, NULL, &(tr_error){0});
    tr_node_set_trail(world, mover, seconds);
    return mover;
}

static void assert_runs_between(const tr_world *world, tr_node mover, double tail, double head)
{
    tr_trail_points path = {0};
    tr_trail_path(world, mover, &path);
    assert_in_range(path.count, 1, TR_MAX_TRAIL_POINTS + 1);
    assert_true(fabs(path.items[0].position.x - tail) < 1e-6);
    assert_true(fabs(path.items[path.count - 1].position.x - head) < 1e-6);
    for (size_t i = 1; i < path.count; i++)
        assert_true(path.items[i].position.x >= path.items[i - 1].position.x);
    free(path.items);
}

static void a_trail_follows_between_frames_far_from_the_origin(void **state)
{
    tr_world *world = tr_world_create();
    tr_node mover = add_mover(world, 1);
    tr_blend_enable(world);
    for (int frame = 0; frame <= 30; frame++)
        play_frame(world, frame, mover, 1e7 + frame * 0.01);
    assert_runs_between(world, mover, 1e7 + 0.2, 1e7 + 0.3);
    tr_blend_begin(world, 0.25);
    assert_runs_between(world, mover, 1e7 + 0.1925, 1e7 + 0.2925);
    tr_blend_end(world);
    tr_world_destroy(world);
}

static void a_long_trail_keeps_its_length_in_few_points(void **state)
{
    tr_world *world = tr_world_create();
    tr_node mover = add_mover(world, 1000);
    for (int frame = 0; frame <= 30000; frame++)
        play_frame(world, frame, mover, frame);
    assert_runs_between(world, mover, 20000, 30000);
    tr_world_destroy(world);
}

static void a_trail_is_restless_until_it_has_caught_up(void **state)
{
    tr_world *world = tr_world_create();
    tr_node mover = add_mover(world, 0.95);
    for (int frame = 0; frame <= 40; frame++) {
        play_frame(world, frame, mover, tr_clamp(frame, 10, 20));
        assert_int_equal(tr_world_is_animating(world), frame > 10 && frame <= 30);
        if (frame == 25)
            assert_runs_between(world, mover, 15.5, 20);
    }
    assert_runs_between(world, mover, 20, 20);
    tr_world_destroy(world);
}

static void a_jump_breaks_a_trail(void **state)
{
    tr_world *world = tr_world_create();
    tr_node mover = add_mover(world, 5);
    for (int frame = 0; frame <= 20; frame++)
        play_frame(world, frame, mover, frame + (frame >= 10 ? 100 : 0));
    tr_trail_points path = {0};
    tr_trail_path(world, mover, &path);
    assert_int_equal(path.count, 21);
    TR_EACH (point, path)
        assert_int_equal(point->jumped, point->position.x == 110);
    free(path.items);
    tr_world_destroy(world);
}

static void a_caption_is_restless_only_while_it_fades(void **state)
{
    tr_world *world = tr_world_create();
    play_frame(world, 10, TR_WORLD, 0);
    tr_node caption = tr_caption_create(world, (tr_text){"a", 1}, 2, &(tr_error){0});
    tr_caption_show(world, caption, 3);
    for (int frame = 11; frame < 30; frame++) {
        play_frame(world, frame, TR_WORLD, 0);
        assert_int_equal(tr_world_is_animating(world), frame <= 13 || frame >= 28);
        tr_blend_begin(world, 0.25);
        if (frame == 12)
            assert_float_equal(tr_sign_fade(world, caption), 0.5, 1e-6);
        tr_blend_end(world);
    }
    tr_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trail_follows_between_frames_far_from_the_origin),
        cmocka_unit_test(a_long_trail_keeps_its_length_in_few_points),
        cmocka_unit_test(a_trail_is_restless_until_it_has_caught_up),
        cmocka_unit_test(a_jump_breaks_a_trail),
        cmocka_unit_test(a_caption_is_restless_only_while_it_fades),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
