#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem */
#include "server/store/stored_text.h"

#include <string.h>

/* SQLite writes a whole page for any change, so a value that fits in one gains nothing from a log. */
enum { LONGEST_WITHOUT_LOG = 2048 };

enum { ANCHOR = 32, SHORTEST_TO_DIVIDE = 8 * ANCHOR, DEEPEST = 16, BLOCK = 256 };

typedef struct {
    const char *bytes;
    size_t size;
} span;

static span before(span text, size_t offset)
{
    return (span){text.bytes, offset};
}

static span after(span text, size_t offset)
{
    return (span){text.bytes + offset, text.size - offset};
}

static size_t common_prefix(span a, span b)
{
    size_t most = a.size < b.size ? a.size : b.size, size = 0;
    while (size + BLOCK <= most && memcmp(a.bytes + size, b.bytes + size, BLOCK) == 0)
        size += BLOCK;
    while (size < most && a.bytes[size] == b.bytes[size])
        size++;
    return size;
}

static size_t common_suffix(span a, span b)
{
    size_t most = a.size < b.size ? a.size : b.size, size = 0;
    const char *a_end = a.bytes + a.size, *b_end = b.bytes + b.size;
    while (size + BLOCK <= most && memcmp(a_end - size - BLOCK, b_end - size - BLOCK, BLOCK) == 0)
        size += BLOCK;
    while (size < most && *(a_end - size - 1) == *(b_end - size - 1))
        size++;
    return size;
}

/* Where `old` has the stretch that `now` has at the offset, or NULL. In a text that repeats itself, near is best. */
static const char *find_anchor(span old, span now, size_t offset)
{
    const char *anchor = now.bytes + offset;
    size_t from_end = now.size - offset;
    if (offset + ANCHOR <= old.size && memcmp(old.bytes + offset, anchor, ANCHOR) == 0)
        return old.bytes + offset;
    if (from_end <= old.size && memcmp(old.bytes + old.size - from_end, anchor, ANCHOR) == 0)
        return old.bytes + old.size - from_end;
    return memmem(old.bytes, old.size, anchor, ANCHOR);
}

/* Adds splices that turn `old` into `now`, where both begin at `start` of a longer text. Divide and conquer: trim what
 * they share at both ends, find a stretch from the middle of one in the other, and do the same on each side of it. The
 * splices are short if the texts differ in few places, though not always the shortest. */
static void diff(span old, span now, size_t start, int depth, tr_splices *splices)
{
    static const size_t quarters[] = {2, 1, 3};
    size_t prefix = common_prefix(old, now), suffix = common_suffix(after(old, prefix), after(now, prefix));
    old = after(before(old, old.size - suffix), prefix);
    now = after(before(now, now.size - suffix), prefix);
    start += prefix;
    bool is_long = old.size >= SHORTEST_TO_DIVIDE && now.size >= SHORTEST_TO_DIVIDE;
    for (size_t i = 0; is_long && depth < DEEPEST && i < TR_COUNT(quarters); i++) {
        size_t offset = now.size / 4 * quarters[i];
        const char *found = find_anchor(old, now, offset);
        if (!found)
            continue;
        diff(before(old, (size_t)(found - old.bytes)), before(now, offset), start, depth + 1, splices);
        diff(after(old, (size_t)(found - old.bytes)), after(now, offset), start + offset, depth + 1, splices);
        return;
    }
    if (old.size || now.size)
        tr_splices_add(splices, start, old.size, now.bytes, now.size);
}

void tr_text_delta_free(tr_text_delta *delta)
{
    tr_blob_release(delta->snapshot);
    tr_splices_free(&delta->splices);
}

void tr_stored_text_free(tr_stored_text *text)
{
    tr_rope_free(&text->rope);
    tr_blob_release(text->flat);
    tr_text_delta_free(&text->unconfirmed);
}

bool tr_stored_text_load_splice(tr_stored_text *text, int64_t serial, const tr_splice *splice)
{
    if (serial != text->unconfirmed.first_serial++ || splice->start > text->rope.size ||
        splice->removed > text->rope.size - splice->start)
        return false;
    tr_rope_splice(&text->rope, splice->start, splice->removed, splice->inserted, splice->size);
    text->log_cost += TR_COST_OF_A_SPLICE + splice->size;
    return true;
}

const tr_blob *tr_stored_text_get(tr_stored_text *text)
{
    if (text->flat)
        return text->flat;
    tr_buffer whole = {0};
    tr_rope_read(&text->rope, 0, text->rope.size, &whole);
    text->flat = tr_blob_create(whole.items, whole.count);
    free(whole.items);
    return text->flat;
}

bool tr_stored_text_splice(tr_stored_text *text, size_t start, size_t removed, const char *inserted, size_t size)
{
    tr_splices *log = &text->unconfirmed.splices;
    size_t cost_before = log->cost;
    tr_buffer old = {0};
    tr_rope_read(&text->rope, start, removed, &old);
    diff((span){old.items, removed}, (span){size ? inserted : "", size}, start, 0, log);
    free(old.items);
    if (log->cost == cost_before)
        return false;
    tr_rope_splice(&text->rope, start, removed, inserted, size);
    tr_blob_release(text->flat);
    text->flat = NULL;
    text->log_cost += log->cost - cost_before;
    text->needs_snapshot |= text->log_cost > text->rope.size || text->rope.size <= LONGEST_WITHOUT_LOG;
    if (text->needs_snapshot)
        tr_splices_free(log);
    return true;
}

bool tr_stored_text_compact(tr_stored_text *text)
{
    text->needs_snapshot |= text->log_cost > 0;
    return text->log_cost > 0;
}

tr_text_delta tr_stored_text_delta(tr_stored_text *text)
{
    tr_text_delta *all = &text->unconfirmed;
    if (text->needs_snapshot) {
        tr_text_delta_free(all);
        tr_stored_text_get(text);
        *all = (tr_text_delta){tr_blob_retain(text->flat), all->snapshot_number + 1};
        text->log_cost = 0;
        text->needs_snapshot = false;
    }
    tr_text_delta copy = {tr_blob_retain(all->snapshot), all->snapshot_number, all->first_serial};
    TR_EACH (splice, all->splices)
        tr_splices_add(&copy.splices, splice->start, splice->removed, splice->inserted, splice->size);
    return copy;
}

void tr_stored_text_confirm(tr_stored_text *text, const tr_text_delta *delta)
{
    tr_text_delta *all = &text->unconfirmed;
    if (delta->snapshot_number != all->snapshot_number)
        return;
    int64_t end = delta->first_serial + (int64_t)delta->splices.count, serial = all->first_serial;
    tr_text_delta rest = {NULL, all->snapshot_number, end};
    TR_EACH (splice, all->splices)
        if (serial++ >= end)
            tr_splices_add(&rest.splices, splice->start, splice->removed, splice->inserted, splice->size);
    tr_text_delta_free(all);
    *all = rest;
}
