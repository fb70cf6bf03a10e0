#include "script/plots/data_table.h"

#include "base/text.h"
#include "scene/plots/axes.h"

#include <strings.h>

static const char *const OPTIONS[TR_COLUMN_COUNT] = {
    "-x", "-y", "-z", [TR_COLUMN_COLOR] = "-colorby", [TR_COLUMN_SIZE] = "-sizeby"};

/* A column's cells. One that is only text is split into C strings, which cost far less than an object for each. */
typedef struct {
    Tcl_Obj **objects;
    const char **strings;
    Tcl_Size count;
} cells;

static bool split_cells(const tr_script *script, Tcl_Obj *list, cells *column)
{
    *column = (cells){0};
    if (list->typePtr == script->list_type)
        return Tcl_ListObjGetElements(NULL, list, &column->count, &column->objects) == TCL_OK;
    return Tcl_SplitList(NULL, Tcl_GetString(list), &column->count, &column->strings) == TCL_OK;
}

static const char *cell_text(const cells *column, Tcl_Size row)
{
    return column->objects ? Tcl_GetString(column->objects[row]) : column->strings[row];
}

static bool cell_number(const tr_script *script, const cells *column, Tcl_Size row, double *number)
{
    return column->objects ? tr_number_of(script, column->objects[row], number)
                           : tr_parse_decimal(column->strings[row], number);
}

/* What statistics programs and spreadsheets write among numbers where they have none. */
static bool means_no_number(const char *text)
{
    static const char *const WORDS[] = {"", "-", "NA", "N/A", "#N/A", "NaN", "null", "Inf", "-Inf"};
    for (size_t i = 0; i < TR_COUNT(WORDS); i++)
        if (strcasecmp(text, WORDS[i]) == 0)
            return true;
    return false;
}

bool tr_category_value(tr_sample_column *column, const char *word, double *value, tr_error *err)
{
    size_t index = 0;
    while (index < column->categories.count && strcmp(column->categories.items[index], word) != 0)
        index++;
    if (index == TR_MAX_CATEGORIES)
        return tr_fail(err, TR_LIMIT, "a column of words may have at most %d different ones, and \"%.60s\" is one more",
                       TR_MAX_CATEGORIES, word);
    if (index == column->categories.count)
        TR_PUSH(column->categories, tr_copy_text(word));
    *value = (double)index;
    return true;
}

void tr_copy_categories(tr_sample_column *to, const tr_sample_column *from)
{
    for (size_t i = 0; from && i < from->categories.count; i++)
        TR_PUSH(to->categories, tr_copy_text(from->categories.items[i]));
}

static bool read_categories(tr_script *script, const cells *from, tr_sample_column *to, tr_error *err)
{
    Tcl_HashTable first_rows; /* for each word, the value of the row in which it first came */
    Tcl_InitHashTable(&first_rows, TCL_STRING_KEYS);
    bool ok = true;
    for (Tcl_Size row = 0; ok && row < from->count; row++) {
        const char *text = cell_text(from, row);
        int is_new;
        Tcl_HashEntry *entry = Tcl_CreateHashEntry(&first_rows, text, &is_new);
        if (!is_new) {
            to->values[row] = *(double *)Tcl_GetHashValue(entry);
            continue;
        }
        Tcl_SetHashValue(entry, &to->values[row]);
        Tcl_Obj *word = tr_keep(Tcl_NewStringObj(text, -1));
        to->values[row] = NAN;
        ok = !*text || tr_category_value(to, tr_text_of(script, word).bytes, &to->values[row], err);
        tr_drop(word);
    }
    Tcl_DeleteHashTable(&first_rows);
    return ok;
}

static bool fail_at_cell(tr_script *script, const cells *column, Tcl_Size row, const char *wanted, tr_error *err)
{
    tr_error_set(err, TR_VALUE, "row %ld must be %s", (long)row + 1, wanted);
    Tcl_Obj *cell = tr_keep(Tcl_NewStringObj(cell_text(column, row), -1));
    tr_error_append_word(script, err, cell);
    tr_drop(cell);
    return false;
}

