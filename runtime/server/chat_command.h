/* What the commands of chat.c and of accounts/moderation.c have in common. */
#pragma once

#include "server/state.h"

typedef struct {
    const char *name, *usage;
    const char *role; /* that it needs, or NULL */
    void (*run)(tr_peer *peer, const char *words);
    const char *help;
} tr_chat_command;

/* The commands of moderators and admins. The last row has no name. */
extern const tr_chat_command TR_MODERATION_COMMANDS[];

/* The account that the words begin by naming, or NULL after a notice. `rest` is set to what follows the name; if it is
 * NULL, all the words are the name. */
const tr_account *tr_peer_find_named(tr_peer *peer, const char *words, const char **rest);
