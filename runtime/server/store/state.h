/* What the files of store/ share. */
#pragma once

#include "base/table.h"
#include "land/earthworks.h"
#include "server/store/builds.h"
#include "server/store/data_file.h"
#include "server/store/writer.h"

/* Accounts, settings and variables are few, so all are kept in memory, and the file follows. */
typedef struct {
    tr_table values, by_id, by_name_key, by_secret;
    TR_ARRAY(struct tr_kept *) all, unsaved; /* the second until a commit has confirmed them */
    bool has_news;                           /* that no save under way holds */
    /* Saves are numbered from 1. One that was begun before another failed confirms no ticket. */
    uint64_t last_begun, last_confirmed, last_in_doubt;
    tr_user_id last_id;
    size_t saves_under_way;
    double next_save;
} tr_key_value_cache;

typedef TR_ARRAY(struct tr_caused_change) tr_caused_changes;

typedef struct {
    tr_earthworks *all;
    tr_earthwork_ids unsaved;
    tr_caused_changes caused; /* those of the unsaved that go into a user's history */
    uint64_t first_unsaved;
    size_t saves_under_way;
} tr_ground;

typedef struct {
    tr_table table;
    TR_ARRAY(struct tr_kept_claim *) all;
} tr_claims;

struct tr_store {
    char *path; /* NULL in memory, where the database and its writer wait for their first task */
    int lock;
    tr_data_file file;
    tr_database db;
    tr_writer *writer;
    size_t tasks_under_way;
    tr_key_value_cache shelves;
    tr_ground ground;
    tr_claims claims;
    tr_store_totals totals;
    char *trouble;
    double next_look;
    double next_trial; /* of whether the trouble is over */
};

/* After any unsaved accounts, so that no build reaches the disk before its owner. */
void tr_store_submit(tr_store *store, tr_task *task);
void tr_store_enqueue(tr_store *store, tr_task *task);

tr_store_totals tr_read_totals(tr_database *db);

void tr_key_value_cache_load(tr_store *store);
/* Queues one transaction, of all the accounts, settings, variables and earthworks that are unsaved. */
void tr_key_value_cache_save(tr_store *store);
void tr_key_value_cache_poll(tr_store *store);
/* Queues the folding of each variable's splices into its value. Nothing is lost if that fails. */
void tr_key_value_cache_compact(tr_store *store);
void tr_key_value_cache_free(tr_key_value_cache *shelves);

void tr_claims_load(tr_claims *claims, tr_database *db);
void tr_claims_take(tr_claims *claims, tr_claim change);
void tr_claims_free(tr_claims *claims);

bool tr_ground_load(tr_store *store, tr_error *err);

/* A task that stores the unsaved earthworks, for the caller to run and end. NULL if there are none. */
tr_task *tr_ground_take_unsaved(tr_store *store);

/* Into memory only. One with no radius has gone. */
void tr_ground_take(tr_store *store, const tr_earthwork *change);
