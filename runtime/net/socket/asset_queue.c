/* Fetching a world's assets by hash, on libuv's threads. */
#include "base/table.h"
#include "load/fetch.h"
#include "load/url.h"
#include "net/socket/network.h"

enum { MOST_AT_ONCE = 3 }; /* which leaves one of libuv's four threads to look up names */

typedef struct {
    tr_asset_callback *done; /* NULL once cancelled */
    void *owner;
} waiter;

typedef struct {
    tr_link link;
    tr_asset_queue *assets;
    char *url, *hash;
    TR_ARRAY(waiter) waiters;
    uv_work_t work;
    bool trims;
    tr_load_job job; /* the worker owns `job`, `bytes` and `error` while it runs */
    tr_blob *bytes;
    tr_error error;
} asset_fetch;

struct tr_asset_queue {
    tr_loop *loop;
    tr_table by_url; /* those that somebody may still join */
    TR_ARRAY(asset_fetch *) queued, running;
    size_t next_queued;
    asset_fetch *reporting;
};

static tr_blob *recall(tr_cache *cache, tr_digest key, const char *hash)
{
    tr_cache_entry entry;
    bool found = tr_cache_find(cache, key, &entry) && strcmp(tr_digest_of(entry.body, entry.body_size).text, hash) == 0;
    tr_blob *bytes = found ? tr_blob_create(entry.body, entry.body_size) : NULL;
    tr_cache_entry_close(&entry);
    return bytes;
}

/* The address rule keeps a host's redirects out of the visitor's own network. */
static tr_blob *download(asset_fetch *fetch)
{
    char *url = tr_resolve_url(NULL, fetch->url, &fetch->error);
    if (!url)
        return NULL;
    fetch->job.guarded = true;
    TR_PUSH(fetch->job.allowed, tr_url_server(url));
    tr_fetcher *fetcher = tr_fetcher_create(&(tr_cache){.job = &fetch->job, .bypassed = true});
    tr_content content = {0};
    bool ok = tr_fetch_model(fetcher, url, &content, &fetch->error) &&
              (strcmp(content.digest.text, fetch->hash) == 0 ||
               tr_fail(&fetch->error, TR_FILE, "what the server sent does not match its hash"));
    tr_blob *bytes = ok ? tr_blob_create(content.bytes, content.size) : NULL;
    tr_fetcher_free(fetcher);
    free(url);
    return bytes;
}

static void obtain(uv_work_t *work)
{
    asset_fetch *fetch = work->data;
    if (strlen(fetch->hash) != TR_DIGEST_LENGTH || strspn(fetch->hash, "0123456789abcdef") != TR_DIGEST_LENGTH) {
        tr_error_set(&fetch->error, TR_VALUE, "an asset's hash is %d hexadecimal digits", TR_DIGEST_LENGTH);
        return;
    }
    tr_cache cache = {.job = &fetch->job};
    tr_digest key = tr_digest_of_new_text(tr_format("asset %s", fetch->hash));
    fetch->bytes = recall(&cache, key, fetch->hash);
    if (fetch->bytes)
        return;
    fetch->bytes = download(fetch);
    if (fetch->bytes)
        tr_cache_store(&cache, key, fetch->bytes->bytes, fetch->bytes->size, &(tr_buffer){0});
    if (fetch->trims)
        tr_cache_trim(&cache);
}

static void free_fetch(asset_fetch *fetch)
{
    tr_load_job_free(&fetch->job);
    tr_blob_release(fetch->bytes);
    free(fetch->waiters.items);
    free(fetch->url);
    free(fetch->hash);
    free(fetch);
}

static bool is_cancelled(const asset_fetch *fetch)
{
    return atomic_load(&fetch->job.cancelled);
}

static void start_queued(tr_asset_queue *assets);

