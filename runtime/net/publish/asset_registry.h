/* The assets that viewers may fetch: cooked, and named by the hash of that. */
#pragma once

#include "base/blob.h"
#include "net/protocol/field.h"

typedef enum {
    TR_OFFERED_MODEL,
    TR_OFFERED_GEOMETRY,
    TR_OFFERED_IMAGE,
    TR_OFFERED_SOUND,
    TR_OFFERED_GRID
} tr_offer_kind;

typedef struct {
    tr_link by_source, by_hash;
    tr_offer_kind kind;
    void *source; /* a reference, so that no other takes its address */
    tr_blob *cooked;
    uint8_t hash[TR_HASH_SIZE];
    size_t uses;
    double last_used;
    bool is_lingering;
} tr_offer;

/* Zeroed is empty. */
typedef struct {
    tr_table by_source, by_hash;
    TR_ARRAY(tr_offer *) lingering;
    double now;
    void (*note)(void *context, const uint8_t *hash, const tr_blob *cooked); /* of each new one; or NULL */
    void *context;
} tr_offers;

/* `source` is a tr_model, tr_geometry, tr_image, tr_sound or tr_elevation. It is cooked the first time. */
tr_offer *tr_offer_take(tr_offers *offers, tr_offer_kind kind, void *source);

/* Accepts NULL. */
void tr_offer_release(tr_offers *offers, tr_offer *offer);

/* Borrowed, or NULL. */
tr_blob *tr_offers_find(const tr_offers *offers, const char *hash);

/* Frees those that have long been out of use. */
void tr_offers_expire(tr_offers *offers, double now);

/* Once all have been released. */
void tr_offers_free(tr_offers *offers);
