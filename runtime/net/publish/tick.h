/* What all viewers' packets of one tick share. */
#pragma once

#include "net/protocol/state.h"

/* Within a tick's `encoded`. */
typedef struct {
    uint32_t offset, size;
} tr_span;

/* Rows of a plot's samples, by a hash of which they are. */
typedef struct {
    uint64_t key;
    tr_span bytes;
} tr_shared_block;

typedef struct {
    uint64_t number;
    tr_moment moment;
    double world_seconds; /* since the tick before */
    tr_buffer encoded;    /* samples and records, which are encoded once and copied into each packet */
    TR_ARRAY(tr_shared_block) blocks;
    size_t rows_encoded; /* of plots */
} tr_tick;

/* All that has been encoded since the buffer had that size. */
static inline tr_span tr_tick_span_from(const tr_tick *tick, size_t offset)
{
    return (tr_span){(uint32_t)offset, (uint32_t)(tick->encoded.count - offset)};
}

static inline void tr_tick_copy(const tr_tick *tick, tr_span span, tr_buffer *out)
{
    tr_buffer_append(out, tick->encoded.items + span.offset, span.size);
}
