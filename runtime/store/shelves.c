/* Settings, variables and accounts. */
#include "base/clock.h"
#include "store/state.h"

/* A variable that changes in every frame costs only so many commits. */
static const double SAVE_INTERVAL = 0.1;

/* A value, or else an account. */
typedef struct tr_kept {
    tr_link link, name_link, secret_link;
    bool is_unsaved;
    tr_shelf shelf;
    char *name;
    tr_blob *value;
    tr_account account;
} kept;

#define KEPT_OF(link, member) ((kept *)((char *)(link)-offsetof(kept, member)))

typedef struct {
    kept *original;
    kept copy;
} snapshot;

typedef struct {
    tr_task task;
    tr_store *store;
    TR_ARRAY(snapshot) snapshots;
} save_task;

static uint64_t hash_of(const char *text)
{
    return tr_hash_bytes(text, strlen(text));
}

static kept *add_kept(tr_shelves *shelves)
{
    kept *item = TR_NEW(kept);
    TR_PUSH(shelves->all, item);
    return item;
}

static void mark_unsaved(tr_store *store, kept *item)
{
    if (!store->path || item->is_unsaved)
        return;
    item->is_unsaved = true;
    TR_PUSH(store->shelves.unsaved, item);
}

static kept *find_value(const tr_shelves *shelves, tr_shelf shelf, const char *name)
{
    kept *item = tr_table_find(&shelves->values, hash_of(name));
    while (item && (item->shelf != shelf || strcmp(item->name, name) != 0))
        item = tr_table_find_next(&item->link);
    return item;
}

static kept *keep_value(tr_shelves *shelves, tr_shelf shelf, const char *name, tr_blob *value)
{
    kept *item = find_value(shelves, shelf, name);
    if (!item) {
        item = add_kept(shelves);
        item->shelf = shelf;
        item->name = tr_copy_text(name);
        tr_table_add(&shelves->values, &item->link, hash_of(name));
    }
    tr_blob_release(item->value);
    item->value = value;
    return item;
}

const char *tr_store_get(tr_store *store, tr_shelf shelf, const char *name, size_t *size)
{
    const kept *item = find_value(&store->shelves, shelf, name);
    if (size)
        *size = item ? item->value->size : 0;
    return item ? item->value->bytes : NULL;
}

void tr_store_put(tr_store *store, tr_shelf shelf, const char *name, const char *value, size_t size)
{
    const kept *item = find_value(&store->shelves, shelf, name);
    if (!item || item->value->size != size || (size && memcmp(item->value->bytes, value, size) != 0))
        mark_unsaved(store, keep_value(&store->shelves, shelf, name, tr_blob_create(value, size)));
}

static tr_account copy_account(const tr_account *account)
{
    tr_account copy = *account;
    copy.name = tr_copy_text(account->name ? account->name : "");
    copy.name_key = tr_copy_text(account->name_key ? account->name_key : "");
    copy.roles = tr_copy_text(account->roles ? account->roles : "");
    return copy;
}

static void free_account(const tr_account *account)
{
    free(account->name);
    free(account->name_key);
    free(account->roles);
}

static kept *keep_account(tr_shelves *shelves, const tr_account *account)
{
    tr_account copy = copy_account(account);
    copy.id = copy.id ? copy.id : shelves->last_id + 1;
    shelves->last_id = copy.id > shelves->last_id ? copy.id : shelves->last_id;
    kept *item = tr_table_find(&shelves->by_id, tr_hash_number(copy.id));
    if (item) {
        tr_table_remove(&shelves->by_name_key, &item->name_link);
        tr_table_remove(&shelves->by_secret, &item->secret_link);
        free_account(&item->account);
    } else {
        item = add_kept(shelves);
        tr_table_add(&shelves->by_id, &item->link, tr_hash_number(copy.id));
    }
    item->account = copy;
    tr_table_add(&shelves->by_name_key, &item->name_link, hash_of(copy.name_key));
    tr_table_add(&shelves->by_secret, &item->secret_link, tr_hash_bytes(copy.secret_hash, TR_SECRET_HASH_SIZE));
    return item;
}

const tr_account *tr_account_by_id(tr_store *store, tr_user_id id)
{
    const kept *item = tr_table_find(&store->shelves.by_id, tr_hash_number(id));
    return item ? &item->account : NULL;
}

const tr_account *tr_account_by_name_key(tr_store *store, const char *name_key)
{
    tr_link *link = tr_table_find(&store->shelves.by_name_key, hash_of(name_key));
    while (link && strcmp(KEPT_OF(link, name_link)->account.name_key, name_key) != 0)
        link = tr_table_find_next(link);
    return link ? &KEPT_OF(link, name_link)->account : NULL;
}

