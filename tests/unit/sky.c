#include "land/sky.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void only_what_moves_is_restless(void **state)
{
    assert_false(tr_sky_is_moving(&(tr_sky){.clouds = 0.5, .fog = 1}));
    assert_false(tr_sky_is_moving(&(tr_sky){.wind = {5, 0, 0}}));
    assert_true(tr_sky_is_moving(&(tr_sky){.clouds = 0.5, .wind = {0, 0, -5}}));
    assert_true(tr_sky_is_moving(&(tr_sky){.day_length = 60}));
    assert_true(tr_sky_is_moving(&(tr_sky){.rain = 0.1}));
    assert_true(tr_sky_is_moving(&(tr_sky){.snow = 0.1}));
}

/* Second by second through a day, and so as the moon takes over from the sun. */
static void no_colour_or_light_jumps(void **state)
{
    tr_sky sky = {.day_length = 86400, .clouds = 0.7};
    tr_daylight before = tr_sky_daylight(&sky, -1);
    for (int second = 0; second < 86400; second++) {
        tr_daylight now = tr_sky_daylight(&sky, second);
        for (int i = 0; i < TR_SKY_COLOR_COUNT; i++)
            assert_true(tr_distance(now.colors[i], before.colors[i]) < 0.003);
        assert_true(tr_distance(now.to_light, before.to_light) * tr_length(now.colors[TR_DIRECT_LIGHT]) < 0.003);
        assert_true(now.to_light.y > 0);
        before = now;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_moves_is_restless),
        cmocka_unit_test(no_colour_or_light_jumps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
