#include "server/store/history.h"

#include "server/store/build_rows.h"
#include "server/store/digging.h"
#include "server/store/earthworks.h"
#include "server/store/models.h"
#include "server/store/plots.h"

#include <time.h>

enum { REVERTS_A_BATCH = 200, REMEMBERED_REQUESTS = 2 * TR_MOST_BUILDS_EACH };

typedef enum { BUILD, PLOT, OUTFIT, DIGGING, SCRIPTED } entry_kind;

static const char *const KINDS[] = {
    [BUILD] = "build", [PLOT] = "plot", [OUTFIT] = "outfit", [DIGGING] = "digging", [SCRIPTED] = "scripted"};

/* A row of `edits`. The states before and after it are a build's spec, an outfit's model, or for plots and earthworks
 * any text; NULL stands for none. */
typedef struct {
    entry_kind kind;
    int64_t serial;
    uint64_t subject; /* the build's id, or the number of the input that the script answered */
    tr_user_id owner;
    tr_square plot;
    char *model, *before, *after;
} entry;

int64_t tr_next_serial(tr_database *db, tr_user_id user)
{
    return 1 + tr_sql_run(db,
                          "SELECT max(ifnull((SELECT max(serial) FROM requests WHERE user = ?1), 0),"
                          " ifnull((SELECT max(serial) FROM edits WHERE user = ?1), 0))",
                          "i", user);
}

void tr_forget_old_edits(tr_database *db, tr_user_id user, int64_t latest_serial)
{
    int64_t forgotten = latest_serial - REMEMBERED_REQUESTS;
    tr_sql_run(db, "DELETE FROM requests WHERE user = ? AND serial <= ?", "ii", user, forgotten);
    tr_sql_run(db, "DELETE FROM edits WHERE user = ? AND serial <= ?", "ii", user, forgotten);
    tr_sql_run(db, "DELETE FROM earthwork_edits WHERE user = ? AND serial <= ?", "ii", user, forgotten);
}

static void forget_undone(tr_database *db, tr_user_id user)
{
    int64_t first =
        tr_sql_run(db, "SELECT min(serial) FROM edits INDEXED BY undone_edits WHERE user = ? AND undone", "i", user);
    if (!first)
        return;
    tr_sql_run(db, "DELETE FROM earthwork_edits WHERE user = ? AND serial >= ?", "ii", user, first);
    tr_sql_run(db, "DELETE FROM edits WHERE user = ? AND serial >= ?", "ii", user, first);
}

static void record(tr_database *db, tr_user_id user, entry edit)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    forget_undone(db, user);
    tr_sql_run(db,
               "INSERT INTO edits (user, serial, time, kind, build, owner, plot_x, plot_z, model, old, new)"
               " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               "iidtiiiittt", user, edit.serial, (double)now.tv_sec + (double)now.tv_nsec / 1e9, KINDS[edit.kind],
               edit.subject, edit.owner, edit.plot.x, edit.plot.z, edit.model, edit.before, edit.after);
}

static entry coming_or_going(entry edit, bool comes)
{
    *(comes ? &edit.after : &edit.before) = "there";
    return edit;
}

void tr_record_build(tr_editing *editing, const tr_stored_build *now, char *old_spec)
{
    record(editing->db, editing->edit->user,
           (entry){BUILD, editing->serial, now->id, now->owner, .model = now->model, old_spec, now->spec});
}

void tr_record_plot(tr_editing *editing, tr_user_id owner, tr_square plot, bool claimed)
{
    record(editing->db, editing->edit->user,
           coming_or_going((entry){PLOT, editing->serial, .owner = owner, plot}, claimed));
}

void tr_record_outfit(tr_editing *editing, char *old_model, char *new_model)
{
    tr_user_id user = editing->edit->user;
    record(editing->db, user, (entry){OUTFIT, editing->serial, .owner = user, .before = old_model, new_model});
}

void tr_record_digging(tr_editing *editing, bool added)
{
    tr_user_id user = editing->edit->user;
    record(editing->db, user, coming_or_going((entry){DIGGING, editing->serial, .owner = user}, added));
}

/* The serial of the edit that holds the earthworks which the script added, or removed, in answer to that input. */
static int64_t record_scripted(tr_database *db, tr_user_id user, uint64_t input, bool added)
{
    int64_t serial = tr_sql_run(db,
                                "SELECT serial FROM (SELECT * FROM edits WHERE user = ? ORDER BY serial DESC LIMIT 1)"
                                " WHERE kind = ? AND build = ? AND (old IS NULL) = ? AND NOT undone",
                                "itii", user, KINDS[SCRIPTED], input, (int64_t)added);
    if (serial)
        return serial;
    serial = tr_next_serial(db, user);
    record(db, user, coming_or_going((entry){SCRIPTED, serial, input, user}, added));
    tr_forget_old_edits(db, user, serial);
    return serial;
}

