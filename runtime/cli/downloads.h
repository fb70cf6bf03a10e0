/* Fetches the assets that a visitor asks for: those in use first, and again if a fetch fails. */
#pragma once

#include "io/socket.h"
#include "replica/visitor.h"

/* Set the first three; the rest starts zeroed. It must stay where it is. */
typedef struct {
    tr_loop *loop;
    const char *base_url;
    tr_visitor *visitor;
    TR_ARRAY(struct tr_download) waiting, running;
} tr_downloads;

void tr_downloads_add(tr_downloads *downloads, const char *hash);

/* Each frame. */
void tr_downloads_advance(tr_downloads *downloads);
void tr_downloads_free(tr_downloads *downloads);
