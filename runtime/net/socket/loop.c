/* The event loop: libuv, with libwebsockets running on it. */
#include "base/clock.h"
#include "net/socket/network.h"

#include <math.h>
#include <signal.h>
#include <sys/resource.h>

enum { HEARTBEAT_MS = 100, MOST_PASSES = 16, WANTED_DESCRIPTORS = 8192, HANDSHAKE_SECONDS = 20 };
static const double LONGEST_BURST = 0.002, LONGEST_SHUTDOWN = 0.5;

static void on_heartbeat(uv_timer_t *timer)
{
    tr_loop *loop = timer->data;
    double now = tr_real_seconds(), seconds = now - loop->last_heartbeat;
    loop->last_heartbeat = now;
    TR_EACH (socket, loop->sockets)
        tr_socket_pass_time(*socket, seconds);
}

tr_loop *tr_loop_create(void)
{
    tr_loop *loop = TR_NEW(tr_loop);
    TR_REQUIRE(uv_loop_init(&loop->uv) == 0);
    uv_timer_init(&loop->uv, &loop->alarm);
    uv_timer_init(&loop->uv, &loop->heartbeat);
    loop->heartbeat.data = loop;
    return loop;
}

static void raise_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= WANTED_DESCRIPTORS)
        return;
    limit.rlim_cur = limit.rlim_max < WANTED_DESCRIPTORS ? limit.rlim_max : WANTED_DESCRIPTORS;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static bool start_library(tr_loop *loop, tr_error *err)
{
    raise_descriptor_limit(); /* first, since the library sizes its tables by it */
    signal(SIGPIPE, SIG_IGN);
    lws_set_log_level(0, NULL);
    struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT |
                   LWS_SERVER_OPTION_SKIP_SERVER_CANONICAL_NAME,
        .port = CONTEXT_PORT_NO_LISTEN,
        .foreign_loops = (void *[]){&loop->uv},
        .pcontext = &loop->context,
        .pt_serv_buf_size = TR_CHUNK_SIZE,
        .max_http_header_data = 16 << 10,
        .timeout_secs = HANDSHAKE_SECONDS,
        .gid = -1,
        .uid = -1,
    };
    loop->context = lws_create_context(&info);
    if (!loop->context)
        return tr_fail(err, TR_FILE, "libwebsockets cannot start; it needs its libuv plugin, libwebsockets-evlib-uv");
    loop->last_heartbeat = tr_real_seconds();
    uv_timer_start(&loop->heartbeat, on_heartbeat, HEARTBEAT_MS, HEARTBEAT_MS);
    return true;
}

struct lws_vhost *tr_loop_add_host(tr_loop *loop, struct lws_context_creation_info *info, tr_error *err)
{
    static const lws_retry_bo_t no_heartbeat = {0}; /* the library's would blame others for our own stalls */
    if (!loop->context && !start_library(loop, err))
        return NULL;
    info->retry_and_idle_policy = &no_heartbeat;
    info->http_proxy_address = ""; /* or it takes one from the environment, even for loopback */
    info->alpn = "http/1.1";
    info->connect_timeout_secs = info->timeout_secs_ah_idle = HANDSHAKE_SECONDS;
    info->keepalive_timeout = HANDSHAKE_SECONDS;
    struct lws_vhost *host = lws_create_vhost(loop->context, info);
    if (!host)
        tr_error_set(err, TR_FILE, "libwebsockets could not be set up");
    return host;
}

/* A handler may end more sockets. */
static void continue_closing_sockets(tr_loop *loop)
{
    for (size_t i = 0; i < loop->closing.count; i++) {
        tr_socket_continue_closing(loop->closing.items[i]);
        loop->had_activity = true;
    }
    loop->closing.count = 0;
}

static bool run_pass(tr_loop *loop, uv_run_mode mode)
{
    loop->had_activity = false;
    uv_run(&loop->uv, loop->closing.count ? UV_RUN_NOWAIT : mode);
    tr_http_continue_replies(loop);
    continue_closing_sockets(loop);
    return loop->had_activity;
}

static void on_alarm(uv_timer_t *alarm)
{
}

static bool wait_for_something(tr_loop *loop, double seconds)
{
    double deadline = tr_real_seconds() + seconds;
    uv_update_time(&loop->uv);
    /* It repeats, since libuv goes on to wait after a timer that was due at the start of a pass. */
    uv_timer_start(&loop->alarm, on_alarm, (uint64_t)ceil(fmin(seconds, 1e6) * 1000), 1);
    bool had_activity = false;
    for (unsigned pass = 1; !had_activity && tr_real_seconds() < deadline; pass++) {
        /* The library spins while a peer that does not read has hung up. */
        if (pass % MOST_PASSES == 0)
            uv_sleep(1);
        had_activity = run_pass(loop, UV_RUN_ONCE);
    }
    uv_timer_stop(&loop->alarm);
    return had_activity;
}

/* A pass reads one chunk from each socket, so a flood gets no more than its turn, and a bounded number of turns. */
void tr_loop_run(tr_loop *loop, double seconds)
{
    double began = tr_real_seconds();
    bool had_activity = run_pass(loop, UV_RUN_NOWAIT);
    if (!had_activity && seconds > 0) {
        wait_for_something(loop, seconds);
        return;
    }
    for (int pass = 1; had_activity && pass < MOST_PASSES && tr_real_seconds() - began < LONGEST_BURST; pass++)
        had_activity = run_pass(loop, UV_RUN_NOWAIT);
}

static void close_sockets(tr_loop *loop)
{
    TR_EACH (socket, loop->sockets) {
        tr_socket_close_with(*socket, TR_CLOSE_GOING_AWAY);
        if ((*socket)->close_code == TR_CLOSE_TRY_AGAIN_LATER)
            (*socket)->close_code = TR_CLOSE_GOING_AWAY;
    }
    double deadline = tr_real_seconds() + LONGEST_SHUTDOWN;
    while (loop->sockets.count && tr_real_seconds() < deadline)
        tr_loop_run(loop, deadline - tr_real_seconds());
    TR_EACH (socket, loop->sockets)
        tr_socket_end(*socket, "");
    continue_closing_sockets(loop);
}

void tr_loop_destroy(tr_loop *loop)
{
    tr_asset_queue_stop(loop->assets);
    TR_EACH (server, loop->servers)
        tr_server_stop(*server);
    close_sockets(loop);
    uv_close((uv_handle_t *)&loop->alarm, NULL);
    uv_close((uv_handle_t *)&loop->heartbeat, NULL);
    if (loop->context)
        lws_context_destroy(loop->context);
    uv_run(&loop->uv, UV_RUN_DEFAULT);
    if (loop->context) /* on a loop that is not its own, it takes a second call once its handles have closed */
        lws_context_destroy(loop->context);
    uv_loop_close(&loop->uv);
    tr_asset_queue_free(loop->assets);
    TR_EACH (server, loop->servers)
        tr_server_free(*server);
    free(loop->servers.items);
    free(loop->sockets.items);
    free(loop->closing.items);
    free(loop->replying.items);
    free(loop);
}
