#include "server/store/digging.h"

#include "server/store/plots.h"

tr_earthwork tr_earthwork_from_row(sqlite3_stmt *row)
{
    return (tr_earthwork){(uint64_t)sqlite3_column_int64(row, 0), (tr_earthwork_kind)sqlite3_column_int(row, 1),
                          sqlite3_column_double(row, 2),          sqlite3_column_double(row, 3),
                          sqlite3_column_double(row, 4),          sqlite3_column_double(row, 5)};
}

void tr_write_earthwork(tr_database *db, const tr_earthwork *work, tr_user_id owner)
{
    if (work->radius > 0)
        tr_sql_run(db, "INSERT OR IGNORE INTO earthworks VALUES (?, ?, ?, ?, ?, ?, ?)", "iiddddi", work->id,
                   (int64_t)work->kind, work->x, work->z, work->radius, work->amount, owner);
    else
        tr_sql_run(db, "DELETE FROM earthworks WHERE id = ?", "i", work->id);
}

/* Reads them all first, since the table is about to change. */
static tr_owned_earthworks read_rows(tr_database *db, sqlite3_stmt *row)
{
    tr_owned_earthworks list = {0};
    while (tr_sql_next(db, row))
        TR_PUSH(list, (tr_owned_earthwork){tr_earthwork_from_row(row), (tr_user_id)sqlite3_column_int64(row, 6)});
    return list;
}

static bool touches_others_builds(tr_database *db, tr_user_id owner, const tr_earthwork *work)
{
    tr_vec3 middle = {work->x, 0, work->z}, margin = tr_scale(TR_ONES, work->radius + TR_BUILD_RADIUS);
    tr_square low = tr_square_at(tr_sub(middle, margin), TR_CELL_SIDE),
              high = tr_square_at(tr_add(middle, margin), TR_CELL_SIDE);
    for (int64_t x = low.x; x <= high.x; x++)
        if (tr_sql_run(db,
                       "SELECT 1 FROM (SELECT max(min_x - ?5, ?5 - max_x, 0) AS x, max(min_z - ?6, ?6 - max_z, 0) AS z"
                       " FROM builds WHERE cell_x = ?1 AND cell_z BETWEEN ?2 AND ?3 AND owner != ?4)"
                       " WHERE x * x + z * z < ?7",
                       "iiiiddd", x, low.z, high.z, owner, work->x, work->z, work->radius * work->radius))
            return true;
    return false;
}

/* Whether the user may make it, or take it away. */
static bool check_neighbours(tr_editing *editing, const tr_earthwork *work)
{
    tr_user_id user = editing->edit->user;
    double inside = work->radius - 1e-4;
    if (!tr_check_land(editing, user, tr_box_around((tr_vec3){work->x, 0, work->z}, (tr_vec3){inside, 0, inside})))
        return false;
    return work->kind == TR_FELLING || !touches_others_builds(editing->db, user, work) ||
           tr_fail(&editing->refusal, TR_OBJECT, "that would move the ground under someone else's build");
}

static bool check_clear_of_spawn(tr_editing *editing, const tr_earthwork *work)
{
    tr_vec3 spawn = editing->edit->spawn;
    return work->kind == TR_FELLING || editing->edit->moderates ||
           hypot(work->x - spawn.x, work->z - spawn.z) > work->radius + 1 ||
           tr_fail(&editing->refusal, TR_LIMIT, "digging must keep 1 m clear of where people come in");
}

static size_t count_pile(tr_database *db, const tr_earthwork *work)
{
    tr_pile pile = tr_pile_of(work);
    return (size_t)tr_sql_run(db,
                              "SELECT count(*) FROM earthworks WHERE x >= ?1 AND x < ?1 + ?3 AND z >= ?2 AND"
                              " z < ?2 + ?3 AND radius > ?4 AND radius <= ?3 / 2 AND (kind = ?5) = ?6",
                              "ddddii", pile.west, pile.north, pile.side, pile.least_radius, (int64_t)TR_FELLING,
                              (int64_t)(work->kind == TR_FELLING));
}

static bool check_room(tr_editing *editing, const tr_owned_earthwork *item)
{
    tr_database *db = editing->db;
    if (item->owner &&
        tr_sql_run(db, "SELECT earthworks FROM diggers WHERE user = ?", "i", item->owner) >= TR_MOST_EARTHWORKS_EACH)
        return tr_fail(&editing->refusal, TR_LIMIT, "one person may have %d earthworks; restore some land first",
                       TR_MOST_EARTHWORKS_EACH);
    return tr_check_earthwork_counts((size_t)tr_sql_run(db, "SELECT earthworks FROM totals", ""),
                                     count_pile(db, &item->work), &editing->refusal);
}

