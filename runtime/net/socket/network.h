/* What the files behind net/socket/socket.h share. */
#pragma once

#include "base/text.h"
#include "net/socket/certificate.h"
#include "net/socket/socket.h"

#include <libwebsockets.h>
#include <uv.h>

/* The most that libwebsockets is given at once, and so the most that it holds for a socket that will not take it. */
enum { TR_CHUNK_SIZE = 32 << 10 };

typedef struct tr_outgoing tr_outgoing;
typedef struct tr_connector tr_connector;
typedef struct tr_http_incoming tr_http_incoming;
typedef struct tr_asset_queue tr_asset_queue;

struct tr_loop {
    uv_loop_t uv;
    uv_timer_t alarm, heartbeat;
    double last_heartbeat;
    bool had_activity; /* whether anything has happened that the caller of tr_loop_run may care about */

    struct lws_context *context;            /* NULL until a socket needs it */
    struct lws_vhost *client_hosts[2];      /* plain, and with TLS; each NULL until it is needed */
    TR_ARRAY(tr_socket *) sockets, closing; /* `closing` await tr_socket_continue_closing */
    TR_ARRAY(tr_socket *) replying;         /* those that have a `body` */
    TR_ARRAY(tr_server *) servers;
    tr_asset_queue *assets;
};

struct tr_server {
    tr_loop *loop;
    tr_server_options options; /* without its texts */
    struct lws_vhost *host;
    int listener;
    tr_certificate *certificate; /* NULL without TLS */
    uv_poll_t accept_poll;
    uv_timer_t accept_retry, renewal;
    size_t connections, most_connections;
    char *url;
};

/* Any connection: a server's speaks HTTP until it is opened as a WebSocket. */
struct tr_socket {
    tr_loop *loop;
    size_t index;    /* in the loop's sockets */
    struct lws *wsi; /* NULL before it connects, and once it has ended */
    tr_socket_limits limits;
    tr_socket_handler handler;
    bool open, pinged, is_listed_as_closing;
    char *why_ended;          /* NULL while its owner may use it; a closing handshake may go on after that */
    tr_close_code close_code; /* 0 unless it is to end with a Close frame */
    bool has_sent_close;
    double quiet_seconds;

    tr_buffer incoming;
    tr_outgoing *first_out, *last_out;
    size_t queued, last_fragment;

    tr_server *server; /* NULL for one that we connect */
    char address[INET6_ADDRSTRLEN];
    tr_http_incoming *request; /* the HTTP request whose body is being read, or NULL */
    tr_blob *body;             /* of the HTTP reply that is being sent */
    size_t body_sent;

    tr_connector *connector; /* NULL for a server's */
};

/* loop.c */

/* Adds what every host needs to `info`. NULL on failure. */
struct lws_vhost *tr_loop_add_host(tr_loop *loop, struct lws_context_creation_info *info, tr_error *err);

/* socket.c */

tr_socket *tr_socket_create(tr_loop *loop, tr_socket_limits limits);
void tr_socket_attach(tr_socket *socket, struct lws *wsi);
void tr_socket_detach(tr_socket *socket);

/* Cuts the connection. The loop tells the handler and frees the socket later, so this is safe anywhere. */
void tr_socket_end(tr_socket *socket, const char *why);

/* From the loop, outside the library's callbacks: tells the handler that it has ended, sends a Close frame that is due,
 * and frees it if the connection is gone. */
void tr_socket_continue_closing(tr_socket *socket);

void tr_socket_open(tr_socket *socket);
void tr_socket_pass_time(tr_socket *socket, double seconds);
void tr_tune_descriptor(int descriptor);

/* The events that both ends treat alike. Gives what libwebsockets expects of a callback. */
int tr_socket_event(struct lws *wsi, enum lws_callback_reasons reason, const void *bytes, size_t size);

/* client.c, server.c, http.c and asset_queue.c */

void tr_connector_free(tr_connector *connector);
void tr_server_stop(tr_server *server);
void tr_server_free(tr_server *server); /* once it has stopped, and the loop has run dry */
int tr_http_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *bytes, size_t size);
void tr_http_continue_replies(tr_loop *loop); /* after each pass of the loop */
void tr_http_end_reply(tr_socket *socket);
void tr_http_end_request(tr_socket *socket);

/* Stop, let the loop run dry, and then free. Both accept NULL. */
void tr_asset_queue_stop(tr_asset_queue *assets);
void tr_asset_queue_free(tr_asset_queue *assets);
