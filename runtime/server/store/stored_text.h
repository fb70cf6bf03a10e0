/* A variable's value, which the file holds as a snapshot and a log of the splices made since. A change adds to the
 * log, and a new snapshot is written once the log has grown as large as the value. */
#pragma once

#include "base/blob.h"
#include "base/rope.h"

/* What a commit is to write. It holds all that no earlier commit has confirmed, and may be written twice. */
typedef struct {
    tr_blob *snapshot; /* NULL if the file has it */
    uint64_t snapshot_number;
    int64_t first_serial;
    tr_splices splices;
} tr_text_delta;

/* Zeroed is empty. */
typedef struct {
    tr_rope rope;
    tr_blob *flat; /* the same text; NULL until it is asked for */
    tr_text_delta unconfirmed;
    size_t log_cost;
    bool needs_snapshot;
} tr_stored_text;

void tr_stored_text_free(tr_stored_text *text);

/* Once the rope holds the file's snapshot. False if the splice is not the log's next, or does not fit. */
bool tr_stored_text_load_splice(tr_stored_text *text, int64_t serial, const tr_splice *splice);

/* Borrowed until it changes. */
const tr_blob *tr_stored_text_get(tr_stored_text *text);

/* Tells whether anything is different. */
bool tr_stored_text_splice(tr_stored_text *text, size_t start, size_t removed, const char *inserted, size_t size);

/* Has the next delta hold a snapshot in place of the log. False if there is no log. */
bool tr_stored_text_compact(tr_stored_text *text);

/* The caller frees it. */
tr_text_delta tr_stored_text_delta(tr_stored_text *text);
void tr_text_delta_free(tr_text_delta *delta);

/* That delta has been committed. */
void tr_stored_text_confirm(tr_stored_text *text, const tr_text_delta *delta);
