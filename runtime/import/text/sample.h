/* Telling what a file is from how it begins. */
#pragma once

#include "import/job.h"

typedef struct {
    tr_bytes file;
    const char *text; /* how the file begins, as UTF-8 without leading blanks; it stops at the first NUL */
    bool is_text;     /* there was no NUL */
} tr_file_head;

/* The result borrows from `room`, which the caller frees. */
tr_file_head tr_file_head_of(tr_bytes file, tr_buffer *room);

bool tr_has_mark(tr_bytes file, const char *mark);

/* Whether some line's first word is this one, in any case. */
bool tr_has_line(const char *text, const char *word);

/* What people often have in place of the file that they wanted, in words; or NULL. */
const char *tr_common_mistake(const tr_file_head *head);

typedef enum { TR_NO_GRID, TR_ASCII_GRID, TR_DEM_GRID, TR_SRTM_GRID, TR_TIFF_GRID, TR_PNG_GRID } tr_grid_format;

/* The name counts only for SRTM tiles, which have no header. */
tr_grid_format tr_grid_format_of(const char *name, const tr_file_head *head);

/* For choosing among an archive's files by name: higher is better, and 0 is no grid. */
int tr_grid_priority(const char *name);
