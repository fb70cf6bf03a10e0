/* Makes an exported film's file of a stage, from what the publisher tells a viewer who sees everything. It touches no
 * file. */
#pragma once

#include "base/blob.h"
#include "replay/film/film_file.h"
#include "scene/components/ownership.h"
#include "stage/stage.h"

typedef struct tr_film_writer tr_film_writer;

/* Called once for each asset that the film needs. */
typedef void tr_asset_keeper(void *context, const uint8_t *hash, const tr_blob *cooked);

tr_film_writer *tr_film_writer_create(tr_asset_keeper *keep_asset, void *context);
void tr_film_writer_destroy(tr_film_writer *writer);

/* The next tick starts afresh with this stage, as that user sees it. Give NULL before a stage is destroyed. */
void tr_film_writer_attach(tr_film_writer *writer, tr_stage *stage, tr_user_id user);

/* What the film calls an object of the attached stage; 0 for none. */
uint64_t tr_film_writer_id(const tr_film_writer *writer, tr_node node);

/* Once the stage has started, and after each of its steps, with the seconds since the movie began. It writes a tick
 * if one is due, or if this is the stage's last frame. `view` is NULL for the world's camera. */
void tr_film_writer_add_frame(tr_film_writer *writer, double time, const tr_film_view *view, bool is_last);

/* So far, with the assets. */
size_t tr_film_writer_size(const tr_film_writer *writer);

/* Whether a reader would refuse it for its size. */
bool tr_film_writer_is_overfull(const tr_film_writer *writer);

/* Ends it, and lends its bytes. */
const tr_buffer *tr_film_writer_finish(tr_film_writer *writer, const tr_stage_frame *frame);