static void report(uv_work_t *work, int status)
{
    asset_fetch *fetch = work->data;
    tr_asset_queue *assets = fetch->assets;
    for (size_t i = 0; i < assets->running.count; i++)
        if (assets->running.items[i] == fetch)
            assets->running.items[i] = assets->running.items[--assets->running.count];
    if (!is_cancelled(fetch))
        tr_table_remove(&assets->by_url, &fetch->link);
    assets->reporting = fetch;
    TR_EACH (item, fetch->waiters)
        if (item->done)
            item->done(item->owner, fetch->hash, fetch->bytes, fetch->bytes ? NULL : fetch->error.message);
    assets->reporting = NULL;
    assets->loop->had_activity = true;
    free_fetch(fetch);
    start_queued(assets);
}

static void start_queued(tr_asset_queue *assets)
{
    while (assets->running.count < MOST_AT_ONCE && assets->next_queued < assets->queued.count) {
        asset_fetch *fetch = assets->queued.items[assets->next_queued++];
        if (assets->next_queued == assets->queued.count)
            assets->next_queued = assets->queued.count = 0;
        if (is_cancelled(fetch)) {
            free_fetch(fetch);
            continue;
        }
        tr_load_job_init(&fetch->job, "");
        fetch->trims = assets->next_queued % 64 == 0; /* it lists the whole cache, so not for each of a long queue */
        fetch->work.data = fetch;
        TR_PUSH(assets->running, fetch);
        TR_REQUIRE(uv_queue_work(&assets->loop->uv, &fetch->work, obtain, report) == 0);
    }
}

/* Shared by URL and not by hash alone, so that one server's failure is not another's. */
static asset_fetch *fetch_of(tr_asset_queue *assets, const char *base_url, const char *hash)
{
    char *url = tr_format("%sassets/%s", base_url, hash);
    uint64_t key = tr_hash_bytes(url, strlen(url));
    for (asset_fetch *fetch = tr_table_find(&assets->by_url, key); fetch; fetch = tr_table_find_next(&fetch->link))
        if (strcmp(fetch->url, url) == 0) {
            free(url);
            return fetch;
        }
    asset_fetch *fetch = TR_NEW(asset_fetch);
    fetch->assets = assets;
    fetch->url = url;
    fetch->hash = tr_copy_text(hash);
    tr_table_add(&assets->by_url, &fetch->link, key);
    TR_PUSH(assets->queued, fetch);
    return fetch;
}

void tr_fetch_asset(tr_loop *loop, const char *base_url, const char *hash, tr_asset_callback *done, void *owner)
{
    if (!loop->assets)
        loop->assets = TR_NEW(tr_asset_queue);
    loop->assets->loop = loop;
    asset_fetch *fetch = fetch_of(loop->assets, base_url, hash);
    TR_PUSH(fetch->waiters, (waiter){done, owner});
    start_queued(loop->assets);
}

static void withdraw(asset_fetch *fetch, void *owner, bool everyone)
{
    bool wanted = false;
    TR_EACH (item, fetch->waiters) {
        if (everyone || item->owner == owner)
            item->done = NULL;
        wanted = wanted || item->done;
    }
    if (wanted || is_cancelled(fetch) || fetch == fetch->assets->reporting)
        return;
    atomic_store(&fetch->job.cancelled, true);
    tr_table_remove(&fetch->assets->by_url, &fetch->link);
}

static void withdraw_from_all(tr_asset_queue *assets, void *owner, bool everyone)
{
    if (!assets)
        return;
    for (size_t i = assets->next_queued; i < assets->queued.count; i++)
        withdraw(assets->queued.items[i], owner, everyone);
    TR_EACH (fetch, assets->running)
        withdraw(*fetch, owner, everyone);
    if (assets->reporting)
        withdraw(assets->reporting, owner, everyone);
}

void tr_cancel_asset_fetches(tr_loop *loop, void *owner)
{
    withdraw_from_all(loop->assets, owner, false);
}

void tr_asset_queue_stop(tr_asset_queue *assets)
{
    withdraw_from_all(assets, NULL, true);
}

void tr_asset_queue_free(tr_asset_queue *assets)
{
    if (!assets)
        return;
    tr_table_free(&assets->by_url);
    free(assets->queued.items);
    free(assets->running.items);
    free(assets);
}
