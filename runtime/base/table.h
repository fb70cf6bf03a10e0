/* A hash table whose links live inside the items, so that it allocates nothing for each. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Make this an item's first member, and cast. */
typedef struct tr_link {
    struct tr_link *next;
    uint64_t hash;
} tr_link;

/* A zeroed table is empty and ready. It never owns its items. */
typedef struct {
    tr_link **buckets;
    size_t bucket_count, count;
} tr_table;

void tr_table_add(tr_table *table, tr_link *item, uint64_t hash);
void tr_table_remove(tr_table *table, tr_link *item);
void tr_table_free(tr_table *table);

/* The items with this hash, one after another, then NULL. The caller compares keys. */
void *tr_table_find(const tr_table *table, uint64_t hash);
void *tr_table_find_next(const tr_link *item);

uint64_t tr_hash_bytes(const void *bytes, size_t size);

/* SplitMix64's finaliser. It is one to one, so a table keyed by a number alone needs no comparison of keys. */
static inline uint64_t tr_hash_number(uint64_t number)
{
    number = (number ^ (number >> 30)) * 0xbf58476d1ce4e5b9U;
    number = (number ^ (number >> 27)) * 0x94d049bb133111ebU;
    return number ^ (number >> 31);
}

/* The hash of what `hash` was made from, followed by those bytes. */
static inline uint64_t tr_hash_more(uint64_t hash, const void *bytes, size_t size)
{
    return tr_hash_number(hash) ^ (size ? tr_hash_bytes(bytes, size) : 0);
}
