/* A server's side of HTTP: requests, replies, and the way in to a WebSocket. */
#include "net/socket/network.h"

#include <poll.h>
#include <strings.h>

enum { LONGEST_HEADER = 512, CHUNKS_PER_TURN = 8 };

/* Cross-Origin-Opener-Policy is left out, since browsers complain of it over plain HTTP. */
static const char SECURITY_HEADERS[] = "X-Content-Type-Options: nosniff\r\n"
                                       "Referrer-Policy: no-referrer\r\n"
                                       "Cross-Origin-Resource-Policy: same-origin\r\n";

typedef struct {
    char text[LONGEST_HEADER];
} header;

/* A request, and the texts that it points to. */
struct tr_http_incoming {
    tr_http_request head;
    header token, host, if_match;
    char *path;
    tr_buffer body;
};

static bool has_header(struct lws *wsi, enum lws_token_indexes token)
{
    return lws_hdr_total_length(wsi, token) > 0;
}

/* Empty if it is absent or too long. */
static header header_of(struct lws *wsi, enum lws_token_indexes token)
{
    header value = {0};
    if (lws_hdr_copy(wsi, value.text, sizeof value.text, token) < 0)
        value.text[0] = '\0';
    return value;
}

static header token_of(struct lws *wsi)
{
    header token = {0}, given = header_of(wsi, WSI_TOKEN_HTTP_AUTHORIZATION);
    if (strncasecmp(given.text, "Bearer ", 7) == 0)
        snprintf(token.text, sizeof token.text, "%s", given.text + 7);
    for (int i = 0; !token.text[0] && lws_hdr_fragment_length(wsi, WSI_TOKEN_HTTP_URI_ARGS, i) > 0; i++)
        if (lws_hdr_copy_fragment(wsi, given.text, sizeof given.text, WSI_TOKEN_HTTP_URI_ARGS, i) > 0 &&
            tr_starts_with(given.text, "token="))
            snprintf(token.text, sizeof token.text, "%s", given.text + 6);
    return token;
}

/* Unless it is given no weight, as in `gzip;q=0`. */
static bool takes_gzip(struct lws *wsi)
{
    header accepted = header_of(wsi, WSI_TOKEN_HTTP_ACCEPT_ENCODING);
    char *rest = NULL;
    for (char *item = strtok_r(accepted.text, ",", &rest); item; item = strtok_r(NULL, ",", &rest)) {
        item += strspn(item, " \t");
        const char *weight = strchr(item, '=');
        if (strcspn(item, "; \t") == 4 && strncasecmp(item, "gzip", 4) == 0)
            return !weight || strpbrk(weight, "123456789");
    }
    return false;
}

static bool has_current_copy(struct lws *wsi, const tr_http_reply *reply)
{
    header held = header_of(wsi, WSI_TOKEN_HTTP_IF_NONE_MATCH);
    return reply->tag && (strstr(held.text, reply->tag) || strcmp(held.text, "*") == 0);
}

static const char *status_phrase(int status)
{
    static const struct {
        int status;
        const char *phrase;
    } phrases[] = {{200, "OK"},
                   {202, "Accepted"},
                   {304, "Not Modified"},
                   {400, "Bad Request"},
                   {401, "Unauthorized"},
                   {403, "Forbidden"},
                   {404, "Not Found"},
                   {405, "Method Not Allowed"},
                   {409, "Conflict"},
                   {411, "Length Required"},
                   {413, "Content Too Large"},
                   {422, "Unprocessable Content"},
                   {503, "Service Unavailable"},
                   {507, "Insufficient Storage"}};
    for (size_t i = 0; i < TR_COUNT(phrases); i++)
        if (phrases[i].status == status)
            return phrases[i].phrase;
    return "";
}

static bool write_bytes(struct lws *wsi, const void *bytes, size_t size, enum lws_write_protocol kind)
{
    unsigned char chunk[LWS_PRE + TR_CHUNK_SIZE];
    TR_REQUIRE(size <= TR_CHUNK_SIZE);
    memcpy(chunk + LWS_PRE, bytes, size);
    return lws_write(wsi, chunk + LWS_PRE, size, kind) >= 0;
}

static void describe_body(tr_buffer *head, const tr_http_reply *reply)
{
    tr_buffer_print(head, "Content-Type: %s\r\nContent-Length: %zu\r\n%s",
                    reply->type ? reply->type : "text/plain; charset=utf-8", reply->body ? reply->body->size : 0,
                    reply->gzipped ? "Content-Encoding: gzip\r\n" : "");
}

