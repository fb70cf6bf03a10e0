/* The records of settings and variables, which are the same in both players. */
#include "platform/live/server/records.h"
#include "server/store/state.h"

#include <inttypes.h>

static const char *const PREFIXES[] = {[TR_SETTING] = "setting:", [TR_VARIABLE] = "variable:"};

/* Each is two little-endian numbers of 32 bits, `start` and `removed`, and then the bytes that are inserted. */
enum { SPLICE_HEADER_SIZE = 8 };

/* The caller frees it. */
static char *splice_key(const char *name, int64_t serial)
{
    return tr_format("splice:%" PRId64 ":%s", serial, name);
}

/* False at the end of the log, and after a fault. */
static bool load_splice(tr_stored_text *text, tr_database *db, const char *name, int64_t serial)
{
    char *key = splice_key(name, serial);
    tr_blob *record = tr_records_get(key);
    free(key);
    if (!record)
        return false;
    uint32_t header[2];
    bool fits = record->size >= SPLICE_HEADER_SIZE;
    if (fits) {
        memcpy(header, record->bytes, SPLICE_HEADER_SIZE);
        tr_splice splice = {header[0], header[1], record->size - SPLICE_HEADER_SIZE,
                            record->bytes + SPLICE_HEADER_SIZE};
        fits = tr_stored_text_load_splice(text, serial, &splice);
    }
    if (!fits)
        db->failed = !tr_fail(&db->fault, TR_FILE, "the changes to the variable \"%s\" do not fit its value", name);
    tr_blob_release(record);
    return fits;
}

static void load_values(tr_store *store, tr_key_space space)
{
    tr_texts names = tr_records_list(PREFIXES[space]);
    TR_EACH (name, names) {
        char *key = tr_format("%s%s", PREFIXES[space], *name);
        tr_blob *value = tr_records_get(key);
        tr_stored_text *text =
            value ? tr_key_value_cache_add_value(&store->cache, space, *name, value->bytes, value->size) : NULL;
        for (int64_t serial = 0; text && space == TR_VARIABLE && load_splice(text, &store->db, *name, serial);)
            serial++;
        tr_blob_release(value);
        free(key);
    }
    tr_texts_free(&names);
}

void tr_key_value_cache_load(tr_store *store)
{
    load_values(store, TR_SETTING);
    load_values(store, TR_VARIABLE);
}

static void remove_splices(const char *name)
{
    bool was_there = true;
    for (int64_t serial = 0; was_there; serial++) {
        char *key = splice_key(name, serial);
        was_there = tr_records_remove(key);
        free(key);
    }
}

static void put_splice(const char *name, int64_t serial, const tr_splice *splice)
{
    char *key = splice_key(name, serial);
    tr_buffer record = {0};
    tr_buffer_append(&record, (uint32_t[]){splice->start, splice->removed}, SPLICE_HEADER_SIZE);
    tr_buffer_append(&record, splice->inserted, splice->size);
    tr_records_put(key, record.items, record.count);
    free(record.items);
    free(key);
}

void tr_write_value(tr_database *db, tr_key_space space, const char *name, const tr_text_delta *delta)
{
    if (delta->snapshot) {
        char *key = tr_format("%s%s", PREFIXES[space], name);
        tr_records_put(key, delta->snapshot->bytes, delta->snapshot->size);
        free(key);
    }
    if (space != TR_VARIABLE)
        return;
    if (delta->snapshot)
        remove_splices(name);
    int64_t serial = delta->first_serial;
    TR_EACH (splice, delta->splices)
        put_splice(name, serial++, splice);
}

/* The local user's account is the host's own, and there are no others. */
void tr_write_account(tr_database *db, const tr_account *account)
{
    db->failed = !tr_fail(&db->fault, TR_FILE, "only a hosted world has accounts");
}
