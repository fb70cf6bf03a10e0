/* Going through a host's accounts. */
#pragma once

#include "server/state.h"

/* Zeroed, it is before the first. */
typedef struct {
    tr_user_id id;
    size_t seen;
} tr_account_walk;

/* In order of id; NULL after the last. */
const tr_account *tr_host_next_account(const tr_host *host, tr_account_walk *walk);

/* Undoes tr_admission_prepare. */
void tr_admission_free(tr_host *host);
