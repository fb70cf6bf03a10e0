#include "render/plots/legend.h"

#include "render/screen/arranging.h"
#include "scene/components/label.h"
#include "scene/components/line.h"
#include "scene/components/sign.h"
#include "scene/plots/marks.h"
#include "scene/plots/plot.h"

#include <stdio.h>
#include <string.h>

/* In ems. */
static const double PADDING = 0.5, ROW_HEIGHT = 1.3, KEY_WIDTH = 1.4, KEY_GAP = 0.45, BAR_HEIGHT = 7, BAR_WIDTH = 0.9;
static const double ENTRY_GAP = 1; /* in a legend of one line */

static const double PLATE_OPACITY = 0.85;

/* Axes whose labels have shrunk below this share of their -size are too far away to have a legend. */
static const double LEAST_SHARE = 0.6;

enum { MOST_ROWS = 20, LONGEST_NAME = 28, BAR_STEPS = 16 };

typedef enum { NO_KEY, LINE_KEY, DOT_KEY, PATCH_KEY, COLOR_BAR } key_kind;

typedef struct {
    key_kind key;
    tr_color color;
    double width, dash[2]; /* of a line or a dot */
    tr_color_scale scale;  /* of a colour bar */
    tr_axes_label label;
    double height;
} row;

typedef struct {
    const tr_axes_canvas *canvas;
    TR_ARRAY(row) rows;
    size_t left_out;
    double key_width;
    tr_extent size;
    bool is_one_line; /* its rows go side by side */
} legend;

static tr_text text_of(const char *string)
{
    return string ? (tr_text){string, strlen(string)} : TR_NO_TEXT;
}

static tr_ticks bar_ticks(const tr_color_scale *scale)
{
    return tr_ticks_of(tr_range_widened((tr_range){scale->range.min, scale->range.max}), 5);
}

static tr_axes_label number_label(const legend *l, const tr_ticks *ticks, int tick)
{
    tr_axes_label label = {.opacity = 1};
    tr_tick_text(ticks, tick, label.text);
    tr_axes_label_measure(l->canvas, &label, l->canvas->em);
    return label;
}

static void push_row(legend *l, row r, tr_text name)
{
    double em = l->canvas->em;
    tr_axes_label_append(&r.label, name, LONGEST_NAME);
    tr_axes_label_measure(l->canvas, &r.label, em);
    r.label.opacity = 1;
    r.height = r.key == COLOR_BAR ? (BAR_HEIGHT + ROW_HEIGHT) * em : tr_max(ROW_HEIGHT * em, r.width + 0.2 * em);
    l->key_width = tr_max(l->key_width, r.width);
    TR_PUSH(l->rows, r);
}

static void add_row(legend *l, row r, tr_text name)
{
    if (l->rows.count < MOST_ROWS)
        push_row(l, r, name);
    else
        l->left_out++;
}

static void add_heading(legend *l, const char *name, const tr_ticks *ticks)
{
    char note[TR_TICK_TEXT_BYTES] = "";
    if (ticks)
        tr_ticks_note(ticks, note);
    row r = {NO_KEY};
    tr_axes_label_append(&r.label, text_of(name), LONGEST_NAME);
    tr_axes_label_append(&r.label, text_of(name && *note ? "  " : ""), 2);
    if (*r.label.text || *note)
        add_row(l, r, text_of(note));
}

/* A row whose key looks like the plot. */
static row key_of(const legend *l, tr_node node, tr_color color)
{
    const tr_plot *plot = tr_node_plot(l->canvas->batch->world, node);
    bool is_data = plot->samples->form == TR_POINT_SAMPLES;
    if (plot->samples->form == TR_SURFACE_SAMPLES || (is_data && plot->style == TR_AS_BARS))
        return (row){PATCH_KEY, color};
    if (is_data && plot->style == TR_AS_DOTS)
        return (row){DOT_KEY, color, 0.6 * l->canvas->em};
    double dash = plot->dash[0] > 0 && plot->dash[1] > 0 ? KEY_WIDTH * l->canvas->em / 5 : 0;
    return (row){LINE_KEY, color, tr_min(plot->width, l->canvas->em / 2), {dash, dash}};
}

static void add_color_key(legend *l, tr_node node, const tr_color_scale *scale)
{
    const tr_samples *samples = tr_node_plot(l->canvas->batch->world, node)->samples;
    const tr_sample_column *column = tr_samples_column(samples, TR_COLUMN_COLOR);
    if (scale->is_categorical) {
        add_heading(l, column->name, NULL);
        for (size_t i = 0; i < column->categories.count; i++)
            add_row(l, key_of(l, node, tr_scale_color(scale, (double)i)), text_of(column->categories.items[i]));
        return;
    }
    /* Where the colour only repeats the height, the upright axis is its key. */
    if (!scale->colormap || !(scale->range.min <= scale->range.max) || scale->column < TR_COLUMN_DX)
        return;
    tr_ticks ticks = bar_ticks(scale);
    add_heading(l, column->name, &ticks);
    add_row(l, (row){COLOR_BAR, .scale = *scale}, TR_NO_TEXT);
}

