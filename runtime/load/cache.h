/* The disk cache: a file for each key, replaced whole, so that threads and processes share it without locks.
 * Nothing here fails: what cannot be written is not kept, and what is damaged is not found. */
#pragma once

#include "base/text.h"
#include "load/content.h"
#include "load/job.h"

/* One load's use of the cache. Set `job`, and zero `grew`. */
typedef struct {
    tr_load_job *job;
    bool bypassed; /* finds nothing, and keeps nothing */
    bool grew;
} tr_cache;

/* A body, and texts that describe it. It stays valid even if it is replaced or dropped meanwhile. */
typedef struct {
    const char *body, *notes;
    size_t body_size, notes_size;
    void *mapping;
    size_t mapping_size;
} tr_cache_entry;

/* Counts as a use. The entry is zeroed if it is not found, and can be closed either way. */
bool tr_cache_find(tr_cache *cache, tr_digest key, tr_cache_entry *entry);
void tr_cache_entry_close(tr_cache_entry *entry);

/* The note after `previous`, or the first if that is NULL. NULL after the last. */
const char *tr_next_note(const tr_cache_entry *entry, const char *previous);
void tr_add_note(tr_buffer *notes, const char *text);

void tr_cache_store(tr_cache *cache, tr_digest key, const void *body, size_t size, const tr_buffer *notes);
void tr_cache_remove(tr_cache *cache, tr_digest key);

/* If anything was stored, drops the least recently used entries until the rest fit. */
void tr_cache_trim(tr_cache *cache);
