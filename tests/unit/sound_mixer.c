#include "unit.h"

#include "audio/mixer.h"
#include "scene/components/lifetime.h"
#include "scene/node.h"
#include "scene/property.h"
#include "scene/transform.h"

enum { FRAME = TR_MIX_RATE / 60, LEVEL = 8000 };

/* A world that is heard a frame at a time. Its camera faces -Z, so +X is to the right. */
typedef struct {
    tr_world *world;
    tr_mixer *mixer;
    int frame;
    tr_stereo heard[FRAME];
} studio;

static int open_studio(void **state)
{
    studio *s = *state = TR_NEW(studio);
    *s = (studio){tr_world_create(), tr_mixer_create(INFINITY)};
    return 0;
}

static int close_studio(void **state)
{
    studio *s = *state;
    tr_mixer_destroy(s->mixer);
    tr_world_destroy(s->world);
    free(s);
    return 0;
}

/* Sample i is first + slope * i. */
static tr_sound *ramp(uint32_t rate, size_t frames, int first, int slope)
{
    tr_sound *sound = tr_sound_create(rate, 1, frames);
    for (size_t i = 0; i < frames; i++)
        sound->samples[i] = (int16_t)(first + slope * (int)i);
    return sound;
}

/* Takes the voice's sound. */
static tr_node play(studio *s, tr_voice voice)
{
    tr_error err;
    tr_node node = tr_node_create_sound(s->world, &voice, &err);
    tr_sound_release(voice.sound);
    return node;
}

static tr_node hum(studio *s, double volume, bool placed)
{
    return play(s, (tr_voice){ramp(TR_MIX_RATE, 7, LEVEL, 0), volume, .start = s->frame / 60.0, 1, true, placed});
}

static void set(studio *s, tr_node node, tr_property_id id, tr_value value)
{
    tr_error err;
    assert_true(tr_node_set(s->world, node, id, value, &err));
}

static void hear_frame(studio *s)
{
    tr_world_set_time(s->world, ++s->frame / 60.0);
    tr_world_delete_ended(s->world);
    tr_view view = tr_view_of(s->world);
    tr_mixer_listen(s->mixer, s->world, &view, (s->frame - 1) / 60.0);
    tr_mixer_mix(s->mixer, s->heard, FRAME);
}

static void assert_settles_at(studio *s, int left, int right)
{
    hear_frame(s);
    assert_int_equal(s->heard[FRAME - 1].left, left);
    assert_int_equal(s->heard[FRAME - 1].right, right);
}

static void a_sound_starts_on_its_sample_and_outlives_its_object(void **state)
{
    studio *s = *state;
    tr_node node = play(s, (tr_voice){ramp(TR_MIX_RATE, 30, 100, 1), 1, .start = 790.0 / TR_MIX_RATE, 1});
    hear_frame(s);
    assert_int_equal(s->heard[789].left, 0);
    assert_int_equal(s->heard[790].left, 100);
    assert_int_equal(s->heard[799].right, 109);
    hear_frame(s);
    assert_false(tr_node_exists(s->world, node));
    assert_int_equal(s->heard[19].left, 129);
    assert_int_equal(s->heard[20].left, 0);
}

static void rate_and_speed_set_the_pace_and_a_loop_wraps(void **state)
{
    studio *s = *state;
    play(s, (tr_voice){ramp(8000, 100, 0, 40), 1, .speed = 1.5, .loop = true});
    hear_frame(s);
    assert_int_equal(s->heard[41].left, 410);
    assert_int_equal(s->heard[441].left, 410);
}

static void a_sound_in_progress_is_joined_where_it_is(void **state)
{
    studio *s = *state;
    s->frame = 30;
    play(s, (tr_voice){ramp(TR_MIX_RATE, 30000, 0, 1), 1, .speed = 1});
    assert_settles_at(s, 24799, 24799);
    assert_int_equal(s->heard[0].left, 24000 / FRAME);
}

static void a_placed_sound_has_distance_and_direction(void **state)
{
    studio *s = *state;
    tr_node node = hum(s, 1, true);
    assert_settles_at(s, LEVEL, LEVEL);
    tr_node_set_position(s->world, node, (tr_vec3){0, 0, -4});
    assert_settles_at(s, 2000, 2000);
    tr_node_set_position(s->world, node, (tr_vec3){3, 0, -4});
    assert_settles_at(s, 1012, 2024); /* a fifth, times the roots of 0.4 and 1.6 */
    set(s, tr_world_first_camera(s->world), TR_PROP_YAW, (tr_value){.number = 0});
    assert_settles_at(s, 2024, 1012);
    set(s, node, TR_PROP_RANGE, (tr_value){.number = 10});
    assert_settles_at(s, 5060, 2530);
    set(s, node, TR_PROP_RANGE, (tr_value){.number = 4});
    assert_settles_at(s, 0, 0);
}

static void changes_interpolation_and_a_stop_fades(void **state)
{
    studio *s = *state;
    tr_node node = hum(s, 1, false);
    tr_node_set_position(s->world, node, (tr_vec3){50, 0, 0});
    assert_settles_at(s, LEVEL, LEVEL);
    set(s, node, TR_PROP_VISIBLE, (tr_value){.flag = false});
    hear_frame(s);
    for (int i = 0; i < FRAME; i++)
        assert_int_equal(s->heard[i].left, LEVEL - 10 * (i + 1));
    set(s, node, TR_PROP_VISIBLE, (tr_value){.flag = true});
    assert_settles_at(s, LEVEL, LEVEL);
    tr_node_delete(s->world, node);
    assert_settles_at(s, LEVEL, LEVEL);
    hear_frame(s);
    assert_int_equal(s->heard[119].left, LEVEL / 2);
    assert_int_equal(s->heard[239].left, 0);
}

static void too_much_is_turned_down_and_recovers(void **state)
{
    studio *s = *state;
    tr_node loud = hum(s, 100, false);
    hum(s, 1, false);
    hear_frame(s);
    for (int i = 0; i < FRAME; i++)
        assert_int_equal(s->heard[i].left, INT16_MAX);
    tr_node_delete(s->world, loud);
    while (s->frame < 90)
        hear_frame(s);
    assert_settles_at(s, LEVEL, LEVEL);
}

static void only_the_loudest_are_heard(void **state)
{
    studio *s = *state;
    for (int i = 0; i < 200; i++)
        hum(s, i < 199 ? 0.001 : 1, false);
    assert_settles_at(s, LEVEL + 127 * 8, LEVEL + 127 * 8);
}

#define IN_STUDIO(test) cmocka_unit_test_setup_teardown(test, open_studio, close_studio)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_STUDIO(a_sound_starts_on_its_sample_and_outlives_its_object),
        IN_STUDIO(rate_and_speed_set_the_pace_and_a_loop_wraps),
        IN_STUDIO(a_sound_in_progress_is_joined_where_it_is),
        IN_STUDIO(a_placed_sound_has_distance_and_direction),
        IN_STUDIO(changes_interpolation_and_a_stop_fades),
        IN_STUDIO(too_much_is_turned_down_and_recovers),
        IN_STUDIO(only_the_loudest_are_heard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
