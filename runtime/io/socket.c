/* A connection's life, and a WebSocket's messages. */
#include "io/network.h"

#include <linux/sockios.h>
#include <math.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>

enum { MOST_UNSENT_IN_KERNEL = 64 << 10 };

struct tr_outgoing {
    tr_outgoing *next;
    size_t size, sent;
    bool binary;
    unsigned char room[]; /* LWS_PRE for the frame's header, and then the message */
};

tr_socket *tr_socket_create(tr_loop *loop, tr_socket_limits limits)
{
    tr_socket *socket = TR_NEW(tr_socket);
    socket->loop = loop;
    socket->index = loop->sockets.count;
    socket->limits.longest_message = limits.longest_message ? limits.longest_message : 1 << 20;
    socket->limits.most_backlog = limits.most_backlog ? limits.most_backlog : 4 << 20;
    socket->limits.silence = limits.silence > 0 ? limits.silence : 30;
    TR_PUSH(loop->sockets, socket);
    return socket;
}

void tr_socket_attach(tr_socket *socket, struct lws *wsi)
{
    socket->wsi = wsi;
    lws_set_opaque_user_data(wsi, socket);
}

void tr_socket_detach(tr_socket *socket)
{
    lws_set_opaque_user_data(socket->wsi, NULL);
    socket->wsi = NULL;
}

void tr_socket_end(tr_socket *socket, const char *why)
{
    if (socket->why_ended)
        return;
    socket->why_ended = tr_copy_text(why);
    if (socket->wsi) { /* the library finds out in its own time, and so is never entered twice */
        shutdown(lws_get_socket_fd(socket->wsi), SHUT_RDWR);
        tr_socket_detach(socket);
    }
    if (socket->server)
        socket->server->connections--;
    TR_PUSH(socket->loop->ended, socket);
}

/* Leaves the connection to the library, which is closing it in good order. */
static int let_go(tr_socket *socket, const char *why)
{
    tr_socket_detach(socket);
    tr_socket_end(socket, why);
    return -1;
}

static void drop_first_message(tr_socket *socket)
{
    tr_outgoing *message = socket->first_out;
    socket->first_out = message->next;
    free(message);
}

void tr_socket_free(tr_socket *socket)
{
    tr_loop *loop = socket->loop;
    tr_socket *last = loop->sockets.items[--loop->sockets.count];
    loop->sockets.items[last->index = socket->index] = last;
    while (socket->first_out)
        drop_first_message(socket);
    if (socket->dialling)
        tr_dialling_free(socket->dialling);
    tr_blob_release(socket->body);
    free(socket->incoming.items);
    free(socket->why_ended);
    free(socket);
}

/* Limiting only what is unsent keeps stale data from piling up, and still lets a distant peer's window fill. */
void tr_tune_descriptor(int descriptor)
{
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){MOST_UNSENT_IN_KERNEL}, sizeof(int)) != 0)
        setsockopt(descriptor, SOL_SOCKET, SO_SNDBUF, &(int){MOST_UNSENT_IN_KERNEL}, sizeof(int));
}

static bool can_write(const tr_socket *socket)
{
    return socket->wsi && socket->open && !lws_partial_buffered(socket->wsi);
}

static void write_frame(tr_socket *socket, unsigned char *bytes, size_t size, int flags)
{
    socket->last_piece = size;
    if (lws_write(socket->wsi, bytes, size, (enum lws_write_protocol)flags) < 0)
        tr_socket_end(socket, "the connection was lost");
}

static void write_piece(tr_socket *socket)
{
    tr_outgoing *message = socket->first_out;
    size_t left = message->size - message->sent, size = left < TR_PIECE_SIZE ? left : TR_PIECE_SIZE;
    int flags = lws_write_ws_flags(message->binary ? LWS_WRITE_BINARY : LWS_WRITE_TEXT, !message->sent, size == left);
    write_frame(socket, message->room + LWS_PRE + message->sent, size, flags);
    message->sent += size;
    socket->queued -= size;
    if (size == left)
        drop_first_message(socket);
}

/* It writes without first asking to be told that it may, which would cost five more system calls a message. Over
 * HTTP/1 that is safe: the library keeps what the kernel does not take, and calls back once that has gone. */
static void flush(tr_socket *socket)
{
    while (socket->first_out && can_write(socket))
        write_piece(socket);
    if (socket->wsi && socket->open && lws_partial_buffered(socket->wsi))
        lws_callback_on_writable(socket->wsi);
}