/* The tag is weak because it stands for the body in either encoding. */
static void describe_caching(tr_buffer *head, const tr_http_reply *reply)
{
    if (reply->tag)
        tr_buffer_print(head, "Cache-Control: no-cache\r\nETag: W/%s\r\nVary: Accept-Encoding\r\n", reply->tag);
    else
        tr_buffer_print(head, "Cache-Control: %s\r\n",
                        reply->immutable ? "public, max-age=31536000, immutable" : "no-store");
}

/* The host that the browser asked a proxy for; empty if there is no proxy. */
static header forwarded_host_of(struct lws *wsi)
{
    static const char name[] = "x-forwarded-host:";
    header host = {0};
    lws_hdr_custom_copy(wsi, host.text, sizeof host.text, name, sizeof name - 1);
    host.text[strcspn(host.text, ",")] = '\0';
    return host;
}

/* Every browser on iOS is Safari within, and those that give no version of Safari give that of iOS. */
static bool is_safari_before_16(struct lws *wsi)
{
    header agent = header_of(wsi, WSI_TOKEN_HTTP_USER_AGENT);
    if (!strstr(agent.text, "AppleWebKit/60"))
        return false;
    const char *safari = strstr(agent.text, " Version/"), *system = strstr(agent.text, " OS ");
    long version = safari   ? strtol(safari + strlen(" Version/"), NULL, 10)
                   : system ? strtol(system + strlen(" OS "), NULL, 10)
                            : 0;
    return version > 0 && version < 16;
}

static void allow_own_sockets(tr_buffer *head, struct lws *wsi)
{
    header host = forwarded_host_of(wsi);
    if (!host.text[0])
        host = header_of(wsi, WSI_TOKEN_HOST);
    size_t length = strspn(host.text, "abcdefghijklmnopqrstuvwxyz0123456789.-:");
    if (length && !host.text[length])
        tr_buffer_print(head, " ws://%s wss://%s", host.text, host.text);
}

/* A page may use its own files and WebAssembly, and talk to its own host: no more. Safari before 16 runs WebAssembly
 * only under 'unsafe-eval', and does not count WebSockets as 'self', so it alone gets a policy that says both. */
static void describe_policy(tr_buffer *head, struct lws *wsi, const tr_http_reply *reply)
{
    if (reply->has_own_policy) {
        tr_buffer_print(head, "Content-Security-Policy: frame-ancestors 'self'\r\n");
        return;
    }
    bool is_page = reply->type && tr_starts_with(reply->type, "text/html");
    bool is_for_old_safari = is_page && is_safari_before_16(wsi);
    tr_buffer_print(head,
                    "Content-Security-Policy: default-src 'none'; script-src 'self' '%s'; style-src 'self'; "
                    "img-src 'self'; connect-src 'self'",
                    is_for_old_safari ? "unsafe-eval" : "wasm-unsafe-eval");
    if (is_for_old_safari)
        allow_own_sockets(head, wsi);
    tr_buffer_print(head, "; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n%s",
                    is_page ? "Vary: User-Agent\r\n" : "");
}

static bool write_head(struct lws *wsi, const tr_http_reply *reply, const char *more)
{
    tr_buffer head = {0};
    tr_buffer_print(&head, "HTTP/1.1 %d %s\r\n", reply->status, status_phrase(reply->status));
    if (reply->status != 304)
        describe_body(&head, reply);
    describe_caching(&head, reply);
    describe_policy(&head, wsi, reply);
    tr_buffer_print(&head, "%s%s\r\n", SECURITY_HEADERS, more);
    bool ok = write_bytes(wsi, head.items, head.count, LWS_WRITE_HTTP_HEADERS);
    free(head.items);
    return ok;
}

static int refuse(struct lws *wsi, int status)
{
    const tr_socket *socket = lws_get_opaque_user_data(wsi);
    char *more = tr_format("Allow: GET, HEAD%s\r\nConnection: close\r\n",
                           socket->server->options.largest_body ? ", PUT, POST, DELETE" : "");
    write_head(wsi, &(tr_http_reply){status}, more);
    free(more);
    return -1;
}

static void set_reading(struct lws *wsi, bool reads)
{
    int change = reads ? LWS_RXFLOW_REASON_APPLIES_ENABLE : LWS_RXFLOW_REASON_APPLIES_DISABLE;
    lws_rx_flow_control(wsi, change | LWS_RXFLOW_REASON_USER_BOOL | LWS_RXFLOW_REASON_FLAG_PROCESS_NOW);
}

