/* Schedules a load's downloads, with their redirects, retries and revalidation. */
#include "load/fetch.h"

#include "asset/import_protocol.h"
#include "base/clock.h"
#include "base/table.h"
#include "load/http_cache.h"
#include "load/request.h"
#include "load/url.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* As many at once as a browser: more can overflow the queue of a small server, which costs a second each time. */
enum { MOST_AT_ONCE = 6, MOST_REDIRECTS = 10, TOTAL_IN_FILE_LIMITS = 4 };
enum { MOST_RETRIES = 4 };
static const double FIRST_BACKOFF = 0.5;

typedef enum { QUEUED, RUNNING, WAITING, SUCCEEDED, FAILED } download_state;

typedef struct {
    tr_link link;
    char *url, *final_url;
    tr_digest key;
    download_state state;
    int redirects, retries;
    tr_request *request;
    tr_cached_download copy;
    tr_content content;
    char *fault; /* why it failed, or why the old copy stands in */
    tr_error_code fault_code;
    bool missing, unreachable, undecoded;
} download;

struct tr_fetcher {
    tr_cache *cache;
    CURLM *multi;
    tr_table by_url;
    TR_ARRAY(download *) downloads; /* in the order asked for; the model is the first */
    TR_ARRAY(download *) running;
    TR_ARRAY(download *) waiting;     /* for a busy server */
    double resume_at, seconds_paused; /* no request starts before the first, which is in real time */
    bool met_no_store;
    size_t next_queued;
    uint64_t bytes_left;
    char *model_server;         /* NULL until the model has arrived */
    const char *offline_reason; /* set if the model itself is an old copy */
};

tr_fetcher *tr_fetcher_create(tr_cache *cache)
{
    /* Never undone, since a resolver's thread may outlive the fetcher. */
    TR_REQUIRE(tr_curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK);
    tr_fetcher *fetcher = TR_NEW(tr_fetcher);
    fetcher->cache = cache;
    fetcher->bytes_left = TOTAL_IN_FILE_LIMITS * cache->job->download_limit;
    fetcher->multi = tr_curl.multi_init();
    TR_REQUIRE(fetcher->multi);
    return fetcher;
}

static bool is_elsewhere(const tr_fetcher *fetcher, const char *url)
{
    char *server = tr_url_server(url);
    bool elsewhere = fetcher->model_server && strcasecmp(server, fetcher->model_server) != 0;
    free(server);
    return elsewhere;
}

/* Downloads are kept apart by the rule that they were made under, so that none gets by a stricter one through the
 * cache. For side files, that depends on the model's server. */
static tr_digest download_key(const tr_fetcher *fetcher, const char *url)
{
    const tr_load_job *job = fetcher->cache->job;
    tr_buffer key = {0};
    if (job->guarded)
        tr_buffer_print(&key, "guarded ");
    TR_EACH (exception, job->allowed)
        tr_buffer_print(&key, "%s ", *exception);
    tr_buffer_print(&key, "download %s %s", fetcher->model_server ? fetcher->model_server : "", url);
    return tr_digest_of_new_text(key.items);
}

static void store_copy(tr_fetcher *fetcher, const download *item)
{
    tr_download_to_cache reply = {item->request, item->final_url, &item->content, &item->copy};
    if (!tr_cache_download(fetcher->cache, item->key, reply))
        fetcher->met_no_store = true;
}

static void take_body(tr_fetcher *fetcher, download *item)
{
    tr_buffer *body = &item->request->body;
    item->content = (tr_content){tr_hasher_end(item->request->hasher), body->items, body->count, body->items};
    *body = (tr_buffer){0};
    tr_cached_download_close(&item->copy);
    store_copy(fetcher, item);
    item->state = SUCCEEDED;
}

static void take_old_copy(download *item)
{
    free(item->final_url);
    item->final_url = tr_copy_text(item->copy.final_url);
    item->content = (tr_content){item->copy.digest, item->copy.entry.body, item->copy.entry.body_size};
    item->state = SUCCEEDED;
}

