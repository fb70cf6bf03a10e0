/* Asks for each asset once, validates it when it comes, and frees it a while after its last use. */
#include "net/replica/asset_cache.h"

#include "asset/cooked.h"

#include <string.h>

enum { MOST_ASSETS = 100000, MOST_BYTES = 2000000000 };

static const double LINGER_SECONDS = 30;

static tr_cached_asset *find(const tr_asset_cache *cache, const char *hash)
{
    tr_cached_asset *asset = tr_table_find(&cache->by_hash, tr_hash_bytes(hash, strlen(hash)));
    while (asset && strcmp(asset->hash, hash) != 0)
        asset = tr_table_find_next(&asset->link);
    return asset;
}

tr_cached_asset *tr_asset_cache_take(tr_asset_cache *cache, const uint8_t *hash)
{
    if (!hash)
        return NULL;
    char text[TR_HASH_TEXT_SIZE];
    tr_spell_hash(hash, text);
    tr_cached_asset *asset = find(cache, text);
    if (!asset && cache->all.count < MOST_ASSETS) {
        asset = TR_NEW(tr_cached_asset);
        memcpy(asset->hash, text, sizeof text);
        asset->is_awaited = true;
        asset->holds_up_arrival = !cache->has_all_names;
        tr_table_add(&cache->by_hash, &asset->link, tr_hash_bytes(text, strlen(text)));
        TR_PUSH(cache->all, asset);
        cache->holding_up += asset->holds_up_arrival;
        cache->want(cache->context, asset->hash);
    }
    if (asset)
        asset->uses++;
    return asset;
}

void tr_cached_asset_release(tr_asset_cache *cache, tr_cached_asset *asset)
{
    if (asset) {
        asset->uses--;
        asset->last_used = cache->now;
    }
}

tr_asset_need tr_asset_cache_need(const tr_asset_cache *cache, const char *hash)
{
    const tr_cached_asset *asset = find(cache, hash);
    if (!asset || !asset->is_awaited)
        return TR_NOT_NEEDED;
    return asset->uses || asset->holds_up_arrival ? TR_NEEDED_NOW : TR_LATELY_NEEDED;
}

bool tr_asset_cache_give(tr_asset_cache *cache, const char *hash, const void *bytes, size_t size)
{
    tr_cached_asset *asset = find(cache, hash);
    if (!asset || !asset->is_awaited)
        return false;
    asset->is_awaited = false;
    cache->holding_up -= asset->holds_up_arrival;
    if (bytes && size <= MOST_BYTES - cache->size)
        asset->model = tr_read_cooked(bytes, size, &(tr_error){0});
    asset->size = asset->model ? size : 0;
    cache->size += asset->size;
    if (asset->model && tr_model_is_image(asset->model)) {
        tr_image *image = asset->model->images.items[0];
        image->name = tr_copy_text(hash);
        image->alpha_mode = tr_image_alpha_mode(image);
        image->serial = ++cache->images;
    }
    return true;
}

static void free_unused(tr_asset_cache *cache, double used_before, bool and_lacking)
{
    size_t kept = 0;
    TR_EACH (each, cache->all) {
        tr_cached_asset *asset = *each;
        if (asset->uses || (asset->last_used >= used_before && (asset->model || !and_lacking))) {
            cache->all.items[kept++] = asset;
            continue;
        }
        cache->holding_up -= asset->is_awaited && asset->holds_up_arrival;
        cache->size -= asset->size;
        tr_table_remove(&cache->by_hash, &asset->link);
        tr_model_release(asset->model);
        free(asset);
    }
    cache->all.count = kept;
}

void tr_asset_cache_expire(tr_asset_cache *cache, double now)
{
    if (floor(now) != floor(cache->now))
        free_unused(cache, now - LINGER_SECONDS, false);
    cache->now = now;
}

void tr_asset_cache_start_afresh(tr_asset_cache *cache)
{
    free_unused(cache, -INFINITY, true);
    cache->has_all_names = false;
}

void tr_asset_cache_free(tr_asset_cache *cache)
{
    free_unused(cache, INFINITY, true);
    free(cache->all.items);
    tr_table_free(&cache->by_hash);
}
