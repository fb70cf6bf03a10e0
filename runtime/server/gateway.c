/* Joins each WebSocket to a peer of the host, and answers the host's HTTP routes. */
#include "server/gateway.h"

#include "base/clock.h"
#include "server/front_page.h"

enum { LONGEST_SOCKET_MESSAGE = 64 << 10, MOST_SOCKET_BACKLOG = 8 << 20, LONGEST_SOCKET_SILENCE = 20 };
static const tr_socket_limits LIMITS = {
    .longest_message = LONGEST_SOCKET_MESSAGE, .most_backlog = MOST_SOCKET_BACKLOG, .silence = LONGEST_SOCKET_SILENCE};

static void send_on(void *socket, const void *bytes, size_t size, bool binary)
{
    tr_socket_send(socket, bytes, size, binary);
}
static size_t backlog_of(void *socket)
{
    return tr_socket_backlog(socket);
}
static void hang_up(void *socket, bool may_retry)
{
    tr_socket_close_with(socket, may_retry ? TR_CLOSE_TRY_AGAIN_LATER : TR_CLOSE_POLICY_VIOLATION);
}
static void pass_on(void *peer, const char *bytes, size_t size, bool binary)
{
    tr_peer_receive(peer, bytes, size, binary);
}
static void note_loss(void *peer, const char *why)
{
    tr_peer_lost(peer);
}

static bool accept_socket(void *context, tr_socket *socket, const char *address, tr_socket_handler *handler)
{
    tr_host *host = ((tr_gateway *)context)->host;
    tr_peer *peer = tr_host_connect(host, &(tr_peer_link){socket, send_on, backlog_of, hang_up}, tr_real_seconds());
    *handler = (tr_socket_handler){peer, NULL, pass_on, note_loss};
    return true;
}

static tr_http_reply plain(int status, const char *text)
{
    return (tr_http_reply){status, "text/plain; charset=utf-8", tr_blob_create(text, strlen(text))};
}

static tr_http_reply metrics(const tr_host *host, const char *token)
{
    if (!tr_host_accepts_token(host, token))
        return plain(403, "This needs the invitation's token, as \"Authorization: Bearer TOKEN\" or ?token=TOKEN.\n");
    tr_buffer text = {0};
    tr_host_write_metrics(host, &text);
    tr_http_reply reply = {200, "text/plain; version=0.0.4; charset=utf-8", tr_blob_create(text.items, text.count)};
    free(text.items);
    return reply;
}

static tr_http_reply serve(void *context, const tr_http_request *request)
{
    static const char assets[] = "/assets/";
    const tr_gateway *gateway = context;
    tr_host *host = gateway->host;
    tr_http_reply file;
    if (tr_site_serve(&gateway->site, request, &file))
        return file;
    if (strcmp(request->path, "/healthz") == 0)
        return tr_host_trouble(host) ? plain(503, tr_host_trouble(host)) : plain(200, "ok\n");
    if (strcmp(request->path, "/metrics") == 0)
        return metrics(host, request->token);
    tr_blob *asset =
        tr_starts_with(request->path, assets) ? tr_host_asset(host, request->path + sizeof assets - 1) : NULL;
    return asset ? (tr_http_reply){200, "application/octet-stream", tr_blob_retain(asset), true}
                 : plain(404, "not found\n");
}

bool tr_gateway_open(tr_gateway *gateway, tr_host *host, tr_loop *loop, const tr_gateway_options *options,
                     tr_error *err)
{
    *gateway = (tr_gateway){host};
    if (!options->viewer)
        tr_add_front_page(&gateway->site);
    else if (!tr_site_add_folder(&gateway->site, options->viewer, err))
        return false;
    tr_server_options serving = {options->listen, options->certificate, options->key, LIMITS,
                                 gateway,         accept_socket,        serve,        options->listener};
    gateway->server = tr_server_start(loop, &serving, err);
    if (gateway->server)
        tr_host_set_address(host, tr_server_url(gateway->server));
    return gateway->server != NULL;
}

void tr_gateway_reload_certificate(tr_gateway *gateway)
{
    tr_server_reload_certificate(gateway->server);
}

void tr_gateway_free(tr_gateway *gateway)
{
    tr_site_free(&gateway->site);
}
