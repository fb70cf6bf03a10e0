/* Prefiltered panoramas, against the integrals that they stand for. */
#include "render/environment/prefilter.h"
#include "../unit.h"

#include <string.h>

enum { WIDTH = 128, HEIGHT = 64, SIDE = 15 };

static tr_panorama even_panorama(int width, int height, float radiance)
{
    tr_panorama panorama = {width, height, tr_alloc((size_t)width * (size_t)height, 3 * sizeof(float))};
    for (int i = 0; i < width * height * 3; i++)
        panorama.rgb[i] = radiance;
    return panorama;
}

static void even_light_stays_even(void **state)
{
    tr_panorama panorama = even_panorama(1, 1, 0.75F);
    tr_light_tree *tree = tr_light_tree_create(&panorama);
    for (int tenths = 0; tenths <= 10; tenths += 2) {
        float *map = tenths ? tr_prefilter_rough(tree, tenths / 10.0, SIDE) : tr_prefilter_mirror(&panorama, SIDE);
        for (int i = 0; i < SIDE * SIDE * 3; i++)
            assert_float_equal(map[i], 0.75F, 1e-3F);
        free(map);
    }
    tr_light_tree_destroy(tree);
    free(panorama.rgb);
}

/* GGX's weight, by the cosine from the lobe's axis. */
static double lobe(double cosine, double roughness)
{
    double root = (1 + cosine) / 2 * (pow(roughness, 4) - 1) + 1;
    return tr_max(cosine, 0) / (root * root);
}

static double lobe_over_sphere(double roughness)
{
    enum { STEPS = 20000 };
    double sum = 0;
    for (int i = 0; i < STEPS; i++)
        sum += lobe((i + 0.5) / STEPS, roughness) * 2 * TR_PI / STEPS;
    return sum;
}

static void a_sun_of_one_pixel_spreads_into_a_smooth_lobe(void **state)
{
    enum { LARGE = 1024, X = 301, Y = 137, BRIGHT = 100000 };
    tr_panorama panorama = even_panorama(LARGE, LARGE / 2, 0.1F);
    panorama.rgb[(size_t)(Y * LARGE + X) * 3] += BRIGHT;
    tr_vec3 sun = tr_panorama_direction((X + 0.5) / LARGE, (Y + 0.5) / LARGE * 2);
    double power = BRIGHT * hypot(sun.x, sun.z) * pow(2 * TR_PI / LARGE, 2);
    tr_light_tree *tree = tr_light_tree_create(&panorama);
    for (int tenths = 4; tenths <= 10; tenths += 3) {
        double roughness = tenths / 10.0, whole = lobe_over_sphere(roughness);
        float *map = tr_prefilter_rough(tree, roughness, SIDE);
        for (int i = 0; i < SIDE * SIDE; i++) {
            double cosine = tr_dot(sun, tr_octahedral_direction(i % SIDE, i / SIDE, SIDE));
            double right = 0.1 + power * lobe(cosine, roughness) / whole;
            assert_float_equal((float)(map[(size_t)i * 3] / right), 1, 0.05F);
        }
        free(map);
    }
    tr_light_tree_destroy(tree);
    free(panorama.rgb);
}

static void shrinking_a_panorama_keeps_its_light(void **state)
{
    static uint8_t rgbe[HEIGHT][WIDTH][4];
    memcpy(rgbe[HEIGHT - 1][WIDTH - 1], (uint8_t[]){128, 0, 0, 139}, 4);
    memcpy(rgbe[21][38], (uint8_t[]){128, 0, 0, 139}, 4);
    tr_image *image = tr_image_from_rgbe(WIDTH, HEIGHT, rgbe);
    tr_panorama panorama = tr_panorama_of_image(image, 50);
    float sum = 0;
    for (int i = 0; i < 50 * 25 * 3; i++)
        sum += panorama.rgb[i];
    assert_float_equal(sum / (50 * 25), 2048.0F / (WIDTH * HEIGHT), 1e-4F);
    free(panorama.rgb);
    tr_image_release(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(even_light_stays_even),
                                       cmocka_unit_test(a_sun_of_one_pixel_spreads_into_a_smooth_lobe),
                                       cmocka_unit_test(shrinking_a_panorama_keeps_its_light)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
