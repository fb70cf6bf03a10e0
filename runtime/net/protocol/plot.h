/* The items that carry a plot's samples, as docs/protocol-state.md describes them. All the numbers are permanent. */
#pragma once

#include "net/protocol/bytes.h"
#include "scene/plots/samples.h"

typedef enum {
    TR_PLOT_HEADER,    /* of new samples, which take effect once all their rows have come */
    TR_PLOT_ROWS,      /* the next block of those */
    TR_PLOT_APPEND,    /* a block to add to the samples that it shows */
    TR_PLOT_END_MORPH, /* it needs the start of its morph no longer */
    TR_PLOT_EMPTY,     /* it has no samples */
} tr_plot_item;

/* What new samples are to their plot. */
typedef enum { TR_SAMPLES_ALONE, TR_MORPH_START, TR_MORPH_END } tr_samples_role;

enum { TR_MOST_BLOCK_ROWS = 8192, TR_LONGEST_PLOT_WORD = 200 };

typedef struct {
    tr_samples_role role;
    tr_sample_form form;
    unsigned columns;
    size_t count, across;
    tr_interval extent[3];
    tr_reader words; /* the columns' names and categories */
} tr_samples_header;

void tr_put_samples_header(tr_buffer *out, const tr_samples *samples, tr_samples_role role);

/* False unless it describes samples that could be made. */
bool tr_get_samples_header(tr_reader in, tr_samples_header *header);

/* Unfinished, with names and categories, and rows of zeros. */
tr_samples *tr_samples_from_header(const tr_samples_header *header);

/* Exact if `spans` is NULL. Otherwise x, y and z are quantized, finely beside those lengths of their axes. */
void tr_put_sample_block(tr_buffer *out, const tr_samples *samples, size_t first, size_t count, const double *spans);

/* The value, or a gap if the column has categories and it stands for none. Whoever draws one uses it as an index. */
static inline double tr_checked_category(const tr_sample_column *column, double value)
{
    return !column->categories.count                                ? value
           : value >= 0 && value < (double)column->categories.count ? floor(value)
                                                                    : NAN;
}

/* How many rows the block holds; 0 if that is too many. */
size_t tr_sample_block_rows(tr_reader block);

/* Fills rows from `first` on. False, with those rows spoilt, if the block is malformed or does not fit. */
bool tr_get_sample_block(tr_reader block, tr_samples *samples, size_t first);
