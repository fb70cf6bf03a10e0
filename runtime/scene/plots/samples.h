/* What a plot shows: rows of numbers in the coordinates of its data, kept by column and shared by reference count.
 * They are filled in once, finished, and then never changed. A row whose place is not finite is a gap. */
#pragma once

#include "base/memory.h"
#include "base/volume.h"

enum { TR_MAX_SAMPLES = 10000000, TR_MAX_CATEGORIES = 1000 };

typedef enum {
    TR_CURVE_SAMPLES,   /* each row is joined to the next */
    TR_SURFACE_SAMPLES, /* a grid, `across` rows at a time */
    TR_FIELD_SAMPLES,   /* a vector at each place */
    TR_POINT_SAMPLES,   /* data, shown as the plot's -as says */
    TR_SAMPLE_FORM_COUNT
} tr_sample_form;

typedef enum {
    TR_COLUMN_X,
    TR_COLUMN_Y,
    TR_COLUMN_Z,
    TR_COLUMN_DX, /* a field's vector */
    TR_COLUMN_DY,
    TR_COLUMN_DZ,
    TR_COLUMN_COLOR, /* -colorby */
    TR_COLUMN_SIZE,  /* -sizeby */
    TR_COLUMN_COUNT
} tr_column_id;

/* Sets of columns, a bit for each. */
enum { TR_COLUMNS_XY = 3, TR_COLUMNS_XYZ = 7, TR_COLUMNS_DXY = 3 << TR_COLUMN_DX, TR_COLUMNS_DXYZ = 7 << TR_COLUMN_DX };

typedef struct {
    double *values;              /* NULL for a column that is absent, which reads as 0. Appending moves them. */
    char *name;                  /* owned: its heading in the table, or NULL */
    TR_ARRAY(char *) categories; /* owned: for a column of words, the word that each value from 0 up stands for */
} tr_sample_column;

/* The rows of some samples, and of those that were made by appending to them. */
typedef struct {
    tr_sample_column columns[TR_COLUMN_COUNT];
    size_t count, capacity;
    uint32_t references;
} tr_sample_store;

/* Empty when `min` is above `max`. */
typedef struct {
    double min, max;
} tr_interval;

#define TR_EMPTY_INTERVAL ((tr_interval){INFINITY, -INFINITY})

static inline tr_interval tr_interval_join(tr_interval a, tr_interval b)
{
    return (tr_interval){tr_min(a.min, b.min), tr_max(a.max, b.max)};
}

typedef struct {
    tr_sample_form form;
    unsigned columns; /* always with x and y */
    size_t count;
    size_t across; /* for a surface; it divides `count` */
    tr_sample_store *store;
    uint32_t references;

    /* Set by finishing: */
    tr_interval ranges[TR_COLUMN_COUNT]; /* of the finite values in the rows that are not gaps */
    /* What `auto` ranges should hold: at first the ranges of x, y and z. Whoever makes the samples may then narrow one
     * to leave out poles, or empty one that came from the axes. */
    tr_interval extent[3];
    /* On each axis, how often a row's place differs from that of the row before, and by how little. It is the spacing
     * of a grid or of sorted data. */
    size_t steps[3];
    double least_step[3];
    uint64_t digest; /* of the form and the rows, however they were put together */
} tr_samples;

/* `count` rows of zeros, with one reference. Fill in the columns, and a surface's `across`, and then finish them. */
tr_samples *tr_samples_create(tr_sample_form form, unsigned columns, size_t count);
void tr_samples_finish(tr_samples *samples);

/* Retaining and releasing accept NULL. */
tr_samples *tr_samples_retain(tr_samples *samples);
void tr_samples_release(tr_samples *samples);

/* New, finished samples with one more row, which has a value for every column id. Not for a surface. The two share
 * their rows, so appending to the newest takes amortized constant time. The caller releases both. */
tr_samples *tr_samples_append(const tr_samples *samples, const double row[TR_COLUMN_COUNT]);

/* Whether `later` is known to start with the rows of `earlier`, since they share them. Accepts NULL. */
bool tr_samples_extend(const tr_samples *later, const tr_samples *earlier);

/* Whether they have the same form, columns and size, as the two ends of a morph must. Accepts NULL. */
bool tr_samples_match(const tr_samples *a, const tr_samples *b);

/* New samples, `share` of the way between two that match. A gap in either is a gap. */
tr_samples *tr_samples_mix(const tr_samples *from, const tr_samples *to, double share);

static inline tr_sample_column *tr_samples_column(const tr_samples *samples, tr_column_id id)
{
    return &samples->store->columns[id];
}

static inline double tr_sample_value(const tr_samples *samples, tr_column_id id, size_t row)
{
    const double *values = samples->store->columns[id].values;
    return values ? values[row] : 0;
}

/* Three columns from `first`, which is TR_COLUMN_X or TR_COLUMN_DX. */
static inline tr_vec3 tr_sample_vector(const tr_samples *samples, tr_column_id first, size_t row)
{
    return (tr_vec3){tr_sample_value(samples, first, row), tr_sample_value(samples, first + 1, row),
                     tr_sample_value(samples, first + 2, row)};
}

static inline tr_vec3 tr_sample_place(const tr_samples *samples, size_t row)
{
    return tr_sample_vector(samples, TR_COLUMN_X, row);
}

/* Round the places of the rows that are not gaps; empty if there are none. Accepts NULL. */
tr_box tr_samples_bounds(const tr_samples *samples);
