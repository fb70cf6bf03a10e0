/* Reading elevation grids through GDAL, which sees only copies of files in its memory. */
#pragma once

#include "import/text/sample.h"

#include <gdal.h>

/* One grid being read. */
typedef struct {
    tr_import_job *job;
    tr_grid_format format;
    tr_bytes file; /* as GDAL is given it */
    GDALDatasetH dataset;
} tr_grid_reader;

/* The file's text as GDAL expects it, however it was saved. The caller frees `text` either way. */
bool tr_tidy_ascii_grid(tr_import_job *job, tr_bytes file, tr_buffer *text);
void tr_tidy_dem(tr_bytes file, tr_buffer *text);

typedef struct {
    double east, south; /* metres from one column, and one row, to the next; negative where they run the other way */
    double up;          /* metres in a unit of height */
    bool is_known;      /* or else the spacing is only a default */
} tr_grid_scale;

/* It may ask for side files. */
tr_grid_scale tr_read_grid_scale(const tr_grid_reader *reader);

/* Gives the job's model its grid, or fills its error. */
bool tr_read_grid_heights(const tr_grid_reader *reader);

/* Fills the job's error with what GDAL last said, and is false. */
bool tr_grid_reader_fail(const tr_grid_reader *reader);

#define TR_GDAL_MEMORY_FOLDER "/vsimem/"