static void add_size_key(legend *l, tr_node node)
{
    const tr_plot *plot = tr_node_plot(l->canvas->batch->world, node);
    tr_interval sizes = plot->samples->ranges[TR_COLUMN_SIZE];
    if (plot->style != TR_AS_DOTS || !(sizes.min < sizes.max))
        return;
    tr_ticks ticks = tr_ticks_of(tr_range_widened((tr_range){sizes.min, sizes.max}), 4);
    add_heading(l, tr_samples_column(plot->samples, TR_COLUMN_SIZE)->name, &ticks);
    tr_color color = l->canvas->ink;
    color.a = 0.6;
    for (int tick = 0; tick < ticks.count; tick++)
        add_row(l,
                (row){DOT_KEY, color, tr_plot_dot_width(plot, plot->samples, tr_tick_value(&ticks, tick)),
                      .label = number_label(l, &ticks, tick)},
                TR_NO_TEXT);
}

static bool is_shown_plot(const tr_quad_batch *batch, tr_node node)
{
    const tr_plot *plot = tr_node_plot(batch->world, node);
    return plot && plot->samples && tr_view_shows(batch->view, batch->world, node) &&
           tr_plot_color(batch->world, node).a > 0 && tr_node_drawn(batch->world, node) > 0;
}

/* Of the column that gives its heights, or NULL. */
static const char *heading_of(const tr_axes_canvas *canvas, tr_node plot)
{
    return tr_samples_column(tr_node_plot(canvas->batch->world, plot)->samples, canvas->map.dimensions - 1)->name;
}

/* Whether some plot has a -label, or two show different columns. */
static bool needs_names(const tr_axes_canvas *canvas)
{
    const char *first = NULL;
    TR_EACH_CHILD (part, canvas->batch->world, canvas->node) {
        if (!is_shown_plot(canvas->batch, part))
            continue;
        const char *heading = heading_of(canvas, part);
        if (tr_node_label(canvas->batch->world, part).size || (first && heading && strcmp(first, heading) != 0))
            return true;
        first = first ? first : heading;
    }
    return false;
}

/* A plot goes by its -label, or else by its heading. */
static void add_names(legend *l)
{
    const tr_quad_batch *batch = l->canvas->batch;
    if (!needs_names(l->canvas))
        return;
    TR_EACH_CHILD (part, batch->world, l->canvas->node) {
        if (!is_shown_plot(batch, part))
            continue;
        tr_text name = tr_node_label(batch->world, part);
        if (!name.size)
            name = text_of(heading_of(l->canvas, part));
        tr_color_scale scale = tr_plot_color_scale(batch->world, part, &l->canvas->map);
        tr_color color = scale.is_categorical ? l->canvas->ink
                         : scale.colormap     ? tr_colormap_color(scale.colormap, 0.6)
                                              : tr_plot_color(batch->world, part);
        if (name.size)
            add_row(l, key_of(l, part, color), name);
    }
}

static void gather(legend *l)
{
    const tr_quad_batch *batch = l->canvas->batch;
    add_names(l);
    TR_EACH_CHILD (part, batch->world, l->canvas->node) {
        if (!is_shown_plot(batch, part))
            continue;
        tr_color_scale scale = tr_plot_color_scale(batch->world, part, &l->canvas->map);
        add_color_key(l, part, &scale);
        add_size_key(l, part);
    }
    char more[32];
    snprintf(more, sizeof more, "+%zu", l->left_out);
    if (l->left_out)
        push_row(l, (row){NO_KEY}, text_of(more));
}

static void measure(legend *l)
{
    double em = l->canvas->em;
    TR_EACH (r, l->rows) {
        double width = r->label.size.width;
        tr_ticks ticks = r->key == COLOR_BAR ? bar_ticks(&r->scale) : (tr_ticks){0};
        for (int tick = 0; tick < ticks.count; tick++)
            width = tr_max(width, number_label(l, &ticks, tick).size.width);
        l->size.width = tr_max(l->size.width, width + (r->key ? l->key_width + KEY_GAP * em : 0));
        l->size.height += r->height;
    }
    l->size = (tr_extent){l->size.width + 2 * PADDING * em, l->size.height + 2 * PADDING * em};
}

