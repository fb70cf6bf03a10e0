/* Tests each light against the planes between the picture's tiles, and against slices of depth. */
#include "render/lights/light_grid.h"

typedef struct {
    double from, to;
} span;

/* The planes between a picture's columns, or between its rows. Each faces the later one. */
typedef struct {
    tr_plane between[TR_LIGHT_COLUMNS - 1];
    int count;
} dividers;

/* `extent` is how many metres the picture covers along `across`, a metre ahead. */
static dividers dividers_along(const tr_view *view, tr_vec3 across, double extent, int strips)
{
    dividers all = {.count = strips - 1};
    for (int i = 0; i < all.count; i++) {
        double at = ((i + 1.0) / strips - 0.5) * extent;
        tr_vec3 slanted = tr_add_scaled(across, view->axes.forward, -at);
        tr_normalize(&slanted);
        all.between[i] = view->height > 0 ? (tr_plane){across, -at} : (tr_plane){slanted, 0};
    }
    return all;
}

/* A bit for each strip that the light touches. The outer strips have no outer edge. */
static uint32_t strips_touched(const dividers *all, const tr_light_reach *light)
{
    uint32_t touched = (2U << all->count) - 1;
    for (int i = 0; i < all->count; i++) {
        tr_plane plane = all->between[i];
        if (tr_light_reach_inside(light, plane) < 0)
            touched &= ~(2U << i);
        if (tr_light_reach_inside(light, (tr_plane){tr_scale(plane.normal, -1), -plane.offset}) < 0)
            touched &= ~(1U << i);
    }
    return touched;
}

/* The square roots of the depths that it reaches, which make near slices thinner than far ones. */
static span root_depths_of(const tr_view *view, const tr_light_reach *light)
{
    double nearest = -tr_light_reach_inside(light, (tr_plane){tr_scale(view->axes.forward, -1), 0});
    double furthest = tr_light_reach_inside(light, (tr_plane){view->axes.forward, 0});
    return (span){sqrt(tr_max(nearest, 0)), sqrt(tr_max(furthest, 0))};
}

static void fill_slices(tr_light_grid *grid, const tr_view *view, const tr_light_reach *lights, size_t count)
{
    span all = {sqrt(view->far), 0};
    for (size_t i = 0; i < count; i++) {
        span own = root_depths_of(view, &lights[i]);
        if (lights[i].range < TR_ENDLESS_RANGE)
            all = (span){tr_min(all.from, own.from), tr_max(all.to, tr_min(own.to, sqrt(view->far)))};
    }
    /* The first and last slices hold what lies before and beyond those. */
    double scale = (TR_LIGHT_SLICES - 3) / tr_max(all.to - all.from, 1e-3), offset = all.from - 1.5 / scale;
    grid->slicing[0] = (float)offset;
    grid->slicing[1] = (float)scale;
    for (size_t i = 0; i < count; i++) {
        span own = root_depths_of(view, &lights[i]);
        int last = (int)tr_clamp((own.to - offset) * scale, 0, TR_LIGHT_SLICES - 1);
        for (int slice = (int)tr_clamp((own.from - offset) * scale, 0, TR_LIGHT_SLICES - 1); slice <= last; slice++)
            grid->slices[slice][i / 32] |= 1U << i % 32;
    }
}

void tr_light_grid_fill(tr_light_grid *grid, const tr_view *view, int width, int height, const tr_light_reach *lights,
                        size_t count)
{
    double tall = tr_view_height_at(view, 1), wide = tall * width / height;
    tr_vec3 right = tr_scale(view->axes.side, -1);
    *grid = (tr_light_grid){.right[3] = (float)width,
                            .up[3] = (float)height,
                            .forward[3] = view->height > 0 ? 1.0F : 0.0F,
                            .slicing[2] = (float)(tall / height)};
    tr_to_floats(tr_scale(right, 1 / wide), grid->right);
    tr_to_floats(tr_scale(view->axes.up, 1 / tall), grid->up);
    tr_to_floats(view->axes.forward, grid->forward);
    fill_slices(grid, view, lights, count);

    dividers columns = dividers_along(view, right, wide, TR_LIGHT_COLUMNS);
    dividers rows = dividers_along(view, view->axes.up, tall, TR_LIGHT_ROWS);
    for (size_t i = 0; i < count; i++) {
        uint32_t in_columns = strips_touched(&columns, &lights[i]);
        for (uint32_t y = strips_touched(&rows, &lights[i]); y; y &= y - 1)
            for (uint32_t x = in_columns; x; x &= x - 1)
                grid->tiles[__builtin_ctz(y)][__builtin_ctz(x)][i / 32] |= 1U << i % 32;
    }
}