const tr_account *tr_account_by_secret(tr_store *store, const uint8_t hash[TR_SECRET_HASH_SIZE])
{
    tr_link *link = tr_table_find(&store->shelves.by_secret, tr_hash_bytes(hash, TR_SECRET_HASH_SIZE));
    while (link && memcmp(KEPT_OF(link, secret_link)->account.secret_hash, hash, TR_SECRET_HASH_SIZE) != 0)
        link = tr_table_find_next(link);
    return link ? &KEPT_OF(link, secret_link)->account : NULL;
}

const tr_account *tr_account_save(tr_store *store, const tr_account *account)
{
    kept *item = keep_account(&store->shelves, account);
    mark_unsaved(store, item);
    if (!store->trouble)
        store->shelves.next_save = 0;
    return &item->account;
}

size_t tr_account_count(const tr_store *store)
{
    return store->shelves.by_id.count;
}

static void load_accounts(tr_shelves *shelves, tr_database *db)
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
        keep_account(shelves, &account);
    }
}

static void load_values(tr_store *store, tr_shelf shelf, const char *sql)
{
    for (sqlite3_stmt *row = tr_sql(&store->db, sql, ""); tr_sql_next(&store->db, row);)
        keep_value(&store->shelves, shelf, (const char *)sqlite3_column_text(row, 0), tr_column_blob(row, 1));
}

void tr_shelves_load(tr_store *store)
{
    /* On a full disk an account may have been lost where a smaller edit was not; its id is still taken. */
    store->shelves.last_id = (tr_user_id)tr_sql_run(
        &store->db, "SELECT max(?, ifnull((SELECT max(user) FROM requests), 0))", "i", (int64_t)TR_LOCAL_USER);
    load_accounts(&store->shelves, &store->db);
    load_values(store, TR_SETTING, "SELECT name, value FROM settings WHERE name IS NOT NULL");
    load_values(store, TR_VARIABLE, "SELECT name, value FROM variables WHERE name IS NOT NULL");
}

static void write_account(tr_database *db, const tr_account *account)
{
    tr_blob *hash = tr_blob_create(account->secret_hash, TR_SECRET_HASH_SIZE);
    tr_sql_run(db, "REPLACE INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", "itttiiib", account->id, account->name,
               account->name_key, account->roles, (int64_t)account->look, (int64_t)account->banned,
               (int64_t)account->muted, hash);
    tr_blob_release(hash);
}

static void run_save(tr_task *task, tr_database *db)
{
    TR_EACH (taken, ((save_task *)task)->snapshots) {
        const kept *item = &taken->copy;
        if (!item->value)
            write_account(db, &item->account);
        else if (item->shelf == TR_SETTING)
            tr_sql_run(db, "REPLACE INTO settings VALUES (?, ?)", "tb", item->name, item->value);
        else
            tr_sql_run(db, "REPLACE INTO variables VALUES (?, ?)", "tb", item->name, item->value);
    }
}

static void end_save(tr_task *task)
{
    save_task *save = (save_task *)task;
    TR_EACH (taken, save->snapshots) {
        if (task->fault)
            mark_unsaved(save->store, taken->original);
        tr_blob_release(taken->copy.value);
        free_account(&taken->copy.account);
    }
    save->store->shelves.saves_under_way--;
    free(save->snapshots.items);
    free(task->fault);
    free(save);
}

void tr_shelves_save(tr_store *store)
{
    tr_shelves *shelves = &store->shelves;
    if (!shelves->unsaved.count)
        return;
    save_task *save = TR_NEW(save_task);
    *save = (save_task){{.writes = true, .run = run_save, .end = end_save}, store};
    TR_EACH (item, shelves->unsaved) {
        snapshot taken = {*item, **item};
        if (!tr_blob_retain(taken.copy.value))
            taken.copy.account = copy_account(&(*item)->account);
        TR_PUSH(save->snapshots, taken);
        (*item)->is_unsaved = false;
    }
    shelves->unsaved.count = 0;
    shelves->saves_under_way++;
    shelves->next_save = tr_real_seconds() + SAVE_INTERVAL;
    tr_store_enqueue(store, &save->task);
}

void tr_shelves_free(tr_shelves *shelves)
{
    TR_EACH (item, shelves->all) {
        free((*item)->name);
        tr_blob_release((*item)->value);
        free_account(&(*item)->account);
        free(*item);
    }
    free(shelves->all.items);
    free(shelves->unsaved.items);
    tr_table_free(&shelves->values);
    tr_table_free(&shelves->by_id);
    tr_table_free(&shelves->by_name_key);
    tr_table_free(&shelves->by_secret);
}
