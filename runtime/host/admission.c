/* Invitations, accounts and the greeting. */
#include "host/nickname.h"
#include "host/state.h"
#include "motion/avatar.h"
#include "scene/transform.h"

#include <sodium.h>

enum { KEY_BYTES = 16, MOST_SECRETS_TRIED = 32, MOST_ACCOUNTS = 1000000 };

/* A whole school can arrive at once, but nobody can fill the disk with accounts. */
static const double NEW_ACCOUNTS_A_SECOND = 5, NEW_ACCOUNTS_AT_ONCE = 5000;

static char *random_key(void)
{
    unsigned char bytes[KEY_BYTES];
    char *text = tr_alloc(2 * KEY_BYTES + 1, 1);
    randombytes_buf(bytes, sizeof bytes);
    return sodium_bin2hex(text, 2 * KEY_BYTES + 1, bytes, sizeof bytes);
}

static const char *setting(const tr_host *host, const char *name)
{
    return tr_store_get(host->options.store, TR_SETTING, name, &(size_t){0});
}

static void provide_key(tr_host *host, const char *name, bool anew)
{
    if (!anew && setting(host, name))
        return;
    char *key = random_key();
    tr_store_put(host->options.store, TR_SETTING, name, key, strlen(key));
    free(key);
}

void tr_admission_prepare(tr_host *host, bool new_token, bool new_admin_key)
{
    TR_REQUIRE(sodium_init() >= 0);
    provide_key(host, "token", new_token);
    provide_key(host, "admin", new_admin_key);
}

static bool matches_key(const tr_host *host, const char *name, const char *given)
{
    const char *key = setting(host, name);
    return given && strlen(given) == strlen(key) && sodium_memcmp(given, key, strlen(key)) == 0;
}

bool tr_host_accepts_token(const tr_host *host, const char *token)
{
    return host->options.open || matches_key(host, "token", token);
}

char *tr_host_invitation(const tr_host *host, bool for_admin)
{
    if (for_admin)
        return tr_format("%s#token=%s&admin=%s", host->base_url, setting(host, "token"), setting(host, "admin"));
    return host->options.open ? tr_copy_text(host->base_url)
                              : tr_format("%s#token=%s", host->base_url, setting(host, "token"));
}

char *tr_host_personal_link(const tr_host *host, const char *secret)
{
    char *invitation = tr_host_invitation(host, false);
    char *link = tr_format("%s%csecret=%s", invitation, strchr(invitation, '#') ? '&' : '#', secret);
    free(invitation);
    return link;
}

const tr_account *tr_host_account(const tr_host *host, tr_user_id id)
{
    return id == TR_LOCAL_USER ? &host->local_account : tr_account_by_id(host->options.store, id);
}

const tr_account *tr_host_account_named(const tr_host *host, const char *name)
{
    char *key = tr_nickname_key(name), *local_key = tr_nickname_key(host->local_account.name);
    const tr_account *account = host->options.alone && strcmp(key, local_key) == 0
                                    ? &host->local_account
                                    : tr_account_by_name_key(host->options.store, key);
    free(key);
    free(local_key);
    return account;
}

void tr_host_save_account(tr_host *host, const tr_account *account)
{
    if (account->id == TR_LOCAL_USER) {
        tr_replace_text(&host->local_account.name, account->name);
        tr_replace_text(&host->local_account.roles, account->roles);
        host->local_account.look = account->look;
    } else {
        tr_account_save(host->options.store, account);
    }
    tr_peer *peer = tr_host_peer(host, account->id);
    if (!peer)
        return;
    account = peer->account;
    peer->is_news = true;
    tr_stage_update_user(
        host->stage, peer->user,
        &(tr_user){.name = account->name, .roles = account->roles, .look = account->look, .away = peer->away});
}

/* Sets the account's name and its key, which the caller frees. A name that is another's gets a number. */
static bool choose_name(const tr_host *host, const char *wanted, tr_account *account, tr_error *err)
{
    char *name = tr_nickname_tidy(wanted, err);
    if (!name)
        return false;
    for (size_t number = 1;; number++) {
        account->name = number == 1 ? tr_copy_text(name) : tr_format("%s%zu", name, number);
        account->name_key = tr_nickname_key(account->name);
        const tr_account *holder = tr_account_by_name_key(host->options.store, account->name_key);
        if (!holder || holder->id == account->id)
            break;
        free(account->name);
        free(account->name_key);
        /* Counting through every "Guest" that there has ever been would take ever longer. */
        if (number == 99)
            number += tr_account_count(host->options.store);
    }
    free(name);
    return true;
}

bool tr_peer_rename(tr_peer *peer, const char *wanted, tr_error *err)
{
    tr_account renamed = *peer->account;
    if (!choose_name(peer->host, wanted, &renamed, err))
        return false;
    tr_host_save_account(peer->host, &renamed);
    free(renamed.name);
    free(renamed.name_key);
    return true;
}

static void hash_secret(const char *secret, size_t size, uint8_t hash[TR_SECRET_HASH_SIZE])
{
    crypto_generichash(hash, TR_SECRET_HASH_SIZE, (const unsigned char *)secret, size, NULL, 0);
}

char *tr_host_reset_secret(tr_host *host, const tr_account *account)
{
    tr_account changed = *account;
    char *secret = random_key();
    hash_secret(secret, strlen(secret), changed.secret_hash);
    tr_host_save_account(host, &changed);
    return secret;
}

static const tr_account *recognise(tr_peer *peer, const char *secrets)
{
    for (int tried = 0; secrets && *secrets && tried < MOST_SECRETS_TRIED; tried++) {
        size_t size = strcspn(secrets, " ");
        uint8_t hash[TR_SECRET_HASH_SIZE];
        hash_secret(secrets, size, hash);
        const tr_account *account = tr_account_by_secret(peer->host->options.store, hash);
        if (account) {
            peer->secret = tr_copy(secrets, size);
            return account;
        }
        secrets += size + (secrets[size] == ' ');
    }
    return NULL;
}

