/* Writes pictures into a pipe from a thread of its own, so that the next is drawn while the last is encoded. */
#pragma once

#include "app/film/ffmpeg.h"

typedef struct tr_feeder tr_feeder;

/* Takes the pipe's descriptor. */
tr_feeder *tr_feeder_create(int pipe, size_t picture_size);

/* Closes the pipe, and drops whatever has not been written. Accepts NULL. */
void tr_feeder_destroy(tr_feeder *feeder);

/* Waits for room, and returns where to put the next picture. NULL if the reader has gone, or on giving up. */
uint8_t *tr_feeder_next_picture(tr_feeder *feeder, tr_give_up *give_up);
void tr_feeder_send(tr_feeder *feeder);

/* Waits until all that was sent is written. False if the reader has gone, or on giving up. */
bool tr_feeder_drain(tr_feeder *feeder, tr_give_up *give_up);
