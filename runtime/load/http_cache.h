/* Downloads in the disk cache, kept by the rules that RFC 9111 and RFC 5861 give a private cache. */
#pragma once

#include "load/cache.h"
#include "load/request.h"

/* A download from before. Its texts lie in the entry. */
typedef struct {
    tr_cache_entry entry;
    const char *final_url; /* NULL if there is no such download */
    const char *etag, *modified, *cache_control;
    tr_digest digest;
    double usable_until; /* in seconds since 1970 */
} tr_cached_download;

/* Zeroed if there is none. Close it either way, which zeroes it. */
tr_cached_download tr_cached_download_find(tr_cache *cache, tr_digest key);
void tr_cached_download_close(tr_cached_download *copy);

/* Whether there is one, and it may stand in for a server that cannot confirm it. */
bool tr_cached_download_may_stand_in(const tr_cached_download *copy);

typedef struct {
    const tr_request *request; /* which has been answered */
    const char *final_url;
    const tr_content *content;
    const tr_cached_download *confirmed; /* the copy that a 304 was about; else a zeroed one */
} tr_download_to_cache;

/* False if it is marked `no-store`, and then any earlier copy is removed. */
bool tr_cache_download(tr_cache *cache, tr_digest key, tr_download_to_cache download);
