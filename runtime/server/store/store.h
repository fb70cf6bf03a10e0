/* A world's data file. Changes are queued and committed in order, in groups, on a thread of its own. */
#pragma once

#include "base/error.h"
#include "scene/components/ownership.h"

typedef struct tr_store tr_store;

/* Makes the file if need be, and holds it against other programs. One that is held, newer than this program or not a
 * world's is refused untouched. With no path it lives in memory. NULL on failure. */
tr_store *tr_store_open(const char *path, tr_error *err);

/* A private copy of the file as it now stands, which lives as one in memory does. A host may be using the file. */
tr_store *tr_store_open_copy(const char *path, tr_error *err);

/* Commits what is queued first. False if something could not be stored. */
bool tr_store_close(tr_store *store, tr_error *err);

bool tr_store_has_file(const tr_store *store);

/* Acts on the commits that have ended. Call it every frame. */
void tr_store_poll(tr_store *store);

/* Waits until all that is queued has been tried, and polls. */
void tr_store_flush(tr_store *store);

/* Why the last commit failed, or NULL. Accounts, settings and variables are tried again until they are stored. */
const char *tr_store_trouble(const tr_store *store);

/* A whole and consistent copy, also of a file that a host is using. */
bool tr_store_back_up(const char *path, const char *copy_path, tr_error *err);

typedef enum { TR_SETTING, TR_VARIABLE } tr_key_space;

/* The latest value, stored yet or not, with a NUL after it. Borrowed until it changes; NULL if there is none. */
const char *tr_store_get(tr_store *store, tr_key_space space, const char *name, size_t *size);
void tr_store_put(tr_store *store, tr_key_space space, const char *name, const char *value, size_t size);

enum { TR_SECRET_HASH_SIZE = 32 };

typedef struct {
    tr_user_id id; /* from 2 */
    char *name;
    char *name_key; /* the name as it is compared; no two accounts share one */
    char *roles;
    int look;
    bool banned, muted;
    uint8_t secret_hash[TR_SECRET_HASH_SIZE];
} tr_account;

/* The store owns accounts, which stay where they are until it closes. NULL if there is none. */
const tr_account *tr_account_by_id(tr_store *store, tr_user_id id);
const tr_account *tr_account_by_name_key(tr_store *store, const char *name_key);
const tr_account *tr_account_by_secret(tr_store *store, const uint8_t hash[TR_SECRET_HASH_SIZE]);

/* Copies it over the account of its id, whose texts it may share; or with id 0 makes one. */
const tr_account *tr_account_save(tr_store *store, const tr_account *account);
size_t tr_account_count(const tr_store *store);

typedef struct {
    uint64_t builds, model_bytes;
} tr_store_totals;

/* As of the last commit that has been polled. */
tr_store_totals tr_store_count(const tr_store *store);
