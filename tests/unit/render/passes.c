/* Tone mapping, exposure, and the colours that must come through them exactly. */
#include "fixture.h"

enum { WIDTH = 96, HEIGHT = 54, PIXELS = WIDTH * HEIGHT, MIDDLE = HEIGHT / 2 * WIDTH + WIDTH / 2 };

typedef struct {
    uint8_t at[PIXELS][4];
} picture;

static const tr_quality QUALITIES[] = {TR_LOW_QUALITY, TR_HIGH_QUALITY};
static const char *const CURVES[] = {"SetStage -tonemap neutral", "SetStage -tonemap filmic", "SetStage -tonemap none"};

/* A matt white wall, facing a sun of which it sends back 0.85. */
static const char WALL[] = "SetStage -background black -fill 0 -environment none -occlusion 0 -bloom 0\n"
                           "AddPositionalLight 0 0 1 0 -name sun -color white\n"
                           "CreateCube 2 2 0.01 -name wall -color white -specular black -roll 10";

static picture look(const studio *s, tr_quality quality)
{
    picture seen;
    shoot(s, s->renderer, (tr_shot){.width = WIDTH, .height = HEIGHT, .quality = quality}, seen.at[0]);
    return seen;
}

static int rgb_at(const picture *seen, int pixel)
{
    return seen->at[pixel][0] << 16 | seen->at[pixel][1] << 8 | seen->at[pixel][2];
}

static int level_after(studio *s, const char *commands, tr_quality quality)
{
    give(s, commands);
    return look(s, quality).at[MIDDLE][1];
}

static void exposure_scales_light_and_each_curve_has_its_shape(void **state)
{
    studio *s = *state;
    give(s, WALL);
    for (size_t i = 0; i < TR_COUNT(QUALITIES); i++) {
        tr_quality quality = QUALITIES[i];
        /* 0.2125, 0.425 and 1.275 of white. */
        assert_in_range(level_after(s, "SetStage -tonemap none -exposure 0.25", quality), 126, 128);
        assert_in_range(level_after(s, "SetStage -exposure 0.5", quality), 173, 175);
        assert_int_equal(level_after(s, "SetStage -exposure 1.5", quality), 255);
        assert_in_range(level_after(s, "SetStage -tonemap neutral", quality), 247, 249);
        assert_in_range(level_after(s, "SetStage -exposure 0.5", quality), 173, 175);
        assert_in_range(level_after(s, "SetStage -tonemap filmic -exposure 1.5", quality), 227, 231);
        assert_int_equal(level_after(s, "SetStage -exposure 0", quality), 0);
    }
}

static void a_bright_orange_stays_orange(void **state)
{
    studio *s = *state;
    give(s, WALL);
    give(s, "SetObject wall -color orange; SetStage -exposure 3");
    for (size_t i = 0; i < TR_COUNT(QUALITIES); i++) {
        picture seen = look(s, QUALITIES[i]);
        assert_in_range(seen.at[MIDDLE][0], 250, 255);
        assert_in_range(seen.at[MIDDLE][1], 165, 195);
    }
}

/* The lit cube in the corner is what calls for a linear frame. */
static void unlit_colours_and_the_background_are_exact(void **state)
{
    static const char *const things[] = {"CreateCube 1 1 1 -tag it -unlit 1 -color #fe0381 -roll 10",
                                         "CreateLine {{-1 0 0} {1 0 0}} -tag it -width 1 -color #fe0381",
                                         "CreateText { } -tag it -size 3 -backdrop #fe0381"};
    studio *s = *state;
    give(s, "SetStage -background #fffe02 -exposure 0.3; CreateCube 0.2 0.2 0.2 -at {3 1.5 0}");
    for (size_t thing = 0; thing < TR_COUNT(things); thing++) {
        give(s, things[thing]);
        for (size_t i = 0; i < TR_COUNT(CURVES) * TR_COUNT(QUALITIES); i++) {
            give(s, CURVES[i / 2]);
            picture seen = look(s, QUALITIES[i % 2]);
            assert_int_equal(rgb_at(&seen, 0), 0xfffe02);
            assert_int_equal(rgb_at(&seen, MIDDLE), 0xfe0381);
        }
        give(s, "DeleteObject @it");
    }
}

static void an_unlit_edge_has_no_fringe(void **state)
{
    studio *s = *state;
    give(s,
         "SetStage -background #fafafa -tonemap filmic -exposure 4; CreateCube 0.2 0.2 0.2 -at {3 1.5 0} -color black"
         " -specular black; CreateCube 2 2 0.01 -unlit 1 -color white -roll 10");
    picture seen = look(s, TR_HIGH_QUALITY);
    int between = 0;
    for (int i = 0; i < PIXELS / 2; i++) {
        assert_in_range(seen.at[i][1], 0xfa, 0xff);
        between += seen.at[i][1] > 0xfa && seen.at[i][1] < 0xff;
    }
    assert_true(between > 10);
}

static void translucent_colours_blend_alike_at_each_quality(void **state)
{
    studio *s = *state;
    give(s, "SetStage -background black; CreateCube 0.2 0.2 0.2 -at {3 1.5 0}\n"
            "CreateCube 1 1 1 -unlit 1 -color white -opacity 0.4");
    for (size_t i = 0; i < TR_COUNT(QUALITIES); i++)
        assert_int_equal(look(s, QUALITIES[i]).at[MIDDLE][1], 102);
}

static int grey_pixels(const picture *seen)
{
    int count = 0;
    for (int i = 0; i < PIXELS; i++)
        count += seen->at[i][1] > 60 && seen->at[i][1] < 235;
    return count;
}

static void a_dazzling_edge_is_as_smooth_as_a_plain_one(void **state)
{
    studio *s = *state;
    give(s, WALL);
    picture plain = look(s, TR_HIGH_QUALITY);
    give(s, "SetStage -exposure 50");
    picture dazzling = look(s, TR_HIGH_QUALITY);
    assert_true(grey_pixels(&plain) > 30);
    assert_true(grey_pixels(&dazzling) >= grey_pixels(&plain) * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(exposure_scales_light_and_each_curve_has_its_shape),
        studio_test(a_bright_orange_stays_orange),
        studio_test(unlit_colours_and_the_background_are_exact),
        studio_test(an_unlit_edge_has_no_fringe),
        studio_test(translucent_colours_blend_alike_at_each_quality),
        studio_test(a_dazzling_edge_is_as_smooth_as_a_plain_one),
    };
    tr_offscreen *context = tr_offscreen_create(&(tr_error){0});
    int failures = context ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    tr_offscreen_destroy(context);
    tr_script_shut_down();
    return failures;
}
