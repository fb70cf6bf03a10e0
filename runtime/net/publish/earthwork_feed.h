/* The earthworks that one viewer has yet to be sent. Land is seen from afar, so in the end they are sent all. */
#pragma once

#include "land/earthworks.h"
#include "net/publish/publisher.h"

typedef struct {
    double distance;
    uint64_t id;
} tr_dirty_earthwork;

/* A zeroed one has everything to send. */
typedef struct {
    tr_earthwork_ids changed;            /* since the viewer joined, in order */
    TR_ARRAY(tr_dirty_earthwork) unsent; /* from before that, the nearest last */
    tr_vec3 sorted_from;
    bool has_listed, must_forget;
} tr_earthwork_feed;

void tr_earthwork_feed_free(tr_earthwork_feed *feed);

/* Takes the ids that the journal lists as changed. */
void tr_earthwork_feed_note(tr_earthwork_feed *feed, const tr_earthwork_ids *ids);

/* Appends a section, if there is anything to send, until `out` has about `limit` bytes. True once all the earthworks
 * within sight have been sent.
 */
bool tr_earthwork_feed_write(tr_earthwork_feed *feed, const tr_earthworks *earthworks,
                             const tr_viewer_position *viewpoint, size_t limit, tr_buffer *out);
