#include "../unit.h"

#include "collision/closest_point.h"

#define assert_at(point, ...) assert_true(tr_distance(point, (tr_vec3){__VA_ARGS__}) < 1e-12)

static const tr_vec3 TRIANGLE[] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}};

static void a_segment_stops_at_its_ends(void **state)
{
    tr_vec3 from = {1, 0, 0}, to = {3, 0, 0};
    assert_at(tr_closest_point_on_segment(from, to, (tr_vec3){2.5, 7, -1}), 2.5, 0, 0);
    assert_at(tr_closest_point_on_segment(from, to, (tr_vec3){-9, 1, 0}), 1, 0, 0);
    assert_at(tr_closest_point_on_segment(from, to, (tr_vec3){9, 1, 0}), 3, 0, 0);
    assert_at(tr_closest_point_on_segment(from, from, (tr_vec3){9, 1, 0}), 1, 0, 0);
}

static void height_does_not_count_towards_the_y_axis(void **state)
{
    assert_at(tr_closest_point_to_y_axis((tr_vec3){-1, 0, 2}, (tr_vec3){3, 40, 2}), 0, 10, 2);
    assert_at(tr_closest_point_to_y_axis((tr_vec3){1, 5, 2}, (tr_vec3){1, 9, 2}), 1, 5, 2);
}

static void a_plane_takes_a_normal_of_any_length(void **state)
{
    assert_at(tr_closest_point_on_plane((tr_vec3){9, 2, 9}, (tr_vec3){0, 3, 0}, 9, (tr_vec3){1, 7, 4}), 1, 2, 4);
}

static void a_triangle_gives_its_face_an_edge_or_a_corner(void **state)
{
    assert_at(tr_triangle_normal(TRIANGLE), 0, 0, 16);
    assert_at(tr_closest_point_on_triangle(TRIANGLE, TR_AXIS_Z, (tr_vec3){1, 2, -5}), 1, 2, 0);
    assert_at(tr_closest_point_on_triangle(TRIANGLE, TR_AXIS_Z, (tr_vec3){4, 4, 1}), 2, 2, 0);
    assert_at(tr_closest_point_on_triangle(TRIANGLE, TR_AXIS_Z, (tr_vec3){7, -1, 1}), 4, 0, 0);
}

static void a_box_counts_its_turn_and_scale(void **state)
{
    /* It spans 9 to 11 along X, and -3 to 3 along Y. */
    tr_oriented_box box = {tr_box_around(TR_ZERO, TR_ONES), {{0, 3, 0}, {-1, 0, 0}, TR_AXIS_Z, {10, 0, 0}}};
    assert_at(tr_closest_point_in_box(&box, (tr_vec3){0, 8, 0.5}), 9, 3, 0.5);
    assert_at(tr_closest_point_in_box(&box, (tr_vec3){10.5, -2, 0}), 10.5, -2, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_segment_stops_at_its_ends),
        cmocka_unit_test(height_does_not_count_towards_the_y_axis),
        cmocka_unit_test(a_plane_takes_a_normal_of_any_length),
        cmocka_unit_test(a_triangle_gives_its_face_an_edge_or_a_corner),
        cmocka_unit_test(a_box_counts_its_turn_and_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
