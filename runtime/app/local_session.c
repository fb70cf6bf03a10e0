/* Joins a host and a visitor in one process, with a buffer in place of a socket. */
#include "app/local_session.h"

#include "base/clock.h"
#include "net/protocol/bytes.h"
#include "platform/linux/home.h"

#include <unistd.h>

struct tr_local_session {
    tr_store *store;
    char *importer;
    tr_host *host;
    tr_peer *peer; /* NULL once closed */
    tr_visitor *visitor;
    tr_buffer heard; /* sections, each a message from the host: 1 if it is binary */
};

static void send_to_visitor(void *context, const void *bytes, size_t size, bool binary)
{
    tr_local_session *session = context;
    tr_put_count(&session->heard, binary);
    tr_put_sized(&session->heard, bytes, size);
}

static void send_to_host(void *context, const void *bytes, size_t size, bool binary)
{
    tr_local_session *session = context;
    if (session->peer)
        tr_peer_receive(session->peer, bytes, size, binary);
}

static size_t no_backlog(void *context)
{
    return 0;
}

static void hang_up(void *context, bool may_retry)
{
    ((tr_local_session *)context)->peer = NULL;
}

tr_local_session *tr_local_session_open(tr_stage *stage, tr_store *store, bool is_live, tr_recorder *recorder)
{
    tr_local_session *session = TR_NEW(tr_local_session);
    *session = (tr_local_session){store, tr_find_importer()};
    session->host = tr_host_create(
        &(tr_host_options){store, session->importer, .alone = true, .unattended = !is_live, .recorder = recorder});
    tr_host_attach(session->host, stage);
    session->peer = tr_host_connect(session->host, &(tr_peer_link){session, send_to_visitor, no_backlog, hang_up},
                                    tr_real_seconds());
    tr_visitor_link link = {session, send_to_host, no_backlog, .world = stage->world};
    TR_REQUIRE(getentropy(&link.nonce, sizeof link.nonce) == 0);
    session->visitor = tr_visitor_create(&link, &(tr_credentials){0});
    tr_visitor_connected(session->visitor);
    tr_local_session_update(session);
    return session;
}

bool tr_local_session_close(tr_local_session *session, tr_error *err)
{
    if (!session)
        return true;
    tr_host_attach(session->host, NULL);
    tr_host_destroy(session->host);
    tr_visitor_destroy(session->visitor);
    bool ok = tr_store_close(session->store, err);
    free(session->importer);
    free(session->heard.items);
    free(session);
    return ok;
}

void tr_local_session_update(tr_local_session *session)
{
    double now = tr_real_seconds();
    if (session->peer)
        tr_peer_steer(session->peer, tr_visitor_steering(session->visitor));
    tr_host_update(session->host, now);
    tr_reader in = tr_reader_of(session->heard.items, session->heard.count), message;
    tr_error impossible;
    for (uint64_t binary; tr_get_section(&in, &binary, &message);)
        tr_visitor_receive(session->visitor, (const char *)message.at, tr_reader_left(&message), binary, now,
                           &impossible);
    session->heard.count = 0;
    tr_visitor_advance(session->visitor, now);
}

tr_host *tr_local_session_host(const tr_local_session *session)
{
    return session->host;
}

tr_visitor *tr_local_session_visitor(const tr_local_session *session)
{
    return session->visitor;
}
