#include "server/store/plots.h"

static const double CLEAR_OF_SPAWN = 4;

static bool fail_as_claimed(tr_editing *editing, tr_user_id owner)
{
    sqlite3_stmt *row = tr_sql(editing->db, "SELECT name FROM accounts WHERE id = ?", "i", owner);
    const char *name = tr_sql_next(editing->db, row) ? (const char *)sqlite3_column_text(row, 0) : "someone else";
    return tr_fail(&editing->refusal, TR_OBJECT, "that land is claimed by %s", name);
}

bool tr_check_land(tr_editing *editing, tr_user_id owner, tr_box footprint)
{
    tr_square low = tr_square_at(footprint.min, TR_PLOT_SIDE), high = tr_square_at(footprint.max, TR_PLOT_SIDE);
    for (int64_t x = low.x; x <= high.x; x++) {
        int64_t other = tr_sql_run(
            editing->db, "SELECT owner FROM claims WHERE plot_x = ? AND plot_z BETWEEN ? AND ? AND owner != ?", "iiii",
            x, low.z, high.z, owner);
        if (other)
            return fail_as_claimed(editing, (tr_user_id)other);
    }
    return true;
}

tr_user_id tr_plot_owner(tr_database *db, tr_square plot)
{
    return (tr_user_id)tr_sql_run(db, "SELECT owner FROM claims WHERE plot_x = ? AND plot_z = ?", "ii", plot.x, plot.z);
}

void tr_release_plot(tr_editing *editing, tr_square plot)
{
    TR_PUSH(editing->outcome.claims, (tr_claim){plot});
    tr_sql_run(editing->db, "DELETE FROM claims WHERE plot_x = ? AND plot_z = ?", "ii", plot.x, plot.z);
}

static bool holds_others_builds(tr_database *db, tr_user_id owner, tr_box land)
{
    tr_vec3 margin = tr_scale(TR_ONES, TR_BUILD_RADIUS);
    tr_square low = tr_square_at(tr_sub(land.min, margin), TR_CELL_SIDE),
              high = tr_square_at(tr_add(land.max, margin), TR_CELL_SIDE);
    for (int64_t x = low.x; x <= high.x; x++)
        if (tr_sql_run(db,
                       "SELECT 1 FROM builds WHERE cell_x = ? AND cell_z BETWEEN ? AND ? AND owner != ?"
                       " AND max_x >= ? AND min_x < ? AND max_z >= ? AND min_z < ?",
                       "iiiidddd", x, low.z, high.z, owner, land.min.x, land.max.x, land.min.z, land.max.z))
            return true;
    return false;
}

bool tr_claim_plot(tr_editing *editing, tr_user_id owner, tr_square plot)
{
    tr_vec3 spawn = editing->edit->spawn, half = {TR_PLOT_SIDE / 2.0, 0, TR_PLOT_SIDE / 2.0};
    tr_vec3 centre = {((double)plot.x + 0.5) * TR_PLOT_SIDE, spawn.y, ((double)plot.z + 0.5) * TR_PLOT_SIDE};
    tr_user_id holder = tr_plot_owner(editing->db, plot);
    if (holder)
        return fail_as_claimed(editing, holder);
    if (tr_distance_to_box(tr_sub(centre, spawn), half) < CLEAR_OF_SPAWN)
        return tr_fail(&editing->refusal, TR_VALUE, "the land where people arrive cannot be claimed; go further out");
    if (tr_sql_run(editing->db, "SELECT count(*) FROM claims WHERE owner = ?", "i", owner) >= TR_MOST_CLAIMS)
        return tr_fail(&editing->refusal, TR_LIMIT, "one person may claim %d plots; give one up first", TR_MOST_CLAIMS);
    if (holds_others_builds(editing->db, owner, tr_box_around(centre, half)))
        return tr_fail(&editing->refusal, TR_OBJECT, "someone else has built on that plot; claim an empty one");
    tr_sql_run(editing->db, "INSERT INTO claims VALUES (?, ?, ?)", "iii", plot.x, plot.z, owner);
    TR_PUSH(editing->outcome.claims, (tr_claim){plot, owner});
    return true;
}
