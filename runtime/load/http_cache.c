/* Reads Cache-Control, and stores downloads with their validators. */
#include "load/http_cache.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <time.h>

/* An entry's notes, in order. Those after the digest may be absent. */
enum { FINAL_URL, ETAG, MODIFIED, DIGEST, CACHE_CONTROL, USABLE_UNTIL, NOTE_COUNT };

tr_cached_download tr_cached_download_find(tr_cache *cache, tr_digest key)
{
    tr_cached_download copy = {0};
    if (!tr_cache_find(cache, key, &copy.entry))
        return copy;
    const char *notes[NOTE_COUNT] = {tr_next_note(&copy.entry, NULL)};
    for (size_t i = 1; i < NOTE_COUNT && notes[i - 1]; i++)
        notes[i] = tr_next_note(&copy.entry, notes[i - 1]);
    if (!tr_parse_digest(notes[DIGEST], &copy.digest)) {
        tr_cached_download_close(&copy);
        return copy;
    }
    copy.final_url = notes[FINAL_URL];
    copy.etag = notes[ETAG];
    copy.modified = notes[MODIFIED];
    copy.cache_control = notes[CACHE_CONTROL];
    copy.usable_until = notes[USABLE_UNTIL] ? strtod(notes[USABLE_UNTIL], NULL) : INFINITY;
    return copy;
}

void tr_cached_download_close(tr_cached_download *copy)
{
    tr_cache_entry_close(&copy->entry);
    *copy = (tr_cached_download){0};
}

bool tr_cached_download_may_stand_in(const tr_cached_download *copy)
{
    return (double)time(NULL) < copy->usable_until;
}

/* The comma or NUL that ends a directive. A comma in a quoted string ends nothing. */
static const char *end_of_directive(const char *text)
{
    for (bool is_quoted = false; *text && (is_quoted || *text != ','); text++)
        if (*text == '"')
            is_quoted = !is_quoted;
        else if (is_quoted && *text == '\\' && text[1])
            text++;
    return text;
}

/* What follows the name of the first such directive, which starts with `=` if it has an argument; or NULL. */
static const char *find_directive(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (; *list; list = end_of_directive(list)) {
        list += strspn(list, ", \t");
        if (strcspn(list, "=,; \t") == length && strncasecmp(list, name, length) == 0)
            return list + length;
    }
    return NULL;
}

/* Text that is no number counts as 0, which errs towards asking the server. */
static double seconds_in(const char *text)
{
    return fmax((double)strtol(text + strspn(text, "=\""), NULL, 10), 0);
}

/* With an argument, `no-cache` is about the headers that it names, and not about the body. */
static bool always_needs_confirming(const char *list)
{
    for (const char *rest; (rest = find_directive(list, "no-cache")); list = end_of_directive(rest))
        if (*rest != '=')
            return true;
    return false;
}

static bool varies_by_anything(const tr_request *request)
{
    char *names = tr_request_header_list(request, "Vary");
    bool varies = strchr(names, '*') != NULL;
    free(names);
    return varies;
}

/* For how much longer a copy may be used unconfirmed. A stale one may be, unless a directive says otherwise. */
static double seconds_usable(const tr_request *request, const char *cache_control)
{
    if (varies_by_anything(request) || always_needs_confirming(cache_control))
        return 0;
    const char *max_age = find_directive(cache_control, "max-age");
    double lifetime = max_age ? seconds_in(max_age) : tr_request_seconds_until(request, "Expires");
    double fresh = lifetime - seconds_in(tr_request_header(request, "Age"));
    if (find_directive(cache_control, "must-revalidate"))
        return fresh;
    const char *grace = find_directive(cache_control, "stale-if-error");
    return grace ? fresh + seconds_in(grace) : INFINITY;
}

/* A 304 replaces only the headers that it has. */
static const char *updated(const char *kept, const char *given)
{
    return *given || !kept ? given : kept;
}

static void store(tr_cache *cache, tr_digest key, tr_download_to_cache download, const char *cache_control)
{
    const tr_cached_download *old = download.confirmed;
    double seconds = seconds_usable(download.request, cache_control);
    tr_buffer notes = {0};
    tr_add_note(&notes, download.final_url);
    tr_add_note(&notes, updated(old->etag, tr_request_header(download.request, "ETag")));
    tr_add_note(&notes, updated(old->modified, tr_request_header(download.request, "Last-Modified")));
    tr_add_note(&notes, download.content->digest.text);
    tr_add_note(&notes, cache_control);
    tr_buffer_print(&notes, "%.0f%c", seconds > 0 ? (double)time(NULL) + seconds : 0, '\0');
    const tr_cache_entry *entry = &old->entry;
    if (!entry->notes || entry->notes_size != notes.count || memcmp(entry->notes, notes.items, notes.count) != 0)
        tr_cache_store(cache, key, download.content->bytes, download.content->size, &notes);
    free(notes.items);
}

bool tr_cache_download(tr_cache *cache, tr_digest key, tr_download_to_cache download)
{
    char *given = tr_request_header_list(download.request, "Cache-Control");
    const char *cache_control = updated(download.confirmed->cache_control, given);
    bool may_store = !find_directive(cache_control, "no-store");
    if (may_store)
        store(cache, key, download, cache_control);
    else
        tr_cache_remove(cache, key);
    free(given);
    return may_store;
}
