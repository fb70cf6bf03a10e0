/* Commands that plot data, and add to it. */
#include "scene/plots/axes.h"
#include "scene/plots/plot.h"
#include "script/binding/command.h"
#include "script/plots/data_table.h"

/* Each plot begins with the categories that the axis has already, so the longest list holds them all. */
static const tr_sample_column *categories_on(const tr_world *world, tr_node axes, tr_column_id id)
{
    const tr_sample_column *longest = NULL;
    TR_EACH_CHILD (part, world, axes) {
        const tr_plot *plot = tr_node_plot(world, part);
        const tr_sample_column *column = plot && plot->samples ? tr_samples_column(plot->samples, id) : NULL;
        if (column && column->categories.count > (longest ? longest->categories.count : 0))
            longest = column;
    }
    return longest;
}

static bool plot_points(tr_call *call)
{
    tr_node axes = call->arg[0].value.node;
    tr_table_request request = {
        {call->arg[2].word, call->arg[3].word,
         call->arg[4].word, [TR_COLUMN_COLOR] = call->arg[5].word, [TR_COLUMN_SIZE] = call->arg[6].word},
        tr_axes_map_of(call->world, axes).dimensions};
    if (request.names[TR_COLUMN_Z] && request.dimensions == 2)
        return tr_fail(&call->err, TR_VALUE, "-z needs 3D axes: give CreateAxes a -z, such as `-z auto`");
    for (tr_column_id id = TR_COLUMN_X; id <= TR_COLUMN_Z; id++)
        request.known_categories[id] = categories_on(call->world, axes, id);
    tr_samples *samples = tr_samples_of_table(call->script, call->arg[1].word, &request, &call->err);
    tr_node plot = samples ? tr_plot_create(call->world, axes, &call->err) : TR_WORLD;
    if (plot)
        tr_plot_set_samples(call->world, plot, NULL, samples);
    tr_samples_release(samples);
    return tr_finish_making(call, plot);
}

static const tr_samples *points_of(tr_call *call)
{
    const tr_samples *samples = tr_node_plot(call->world, call->node)->samples;
    if (samples && samples->form == TR_POINT_SAMPLES)
        return samples;
    tr_error_set(&call->err, TR_OBJECT, "that plot shows a formula; only one from PlotPoints has points of its own");
    return NULL;
}

static void replace_points(tr_call *call, tr_samples *samples)
{
    tr_plot_set_samples(call->world, call->node, NULL, samples);
    tr_samples_release(samples);
}

/* Of the first `count` rows, with all the names and categories. */
static tr_samples *copy_points(const tr_samples *samples, size_t count)
{
    tr_samples *copy = tr_samples_create(TR_POINT_SAMPLES, samples->columns, count);
    for (tr_column_id id = 0; id < TR_COLUMN_COUNT; id++) {
        tr_sample_column *from = tr_samples_column(samples, id), *to = tr_samples_column(copy, id);
        if (from->values)
            memcpy(to->values, from->values, count * sizeof(double));
        to->name = from->name ? tr_copy_text(from->name) : NULL;
        tr_copy_categories(to, from);
    }
    tr_samples_finish(copy);
    return copy;
}

static bool has_category(const tr_sample_column *column, const char *word)
{
    TR_EACH (category, column->categories)
        if (strcmp(*category, word) == 0)
            return true;
    return false;
}

/* Sets `word` instead of `number` for a category. A plot's first point decides which an axis takes. */
static bool read_coordinate(tr_call *call, const tr_samples *samples, tr_column_id id, double *number,
                            const char **word)
{
    Tcl_Obj *given = call->arg[1 + id].word;
    const tr_sample_column *column = tr_samples_column(samples, id);
    if (!column->categories.count && tr_number_of(call->script, given, number) && fabs(*number) <= TR_MAX_AXIS_VALUE)
        return true;
    const char *text = tr_text_of(call->script, given).bytes;
    double unbounded;
    bool is_number = !column->categories.count && Tcl_GetDoubleFromObj(NULL, given, &unbounded) == TCL_OK;
    *number = NAN;
    if (!*text || is_number || strcmp(text, "NaN") == 0)
        return true;
    *word = text;
    if (column->categories.count || !samples->count)
        return true;
    tr_error_set(&call->err, TR_VALUE, "%c must be a number like the plot's others, or empty for a gap", "xyz"[id]);
    tr_error_append_word(call->script, &call->err, given);
    return false;
}

static bool add_plot_point(tr_call *call)
{
    const tr_samples *samples = points_of(call);
    if (!samples)
        return false;
    if (samples->count == TR_MAX_SAMPLES)
        return tr_fail(&call->err, TR_LIMIT, "a plot may have at most %d points", TR_MAX_SAMPLES);
    if (call->arg[3].word && !(samples->columns >> TR_COLUMN_Z & 1))
        return tr_fail(&call->err, TR_VALUE, "the plot was made in 2D axes, so its points have no z");
    double row[TR_COLUMN_COUNT] = {[TR_COLUMN_COLOR] = NAN, [TR_COLUMN_SIZE] = NAN};
    const char *words[3] = {0};
    for (tr_column_id id = TR_COLUMN_X; id <= TR_COLUMN_Z; id++)
        if (call->arg[1 + id].word && !read_coordinate(call, samples, id, &row[id], &words[id]))
            return false;
    /* Samples are shared with clones and with what is being sent to visitors, so a new word goes into a copy. */
    tr_samples *copy = NULL;
    for (tr_column_id id = TR_COLUMN_X; id <= TR_COLUMN_Z; id++) {
        if (!words[id])
            continue;
        if (!copy && !has_category(tr_samples_column(samples, id), words[id]))
            samples = copy = copy_points(samples, samples->count);
        tr_sample_column *column = tr_samples_column(samples, id);
        if (!column->categories.count)
            tr_copy_categories(column, categories_on(call->world, tr_node_parent(call->world, call->node), id));
        if (!tr_category_value(column, words[id], &row[id], &call->err)) {
            tr_samples_release(copy);
            return false;
        }
    }
    replace_points(call, tr_samples_append(samples, row));
    tr_samples_release(copy);
    return true;
}

static bool clear_plot(tr_call *call)
{
    replace_points(call, copy_points(points_of(call), 0));
    return true;
}

static bool has_points(tr_call *call)
{
    return points_of(call);
}

// clang-format off
const tr_command TR_DATA_PLOT_COMMANDS[] = {
    {"PlotPoints", plot_points, "axes:axes table:word -x:word -y:word -z:word -colorby:word -sizeby:word", TR_PROPERTIES,
     "Plots the rows of a table, as `LoadTable` gives it, or a list of points, which may be empty. The options name "
     "columns; without them it takes those named x, y and z, or else the first ones. An empty cell is a gap, and a "
     "column of words holds categories. `-as` chooses dots, a line or bars.",
     "PlotPoints [CreateAxes] {year {2021 2022 2023} rain {610 540 700}} -x year -y rain -as bars"},
    {"AddPlotPoint", add_plot_point, "plot:plot x:word y:word ?z:word", TR_FOR_EACH,
     "Adds a point to a plot from `PlotPoints`. An empty coordinate makes a gap, and a word is a category.",
     "AddPlotPoint [PlotPoints [CreateAxes] {} -as line] 1 0.5"},
    {"ClearPlot", clear_plot, "plot:plots", TR_FOR_EACH,
     "Takes all the points out of a plot from `PlotPoints`.",
     "ClearPlot [PlotPoints [CreateAxes] {{1 2} {3 4}}]", .check = has_points},
    {0},
};
// clang-format on
