/* A host's accounts, and its settings for each of them and for the world. */
#pragma once

#include "server/state.h"

/* Indexes the stored accounts by how their names look, and lists those that are muted or banned. */
void tr_host_index_accounts(tr_host *host);
void tr_host_free_account_index(tr_host *host);

/* NULL if there is none. A name may differ in case, or merely look like one account's. */
const tr_account *tr_host_account(const tr_host *host, tr_user_id id);
const tr_account *tr_host_account_named(const tr_host *host, const char *name);

/* Zeroed, it is before the first account. */
typedef struct {
    tr_user_id id;
    size_t seen;
} tr_account_walk;

/* In order of id; NULL after the last. */
const tr_account *tr_host_next_account(const tr_host *host, tr_account_walk *walk);

/* Stores it, and shows the change if they are here. */
void tr_host_save_account(tr_host *host, const tr_account *account);

/* Sets the account's name and its key, which the caller frees. A name that looks like another's gets a number. */
bool tr_host_choose_name(const tr_host *host, const char *wanted, tr_account *account, tr_error *err);
bool tr_peer_rename(tr_peer *peer, const char *wanted, tr_error *err);

/* Limits how fast a user may write: takes one line from their token bucket. False if it is empty. */
bool tr_host_allows_line(tr_host *host, tr_user_id user);

/* A setting is a text in the data file, about one user or, for user 0, about the world. The text is borrowed until it
 * changes, and empty if there is none. */
const char *tr_host_setting(const tr_host *host, const char *name, tr_user_id user);
void tr_host_set_setting(tr_host *host, const char *name, tr_user_id user, const char *text);
