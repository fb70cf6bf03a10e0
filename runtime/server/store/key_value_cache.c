#include "server/store/key_value_cache.h"

#include "base/clock.h"
#include "server/store/state.h"

/* In seconds. A variable that changes in every frame costs only so many commits, unless someone is waiting for them. */
static const double SAVE_INTERVAL = 0.1, RETRY_INTERVAL = 0.5;

/* A value, which has a name; or else an account. */
typedef struct tr_cache_entry {
    tr_link link, name_link, secret_link;
    uint64_t unsaved_until; /* the first save that holds its latest change; 0 once that is confirmed */
    tr_key_space space;
    char *name;
    tr_stored_text value;
    tr_account account;
} entry;

#define ENTRY_OF(link, member) ((entry *)((char *)(link)-offsetof(entry, member)))

/* Of the original, the writer's thread reads only the name and the key space, which never change. */
typedef struct {
    entry *original;
    tr_text_delta value;
    tr_account account;
} snapshot;

typedef struct {
    tr_task task;
    tr_store *store;
    uint64_t number;
    TR_ARRAY(snapshot) snapshots;
    tr_task *earthworks; /* or NULL */
} save_task;

static uint64_t hash_of(const char *text)
{
    return tr_hash_bytes(text, strlen(text));
}

static entry *add_entry(tr_key_value_cache *cache)
{
    entry *item = TR_NEW(entry);
    TR_PUSH(cache->all, item);
    return item;
}

static void mark_unsaved(tr_store *store, entry *item)
{
    tr_key_value_cache *cache = &store->cache;
    if (!store->path)
        return;
    if (!item->unsaved_until)
        TR_PUSH(cache->unsaved, item);
    item->unsaved_until = cache->last_begun + 1;
    cache->has_unqueued = true;
}

static entry *find_value(const tr_key_value_cache *cache, tr_key_space space, const char *name)
{
    entry *item = tr_table_find(&cache->values, hash_of(name));
    while (item && (item->space != space || strcmp(item->name, name) != 0))
        item = tr_table_find_next(&item->link);
    return item;
}

static entry *add_value(tr_key_value_cache *cache, tr_key_space space, const char *name)
{
    entry *item = add_entry(cache);
    item->space = space;
    item->name = tr_copy_text(name);
    tr_table_add(&cache->values, &item->link, hash_of(name));
    return item;
}

const char *tr_store_get(tr_store *store, tr_key_space space, const char *name, size_t *size)
{
    entry *item = find_value(&store->cache, space, name);
    const tr_blob *value = item ? tr_stored_text_get(&item->value) : NULL;
    if (size)
        *size = value ? value->size : 0;
    return value ? value->bytes : NULL;
}

void tr_store_put(tr_store *store, tr_key_space space, const char *name, const char *value, size_t size)
{
    entry *item = find_value(&store->cache, space, name);
    bool is_new = !item;
    item = is_new ? add_value(&store->cache, space, name) : item;
    item->value.needs_snapshot |= is_new || space == TR_SETTING;
    if (tr_stored_text_splice(&item->value, 0, item->value.rope.size, value, size) || is_new)
        mark_unsaved(store, item);
}

