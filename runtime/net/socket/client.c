/* Connecting a WebSocket: finding the server's addresses without waiting, and trying each in turn. */
#include "load/url.h"
#include "net/socket/network.h"

#include <netdb.h>
#include <strings.h>

struct tr_connector {
    tr_socket *socket; /* NULL if that ended during the lookup */
    uv_getaddrinfo_t lookup;
    bool looking_up, secure;
    tr_url_parts url;
    tr_texts addresses;
    size_t tried;
    char *fault; /* the most telling so far, or NULL */
};

void tr_connector_free(tr_connector *connector)
{
    if (connector->looking_up) {
        connector->socket = NULL;
        uv_cancel((uv_req_t *)&connector->lookup);
        return;
    }
    tr_url_parts_free(&connector->url);
    tr_texts_free(&connector->addresses);
    free(connector->fault);
    free(connector);
}

static void try_next_address(tr_socket *socket);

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
    if (!socket->connector->fault)
        socket->connector->fault = explain_fault(socket->wsi, fault ? fault : "");
    tr_socket_detach(socket);
    try_next_address(socket);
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

static void try_next_address(tr_socket *socket)
{
    tr_connector *connector = socket->connector;
    while (connector->tried < connector->addresses.count) {
        struct lws *wsi = lws_client_connect_via_info(&(struct lws_client_connect_info){
            .context = socket->loop->context,
            .vhost = socket->loop->client_hosts[connector->secure],
            .address = connector->addresses.items[connector->tried++],
            .port = connector->url.port,
            .host = connector->url.authority,
            .path = connector->url.path,
            .ssl_connection = (connector->secure ? LCCSCF_USE_SSL : 0) | LCCSCF_HTTP_NO_FOLLOW_REDIRECT,
            .alpn = "http/1.1",
        });
        if (wsi) {
            tr_socket_attach(socket, wsi);
            return;
        }
    }
    tr_socket_end(socket, connector->fault ? connector->fault : "no connection could be made to the server");
}

static void try_addresses(tr_socket *socket, const struct addrinfo *found)
{
    char text[NI_MAXHOST];
    for (; found; found = found->ai_next)
        if (getnameinfo(found->ai_addr, found->ai_addrlen, text, sizeof text, NULL, 0, NI_NUMERICHOST) == 0)
            TR_PUSH(socket->connector->addresses, tr_copy_text(text));
    if (socket->connector->addresses.count)
        try_next_address(socket);
    else
        tr_socket_end(socket, "the server's name could not be found");
}

static void end_lookup(uv_getaddrinfo_t *lookup, int status, struct addrinfo *found)
{
    tr_connector *connector = lookup->data;
    connector->looking_up = false;
    if (!connector->socket)
        tr_connector_free(connector);
    else if (!connector->socket->why_ended)
        try_addresses(connector->socket, found);
    uv_freeaddrinfo(found);
}

static void look_up(tr_socket *socket)
{
    tr_connector *connector = socket->connector;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICHOST}, *found = NULL;
    if (getaddrinfo(connector->url.host, NULL, &hints, &found) == 0) {
        try_addresses(socket, found);
        freeaddrinfo(found);
        return;
    }
    hints.ai_flags = 0;
    connector->lookup.data = connector;
    connector->looking_up =
        uv_getaddrinfo(&socket->loop->uv, &connector->lookup, end_lookup, connector->url.host, NULL, &hints) == 0;
    if (!connector->looking_up)
        try_addresses(socket, NULL);
}

tr_socket *tr_socket_connect(tr_loop *loop, const char *url, tr_socket_limits limits, tr_socket_handler handler)
{
    tr_socket *socket = tr_socket_create(loop, limits);
    socket->handler = handler;
    tr_connector *connector = socket->connector = TR_NEW(tr_connector);
    connector->socket = socket;
    connector->secure = strncasecmp(url, "https:", 6) == 0;
    tr_error err;
    if (tr_split_url(url, &connector->url, &err) && client_host(loop, connector->secure, &err))
        look_up(socket);
    else
        tr_socket_end(socket, err.message);
    return socket;
}
