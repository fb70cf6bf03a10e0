/* A server for testing net/socket/socket.h. It prints its URL or its error, and ends when its standard input closes.
 *   usage: echo_server ADDR:PORT SILENCE [CERTIFICATE KEY]
 * A socket gets its messages back, of up to 200,000 bytes, except for these:
 *   push N SIZE    sends N messages of that size        bye      sends `goodbye`, and closes
 *   stall MS       does nothing for that long           address  sends where the socket came from
 *   refuse CODE    closes with that status
 * It prints why each socket closed. Over HTTP, /zeros/N is that many bytes, and anything else its path and token. */
#include "base/text.h"
#include "net/socket/socket.h"

#include <poll.h>
#include <stdio.h>

typedef struct {
    tr_socket *socket;
    char address[64];
} guest;

typedef TR_ARRAY(guest *) guests;

static void send_text(guest *from, const char *text)
{
    tr_socket_send(from->socket, text, strlen(text), false);
}

static void push(guest *from, const char *numbers)
{
    char *rest;
    size_t count = strtoul(numbers, &rest, 10), size = strtoul(rest, NULL, 10);
    char *bytes = tr_alloc(size + 1, 1);
    memset(bytes, 'y', size);
    while (count--)
        send_text(from, bytes);
    free(bytes);
}

static void message(void *owner, const char *bytes, size_t size, bool binary)
{
    guest *from = owner;
    if (tr_starts_with(bytes, "push ")) {
        push(from, bytes + 5);
    } else if (tr_starts_with(bytes, "stall ")) {
        poll(NULL, 0, (int)strtol(bytes + 6, NULL, 10));
    } else if (strcmp(bytes, "address") == 0) {
        send_text(from, from->address);
    } else if (strcmp(bytes, "bye") == 0) {
        send_text(from, "goodbye");
        tr_socket_close(from->socket);
    } else if (tr_starts_with(bytes, "refuse ")) {
        tr_socket_close_with(from->socket, (tr_close_code)strtol(bytes + 7, NULL, 10));
    } else {
        tr_socket_send(from->socket, bytes, size, binary);
    }
}

static void closed(void *owner, const char *why)
{
    puts(why);
}

static bool admit(void *context, tr_socket *socket, const char *address, tr_socket_handler *handler)
{
    guest *arrival = TR_NEW(guest);
    arrival->socket = socket;
    snprintf(arrival->address, sizeof arrival->address, "%s", address);
    TR_PUSH(*(guests *)context, arrival);
    *handler = (tr_socket_handler){arrival, .message = message, .closed = closed};
    return true;
}

static tr_http_reply serve(void *context, const tr_http_request *request)
{
    if (tr_starts_with(request->path, "/zeros/"))
        return (tr_http_reply){200, "application/wasm", tr_blob_create(NULL, strtoul(request->path + 7, NULL, 10)),
                               true};
    char *text = tr_format("%s %s\n", request->path, request->token);
    tr_http_reply reply = {200, "text/plain", tr_blob_create(text, strlen(text))};
    free(text);
    return reply;
}

int main(int count, char **words)
{
    TR_REQUIRE(count == 3 || count == 5);
    setvbuf(stdout, NULL, _IOLBF, 0);
    guests all = {0};
    tr_server_options options = {
        words[1], words[3], words[3] ? words[4] : NULL, {200000, 1 << 20, strtod(words[2], NULL)}, &all, admit, serve};
    tr_loop *loop = tr_loop_create();
    tr_error err;
    tr_server *server = tr_server_start(loop, &options, &err);
    puts(server ? tr_server_url(server) : err.message);
    while (server && poll(&(struct pollfd){0, POLLIN}, 1, 0) == 0)
        tr_loop_run(loop, 0.02);
    tr_loop_destroy(loop);
    TR_EACH (item, all)
        free(*item);
    free(all.items);
    return 0;
}
