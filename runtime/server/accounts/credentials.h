/* The keys that let people in. A browser keeps every link that it opens in its history, so it redeems a link's key at
 * once: the key is spent, and the page gets a replacement that never enters its address bar. */
#pragma once

#include "server/state.h"

/* Before a secret, plain or encrypted, it says that a browser offers it for a name that anyone could have typed. */
#define TR_REMEMBERED "remembered-"

#define TR_SPENT_ADMIN_LINK \
    "this admin link is not valid: it works once in a browser, and the host's terminal shows the latest"
#define TR_SPENT_LINK \
    "this link is not valid: it works once in a browser; type /link again, or ask an admin to /recover you"

/* Makes the keys that are missing, and replaces those asked for. What it replaces is on disk when it returns. */
void tr_host_provide_keys(tr_host *host, bool new_token, bool new_admin_key);

/* Prints it on standard error, after the news. */
void tr_host_print_admin_link(const tr_host *host, const char *news);

/* The admin link's own key, or a one-time key that a browser got for it. */
bool tr_host_is_admin_key(const tr_host *host, const char *key);

/* Spends the key, if it is a one-time key. */
void tr_host_use_admin_key(tr_host *host, const char *key);

/* Sets the account's hash, and returns a new secret. The caller stores the account, and frees the secret. */
char *tr_issue_secret(tr_account *account);

/* Gives the account a new secret in place of its old one, and ends its links. The caller frees it. */
char *tr_host_reset_secret(tr_host *host, const tr_account *account);

/* The invitation, with a key that stands for that secret until a browser opens it. The caller frees it. */
char *tr_host_user_link(tr_host *host, const tr_account *account, const char *secret);

typedef struct {
    const tr_account *account; /* or NULL */
    char *secret;              /* the account's, which the caller frees */
    bool is_remembered;        /* it came after TR_REMEMBERED */
    bool has_spent_link;
} tr_recognition;

/* By the first that is valid of some secrets and links' keys, which have spaces between them. */
tr_recognition tr_host_recognise(const tr_host *host, const char *offered);

/* Answers a `redeem` message. */
void tr_peer_redeem(tr_peer *peer, const tr_redeem_message *message);

/* Each tells them the invitation's token and their secret, for their next connection. */
void tr_peer_send_welcome(tr_peer *peer);
void tr_peer_send_credentials(tr_peer *peer);