void tr_http_end_reply(tr_socket *socket)
{
    tr_loop *loop = socket->loop;
    for (size_t i = 0; socket->body && i < loop->replying.count; i++)
        if (loop->replying.items[i] == socket)
            loop->replying.items[i] = loop->replying.items[--loop->replying.count];
    tr_blob_release(socket->body);
    socket->body = NULL;
}

void tr_http_end_request(tr_socket *socket)
{
    if (!socket->request)
        return;
    free(socket->request->path);
    free(socket->request->body.items);
    free(socket->request);
    socket->request = NULL;
}

/* Once the whole request has come. */
static int begin_reply(tr_socket *socket)
{
    struct lws *wsi = socket->wsi;
    const tr_server_options *options = &socket->server->options;
    tr_http_request request = socket->request->head;
    bool wants_body = request.method != TR_HTTP_HEAD;
    if (socket->request->body.count)
        request.body = socket->request->body.items;
    request.body_size = socket->request->body.count;
    tr_http_reply reply = options->serve ? options->serve(options->context, &request) : (tr_http_reply){404};
    tr_http_end_request(socket);
    if (has_current_copy(wsi, &reply))
        reply.status = 304;
    tr_http_end_reply(socket);
    TR_PUSH(socket->loop->replying, socket);
    socket->body = reply.body ? reply.body : tr_blob_create(NULL, 0);
    socket->body_sent = wants_body && reply.status != 304 ? 0 : socket->body->size;
    socket->quiet_seconds = 0;
    socket->loop->had_activity = true;
    lws_set_timeout(wsi, NO_PENDING_TIMEOUT, 0); /* a download may take as long as it keeps moving */
    set_reading(wsi, false);
    lws_callback_on_writable(wsi);
    return write_head(wsi, &reply, "") ? 0 : -1;
}

/* An origin never spells out its scheme's usual port, though a Host may. */
static bool origin_is(const char *origin, const char *host)
{
    if (!tr_is_url(origin))
        return false;
    const char *name = strstr(origin, "://") + 3, *usual_port = strncasecmp(origin, "https", 5) == 0 ? ":443" : ":80";
    size_t length = strlen(name);
    return length && strncasecmp(name, host, length) == 0 && (!host[length] || strcmp(host + length, usual_port) == 0);
}

static bool find_method(struct lws *wsi, const tr_server_options *options, tr_http_method *method)
{
    static const enum lws_token_indexes tokens[] = {[TR_HTTP_GET] = WSI_TOKEN_GET_URI,
                                                    [TR_HTTP_HEAD] = WSI_TOKEN_HEAD_URI,
                                                    [TR_HTTP_PUT] = WSI_TOKEN_PUT_URI,
                                                    [TR_HTTP_POST] = WSI_TOKEN_POST_URI,
                                                    [TR_HTTP_DELETE] = WSI_TOKEN_DELETE_URI};
    for (*method = 0; *method <= (options->largest_body ? TR_HTTP_DELETE : TR_HTTP_HEAD); ++*method)
        if (has_header(wsi, tokens[*method]))
            return true;
    return false;
}

static tr_http_incoming *read_head(struct lws *wsi, tr_http_method method, const char *path)
{
    tr_http_incoming *incoming = TR_NEW(tr_http_incoming);
    *incoming = (tr_http_incoming){.token = token_of(wsi),
                                   .host = header_of(wsi, WSI_TOKEN_HOST),
                                   .if_match = header_of(wsi, WSI_TOKEN_HTTP_IF_MATCH),
                                   .path = tr_copy_text(path)};
    bool is_cross_origin =
        has_header(wsi, WSI_TOKEN_ORIGIN) && !origin_is(header_of(wsi, WSI_TOKEN_ORIGIN).text, incoming->host.text);
    incoming->head = (tr_http_request){incoming->path,      incoming->token.text,    takes_gzip(wsi), method,
                                       incoming->host.text, incoming->if_match.text, is_cross_origin, ""};
    return incoming;
}

static int begin_request(tr_socket *socket, const char *path)
{
    struct lws *wsi = socket->wsi;
    const tr_server_options *options = &socket->server->options;
    tr_http_method method;
    if (!find_method(wsi, options, &method))
        return refuse(wsi, 405);
    bool takes_body = method == TR_HTTP_PUT || method == TR_HTTP_POST;
    unsigned long long size = strtoull(header_of(wsi, WSI_TOKEN_HTTP_CONTENT_LENGTH).text, NULL, 10);
    if ((size && !takes_body) || has_header(wsi, WSI_TOKEN_HTTP_TRANSFER_ENCODING))
        return refuse(wsi, 400);
    tr_http_end_request(socket);
    socket->request = read_head(wsi, method, path);
    int status = options->screen ? options->screen(options->context, &socket->request->head) : 0;
    if (status)
        return refuse(wsi, status);
    if (takes_body && !has_header(wsi, WSI_TOKEN_HTTP_CONTENT_LENGTH))
        return refuse(wsi, 411);
    if (size > options->largest_body)
        return refuse(wsi, 413);
    return size ? 0 : begin_reply(socket);
}

