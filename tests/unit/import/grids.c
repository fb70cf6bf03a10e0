#include "../unit.h"
#include "asset/cooked.h"
#include "import/voids.h"

#include <string.h>

static tr_model *make_grid(uint32_t side, double (*height)(double column, double row))
{
    tr_model *model = tr_model_create();
    float *at = (model->elevation = tr_elevation_create(side, side))->heights;
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++)
            *at++ = (float)height(column, row);
    return model;
}

static double wild(double column, double row)
{
    return sin(column * 77 + row * row) * (fmod(row, 3) == 0 ? TR_MAX_GRID_HEIGHT : 3);
}

static double surveyed(double column, double row)
{
    return round(1000 + 300 * sin(column / 20) * cos(row / 30) + sin(column * row));
}

static double slope(double column, double row)
{
    return column + 2 * row;
}

static double slope_with_hole(double column, double row)
{
    return hypot(column - 90, row - 110) < 50 ? NAN : slope(column, row);
}

static size_t assert_cooks_exactly(tr_model *model)
{
    tr_elevation_finish(model->elevation);
    tr_buffer bytes = {0};
    tr_cook(model, &bytes);
    tr_error err;
    tr_model *again = tr_read_cooked(bytes.items, bytes.count, &err);
    assert_non_null(again);
    assert_memory_equal(again->elevation->heights, model->elevation->heights,
                        tr_elevation_samples(model->elevation) * sizeof(float));
    assert_null(tr_read_cooked(bytes.items, bytes.count - 1, &err));
    tr_model_release(again);
    tr_model_release(model);
    free(bytes.items);
    return bytes.count;
}

static void cooking_is_exact_and_compact(void **state)
{
    assert_cooks_exactly(make_grid(67, wild));
    assert_true(assert_cooks_exactly(make_grid(200, surveyed)) < 200 * 200 * 5 / 8);
}

static void a_large_hole_follows_its_rim(void **state)
{
    tr_model *model = make_grid(201, slope_with_hole);
    assert_true(tr_fill_voids(model->elevation));
    const float *at = model->elevation->heights;
    for (int row = 0; row < 201; row++)
        for (int column = 0; column < 201; column++)
            assert_true(fabs(*at++ - slope(column, row)) <= (isnan(slope_with_hole(column, row)) ? 6 : 0));
    tr_model_release(model);
}

static void the_surface_has_no_creases(void **state)
{
    tr_model *model = make_grid(9, surveyed);
    tr_elevation *grid = model->elevation;
    tr_elevation_finish(grid);
    for (int x = -3; x <= 3; x++) {
        double here = tr_elevation_height(grid, x, 0.3), step = 1e-5;
        double before = here - tr_elevation_height(grid, x - step, 0.3),
               after = tr_elevation_height(grid, x + step, 0.3) - here;
        assert_true(fabs(after - before) / step < 1e-3);
    }
    tr_model_release(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cooking_is_exact_and_compact),
        cmocka_unit_test(a_large_hole_follows_its_rim),
        cmocka_unit_test(the_surface_has_no_creases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
