/* A piece's records: named strings of bytes, which the page holds in memory and keeps in the browser (page/storage.js).
 */
#pragma once

#include "base/blob.h"
#include "base/text.h"

/* Whether the page has given the module a storage. If not, nothing else here may be called. */
bool tr_records_are_offered(void);

/* Drops changes that were never committed, and returns the ticket of the latest commit. */
uint64_t tr_records_begin(void);

/* A copy, which the caller releases; NULL if there is none. Changes are seen before they are committed. */
tr_blob *tr_records_get(const char *key);
void tr_records_put(const char *key, const void *bytes, size_t size);

/* False if there was none. */
bool tr_records_remove(const char *key);

/* The rest of each key that starts so. The caller frees them. */
tr_texts tr_records_list(const char *prefix);

/* The changes so far will be stored together. Tickets never decrease. */
void tr_records_commit(uint64_t ticket);

/* The latest ticket that is stored; or the latest of all, while the user knows that nothing can be stored. */
uint64_t tr_records_settled(void);

/* The stored records cannot be used. They are left as they are, the user is told why, and the piece has none. */
void tr_records_set_aside(const char *reason);

/* Tells the user, in a whole sentence. */
void tr_records_warn(const char *message);
