/* The importer's side of asset/import_protocol.h. */
#include "import/serve.h"

#include "asset/cooked.h"
#include "asset/import_protocol.h"
#include "import/confine.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* With the parent gone or talking nonsense, there is nobody to tell. */
static _Noreturn void hang_up(void)
{
    _exit(2);
}

static size_t progress(ssize_t result)
{
    if (result == 0 || (result < 0 && errno != EINTR))
        hang_up();
    return result < 0 ? 0 : (size_t)result;
}

static void read_all(void *into, size_t size)
{
    for (size_t done = 0; done < size;)
        done += progress(read(STDIN_FILENO, (char *)into + done, size - done));
}

static void write_all(const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;)
        done += progress(write(STDOUT_FILENO, (const char *)bytes + done, size - done));
}

static void send_message(tr_import_message type, const void *bytes, size_t size)
{
    write_all(&(tr_import_header){type, size}, sizeof(tr_import_header));
    write_all(bytes, size);
}

/* Appends the body, and returns the type. */
static uint64_t receive_message(tr_buffer *body)
{
    tr_import_header header;
    read_all(&header, sizeof header);
    if (header.size > TR_MAX_FILE_SIZE)
        hang_up();
    TR_RESERVE(*body, body->count + header.size + 1);
    read_all(body->items + body->count, header.size);
    body->count += header.size;
    body->items[body->count] = '\0';
    return header.type;
}

static bool fetch_from_parent(void *context, const char *name, tr_buffer *reply)
{
    send_message(TR_IMPORT_WANT, name, strlen(name));
    uint64_t type = receive_message(reply);
    if (type != TR_IMPORT_FILE && type != TR_IMPORT_REFUSED)
        hang_up();
    return type == TR_IMPORT_FILE;
}

static void tell_parent_to_expect(void *context, tr_bytes names)
{
    send_message(TR_IMPORT_WILL_WANT, names.data, names.size);
}

static _Noreturn void end_with(tr_import_message type, const char *bytes, size_t size)
{
    send_message(type, bytes, size);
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
    uint64_t opening = receive_message(&name);
    if ((opening != TR_IMPORT_NAME && opening != TR_IMPORT_STORED_NAME) || receive_message(&file) != TR_IMPORT_FILE)
        hang_up();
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
