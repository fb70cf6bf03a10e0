/* Makes a reel of a stage, from what the publisher tells a viewer who sees everything. It touches no file. */
#pragma once

#include "host/publisher.h"
#include "wire/reel.h"

typedef struct tr_reel_writer tr_reel_writer;

/* `keep_asset` is called once for each asset that the reel needs. */
tr_reel_writer *tr_reel_writer_create(tr_asset_note *keep_asset, void *context);
void tr_reel_writer_destroy(tr_reel_writer *writer);

/* The next round starts afresh with this stage, as that user sees it. Give NULL before a stage is destroyed. */
void tr_reel_writer_attach(tr_reel_writer *writer, tr_stage *stage, tr_user_id user);

/* The attached stage's, or NULL. */
tr_publisher *tr_reel_writer_publisher(const tr_reel_writer *writer);

/* Once the stage has started, and after each of its steps, with the seconds since the movie began. It writes a round
 * if one is due, or if this is the stage's last frame. `view` is NULL for the world's camera. */
void tr_reel_writer_add_frame(tr_reel_writer *writer, double time, const tr_reel_view *view, bool is_last);

/* So far, with the assets. */
size_t tr_reel_writer_size(const tr_reel_writer *writer);

/* Whether a reader would refuse it for its size. */
bool tr_reel_writer_is_overfull(const tr_reel_writer *writer);

/* Ends it, and lends its bytes. */
const tr_buffer *tr_reel_writer_finish(tr_reel_writer *writer, const tr_stage_frame *frame);
