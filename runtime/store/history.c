/* Each user's edits are a stack. One is undone only if things still stand as it left them. */
#include "store/editing.h"

enum { REVERTS_A_BATCH = 200 };

typedef struct {
    int64_t serial;
    tr_stored_build before; /* with id 0 for a plot, which was claimed if there is a spec */
    tr_square plot;
    char *after;
    bool is_digging;
} entry;

#define NOW "(julianday('now') - 2440587.5) * 86400"

void tr_record_build(tr_editing *editing, const tr_stored_build *now, const char *old_spec)
{
    tr_sql_run(
        editing->db,
        "INSERT INTO edits (user, serial, time, build, plot_x, plot_z, owner, model, old, new) VALUES (?, ?, " NOW
        ", ?, NULL, NULL, ?, ?, ?, ?)",
        "iiiittt", editing->edit->user, editing->serial, now->id, now->owner, now->model, old_spec, now->spec);
}

void tr_record_plot(tr_editing *editing, tr_user_id owner, tr_square plot, bool claimed)
{
    tr_sql_run(
        editing->db,
        "INSERT INTO edits (user, serial, time, build, plot_x, plot_z, owner, model, old, new) VALUES (?, ?, " NOW
        ", NULL, ?, ?, ?, NULL, ?, ?)",
        "iiiiitt", editing->edit->user, editing->serial, plot.x, plot.z, owner, claimed ? NULL : "claim",
        claimed ? "claim" : NULL);
}

void tr_record_digging(tr_editing *editing, bool added)
{
    tr_sql_run(
        editing->db,
        "INSERT INTO edits (user, serial, time, build, plot_x, plot_z, owner, model, old, new) VALUES (?1, ?2, " NOW
        ", NULL, NULL, NULL, ?1, NULL, ?3, ?4)",
        "iitt", editing->edit->user, editing->serial, added ? NULL : "earthworks", added ? "earthworks" : NULL);
}

static bool pop(tr_editing *editing, double since, entry *popped)
{
    tr_database *db = editing->db;
    sqlite3_stmt *row = tr_sql(db,
                               "SELECT build, owner, plot_x, plot_z, old, model, new, serial, time FROM edits"
                               " WHERE user = ? ORDER BY serial DESC LIMIT 1",
                               "i", editing->edit->user);
    if (!tr_sql_next(db, row) || sqlite3_column_double(row, 8) < since)
        return false;
    bool is_digging = sqlite3_column_type(row, 0) == SQLITE_NULL && sqlite3_column_type(row, 2) == SQLITE_NULL;
    *popped = (entry){sqlite3_column_int64(row, 7), tr_build_from_row(row), .after = tr_column_text(row, 6)};
    popped->plot = popped->before.cell;
    popped->is_digging = is_digging;
    sqlite3_reset(row);
    tr_sql_run(db, "DELETE FROM edits WHERE user = ? AND serial = ?", "ii", editing->edit->user, popped->serial);
    return true;
}

static bool fail_as_changed(tr_editing *editing)
{
    return tr_fail(&editing->refusal, TR_OBJECT, "someone else has changed it since");
}

static bool undo_plot(tr_editing *editing, const entry *edit)
{
    if (!edit->after)
        return tr_claim_plot(editing, edit->before.owner, edit->plot);
    if (tr_plot_owner(editing->db, edit->plot) != edit->before.owner)
        return fail_as_changed(editing);
    tr_release_plot(editing, edit->plot);
    return true;
}

static bool may_return(tr_editing *editing, const tr_stored_build *build, bool is_gone)
{
    tr_json holder = {0};
    tr_build_spec spec;
    tr_spec_unpack(build->spec, &holder, &spec);
    bool may = tr_check_build(editing, build->owner, &spec, is_gone) &&
               (!is_gone || !build->model || tr_check_stored_model(editing, build->owner, build->model));
    tr_json_free(&holder);
    return may;
}

static bool undo_build(tr_editing *editing, const entry *edit)
{
    tr_stored_build now = tr_find_build(editing->db, edit->before.id);
    bool is_as_left = now.spec && edit->after ? strcmp(now.spec, edit->after) == 0 : !now.spec && !edit->after;
    tr_stored_build_free(&now);
    if (!is_as_left)
        return fail_as_changed(editing);
    if (edit->before.spec && !may_return(editing, &edit->before, !edit->after))
        return false;
    editing->outcome.build = tr_put_build(editing, &edit->before);
    return true;
}

/* Frees it. */
static bool undo(tr_editing *editing, entry *edit)
{
    bool undone = tr_check_owner(editing, edit->before.owner) &&
                  (edit->is_digging  ? tr_undo_digging(editing, edit->serial, edit->after != NULL)
                   : edit->before.id ? undo_build(editing, edit)
                                     : undo_plot(editing, edit));
    tr_stored_build_free(&edit->before);
    free(edit->after);
    return undone;
}

/* One that cannot be undone is dropped all the same, or it would bar the way to those before it. */
bool tr_undo_latest(tr_editing *editing)
{
    entry edit;
    if (!pop(editing, -INFINITY, &edit))
        return tr_fail(&editing->refusal, TR_OBJECT, "there is nothing to undo");
    if (undo(editing, &edit))
        return true;
    tr_error_prepend(&editing->refusal, "your latest edit cannot be undone, and is passed over: ");
    return false;
}

bool tr_revert_batch(tr_editing *editing)
{
    tr_outcome *outcome = &editing->outcome;
    for (entry edit; !outcome->has_more && pop(editing, editing->edit->since, &edit);) {
        ++*(undo(editing, &edit) ? &outcome->undone : &outcome->spared);
        outcome->has_more = outcome->undone + outcome->spared == REVERTS_A_BATCH;
    }
    return true;
}
