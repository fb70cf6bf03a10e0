#include "server/store/claims.h"

typedef struct tr_claim_entry {
    tr_link link;
    tr_claim claim;
} claim_entry;

static uint64_t hash_of(tr_square plot)
{
    return tr_hash_number(tr_hash_number((uint64_t)plot.x) + (uint64_t)plot.z);
}

static claim_entry *find(const tr_claims *claims, tr_square plot)
{
    claim_entry *entry = tr_table_find(&claims->table, hash_of(plot));
    while (entry && (entry->claim.plot.x != plot.x || entry->claim.plot.z != plot.z))
        entry = tr_table_find_next(&entry->link);
    return entry;
}

void tr_claims_apply(tr_claims *claims, tr_claim change)
{
    claim_entry *entry = find(claims, change.plot);
    if (!entry) {
        entry = TR_NEW(claim_entry);
        tr_table_add(&claims->table, &entry->link, hash_of(change.plot));
        TR_PUSH(claims->all, entry);
    }
    entry->claim = change;
}

void tr_claims_load(tr_claims *claims, tr_database *db)
{
    for (sqlite3_stmt *row = tr_sql(db, "SELECT plot_x, plot_z, owner FROM claims", ""); tr_sql_next(db, row);)
        tr_claims_apply(claims, (tr_claim){{sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)},
                                           (tr_user_id)sqlite3_column_int64(row, 2)});
}

void tr_claims_free(tr_claims *claims)
{
    TR_EACH (entry, claims->all)
        free(*entry);
    free(claims->all.items);
    tr_table_free(&claims->table);
}

tr_user_id tr_claims_owner(const tr_claims *claims, tr_square plot)
{
    const claim_entry *entry = find(claims, plot);
    return entry ? entry->claim.owner : 0;
}
