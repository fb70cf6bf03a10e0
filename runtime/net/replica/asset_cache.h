/* The host's assets that a replica has, or has asked for. */
#pragma once

#include "net/protocol/field.h"
#include "net/replica/replica.h"

typedef struct {
    tr_link link;
    char hash[TR_HASH_TEXT_SIZE];
    tr_model *model; /* NULL until it comes, and if it never does */
    size_t size, uses;
    double last_used;
    bool is_awaited, holds_up_arrival;
} tr_cached_asset;

/* Set `want` and `context`; the rest starts zeroed. */
typedef struct {
    void (*want)(void *context, const char *hash);
    void *context;
    tr_table by_hash;
    TR_ARRAY(tr_cached_asset *) all;
    size_t holding_up, size;
    bool has_all_names; /* arrival waits for no asset named later, since a world may go on making them */
    uint32_t images;
    double now;
} tr_asset_cache;

/* Asks for it the first time. NULL if the hash is NULL, or past the limit. */
tr_cached_asset *tr_asset_cache_take(tr_asset_cache *cache, const uint8_t *hash);

/* Accepts NULL. */
void tr_cached_asset_release(tr_asset_cache *cache, tr_cached_asset *asset);

tr_asset_need tr_asset_cache_need(const tr_asset_cache *cache, const char *hash);

/* False unless it was awaited. */
bool tr_asset_cache_give(tr_asset_cache *cache, const char *hash, const void *bytes, size_t size);

/* Frees the assets that have long been out of use. */
void tr_asset_cache_expire(tr_asset_cache *cache, double now);

/* Once all have been released: forgets those that have not come, so that they are asked for again. */
void tr_asset_cache_start_afresh(tr_asset_cache *cache);
void tr_asset_cache_free(tr_asset_cache *cache);
