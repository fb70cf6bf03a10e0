/* Reads a table, or a list of points, into samples. No cell is ever evaluated. */
#pragma once

#include "scene/plots/samples.h"
#include "script/binding/convert.h"

typedef struct {
    Tcl_Obj *names[TR_COLUMN_COUNT]; /* the table's column for each of the samples'; NULL where none was asked for */
    int dimensions;                  /* of the axes */
    const tr_sample_column *known_categories[3]; /* on each axis, from its other plots, whose order is kept; or NULL */
} tr_table_request;

/* New, finished samples, or NULL. They have a z column if the axes are 3D. */
tr_samples *tr_samples_of_table(tr_script *script, Tcl_Obj *table, const tr_table_request *request, tr_error *err);

/* The value that stands for `word` in a column of categories, to which it is added if it is new. */
bool tr_category_value(tr_sample_column *column, const char *word, double *value, tr_error *err);

/* Gives a column that has no categories a copy of another's. `from` may be NULL. */
void tr_copy_categories(tr_sample_column *to, const tr_sample_column *from);
