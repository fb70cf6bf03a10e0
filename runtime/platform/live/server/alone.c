/* A browser's host is always alone: it has no keys, no other accounts, no moderators and no newcomers to let out of the
 * spawn. What only a hosted world calls would be our own mistake here, and aborts. */
#include "server/accounts/credentials.h"
#include "server/accounts/lookalikes.h"
#include "server/chat_command.h"
#include "server/spawn_search.h"

const tr_chat_command TR_MODERATION_COMMANDS[] = {{0}};

void tr_peer_send_welcome(tr_peer *peer)
{
    const tr_account *account = peer->account;
    tr_peer_send(
        peer, &(tr_message){TR_MESSAGE_WELCOME,
                            .welcome = {.version = TR_PROTOCOL_VERSION, .user = account->id, .name = account->name}});
}

void tr_peer_redeem(tr_peer *peer, const tr_redeem_message *message)
{
    tr_peer_refuse(peer, false, "only a hosted world has links");
}

void tr_lookalikes_destroy(tr_lookalikes *index)
{
}

void tr_host_provide_keys(tr_host *host, bool new_token, bool new_admin_key)
{
    abort();
}

bool tr_host_accepts_token(const tr_host *host, const char *token)
{
    abort();
}

bool tr_host_is_admin_key(const tr_host *host, const char *key)
{
    abort();
}

void tr_host_use_admin_key(tr_host *host, const char *key)
{
    abort();
}

char *tr_issue_secret(tr_account *account)
{
    abort();
}

char *tr_host_user_link(tr_host *host, const tr_account *account, const char *secret)
{
    abort();
}

tr_recognition tr_host_recognise(const tr_host *host, const char *offered)
{
    abort();
}

tr_lookalikes *tr_lookalikes_create(void)
{
    abort();
}

void tr_lookalikes_add(tr_lookalikes *index, const char *name, tr_user_id user)
{
    abort();
}

void tr_lookalikes_remove(tr_lookalikes *index, const char *name, tr_user_id user)
{
    abort();
}

tr_user_id tr_lookalikes_find(const tr_lookalikes *index, const char *name, tr_user_id except)
{
    abort();
}

tr_spawn_search *tr_spawn_search_create(const tr_placement *placement, uint64_t edits)
{
    abort();
}

void tr_spawn_search_destroy(tr_spawn_search *search)
{
    abort();
}

bool tr_spawn_search_advance(tr_spawn_search *search, double now)
{
    abort();
}

bool tr_spawn_search_is_outdated(const tr_spawn_search *search, uint64_t edits, double now)
{
    abort();
}

bool tr_spawn_search_way_out(const tr_spawn_search *search, tr_vec3 feet, tr_vec3 *outside)
{
    abort();
}
