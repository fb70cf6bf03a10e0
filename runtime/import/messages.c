/* Whole messages, over standard input and output. */
#include "import/messages.h"

#include <errno.h>
#include <unistd.h>

/* With the parent gone or talking nonsense, there is nobody to tell. */
_Noreturn void tr_importer_hang_up(void)
{
    _exit(2);
}

static size_t progress(ssize_t result)
{
    if (result == 0 || (result < 0 && errno != EINTR))
        tr_importer_hang_up();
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

void tr_importer_send(tr_import_message type, const void *bytes, size_t size)
{
    write_all(&(tr_import_header){type, size}, sizeof(tr_import_header));
    write_all(bytes, size);
}

uint64_t tr_importer_receive(tr_buffer *body)
{
    tr_import_header header;
    read_all(&header, sizeof header);
    if (header.size > TR_MAX_FILE_SIZE)
        tr_importer_hang_up();
    TR_RESERVE(*body, body->count + header.size + 1);
    read_all(body->items + body->count, header.size);
    body->count += header.size;
    body->items[body->count] = '\0';
    return header.type;
}
