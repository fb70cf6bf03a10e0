/* Colour scales, paths, arrows and bars, and the bounds of a plot. */
#include "scene/plots/marks.h"

#include "scene/components/line.h"
#include "scene/components/material.h"
#include "scene/node.h"

/* Past this many rows, a path's points are merged, and then it is true to one part in PATH_COLUMNS. */
enum { MOST_EXACT_ROWS = 4096, PATH_COLUMNS = 1024 };

/* No bar is narrower than its axis divided by these, in 2D and in 3D. */
enum { BAR_COLUMNS = 1024, BAR_CELLS = 96 };

/* Of the distance to the next: how wide a bar is, and how long the longest arrow. */
static const double BAR_SHARE = 0.8, ARROW_SHARE = 0.9;

static const tr_color MISSING_COLOR = {0.5, 0.5, 0.5, 1};

static int compare_numbers(const void *first, const void *second)
{
    const double *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

/* The largest, unless that is far above the ninth decile: beside a pole, one vector would dwarf all the others. */
static double reference_length(const tr_samples *field, tr_vec3 stretch)
{
    double *lengths = tr_alloc(field->count, sizeof *lengths);
    size_t count = 0;
    for (size_t row = 0; row < field->count; row++) {
        double length = tr_length(tr_mul(tr_sample_vector(field, TR_COLUMN_DX, row), stretch));
        if (length > 0 && isfinite(length))
            lengths[count++] = length;
    }
    qsort(lengths, count, sizeof *lengths, compare_numbers);
    double reference = count ? tr_min(lengths[count - 1], 1.5 * lengths[count * 9 / 10]) : 0;
    free(lengths);
    return reference;
}

tr_color_scale tr_plot_color_scale(const tr_world *world, tr_node node, const tr_axes_map *map)
{
    const tr_samples *samples = tr_plot_shown(world, node);
    tr_color_scale scale = {.plain = tr_node_material(world, node)->values.diffuse,
                            .background = tr_world_get_settings(world)->background,
                            .colormap = tr_plot_colormap(tr_node_plot(world, node))};
    scale.plain.a = 1;
    if (samples->columns >> TR_COLUMN_COLOR & 1) {
        scale.column = TR_COLUMN_COLOR;
        scale.is_categorical = tr_samples_column(samples, TR_COLUMN_COLOR)->categories.count > 0;
        scale.range = samples->ranges[TR_COLUMN_COLOR];
    } else if (samples->form == TR_FIELD_SAMPLES) {
        scale.column = TR_COLUMN_DX;
        scale.range.max = scale.colormap ? reference_length(samples, TR_ONES) : 0;
    } else {
        scale.column = samples->columns >> TR_COLUMN_Z & 1 ? TR_COLUMN_Z : TR_COLUMN_Y;
        scale.range = samples->ranges[scale.column];
        tr_range shown = map->range[scale.column];
        if (scale.column < map->dimensions)
            scale.range = (tr_interval){tr_max(scale.range.min, shown.from), tr_min(scale.range.max, shown.to)};
    }
    if (!scale.colormap)
        scale.range = (tr_interval){0, 0};
    /* A surface is seen whole, but a small mark in the background's colour would be lost. */
    bool is_whole = samples->form == TR_SURFACE_SAMPLES || !scale.colormap;
    scale.part = is_whole ? (tr_interval){0, 1} : tr_colormap_part_on(scale.colormap, scale.background);
    scale.is_used = scale.colormap || scale.is_categorical;
    return scale;
}

tr_color tr_scale_color(const tr_color_scale *scale, double value)
{
    if (!scale->is_used)
        return scale->plain;
    if (isnan(value))
        return MISSING_COLOR;
    if (scale->is_categorical)
        return tr_palette_color((size_t)tr_clamp(value + 0.5, 0, TR_MAX_CATEGORIES), scale->background);
    double span = scale->range.max - scale->range.min;
    double share = span > 0 ? tr_clamp((value - scale->range.min) / span, 0, 1) : 0.5;
    return tr_colormap_color(scale->colormap, scale->part.min + share * (scale->part.max - scale->part.min));
}

/* Bars that begin at the same place are taken for columns of one table, and would hide each other. */
static void find_bar_group(const tr_world *world, tr_node node, tr_plot_view *view)
{
    const tr_samples *own = view->plot->samples;
    view->group_size = 1;
    if (tr_mark_type_of(view) != TR_BAR_MARKS || !own->count)
        return;
    TR_EACH_CHILD (part, world, tr_node_parent(world, node)) {
        const tr_plot *other = tr_node_plot(world, part);
        if (part == node) {
            view->rank = view->group_size - 1;
        } else if (other && other->style == TR_AS_BARS && other->samples && other->samples->count) {
            tr_vec3 a = tr_sample_place(own, 0), b = tr_sample_place(other->samples, 0);
            view->group_size += a.x == b.x && (view->map.dimensions == 2 || a.y == b.y);
        }
    }
}

bool tr_plot_view_of(const tr_world *world, tr_node node, tr_plot_view *view)
{
    const tr_plot *plot = tr_node_plot(world, node);
    tr_node axes = plot && plot->samples ? tr_node_parent(world, node) : TR_WORLD;
    if (!axes || !tr_node_axes(world, axes))
        return false;
    *view = (tr_plot_view){plot, tr_plot_shown(world, node), tr_axes_map_of(world, axes),
                           .drawn = tr_node_drawn(world, node)};
    view->colors = tr_plot_color_scale(world, node, &view->map);
    find_bar_group(world, node, view);
    return true;
}

tr_mark_type tr_mark_type_of(const tr_plot_view *view)
{
    static const tr_mark_type of_form[] = {[TR_CURVE_SAMPLES] = TR_PATH_MARKS,
                                           [TR_SURFACE_SAMPLES] = TR_SURFACE_MARKS,
                                           [TR_FIELD_SAMPLES] = TR_ARROW_MARKS};
    static const tr_mark_type of_style[] = {
        [TR_AS_DOTS] = TR_DOT_MARKS, [TR_AS_LINE] = TR_PATH_MARKS, [TR_AS_BARS] = TR_BAR_MARKS};
    return view->samples->form == TR_POINT_SAMPLES ? of_style[view->plot->style] : of_form[view->samples->form];
}

tr_vec3 tr_mark_place(const tr_plot_view *view, size_t row)
{
    tr_vec3 place = tr_axes_fraction(&view->map, tr_sample_place(view->samples, row));
    if (view->map.dimensions == 2 && isfinite(place.z))
        place.z = 0;
    return place;
}

tr_color tr_mark_color(const tr_plot_view *view, size_t row)
{
    const tr_color_scale *scale = &view->colors;
    if (!scale->is_used)
        return scale->plain;
    return tr_scale_color(scale, scale->column == TR_COLUMN_DX
                                     ? tr_length(tr_sample_vector(view->samples, TR_COLUMN_DX, row))
                                     : tr_sample_value(view->samples, scale->column, row));
}

size_t tr_drawn_rows(const tr_plot_view *view)
{
    return (size_t)ceil(view->drawn * (double)view->samples->count);
}

double tr_drawn_share(const tr_plot_view *view, size_t row)
{
    return tr_clamp(view->drawn * (double)view->samples->count - (double)row, 0, 1);
}

void tr_path_clear(tr_path *path)
{
    path->points.count = path->colors.count = path->rows = path->column_start = 0;
}

void tr_path_free(tr_path *path)
{
    free(path->points.items);
    free(path->colors.items);
    *path = (tr_path){0};
}

static void add_point(tr_path *path, tr_vec3 point, tr_color color)
{
    TR_PUSH(path->points, point);
    TR_PUSH(path->colors, color);
}

static tr_vec3 into_unit_box(tr_vec3 place)
{
    return (tr_vec3){tr_clamp(place.x, 0, 1), tr_clamp(place.y, 0, 1), tr_clamp(place.z, 0, 1)};
}

/* Slides `end` along the segment into the unit box, a face at a time, as Cohen and Sutherland do. Each crossing is
 * measured from the nearer end, since the other may be 1e100 away. False if the segment misses the box. */
static bool clip_end(tr_vec3 *end, tr_vec3 other)
{
    for (int axis = 0; axis < 3; axis++) {
        double *at = axis == 0 ? &end->x : axis == 1 ? &end->y : &end->z;
        double face = tr_clamp(*at, 0, 1), beyond = *at - face;
        double within = face - (axis == 0 ? other.x : axis == 1 ? other.y : other.z);
        if (fabs(beyond) <= TR_UNIT_BOX_SLACK)
            continue;
        if (beyond * within <= 0)
            return false;
        *end = fabs(beyond) < fabs(within) ? tr_mix(*end, other, beyond / (beyond + within))
                                           : tr_mix(other, *end, within / (beyond + within));
        *at = face;
    }
    return tr_in_unit_box(*end);
}

bool tr_path_add_segment(tr_path *path, const tr_vec3 ends[2], const tr_color colors[2])
{
    tr_vec3 from = ends[0], to = ends[1];
    if (!(tr_in_unit_box(from) && tr_in_unit_box(to)) &&
        !(tr_finite(from) && tr_finite(to) && clip_end(&from, to) && clip_end(&to, from)))
        return false;
    size_t count = path->points.count;
    if (!count || !tr_same(path->points.items[count - 1], from)) {
        if (count)
            add_point(path, (tr_vec3){NAN, NAN, NAN}, colors[0]);
        path->column_start = path->points.count;
        add_point(path, from, colors[0]);
    }
    add_point(path, to, colors[1]);
    return true;
}

static void remove_point(tr_path *path, size_t index)
{
    path->colors.count = --path->points.count;
    for (size_t i = index; i < path->points.count; i++) {
        path->points.items[i] = path->points.items[i + 1];
        path->colors.items[i] = path->colors.items[i + 1];
    }
}

/* M4 aggregation: of the points that follow each other in one thin upright column, only the first, the last, the lowest
 * and the highest are kept. */
static void merge_last_point(tr_path *path, int dimensions)
{
    const tr_vec3 *column = path->points.items + path->column_start;
    size_t count = path->points.count - path->column_start;
    tr_vec3 shift = tr_abs(tr_sub(column[count - 1], column[0]));
    if (tr_max(shift.x, dimensions == 3 ? shift.y : 0) * PATH_COLUMNS > 1) {
        path->column_start = path->points.count - 1;
        return;
    }
    tr_vec3 up = dimensions == 3 ? TR_AXIS_Z : TR_AXIS_Y;
    size_t lowest = 0, highest = 0;
    for (size_t i = 1; i < count; i++) {
        lowest = tr_dot(column[i], up) < tr_dot(column[lowest], up) ? i : lowest;
        highest = tr_dot(column[i], up) > tr_dot(column[highest], up) ? i : highest;
    }
    for (size_t i = count - 2; i > 0; i--)
        if (i != lowest && i != highest)
            remove_point(path, path->column_start + i);
}

void tr_path_extend(tr_path *path, const tr_plot_view *view)
{
    size_t first = path->rows ? path->rows - 1 : 0;
    tr_vec3 ends[2] = {0};
    tr_color colors[2] = {0};
    for (size_t row = first; row < view->samples->count; row++) {
        ends[0] = ends[1];
        colors[0] = colors[1];
        ends[1] = tr_mark_place(view, row);
        colors[1] = tr_mark_color(view, row);
        if (row == first || !tr_path_add_segment(path, ends, colors))
            continue;
        if (row >= MOST_EXACT_ROWS)
            merge_last_point(path, view->map.dimensions);
        else
            path->column_start = path->points.count - 1;
    }
    path->rows = view->samples->count;
}

static double span_of(const tr_axes_map *map, int axis)
{
    return map->range[axis].to - map->range[axis].from;
}

/* An arrow's middle is at its place. */
void tr_make_arrows(const tr_plot_view *view, tr_path *arrows)
{
    const tr_samples *field = view->samples;
    const tr_axes_map *map = &view->map;
    /* Lengths are measured in cells of the field's grid. With one place along an axis, a cell is like the others. */
    double cells[3] = {0}, shrink[3] = {0}, smallest = 0.5;
    for (int axis = 0; axis < map->dimensions; axis++)
        if (field->steps[axis])
            smallest = tr_min(smallest, field->least_step[axis] / span_of(map, axis));
    for (int axis = 0; axis < map->dimensions; axis++) {
        shrink[axis] = 1 / span_of(map, axis);
        cells[axis] = field->steps[axis] ? 1 / field->least_step[axis] : shrink[axis] / smallest;
    }
    tr_vec3 to_cells = {cells[0], cells[1], cells[2]}, to_unit_box = {shrink[0], shrink[1], shrink[2]};
    double reference = reference_length(field, to_cells);
    for (size_t row = 0, rows = tr_drawn_rows(view); row < rows; row++) {
        tr_vec3 place = tr_mark_place(view, row), vector = tr_sample_vector(field, TR_COLUMN_DX, row);
        double length = tr_length(tr_mul(vector, to_cells));
        if (!tr_in_unit_box(place) || !(length > 0) || !isfinite(length))
            continue;
        double factor = ARROW_SHARE * tr_drawn_share(view, row) / tr_max(length, reference);
        tr_vec3 half = tr_scale(tr_mul(vector, to_unit_box), factor / 2);
        tr_vec3 tail = tr_sub(place, half), tip = tr_add(place, half);
        if (!clip_end(&tail, tip) || !clip_end(&tip, tail))
            continue;
        add_point(arrows, tail, tr_mark_color(view, row));
        add_point(arrows, tip, tr_mark_color(view, row));
    }
}

static double height_of(const tr_bar *bar, tr_vec3 up)
{
    return tr_dot(tr_sub(bar->box.max, bar->box.min), up);
}

void tr_make_bars(const tr_plot_view *view, tr_bars *bars)
{
    bool is_flat = view->map.dimensions == 2;
    size_t across = is_flat ? BAR_COLUMNS : BAR_CELLS, cells = is_flat ? across : across * across;
    double halves[2] = {0};
    for (int axis = 0; axis < view->map.dimensions - 1; axis++)
        halves[axis] =
            tr_max(BAR_SHARE * tr_bar_spacing(view->samples, axis) / span_of(&view->map, axis), 1 / (double)across) / 2;
    halves[0] /= view->group_size;
    tr_vec3 aside = {halves[0] * (2 * view->rank + 1 - view->group_size), 0, 0};
    tr_vec3 up = is_flat ? TR_AXIS_Y : TR_AXIS_Z, level = tr_sub(TR_ONES, up), half = {halves[0], halves[1], 0};
    double zero = tr_clamp(tr_dot(tr_axes_fraction(&view->map, TR_ZERO), up), 0, 1);
    /* For each cell, one more than the indices of its bars above and below 0. */
    size_t *taken = !is_flat || view->samples->count > cells ? tr_alloc(2 * cells, sizeof *taken) : NULL;
    for (size_t row = 0, rows = tr_drawn_rows(view); row < rows; row++) {
        tr_vec3 place = tr_mark_place(view, row), foot = tr_add(tr_mul(place, level), aside);
        if (!tr_finite(place))
            continue;
        double top = zero + (tr_clamp(tr_dot(place, up), 0, 1) - zero) * tr_drawn_share(view, row);
        tr_bar bar = {{into_unit_box(tr_add_scaled(tr_sub(foot, half), up, tr_min(zero, top))),
                       into_unit_box(tr_add_scaled(tr_add(foot, half), up, tr_max(zero, top)))},
                      tr_mark_color(view, row)};
        tr_vec3 size = tr_sub(bar.box.max, bar.box.min), cell = tr_scale(into_unit_box(foot), (double)across - 1e-6);
        if (!(size.x > 0 && size.y > 0 && (is_flat || size.z > 0)))
            continue;
        size_t *rival = taken ? &taken[2 * ((size_t)cell.y * across + (size_t)cell.x) + (top < zero)] : NULL;
        if (!rival || !*rival) {
            TR_PUSH(*bars, bar);
            if (rival)
                *rival = bars->count;
            continue;
        }
        /* It takes the width of both, or stripes would show between the cells. */
        tr_bar *kept = &bars->items[*rival - 1];
        *kept = (tr_bar){tr_box_join(kept->box, bar.box),
                         height_of(&bar, up) > height_of(kept, up) ? bar.color : kept->color};
    }
    free(taken);
}

tr_affine tr_marks_frame(const tr_plot_view *view)
{
    tr_affine frame = tr_axes_unit_box(&view->map);
    if (view->map.dimensions == 2)
        frame.z = TR_AXIS_Z;
    return frame;
}

static tr_box with_point(tr_box box, tr_vec3 point)
{
    return tr_in_unit_box(point) ? tr_box_join(box, (tr_box){point, point}) : box;
}

static tr_box bounds_of_marks(const tr_plot_view *view)
{
    tr_box bounds = TR_EMPTY_BOX, data = tr_samples_bounds(view->samples);
    tr_mark_type type = tr_mark_type_of(view);
    tr_box all = {tr_axes_fraction(&view->map, data.min), tr_axes_fraction(&view->map, data.max)};
    if (view->map.dimensions == 2)
        all.min.z = all.max.z = 0;
    if (type != TR_ARROW_MARKS && type != TR_BAR_MARKS && tr_in_unit_box(all.min) && tr_in_unit_box(all.max))
        return all;
    tr_path path = {0};
    tr_bars bars = {0};
    if (type == TR_PATH_MARKS) {
        tr_path_extend(&path, view);
    } else if (type == TR_ARROW_MARKS) {
        tr_make_arrows(view, &path);
    } else if (type == TR_BAR_MARKS) {
        tr_make_bars(view, &bars);
    } else if (type == TR_DOT_MARKS) {
        for (size_t row = 0; row < view->samples->count; row++)
            bounds = with_point(bounds, tr_mark_place(view, row));
    } else {
        tr_geometry *surface = tr_surface_geometry(view);
        bounds = surface->bounds;
        tr_geometry_release(surface);
    }
    TR_EACH (point, path.points)
        bounds = with_point(bounds, *point);
    TR_EACH (bar, bars)
        bounds = tr_box_join(bounds, bar->box);
    tr_path_free(&path);
    free(bars.items);
    return bounds;
}

tr_box tr_plot_bounds(const tr_world *world, tr_node node)
{
    tr_plot_view view;
    if (!tr_plot_view_of(world, node, &view) || view.map.is_on_screen)
        return TR_EMPTY_BOX;
    view.drawn = 1;
    tr_affine frame = tr_marks_frame(&view);
    tr_box bounds = bounds_of_marks(&view);
    return tr_box_is_empty(bounds) ? bounds : tr_box_transformed(bounds, &frame);
}
