/* Automatic quality, on machines whose frames cost a fixed time and a time for the pixels. */
#include "../unit.h"

#include "ui/auto_quality.h"

/* Returns how often the picture changed. High quality takes three times as long. */
static int play_a_minute(tr_auto_quality *pace, double fixed, double for_pixels)
{
    int changes = 0;
    double time = 0;
    while (time < 60) {
        tr_auto_quality before = *pace;
        double frame =
            (fixed + for_pixels * pace->sharpness * pace->sharpness) * (pace->quality == TR_HIGH_QUALITY ? 3 : 1);
        tr_auto_quality_note(pace, frame);
        time += frame;
        changes += pace->quality != before.quality || pace->sharpness != before.sharpness;
    }
    return changes;
}

static void a_fast_machine_or_a_fixed_quality_changes_nothing(void **state)
{
    tr_auto_quality adapting = tr_auto_quality_adapting(), fixed = tr_auto_quality_fixed(TR_HIGH_QUALITY);
    assert_int_equal(play_a_minute(&adapting, 0.001, 0.004), 0);
    assert_int_equal(play_a_minute(&fixed, 0.1, 0.1), 0);
}

static void a_few_long_frames_change_nothing(void **state)
{
    tr_auto_quality pace = tr_auto_quality_adapting();
    for (int i = 0; i < 100; i++)
        tr_auto_quality_note(&pace, i % 5 ? 2 : 0.03);
    assert_int_equal(pace.quality, TR_HIGH_QUALITY);
}

static void shadows_go_first_and_pixels_only_as_needed(void **state)
{
    tr_auto_quality pace = tr_auto_quality_adapting();
    assert_int_equal(play_a_minute(&pace, 0, 0.03), 1);
    assert_true(pace.quality == TR_LOW_QUALITY && pace.sharpness == 1);
    assert_int_equal(play_a_minute(&pace, 0.01, 0.1), 2);
    assert_in_range(lround(pace.sharpness * 100), 50, 50);
}

static void pixels_come_back_when_the_scene_lightens(void **state)
{
    tr_auto_quality pace = tr_auto_quality_adapting();
    play_a_minute(&pace, 0, 0.3);
    assert_int_equal(play_a_minute(&pace, 0, 0.01), 3);
    assert_true(pace.quality == TR_LOW_QUALITY && pace.sharpness == 1);
}

static void no_steady_scene_pumps(void **state)
{
    for (int milliseconds = 1; milliseconds < 400; milliseconds += 3) {
        tr_auto_quality pace = tr_auto_quality_adapting();
        play_a_minute(&pace, 0, milliseconds / 1e3);
        assert_int_equal(play_a_minute(&pace, 0, milliseconds / 1e3), 0);
    }
}

static void a_blur_that_gains_nothing_is_undone(void **state)
{
    tr_auto_quality pace = tr_auto_quality_adapting();
    play_a_minute(&pace, 0.1, 0.005);
    assert_true(pace.quality == TR_LOW_QUALITY && pace.sharpness == 1);
    assert_int_equal(play_a_minute(&pace, 0.1, 0.005), 0);
}

static void a_scene_that_grows_heavier_keeps_its_blur(void **state)
{
    tr_auto_quality pace = tr_auto_quality_adapting();
    pace.least_sharpness = 0.49;
    play_a_minute(&pace, 0, 0.05);
    play_a_minute(&pace, 0, 0.18);
    assert_in_range(lround(pace.sharpness * 100), 50, 50);
    assert_int_equal(play_a_minute(&pace, 0, 0.18), 0);
}

static void the_owner_can_keep_every_pixel(void **state)
{
    tr_auto_quality pace = tr_auto_quality_adapting();
    pace.least_sharpness = 0.9;
    assert_int_equal(play_a_minute(&pace, 0, 0.3), 1);
    pace.least_sharpness = 0;
    assert_int_equal(play_a_minute(&pace, 0, 0.3), 3);
    pace.least_sharpness = 2;
    tr_auto_quality_note(&pace, 0.03);
    assert_true(pace.sharpness == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_machine_or_a_fixed_quality_changes_nothing),
        cmocka_unit_test(a_few_long_frames_change_nothing),
        cmocka_unit_test(shadows_go_first_and_pixels_only_as_needed),
        cmocka_unit_test(pixels_come_back_when_the_scene_lightens),
        cmocka_unit_test(no_steady_scene_pumps),
        cmocka_unit_test(a_blur_that_gains_nothing_is_undone),
        cmocka_unit_test(a_scene_that_grows_heavier_keeps_its_blur),
        cmocka_unit_test(the_owner_can_keep_every_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
