#include "server/store/claims.h"

typedef struct tr_kept_claim {
    tr_link link;
    tr_claim claim;
} kept_claim;

static uint64_t hash_of(tr_square plot)
{
    return tr_hash_number(tr_hash_number((uint64_t)plot.x) + (uint64_t)plot.z);
}

static kept_claim *find(const tr_claims *claims, tr_square plot)
{
    kept_claim *kept = tr_table_find(&claims->table, hash_of(plot));
    while (kept && (kept->claim.plot.x != plot.x || kept->claim.plot.z != plot.z))
        kept = tr_table_find_next(&kept->link);
    return kept;
}

void tr_claims_take(tr_claims *claims, tr_claim change)
{
    kept_claim *kept = find(claims, change.plot);
    if (!kept) {
        kept = TR_NEW(kept_claim);
        tr_table_add(&claims->table, &kept->link, hash_of(change.plot));
        TR_PUSH(claims->all, kept);
    }
    kept->claim = change;
}

void tr_claims_load(tr_claims *claims, tr_database *db)
{
    for (sqlite3_stmt *row = tr_sql(db, "SELECT plot_x, plot_z, owner FROM claims", ""); tr_sql_next(db, row);)
        tr_claims_take(claims, (tr_claim){{sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)},
                                          (tr_user_id)sqlite3_column_int64(row, 2)});
}

void tr_claims_free(tr_claims *claims)
{
    TR_EACH (kept, claims->all)
        free(*kept);
    free(claims->all.items);
    tr_table_free(&claims->table);
}

tr_user_id tr_claims_owner(const tr_claims *claims, tr_square plot)
{
    const kept_claim *kept = find(claims, plot);
    return kept ? kept->claim.owner : 0;
}
