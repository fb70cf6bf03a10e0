#include "platform/live/server/records.h"

#include <emscripten.h>

/* clang-format off */
EM_JS(bool, tr_js_has_storage, (void), { return Boolean(Module["storage"]); })
EM_JS(double, tr_js_begin_records, (void), { return Module["storage"].begin(); })
EM_JS(int, tr_js_record_size, (const char *key), {
    const bytes = Module["storage"].get(UTF8ToString(key));
    return bytes ? bytes.length : -1;
})
EM_JS(void, tr_js_read_record, (const char *key, char *bytes), {
    HEAPU8.set(Module["storage"].get(UTF8ToString(key)), bytes);
})
EM_JS(void, tr_js_put_record, (const char *key, const void *bytes, size_t size), {
    Module["storage"].set(UTF8ToString(key), HEAPU8.slice(bytes, bytes + size));
})
EM_JS(void, tr_js_remove_record, (const char *key), { Module["storage"].set(UTF8ToString(key), null); })
/* Each name ends with a NUL. With no buffer it only measures them. */
EM_JS(size_t, tr_js_list_records, (const char *prefix, char *names), {
    const end = String.fromCharCode(0);
    const bytes = new TextEncoder().encode(Module["storage"].list(UTF8ToString(prefix)).map((name) => name + end).join(""));
    if (names) HEAPU8.set(bytes, names);
    return bytes.length;
})
EM_JS(void, tr_js_commit_records, (double ticket), { Module["storage"].commit(ticket); })
EM_JS(double, tr_js_settled_ticket, (void), { return Module["storage"].settled; })
EM_JS(void, tr_js_set_records_aside, (const char *reason), { Module["storage"].setAside(UTF8ToString(reason)); })
EM_JS(void, tr_js_warn_of_records, (const char *message), { Module["storage"].warn(UTF8ToString(message)); })
/* clang-format on */

bool tr_records_are_offered(void)
{
    return tr_js_has_storage();
}

uint64_t tr_records_begin(void)
{
    return (uint64_t)tr_js_begin_records();
}

tr_blob *tr_records_get(const char *key)
{
    int size = tr_js_record_size(key);
    if (size < 0)
        return NULL;
    tr_blob *record = tr_blob_create(NULL, (size_t)size);
    tr_js_read_record(key, record->bytes);
    return record;
}

void tr_records_put(const char *key, const void *bytes, size_t size)
{
    tr_js_put_record(key, bytes, size);
}

bool tr_records_remove(const char *key)
{
    if (tr_js_record_size(key) < 0)
        return false;
    tr_js_remove_record(key);
    return true;
}

tr_texts tr_records_list(const char *prefix)
{
    size_t size = tr_js_list_records(prefix, NULL);
    char *packed = tr_alloc(size + 1, 1);
    tr_js_list_records(prefix, packed);
    tr_texts names = {0};
    for (const char *name = packed; name < packed + size; name += strlen(name) + 1)
        TR_PUSH(names, tr_copy_text(name));
    free(packed);
    return names;
}

void tr_records_commit(uint64_t ticket)
{
    tr_js_commit_records((double)ticket);
}

uint64_t tr_records_settled(void)
{
    return (uint64_t)tr_js_settled_ticket();
}

void tr_records_set_aside(const char *reason)
{
    tr_js_set_records_aside(reason);
}

void tr_records_warn(const char *message)
{
    tr_js_warn_of_records(message);
}
