/* Divide and conquer: trim what the texts share at both ends, find a stretch from the middle of one in the other, and
 * do the same on each side of it. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem */
#include "server/store/diff.h"

#include <string.h>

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

void tr_diff(const char *old, size_t old_size, const char *now, size_t size, size_t start, tr_splices *splices)
{
    diff((span){old, old_size}, (span){now, size}, start, 0, splices);
}
