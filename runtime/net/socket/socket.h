/* WebSockets and HTTP, on an event loop. Callbacks come only from within tr_loop_run. */
#pragma once

#include "base/blob.h"
#include "base/error.h"

typedef struct tr_loop tr_loop;
typedef struct tr_server tr_server;
typedef struct tr_socket tr_socket;

tr_loop *tr_loop_create(void);

/* Closes whatever is still open, with no callbacks. It waits a moment for WebSockets to hear that it is going away. */
void tr_loop_destroy(tr_loop *loop);

/* Sends and receives what it can. If there is nothing to do, it waits for something, at most that long. */
void tr_loop_run(tr_loop *loop, double seconds);

typedef struct {
    void *owner;
    void (*opened)(void *owner);                                               /* only for a socket that we connect */
    void (*message)(void *owner, const char *bytes, size_t size, bool binary); /* a whole one, with a NUL after */
    /* The other end left, fell silent, broke a limit or could not be reached. The socket is gone after this. */
    void (*closed)(void *owner, const char *why);
} tr_socket_handler;

/* Zero means 1 MB, 4 MB and 30 s. A server gives an HTTP connection as long as `silence` to ask, or to read more. */
typedef struct {
    size_t longest_message, most_backlog; /* past either, it is closed */
    double silence;                       /* seconds without a sign of life, pings going unanswered */
} tr_socket_limits;

void tr_socket_send(tr_socket *socket, const void *bytes, size_t size, bool binary);

/* Bytes that have been sent and have not yet reached the other end, as far as this end can tell. */
size_t tr_socket_backlog(const tr_socket *socket);

/* The status of a Close frame, as RFC 6455 and IANA number them. */
typedef enum {
    TR_CLOSE_NORMAL = 1000,
    TR_CLOSE_GOING_AWAY = 1001,
    TR_CLOSE_POLICY_VIOLATION = 1008,
    TR_CLOSE_TOO_BIG = 1009,
    TR_CLOSE_TRY_AGAIN_LATER = 1013, /* goes out as "going away" if the loop is destroyed first */
} tr_close_code;

/* Once what was sent has left, or soon. The handler hears no more, and the socket must not be used again. */
void tr_socket_close_with(tr_socket *socket, tr_close_code code);
void tr_socket_close(tr_socket *socket); /* normally */

/* `url` is the socket's own, as http(s). Certificates are checked against the system's, or SSL_CERT_FILE. No proxy is
 * used. Never NULL: any failure comes as `closed`. What is sent before it has opened waits. */
tr_socket *tr_socket_connect(tr_loop *loop, const char *url, tr_socket_limits limits, tr_socket_handler handler);

typedef enum { TR_HTTP_GET, TR_HTTP_HEAD, TR_HTTP_PUT, TR_HTTP_POST, TR_HTTP_DELETE } tr_http_method;

typedef struct {
    const char *path;  /* decoded, and without its query */
    const char *token; /* from `Authorization: Bearer`, or `?token=`; else empty */
    bool takes_gzip;
    tr_http_method method;
    const char *host, *if_match; /* those headers; else empty */
    bool is_cross_origin;        /* it has an Origin, which is not its Host */
    const char *body;            /* with a NUL after it */
    size_t body_size;
} tr_http_request;

typedef struct {
    int status;
    const char *type;
    tr_blob *body; /* the server takes over this reference */
    bool immutable;
    const char *tag; /* in quotes, or NULL. With one, a browser keeps the body, and asks each time if it has changed. */
    bool gzipped;
    bool has_own_policy; /* a page that states its content security policy itself; only other sites' framing is
                            forbidden */
} tr_http_reply;

typedef struct {
    const char *listen;            /* ADDR:PORT, where port 0 picks one */
    const char *certificate, *key; /* PEM files, which are read again when they change; or both NULL */
    tr_socket_limits limits;
    void *context;
    /* A WebSocket at /socket, whose Origin is absent or this server's own. Fill the handler, or be false. */
    bool (*accept)(void *context, tr_socket *socket, const char *address, tr_socket_handler *handler);
    tr_http_reply (*serve)(void *context, const tr_http_request *request);
    const int *listener; /* a descriptor that listens there already, which the server takes over; or NULL */
    size_t largest_body; /* with 0, the only methods are GET and HEAD */
    /* Sees each request before its body is read, and gives 0 or the status to refuse it with. May be NULL. */
    int (*screen)(void *context, const tr_http_request *request);
} tr_server_options;

/* It lasts as long as the loop. NULL on failure. */
tr_server *tr_server_start(tr_loop *loop, const tr_server_options *options, tr_error *err);

/* Without waiting to notice a change. It says on standard error what came of it, and does nothing without TLS. */
void tr_server_reload_certificate(tr_server *server);

/* Such as http://127.0.0.1:7480/, with an address that others can reach if it listens on all. Borrowed. */
const char *tr_server_url(const tr_server *server);

/* Gets BASE_URL + "assets/" + HASH, or a copy from the disk cache, and checks it against that BLAKE2b-256 hash.
 * `bytes` is borrowed, and NULL on failure. */
typedef void tr_asset_callback(void *owner, const char *hash, const tr_blob *bytes, const char *failure);
void tr_fetch_asset(tr_loop *loop, const char *base_url, const char *hash, tr_asset_callback *done, void *owner);
void tr_cancel_asset_fetches(tr_loop *loop, void *owner);