/* Around their ranges in the picture. False if the eye is among them. */
static bool find_ranges(const tr_axes_canvas *canvas, tr_rectangle *ranges)
{
    tr_box all = TR_EMPTY_BOX;
    for (int corner = 0; corner < 8; corner++) {
        tr_vec3 place;
        if (!tr_axes_project(canvas, tr_box_corner((tr_box){TR_ZERO, TR_ONES}, corner), &place))
            return false;
        all = tr_box_join(all, (tr_box){place, place});
    }
    *ranges = (tr_rectangle){all.min.x, all.min.y, all.max.x, all.max.y};
    return true;
}

static tr_rectangle with_labels(const tr_axes_canvas *canvas, tr_rectangle ranges)
{
    const tr_screen_layout *screen = canvas->batch->layout;
    if (canvas->map.is_on_screen)
        return tr_rectangle_of_area(screen, tr_screen_find(screen, canvas->node)->area);
    tr_axes_margins margins = tr_axes_margins_of(canvas->batch->world, canvas->node);
    double em = canvas->em;
    return (tr_rectangle){ranges.left - margins.left * em, ranges.bottom - margins.bottom * em,
                          ranges.right + margins.right * em, ranges.top + margins.top * em};
}

static double overlap(tr_rectangle a, tr_rectangle b)
{
    return tr_max(tr_min(a.right, b.right) - tr_max(a.left, b.left), 0) *
           tr_max(tr_min(a.top, b.top) - tr_max(a.bottom, b.bottom), 0);
}

/* How much of that area other things on the screen take. Captions come and go, and the legend must not dodge each. */
static double taken_from(const tr_axes_canvas *canvas, tr_rectangle area)
{
    const tr_world *world = canvas->batch->world;
    double taken = 0;
    TR_EACH (item, canvas->batch->layout->items)
        if (item->node != canvas->node && tr_node_kind(world, item->node) != TR_PICTURE_SIGN &&
            !tr_is_caption(world, item->node))
            taken += overlap(area, tr_rectangle_of_area(canvas->batch->layout, item->visible));
    return taken;
}

static double entry_width(const legend *l, const row *r)
{
    return l->key_width + (KEY_GAP + ENTRY_GAP) * l->canvas->em + r->label.size.width;
}

/* A few names fit in one line over 2D axes, to the right of the upright axis's title. */
static bool place_in_one_line(const legend *l, const tr_axes_layout *layout, tr_rectangle ranges, tr_rectangle *area)
{
    const tr_screen_layout *screen = l->canvas->batch->layout;
    double em = l->canvas->em, bottom = ranges.top + 0.2 * em, right = ranges.right + PADDING * em;
    *area =
        (tr_rectangle){right + (ENTRY_GAP - 2 * PADDING) * em, bottom, right, bottom + (ROW_HEIGHT + 2 * PADDING) * em};
    bool fits = l->canvas->map.dimensions == 2;
    TR_EACH (r, l->rows) {
        area->left -= entry_width(l, r);
        fits = fits && r->key != NO_KEY && r->height <= ROW_HEIGHT * em;
    }
    TR_EACH (label, layout->labels)
        fits = fits && overlap(*area, tr_axes_label_area(label)) == 0;
    tr_rectangle safe = tr_rectangle_of_area(screen, screen->safe);
    return fits && area->left > tr_max(ranges.left, safe.left) && area->right < safe.right && area->top < safe.top &&
           taken_from(l->canvas, *area) == 0;
}

/* The first place round `o` that covers least, once it is moved into the picture. */
static tr_rectangle place_beside(const legend *l, tr_rectangle o)
{
    tr_rectangle safe = tr_rectangle_of_area(l->canvas->batch->layout, l->canvas->batch->layout->safe), best = {0};
    double width = l->size.width, height = l->size.height, margin = TR_SCREEN_MARGIN / 2, least = INFINITY;
    const tr_vec3 top_lefts[] = {{o.right, o.top},
                                 {o.right, o.bottom + height},
                                 {o.right - width, o.bottom},
                                 {o.right - width, o.top + height},
                                 {o.left - width, o.top}};
    for (size_t i = 0; i < TR_COUNT(top_lefts); i++) {
        double left = tr_max(tr_min(top_lefts[i].x, safe.right - margin - width), safe.left + margin);
        double top = tr_min(tr_max(top_lefts[i].y, safe.bottom + margin + height), safe.top - margin);
        tr_rectangle area = {left, top - height, left + width, top};
        double covered = overlap(area, o) + taken_from(l->canvas, area);
        /* A later place must be clearly better, or the legend would flit between two. */
        if (covered < least - 0.2 * width * height) {
            least = covered;
            best = area;
        }
    }
    return best;
}

static void draw_label(const legend *l, tr_quad_run run, tr_axes_label label, double left, double y)
{
    label.middle = (tr_vec3){left + label.size.width / 2, y, 0};
    tr_axes_label_draw(l->canvas, &label, &run);
}

