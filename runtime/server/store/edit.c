/* One edit, with its answer written in the same transaction, so that a request that comes again finds it. */
#include "server/store/build_rows.h"
#include "server/store/digging.h"
#include "server/store/history.h"
#include "server/store/models.h"
#include "server/store/plots.h"
#include "server/store/state.h"

#include <inttypes.h>

typedef struct {
    tr_task task;
    tr_store *store;
    tr_editing editing;
    tr_store_totals totals;
    void (*ended)(void *context, const tr_outcome *outcome);
    void *context;
} edit_task;

static void put_and_record(tr_editing *editing, tr_stored_build build, const tr_build_spec *spec)
{
    char *old_spec = build.spec;
    build.spec = spec ? tr_spec_pack(spec) : NULL;
    editing->outcome.build = build.id = tr_put_build(editing, &build);
    tr_record_build(editing, &build, old_spec);
    free(build.spec);
}

static bool add_build(tr_editing *editing, const tr_build_spec *given)
{
    tr_build_spec spec = {.what = given->what};
    tr_build_spec_merge(&spec, given);
    if (!tr_check_build(editing, editing->edit->user, &spec, true) ||
        (!tr_catalogue_find(spec.what) && !tr_take_model(editing, spec.what)))
        return false;
    put_and_record(editing, (tr_stored_build){.owner = editing->edit->user, .model = editing->outcome.model}, &spec);
    return true;
}

/* With no change, deletes it. */
static bool alter_build(tr_editing *editing, const tr_build_spec *change)
{
    tr_stored_build build = tr_find_build(editing->db, editing->edit->build);
    tr_json holder = {0};
    tr_build_spec spec;
    bool ok = build.spec ? tr_check_owner(editing, build.owner)
                         : tr_fail(&editing->refusal, TR_OBJECT, "there is no build %" PRIu64, build.id);
    if (ok && change) {
        tr_spec_unpack(build.spec, &holder, &spec);
        tr_build_spec_merge(&spec, change);
        ok = change->given & ~spec.given
                 ? tr_fail(&editing->refusal, TR_USAGE, "this build has no such text, target or url to change")
                 : tr_check_build(editing, build.owner, &spec, false);
    }
    if (ok)
        put_and_record(editing, build, change ? &spec : NULL);
    tr_json_free(&holder);
    tr_stored_build_free(&build);
    return ok;
}

static bool claim(tr_editing *editing, tr_square plot)
{
    tr_user_id user = editing->edit->user;
    if (tr_plot_owner(editing->db, plot) == user)
        return true;
    if (!tr_claim_plot(editing, user, plot))
        return false;
    tr_record_plot(editing, user, plot, true);
    return true;
}

static bool unclaim(tr_editing *editing, tr_square plot)
{
    tr_user_id owner = tr_plot_owner(editing->db, plot);
    if (!owner)
        return tr_fail(&editing->refusal, TR_OBJECT, "nobody has claimed that land");
    if (!tr_check_owner(editing, owner))
        return false;
    tr_release_plot(editing, plot);
    tr_record_plot(editing, owner, plot, false);
    return true;
}

static bool wear(tr_editing *editing, const char *what)
{
    if (what && !tr_take_model(editing, what))
        return false;
    sqlite3_stmt *row = tr_sql(editing->db, "SELECT model FROM outfits WHERE user = ?", "i", editing->edit->user);
    char *old_model = tr_sql_next(editing->db, row) ? tr_column_text(row, 0) : NULL;
    tr_put_outfit(editing, editing->outcome.model);
    tr_record_outfit(editing, old_model, editing->outcome.model);
    free(old_model);
    return true;
}

static bool dig(tr_editing *editing)
{
    tr_owned_earthworks plan;
    bool ok = tr_plan_digging(editing, &plan);
    if (ok) {
        tr_record_digging(editing, !editing->edit->restores);
        tr_apply_digging(editing, &plan);
    }
    free(plan.items);
    return ok;
}