#define ENTRY_COLUMNS "kind, serial, build, owner, plot_x, plot_z, model, old, new, time"

static bool read_entry(tr_database *db, sqlite3_stmt *row, double since, entry *edit)
{
    if (!tr_sql_next(db, row) || sqlite3_column_double(row, 9) < since)
        return false;
    *edit = (entry){BUILD,
                    sqlite3_column_int64(row, 1),
                    (uint64_t)sqlite3_column_int64(row, 2),
                    (tr_user_id)sqlite3_column_int64(row, 3),
                    {sqlite3_column_int64(row, 4), sqlite3_column_int64(row, 5)},
                    tr_column_text(row, 6),
                    tr_column_text(row, 7),
                    tr_column_text(row, 8)};
    while (edit->kind < SCRIPTED && strcmp(KINDS[edit->kind], (const char *)sqlite3_column_text(row, 0)) != 0)
        edit->kind++;
    sqlite3_reset(row);
    return true;
}

static bool find_to_undo(tr_database *db, tr_user_id user, double since, entry *edit)
{
    return read_entry(db,
                      tr_sql(db,
                             "SELECT " ENTRY_COLUMNS " FROM edits WHERE user = ?1 AND serial < ifnull((SELECT"
                             " min(serial) FROM edits INDEXED BY undone_edits WHERE user = ?1 AND undone), ?2)"
                             " ORDER BY serial DESC LIMIT 1",
                             "ii", user, INT64_MAX),
                      since, edit);
}

static bool find_to_redo(tr_database *db, tr_user_id user, entry *edit)
{
    return read_entry(db,
                      tr_sql(db,
                             "SELECT " ENTRY_COLUMNS " FROM edits INDEXED BY undone_edits WHERE user = ? AND undone"
                             " ORDER BY serial LIMIT 1",
                             "i", user),
                      -INFINITY, edit);
}

static void free_entry(const entry *edit)
{
    free(edit->model);
    free(edit->before);
    free(edit->after);
}

static void drop_entry(tr_database *db, tr_user_id user, const entry *edit)
{
    tr_sql_run(db, "DELETE FROM edits WHERE user = ? AND serial = ?", "ii", user, edit->serial);
    tr_sql_run(db, "DELETE FROM earthwork_edits WHERE user = ? AND serial = ?", "ii", user, edit->serial);
}

static bool is_same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool fail_as_changed(tr_editing *editing)
{
    return tr_fail(&editing->refusal, TR_OBJECT, "someone else has changed it since");
}

static bool set_plot(tr_editing *editing, const entry *edit, bool is_claimed)
{
    if (is_claimed)
        return tr_claim_plot(editing, edit->owner, edit->plot);
    if (tr_plot_owner(editing->db, edit->plot) != edit->owner)
        return fail_as_changed(editing);
    tr_release_plot(editing, edit->plot);
    return true;
}

static bool may_return(tr_editing *editing, const tr_stored_build *build, const char *present_spec)
{
    tr_json holder = {0}, present_holder = {0};
    tr_build_spec spec, present;
    tr_spec_unpack(build->spec, &holder, &spec);
    tr_spec_unpack(present_spec ? present_spec : "{}", &present_holder, &present);
    bool puts_up_words = (spec.text && !is_same(spec.text, present.text)) || !is_same(spec.url, present.url) ||
                         (build->model && !present_spec);
    bool may =
        (!puts_up_words || !editing->edit->is_muted || tr_fail(&editing->refusal, TR_OBJECT, TR_MUTED_BUILDER)) &&
        tr_check_build(editing, build->owner, &spec, !present_spec) &&
        (present_spec || !build->model || tr_check_stored_model(editing, build->owner, build->model));
    tr_json_free(&holder);
    tr_json_free(&present_holder);
    return may;
}

static bool set_build(tr_editing *editing, const entry *edit, const char *from, char *to)
{
    tr_stored_build now = tr_find_build(editing->db, edit->subject),
                    wanted = {edit->subject, edit->owner, .spec = to, edit->model};
    bool is_as_expected = is_same(now.spec, from);
    tr_stored_build_free(&now);
    if (!is_as_expected)
        return fail_as_changed(editing);
    if (to && !may_return(editing, &wanted, from))
        return false;
    editing->outcome.build = tr_put_build(editing, &wanted);
    return true;
}

static bool set_outfit(tr_editing *editing, const char *model)
{
    if (model && editing->edit->is_muted)
        return tr_fail(&editing->refusal, TR_OBJECT, TR_MUTED_BUILDER);
    if (model && !tr_check_model_is_kept(editing, model))
        return false;
    tr_put_outfit(editing, model);
    return true;
}