void tr_store_amend(tr_store *store, const char *name, const tr_splices *splices)
{
    entry *item = find_value(&store->cache, TR_VARIABLE, name);
    TR_EACH (splice, *splices)
        if (tr_stored_text_splice(&item->value, splice->start, splice->removed, splice->inserted, splice->size))
            mark_unsaved(store, item);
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

static entry *put_account(tr_key_value_cache *cache, const tr_account *account)
{
    tr_account copy = copy_account(account);
    copy.id = copy.id ? copy.id : cache->last_id + 1;
    cache->last_id = copy.id > cache->last_id ? copy.id : cache->last_id;
    entry *item = tr_table_find(&cache->by_id, tr_hash_number(copy.id));
    if (item) {
        tr_table_remove(&cache->by_name_key, &item->name_link);
        tr_table_remove(&cache->by_secret, &item->secret_link);
        free_account(&item->account);
    } else {
        item = add_entry(cache);
        tr_table_add(&cache->by_id, &item->link, tr_hash_number(copy.id));
    }
    item->account = copy;
    tr_table_add(&cache->by_name_key, &item->name_link, hash_of(copy.name_key));
    tr_table_add(&cache->by_secret, &item->secret_link, tr_hash_bytes(copy.secret_hash, TR_SECRET_HASH_SIZE));
    return item;
}

const tr_account *tr_account_by_id(tr_store *store, tr_user_id id)
{
    const entry *item = tr_table_find(&store->cache.by_id, tr_hash_number(id));
    return item ? &item->account : NULL;
}

const tr_account *tr_account_by_name_key(tr_store *store, const char *name_key)
{
    tr_link *link = tr_table_find(&store->cache.by_name_key, hash_of(name_key));
    while (link && strcmp(ENTRY_OF(link, name_link)->account.name_key, name_key) != 0)
        link = tr_table_find_next(link);
    return link ? &ENTRY_OF(link, name_link)->account : NULL;
}

const tr_account *tr_account_by_secret(tr_store *store, const uint8_t hash[TR_SECRET_HASH_SIZE])
{
    tr_link *link = tr_table_find(&store->cache.by_secret, tr_hash_bytes(hash, TR_SECRET_HASH_SIZE));
    while (link && memcmp(ENTRY_OF(link, secret_link)->account.secret_hash, hash, TR_SECRET_HASH_SIZE) != 0)
        link = tr_table_find_next(link);
    return link ? &ENTRY_OF(link, secret_link)->account : NULL;
}

const tr_account *tr_account_save(tr_store *store, const tr_account *account)
{
    entry *item = put_account(&store->cache, account);
    mark_unsaved(store, item);
    if (!store->trouble)
        store->cache.next_save = 0;
    return &item->account;
}

size_t tr_account_count(const tr_store *store)
{
    return store->cache.by_id.count;
}

void tr_key_value_cache_add_account(tr_key_value_cache *cache, const tr_account *account)
{
    put_account(cache, account);
}

tr_stored_text *tr_key_value_cache_add_value(tr_key_value_cache *cache, tr_key_space space, const char *name,
                                             const char *bytes, size_t size)
{
    entry *item = add_value(cache, space, name);
    tr_rope_splice(&item->value.rope, 0, 0, bytes, size);
    return &item->value;
}

static void run_save(tr_task *task, tr_database *db)
{
    const save_task *save = (save_task *)task;
    TR_EACH (taken, save->snapshots) {
        const entry *item = taken->original;
        if (item->name)
            tr_write_value(db, item->space, item->name, &taken->value);
        else
            tr_write_account(db, &taken->account);
    }
    if (save->earthworks)
        save->earthworks->run(save->earthworks, db);
}

static void confirm(tr_key_value_cache *cache, const save_task *save)
{
    TR_EACH (taken, save->snapshots)
        tr_stored_text_confirm(&taken->original->value, &taken->value);
    size_t left = 0;
    TR_EACH (item, cache->unsaved)
        if ((*item)->unsaved_until > save->number)
            cache->unsaved.items[left++] = *item;
        else
            (*item)->unsaved_until = 0;
    cache->unsaved.count = left;
    if (save->number > cache->last_in_doubt)
        cache->last_confirmed = save->number;
}

static void free_save(save_task *save)
{
    TR_EACH (taken, save->snapshots) {
        tr_text_delta_free(&taken->value);
        free_account(&taken->account);
    }
    free(save->snapshots.items);
    free(save->task.fault);
    free(save);
}

static void end_save(tr_task *task)
{
    save_task *save = (save_task *)task;
    tr_key_value_cache *cache = &save->store->cache;
    if (task->fault) {
        cache->has_unqueued = true;
        cache->last_in_doubt = cache->last_begun;
        cache->next_save = tr_real_seconds() + RETRY_INTERVAL;
    } else {
        confirm(cache, save);
    }
    if (save->earthworks) {
        tr_replace_text(&save->earthworks->fault, task->fault);
        save->earthworks->changed_something = task->changed_something;
        save->earthworks->end(save->earthworks);
    }
    cache->saves_under_way--;
    free_save(save);
}

static bool has_unqueued(const tr_store *store)
{
    return store->cache.has_unqueued || store->earthworks.unsaved.count;
}

/* It also holds what the saves under way do, so that the file is whole even if one of those fails. */
void tr_key_value_cache_save(tr_store *store)
{
    tr_key_value_cache *cache = &store->cache;
    if (!has_unqueued(store))
        return;
    save_task *save = TR_NEW(save_task);
    *save = (save_task){{.writes = true, .run = run_save, .end = end_save},
                        store,
                        ++cache->last_begun,
                        .earthworks = tr_earthwork_cache_take_unsaved(store)};
    save->task.only_keys_and_values = !save->earthworks;
    TR_EACH (item, cache->unsaved)
        TR_PUSH(save->snapshots, (*item)->name ? (snapshot){*item, tr_stored_text_delta(&(*item)->value)}
                                               : (snapshot){*item, .account = copy_account(&(*item)->account)});
    cache->has_unqueued = false;
    cache->saves_under_way++;
    cache->next_save = tr_real_seconds() + SAVE_INTERVAL;
    tr_store_enqueue(store, &save->task);
}

/* Viewers are waiting for a script's earthworks. */
void tr_key_value_cache_poll(tr_store *store)
{
    bool is_urgent = store->earthworks.unsaved.count && !store->trouble;
    if (has_unqueued(store) && !store->cache.saves_under_way &&
        (is_urgent || tr_real_seconds() >= store->cache.next_save))
        tr_key_value_cache_save(store);
}

static void end_compaction(tr_task *task)
{
    free_save((save_task *)task);
}

void tr_key_value_cache_compact(tr_store *store)
{
    if (!store->path || store->cache.unsaved.count)
        return;
    save_task *save = TR_NEW(save_task);
    *save = (save_task){{.writes = true, .run = run_save, .end = end_compaction}, store};
    TR_EACH (item, store->cache.all)
        if ((*item)->name && (*item)->space == TR_VARIABLE && tr_stored_text_compact(&(*item)->value))
            TR_PUSH(save->snapshots, (snapshot){*item, tr_stored_text_delta(&(*item)->value)});
    if (save->snapshots.count)
        tr_store_enqueue(store, &save->task);
    else
        free_save(save);
}

uint64_t tr_store_ticket(const tr_store *store)
{
    return store->cache.last_begun + has_unqueued(store);
}

void tr_store_hurry(tr_store *store, uint64_t ticket)
{
    if (ticket > store->cache.last_begun && !store->cache.saves_under_way && !store->trouble)
        tr_key_value_cache_save(store);
}

void tr_key_value_cache_free(tr_key_value_cache *cache)
{
    TR_EACH (item, cache->all) {
        free((*item)->name);
        tr_stored_text_free(&(*item)->value);
        free_account(&(*item)->account);
        free(*item);
    }
    free(cache->all.items);
    free(cache->unsaved.items);
    tr_table_free(&cache->values);
    tr_table_free(&cache->by_id);
    tr_table_free(&cache->by_name_key);
    tr_table_free(&cache->by_secret);
}
