/* The secrets that make a returning visitor the same user, kept in the user's data folder.
 * A secret is offered only where it came from: to the same address, or the same machine with the same invitation. */
#pragma once

#include "base/error.h"

typedef struct {
    char *by_address, *by_invitation; /* files; NULL where there is none */
    int lock;
    char *name;
    unsigned slot; /* which of those who use that name at once */
} tr_identity;

/* Takes the first identity under that name which nobody on this machine is using at that address. */
tr_identity tr_identity_take(const char *base_url, const char *token, const char *name);
void tr_identity_release(tr_identity *identity);

/* The secret that is kept next is offered also with this token. */
void tr_identity_set_invitation(tr_identity *identity, const char *base_url, const char *token);

/* The same for all of this user's visits to that host's machine, and of no use to another. NULL if there is no data
 * folder. The caller frees it. */
char *tr_identity_device(const char *base_url);

/* With a space after each. The caller frees it. */
char *tr_identity_secrets(const tr_identity *identity);
bool tr_identity_keep(const tr_identity *identity, const char *secret, tr_error *err);