static void fail(download *item, tr_error_code code, const char *cause)
{
    item->fault = tr_copy_text(cause);
    item->fault_code = code;
    item->state = FAILED;
}

/* Validators mean something only at the URL that gave them. */
static bool is_revalidating(const download *item)
{
    return item->copy.final_url && strcmp(item->copy.final_url, item->final_url) == 0;
}

static void send_request(tr_fetcher *fetcher, download *item)
{
    bool public_only = fetcher->cache->job->guarded || is_elsewhere(fetcher, item->final_url);
    tr_request_options options = {
        .url = item->final_url, .public_only = public_only, .undecoded = item->undecoded, .owner = item};
    if (is_revalidating(item)) {
        options.etag = item->copy.etag;
        options.modified = item->copy.modified;
    }
    item->request = tr_request_create(fetcher->cache->job, &fetcher->bytes_left, options);
    item->state = RUNNING;
    TR_PUSH(fetcher->running, item);
    TR_REQUIRE(tr_curl.multi_add_handle(fetcher->multi, item->request->handle) == CURLM_OK);
}

static bool is_paused(const tr_fetcher *fetcher)
{
    return tr_real_seconds() < fetcher->resume_at;
}

static void send_when_allowed(tr_fetcher *fetcher, download *item)
{
    if (is_paused(fetcher)) {
        item->state = WAITING;
        TR_PUSH(fetcher->waiting, item);
    } else {
        send_request(fetcher, item);
    }
}

static void drop_request(tr_fetcher *fetcher, download *item)
{
    tr_curl.multi_remove_handle(fetcher->multi, item->request->handle);
    tr_request_free(item->request);
    item->request = NULL;
    for (size_t i = 0; i < fetcher->running.count; i++)
        if (fetcher->running.items[i] == item)
            fetcher->running.items[i] = fetcher->running.items[--fetcher->running.count];
}

static void begin(tr_fetcher *fetcher, download *item)
{
    item->key = download_key(fetcher, item->url);
    item->copy = tr_cached_download_find(fetcher->cache, item->key);
    /* A server that is down is not tried again for each side file, since every try might be a long wait. */
    bool needs_confirming = item->copy.final_url && !tr_cached_download_may_stand_in(&item->copy);
    if (!fetcher->offline_reason || needs_confirming || is_elsewhere(fetcher, item->url))
        send_when_allowed(fetcher, item);
    else if (item->copy.final_url)
        take_old_copy(item);
    else
        fail(item, TR_FILE, fetcher->offline_reason);
}

/* Followed here rather than by libcurl, so that each step meets the address rule on its own terms. */
static void redirect(download *item)
{
    if (++item->redirects > MOST_REDIRECTS) {
        fail(item, TR_LIMIT, "there were too many redirects");
        return;
    }
    tr_error err;
    char *next = tr_resolve_url(item->final_url, tr_request_header(item->request, "Location"), &err);
    if (!next) {
        tr_error_prepend(&err, "its redirect cannot be followed: ");
        fail(item, err.code, err.message);
        return;
    }
    free(item->final_url);
    item->final_url = next;
}

/* Holds back all of the load's requests for as long as the server asks, with exponential backoff as the least. False
 * if that would be too long, or the file has been tried often enough. */
static bool pause_for_retry(tr_fetcher *fetcher, download *item, tr_error *err)
{
    const tr_load_job *job = fetcher->cache->job;
    double asked = tr_request_retry_after(item->request), now = tr_real_seconds();
    double until = now + fmax(asked, ldexp(FIRST_BACKOFF, item->retries));
    double longer = fmax(until - fmax(fetcher->resume_at, now), 0);
    bool outlasts_job = job->most_seconds > 0 && until > job->began + job->most_seconds;
    if (item->retries == MOST_RETRIES || outlasts_job || fetcher->seconds_paused + longer > job->stall_seconds) {
        if (asked > 0)
            tr_error_append(err, ", and asks to be tried again in %g s", asked);
        return false;
    }
    item->retries++;
    fetcher->seconds_paused += longer;
    fetcher->resume_at = fmax(fetcher->resume_at, until);
    return true;
}

