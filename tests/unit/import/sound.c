/* Decoding sounds, and their cooked form. */
#include "fixture.h"

/* The caller frees it. `encoding` is 1 for integers and 3 for floats. */
static tr_buffer wav(uint32_t encoding, uint32_t channels, uint32_t rate, uint32_t bytes_each, const void *samples,
                     uint32_t size)
{
    uint32_t frame = channels * bytes_each;
    uint32_t format[] = {16, encoding | channels << 16, rate, rate * frame, frame | bytes_each * 8 << 16};
    tr_buffer file = {0};
    tr_buffer_print(&file, "RIFF");
    tr_buffer_append(&file, &(uint32_t){36 + size}, 4);
    tr_buffer_print(&file, "WAVEfmt ");
    tr_buffer_append(&file, format, sizeof format);
    tr_buffer_print(&file, "data");
    tr_buffer_append(&file, &size, 4);
    tr_buffer_append(&file, samples, size);
    return file;
}

static void assert_decodes(tr_buffer file, uint32_t channels, const int16_t *samples, size_t size)
{
    tr_model *model = import(FILES({"misnamed.obj", tr_bytes_of(&file)}));
    assert_int_equal(model->sound->rate, 8000);
    assert_int_equal(model->sound->channels, channels);
    assert_int_equal(tr_sound_size(model->sound), size);
    assert_memory_equal(model->sound->samples, samples, size);
    tr_model_release(model);
    free(file.items);
}

static void samples_are_exact_and_loud_floats_do_not_wrap(void **state)
{
    const int16_t stereo[] = {INT16_MIN, INT16_MAX, 1, -2};
    assert_decodes(wav(1, 2, 8000, 2, stereo, sizeof stereo), 2, stereo, sizeof stereo);
    const float floats[] = {0.5F, 1.5F, -7, NAN};
    assert_decodes(wav(3, 1, 8000, 4, floats, sizeof floats), 1, (int16_t[]){16384, INT16_MAX, INT16_MIN, 0}, 8);
}

static void many_channels_become_one(void **state)
{
    assert_decodes(wav(1, 4, 8000, 2, (int16_t[]){100, 200, 300, 400}, 8), 1, (int16_t[]){500}, 2);
}

static void assert_wav_refused(tr_buffer file, size_t cut, const char *cause)
{
    assert_refused("a.wav", (tr_bytes){file.items, file.count - cut}, cause);
    free(file.items);
}

static void broken_sounds_are_refused(void **state)
{
    const int16_t samples[100] = {0};
    assert_wav_refused(wav(1, 1, 8000, 2, samples, sizeof samples), 100, "cut short");
    assert_wav_refused(wav(1, 1, 8000, 2, samples, 0), 0, "no samples");
    assert_wav_refused(wav(1, 1, 768001, 2, samples, 2), 0, "the limit is 768000");
    assert_refused("a.ogg", BYTES("some words, and no more than that"), "not a sound that Troupe can decode");
}

static void the_validator_refuses_impossible_sounds(void **state)
{
    tr_model *model = tr_model_create();
    model->sound = tr_sound_create(8000, 1, 6);
    const uint32_t shapes[][3] = {{8000, 2, 3}, {0, 1, 6}, {768001, 1, 6}, {8000, 3, 2}, {8000, 0, 6}, {8000, 1, 0}};
    for (size_t i = 0; i < TR_COUNT(shapes); i++) {
        *model->sound = (tr_sound){shapes[i][0], shapes[i][1], shapes[i][2], model->sound->samples, 1};
        tr_buffer cooked = {0};
        tr_cook(model, &cooked);
        tr_error err;
        tr_model *read = tr_read_cooked(cooked.items, cooked.count, &err);
        assert_int_equal(read != NULL, i == 0);
        tr_model_release(read);
        free(cooked.items);
    }
    tr_model_release(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_are_exact_and_loud_floats_do_not_wrap),
        cmocka_unit_test(many_channels_become_one),
        cmocka_unit_test(broken_sounds_are_refused),
        cmocka_unit_test(the_validator_refuses_impossible_sounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