void tr_socket_send(tr_socket *socket, const void *bytes, size_t size, bool binary)
{
    if (socket->why_ended)
        return;
    tr_outgoing *message = tr_alloc(1, sizeof *message + LWS_PRE + size);
    message->size = size;
    message->binary = binary;
    if (size)
        memcpy(message->room + LWS_PRE, bytes, size);
    *(socket->first_out ? &socket->last_out->next : &socket->first_out) = message;
    socket->last_out = message;
    socket->queued += size;
    flush(socket);
    if (socket->first_out && tr_socket_backlog(socket) > socket->limits.most_backlog)
        tr_socket_end(socket, "it fell too far behind in reading");
}

size_t tr_socket_backlog(const tr_socket *socket)
{
    if (!socket->wsi || !socket->open)
        return socket->queued;
    int in_kernel = 0;
    ioctl(lws_get_socket_fd(socket->wsi), SIOCOUTQ, &in_kernel);
    return socket->queued + (lws_partial_buffered(socket->wsi) ? socket->last_piece : 0) + (size_t)in_kernel;
}

void tr_socket_close(tr_socket *socket)
{
    socket->handler = (tr_socket_handler){0};
    socket->closing = true;
    socket->quiet_seconds = 0;
    socket->limits.silence = fmin(socket->limits.silence, 5);
    if (socket->wsi && socket->open)
        lws_callback_on_writable(socket->wsi);
    else
        tr_socket_end(socket, "");
}

static void note_life(tr_socket *socket)
{
    socket->pinged = false;
    if (!socket->closing)
        socket->quiet_seconds = 0;
}

void tr_socket_open(tr_socket *socket)
{
    socket->open = socket->loop->stirred = true;
    note_life(socket);
    flush(socket);
}

static void ping_if_due(tr_socket *socket)
{
    if (socket->pinged || socket->quiet_seconds < socket->limits.silence / 4 || !can_write(socket))
        return;
    unsigned char frame[LWS_PRE + 1] = {0};
    socket->pinged = true;
    write_frame(socket, frame + LWS_PRE, 1, LWS_WRITE_PING);
}

void tr_socket_pass_time(tr_socket *socket, double seconds)
{
    /* A long gap is a stall of our own, during which nobody was asked or heard. */
    socket->quiet_seconds += fmin(seconds, socket->limits.silence / 8);
    if (socket->quiet_seconds > socket->limits.silence)
        tr_socket_end(socket, socket->open ? "the other end fell silent" : "the server did not answer");
    else
        ping_if_due(socket);
}

static void deliver(tr_socket *socket, bool binary)
{
    if (socket->handler.message)
        socket->handler.message(socket->handler.owner, socket->incoming.items, socket->incoming.count, binary);
    socket->incoming.count = 0;
    if (socket->incoming.capacity > TR_PIECE_SIZE) {
        free(socket->incoming.items);
        socket->incoming = (tr_buffer){0};
    }
}

static void receive(tr_socket *socket, const void *bytes, size_t size)
{
    note_life(socket);
    socket->loop->stirred = true;
    if (size > socket->limits.longest_message - socket->incoming.count) {
        tr_socket_end(socket, "it sent a message that is too long");
        return;
    }
    tr_buffer_append(&socket->incoming, size ? bytes : "", size);
    if (lws_is_final_fragment(socket->wsi))
        deliver(socket, lws_frame_is_binary(socket->wsi));
}

static int resume_writing(tr_socket *socket)
{
    socket->loop->stirred = true;
    ping_if_due(socket);
    flush(socket);
    if (!socket->closing || !can_write(socket))
        return 0;
    lws_close_reason(socket->wsi, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
    return let_go(socket, "");
}

int tr_socket_event(struct lws *wsi, enum lws_callback_reasons reason, const void *bytes, size_t size)
{
    tr_socket *socket = wsi ? lws_get_opaque_user_data(wsi) : NULL;
    if (!socket)
        return 0;
    switch (reason) {
    case LWS_CALLBACK_RECEIVE:
    case LWS_CALLBACK_CLIENT_RECEIVE:
        receive(socket, bytes, size);
        return 0;
    case LWS_CALLBACK_RECEIVE_PONG:
    case LWS_CALLBACK_CLIENT_RECEIVE_PONG:
        note_life(socket);
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return resume_writing(socket);
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_CLIENT_CLOSED:
    case LWS_CALLBACK_CLOSED_HTTP:
    case LWS_CALLBACK_WSI_DESTROY:
        let_go(socket, "the connection was closed");
        return 0;
    default:
        return 0;
    }
}
