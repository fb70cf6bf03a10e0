/* Makes, checks and spends keys and secrets, with libsodium. */
#include "server/accounts/credentials.h"

#include "server/accounts/accounts.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>

enum { KEY_BYTES = 16, KEY_LENGTH = 2 * KEY_BYTES, MOST_SECRETS_TRIED = 32, LONGEST_SECRET = 256 };

/* Browsers that have opened an admin link, and have yet to join. */
enum { MOST_ONE_TIME_KEYS = 8 };

static const char LINK_PREFIX[] = "link-";

static char *in_hex(const unsigned char *bytes, size_t size)
{
    return sodium_bin2hex(tr_alloc(2 * size + 1, 1), 2 * size + 1, bytes, size);
}

static char *random_key(void)
{
    unsigned char bytes[KEY_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    return in_hex(bytes, sizeof bytes);
}

static void replace_key(tr_host *host, const char *name, tr_user_id user)
{
    char *key = random_key();
    tr_host_set_setting(host, name, user, key);
    free(key);
}

void tr_host_provide_keys(tr_host *host, bool new_token, bool new_admin_key)
{
    TR_REQUIRE(sodium_init() >= 0);
    if (new_token || !*tr_host_setting(host, "token", 0))
        replace_key(host, "token", 0);
    if (new_admin_key || !*tr_host_setting(host, "admin", 0)) {
        replace_key(host, "admin", 0);
        tr_host_set_setting(host, "one-time admin keys", 0, "");
    }
    if (new_token || new_admin_key)
        tr_store_flush(host->options.store);
}

static bool matches_key(const tr_host *host, const char *name, const char *given)
{
    const char *key = tr_host_setting(host, name, 0);
    return given && *key && strlen(given) == strlen(key) && sodium_memcmp(given, key, strlen(key)) == 0;
}

bool tr_host_accepts_token(const tr_host *host, const char *token)
{
    return host->options.open || matches_key(host, "token", token);
}

char *tr_host_invitation(const tr_host *host, bool for_admin)
{
    const char *token = tr_host_setting(host, "token", 0);
    if (for_admin)
        return tr_format("%s#token=%s&admin=%s", host->base_url, token, tr_host_setting(host, "admin", 0));
    return host->options.open ? tr_copy_text(host->base_url) : tr_format("%s#token=%s", host->base_url, token);
}

void tr_host_print_admin_link(const tr_host *host, const char *news)
{
    char *link = tr_host_invitation(host, true);
    fprintf(stderr, "troupe: %s; the admin link is %s\n", news, link);
    free(link);
}

/* The keys are stored end to end, the latest first. Returns where that one starts, or NULL. */
static const char *find_one_time_key(const tr_host *host, const char *key)
{
    const char *at = tr_host_setting(host, "one-time admin keys", 0);
    for (; key && strlen(key) == KEY_LENGTH && strlen(at) >= KEY_LENGTH; at += KEY_LENGTH)
        if (sodium_memcmp(at, key, KEY_LENGTH) == 0)
            return at;
    return NULL;
}

bool tr_host_is_admin_key(const tr_host *host, const char *key)
{
    return matches_key(host, "admin", key) || find_one_time_key(host, key);
}

void tr_host_use_admin_key(tr_host *host, const char *key)
{
    const char *all = tr_host_setting(host, "one-time admin keys", 0), *used = find_one_time_key(host, key);
    if (!used)
        return;
    char *others = tr_format("%.*s%s", (int)(used - all), all, used + KEY_LENGTH);
    tr_host_set_setting(host, "one-time admin keys", 0, others);
    free(others);
}

static void hash_secret(const char *secret, uint8_t hash[TR_SECRET_HASH_SIZE])
{
    crypto_generichash(hash, TR_SECRET_HASH_SIZE, (const unsigned char *)secret, strlen(secret), NULL, 0);
}

char *tr_issue_secret(tr_account *account)
{
    char *secret = random_key();
    hash_secret(secret, account->secret_hash);
    return secret;
}

char *tr_host_reset_secret(tr_host *host, const tr_account *account)
{
    tr_account changed = *account;
    char *secret = tr_issue_secret(&changed);
    replace_key(host, "link key", account->id);
    tr_host_save_account(host, &changed);
    tr_store_flush(host->options.store);
    return secret;
}

/* A link, and what a browser remembers, hold the secret encrypted with XSalsa20, so the host need not store the secret.
 * The host ends a link by changing the user's link key. What is remembered lasts as long as the secret, so its key
 * comes from the secret's hash. A key only ever encrypts one secret, so the nonce can be fixed. */
static void apply_key(const tr_host *host, const tr_account *account, bool for_link, unsigned char *bytes, size_t size)
{
    const char *link_key = tr_host_setting(host, "link key", account->id);
    unsigned char key[crypto_stream_KEYBYTES], nonce[crypto_stream_NONCEBYTES] = {0};
    if (for_link)
        crypto_generichash(key, sizeof key, (const unsigned char *)link_key, strlen(link_key), NULL, 0);
    else
        crypto_generichash(key, sizeof key, account->secret_hash, TR_SECRET_HASH_SIZE, NULL, 0);
    crypto_stream_xor(bytes, bytes, size, nonce, key);
}

/* As `link-USER-HEX` or `remembered-USER-HEX`. */
static char *encrypt_secret(const tr_host *host, const tr_account *account, bool for_link, const char *secret)
{
    unsigned char *bytes = tr_copy(secret, strlen(secret));
    apply_key(host, account, for_link, bytes, strlen(secret));
    char *hex = in_hex(bytes, strlen(secret));
    char *text = tr_format("%s%" PRIu64 "-%s", for_link ? LINK_PREFIX : TR_REMEMBERED, account->id, hex);
    free(bytes);
    free(hex);
    return text;
}

/* From `USER-HEX`. One whose key has changed gives a text that is nobody's secret. */
static char *decrypt_secret(const tr_host *host, bool for_link, const char *text)
{
    unsigned char bytes[LONGEST_SECRET];
    char *hex;
    size_t size = 0;
    const tr_account *account = tr_account_by_id(host->options.store, strtoull(text, &hex, 10));
    if (!account || *hex++ != '-' || sodium_hex2bin(bytes, sizeof bytes, hex, strlen(hex), NULL, &size, NULL) != 0)
        return tr_copy_text("");
    apply_key(host, account, for_link, bytes, size);
    return tr_copy(bytes, size);
}

char *tr_host_user_link(tr_host *host, const tr_account *account, const char *secret)
{
    if (!*tr_host_setting(host, "link key", account->id)) {
        replace_key(host, "link key", account->id);
        tr_store_flush(host->options.store);
    }
    char *invitation = tr_host_invitation(host, false), *key = encrypt_secret(host, account, true, secret);
    char *link = tr_format("%s%csecret=%s", invitation, strchr(invitation, '#') ? '&' : '#', key);
    free(key);
    free(invitation);
    return link;
}

tr_recognition tr_host_recognise(const tr_host *host, const char *offered)
{
    tr_recognition found = {0};
    for (int tried = 0; offered && *offered && !found.account && tried < MOST_SECRETS_TRIED; tried++) {
        size_t size = strcspn(offered, " ");
        char *word = tr_copy(offered, size);
        bool is_link = tr_starts_with(word, LINK_PREFIX), is_remembered = tr_starts_with(word, TR_REMEMBERED);
        const char *rest = is_link || is_remembered ? strchr(word, '-') + 1 : word;
        bool is_encrypted = is_link || (is_remembered && strchr(rest, '-'));
        char *secret = is_encrypted ? decrypt_secret(host, is_link, rest) : tr_copy_text(rest);
        uint8_t hash[TR_SECRET_HASH_SIZE];
        hash_secret(secret, hash);
        const tr_account *account = tr_account_by_secret(host->options.store, hash);
        if (account)
            found = (tr_recognition){account, tr_copy_text(secret), is_remembered};
        found.has_spent_link |= is_link && !account;
        free(secret);
        free(word);
        offered += size + (offered[size] == ' ');
    }
    return found;
}

/* Returns the one-time key that replaces it, which the caller frees. */
static char *redeem_admin_key(tr_host *host, const char *key)
{
    if (matches_key(host, "admin", key))
        replace_key(host, "admin", 0);
    tr_host_use_admin_key(host, key);
    char *fresh = random_key(), *all = tr_format("%s%.*s", fresh, (MOST_ONE_TIME_KEYS - 1) * KEY_LENGTH,
                                                 tr_host_setting(host, "one-time admin keys", 0));
    tr_host_set_setting(host, "one-time admin keys", 0, all);
    free(all);
    return fresh;
}

static void redeem_secret(tr_host *host, const char *key, tr_recognition *found)
{
    if (tr_starts_with(key, LINK_PREFIX)) {
        replace_key(host, "link key", found->account->id);
    } else {
        /* The link held the secret itself, so only a new secret can end it. */
        free(found->secret);
        found->secret = tr_host_reset_secret(host, found->account);
        tr_peer *present = tr_host_peer(host, found->account->id);
        if (present) {
            tr_replace_text(&present->secret, found->secret);
            tr_peer_send_credentials(present);
        }
    }
}

void tr_peer_redeem(tr_peer *peer, const tr_redeem_message *message)
{
    tr_host *host = peer->host;
    const char *admin_key = message->admin, *key = message->secret;
    bool is_admin = tr_host_is_admin_key(host, admin_key);
    /* What a browser remembers gives no roles, so it must not buy a secret that does. */
    bool is_redeemable = key && !strchr(key, ' ') && !tr_starts_with(key, TR_REMEMBERED);
    tr_recognition found = is_redeemable ? tr_host_recognise(host, key) : (tr_recognition){0};
    if (!is_admin && !found.account) {
        tr_peer_refuse(peer, false, "%s", admin_key ? TR_SPENT_ADMIN_LINK : TR_SPENT_LINK);
    } else if (!is_admin && !tr_host_allows_line(host, found.account->id)) { /* each waits for the disk */
        tr_peer_refuse(peer, true, "you are opening links too fast");
    } else {
        if (key && found.account)
            redeem_secret(host, key, &found);
        char *one_time_key = is_admin ? redeem_admin_key(host, admin_key) : NULL;
        /* A crash must not bring the spent key back. */
        tr_store_flush(host->options.store);
        if (is_admin)
            tr_host_print_admin_link(host, "a browser has opened the admin link, which uses it up");
        tr_peer_send(peer,
                     &(tr_message){TR_MESSAGE_REDEEMED, .redeemed = {.secret = found.secret, .admin = one_time_key}});
        free(one_time_key);
    }
    free(found.secret);
}

/* The caller frees `remembered`. The local user has no credentials. */
static tr_credentials_message credentials_of(const tr_peer *peer)
{
    if (!peer->secret)
        return (tr_credentials_message){0};
    const char *remembered = encrypt_secret(peer->host, peer->account, false, peer->secret);
    return (tr_credentials_message){.secret = peer->roles_are_withheld ? remembered : peer->secret,
                                    .remembered = remembered,
                                    .token = peer->host->options.open ? NULL : tr_host_setting(peer->host, "token", 0)};
}

void tr_peer_send_welcome(tr_peer *peer)
{
    tr_credentials_message keys = credentials_of(peer);
    tr_welcome_message welcome = {.version = TR_PROTOCOL_VERSION,
                                  .user = peer->account->id,
                                  .name = peer->account->name,
                                  .secret = keys.secret,
                                  .remembered = keys.remembered,
                                  .token = keys.token};
    tr_peer_send(peer, &(tr_message){TR_MESSAGE_WELCOME, .welcome = welcome});
    free((char *)keys.remembered);
}

void tr_peer_send_credentials(tr_peer *peer)
{
    tr_credentials_message keys = credentials_of(peer);
    tr_peer_send(peer, &(tr_message){TR_MESSAGE_CREDENTIALS, .credentials = keys});
    free((char *)keys.remembered);
}