/* A column that is mostly words holds categories. A word among numbers is more likely a slip, so it is an error. */
static bool read_column(tr_script *script, const cells *from, tr_samples *samples, tr_column_id id,
                        const tr_sample_column *known, tr_error *err)
{
    tr_sample_column *to = tr_samples_column(samples, id);
    Tcl_Size numbers = 0, words = 0, first_word = 0;
    for (Tcl_Size row = 0; row < from->count; row++) {
        if (cell_number(script, from, row, &to->values[row])) {
            if (fabs(to->values[row]) > TR_MAX_AXIS_VALUE)
                return fail_at_cell(script, from, row, "between -1e100 and 1e100", err);
            numbers++;
            continue;
        }
        to->values[row] = NAN;
        if (!means_no_number(cell_text(from, row)) && !words++)
            first_word = row;
    }
    if (!words)
        return true;
    if (id == TR_COLUMN_SIZE || numbers >= words)
        return fail_at_cell(script, from, first_word,
                            id == TR_COLUMN_SIZE ? "a number to size by" : "a number like the others, or empty", err);
    tr_copy_categories(to, known);
    return read_categories(script, from, to, err);
}

static tr_samples *create_samples(const tr_table_request *request, Tcl_Size count, tr_error *err)
{
    if (count > TR_MAX_SAMPLES) {
        tr_error_set(err, TR_LIMIT, "a plot may have at most %d points", TR_MAX_SAMPLES);
        return NULL;
    }
    unsigned columns = request->dimensions == 3 ? TR_COLUMNS_XYZ : TR_COLUMNS_XY;
    for (int id = 0; id < TR_COLUMN_COUNT; id++)
        columns |= (unsigned)(request->names[id] != NULL) << id;
    return tr_samples_create(TR_POINT_SAMPLES, columns, (size_t)count);
}

/* The index of that name in the table's list of names and columns, or -1. */
static Tcl_Size find_name(tr_list table, const char *name)
{
    for (Tcl_Size i = table.count - 2; i >= 0; i -= 2)
        if (strcmp(Tcl_GetString(table.items[i]), name) == 0)
            return i;
    return -1;
}

static bool fail_no_column(tr_script *script, tr_list table, tr_column_id id, Tcl_Obj *name, tr_error *err)
{
    enum { MOST_LISTED = 12 };
    tr_suggestion suggestion = {.word = tr_text_of(script, name).bytes};
    for (Tcl_Size i = 0; i < table.count; i += 2)
        tr_suggestion_offer(&suggestion, tr_text_of(script, table.items[i]).bytes);
    tr_error_set(err, TR_VALUE, "%s: the table has no column \"%.100s\"", OPTIONS[id], suggestion.word);
    tr_error_append_suggestion(err, suggestion.best);
    for (Tcl_Size i = 0; i < table.count && i < 2 * MOST_LISTED; i += 2)
        tr_error_append(err, "%s \"%.40s\"", i ? "," : "; it has", tr_text_of(script, table.items[i]).bytes);
    if (table.count > 2 * MOST_LISTED)
        tr_error_append(err, " and %ld more", (long)table.count / 2 - MOST_LISTED);
    return false;
}

static bool is_on_an_axis(const Tcl_Size chosen[TR_COLUMN_COUNT], Tcl_Size index)
{
    return chosen[TR_COLUMN_X] == index || chosen[TR_COLUMN_Y] == index || chosen[TR_COLUMN_Z] == index;
}

/* An axis that was given no column takes the one of its own name, or else the first that no other axis has. */
static bool choose_columns(tr_script *script, tr_list table, const tr_table_request *request,
                           Tcl_Size chosen[TR_COLUMN_COUNT], tr_error *err)
{
    for (tr_column_id id = 0; id < TR_COLUMN_COUNT; id++) {
        chosen[id] = request->names[id] ? find_name(table, Tcl_GetString(request->names[id])) : -1;
        if (request->names[id] && chosen[id] < 0)
            return fail_no_column(script, table, id, request->names[id], err);
    }
    for (int axis = 0; axis < request->dimensions; axis++) {
        Tcl_Size namesake = find_name(table, OPTIONS[axis] + 1);
        if (chosen[axis] < 0 && !is_on_an_axis(chosen, namesake))
            chosen[axis] = namesake;
    }
    for (int axis = 0; axis < request->dimensions; axis++)
        for (Tcl_Size i = 0; chosen[axis] < 0 && i < table.count; i += 2)
            if (!is_on_an_axis(chosen, i))
                chosen[axis] = i;
    return (chosen[TR_COLUMN_X] >= 0 && chosen[TR_COLUMN_Y] >= 0) ||
           tr_fail(err, TR_VALUE, "the table has only the column \"%.100s\", and a plot needs two",
                   tr_text_of(script, table.items[0]).bytes);
}

