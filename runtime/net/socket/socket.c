/* A connection's life, and a WebSocket's messages. */
#include "net/socket/network.h"

#include <linux/sockios.h>
#include <math.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>

enum { MOST_UNSENT_IN_KERNEL = 64 << 10, CLOSING_SECONDS = 5 };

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

static void list_as_closing(tr_socket *socket)
{
    if (!socket->is_listed_as_closing)
        TR_PUSH(socket->loop->closing, socket);
    socket->is_listed_as_closing = true;
}

static void note_ending(tr_socket *socket, const char *why)
{
    if (!socket->why_ended)
        socket->why_ended = tr_copy_text(why);
    list_as_closing(socket);
}

void tr_socket_end(tr_socket *socket, const char *why)
{
    if (socket->wsi) { /* the library finds out in its own time, and so is never entered twice */
        shutdown(lws_get_socket_fd(socket->wsi), SHUT_RDWR);
        tr_socket_detach(socket);
    }
    note_ending(socket, why);
}

/* Ends it for its owner at once, and for the other end with a closing handshake after what is queued. */
static void begin_closing(tr_socket *socket, tr_close_code code, const char *why)
{
    if (socket->why_ended)
        return;
    if (!socket->wsi || !socket->open) {
        tr_socket_end(socket, why);
        return;
    }
    socket->close_code = code;
    socket->quiet_seconds = 0;
    socket->limits.silence = fmin(socket->limits.silence, CLOSING_SECONDS);
    note_ending(socket, why);
}

/* Leaves the connection to the library, which is closing it in good order. */
static void let_go(tr_socket *socket, const char *why)
{
    tr_socket_detach(socket);
    note_ending(socket, why);
}

static void drop_first_message(tr_socket *socket)
{
    tr_outgoing *message = socket->first_out;
    socket->first_out = message->next;
    free(message);
}

static void drop_queue(tr_socket *socket)
{
    while (socket->first_out)
        drop_first_message(socket);
    socket->queued = 0;
}

static void free_socket(tr_socket *socket)
{
    tr_loop *loop = socket->loop;
    tr_socket *last = loop->sockets.items[--loop->sockets.count];
    loop->sockets.items[last->index = socket->index] = last;
    drop_queue(socket);
    if (socket->server)
        socket->server->connections--;
    if (socket->connector)
        tr_connector_free(socket->connector);
    tr_http_end_reply(socket);
    tr_http_end_request(socket);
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
    socket->last_fragment = size;
    if (lws_write(socket->wsi, bytes, size, (enum lws_write_protocol)flags) < 0)
        tr_socket_end(socket, "the connection was lost");
}

static void write_fragment(tr_socket *socket)
{
    tr_outgoing *message = socket->first_out;
    size_t left = message->size - message->sent, size = left < TR_CHUNK_SIZE ? left : TR_CHUNK_SIZE;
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
        write_fragment(socket);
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
    if (socket->first_out && tr_socket_backlog(socket) > socket->limits.most_backlog) {
        drop_queue(socket);
        begin_closing(socket, TR_CLOSE_POLICY_VIOLATION, "it fell too far behind in reading");
    }
}

size_t tr_socket_backlog(const tr_socket *socket)
{
    if (!socket->wsi || !socket->open)
        return socket->queued;
    int in_kernel = 0;
    ioctl(lws_get_socket_fd(socket->wsi), SIOCOUTQ, &in_kernel);
    return socket->queued + (lws_partial_buffered(socket->wsi) ? socket->last_fragment : 0) + (size_t)in_kernel;
}

void tr_socket_close_with(tr_socket *socket, tr_close_code code)
{
    socket->handler = (tr_socket_handler){0};
    begin_closing(socket, code, "");
}

void tr_socket_close(tr_socket *socket)
{
    tr_socket_close_with(socket, TR_CLOSE_NORMAL);
}

/* Not by failing a callback, which is the usual way: on libuv, Debian's build of the library then closes twice, and the
 * second time cuts the connection before the frame has left. */
static void send_close_frame(tr_socket *socket)
{
    socket->has_sent_close = true;
    lws_close_reason(socket->wsi, (enum lws_close_status)socket->close_code, (unsigned char *)socket->why_ended,
                     strlen(socket->why_ended));
    lws_set_timeout(socket->wsi, PENDING_TIMEOUT_CLOSE_SEND, LWS_TO_KILL_SYNC);
}

void tr_socket_continue_closing(tr_socket *socket)
{
    tr_socket_handler handler = socket->handler;
    socket->handler = (tr_socket_handler){0};
    if (handler.closed)
        handler.closed(handler.owner, socket->why_ended);
    if (!socket->has_sent_close && !socket->first_out && can_write(socket))
        send_close_frame(socket);
    socket->is_listed_as_closing = false;
    if (!socket->wsi)
        free_socket(socket);
}

static void reset_idle_time(tr_socket *socket)
{
    socket->pinged = false;
    if (!socket->why_ended)
        socket->quiet_seconds = 0;
}

void tr_socket_open(tr_socket *socket)
{
    socket->open = socket->loop->had_activity = true;
    reset_idle_time(socket);
    flush(socket);
}

static void ping_if_due(tr_socket *socket)
{
    if (socket->pinged || socket->why_ended || socket->quiet_seconds < socket->limits.silence / 4 || !can_write(socket))
        return;
    unsigned char frame[LWS_PRE + 1] = {0};
    socket->pinged = true;
    write_frame(socket, frame + LWS_PRE, 1, LWS_WRITE_PING);
}

void tr_socket_pass_time(tr_socket *socket, double seconds)
{
    /* A long gap is a stall of our own, during which nobody was asked or heard. */
    socket->quiet_seconds += fmin(seconds, socket->limits.silence / 8);
    if (socket->quiet_seconds <= socket->limits.silence)
        ping_if_due(socket);
    else if (socket->open && !socket->why_ended)
        begin_closing(socket, TR_CLOSE_GOING_AWAY, "the other end fell silent");
    else
        tr_socket_end(socket, "the server did not answer");
}

static void deliver(tr_socket *socket, bool binary)
{
    if (socket->handler.message)
        socket->handler.message(socket->handler.owner, socket->incoming.items, socket->incoming.count, binary);
    socket->incoming.count = 0;
    if (socket->incoming.capacity > TR_CHUNK_SIZE) {
        free(socket->incoming.items);
        socket->incoming = (tr_buffer){0};
    }
}

static void receive(tr_socket *socket, const void *bytes, size_t size)
{
    reset_idle_time(socket);
    socket->loop->had_activity = true;
    if (socket->why_ended)
        return;
    if (size > socket->limits.longest_message - socket->incoming.count) {
        begin_closing(socket, TR_CLOSE_TOO_BIG, "it sent a message that is too long");
        return;
    }
    tr_buffer_append(&socket->incoming, size ? bytes : "", size);
    if (lws_is_final_fragment(socket->wsi))
        deliver(socket, lws_frame_is_binary(socket->wsi));
}

static void resume_writing(tr_socket *socket)
{
    socket->loop->had_activity = true;
    ping_if_due(socket);
    flush(socket);
    if (socket->close_code)
        list_as_closing(socket);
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
        reset_idle_time(socket);
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        resume_writing(socket);
        return 0;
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
