/* Connecting a WebSocket: finding the server's addresses without waiting, and trying each in turn. */
#include "load/url.h"
#include "net/socket/network.h"

#include <netdb.h>
#include <strings.h>

struct tr_dialling {
    tr_socket *socket; /* NULL if that ended during the lookup */
    uv_getaddrinfo_t lookup;
    bool looking_up, secure;
    tr_url_parts url;
    tr_texts addresses;
    size_t tried;
    char *fault; /* the most telling so far, or NULL */
};

void tr_dialling_free(tr_dialling *dialling)
{
    if (dialling->looking_up) {
        dialling->socket = NULL;
        uv_cancel((uv_req_t *)&dialling->lookup);
        return;
    }
    tr_url_parts_free(&dialling->url);
    tr_texts_free(&dialling->addresses);
    free(dialling->fault);
    free(dialling);
}

static void dial_next(tr_socket *socket);

/* NULL if the server was not reached at all. */
static char *explain_fault(struct lws *wsi, const char *fault)
{
    unsigned status = lws_http_client_http_response(wsi);
    if (status)
        return tr_format("the server answered with status %u instead of opening a WebSocket", status);
    if (strstr(fault, "cert") || strstr(fault, "tls") || strstr(fault, "ssl") || strstr(fault, "SSL"))
        return tr_format("no secure connection could be made; the server's certificate must be trusted, or named by "
                         "SSL_CERT_FILE (%s)",
                         fault);
    return NULL;
}

static void fail_to_connect(tr_socket *socket, const char *fault)
{
    if (!socket->dialling->fault)
        socket->dialling->fault = explain_fault(socket->wsi, fault ? fault : "");
    tr_socket_detach(socket);
    dial_next(socket);
}

static int client_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *bytes, size_t size)
{
    tr_socket *socket = wsi ? lws_get_opaque_user_data(wsi) : NULL;
    if (socket && reason == LWS_CALLBACK_CLIENT_CONNECTION_ERROR) {
        fail_to_connect(socket, bytes);
    } else if (socket && reason == LWS_CALLBACK_CLIENT_ESTABLISHED) {
        tr_tune_descriptor(lws_get_socket_fd(wsi));
        tr_socket_open(socket);
        if (socket->handler.opened)
            socket->handler.opened(socket->handler.owner);
    }
    return tr_socket_event(wsi, reason, bytes, size);
}

/* Plain connections have a host of their own, and so never wait for the system's certificates to be read. */
static struct lws_vhost *client_host(tr_loop *loop, bool secure, tr_error *err)
{
    static const struct lws_protocols protocols[] = {
        {"troupe", client_event, .rx_buffer_size = TR_CHUNK_SIZE, .tx_packet_size = (size_t)2 * TR_CHUNK_SIZE}, {0}};
    struct lws_context_creation_info info = {
        .vhost_name = secure ? "secure client" : "client",
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .options = secure ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0,
    };
    if (!loop->client_hosts[secure])
        loop->client_hosts[secure] = tr_loop_add_host(loop, &info, err);
    return loop->client_hosts[secure];
}

static void dial_next(tr_socket *socket)
{
    tr_dialling *dialling = socket->dialling;
    while (dialling->tried < dialling->addresses.count) {
        struct lws *wsi = lws_client_connect_via_info(&(struct lws_client_connect_info){
            .context = socket->loop->context,
            .vhost = socket->loop->client_hosts[dialling->secure],
            .address = dialling->addresses.items[dialling->tried++],
            .port = dialling->url.port,
            .host = dialling->url.authority,
            .path = dialling->url.path,
            .ssl_connection = (dialling->secure ? LCCSCF_USE_SSL : 0) | LCCSCF_HTTP_NO_FOLLOW_REDIRECT,
            .alpn = "http/1.1",
        });
        if (wsi) {
            tr_socket_attach(socket, wsi);
            return;
        }
    }
    tr_socket_end(socket, dialling->fault ? dialling->fault : "no connection could be made to the server");
}

static void dial_addresses(tr_socket *socket, const struct addrinfo *found)
{
    char text[NI_MAXHOST];
    for (; found; found = found->ai_next)
        if (getnameinfo(found->ai_addr, found->ai_addrlen, text, sizeof text, NULL, 0, NI_NUMERICHOST) == 0)
            TR_PUSH(socket->dialling->addresses, tr_copy_text(text));
    if (socket->dialling->addresses.count)
        dial_next(socket);
    else
        tr_socket_end(socket, "the server's name could not be found");
}

static void end_lookup(uv_getaddrinfo_t *lookup, int status, struct addrinfo *found)
{
    tr_dialling *dialling = lookup->data;
    dialling->looking_up = false;
    if (!dialling->socket)
        tr_dialling_free(dialling);
    else if (!dialling->socket->why_ended)
        dial_addresses(dialling->socket, found);
    uv_freeaddrinfo(found);
}

static void look_up(tr_socket *socket)
{
    tr_dialling *dialling = socket->dialling;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICHOST}, *found = NULL;
    if (getaddrinfo(dialling->url.host, NULL, &hints, &found) == 0) {
        dial_addresses(socket, found);
        freeaddrinfo(found);
        return;
    }
    hints.ai_flags = 0;
    dialling->lookup.data = dialling;
    dialling->looking_up =
        uv_getaddrinfo(&socket->loop->uv, &dialling->lookup, end_lookup, dialling->url.host, NULL, &hints) == 0;
    if (!dialling->looking_up)
        dial_addresses(socket, NULL);
}

tr_socket *tr_socket_connect(tr_loop *loop, const char *url, tr_socket_limits limits, tr_socket_handler handler)
{
    tr_socket *socket = tr_socket_create(loop, limits);
    socket->handler = handler;
    tr_dialling *dialling = socket->dialling = TR_NEW(tr_dialling);
    dialling->socket = socket;
    dialling->secure = strncasecmp(url, "https:", 6) == 0;
    tr_error err;
    if (tr_split_url(url, &dialling->url, &err) && client_host(loop, dialling->secure, &err))
        look_up(socket);
    else
        tr_socket_end(socket, err.message);
    return socket;
}
