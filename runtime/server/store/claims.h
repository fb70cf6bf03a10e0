/* A copy of the claims in memory, so that a script can ask about one without waiting for the disk. */
#pragma once

#include "base/table.h"
#include "server/store/builds.h"
#include "server/store/database.h"

typedef struct {
    tr_table table;
    TR_ARRAY(struct tr_claim_entry *) all;
} tr_claims;

void tr_claims_load(tr_claims *claims, tr_database *db);
void tr_claims_free(tr_claims *claims);

/* A change that has been committed. */
void tr_claims_apply(tr_claims *claims, tr_claim change);

/* 0 if it is nobody's. */
tr_user_id tr_claims_owner(const tr_claims *claims, tr_square plot);
