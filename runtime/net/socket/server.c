/* Starting a server, and letting connections in. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for accept4 */
#include "net/socket/listener.h"
#include "net/socket/network.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_CONNECTIONS = 4096, SPARE_DESCRIPTORS = 256, ACCEPTS_PER_PASS = 32, ACCEPT_RETRY_MS = 100 };
enum { CERTIFICATE_POLL_MS = 500 };

static size_t connection_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    size_t room = limit.rlim_cur / 2 > SPARE_DESCRIPTORS ? limit.rlim_cur - SPARE_DESCRIPTORS : limit.rlim_cur / 2;
    return room < MOST_CONNECTIONS ? room : MOST_CONNECTIONS;
}

/* So that connections which say nothing cannot keep others out. */
static bool evict_idlest(tr_server *server)
{
    tr_socket *idlest = NULL;
    TR_EACH (item, server->loop->sockets) {
        tr_socket *socket = *item;
        if (socket->server == server && !socket->open && !socket->why_ended &&
            (!idlest || socket->quiet_seconds > idlest->quiet_seconds))
            idlest = socket;
    }
    if (idlest)
        tr_socket_end(idlest, "");
    return idlest != NULL;
}

/* Tcl waits with select(), which can only take the low ones. */
static int spare_low_descriptor(int descriptor)
{
    int high = fcntl(descriptor, F_DUPFD_CLOEXEC, FD_SETSIZE);
    if (high < 0)
        return descriptor;
    close(descriptor);
    return high;
}

static void admit(tr_server *server, int descriptor, const struct sockaddr *address)
{
    if (server->connections >= server->most_connections && !evict_idlest(server)) {
        close(descriptor);
        return;
    }
    tr_tune_descriptor(descriptor);
    struct lws *wsi = lws_adopt_socket_vhost(server->host, spare_low_descriptor(descriptor));
    if (!wsi) /* it has closed the descriptor */
        return;
    tr_socket *socket = tr_socket_create(server->loop, server->options.limits);
    socket->server = server;
    server->connections++;
    tr_address_text(address, socket->address);
    tr_socket_attach(socket, wsi);
}

static void accept_connections(uv_poll_t *accept_poll, int status, int events);

static void start_accepting(uv_timer_t *accept_retry)
{
    tr_server *server = accept_retry->data;
    uv_poll_start(&server->accept_poll, UV_READABLE, accept_connections);
}

static void accept_connections(uv_poll_t *accept_poll, int status, int events)
{
    tr_server *server = accept_poll->data;
    for (int i = 0; i < ACCEPTS_PER_PASS; i++) {
        struct sockaddr_storage address;
        int descriptor = accept4(server->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address},
                                 SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (descriptor < 0 && errno != EAGAIN) { /* out of descriptors, say: trying again at once would spin */
            uv_poll_stop(accept_poll);
            uv_timer_start(&server->accept_retry, start_accepting, ACCEPT_RETRY_MS, 0);
        }
        if (descriptor < 0)
            return;
        admit(server, descriptor, (struct sockaddr *)&address);
        server->loop->had_activity = true;
    }
}

static bool open_certificate(const tr_server_options *options, tr_certificate **certificate, tr_error *err)
{
    if (!options->certificate != !options->key)
        return tr_fail(err, TR_USAGE, "TLS needs both a certificate and its key");
    *certificate = options->key ? tr_certificate_open(options->certificate, options->key, err) : NULL;
    return !options->key || *certificate;
}

static int server_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *bytes, size_t size)
{
    if (reason != LWS_CALLBACK_OPENSSL_LOAD_EXTRA_SERVER_VERIFY_CERTS)
        return tr_http_event(wsi, reason, user, bytes, size);
    tr_certificate_serve(lws_get_vhost_user(bytes), user); /* this event brings the host, and its OpenSSL context */
    return 0;
}

static struct lws_vhost *create_host(tr_loop *loop, tr_certificate *certificate, tr_error *err)
{
    static const struct lws_protocols protocols[] = {
        {"troupe", server_event, .rx_buffer_size = 4096, .tx_packet_size = (size_t)2 * TR_CHUNK_SIZE}, {0}};
    const uint64_t with_tls = LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT | LWS_SERVER_OPTION_DISABLE_OS_CA_CERTS |
                              LWS_SERVER_OPTION_CREATE_VHOST_SSL_CTX;
    struct lws_context_creation_info info = {
        .vhost_name = "server",
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .options = certificate ? with_tls : 0,
        .user = certificate,
    };
    return tr_loop_add_host(loop, &info, err);
}

static void poll_certificate(uv_timer_t *renewal)
{
    tr_certificate_poll(renewal->data);
}

tr_server *tr_server_start(tr_loop *loop, const tr_server_options *options, tr_error *err)
{
    tr_certificate *certificate = NULL;
    if (!open_certificate(options, &certificate, err))
        return NULL;
    int listener = options->listener ? *options->listener : tr_listen(options->listen, err);
    struct lws_vhost *host = listener < 0 ? NULL : create_host(loop, certificate, err);
    if (!host) {
        if (listener >= 0)
            close(listener);
        tr_certificate_free(certificate);
        return NULL;
    }
    tr_server *server = TR_NEW(tr_server);
    *server = (tr_server){loop, *options, host, listener, certificate, .most_connections = connection_limit()};
    char *authority = tr_listener_authority(listener, options->listen);
    server->url = tr_format("%s://%s/", options->key ? "https" : "http", authority);
    free(authority);
    TR_REQUIRE(uv_poll_init(&loop->uv, &server->accept_poll, listener) == 0);
    uv_timer_init(&loop->uv, &server->accept_retry);
    server->accept_poll.data = server->accept_retry.data = server;
    start_accepting(&server->accept_retry);
    uv_timer_init(&loop->uv, &server->renewal);
    server->renewal.data = certificate;
    if (certificate)
        uv_timer_start(&server->renewal, poll_certificate, CERTIFICATE_POLL_MS, CERTIFICATE_POLL_MS);
    TR_PUSH(loop->servers, server);
    return server;
}

const char *tr_server_url(const tr_server *server)
{
    return server->url;
}

void tr_server_reload_certificate(tr_server *server)
{
    if (server->certificate)
        tr_certificate_reload(server->certificate);
}

void tr_server_stop(tr_server *server)
{
    uv_close((uv_handle_t *)&server->accept_poll, NULL);
    uv_close((uv_handle_t *)&server->accept_retry, NULL);
    uv_close((uv_handle_t *)&server->renewal, NULL);
    close(server->listener);
}

void tr_server_free(tr_server *server)
{
    tr_certificate_free(server->certificate);
    free(server->url);
    free(server);
}
