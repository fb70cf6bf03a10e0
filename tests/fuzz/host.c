/* A host must survive whatever its visitors send. Each line is a message: a digit for who sends it, and then either a
 * JSON object or the bytes of a binary one. */
#include "server/host.h"
#include "base/json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { PEERS = 3 };

static void check_sent(void *context, const void *bytes, size_t size, bool binary)
{
    tr_json message = {0};
    TR_REQUIRE(binary || tr_json_parse(bytes, size, &message));
    tr_json_free(&message);
}

static size_t no_backlog(void *context)
{
    return 0;
}

static void hang_up(void *context, bool may_retry)
{
    *(tr_peer **)context = NULL;
}

/* The fuzzer must never have the host fetch anything. */
static bool names_a_url(const char *bytes, size_t size)
{
    tr_json message;
    const char *what = tr_json_parse(bytes, size, &message) ? tr_json_text(&message, "what") : NULL;
    bool found = what && strchr(what, ':');
    tr_json_free(&message);
    return found;
}

static void greet_as_admin(tr_host *host, tr_peer *peer)
{
    char *link = tr_host_invitation(host, true);
    char *hello =
        tr_format("{\"type\":\"hello\",\"version\":1,\"name\":\"a\",\"admin\":\"%s\"}", strrchr(link, '=') + 1);
    tr_peer_receive(peer, hello, strlen(hello), false);
    free(hello);
    free(link);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tr_error err;
    tr_store *store = tr_store_open(NULL, &err);
    tr_host *host = tr_host_create(&(tr_host_options){store, "", .open = true});
    tr_stage *stage = tr_stage_create("");
    stage->rules.walked = true;
    stage->rules.build = stage->rules.dig = TR_EVERYONE_BUILDS;
    tr_host_attach(host, stage);
    tr_stage_start(stage);
    tr_peer *peers[PEERS] = {0};
    double now = 1;
    for (const char *line = (const char *)data, *end = line + size, *next; end - line > 1; line = next + (next < end)) {
        next = memchr(line + 1, '\n', (size_t)(end - line - 1));
        next = next ? next : end;
        size_t length = (size_t)(next - line - 1);
        tr_peer **peer = &peers[(uint8_t)*line % PEERS];
        if (!*peer) {
            *peer = tr_host_connect(host, &(tr_peer_link){peer, check_sent, no_backlog, hang_up}, now);
            if (peer == peers)
                greet_as_admin(host, *peer);
        }
        if (!names_a_url(line + 1, length))
            tr_peer_receive(*peer, line + 1, length, !length || line[1] != '{');
        tr_host_update(host, now += 0.1);
        tr_store_flush(store);
        tr_host_before_frame(host);
        tr_stage_step(stage);
    }
    tr_host_attach(host, NULL);
    tr_host_destroy(host);
    tr_stage_destroy(stage);
    tr_store_close(store, &err);
    return 0;
}
