/* The component of axes, and where they put their data. */
#include "scene/plots/axes.h"

#include "scene/component.h"
#include "scene/plots/formula.h"
#include "scene/plots/plot.h"

#include <string.h>

/* What `auto` shows of an axis on which no plot has data. */
static const tr_range EMPTY_RANGE = {-5, 5};

/* The lengths of the axes where a unit is not a metre and there is no -box. */
static const tr_vec3 SCREEN_BOX[] = {{3.6, 2.1}, {3, 3, 2}}, WORLD_BOX[] = {{8, 5}, {6, 6, 4}};

/* With a unit to a metre, axes outside these lengths would not show between a camera's usual -near and -far. */
static const double SHORTEST = 1e-2, LONGEST = 5e3, FURTHEST = 1e9;

/* An `auto` range is not chosen by the script, so it may make one axis at most this many times as long as another. */
static const double MOST_ELONGATION = 10;

/* In 2D and in 3D. */
static const tr_axes_margins MARGINS[2] = {{3.4, 1.4, 3.4, 2.3}, {3.5, 3.5, 3, 2}};

/* Where 3D axes on the screen are seen from, in degrees. */
static const double AZIMUTH = 30, ELEVATION = 25;

const tr_component TR_AXES_DESCRIPTOR = {sizeof(tr_axes_settings), .flags = TR_LISTED};

const tr_axes_settings *tr_node_axes(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_AXES_COMPONENT);
}

bool tr_node_is_axes_in_world(const tr_world *world, tr_node node)
{
    return tr_node_axes(world, node) && !tr_node_is_on_screen(world, node);
}

const tr_nodes *tr_world_axes(const tr_world *world)
{
    return tr_component_members(world, TR_AXES_COMPONENT);
}

