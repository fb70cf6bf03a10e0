#include "scene/plots/plot.h"

#include "scene/component.h"

static tr_plot *plot_of(const tr_world *world, tr_node node)
{
    return tr_component_row(world, node, TR_PLOT_COMPONENT);
}

static void retain_samples(tr_world *world, tr_node node, void *row)
{
    tr_plot *plot = row;
    tr_samples_retain(plot->samples);
    tr_samples_retain(plot->start);
    tr_samples_retain(plot->mixed);
}

static void forget_mix(tr_world *world, tr_node node, void *row)
{
    tr_plot *plot = row;
    tr_samples_release(plot->mixed);
    plot->mixed = NULL;
}

static void release_samples(tr_world *world, tr_node node, void *row)
{
    tr_plot *plot = row;
    tr_samples_release(plot->samples);
    tr_samples_release(plot->start);
    forget_mix(world, node, row);
}

const tr_component TR_PLOT_DESCRIPTOR = {sizeof(tr_plot), .flags = TR_LISTED, .copy = retain_samples,
                                         .changed = forget_mix, .release = release_samples};

const tr_plot *tr_node_plot(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_PLOT_COMPONENT);
}

const tr_nodes *tr_world_plots(const tr_world *world)
{
    return tr_component_members(world, TR_PLOT_COMPONENT);
}

static tr_color least_used_color(const tr_world *world, tr_node axes)
{
    tr_color background = world->settings.background;
    size_t uses[TR_PALETTE_SIZE] = {0}, best = 0;
    TR_EACH_CHILD (part, world, axes) {
        tr_color used = tr_node_material(world, part)->values.diffuse;
        for (size_t i = 0; i < TR_PALETTE_SIZE && tr_node_plot(world, part); i++) {
            tr_color color = tr_palette_color(i, background);
            uses[i] += used.r == color.r && used.g == color.g && used.b == color.b;
        }
    }
    for (size_t i = 1; i < TR_PALETTE_SIZE; i++)
        if (uses[i] < uses[best])
            best = i;
    return tr_palette_color(best, background);
}

tr_node tr_plot_create(tr_world *world, tr_node axes, tr_error *err)
{
    tr_color color = least_used_color(world, axes);
    tr_node node = tr_node_create(world, TR_PLOT, NULL, err);
    if (node) {
        tr_node_place(world, node, axes, NULL);
        tr_node_set_material_field(world, node, TR_DIFFUSE, &color);
    }
    return node;
}

void tr_plot_set_samples(tr_world *world, tr_node node, tr_samples *start, tr_samples *samples)
{
    tr_plot *plot = plot_of(world, node), old = *plot; /* released last, because the new ones may be borrowed from it */
    plot->samples = tr_samples_retain(samples);
    plot->start = tr_samples_match(start, samples) ? tr_samples_retain(start) : NULL;
    plot->mixed = NULL;
    release_samples(world, node, &old);
    tr_journal_note(world, node, TR_CHANGED(TR_SAMPLES_BIT));
}

tr_samples *tr_plot_shown(const tr_world *world, tr_node node)
{
    tr_plot *plot = plot_of(world, node);
    if (!plot->start || plot->blend == 1)
        return plot->samples;
    if (plot->blend == 0)
        return plot->start;
    if (!plot->mixed)
        plot->mixed = tr_samples_mix(plot->start, plot->samples, plot->blend);
    return plot->mixed;
}

bool tr_plot_has_bars(const tr_plot *plot)
{
    return plot->samples && plot->samples->form == TR_POINT_SAMPLES && plot->style == TR_AS_BARS;
}

double tr_bar_spacing(const tr_samples *samples, int axis)
{
    if (!samples->steps[axis])
        return 1;
    /* Unsorted rows may lie closer together than any two in a row do. On a grid, places repeat. */
    double even = (samples->ranges[axis].max - samples->ranges[axis].min) / (double)samples->steps[axis];
    bool is_grid = samples->columns >> TR_COLUMN_Z & 1;
    return is_grid || !(even > 0) ? samples->least_step[axis] : tr_min(samples->least_step[axis], even);
}

tr_box tr_plot_data_extent(const tr_world *world, tr_node node)
{
    const tr_plot *plot = plot_of(world, node);
    if (!plot->samples)
        return TR_EMPTY_BOX;
    tr_interval extent[3];
    for (int axis = 0; axis < 3; axis++) {
        extent[axis] = plot->samples->extent[axis];
        if (plot->start && plot->blend < 1)
            extent[axis] = tr_interval_join(extent[axis], plot->start->extent[axis]);
    }
    if (tr_plot_has_bars(plot) && extent[0].min <= extent[0].max) {
        int up = plot->samples->columns >> TR_COLUMN_Z & 1 ? 2 : 1;
        extent[up] = tr_interval_join(extent[up], (tr_interval){0, 0});
        for (int axis = 0; axis < up; axis++) {
            double room = tr_bar_spacing(plot->samples, axis) / 2;
            extent[axis] = (tr_interval){extent[axis].min - room, extent[axis].max + room};
        }
    }
    return (tr_box){{extent[0].min, extent[1].min, extent[2].min}, {extent[0].max, extent[1].max, extent[2].max}};
}

tr_colormap tr_plot_colormap(const tr_plot *plot)
{
    const tr_sample_column *column = plot->samples ? tr_samples_column(plot->samples, TR_COLUMN_COLOR) : NULL;
    if (column && column->categories.count)
        return TR_NO_COLORMAP;
    return column && column->values && !plot->colormap ? TR_VIRIDIS : (tr_colormap)plot->colormap;
}

double tr_plot_dot_width(const tr_plot *plot, const tr_samples *samples, double size)
{
    /* The more dots there are, the smaller they get, so that a cloud keeps its shape. They shrink in steps too
     * small to see, so that one more seldom changes the others. */
    double doublings = floor(4 * log2((double)(samples->count + 1) / 100)) / 4;
    double width = plot->width * tr_clamp(4 * exp2(-doublings / 4), 0.5, 4);
    tr_interval sizes = samples->ranges[TR_COLUMN_SIZE];
    if (!(sizes.min < sizes.max))
        return width;
    double zero = tr_min(sizes.min, 0), share = isfinite(size) ? (size - zero) / (sizes.max - zero) : 0;
    return width * tr_max(2.5 * sqrt(tr_clamp(share, 0, 1)), 0.4);
}

tr_color tr_plot_color(const tr_world *world, tr_node node)
{
    const tr_material_values *material = &tr_node_material(world, node)->values;
    tr_color color = material->diffuse;
    color.a *= material->opacity;
    return color;
}