static void do_without_server(tr_fetcher *fetcher, download *item, tr_error *err)
{
    bool has_stand_in = tr_cached_download_may_stand_in(&item->copy);
    if (item->copy.final_url && !has_stand_in)
        tr_error_append(err, "; the server does not allow the cached copy to be used unchecked");
    fail(item, err->code, err->message);
    if (has_stand_in)
        take_old_copy(item);
    item->unreachable = !is_elsewhere(fetcher, item->url);
}

/* Leaves the download running if it is to be asked for again. */
static void heed_reply(tr_fetcher *fetcher, download *item, tr_reply reply, tr_error *err)
{
    if (reply == TR_REPLY_BODY) {
        take_body(fetcher, item);
    } else if (reply == TR_REPLY_REDIRECT) {
        redirect(item);
    } else if (reply == TR_REPLY_UNCHANGED && is_revalidating(item)) {
        take_old_copy(item);
        store_copy(fetcher, item);
    } else if (reply == TR_REPLY_UNDECODABLE) {
        item->undecoded = true;
    } else if (reply == TR_REPLY_BUSY || reply == TR_REPLY_UNREACHABLE) {
        if (reply == TR_REPLY_UNREACHABLE || tr_cached_download_may_stand_in(&item->copy) ||
            !pause_for_retry(fetcher, item, err))
            do_without_server(fetcher, item, err);
    } else {
        fail(item, err->code, err->message);
    }
}

static void end_request(tr_fetcher *fetcher, download *item, CURLcode result)
{
    tr_error err;
    tr_reply reply = tr_request_reply(item->request, result, &err);
    heed_reply(fetcher, item, reply, &err);
    item->missing = reply == TR_REPLY_MISSING;
    if (item->missing)
        tr_cache_remove(fetcher->cache, item->key);
    drop_request(fetcher, item);
    if (item->state == RUNNING)
        send_when_allowed(fetcher, item);
}

static void fill_free_places(tr_fetcher *fetcher)
{
    if (is_paused(fetcher))
        return;
    while (fetcher->running.count < MOST_AT_ONCE && fetcher->waiting.count)
        send_request(fetcher, fetcher->waiting.items[--fetcher->waiting.count]);
    while (fetcher->running.count < MOST_AT_ONCE && fetcher->next_queued < fetcher->downloads.count &&
           !atomic_load(&fetcher->cache->job->cancelled)) {
        download *item = fetcher->downloads.items[fetcher->next_queued++];
        if (item->state == QUEUED)
            begin(fetcher, item);
    }
}

static void end_finished_requests(tr_fetcher *fetcher)
{
    int left;
    for (CURLMsg *message; (message = tr_curl.multi_info_read(fetcher->multi, &left));) {
        char *owner = NULL;
        tr_curl.easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &owner);
        if (message->msg == CURLMSG_DONE && owner)
            end_request(fetcher, (download *)(void *)owner, message->data.result);
    }
}

/* Only time spent listening counts toward a stall, not the time between waits. */
static void advance(tr_fetcher *fetcher)
{
    double began = tr_real_seconds();
    tr_curl.multi_poll(fetcher->multi, NULL, 0, TR_LOAD_JOB_POLL_MS, NULL);
    double waited = tr_real_seconds() - began;
    TR_EACH (item, fetcher->running)
        (*item)->request->quiet_seconds += waited;
    int still_running;
    tr_curl.multi_perform(fetcher->multi, &still_running);
    end_finished_requests(fetcher);
    for (size_t i = fetcher->running.count; i-- > 0;)
        if (fetcher->running.items[i]->request->quiet_seconds > fetcher->cache->job->stall_seconds)
            end_request(fetcher, fetcher->running.items[i], CURLE_OPERATION_TIMEDOUT);
}