static bool carry_out(tr_editing *editing, const tr_build_spec *given)
{
    switch (editing->edit->kind) {
    case TR_EDIT_BUILD:
        return add_build(editing, given);
    case TR_EDIT_CHANGE:
        return alter_build(editing, given);
    case TR_EDIT_DELETE:
        return alter_build(editing, NULL);
    case TR_EDIT_CLAIM:
        return claim(editing, tr_square_at(given->at, TR_PLOT_SIDE));
    case TR_EDIT_UNCLAIM:
        return unclaim(editing, tr_square_at(given->at, TR_PLOT_SIDE));
    case TR_EDIT_WEAR:
        return wear(editing, given->what);
    case TR_EDIT_DIG:
        return dig(editing);
    default:
        return tr_step_through_history(editing, editing->edit->kind == TR_EDIT_REDO);
    }
}

static bool recall_answer(tr_editing *editing)
{
    sqlite3_stmt *row = tr_sql(editing->db, "SELECT build, refusal, summary FROM requests WHERE user = ? AND id = ?",
                               "it", editing->edit->user, editing->edit->request);
    if (!tr_sql_next(editing->db, row))
        return false;
    editing->outcome = (tr_outcome){.is_repeat = true,
                                    .build = (uint64_t)sqlite3_column_int64(row, 0),
                                    .refusal = tr_column_text(row, 1),
                                    .summary = tr_column_text(row, 2)};
    return true;
}

static void remember_answer(tr_editing *editing)
{
    tr_user_id user = editing->edit->user;
    const tr_outcome *outcome = &editing->outcome;
    tr_sql_run(editing->db,
               "INSERT INTO requests (user, serial, id, build, refusal, summary) VALUES (?, ?, ?, ?, ?, ?)", "iititt",
               user, editing->serial, editing->edit->request, outcome->build, outcome->refusal, outcome->summary);
    tr_forget_old_edits(editing->db, user, editing->serial);
}

static void answer(tr_editing *editing)
{
    const tr_edit *edit = editing->edit;
    tr_json holder = {0};
    tr_build_spec given;
    editing->serial = tr_next_serial(editing->db, edit->user);
    tr_spec_unpack(edit->spec ? edit->spec : "{}", &holder, &given);
    if (edit->refusal || (!carry_out(editing, &given) && !editing->outcome.lacks_model))
        editing->outcome.refusal = tr_copy_text(edit->refusal ? edit->refusal : editing->refusal.message);
    if (!editing->outcome.lacks_model)
        remember_answer(editing);
    tr_json_free(&holder);
}

static void clear_outcome(tr_outcome *outcome)
{
    free(outcome->refusal);
    free(outcome->summary);
    free(outcome->model);
    tr_stored_builds_free(&outcome->changes);
    free(outcome->claims.items);
    free(outcome->earthworks.items);
    *outcome = (tr_outcome){0};
}

static void run_edit(tr_task *task, tr_database *db)
{
    edit_task *own = (edit_task *)task;
    tr_editing *editing = &own->editing;
    editing->db = db;
    clear_outcome(&editing->outcome);
    if (editing->edit->kind == TR_EDIT_REVERT)
        tr_revert_batch(editing);
    else if (!recall_answer(editing))
        answer(editing);
    own->totals = tr_read_totals(db);
}

static void end_edit(tr_task *task)
{
    edit_task *own = (edit_task *)task;
    tr_outcome *outcome = &own->editing.outcome;
    if (task->fault) {
        clear_outcome(outcome);
        outcome->refusal = tr_format("the host cannot store it: %s", task->fault);
    } else {
        own->store->totals = own->totals;
    }
    TR_EACH (change, outcome->earthworks)
        tr_earthwork_cache_apply(own->store, change);
    TR_EACH (change, outcome->claims)
        tr_claims_apply(&own->store->claims, *change);
    own->ended(own->context, outcome);
    clear_outcome(outcome);
    free(task->fault);
    free(own);
}

void tr_store_edit(tr_store *store, const tr_edit *edit, void (*ended)(void *context, const tr_outcome *outcome),
                   void *context)
{
    edit_task *own = TR_NEW(edit_task);
    own->task = (tr_task){.writes = true, .run = run_edit, .end = end_edit};
    own->store = store;
    own->editing.edit = edit;
    own->ended = ended;
    own->context = context;
    tr_key_value_cache_save(store); /* first, so that no build reaches the disk before its owner's account */
    tr_store_enqueue(store, &own->task);
}
