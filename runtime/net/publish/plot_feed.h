/* Sends a viewer the samples of the plots in their scope, a block of rows at a time. */
#pragma once

#include "net/publish/entity.h"

/* Zeroed is ready. */
typedef struct {
    double credit;    /* the bytes that replacing samples may still take; negative after a large replacement */
    uint64_t paid_in; /* the tick in which it last gained credit */
} tr_plot_feed;

/* After a plot's first record. */
void tr_plot_feed_begin(tr_replicated_entity *replicated);

/* After the samples or the -blend of a plot have changed. */
void tr_plot_feed_note(const tr_entity *entity);

/* Appends a section, if there is anything to send. It may pass `limit` by one block. */
void tr_plot_feed_write(tr_plot_feed *feed, tr_scope *scope, size_t limit, bool is_unrationed, tr_buffer *out);
