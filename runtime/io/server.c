/* Starting a server, and letting connections in. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for accept4 */
#include "base/file.h"
#include "io/listener.h"
#include "io/network.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_CONNECTIONS = 4096, SPARE_DESCRIPTORS = 256, ARRIVALS_PER_PASS = 32, RESPITE_MS = 100 };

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

static void take_arrivals(uv_poll_t *arrivals, int status, int events);

static void await_arrivals(uv_timer_t *respite)
{
    tr_server *server = respite->data;
    uv_poll_start(&server->arrivals, UV_READABLE, take_arrivals);
}

static void take_arrivals(uv_poll_t *arrivals, int status, int events)
{
    tr_server *server = arrivals->data;
    for (int i = 0; i < ARRIVALS_PER_PASS; i++) {
        struct sockaddr_storage address;
        int descriptor = accept4(server->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address},
                                 SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (descriptor < 0 && errno != EAGAIN) { /* out of descriptors, say: trying again at once would spin */
            uv_poll_stop(arrivals);
            uv_timer_start(&server->respite, await_arrivals, RESPITE_MS, 0);
        }
        if (descriptor < 0)
            return;
        admit(server, descriptor, (struct sockaddr *)&address);
        server->loop->stirred = true;
    }
}

/* The library would start without a file that is missing, and ask at the terminal for a password. */
static bool check_pem(const char *path, const char *label, const char *what, tr_error *err)
{
    tr_buffer text = {0};
    bool ok = tr_read_file(path, 1 << 20, &text, err);
    if (ok && (!text.count || !strstr(text.items, label)))
        ok = tr_fail(err, TR_FILE, "\"%s\" holds no %s in PEM form", path, what);
    if (ok && (strstr(text.items, "BEGIN ENCRYPTED") || strstr(text.items, ",ENCRYPTED")))
        ok = tr_fail(err, TR_FILE, "\"%s\" needs a password; give a key that has none", path);
    free(text.items);
    return ok;
}

static bool check_credentials(const tr_server_options *options, tr_error *err)
{
    if (!options->certificate != !options->key)
        return tr_fail(err, TR_USAGE, "TLS needs both a certificate and its key");
    return !options->certificate || (check_pem(options->certificate, "CERTIFICATE-----", "certificate", err) &&
                                     check_pem(options->key, "PRIVATE KEY-----", "private key", err));
}

static struct lws_vhost *create_host(tr_loop *loop, const tr_server_options *options, tr_error *err)
{
    static const struct lws_protocols protocols[] = {
        {"troupe", tr_http_event, .rx_buffer_size = 4096, .tx_packet_size = (size_t)2 * TR_PIECE_SIZE}, {0}};
    struct lws_context_creation_info info = {
        .vhost_name = "server",
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .options = options->key ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT | LWS_SERVER_OPTION_DISABLE_OS_CA_CERTS : 0,
        .ssl_cert_filepath = options->certificate,
        .ssl_private_key_filepath = options->key,
    };
    struct lws_vhost *host = tr_loop_add_host(loop, &info, err);
    if (!host && loop->context && options->key)
        tr_error_set(err, TR_FILE, "the certificate \"%s\" and the key \"%s\" are damaged, or do not belong together",
                     options->certificate, options->key);
    return host;
}

tr_server *tr_server_start(tr_loop *loop, const tr_server_options *options, tr_error *err)
{
    int listener = check_credentials(options, err) ? tr_listen(options->listen, err) : -1;
    if (listener < 0)
        return NULL;
    struct lws_vhost *host = create_host(loop, options, err);
    if (!host) {
        close(listener);
        return NULL;
    }
    tr_server *server = TR_NEW(tr_server);
    *server = (tr_server){loop, *options, host, listener, .most_connections = connection_limit()};
    char *authority = tr_listener_authority(listener, options->listen);
    server->url = tr_format("%s://%s/", options->key ? "https" : "http", authority);
    free(authority);
    TR_REQUIRE(uv_poll_init(&loop->uv, &server->arrivals, listener) == 0);
    uv_timer_init(&loop->uv, &server->respite);
    server->arrivals.data = server->respite.data = server;
    await_arrivals(&server->respite);
    TR_PUSH(loop->servers, server);
    return server;
}

const char *tr_server_url(const tr_server *server)
{
    return server->url;
}

void tr_server_stop(tr_server *server)
{
    uv_close((uv_handle_t *)&server->arrivals, NULL);
    uv_close((uv_handle_t *)&server->respite, NULL);
    close(server->listener);
    free(server->url);
}