/* Makes the samples when it is given their first column. */
static bool add_column(tr_script *script, Tcl_Obj *list, tr_column_id id, const tr_table_request *request,
                       tr_samples **samples, tr_error *err)
{
    cells column;
    if (!split_cells(script, list, &column))
        return tr_fail(err, TR_VALUE, "it is not a list");
    if (!*samples)
        *samples = create_samples(request, column.count, err);
    bool ok = *samples &&
              ((size_t)column.count == (*samples)->count ||
               tr_fail(err, TR_VALUE, "it has %ld rows, but the column for x has %zu", (long)column.count,
                       (*samples)->count)) &&
              read_column(script, &column, *samples, id, id <= TR_COLUMN_Z ? request->known_categories[id] : NULL, err);
    if (column.strings)
        Tcl_Free((char *)column.strings);
    return ok;
}

static bool read_table(tr_script *script, tr_list table, const tr_table_request *request, tr_samples **samples,
                       tr_error *err)
{
    Tcl_Size chosen[TR_COLUMN_COUNT] = {0};
    if (!choose_columns(script, table, request, chosen, err))
        return false;
    for (tr_column_id id = 0; id < TR_COLUMN_COUNT; id++) {
        if (chosen[id] < 0)
            continue;
        const char *name = tr_text_of(script, table.items[chosen[id]]).bytes;
        if (!add_column(script, table.items[chosen[id] + 1], id, request, samples, err)) {
            tr_error_prepend(err, "column \"%.100s\": ", name);
            return false;
        }
        tr_samples_column(*samples, id)->name = tr_copy_text(name);
    }
    return true;
}

static bool read_point(const tr_script *script, Tcl_Obj *word, int dimensions, double point[3])
{
    tr_list numbers = tr_list_of(word);
    if (numbers.count < 2 || numbers.count > dimensions)
        return false;
    point[2] = 0;
    for (int axis = 0; axis < numbers.count; axis++) {
        if (tr_number_of(script, numbers.items[axis], &point[axis]) && fabs(point[axis]) <= TR_MAX_AXIS_VALUE)
            continue;
        if (*Tcl_GetString(numbers.items[axis]))
            return false;
        point[axis] = NAN;
    }
    return true;
}

static bool read_points(tr_script *script, tr_list points, const tr_table_request *request, tr_samples **samples,
                        tr_error *err)
{
    for (int id = 0; points.count && id < TR_COLUMN_COUNT; id++)
        if (request->names[id])
            return tr_fail(err, TR_VALUE, "%s names a column, but a list of points has none", OPTIONS[id]);
    *samples = create_samples(request, points.count, err);
    for (Tcl_Size row = 0; *samples && row < points.count; row++) {
        double point[3];
        if (!read_point(script, points.items[row], request->dimensions, point)) {
            tr_error_set(err, TR_VALUE, "point %ld must be %s", (long)row + 1,
                         request->dimensions == 3 ? "{x y z}" : "{x y}, since the axes are 2D");
            tr_error_append_word(script, err, points.items[row]);
            return false;
        }
        for (int axis = 0; axis < request->dimensions; axis++)
            tr_samples_column(*samples, (tr_column_id)axis)->values[row] = point[axis];
    }
    return *samples;
}

/* Such as {1 2 3 4}, which would pass for two columns, named 1 and 3. */
static bool is_flat_list(const tr_script *script, tr_list list)
{
    double number;
    for (Tcl_Size i = 0; i < list.count; i++)
        if (list.items[i]->typePtr == script->list_type && !list.items[i]->bytes
                ? tr_list_of(list.items[i]).count != 1
                : !tr_number_of(script, list.items[i], &number))
            return false;
    return true;
}

static bool read_either(tr_script *script, Tcl_Obj *word, const tr_table_request *request, tr_samples **samples,
                        tr_error *err)
{
    tr_list list;
    double point[3];
    bool is_list = Tcl_ListObjGetElements(NULL, word, &list.count, &list.items) == TCL_OK;
    if (is_list && (!list.count || read_point(script, list.items[0], 3, point)))
        return read_points(script, list, request, samples, err);
    bool has_names = request->names[TR_COLUMN_X] || request->names[TR_COLUMN_Y];
    if (is_list && list.count % 2 == 0 && (has_names || !is_flat_list(script, list)))
        return read_table(script, list, request, samples, err);
    tr_error_set(err, TR_VALUE,
                 "table must be a dict of columns, as LoadTable gives, or a list of points such as {{1 2} {3 4}}");
    tr_error_append_word(script, err, word);
    return false;
}

tr_samples *tr_samples_of_table(tr_script *script, Tcl_Obj *table, const tr_table_request *request, tr_error *err)
{
    tr_samples *samples = NULL;
    if (!read_either(script, table, request, &samples, err)) {
        tr_samples_release(samples);
        return NULL;
    }
    tr_samples_finish(samples);
    return samples;
}