static double along(tr_vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static bool is_auto(tr_vec3 range)
{
    return range.x == 0 && range.y == 0;
}

const tr_sample_column *tr_axis_column(const tr_world *world, tr_node axes, int axis)
{
    const tr_sample_column *best = NULL;
    TR_EACH_CHILD (part, world, axes) {
        const tr_plot *plot = tr_node_plot(world, part);
        const tr_sample_column *column = plot && plot->samples ? tr_samples_column(plot->samples, axis) : NULL;
        if (column && (!best || column->categories.count > best->categories.count))
            best = column;
    }
    return best;
}

/* The heading that all its plots of tables share on that axis, or NULL. */
static const char *shared_heading(const tr_world *world, tr_node axes, int axis)
{
    const char *shared = NULL;
    TR_EACH_CHILD (part, world, axes) {
        const tr_plot *plot = tr_node_plot(world, part);
        const char *name = plot && plot->samples ? tr_samples_column(plot->samples, axis)->name : NULL;
        if (name && shared && strcmp(name, shared) != 0)
            return NULL;
        shared = name ? name : shared;
    }
    return shared;
}

tr_text tr_axis_title(const tr_world *world, tr_node axes, int axis)
{
    tr_text titles = tr_node_axes(world, axes)->titles;
    const char *line = titles.size ? titles.bytes : NULL;
    for (int i = 0; i < axis && line; i++) {
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    if (line)
        return (tr_text){line, strcspn(line, "\n")};
    const char *heading = shared_heading(world, axes, axis);
    return heading ? (tr_text){heading, strlen(heading)} : TR_NO_TEXT;
}

static tr_range range_of_data(const tr_world *world, tr_node axes, int axis)
{
    tr_box all = TR_EMPTY_BOX;
    TR_EACH_CHILD (part, world, axes)
        if (tr_node_plot(world, part))
            all = tr_box_join(all, tr_plot_data_extent(world, part));
    double low = along(all.min, axis), high = along(all.max, axis);
    const tr_sample_column *column = tr_axis_column(world, axes, axis);
    if (column && column->categories.count)
        return (tr_range){-0.5, (double)column->categories.count - 0.5};
    return low <= high ? tr_range_around(tr_clamp(low, -TR_MAX_AXIS_VALUE, TR_MAX_AXIS_VALUE),
                                         tr_clamp(high, -TR_MAX_AXIS_VALUE, TR_MAX_AXIS_VALUE))
                       : EMPTY_RANGE;
}

/* A replica may be told any three numbers, and an animation passes through others. */
static tr_range range_of(const tr_world *world, tr_node axes, int axis)
{
    tr_vec3 given = tr_node_axes(world, axes)->ranges[axis];
    if (is_auto(given))
        return range_of_data(world, axes, axis);
    return tr_range_widened((tr_range){tr_min(given.x, given.y), tr_max(given.x, given.y), tr_max(given.z, 0)});
}

static bool fits_in_metres(const tr_axes_map *map, const tr_axes_settings *settings)
{
    double shortest = INFINITY, longest = 0;
    bool has_auto = false;
    for (int axis = 0; axis < map->dimensions; axis++) {
        tr_range range = map->range[axis];
        if (along(settings->box, axis) > 0)
            continue;
        if (fabs(range.from) > FURTHEST)
            return false;
        shortest = tr_min(shortest, range.to - range.from);
        longest = tr_max(longest, range.to - range.from);
        has_auto |= is_auto(settings->ranges[axis]);
    }
    return shortest >= SHORTEST && longest <= LONGEST && !(has_auto && longest > MOST_ELONGATION * shortest);
}

tr_axes_map tr_axes_map_of(const tr_world *world, tr_node axes)
{
    const tr_axes_settings *settings = tr_node_axes(world, axes);
    tr_axes_map map = {.range[2] = {-1, 1},
                       .dimensions = settings->ranges[2].z < 0 ? 2 : 3,
                       .is_on_screen = tr_node_is_on_screen(world, axes)};
    for (int axis = 0; axis < map.dimensions; axis++)
        map.range[axis] = range_of(world, axes, axis);
    bool is_metric = !map.is_on_screen && fits_in_metres(&map, settings);
    const tr_vec3 *boxes = map.is_on_screen ? SCREEN_BOX : WORLD_BOX, usual = boxes[map.dimensions - 2];
    for (int axis = 0; axis < map.dimensions; axis++) {
        tr_range range = map.range[axis];
        double span = range.to - range.from, given = along(settings->box, axis);
        map.length[axis] = given > 0 ? given : is_metric ? span : along(usual, axis);
        /* A scaled range that does not reach 0 begins or ends at the origin, or a plot of years would be far away. */
        map.start[axis] = given == 0 && is_metric ? range.from : tr_clamp(range.from / span, -1, 0) * map.length[axis];
    }
    return map;
}

tr_vec3 tr_axes_fraction(const tr_axes_map *map, tr_vec3 data)
{
    const tr_range *r = map->range;
    return (tr_vec3){(data.x - r[0].from) / (r[0].to - r[0].from), (data.y - r[1].from) / (r[1].to - r[1].from),
                     (data.z - r[2].from) / (r[2].to - r[2].from)};
}

tr_affine tr_axes_unit_box(const tr_axes_map *map)
{
    const double *start = map->start, *length = map->length;
    if (map->dimensions == 2)
        return (tr_affine){{length[0], 0, 0}, {0, length[1], 0}, TR_ZERO, {start[0], start[1], 0}};
    return (tr_affine){{length[0], 0, 0}, {0, 0, -length[1]}, {0, length[2], 0}, {start[0], start[2], -start[1]}};
}

tr_vec3 tr_axes_point(const tr_axes_map *map, tr_vec3 data)
{
    tr_affine unit_box = tr_axes_unit_box(map);
    return tr_affine_point(&unit_box, tr_axes_fraction(map, data));
}

tr_box tr_axes_box(const tr_axes_map *map)
{
    tr_affine unit_box = tr_axes_unit_box(map);
    return tr_box_transformed((tr_box){TR_ZERO, TR_ONES}, &unit_box);
}

tr_box tr_axes_bounds(const tr_world *world, tr_node axes)
{
    tr_axes_map map = tr_axes_map_of(world, axes);
    return tr_axes_box(&map);
}

/* Of the ranges alone. For 3D axes it is what they sweep as they turn, so that turning does not move them. */
static tr_extent inner_extent(const tr_axes_map *map)
{
    if (map->dimensions == 2)
        return (tr_extent){map->length[0], map->length[1]};
    double diagonal = hypot(map->length[0], map->length[1]), elevation = tr_radians(ELEVATION);
    return (tr_extent){diagonal, diagonal * sin(elevation) + map->length[2] * cos(elevation)};
}

/* How many ems taller than a line of text that title is, as a fraction or a matrix may be. */
static double extra_title_height(const tr_world *world, tr_node axes, int axis)
{
    const tr_formula_morph *formula = tr_axes_title_formula(world, axes, axis);
    return formula ? tr_max(tr_formula_morph_extent(formula, 1).height - 1, 0) * TR_AXIS_TITLE_SIZE : 0;
}

tr_axes_margins tr_axes_margins_of(const tr_world *world, tr_node axes)
{
    int upright = tr_node_axes(world, axes)->ranges[2].z < 0 ? 1 : 2;
    tr_axes_margins margins = MARGINS[upright - 1];
    margins.top += extra_title_height(world, axes, upright);
    margins.bottom += tr_max(extra_title_height(world, axes, 0), extra_title_height(world, axes, upright - 1));
    return margins;
}

tr_extent tr_axes_extent(const tr_world *world, tr_node axes)
{
    tr_axes_map map = tr_axes_map_of(world, axes);
    tr_axes_margins margins = tr_axes_margins_of(world, axes);
    tr_extent inner = inner_extent(&map);
    double em = tr_node_sign(world, axes)->size;
    return (tr_extent){inner.width + (margins.left + margins.right) * em,
                       inner.height + (margins.bottom + margins.top) * em};
}

static tr_affine turned(double yaw, double pitch)
{
    double a = tr_radians(yaw), e = tr_radians(pitch);
    return (tr_affine){
        {cos(a), sin(a) * sin(e), -sin(a) * cos(e)}, {0, cos(e), sin(e)}, {sin(a), -cos(a) * sin(e), cos(a) * cos(e)}};
}

tr_affine tr_axes_screen_frame(const tr_world *world, tr_node axes)
{
    tr_axes_map map = tr_axes_map_of(world, axes);
    tr_axes_margins margins = tr_axes_margins_of(world, axes);
    tr_angles angles = tr_node_angles(world, axes);
    tr_affine frame = map.dimensions == 2 ? TR_IDENTITY : turned(angles.yaw - AZIMUTH, angles.pitch + ELEVATION);
    double em = tr_node_sign(world, axes)->size;
    tr_box box = tr_axes_box(&map);
    tr_vec3 middle = {(margins.left - margins.right) * em / 2, (margins.bottom - margins.top) * em / 2, 0};
    frame.origin = tr_sub(middle, tr_affine_vector(&frame, tr_scale(tr_add(box.min, box.max), 0.5)));
    tr_vec3 scale = tr_abs(tr_node_pose(world, axes)->scale);
    return tr_affine_mul(&(tr_affine){{scale.x, 0, 0}, {0, scale.y, 0}, TR_AXIS_Z}, &frame);
}
