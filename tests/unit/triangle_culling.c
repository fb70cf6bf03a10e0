/* The sieve, against its portable form and against trying every pixel. */
#include "unit.h"

#include "render/mesh/triangle_culling.h"

enum { SIDE = 16, TRIANGLES = 61, ROUNDS = 200 };

/* Looks down -z through 90 degrees. */
static const float TO_CLIP[16] = {[0] = 1, [5] = 1, [10] = -1, [11] = -1, [14] = -1};
static const float UNMOVED[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

static void add_corner(tr_geometry *geometry, tr_vec3 place)
{
    tr_vertex vertex = {0};
    tr_to_floats(place, vertex.position);
    TR_PUSH(geometry->indices, (uint32_t)geometry->vertices.count);
    TR_PUSH(geometry->vertices, vertex);
}

static tr_vec3 corner_of(const tr_geometry *geometry, size_t triangle, size_t k)
{
    return tr_from_floats(geometry->vertices.items[triangle * 3 + k % 3].position);
}

/* Whether the ray through some pixel's centre meets its front. */
static bool shows(const tr_geometry *geometry, size_t triangle)
{
    tr_vec3 across = tr_cross(corner_of(geometry, triangle, 1), corner_of(geometry, triangle, 2));
    if (tr_dot(corner_of(geometry, triangle, 0), across) >= 0)
        return false;
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
        int x = pixel % SIDE, y = pixel / SIDE, edges_inside = 0;
        tr_vec3 ray = {(x + 0.5) * 2 / SIDE - 1, (y + 0.5) * 2 / SIDE - 1, -1};
        for (size_t k = 0; k < 3; k++)
            edges_inside +=
                tr_dot(ray, tr_cross(corner_of(geometry, triangle, k), corner_of(geometry, triangle, k + 1))) < 0;
        if (edges_inside == 3)
            return true;
    }
    return false;
}

static uint64_t cull_triangles(tr_geometry *geometry, const tr_pixel_grid *grid)
{
    tr_triangle_block *blocks = tr_triangle_blocks(geometry);
    tr_triangle_culling culling = {blocks, geometry->indices.count / 3, {0, 0, 0, 1}, UNMOVED, grid};
    uint64_t kept = tr_fastest_triangle_culler()(&culling);
    assert_int_equal(kept, tr_cull_triangles_portably(&culling));
    free(blocks);
    return kept;
}

static void scatter(tr_geometry *geometry, uint64_t *seed, double depth, double size)
{
    geometry->vertices.count = geometry->indices.count = 0;
    for (int i = 0; i < TRIANGLES; i++) {
        tr_vec3 centre = {random_between(seed, -4, 4), random_between(seed, -4, 4), -depth};
        for (int k = 0; k < 3; k++) {
            tr_vec3 offset = {random_between(seed, -1, 1), random_between(seed, -1, 1), random_between(seed, -1, 1)};
            add_corner(geometry, tr_add_scaled(centre, offset, size));
        }
    }
}

static void free_corners(tr_geometry *geometry)
{
    free(geometry->vertices.items);
    free(geometry->indices.items);
}

static void keeps_all_that_show_and_few_others(void **state)
{
    tr_pixel_grid grid = tr_pixel_grid_for(TO_CLIP, SIDE, SIDE, 8);
    tr_geometry geometry = {0};
    uint64_t seed = 5;
    int showing = 0, kept_count = 0, facing = 0;
    for (int round = 0; round < ROUNDS; round++) {
        scatter(&geometry, &seed, 8, 1);
        uint64_t kept = cull_triangles(&geometry, &grid);
        for (size_t i = 0; i < TRIANGLES; i++) {
            showing += shows(&geometry, i);
            assert_true(kept >> i & 1 || !shows(&geometry, i));
        }
        kept_count += __builtin_popcountll(kept);
        facing += __builtin_popcountll(cull_triangles(&geometry, NULL));
    }
    assert_in_range(kept_count, showing, showing * 11 / 10);
    assert_in_range(facing, kept_count * 2, TRIANGLES * ROUNDS * 6 / 10);
    free_corners(&geometry);
}

static void keeps_large_ones_and_those_that_pass_the_eye(void **state)
{
    tr_pixel_grid grid = tr_pixel_grid_for(TO_CLIP, SIDE, SIDE, 8);
    tr_geometry geometry = {0};
    uint64_t seed = 7;
    for (int round = 0; round < ROUNDS; round++) {
        scatter(&geometry, &seed, round % 10, 4);
        uint64_t kept = cull_triangles(&geometry, &grid);
        for (size_t i = 0; i < TRIANGLES; i++)
            assert_true(kept >> i & 1 || !shows(&geometry, i));
    }
    free_corners(&geometry);
}

/* At this depth a unit is a pixel, and centres are at the halves. */
static void keeps_what_rounding_could_bring_onto_a_centre(void **state)
{
    tr_pixel_grid grid = tr_pixel_grid_for(TO_CLIP, SIDE, SIDE, 8);
    tr_geometry geometry = {0};
    const double gaps[] = {1 / 512.0, 1 / 64.0};
    for (size_t i = 0; i < TR_COUNT(gaps); i++) {
        add_corner(&geometry, (tr_vec3){0.5 + gaps[i], 0.2, -8});
        add_corner(&geometry, (tr_vec3){0.9, 0.5, -8});
        add_corner(&geometry, (tr_vec3){0.5 + gaps[i], 0.8, -8});
    }
    assert_int_equal(cull_triangles(&geometry, &grid), 1);
    free_corners(&geometry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_all_that_show_and_few_others),
        cmocka_unit_test(keeps_large_ones_and_those_that_pass_the_eye),
        cmocka_unit_test(keeps_what_rounding_could_bring_onto_a_centre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
