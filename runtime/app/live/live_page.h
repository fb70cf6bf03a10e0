/* Writes a piece and the player as a live page, in the form that platform/live/page/manifest.js describes. */
#pragma once

#include "app/film/export_folder.h"
#include "app/live/piece.h"

#include <stdio.h>

typedef struct {
    const tr_piece *piece;
    const char *player; /* the folder that `make web` built */
    bool is_full;       /* which of its two builds */
    const char *id;
    uint64_t seed;
} tr_live_page;

/* The caller commits the folder; or closes the stream, and learns then whether writing failed. */
bool tr_live_page_write_folder(const tr_live_page *page, tr_export_folder *folder, tr_error *err);
bool tr_live_page_write_file(const tr_live_page *page, FILE *stream, tr_error *err);
