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

struct tr_guest {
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
    tr_guest *guest = context;
    if (guest->socket)
        tr_socket_send(guest->socket, bytes, size, binary);
}

static size_t backlog_of(void *context)
{
    tr_guest *guest = context;
    return guest->socket ? tr_socket_backlog(guest->socket) : 0;
}

static void want_asset(void *context, const char *hash)
{
    tr_downloads_add(&((tr_guest *)context)->downloads, hash);
}

static void take_asset(void *owner, const char *hash, const tr_blob *bytes, const char *failure)
{
    tr_guest *guest = owner;
    if (!tr_downloads_end(&guest->downloads, hash, bytes ? bytes->bytes : NULL, bytes ? bytes->size : 0,
                          tr_real_seconds()))
        fprintf(stderr, "troupe: part of the world could not be downloaded: %s\n", failure);
}

static void fetch_asset(void *context, const char *hash)
{
    tr_guest *guest = context;
    tr_fetch_asset(guest->loop, guest->base_url, hash, take_asset, guest);
}

static void keep_secret(void *context, const char *secret)
{
    tr_error err;
    if (!tr_identity_keep(&((tr_guest *)context)->identity, secret, &err))
        fprintf(stderr, "troupe: you will be a stranger here next time, unless you keep what /link gives: %s\n",
                err.message);
}

static void keep_token(void *context, const char *token)
{
    tr_guest *guest = context;
    tr_identity_set_invitation(&guest->identity, guest->base_url, token);
}

static void note_opening(void *owner)
{
    tr_visitor_connected(((tr_guest *)owner)->visitor);
}

static void note_closing(void *owner, const char *why)
{
    tr_guest *guest = owner;
    guest->socket = NULL;
    tr_visitor_disconnected(guest->visitor, why);
    tr_redial_put_off(&guest->redial, tr_real_seconds(), randombytes_uniform(1000) / 1000.0);
}

static void take_message(void *owner, const char *bytes, size_t size, bool binary)
{
    tr_guest *guest = owner;
    tr_error err;
    if (!tr_visitor_receive(guest->visitor, bytes, size, binary, tr_real_seconds(), &err)) {
        fprintf(stderr, "troupe: %s\n", err.message);
        tr_socket_close(guest->socket);
        note_closing(guest, err.message);
    }
    guest->has_been_admitted |= tr_visitor_state(guest->visitor)->user != 0;
}

static void connect_socket(tr_guest *guest)
{
    char *url = tr_format("%ssocket", guest->base_url);
    guest->socket = tr_socket_connect(guest->loop, url, LIMITS,
                                      (tr_socket_handler){guest, note_opening, take_message, note_closing});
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

static void create_visitor(tr_guest *guest, const char *invitation, const char *name)
{
    char *token = link_field(invitation, "token"), *admin_key = link_field(invitation, "admin"),
         *given = link_field(invitation, "secret");
    guest->identity = tr_identity_take(guest->base_url, token, name ? name : "");
    char *kept = tr_identity_secrets(&guest->identity),
         *secrets = given ? tr_format("%s %s", given, kept) : tr_copy_text(kept);
    tr_visitor_link link = {guest, send_on, backlog_of, want_asset, keep_secret, .keep_token = keep_token};
    char *device = tr_identity_device(guest->base_url);
    randombytes_buf(&link.nonce, sizeof link.nonce);
    guest->visitor = tr_visitor_create(&link, &(tr_credentials){token, admin_key, name, secrets, device});
    char *owned[] = {token, admin_key, given, kept, secrets, device};
    for (size_t i = 0; i < TR_COUNT(owned); i++)
        free(owned[i]);
}

tr_guest *tr_guest_open(tr_loop *loop, const char *invitation, const char *name, tr_error *err)
{
    if (name && !tr_is_utf8(name, strlen(name))) {
        tr_error_set(err, TR_USAGE, "--name must be in UTF-8");
        return NULL;
    }
    TR_REQUIRE(sodium_init() >= 0);
    int length = (int)strcspn(invitation, "?#");
    tr_guest *guest = TR_NEW(tr_guest);
    *guest = (tr_guest){loop, tr_format("%.*s%s", length, invitation, invitation[length - 1] == '/' ? "" : "/")};
    create_visitor(guest, invitation, name);
    guest->downloads = (tr_downloads){guest, fetch_asset, guest->visitor};
    connect_socket(guest);
    return guest;
}

void tr_guest_close(tr_guest *guest)
{
    if (!guest)
        return;
    if (guest->socket)
        tr_socket_close(guest->socket);
    tr_cancel_asset_fetches(guest->loop, guest);
    tr_downloads_free(&guest->downloads);
    tr_visitor_destroy(guest->visitor);
    tr_identity_release(&guest->identity);
    free(guest->base_url);
    free(guest);
}

tr_visitor *tr_guest_visitor(const tr_guest *guest)
{
    return guest->visitor;
}

bool tr_guest_advance(tr_guest *guest, tr_error *err)
{
    double now = tr_real_seconds();
    const tr_visit *visit = tr_visitor_state(guest->visitor);
    tr_visitor_advance(guest->visitor, now);
    tr_downloads_advance(&guest->downloads, now);
    if (visit->presence == TR_TURNED_AWAY || (!guest->socket && !guest->has_been_admitted))
        return tr_fail(err, TR_FILE, "cannot %s %s: %s", guest->has_been_admitted ? "stay in" : "join", guest->base_url,
                       visit->trouble);
    if (visit->presence == TR_PRESENT)
        guest->redial = (tr_redial){0};
    if (!guest->socket && now >= guest->redial.due)
        connect_socket(guest);
    return true;
}

bool tr_guest_is_sending(const tr_guest *guest)
{
    return guest->socket && tr_socket_backlog(guest->socket) > 0;
}
