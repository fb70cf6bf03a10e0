/* The assets that viewers may fetch: cooked, and named by the hash of that. */
#pragma once

#include "base/blob.h"
#include "net/protocol/field.h"

typedef enum {
    TR_ASSET_MODEL,
    TR_ASSET_GEOMETRY,
    TR_ASSET_IMAGE,
    TR_ASSET_SOUND,
    TR_ASSET_GRID,
    TR_ASSET_OUTLINE
} tr_asset_kind;

typedef struct {
    tr_link by_source, by_hash;
    tr_asset_kind kind;
    void *source; /* a reference, so that no other takes its address */
    tr_blob *cooked;
    uint8_t hash[TR_HASH_SIZE];
    size_t uses;
    double last_used;
    bool is_lingering;
} tr_registered_asset;

/* Zeroed is empty. */
typedef struct {
    tr_table by_source, by_hash;
    TR_ARRAY(tr_registered_asset *) lingering;
    double now;
    void (*note)(void *context, const uint8_t *hash, const tr_blob *cooked); /* of each new one; or NULL */
    void *context;
} tr_asset_registry;

/* `source` is a tr_model, tr_geometry, tr_image, tr_sound, tr_elevation or tr_outline. It is cooked the first time. */
tr_registered_asset *tr_registered_asset_take(tr_asset_registry *registry, tr_asset_kind kind, void *source);

/* Accepts NULL. */
void tr_registered_asset_release(tr_asset_registry *registry, tr_registered_asset *asset);

/* By its hash in hex. Borrowed, or NULL. */
tr_blob *tr_asset_registry_find(const tr_asset_registry *registry, const char *hash);

/* Frees the assets that have long been out of use. */
void tr_asset_registry_expire(tr_asset_registry *registry, double now);

/* Once every asset has been released. */
void tr_asset_registry_free(tr_asset_registry *registry);
