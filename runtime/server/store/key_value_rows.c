/* The rows of accounts, settings and variables. */
#include "server/store/state.h"

static void load_accounts(tr_key_value_cache *cache, tr_database *db)
{
    sqlite3_stmt *row =
        tr_sql(db, "SELECT id, name, name_key, roles, look, banned, muted, secret_hash FROM accounts", "");
    while (tr_sql_next(db, row)) {
        tr_account account = {.id = (tr_user_id)sqlite3_column_int64(row, 0),
                              .name = (char *)sqlite3_column_text(row, 1),
                              .name_key = (char *)sqlite3_column_text(row, 2),
                              .roles = (char *)sqlite3_column_text(row, 3),
                              .look = sqlite3_column_int(row, 4),
                              .banned = sqlite3_column_int(row, 5),
                              .muted = sqlite3_column_int(row, 6)};
        if (sqlite3_column_bytes(row, 7) == TR_SECRET_HASH_SIZE)
            memcpy(account.secret_hash, sqlite3_column_blob(row, 7), TR_SECRET_HASH_SIZE);
        tr_key_value_cache_add_account(cache, &account);
    }
}

static void load_splices(tr_stored_text *text, tr_database *db, const char *name)
{
    sqlite3_stmt *row = tr_sql(
        db, "SELECT serial, start, removed, inserted FROM splices WHERE variable = ? ORDER BY serial", "t", name);
    while (tr_sql_next(db, row)) {
        tr_splice splice = {(size_t)sqlite3_column_int64(row, 1), (size_t)sqlite3_column_int64(row, 2),
                            .inserted = (char *)sqlite3_column_blob(row, 3)};
        splice.size = (size_t)sqlite3_column_bytes(row, 3);
        if (!tr_stored_text_load_splice(text, sqlite3_column_int64(row, 0), &splice)) {
            tr_error_set(&db->fault, TR_FILE, "the splices of its variable \"%s\" do not fit its value", name);
            db->failed = true;
        }
    }
}

static void load_values(tr_store *store, tr_key_space space, const char *sql)
{
    for (sqlite3_stmt *row = tr_sql(&store->db, sql, ""); tr_sql_next(&store->db, row);) {
        const char *name = (const char *)sqlite3_column_text(row, 0), *bytes = sqlite3_column_blob(row, 1);
        tr_stored_text *text =
            tr_key_value_cache_add_value(&store->cache, space, name, bytes, (size_t)sqlite3_column_bytes(row, 1));
        if (space == TR_VARIABLE)
            load_splices(text, &store->db, name);
    }
}

void tr_key_value_cache_load(tr_store *store)
{
    /* On a full disk an account may have been lost where a smaller edit was not; its id is still taken. */
    store->cache.last_id = (tr_user_id)tr_sql_run(
        &store->db, "SELECT max(?, ifnull((SELECT max(user) FROM requests), 0))", "i", (int64_t)TR_LOCAL_USER);
    load_accounts(&store->cache, &store->db);
    load_values(store, TR_SETTING, "SELECT name, value FROM settings WHERE name IS NOT NULL");
    load_values(store, TR_VARIABLE, "SELECT name, value FROM variables WHERE name IS NOT NULL");
}

void tr_write_account(tr_database *db, const tr_account *account)
{
    tr_blob *hash = tr_blob_create(account->secret_hash, TR_SECRET_HASH_SIZE);
    tr_sql_run(db, "REPLACE INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", "itttiiib", account->id, account->name,
               account->name_key, account->roles, (int64_t)account->look, (int64_t)account->banned,
               (int64_t)account->muted, hash);
    tr_blob_release(hash);
}

/* A trigger empties the log when the snapshot is replaced. */
static void write_variable(tr_database *db, const char *name, const tr_text_delta *delta)
{
    if (delta->snapshot)
        tr_sql_run(db, "REPLACE INTO variables VALUES (?, ?)", "tb", name, delta->snapshot);
    int64_t serial = delta->first_serial;
    TR_EACH (splice, delta->splices) {
        tr_blob *inserted = tr_blob_create(splice->inserted, splice->size);
        tr_sql_run(db, "REPLACE INTO splices VALUES (?, ?, ?, ?, ?)", "tiiib", name, serial++, (int64_t)splice->start,
                   (int64_t)splice->removed, inserted);
        tr_blob_release(inserted);
    }
}

void tr_write_value(tr_database *db, tr_key_space space, const char *name, const tr_text_delta *delta)
{
    if (space == TR_VARIABLE)
        write_variable(db, name, delta);
    else if (delta->snapshot)
        tr_sql_run(db, "REPLACE INTO settings VALUES (?, ?)", "tb", name, delta->snapshot);
}
