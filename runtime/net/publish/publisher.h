/* Tells each viewer what they need to keep a replica of the part of a world that concerns them. It only reads. */
#pragma once

#include "base/blob.h"
#include "net/protocol/state.h"
#include "net/publish/source.h"
#include "scene/components/ownership.h"

typedef struct tr_publisher tr_publisher;
typedef struct tr_viewer tr_viewer;

/* Destroy its viewers first, and it before its source. */
tr_publisher *tr_publisher_create(tr_publisher_source source);
void tr_publisher_destroy(tr_publisher *publisher);

/* Reads the journal, and clears it. Call it before each frame, which would clear it unread. */
void tr_publisher_absorb(tr_publisher *publisher);

/* Calls tr_publisher_absorb, and prepares what this tick's packets share. `now` is in real seconds. */
void tr_publisher_begin_tick(tr_publisher *publisher, double now);

/* Permanent for the object's life, below 2^53, and never 0. */
uint64_t tr_publisher_id(tr_publisher *publisher, tr_node node);

/* A cooked asset that viewers may fetch, by its BLAKE2b-256 hash in hex. Borrowed; NULL if there is none. */
tr_blob *tr_publisher_asset(tr_publisher *publisher, const char *hash);

/* Has `note` called for each asset as it is first offered to viewers, and again if it comes back after long disuse. */
typedef void tr_asset_note(void *context, const uint8_t *hash, const tr_blob *cooked);
void tr_publisher_watch_assets(tr_publisher *publisher, tr_asset_note *note, void *context);

/* Its first packet makes the replica start afresh. */
tr_viewer *tr_viewer_create(tr_publisher *publisher, tr_user_id user);
void tr_viewer_destroy(tr_viewer *viewer);

typedef struct {
    tr_vec3 eye;
    double sight;   /* how far off an object's box may be */
    tr_node avatar; /* whose pose the viewer predicts; may be TR_WORLD */
    size_t backlog; /* bytes sent earlier that have not yet left */
    /* Earthworks from this id on are held back, unless it is 0, so that no crash takes away what someone has seen. */
    uint64_t first_unsaved_earthwork;
    bool is_unrationed; /* every tick sends all that has changed, however many bytes that takes */
} tr_viewer_position;

/* Appends this tick's sections, the most urgent first. A tick may be skipped for a slow viewer, at no cost. */
void tr_viewer_write(tr_viewer *viewer, const tr_viewer_position *viewpoint, tr_buffer *packet);

/* The object of that id, if it exists and this viewer has been sent it; else TR_WORLD. */
tr_node tr_viewer_node(const tr_viewer *viewer, uint64_t id);
