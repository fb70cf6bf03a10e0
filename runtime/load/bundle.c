/* Packs and unpacks bundles. */
#include "load/bundle.h"

#include "asset/import_protocol.h"
#include "load/load.h"

static const char SIGNATURE[8] = {'T', 'R', 'B', 'U', 'N', 'D', 'L', 'E'};
enum { VERSION = 1, HEAD_SIZE = sizeof SIGNATURE + 4 + 4, ENTRY_HEAD_SIZE = 1 + 4 + 8, MOST_ENTRIES = 1 << 16 };

void tr_bundle_free(tr_bundle *bundle)
{
    TR_EACH (entry, bundle->entries) {
        free((*entry)->name);
        free((*entry)->owned);
        free(*entry);
    }
    free(bundle->entries.items);
    tr_table_free(&bundle->side_files);
    *bundle = (tr_bundle){0};
}

static void add_entry(tr_bundle *bundle, tr_bundled entry)
{
    tr_bundled *added = TR_NEW(tr_bundled);
    *added = entry;
    if (bundle->entries.count)
        tr_table_add(&bundle->side_files, &added->link, tr_hash_bytes(entry.name, strlen(entry.name)));
    TR_PUSH(bundle->entries, added);
}

void tr_bundle_add(tr_bundle *bundle, tr_bundled_kind kind, const char *name, const void *bytes, size_t size)
{
    char *copy = tr_copy(size ? bytes : "", size);
    add_entry(bundle,
              (tr_bundled){.kind = kind, .name = tr_copy_text(name), .bytes = copy, .size = size, .owned = copy});
}

const tr_bundled *tr_bundle_find(const tr_bundle *bundle, const char *name)
{
    const tr_bundled *entry = tr_table_find(&bundle->side_files, tr_hash_bytes(name, strlen(name)));
    while (entry && strcmp(entry->name, name) != 0)
        entry = tr_table_find_next(&entry->link);
    return entry;
}

static char *put_number(char *at, uint64_t number, size_t width)
{
    for (size_t i = 0; i < width; i++)
        *at++ = (char)(number >> (8 * i));
    return at;
}

static char *put_bytes(char *at, const void *bytes, size_t size)
{
    memcpy(at, bytes, size);
    return at + size;
}

tr_blob *tr_bundle_pack(const tr_bundle *bundle)
{
    size_t size = HEAD_SIZE;
    TR_EACH (entry, bundle->entries)
        size += ENTRY_HEAD_SIZE + strlen((*entry)->name) + (*entry)->size;
    tr_blob *packed = tr_blob_create(NULL, size);
    char *at = put_bytes(packed->bytes, SIGNATURE, sizeof SIGNATURE);
    at = put_number(at, VERSION, 4);
    at = put_number(at, bundle->entries.count, 4);
    TR_EACH (item, bundle->entries) {
        const tr_bundled *entry = *item;
        at = put_number(at, entry->kind, 1);
        at = put_number(at, strlen(entry->name), 4);
        at = put_number(at, entry->size, 8);
        at = put_bytes(at, entry->name, strlen(entry->name));
        at = put_bytes(at, entry->bytes, entry->size);
    }
    return packed;
}

static uint64_t number_at(const char *at, size_t width)
{
    uint64_t number = 0;
    for (size_t i = 0; i < width; i++)
        number |= (uint64_t)(unsigned char)at[i] << (8 * i);
    return number;
}

/* Gives where the next begins, or NULL if this one is damaged. */
static const char *unpack_entry(tr_bundle *bundle, const char *at, const char *end)
{
    if (end - at < ENTRY_HEAD_SIZE)
        return NULL;
    uint64_t kind = number_at(at, 1), name_size = number_at(at + 1, 4), size = number_at(at + 5, 8);
    at += ENTRY_HEAD_SIZE;
    uint64_t left = (uint64_t)(end - at), last_kind = bundle->entries.count ? TR_BUNDLED_UNREACHABLE : TR_BUNDLED_FILE;
    if (kind < TR_BUNDLED_FILE || kind > last_kind || name_size > left || size > left - name_size ||
        size > TR_MAX_FILE_SIZE || memchr(at, '\0', name_size))
        return NULL;
    add_entry(bundle, (tr_bundled){.kind = (tr_bundled_kind)kind,
                                   .name = tr_copy(at, name_size),
                                   .bytes = at + name_size,
                                   .size = size});
    return at + name_size + size;
}

bool tr_bundle_unpack(tr_bundle *bundle, const tr_blob *packed, tr_error *err)
{
    *bundle = (tr_bundle){0};
    if (packed->size < HEAD_SIZE || memcmp(packed->bytes, SIGNATURE, sizeof SIGNATURE) != 0)
        return tr_fail(err, TR_FILE, "it is not a bundle of files");
    uint64_t version = number_at(packed->bytes + 8, 4), count = number_at(packed->bytes + 12, 4);
    if (version > VERSION)
        return tr_fail(err, TR_FILE, "its files were bundled by a newer version of Troupe");
    const char *at = packed->bytes + HEAD_SIZE, *end = packed->bytes + packed->size;
    if (!version || !count || count > MOST_ENTRIES)
        at = NULL;
    while (at && bundle->entries.count < count)
        at = unpack_entry(bundle, at, end);
    return at == end || tr_fail(err, TR_FILE, "its bundle of files is damaged");
}

/* A name from a stranger's machine may come with its folders. */
tr_blob *tr_bundle_of_file(const char *name, const void *bytes, size_t size)
{
    for (const char *at = name; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    tr_bundle bundle = {0};
    add_entry(
        &bundle,
        (tr_bundled){.kind = TR_BUNDLED_FILE, .name = tr_copy_text(name), .bytes = size ? bytes : "", .size = size});
    tr_blob *packed = tr_bundle_pack(&bundle);
    tr_bundle_free(&bundle);
    return packed;
}
