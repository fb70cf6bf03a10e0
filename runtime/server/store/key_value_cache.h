/* A write-behind cache of accounts, settings and variables. They are few, so all are in memory, and the file follows.
 * store.h declares how to get and put them; here is changing part of a variable, and knowing what is committed. */
#pragma once

#include "base/rope.h"
#include "base/table.h"
#include "server/store/database.h"
#include "server/store/store.h"
#include "server/store/stored_text.h"

/* The variable must have a value, which the splices fit. */
void tr_store_amend(tr_store *store, const char *name, const tr_splices *splices);

/* Stands for all changes so far to accounts, settings, variables and a script's earthworks. Those that are made between
 * two polls are committed together. Later tickets are no smaller. */
uint64_t tr_store_ticket(const tr_store *store);
bool tr_store_has_committed(const tr_store *store, uint64_t ticket);

/* Someone is waiting for that ticket, so its commit begins as soon as none is under way. */
void tr_store_hurry(tr_store *store, uint64_t ticket);

/* The rest is for the store's own files. */

typedef struct {
    tr_table values, by_id, by_name_key, by_secret;
    TR_ARRAY(struct tr_cache_entry *) all, unsaved; /* an entry is unsaved until a commit confirms it */
    bool has_unqueued;                              /* changes that no save under way holds */
    /* Saves are numbered from 1. One that was begun before another failed confirms no ticket. */
    uint64_t last_begun, last_confirmed, last_in_doubt;
    tr_user_id last_id;
    size_t saves_under_way;
    double next_save;
} tr_key_value_cache;

/* Reading and writing are done by key_value_rows.c, or in a browser by its own file. A failure is the database's fault.
 */
void tr_key_value_cache_load(tr_store *store);
void tr_write_account(tr_database *db, const tr_account *account);
void tr_write_value(tr_database *db, tr_key_space space, const char *name, const tr_text_delta *delta);

/* For tr_key_value_cache_load: what is stored already. Each copies what it is given. */
void tr_key_value_cache_add_account(tr_key_value_cache *cache, const tr_account *account);
tr_stored_text *tr_key_value_cache_add_value(tr_key_value_cache *cache, tr_key_space space, const char *name,
                                             const char *bytes, size_t size);

void tr_key_value_cache_free(tr_key_value_cache *cache);

/* Queues one transaction, of all the accounts, settings, variables and earthworks that are unsaved. */
void tr_key_value_cache_save(tr_store *store);

/* Saves if a save is due. */
void tr_key_value_cache_poll(tr_store *store);

/* Queues the folding of each variable's splices into its value. Nothing is lost if that fails. */
void tr_key_value_cache_compact(tr_store *store);