/* Redoes it, or else undoes it. */
static bool apply(tr_editing *editing, const entry *edit, bool redoes)
{
    char *from = redoes ? edit->before : edit->after, *to = redoes ? edit->after : edit->before;
    if (!tr_check_owner(editing, edit->owner))
        return false;
    if (edit->kind == SCRIPTED && !editing->edit->may_dig)
        return tr_fail(&editing->refusal, TR_OBJECT, "the world's script did it, and you may not dig here");
    switch (edit->kind) {
    case BUILD:
        return set_build(editing, edit, from, to);
    case PLOT:
        return set_plot(editing, edit, to != NULL);
    case OUTFIT:
        return set_outfit(editing, to);
    default:
        return tr_set_digging(editing, edit->serial, to != NULL);
    }
}

static char *describe_build(const entry *edit)
{
    tr_json holder = {0};
    tr_build_spec spec;
    tr_spec_unpack(edit->after ? edit->after : edit->before, &holder, &spec);
    const char *verb = !edit->before ? "building" : edit->after ? "changing" : "deleting";
    char *words = tr_format("%s the %s", verb, tr_catalogue_find(spec.what) ? spec.what : "model");
    tr_json_free(&holder);
    return words;
}

/* Such as "building the cube". The caller frees it. */
static char *describe(tr_editing *editing, const entry *edit)
{
    switch (edit->kind) {
    case BUILD:
        return describe_build(edit);
    case PLOT:
        return tr_copy_text(edit->after ? "claiming the plot" : "giving up the plot");
    case OUTFIT:
        return tr_copy_text(edit->after ? "wearing the model" : "taking off the model");
    default:
        return tr_copy_text(edit->after ? tr_describe_digging(editing, edit->serial) : "restoring the land");
    }
}

/* A right may be given back, so an edit that lacks one keeps its place. */
static bool check_right(tr_editing *editing, const entry *edit, bool redoes)
{
    const tr_edit *request = editing->edit;
    bool digs = edit->kind == DIGGING, has_own_right = digs ? request->may_dig : request->may_build;
    return edit->kind == OUTFIT || edit->kind == SCRIPTED ||
           (redoes ? has_own_right : request->may_build || request->may_dig) ||
           tr_fail(&editing->refusal, TR_OBJECT, "you may not %s in this world", digs ? "dig" : "build");
}

/* One that cannot be applied is dropped, or it would bar the way to those beyond it. */
bool tr_step_through_history(tr_editing *editing, bool redoes)
{
    tr_database *db = editing->db;
    tr_user_id user = editing->edit->user;
    entry edit;
    if (!(redoes ? find_to_redo(db, user, &edit) : find_to_undo(db, user, -INFINITY, &edit)))
        return tr_fail(&editing->refusal, TR_OBJECT, "there is nothing to %s", redoes ? "redo" : "undo");
    char *words = describe(editing, &edit);
    bool has_right = check_right(editing, &edit, redoes), ok = has_right && apply(editing, &edit, redoes);
    if (ok) {
        tr_sql_run(db, "UPDATE edits SET undone = ? WHERE user = ? AND serial = ?", "iii", (int64_t)!redoes, user,
                   edit.serial);
        editing->outcome.summary = tr_format("%s: %s", redoes ? "Redone" : "Undone", words);
    } else {
        if (has_right)
            drop_entry(db, user, &edit);
        tr_error_prepend(&editing->refusal, "%s cannot be %s%s: ", words, redoes ? "redone" : "undone",
                         has_right ? ", and is passed over" : "");
    }
    free(words);
    free_entry(&edit);
    return ok;
}

/* What a moderator has taken back cannot be redone. */
bool tr_revert_batch(tr_editing *editing)
{
    tr_outcome *outcome = &editing->outcome;
    tr_user_id user = editing->edit->user;
    forget_undone(editing->db, user);
    for (entry edit; !outcome->has_more && find_to_undo(editing->db, user, editing->edit->since, &edit);) {
        ++*(apply(editing, &edit, false) ? &outcome->undone : &outcome->spared);
        drop_entry(editing->db, user, &edit);
        free_entry(&edit);
        outcome->has_more = outcome->undone + outcome->spared == REVERTS_A_BATCH;
    }
    return true;
}

void tr_write_scripted_earthworks(tr_database *db, const tr_earthwork_list *changes, const tr_caused_changes *caused)
{
    TR_EACH (change, *caused) {
        int64_t serial = record_scripted(db, change->user, change->input, change->is_added);
        tr_user_id owner =
            (tr_user_id)tr_sql_run(db, "SELECT owner FROM earthworks WHERE id = ?", "i", change->work.id);
        tr_list_earthwork(db, change->user, serial, &change->work, owner);
    }
    TR_EACH (change, *changes)
        tr_write_earthwork(db, change, 0);
}
