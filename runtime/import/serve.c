/* The importer's side of asset/import_protocol.h. */
#include "import/serve.h"

#include "asset/cooked.h"
#include "import/confine.h"
#include "import/messages.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool fetch_from_parent(void *context, const char *name, tr_buffer *reply)
{
    tr_importer_send(TR_IMPORT_WANT, name, strlen(name));
    uint64_t type = tr_importer_receive(reply);
    if (type != TR_IMPORT_FILE && type != TR_IMPORT_REFUSED)
        tr_importer_hang_up();
    return type == TR_IMPORT_FILE;
}

static void tell_parent_to_expect(void *context, tr_bytes names)
{
    tr_importer_send(TR_IMPORT_WILL_WANT, names.data, names.size);
}

static _Noreturn void end_with(tr_import_message type, const char *bytes, size_t size)
{
    tr_importer_send(type, bytes, size);
    _exit(0);
}

int tr_serve_import(void (*prepare)(void), tr_importer *import)
{
    if (isatty(STDIN_FILENO)) {
        fputs("troupe-import is run by troupe; try `troupe info FILE`\n", stderr);
        return 2;
    }
    /* libarchive drops a name that the locale cannot spell. */
    setlocale(LC_CTYPE, "C.UTF-8");
    tr_error err;
    bool confined = tr_confine_after(prepare, &err);
    tr_buffer name = {0}, file = {0}, cooked = {0};
    uint64_t opening = tr_importer_receive(&name);
    if ((opening != TR_IMPORT_NAME && opening != TR_IMPORT_STORED_NAME) || tr_importer_receive(&file) != TR_IMPORT_FILE)
        tr_importer_hang_up();
    tr_import_source parent = {fetch_from_parent, tell_parent_to_expect, .is_stored = opening == TR_IMPORT_STORED_NAME};
    tr_model *model = confined ? import(name.items, tr_bytes_of(&file), parent, &err) : NULL;
    free(file.items);
    if (model) {
        tr_cook(model, &cooked);
        if (cooked.count <= TR_MAX_COOKED_SIZE)
            end_with(TR_IMPORT_COOKED, cooked.items, cooked.count);
        tr_error_set(&err, TR_LIMIT, "it would take more than %d GB once loaded", (int)(TR_MAX_COOKED_SIZE >> 30));
    }
    end_with(TR_IMPORT_FAILED, err.message, strlen(err.message));
}
