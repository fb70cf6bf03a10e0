/* An intrusive hash table with separate chaining. */
#include "base/table.h"

#include "base/memory.h"

#include <string.h>

static tr_link **bucket_for(const tr_table *table, uint64_t hash)
{
    return &table->buckets[hash & (table->bucket_count - 1)];
}

static void link_item(tr_table *table, tr_link *item)
{
    tr_link **bucket = bucket_for(table, item->hash);
    item->next = *bucket;
    *bucket = item;
}

static void double_buckets(tr_table *table)
{
    tr_table old = *table;
    table->bucket_count = old.bucket_count ? old.bucket_count * 2 : 16;
    table->buckets = tr_alloc(table->bucket_count, sizeof(tr_link *));
    for (size_t i = 0; i < old.bucket_count; i++)
        for (tr_link *item = old.buckets[i], *next; item; item = next) {
            next = item->next;
            link_item(table, item);
        }
    free(old.buckets);
}

void tr_table_add(tr_table *table, tr_link *item, uint64_t hash)
{
    if (table->count++ == table->bucket_count)
        double_buckets(table);
    item->hash = hash;
    link_item(table, item);
}

void tr_table_remove(tr_table *table, tr_link *item)
{
    tr_link **place = bucket_for(table, item->hash);
    while (*place != item)
        place = &(*place)->next;
    *place = item->next;
    table->count--;
}

void tr_table_free(tr_table *table)
{
    free(table->buckets);
    *table = (tr_table){0};
}

static tr_link *first_with_hash(tr_link *item, uint64_t hash)
{
    while (item && item->hash != hash)
        item = item->next;
    return item;
}

void *tr_table_find(const tr_table *table, uint64_t hash)
{
    return table->count ? first_with_hash(*bucket_for(table, hash), hash) : NULL;
}

void *tr_table_find_next(const tr_link *item)
{
    return first_with_hash(item->next, item->hash);
}

uint64_t tr_hash_bytes(const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    uint64_t hash = size, word;
    for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    for (word = 0; size; size--)
        word = word << 8 | *at++;
    return tr_hash_number(hash ^ word);
}
