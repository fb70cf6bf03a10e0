/* Fetches the assets that a visitor asks for: those in use first, and again if a fetch fails. */
#pragma once

#include "net/visitor/visitor.h"

/* Set `context`, `fetch` and `visitor`; the rest starts zeroed. */
typedef struct {
    void *context;
    void (*fetch)(void *context, const char *hash); /* ends later, and never within the call */
    tr_visitor *visitor;
    TR_ARRAY(struct tr_download) waiting, running;
    size_t ended; /* how many, for good */
} tr_downloads;

void tr_downloads_add(tr_downloads *downloads, const char *hash);

/* Each frame. */
void tr_downloads_advance(tr_downloads *downloads, double now);

/* `bytes` is NULL if the fetch failed. False if the world must now do without something that it shows. */
bool tr_downloads_end(tr_downloads *downloads, const char *hash, const void *bytes, size_t size, double now);

/* Cancel the fetches first. */
void tr_downloads_free(tr_downloads *downloads);
