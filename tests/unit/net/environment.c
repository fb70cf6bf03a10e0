/* SetStage -environment, on its way to a replica. */
#include "../replication.h"

static tr_image *light_with(theatre *t, uint8_t exponent)
{
    tr_world_settings settings = *tr_world_get_settings(t->world);
    settings.environment = TR_PANORAMA_ENVIRONMENT;
    settings.panorama = tr_image_from_rgbe(1, 1, (uint8_t[]){200, 100, 50, exponent});
    tr_world_set_settings(t->world, &settings);
    tr_image_release(settings.panorama);
    return settings.panorama;
}

static void assert_lit_by(const watcher *w, const tr_image *panorama)
{
    const tr_world_settings *settings = tr_world_get_settings(w->world);
    assert_int_equal(settings->environment, TR_PANORAMA_ENVIRONMENT);
    assert_memory_equal(settings->panorama->rgbe, panorama->rgbe, 4);
}

static void a_panorama_reaches_early_and_late_viewers(void **state)
{
    theatre t = open_theatre();
    watcher *early = add_watcher(&t, 1, 100);
    run_frames(&t, 30);
    tr_image *first = tr_image_retain(light_with(&t, 140));
    run_frames(&t, 31 * 60); /* longer than an unused asset is kept */
    watcher *late = add_watcher(&t, 2, 100);
    run_frames(&t, 30);
    assert_lit_by(early, first);
    assert_lit_by(late, first);

    late->withholds_assets = true;
    const tr_image *second = light_with(&t, 141);
    run_frames(&t, 30);
    assert_lit_by(early, second);
    assert_lit_by(late, first);
    late->withholds_assets = false;
    run_frames(&t, 30);
    assert_lit_by(late, second);

    tr_world_settings settings = *tr_world_get_settings(t.world);
    settings.environment = TR_STUDIO_ENVIRONMENT;
    settings.panorama = NULL;
    tr_world_set_settings(t.world, &settings);
    run_frames(&t, 30);
    assert_int_equal(tr_world_get_settings(late->world)->environment, TR_STUDIO_ENVIRONMENT);
    assert_null(tr_world_get_settings(late->world)->panorama);
    tr_image_release(first);
    close_theatre(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_panorama_reaches_early_and_late_viewers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