/* NULL if there are too many. */
static download *download_of(tr_fetcher *fetcher, const char *url)
{
    uint64_t hash = tr_hash_bytes(url, strlen(url));
    for (download *item = tr_table_find(&fetcher->by_url, hash); item; item = tr_table_find_next(&item->link))
        if (strcmp(item->url, url) == 0)
            return item;
    if (fetcher->downloads.count > TR_MAX_SIDE_REQUESTS)
        return NULL;
    download *item = TR_NEW(download);
    item->url = tr_copy_text(url);
    item->final_url = tr_copy_text(url);
    tr_table_add(&fetcher->by_url, &item->link, hash);
    TR_PUSH(fetcher->downloads, item);
    return item;
}

static bool wait_for(tr_fetcher *fetcher, download *item, tr_content *content, tr_error *err)
{
    if (!item)
        return tr_fail(err, TR_LIMIT, "the model names more than %d files", TR_MAX_SIDE_REQUESTS);
    if (item->state == QUEUED)
        begin(fetcher, item);
    while (item->state == RUNNING || item->state == WAITING) {
        if (!tr_load_job_may_continue(fetcher->cache->job, err))
            return false;
        fill_free_places(fetcher);
        advance(fetcher);
    }
    content->unreachable = item->unreachable;
    if (item->state == FAILED)
        return tr_fail(err, item->fault_code, "%s", item->missing && fetcher->model_server ? "" : item->fault);
    *content = (tr_content){item->content.digest, item->content.bytes, item->content.size};
    return true;
}

const char *tr_fetch_model(tr_fetcher *fetcher, const char *url, tr_content *content, tr_error *err)
{
    TR_REQUIRE(!fetcher->downloads.count);
    download *item = download_of(fetcher, url);
    if (!wait_for(fetcher, item, content, err))
        return NULL;
    fetcher->model_server = tr_url_server(item->final_url);
    fetcher->offline_reason = item->fault;
    return item->final_url;
}

bool tr_fetch_side_file(tr_fetcher *fetcher, const char *url, tr_content *content, tr_error *err)
{
    return wait_for(fetcher, download_of(fetcher, url), content, err);
}

void tr_fetch_ahead(tr_fetcher *fetcher, const char *url)
{
    download_of(fetcher, url);
}

bool tr_fetcher_may_store(const tr_fetcher *fetcher)
{
    return !fetcher->met_no_store;
}

void tr_fetcher_add_warnings(const tr_fetcher *fetcher, tr_texts *warnings)
{
    if (fetcher->offline_reason) {
        TR_PUSH(*warnings, tr_format("using the cached copy, since %s", fetcher->offline_reason));
        return;
    }
    TR_EACH (item, fetcher->downloads)
        if ((*item)->state == SUCCEEDED && (*item)->fault)
            TR_PUSH(*warnings, tr_format("using the cached copy of \"%s\", since %s", (*item)->url, (*item)->fault));
}

static void free_download(tr_fetcher *fetcher, download *item)
{
    if (item->request)
        drop_request(fetcher, item);
    tr_cached_download_close(&item->copy);
    tr_content_drop_bytes(&item->content);
    free(item->url);
    free(item->final_url);
    free(item->fault);
    free(item);
}

void tr_fetcher_free(tr_fetcher *fetcher)
{
    TR_EACH (item, fetcher->downloads)
        free_download(fetcher, *item);
    tr_curl.multi_cleanup(fetcher->multi);
    tr_table_free(&fetcher->by_url);
    free(fetcher->downloads.items);
    free(fetcher->running.items);
    free(fetcher->waiting.items);
    free(fetcher->model_server);
    free(fetcher);
}
