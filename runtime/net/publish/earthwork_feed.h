/* The earthworks that one viewer has yet to be told of. Land is seen from afar, so in the end they are told of all. */
#pragma once

#include "land/earthworks.h"
#include "net/publish/publisher.h"

typedef struct {
    double distance;
    uint64_t id;
} tr_dirty_earthwork;

/* A zeroed one owes everything. */
typedef struct {
    tr_earthwork_ids news;
    TR_ARRAY(tr_dirty_earthwork) older; /* the nearest last */
    tr_vec3 sorted_from;
    bool has_listed, must_forget;
} tr_earthwork_feed;

void tr_feed_free(tr_earthwork_feed *feed);
void tr_feed_hear(tr_earthwork_feed *feed, const tr_earthwork_ids *changed);

/* Appends a section, if there is anything to tell, up to about that size of `out`. True once all within sight are told.
 */
bool tr_feed_write(tr_earthwork_feed *feed, const tr_earthworks *earthworks, const tr_viewer_position *viewpoint,
                   size_t limit, tr_buffer *out);
