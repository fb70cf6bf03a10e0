#include "net/publish/asset_registry.h"

#include "asset/cooked.h"

#include <sodium.h>

/* A viewer may still be about to fetch it, and a sound is likely to be played again. */
static const double LINGER_SECONDS = 30;

/* Takes a reference to the source. */
static void cook(tr_asset_kind kind, void *source, tr_buffer *bytes)
{
    tr_model model = {0};
    tr_geometry *geometry = source;
    tr_image *image = source;
    tr_model_node holder = {NULL, TR_NONE, 0, TR_REST_POSE};
    if (kind == TR_ASSET_MODEL) {
        model = *tr_model_retain(source);
        model.missing = model.warnings = (tr_texts){0}; /* they name the host's files */
    } else if (kind == TR_ASSET_GEOMETRY) {
        tr_geometry_retain(geometry);
        model = (tr_model){.nodes = {&holder, 1}, .geometries = {&geometry, 1}};
    } else if (kind == TR_ASSET_IMAGE) {
        tr_image_retain(image);
        model = (tr_model){.images = {&image, 1}};
    } else if (kind == TR_ASSET_GRID) {
        model.elevation = tr_elevation_retain(source);
    } else {
        model.sound = tr_sound_retain(source);
    }
    tr_cook(&model, bytes);
}

static void free_offer(tr_asset_registry *offers, tr_registered_asset *offer)
{
    tr_table_remove(&offers->by_source, &offer->by_source);
    tr_table_remove(&offers->by_hash, &offer->by_hash);
    if (offer->kind == TR_ASSET_MODEL)
        tr_model_release(offer->source);
    else if (offer->kind == TR_ASSET_GEOMETRY)
        tr_geometry_release(offer->source);
    else if (offer->kind == TR_ASSET_IMAGE)
        tr_image_release(offer->source);
    else if (offer->kind == TR_ASSET_GRID)
        tr_elevation_release(offer->source);
    else
        tr_sound_release(offer->source);
    tr_blob_release(offer->cooked);
    free(offer);
}

static tr_registered_asset *make_offer(tr_asset_registry *offers, tr_asset_kind kind, void *source)
{
    tr_buffer bytes = {0};
    cook(kind, source, &bytes);
    tr_registered_asset *offer = TR_NEW(tr_registered_asset);
    *offer = (tr_registered_asset){.kind = kind, .source = source, .cooked = tr_blob_create(bytes.items, bytes.count)};
    TR_REQUIRE(sodium_init() >= 0);
    crypto_generichash(offer->hash, TR_HASH_SIZE, (const uint8_t *)bytes.items, bytes.count, NULL, 0);
    free(bytes.items);
    char text[TR_HASH_TEXT_SIZE];
    tr_spell_hash(offer->hash, text);
    tr_table_add(&offers->by_source, &offer->by_source, tr_hash_number((uintptr_t)source));
    tr_table_add(&offers->by_hash, &offer->by_hash, tr_hash_bytes(text, strlen(text)));
    if (offers->note)
        offers->note(offers->context, offer->hash, offer->cooked);
    return offer;
}

tr_registered_asset *tr_registered_asset_take(tr_asset_registry *offers, tr_asset_kind kind, void *source)
{
    tr_registered_asset *offer = tr_table_find(&offers->by_source, tr_hash_number((uintptr_t)source));
    offer = offer ? offer : make_offer(offers, kind, source);
    offer->uses++;
    return offer;
}

void tr_registered_asset_release(tr_asset_registry *offers, tr_registered_asset *offer)
{
    if (!offer || --offer->uses)
        return;
    offer->last_used = offers->now;
    if (!offer->is_lingering)
        TR_PUSH(offers->lingering, offer);
    offer->is_lingering = true;
}

tr_blob *tr_asset_registry_find(const tr_asset_registry *offers, const char *hash)
{
    tr_link *link = tr_table_find(&offers->by_hash, tr_hash_bytes(hash, strlen(hash)));
    for (; link; link = tr_table_find_next(link)) {
        const tr_registered_asset *offer =
            (const tr_registered_asset *)((const char *)link - offsetof(tr_registered_asset, by_hash));
        char text[TR_HASH_TEXT_SIZE];
        tr_spell_hash(offer->hash, text);
        if (strcmp(text, hash) == 0)
            return offer->cooked;
    }
    return NULL;
}

void tr_asset_registry_expire(tr_asset_registry *offers, double now)
{
    offers->now = now;
    size_t kept = 0;
    TR_EACH (each, offers->lingering) {
        tr_registered_asset *offer = *each;
        if (offer->uses)
            offer->is_lingering = false;
        else if (now < offer->last_used + LINGER_SECONDS)
            offers->lingering.items[kept++] = offer;
        else
            free_offer(offers, offer);
    }
    offers->lingering.count = kept;
}

void tr_asset_registry_free(tr_asset_registry *offers)
{
    tr_asset_registry_expire(offers, INFINITY);
    free(offers->lingering.items);
    tr_table_free(&offers->by_source);
    tr_table_free(&offers->by_hash);
}