static const tr_account *open_account(tr_peer *peer, const char *name)
{
    tr_host *host = peer->host;
    size_t count = tr_account_count(host->options.store);
    tr_account account = {.roles = "", .look = 1 + (int)(count % TR_LOOK_COUNT)};
    tr_error err;
    if (count >= MOST_ACCOUNTS ||
        !tr_allowance_take(&host->new_accounts, NEW_ACCOUNTS_A_SECOND, NEW_ACCOUNTS_AT_ONCE, host->now)) {
        tr_peer_turn_away(peer, true, "this world is taking no more newcomers just now");
        return NULL;
    }
    if (!choose_name(host, name ? name : "Guest", &account, &err)) {
        tr_peer_turn_away(peer, false, "%s", err.message);
        return NULL;
    }
    peer->secret = random_key();
    hash_secret(peer->secret, strlen(peer->secret), account.secret_hash);
    const tr_account *stored = tr_account_save(host->options.store, &account);
    free(account.name);
    free(account.name_key);
    return stored;
}

/* NULL once they have been turned away. */
static const tr_account *account_for(tr_peer *peer, const tr_json *hello)
{
    tr_host *host = peer->host;
    const char *admin_key = tr_json_text(hello, "admin"), *token = tr_json_text(hello, "token");
    bool is_admin = matches_key(host, "admin", admin_key);
    const tr_account *account = recognise(peer, tr_json_text(hello, "secret"));
    bool has_a_place =
        is_admin || (account && (tr_roles_include(account->roles, "admin") || tr_host_peer(host, account->id)));
    if (!is_admin && !tr_host_accepts_token(host, token))
        tr_peer_turn_away(peer, false, "%s",
                          token ? "this invitation is not valid, or has been replaced; ask for a new one"
                                : "this world needs an invitation: its whole link, with the part after the #");
    else if (admin_key && !is_admin)
        tr_peer_turn_away(peer, false, "this admin link is not valid, or has been replaced");
    else if (account && account->banned && !is_admin)
        tr_peer_turn_away(peer, false, "you have been banned from this world");
    else if (!has_a_place && host->stage->users.count >= (size_t)host->stage->rules.capacity)
        tr_peer_turn_away(peer, true, "this world is full: it holds %d", host->stage->rules.capacity);
    else if (!account)
        account = open_account(peer, tr_json_text(hello, "name"));
    if (peer->dropped || !account)
        return NULL;
    if (is_admin && (account->banned || !tr_roles_include(account->roles, "admin"))) {
        tr_account promoted = *account;
        promoted.roles = tr_format("admin%s%s", *account->roles ? " " : "", account->roles);
        promoted.banned = false;
        tr_host_save_account(host, &promoted);
        free(promoted.roles);
    }
    return account;
}

/* The script sees no departure: to it they were here all along. */
static void take_over(tr_peer *peer, tr_peer *earlier)
{
    tr_host *host = peer->host;
    tr_building_forget(host->building, earlier->user);
    for (tr_key key = 0; tr_key_name(key); key++)
        if (earlier->user->keys_down[key])
            tr_stage_user_key(host->stage, earlier->user, key, false);
    peer->user = earlier->user;
    peer->user->attendant = peer;
    peer->question = earlier->question;
    tr_replace_text(&peer->question_text, earlier->question_text);
    earlier->user = NULL;
    tr_peer_turn_away(earlier, false, "you have joined this world from somewhere else");
    tr_peer_start_afresh(peer);
    tr_host_save_account(host, peer->account);
}

static void return_to_last_place(tr_peer *peer)
{
    const tr_last_place *place = &peer->host->last_places[peer->account->id % TR_PLACES_KEPT];
    if (!tr_node_exists(peer->host->stage->world, peer->user->avatar))
        return;
    if (place->user == peer->account->id) {
        tr_node_set_pose(peer->host->stage->world, peer->user->avatar, &place->pose);
        tr_stage_note_pose(peer->host->stage, peer->user);
    } else {
        tr_peer_notice(peer, "The world has started afresh, so you are back where you came in.");
    }
}

static void welcome(tr_peer *peer)
{
    tr_buffer message = tr_json_begin("welcome");
    tr_json_put_id(&message, "version", TR_PROTOCOL_VERSION);
    tr_json_put_id(&message, "user", peer->account->id);
    tr_json_put_text(&message, "name", peer->account->name);
    if (peer->secret)
        tr_json_put_text(&message, "secret", peer->secret);
    tr_peer_deliver(peer, message);
}

void tr_peer_admit(tr_peer *peer, const tr_json *hello)
{
    tr_host *host = peer->host;
    if (!tr_json_id(hello, "version")) {
        tr_peer_turn_away(peer, false, "the greeting needs a version; this host speaks up to %d", TR_PROTOCOL_VERSION);
        return;
    }
    peer->account = host->options.alone ? &host->local_account : account_for(peer, hello);
    if (!peer->account)
        return;
    host->totals.joins++;
    peer->wants_state = !tr_json_has(hello, "state") || tr_json_flag(hello, "state");
    welcome(peer);
    const tr_user *earlier = tr_stage_user(host->stage, peer->account->id);
    if (earlier)
        take_over(peer, earlier->attendant);
    else
        tr_peer_enter_stage(peer);
    if (!earlier && tr_json_flag(hello, "resume"))
        return_to_last_place(peer);
    tr_peer_send_outlook(peer);
    tr_peer_send_people(peer);
    if (peer->question_text)
        tr_peer_send_question(peer);
}
