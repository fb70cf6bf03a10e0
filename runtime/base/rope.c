/* A rope of chunks, and logs of splices. */
#include "base/rope.h"

#include <string.h>

enum { LONGEST_CHUNK = 8192 };

void tr_rope_free(tr_rope *rope)
{
    TR_EACH (chunk, rope->chunks)
        free(chunk->items);
    free(rope->chunks.items);
    *rope = (tr_rope){0};
}

/* The chunk that holds the offset, or ends at it. The offset is then from that chunk's start. */
static size_t find_chunk(const tr_rope *rope, size_t from, size_t *offset)
{
    for (; from + 1 < rope->chunks.count && *offset > rope->chunks.items[from].count; from++)
        *offset -= rope->chunks.items[from].count;
    return from;
}

void tr_rope_read(const tr_rope *rope, size_t start, size_t size, tr_buffer *out)
{
    TR_REQUIRE(start <= rope->size && size <= rope->size - start);
    tr_buffer_append(out, "", 0);
    for (size_t i = find_chunk(rope, 0, &start); size; i++, start = 0) {
        const tr_buffer *chunk = &rope->chunks.items[i];
        size_t taken = chunk->count - start < size ? chunk->count - start : size;
        tr_buffer_append(out, chunk->items + start, taken);
        size -= taken;
    }
}

/* Cuts the text into even chunks, which take the place of those from `first` up to `end`. */
static void replace_chunks(tr_rope *rope, size_t first, size_t end, const tr_buffer *text)
{
    size_t added = (text->count + LONGEST_CHUNK - 1) / LONGEST_CHUNK, following = rope->chunks.count - end;
    for (size_t i = first; i < end; i++)
        free(rope->chunks.items[i].items);
    TR_RESERVE(rope->chunks, first + added + following);
    if (first + added != end)
        memmove(rope->chunks.items + first + added, rope->chunks.items + end, following * sizeof(tr_buffer));
    rope->chunks.count = first + added + following;
    for (size_t i = 0, at = 0; i < added; i++) {
        size_t size = (text->count - at) / (added - i);
        rope->chunks.items[first + i] = (tr_buffer){tr_copy(text->items + at, size), size, size + 1};
        at += size;
    }
}

void tr_rope_splice(tr_rope *rope, size_t start, size_t removed, const char *inserted, size_t size)
{
    TR_REQUIRE(start <= rope->size && removed <= rope->size - start);
    const tr_buffer *chunks = rope->chunks.items;
    size_t first = find_chunk(rope, 0, &start), stop = start + removed, end = find_chunk(rope, first, &stop);
    tr_buffer text = {0};
    if (rope->size)
        tr_buffer_append(&text, chunks[first].items, start);
    tr_buffer_append(&text, size ? inserted : "", size);
    if (rope->size) {
        tr_buffer_append(&text, chunks[end].items + stop, chunks[end].count - stop);
        end++;
    }
    /* Short chunks are joined to the next, or a rope that shrinks would be left with many. */
    for (; end < rope->chunks.count && text.count < LONGEST_CHUNK / 4; end++)
        tr_buffer_append(&text, chunks[end].items, chunks[end].count);
    replace_chunks(rope, first, end, &text);
    rope->size = rope->size - removed + size;
    free(text.items);
}

void tr_splices_add(tr_splices *splices, size_t start, size_t removed, const char *inserted, size_t size)
{
    TR_PUSH(*splices, (tr_splice){start, removed, size, tr_copy(size ? inserted : "", size)});
    splices->cost += TR_COST_OF_A_SPLICE + size;
}

void tr_splices_free(tr_splices *splices)
{
    TR_EACH (splice, *splices)
        free(splice->inserted);
    free(splices->items);
    *splices = (tr_splices){0};
}