static int continue_request(tr_socket *socket, const void *bytes, size_t size)
{
    if (!socket->request || !size)
        return 0;
    socket->quiet_seconds = 0;
    socket->loop->had_activity = true;
    tr_buffer_append(&socket->request->body, bytes, size);
    return 0;
}

static int continue_reply(tr_socket *socket)
{
    struct lws *wsi = socket->wsi;
    if (!socket->body)
        return 0;
    socket->quiet_seconds = 0;
    socket->loop->had_activity = true;
    for (int i = 0; i < CHUNKS_PER_TURN && !lws_partial_buffered(wsi); i++) {
        size_t left = socket->body->size - socket->body_sent, size = left < TR_CHUNK_SIZE ? left : TR_CHUNK_SIZE;
        if (!left) {
            tr_http_end_reply(socket);
            return lws_http_transaction_completed(wsi) ? -1 : 0;
        }
        if (!write_bytes(wsi, socket->body->bytes + socket->body_sent, size, LWS_WRITE_HTTP))
            return -1;
        socket->body_sent += size;
    }
    lws_callback_on_writable(wsi);
    return 0;
}

/* A pipelined request must stay unread until the reply before it has gone: libwebsockets 4.3 drops a connection on
 * which it reads one early. But the library does not write to a connection that it may not read. It still wakes the
 * loop when there is room, so reading is allowed for the length of one call that tells it only of that room. */
void tr_http_continue_replies(tr_loop *loop)
{
    for (size_t i = loop->replying.count; i-- > 0;) {
        tr_socket *socket = loop->replying.items[i];
        struct pollfd room = {socket->wsi ? lws_get_socket_fd(socket->wsi) : -1, POLLOUT};
        if (poll(&room, 1, 0) <= 0)
            continue;
        set_reading(socket->wsi, true);
        lws_service_fd(loop->context, &room);
        if (socket->wsi && socket->body)
            set_reading(socket->wsi, false);
    }
}

/* A page cannot add X-Forwarded-Host to a WebSocket, so believing that lets no other site in. */
static bool origin_is_own(struct lws *wsi)
{
    if (!has_header(wsi, WSI_TOKEN_ORIGIN))
        return true;
    header origin = header_of(wsi, WSI_TOKEN_ORIGIN), host = header_of(wsi, WSI_TOKEN_HOST);
    header forwarded = forwarded_host_of(wsi);
    return origin_is(origin.text, host.text) || origin_is(origin.text, forwarded.text);
}

static int confirm_upgrade(struct lws *wsi, char *protocol)
{
    /* An offer of HTTP/2 is declined by answering in HTTP/1.1. The library does so once it finds the offer empty. */
    if (strcasecmp(protocol, "h2c") == 0) {
        protocol[0] = '\0';
        return 0;
    }
    if (strcasecmp(protocol, "websocket") != 0) /* the library has refused it already */
        return -1;
    if (strcmp(header_of(wsi, WSI_TOKEN_GET_URI).text, "/socket") != 0)
        return refuse(wsi, 404);
    return origin_is_own(wsi) ? 0 : refuse(wsi, 403);
}

static int open_socket(tr_socket *socket)
{
    const tr_server_options *options = &socket->server->options;
    tr_socket_open(socket);
    if (!options->accept || !options->accept(options->context, socket, socket->address, &socket->handler))
        tr_socket_close_with(socket, TR_CLOSE_POLICY_VIOLATION);
    return 0;
}

int tr_http_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *bytes, size_t size)
{
    tr_socket *socket = wsi ? lws_get_opaque_user_data(wsi) : NULL;
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return socket ? begin_request(socket, bytes) : -1;
    case LWS_CALLBACK_HTTP_BODY:
        return socket ? continue_request(socket, bytes, size) : -1;
    case LWS_CALLBACK_HTTP_BODY_COMPLETION: /* also after an empty POST, which has its reply already */
        return !socket ? -1 : socket->request ? begin_reply(socket) : 0;
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return socket ? continue_reply(socket) : -1;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return socket ? confirm_upgrade(wsi, bytes) : -1;
    case LWS_CALLBACK_ESTABLISHED:
        return socket ? open_socket(socket) : -1;
    default:
        return tr_socket_event(wsi, reason, bytes, size);
    }
}