static void draw_color_bar(const legend *l, tr_quad_run run, const tr_color_scale *scale, tr_vec3 middle)
{
    tr_overlay *overlay = l->canvas->batch->on_screen;
    double em = l->canvas->em, height = BAR_HEIGHT * em, bottom = middle.y - height / 2;
    tr_range range = tr_range_widened((tr_range){scale->range.min, scale->range.max});
    run.shading = TR_PLAIN_QUADS;
    tr_overlay_begin_run(overlay, run);
    for (int step = 0; step < BAR_STEPS; step++) {
        tr_overlay_vertex corners[4];
        for (int i = 0; i < 4; i++) {
            double share = (double)(step + (i >> 1)) / BAR_STEPS;
            tr_color color = tr_scale_color(scale, range.from + share * (range.to - range.from));
            color.a = l->canvas->opacity;
            corners[i] = tr_overlay_vertex_at(
                (tr_vec3){middle.x + ((i & 1) - 0.5) * BAR_WIDTH * em, bottom + share * height, 0}, color);
        }
        tr_overlay_add_quad(overlay, corners);
    }
    tr_ticks ticks = bar_ticks(scale);
    tr_color ink = l->canvas->ink;
    ink.a = l->canvas->opacity;
    for (int tick = 0; tick < ticks.count; tick++) {
        double y = bottom + height * (tr_tick_value(&ticks, tick) - range.from) / (range.to - range.from);
        const tr_vec3 mark[] = {{middle.x + BAR_WIDTH * em / 2, y, 0}, {middle.x + KEY_WIDTH * em / 2, y, 0}};
        tr_add_screen_polyline(l->canvas->batch, run, &(tr_polyline){mark, 2, ink, .width = 0.06 * em});
        draw_label(l, run, number_label(l, &ticks, tick), middle.x + l->key_width / 2 + KEY_GAP * em, y);
    }
}

static void draw_key(const legend *l, tr_quad_run run, const row *r, tr_vec3 middle)
{
    double em = l->canvas->em, half = r->key == DOT_KEY ? r->width / 2 : 0.4 * em;
    if (r->key == COLOR_BAR) {
        draw_color_bar(l, run, &r->scale, middle);
    } else if (r->key == LINE_KEY) {
        const tr_vec3 ends[] = {tr_add_scaled(middle, TR_AXIS_X, -KEY_WIDTH * em / 2),
                                tr_add_scaled(middle, TR_AXIS_X, KEY_WIDTH * em / 2)};
        tr_polyline line = {ends, 2, r->color, .width = r->width, .dash = {r->dash[0], r->dash[1]}};
        line.color.a *= l->canvas->opacity;
        tr_add_screen_polyline(l->canvas->batch, run, &line);
    } else if (r->key != NO_KEY && half > 0) {
        tr_axes_draw_plate(l->canvas, run,
                           (tr_rectangle){middle.x - half, middle.y - half, middle.x + half, middle.y + half},
                           r->key == DOT_KEY ? half : half / 3, r->color);
    }
}

static void draw(const legend *l, tr_quad_run run, tr_rectangle area)
{
    double em = l->canvas->em, left = area.left + PADDING * em, top = area.top - PADDING * em;
    tr_color paper = l->canvas->paper;
    paper.a *= PLATE_OPACITY;
    tr_axes_draw_plate(l->canvas, run, area, PADDING * em, paper);
    TR_EACH (r, l->rows) {
        double y = top - r->height / 2;
        draw_key(l, run, r, (tr_vec3){left + l->key_width / 2, y, 0});
        draw_label(l, run, r->label, left + (r->key ? l->key_width + KEY_GAP * em : 0), y);
        if (l->is_one_line)
            left += entry_width(l, r);
        else
            top -= r->height;
    }
}

void tr_draw_legend(const tr_axes_canvas *canvas, tr_quad_run run, tr_axes_layout *layout)
{
    const tr_screen_layout *screen = canvas->batch->layout;
    tr_rectangle ranges, area;
    if (!find_ranges(canvas, &ranges) || overlap(ranges, tr_rectangle_of_area(screen, screen->safe)) == 0 ||
        (!canvas->map.is_on_screen &&
         canvas->em < LEAST_SHARE * tr_node_sign(canvas->batch->world, canvas->node)->size))
        return;
    legend l = {canvas, .key_width = KEY_WIDTH * canvas->em};
    gather(&l);
    if (!l.rows.items)
        return;
    l.is_one_line = place_in_one_line(&l, layout, ranges, &area);
    if (!l.is_one_line) {
        measure(&l);
        area = place_beside(&l, with_labels(canvas, ranges));
    }
    draw(&l, run, area);
    double padding = PADDING * canvas->em;
    tr_axes_make_way(
        layout, (tr_rectangle){area.left + padding, area.bottom + padding, area.right - padding, area.top - padding});
    free(l.rows.items);
}
