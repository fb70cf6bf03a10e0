/* Draws axes and their legends. Their plots are drawn apart, over the grid and under the labels. */
#include "render/plots/axes_layout.h"
#include "render/plots/legend.h"
#include "scene/components/line.h"
#include "scene/components/sign.h"

/* Axes on the screen lie on a plate of the background's colour, which keeps the world from showing through them. */
static const double PLATE_OPACITY = 0.85, PLATE_CORNER = 0.5;

static void add_plate(const tr_axes_canvas *canvas, tr_quad_run run)
{
    const tr_screen_layout *screen = canvas->batch->layout;
    tr_area area = tr_screen_find(screen, canvas->node)->area;
    tr_color color = canvas->paper;
    color.a *= PLATE_OPACITY;
    tr_axes_draw_plate(canvas, run, tr_rectangle_of_area(screen, area), PLATE_CORNER * canvas->em, color);
    tr_hit_regions_add(canvas->batch->regions,
                       (tr_hit_region){canvas->node,
                                       {TR_AXIS_X, TR_AXIS_Y, TR_ZERO, tr_middle_of(screen, area)},
                                       {area.width / screen->unit, area.height / screen->unit},
                                       run.depth,
                                       run.rank});
}

/* Labels in the world give way to what is on the screen, but for pictures, which may be tints over everything. */
static void add_screen_obstacles(const tr_quad_batch *batch, tr_axes_layout *layout)
{
    const tr_screen_layout *screen = batch->layout;
    TR_EACH (item, screen->items)
        if (item->visible.width > 0 && tr_node_drawn(batch->world, item->node) > 0 &&
            tr_node_kind(batch->world, item->node) != TR_PICTURE_SIGN)
            TR_PUSH(layout->obstacles, tr_rectangle_of_area(screen, item->visible));
}

static void draw_axes(const tr_axes_canvas *canvas, tr_axes_layout *layout)
{
    const tr_quad_batch *batch = canvas->batch;
    bool is_on_screen = canvas->map.is_on_screen;
    tr_quad_run under = {.depth = is_on_screen ? -tr_node_pose(batch->world, canvas->node)->position.z : TR_LABEL_DEPTH,
                         .rank = tr_node_sign(batch->world, canvas->node)->serial};
    tr_quad_run over = {.depth = under.depth, .rank = (uint64_t)1 << 63 | under.rank};
    layout->obstacles.count = 0;
    if (is_on_screen)
        add_plate(canvas, under);
    else
        add_screen_obstacles(batch, layout);
    tr_axes_lay_out(canvas, layout);
    tr_draw_legend(canvas, over, layout);
    TR_EACH (line, layout->lines) {
        tr_polyline stroke = {line->ends, 2, canvas->ink, .width = line->width};
        stroke.color.a = line->opacity * canvas->opacity;
        if (is_on_screen)
            tr_add_screen_polyline(batch, under, &stroke);
        else
            tr_add_polyline(batch, &stroke);
    }
    TR_EACH (label, layout->labels)
        tr_axes_label_draw(canvas, label, is_on_screen ? &over : NULL);
}

void tr_batch_axes(const tr_quad_batch *batch)
{
    tr_axes_layout layout = {0};
    tr_axes_canvas canvas;
    TR_EACH (axes, *tr_world_axes(batch->world))
        if (tr_axes_canvas_of(batch, *axes, &canvas))
            draw_axes(&canvas, &layout);
    tr_axes_layout_free(&layout);
}
