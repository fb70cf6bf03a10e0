/* One load's downloads: several at a time, each URL once, through redirects and the cache. They advance only while
 * the caller waits for one. URLs are as tr_resolve_url gives them. */
#pragma once

#include "load/cache.h"

typedef struct tr_fetcher tr_fetcher;

tr_fetcher *tr_fetcher_create(tr_cache *cache);
void tr_fetcher_free(tr_fetcher *fetcher);

/* Comes first. Gives the URL where the redirects ended, or NULL. That and all contents are borrowed from the fetcher.
 * Errors give the cause alone. */
const char *tr_fetch_model(tr_fetcher *fetcher, const char *url, tr_content *content, tr_error *err);

/* Away from the model's own server, the address rule applies. The message is empty if there is no such file. */
bool tr_fetch_side_file(tr_fetcher *fetcher, const char *url, tr_content *content, tr_error *err);
void tr_fetch_ahead(tr_fetcher *fetcher, const char *url);

/* False once a file has come marked `no-store`: what is made from it must not be kept either. */
bool tr_fetcher_may_store(const tr_fetcher *fetcher);

/* Adds a line for each old copy that stood in for a download. */
void tr_fetcher_add_warnings(const tr_fetcher *fetcher, tr_texts *warnings);
