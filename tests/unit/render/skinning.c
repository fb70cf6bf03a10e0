/* A GPU's way of drawing, which software OpenGL takes only when told to, against software's own. */
#include "fixture.h"

enum { SIDE = 128, BYTES = SIDE * SIDE * 4 };

static int count_differing(const uint8_t *a, const uint8_t *b)
{
    int count = 0;
    for (size_t i = 0; i < BYTES; i += 4)
        count += abs(a[i] - b[i]) > 8;
    return count;
}

static void skinning_in_the_shader_agrees_with_skinning_on_the_cpu(void **state)
{
    static uint8_t rest[BYTES], on_cpu[BYTES], in_shader[BYTES];
    studio *s = *state;
    tr_shot shot = {.width = SIDE, .height = SIDE, .quality = TR_HIGH_QUALITY};
    tr_renderer_set_merging(s->renderer, true);
    give(s, "LoadModel robot.gltf -name robot -fit 3 -yaw 60 -at {0 -1.5 0}");
    shoot(s, s->renderer, shot, rest);
    give(s, "PlayAnimation robot wave");
    step(&s->play, 30);
    shoot(s, s->renderer, shot, on_cpu);
    tr_renderer_set_merging(s->renderer, false);
    shoot(s, s->renderer, shot, in_shader);
    assert_in_range(count_differing(rest, on_cpu), 100, BYTES);
    assert_in_range(count_differing(on_cpu, in_shader), 0, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {studio_test(skinning_in_the_shader_agrees_with_skinning_on_the_cpu)};
    tr_offscreen *context = tr_offscreen_create(&(tr_error){0});
    int failures = context ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    tr_offscreen_destroy(context);
    tr_script_shut_down();
    return failures;
}
