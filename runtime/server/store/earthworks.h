/* The stored earthworks, all of which are in memory too. A visitor's are there once they are committed, and a script's
 * at once, with the file following. */
#pragma once

#include "land/earthworks.h"
#include "server/store/database.h"
#include "server/store/store.h"

const tr_earthworks *tr_store_earthworks(const tr_store *store);

/* A script's new one, or with NULL the removal of any. */
void tr_store_keep_earthwork(tr_store *store, uint64_t id, const tr_earthwork *work);

/* Before tr_store_keep_earthwork, for a change that answers a user's input: they can then undo it. The changes that
 * share an `input`, which is any number, are one edit. */
void tr_store_credit_earthwork(tr_store *store, uint64_t id, const tr_earthwork *work, tr_user_id user, uint64_t input);

/* An id for a visitor's, which is at least that one. */
uint64_t tr_store_reserve_earthwork(tr_store *store, uint64_t least);

/* A script's from this id on await their first commit; 0 if none do. */
uint64_t tr_store_first_unsaved_earthwork(const tr_store *store);

/* The rest is for the store's own files. */

typedef struct {
    tr_earthwork work;
    bool is_added;
    tr_user_id user;
    uint64_t input;
} tr_caused_change;

typedef TR_ARRAY(tr_caused_change) tr_caused_changes;

typedef struct {
    tr_earthworks *all;
    tr_earthwork_ids unsaved;
    tr_caused_changes caused; /* those of the unsaved that go into a user's history */
    uint64_t first_unsaved;
    size_t saves_under_way;
} tr_earthwork_cache;

bool tr_earthwork_cache_load(tr_store *store, tr_error *err);

/* A task that stores the unsaved earthworks, for the caller to run and end. NULL if there are none. */
struct tr_task *tr_earthwork_cache_take_unsaved(tr_store *store);

/* That task's writing, which history.c does. A change with no radius is a removal. */
void tr_write_scripted_earthworks(tr_database *db, const tr_earthwork_list *changes, const tr_caused_changes *caused);

/* Into memory only. One with no radius has gone. */
void tr_earthwork_cache_apply(tr_store *store, const tr_earthwork *change);
