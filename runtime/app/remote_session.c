/* Connects a visitor to a host over a WebSocket, and keeps them connected. */
#include "app/remote_session.h"

#include "base/clock.h"
#include "base/encoding.h"
#include "net/socket/socket.h"
#include "net/visitor/downloads.h"
#include "net/visitor/redial.h"
#include "platform/linux/identity.h"

#include <sodium.h>
#include <stdio.h>

static const tr_socket_limits LIMITS = {.longest_message = 32 << 20, .most_backlog = 8 << 20, .silence = 20};

struct tr_remote_session {
    tr_loop *loop;
    char *base_url;
    tr_identity identity;
    tr_visitor *visitor;
    tr_downloads downloads;
    tr_socket *socket; /* NULL between tries */
    bool has_been_admitted;
    tr_redial redial;
};

static void send_on(void *context, const void *bytes, size_t size, bool binary)
{
    tr_remote_session *session = context;
    if (session->socket)
        tr_socket_send(session->socket, bytes, size, binary);
}

static size_t backlog_of(void *context)
{
    tr_remote_session *session = context;
    return session->socket ? tr_socket_backlog(session->socket) : 0;
}

static void want_asset(void *context, const char *hash)
{
    tr_downloads_add(&((tr_remote_session *)context)->downloads, hash);
}

static void take_asset(void *owner, const char *hash, const tr_blob *bytes, const char *failure)
{
    tr_remote_session *session = owner;
    if (!tr_downloads_end(&session->downloads, hash, bytes ? bytes->bytes : NULL, bytes ? bytes->size : 0,
                          tr_real_seconds()))
        fprintf(stderr, "troupe: part of the world could not be downloaded: %s\n", failure);
}

static void fetch_asset(void *context, const char *hash)
{
    tr_remote_session *session = context;
    tr_fetch_asset(session->loop, session->base_url, hash, take_asset, session);
}

static void keep_secret(void *context, const char *secret)
{
    tr_error err;
    if (!tr_identity_keep(&((tr_remote_session *)context)->identity, secret, &err))
        fprintf(stderr, "troupe: you will be a stranger here next time, unless you keep what /link gives: %s\n",
                err.message);
}

static void keep_token(void *context, const char *token)
{
    tr_remote_session *session = context;
    tr_identity_set_invitation(&session->identity, session->base_url, token);
}

static void note_opening(void *owner)
{
    tr_visitor_connected(((tr_remote_session *)owner)->visitor);
}

static void note_closing(void *owner, const char *why)
{
    tr_remote_session *session = owner;
    session->socket = NULL;
    tr_visitor_disconnected(session->visitor, why);
    tr_redial_put_off(&session->redial, tr_real_seconds(), randombytes_uniform(1000) / 1000.0);
}

static void take_message(void *owner, const char *bytes, size_t size, bool binary)
{
    tr_remote_session *session = owner;
    tr_error err;
    if (!tr_visitor_receive(session->visitor, bytes, size, binary, tr_real_seconds(), &err)) {
        fprintf(stderr, "troupe: %s\n", err.message);
        tr_socket_close(session->socket);
        note_closing(session, err.message);
    }
    session->has_been_admitted |= tr_visitor_state(session->visitor)->user != 0;
}

static void connect_socket(tr_remote_session *session)
{
    char *url = tr_format("%ssocket", session->base_url);
    session->socket = tr_socket_connect(session->loop, url, LIMITS,
                                        (tr_socket_handler){session, note_opening, take_message, note_closing});
    free(url);
}

/* The value of `key=` in the link's fragment, or NULL. The caller frees it. */
static char *link_field(const char *invitation, const char *key)
{
    for (const char *at = strchr(invitation, '#'); at; at = strchr(at + 1, '&'))
        if (tr_starts_with(at + 1, key) && at[1 + strlen(key)] == '=')
            return tr_copy(at + strlen(key) + 2, strcspn(at + strlen(key) + 2, "& \r\n"));
    return NULL;
}

static void create_visitor(tr_remote_session *session, const char *invitation, const char *name)
{
    char *token = link_field(invitation, "token"), *admin_key = link_field(invitation, "admin"),
         *given = link_field(invitation, "secret");
    session->identity = tr_identity_take(session->base_url, token, name ? name : "");
    char *kept = tr_identity_secrets(&session->identity),
         *secrets = given ? tr_format("%s %s", given, kept) : tr_copy_text(kept);
    tr_visitor_link link = {session, send_on, backlog_of, want_asset, keep_secret, .keep_token = keep_token};
    char *device = tr_identity_device(session->base_url);
    randombytes_buf(&link.nonce, sizeof link.nonce);
    session->visitor = tr_visitor_create(&link, &(tr_credentials){token, admin_key, name, secrets, device});
    char *owned[] = {token, admin_key, given, kept, secrets, device};
    for (size_t i = 0; i < TR_COUNT(owned); i++)
        free(owned[i]);
}

tr_remote_session *tr_remote_session_open(tr_loop *loop, const char *invitation, const char *name, tr_error *err)
{
    if (name && !tr_is_utf8(name, strlen(name))) {
        tr_error_set(err, TR_USAGE, "--name must be in UTF-8");
        return NULL;
    }
    TR_REQUIRE(sodium_init() >= 0);
    int length = (int)strcspn(invitation, "?#");
    tr_remote_session *session = TR_NEW(tr_remote_session);
    *session =
        (tr_remote_session){loop, tr_format("%.*s%s", length, invitation, invitation[length - 1] == '/' ? "" : "/")};
    create_visitor(session, invitation, name);
    session->downloads = (tr_downloads){session, fetch_asset, session->visitor};
    connect_socket(session);
    return session;
}

void tr_remote_session_close(tr_remote_session *session)
{
    if (!session)
        return;
    if (session->socket)
        tr_socket_close(session->socket);
    tr_cancel_asset_fetches(session->loop, session);
    tr_downloads_free(&session->downloads);
    tr_visitor_destroy(session->visitor);
    tr_identity_release(&session->identity);
    free(session->base_url);
    free(session);
}

tr_visitor *tr_remote_session_visitor(const tr_remote_session *session)
{
    return session->visitor;
}

bool tr_remote_session_advance(tr_remote_session *session, tr_error *err)
{
    double now = tr_real_seconds();
    const tr_visit *visit = tr_visitor_state(session->visitor);
    tr_visitor_advance(session->visitor, now);
    tr_downloads_advance(&session->downloads, now);
    if (visit->presence == TR_TURNED_AWAY || (!session->socket && !session->has_been_admitted))
        return tr_fail(err, TR_FILE, "cannot %s %s: %s", session->has_been_admitted ? "stay in" : "join",
                       session->base_url, visit->trouble);
    if (visit->presence == TR_PRESENT)
        session->redial = (tr_redial){0};
    if (!session->socket && now >= session->redial.due)
        connect_socket(session);
    return true;
}

bool tr_remote_session_is_sending(const tr_remote_session *session)
{
    return session->socket && tr_socket_backlog(session->socket) > 0;
}