static void put(tr_editing *editing, const tr_owned_earthwork *item, bool is_there)
{
    tr_earthwork change = is_there ? item->work : (tr_earthwork){item->work.id};
    tr_write_earthwork(editing->db, &change, item->owner);
    TR_PUSH(editing->outcome.earthworks, change);
}

void tr_list_earthwork(tr_database *db, tr_user_id user, int64_t serial, const tr_earthwork *work, tr_user_id owner)
{
    tr_sql_run(db, "INSERT INTO earthwork_edits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", "iiiiddddi", user, serial,
               work->id, (int64_t)work->kind, work->x, work->z, work->radius, work->amount, owner);
}

/* A moderator may clean up anywhere. */
static bool plan_restoring(tr_editing *editing, const tr_earthwork *circle, tr_owned_earthworks *plan)
{
    const tr_edit *edit = editing->edit;
    *plan = read_rows(editing->db,
                      tr_sql(editing->db,
                             "SELECT " TR_EARTHWORK_COLUMNS
                             ", owner FROM earthworks WHERE x BETWEEN ?1 - ?3 AND ?1 + ?3 AND"
                             " (x - ?1) * (x - ?1) + (z - ?2) * (z - ?2) <= ?3 * ?3 AND (+owner = ?4 OR ?5)",
                             "dddii", circle->x, circle->z, circle->radius, edit->user, (int64_t)edit->moderates));
    bool ok = plan->count || tr_fail(&editing->refusal, TR_OBJECT, "no earthwork%s has its middle there",
                                     edit->moderates ? "" : " of yours");
    TR_EACH (item, *plan)
        ok = ok && (edit->moderates || check_neighbours(editing, &item->work));
    return ok;
}

bool tr_plan_digging(tr_editing *editing, tr_owned_earthworks *plan)
{
    const tr_edit *edit = editing->edit;
    if (edit->restores)
        return plan_restoring(editing, &edit->earthwork, plan);
    tr_owned_earthwork item = {edit->earthwork, edit->user};
    *plan = (tr_owned_earthworks){0};
    TR_PUSH(*plan, item);
    return check_clear_of_spawn(editing, &item.work) && check_neighbours(editing, &item.work) &&
           check_room(editing, &item);
}

void tr_apply_digging(tr_editing *editing, const tr_owned_earthworks *plan)
{
    TR_EACH (item, *plan) {
        put(editing, item, !editing->edit->restores);
        tr_list_earthwork(editing->db, editing->edit->user, editing->serial, &item->work, item->owner);
    }
}

/* One with no owner is the script's, and is in this user's history because they caused it. */
static bool set_presence(tr_editing *editing, const tr_owned_earthwork *item, bool is_there)
{
    if (is_there == (bool)tr_sql_run(editing->db, "SELECT 1 FROM earthworks WHERE id = ?", "i", item->work.id))
        return tr_fail(&editing->refusal, TR_OBJECT, "someone else has changed it since");
    if ((item->owner && !tr_check_owner(editing, item->owner)) || !check_neighbours(editing, &item->work) ||
        (is_there && !(check_clear_of_spawn(editing, &item->work) && check_room(editing, item))))
        return false;
    put(editing, item, is_there);
    return true;
}

static tr_owned_earthworks earthworks_of(tr_editing *editing, int64_t serial)
{
    return read_rows(editing->db,
                     tr_sql(editing->db,
                            "SELECT " TR_EARTHWORK_COLUMNS ", owner FROM earthwork_edits WHERE user = ? AND serial = ?",
                            "ii", editing->edit->user, serial));
}

static const char *describe(const tr_earthwork *work)
{
    const double ONE_TRUNK = 0.5; /* no visitor may clear a smaller radius */
    if (work->kind == TR_FELLING)
        return work->radius < ONE_TRUNK ? "felling the tree" : "clearing the trees";
    if (work->kind == TR_FLATTENING)
        return "flattening the ground";
    return work->amount < 0 ? "lowering the ground" : "raising the ground";
}

const char *tr_describe_digging(tr_editing *editing, int64_t serial)
{
    tr_owned_earthworks list = earthworks_of(editing, serial);
    const char *words = list.count == 1 ? describe(&list.items->work) : "changing the land";
    free(list.items);
    return words;
}

bool tr_set_digging(tr_editing *editing, int64_t serial, bool are_there)
{
    tr_database *db = editing->db;
    tr_owned_earthworks list = earthworks_of(editing, serial);
    size_t before = editing->outcome.earthworks.count;
    bool ok = true;
    /* Each that returns takes room from the next, so they cannot all be checked first. */
    tr_sql_script(db, "SAVEPOINT digging");
    TR_EACH (item, list)
        ok = ok && set_presence(editing, item, are_there);
    tr_sql_finish(db);
    tr_sql_script(db, ok ? "RELEASE digging" : "ROLLBACK TO digging; RELEASE digging");
    if (!ok)
        editing->outcome.earthworks.count = before;
    free(list.items);
    return ok;
}
