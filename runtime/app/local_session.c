#include "app/local_session.h"

#include "base/clock.h"
#include "net/protocol/bytes.h"
#include "platform/linux/home.h"

#include <unistd.h>

struct tr_solo {
    tr_store *store;
    char *importer;
    tr_host *host;
    tr_peer *peer; /* NULL once closed */
    tr_visitor *visitor;
    tr_buffer heard; /* sections, each a message from the host: 1 if it is binary */
};

static void send_to_visitor(void *context, const void *bytes, size_t size, bool binary)
{
    tr_solo *solo = context;
    tr_put_count(&solo->heard, binary);
    tr_put_sized(&solo->heard, bytes, size);
}

static void send_to_host(void *context, const void *bytes, size_t size, bool binary)
{
    tr_solo *solo = context;
    if (solo->peer)
        tr_peer_receive(solo->peer, bytes, size, binary);
}

static size_t no_backlog(void *context)
{
    return 0;
}

static void hang_up(void *context, bool may_retry)
{
    ((tr_solo *)context)->peer = NULL;
}

tr_solo *tr_solo_open(tr_stage *stage, tr_store *store, bool is_live, tr_recorder *recorder)
{
    tr_solo *solo = TR_NEW(tr_solo);
    *solo = (tr_solo){store, tr_find_importer()};
    solo->host = tr_host_create(
        &(tr_host_options){store, solo->importer, .alone = true, .unattended = !is_live, .recorder = recorder});
    tr_host_attach(solo->host, stage);
    solo->peer =
        tr_host_connect(solo->host, &(tr_peer_link){solo, send_to_visitor, no_backlog, hang_up}, tr_real_seconds());
    tr_visitor_link link = {solo, send_to_host, no_backlog, .world = stage->world};
    TR_REQUIRE(getentropy(&link.nonce, sizeof link.nonce) == 0);
    solo->visitor = tr_visitor_create(&link, &(tr_credentials){0});
    tr_visitor_connected(solo->visitor);
    tr_solo_update(solo);
    return solo;
}

bool tr_solo_close(tr_solo *solo, tr_error *err)
{
    if (!solo)
        return true;
    tr_host_attach(solo->host, NULL);
    tr_host_destroy(solo->host);
    tr_visitor_destroy(solo->visitor);
    bool ok = tr_store_close(solo->store, err);
    free(solo->importer);
    free(solo->heard.items);
    free(solo);
    return ok;
}

void tr_solo_update(tr_solo *solo)
{
    double now = tr_real_seconds();
    if (solo->peer)
        tr_peer_steer(solo->peer, tr_visitor_steering(solo->visitor));
    tr_host_update(solo->host, now);
    tr_reader in = tr_reader_of(solo->heard.items, solo->heard.count), message;
    tr_error impossible;
    for (uint64_t binary; tr_get_section(&in, &binary, &message);)
        tr_visitor_receive(solo->visitor, (const char *)message.at, tr_reader_left(&message), binary, now, &impossible);
    solo->heard.count = 0;
    tr_visitor_advance(solo->visitor, now);
}

tr_host *tr_solo_host(const tr_solo *solo)
{
    return solo->host;
}

tr_visitor *tr_solo_visitor(const tr_solo *solo)
{
    return solo->visitor;
}
