/* Cooks each asset when it is first used, and keeps it for a while after its last use. */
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
        model.missing = model.warnings = (tr_texts){0};                      /* they name the host's files */
        model.lights.count = model.cameras.count = model.variants.count = 0; /* only LoadModel uses them */
    } else if (kind == TR_ASSET_GEOMETRY) {
        tr_geometry_retain(geometry);
        model = (tr_model){.nodes = {&holder, 1}, .geometries = {&geometry, 1}};
    } else if (kind == TR_ASSET_IMAGE) {
        tr_image_retain(image);
        model = (tr_model){.images = {&image, 1}};
    } else if (kind == TR_ASSET_GRID) {
        model.elevation = tr_elevation_retain(source);
    } else if (kind == TR_ASSET_OUTLINE) {
        model.outline = tr_outline_retain(source);
    } else {
        model.sound = tr_sound_retain(source);
    }
    tr_cook(&model, bytes);
}

static void free_asset(tr_asset_registry *registry, tr_registered_asset *asset)
{
    tr_table_remove(&registry->by_source, &asset->by_source);
    tr_table_remove(&registry->by_hash, &asset->by_hash);
    if (asset->kind == TR_ASSET_MODEL)
        tr_model_release(asset->source);
    else if (asset->kind == TR_ASSET_GEOMETRY)
        tr_geometry_release(asset->source);
    else if (asset->kind == TR_ASSET_IMAGE)
        tr_image_release(asset->source);
    else if (asset->kind == TR_ASSET_GRID)
        tr_elevation_release(asset->source);
    else if (asset->kind == TR_ASSET_OUTLINE)
        tr_outline_release(asset->source);
    else
        tr_sound_release(asset->source);
    tr_blob_release(asset->cooked);
    free(asset);
}

static tr_registered_asset *register_asset(tr_asset_registry *registry, tr_asset_kind kind, void *source)
{
    tr_buffer bytes = {0};
    cook(kind, source, &bytes);
    tr_registered_asset *asset = TR_NEW(tr_registered_asset);
    *asset = (tr_registered_asset){.kind = kind, .source = source, .cooked = tr_blob_create(bytes.items, bytes.count)};
    TR_REQUIRE(sodium_init() >= 0);
    crypto_generichash(asset->hash, TR_HASH_SIZE, (const uint8_t *)bytes.items, bytes.count, NULL, 0);
    free(bytes.items);
    char text[TR_HASH_TEXT_SIZE];
    tr_spell_hash(asset->hash, text);
    tr_table_add(&registry->by_source, &asset->by_source, tr_hash_number((uintptr_t)source));
    tr_table_add(&registry->by_hash, &asset->by_hash, tr_hash_bytes(text, strlen(text)));
    if (registry->note)
        registry->note(registry->context, asset->hash, asset->cooked);
    return asset;
}

tr_registered_asset *tr_registered_asset_take(tr_asset_registry *registry, tr_asset_kind kind, void *source)
{
    tr_registered_asset *asset = tr_table_find(&registry->by_source, tr_hash_number((uintptr_t)source));
    asset = asset ? asset : register_asset(registry, kind, source);
    asset->uses++;
    return asset;
}

void tr_registered_asset_release(tr_asset_registry *registry, tr_registered_asset *asset)
{
    if (!asset || --asset->uses)
        return;
    asset->last_used = registry->now;
    if (!asset->is_lingering)
        TR_PUSH(registry->lingering, asset);
    asset->is_lingering = true;
}

tr_blob *tr_asset_registry_find(const tr_asset_registry *registry, const char *hash)
{
    tr_link *link = tr_table_find(&registry->by_hash, tr_hash_bytes(hash, strlen(hash)));
    for (; link; link = tr_table_find_next(link)) {
        const tr_registered_asset *asset =
            (const tr_registered_asset *)((const char *)link - offsetof(tr_registered_asset, by_hash));
        char text[TR_HASH_TEXT_SIZE];
        tr_spell_hash(asset->hash, text);
        if (strcmp(text, hash) == 0)
            return asset->cooked;
    }
    return NULL;
}

void tr_asset_registry_expire(tr_asset_registry *registry, double now)
{
    registry->now = now;
    size_t kept = 0;
    TR_EACH (each, registry->lingering) {
        tr_registered_asset *asset = *each;
        if (asset->uses)
            asset->is_lingering = false;
        else if (now < asset->last_used + LINGER_SECONDS)
            registry->lingering.items[kept++] = asset;
        else
            free_asset(registry, asset);
    }
    registry->lingering.count = kept;
}

void tr_asset_registry_free(tr_asset_registry *registry)
{
    tr_asset_registry_expire(registry, INFINITY);
    free(registry->lingering.items);
    tr_table_free(&registry->by_source);
    tr_table_free(&registry->by_hash);
}
