/* A long text that is cheap to change anywhere: a rope, with one level of chunks. */
#pragma once

#include "base/text.h"

/* Zeroed is empty. */
typedef struct {
    TR_ARRAY(tr_buffer) chunks;
    size_t size;
} tr_rope;

void tr_rope_free(tr_rope *rope);

/* Ranges must lie within the rope. tr_rope_read appends to `out`. */
void tr_rope_splice(tr_rope *rope, size_t start, size_t removed, const char *inserted, size_t size);
void tr_rope_read(const tr_rope *rope, size_t start, size_t size, tr_buffer *out);

/* One change to a text: `removed` bytes at `start` give way to `inserted`. */
typedef struct {
    size_t start, removed, size;
    char *inserted;
} tr_splice;

enum { TR_COST_OF_A_SPLICE = 32 }; /* beside what it inserts */

/* A log of changes, to be applied in order. Zeroed is empty. */
typedef struct tr_splices {
    tr_splice *items;
    size_t count, capacity;
    size_t cost; /* roughly the bytes that it takes to keep them */
} tr_splices;

/* Copies the bytes. */
void tr_splices_add(tr_splices *splices, size_t start, size_t removed, const char *inserted, size_t size);

/* Leaves it empty. */
void tr_splices_free(tr_splices *splices);
