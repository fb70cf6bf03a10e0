/* The scheduler of runs. Those that wait for a time are in a binary heap, and those that wait for motions in a hash
 * table. */
#include "script/run.h"

#include "script/embedded.h"
#include "script/fault.h"
#include "script/handler.h"
#include "script/variables/persist.h"
#include "script/variables/tween.h"
#include "script/watchdog.h"

#include <inttypes.h>
#include <string.h>

/* Each level of nested runs uses C stack. */
enum { DEEPEST_NESTING = 100 };
enum { MOST_WAITING_ON_A_HOST = 50000 };

struct tr_run {
    tr_link link; /* by ticket */
    uint64_t id;
    Tcl_Obj *coroutine;
    Tcl_Obj *command; /* until it has started */
    tr_origin origin;
    tr_cause cause;
    double clock;
    bool waiting;
    bool adopted;  /* the script's own coroutine, which is not ours to resume after a plain `yield` */
    bool is_outer; /* an embedding interpreter's own level, which is no coroutine and steps the frames as it waits */
    double wake;
    tr_node awaited_object; /* an object whose deletion wakes it, or TR_WORLD */
    uint64_t turn;          /* runs that wake together go in the order that they began to wait */
    uint64_t frame;         /* when it began to wait */
    uint64_t ticket;
    size_t awaited; /* how many endings of that ticket are still to come */
    double last_ending;
    bool released_early;
    struct {
        const char *what; /* or NULL */
        double until;     /* the stage's time, after which it does not matter */
    } stored_change;      /* by it, by the run that started it, or by one that it started */
    uint64_t joins;       /* the ticket that its own end counts towards, or 0 */
};

double tr_run_clock(const tr_script *script)
{
    if (script->scheduler.current)
        return script->scheduler.current->clock;
    return tr_is_at_outer_level(script) ? script->embedding->clock : script->stage->time;
}

bool tr_run_is_handler(const tr_script *script)
{
    return script->scheduler.current && script->scheduler.current->origin.body;
}

uint64_t tr_run_current_id(const tr_script *script)
{
    return script->scheduler.current ? script->scheduler.current->id : 0;
}

static tr_run *new_run(tr_script *script, Tcl_Obj *coroutine, Tcl_Obj *command, tr_origin origin)
{
    tr_run *run = TR_NEW(tr_run);
    run->id = ++script->scheduler.last_id;
    if (!coroutine) {
        char name[48];
        coroutine = Tcl_NewStringObj(name, snprintf(name, sizeof name, "::troupe::run%" PRIu64, run->id));
    }
    run->coroutine = tr_keep(coroutine);
    run->command = tr_keep(command);
    run->origin =
        (tr_origin){tr_keep(origin.body), tr_keep(origin.declaration), origin.handler,
                    origin.every_frame || (script->scheduler.current && script->scheduler.current->origin.every_frame)};
    run->cause = script->cause;
    run->clock = tr_run_clock(script);
    if (script->scheduler.current)
        run->stored_change = script->scheduler.current->stored_change;
    return run;
}

static void free_run(tr_run *run)
{
    if (run->origin.handler)
        tr_handler_run_ended(run->origin.handler);
    tr_drop(run->coroutine);
    tr_drop(run->command);
    tr_drop(run->origin.body);
    tr_drop(run->origin.declaration);
    free(run);
}

static bool wakes_before(const tr_run *a, const tr_run *b)
{
    return fabs(a->wake - b->wake) > TR_INSTANT ? a->wake < b->wake : a->turn < b->turn;
}

/* Moves the run at `place` up or down the heap to where it belongs. */
static void sift(tr_scheduler *scheduler, size_t place)
{
    tr_run **heap = scheduler->by_time.items, *run = heap[place];
    for (; place && wakes_before(run, heap[(place - 1) / 2]); place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    for (size_t child; (child = place * 2 + 1) < scheduler->by_time.count; place = child) {
        child += child + 1 < scheduler->by_time.count && wakes_before(heap[child + 1], heap[child]);
        if (!wakes_before(heap[child], run))
            break;
        heap[place] = heap[child];
    }
    heap[place] = run;
}

static void add_to_heap(tr_scheduler *scheduler, tr_run *run)
{
    TR_PUSH(scheduler->by_time, run);
    sift(scheduler, scheduler->by_time.count - 1);
}

static tr_run *take_from_heap(tr_scheduler *scheduler, size_t place)
{
    tr_run *run = scheduler->by_time.items[place];
    scheduler->by_time.items[place] = scheduler->by_time.items[--scheduler->by_time.count];
    if (place < scheduler->by_time.count)
        sift(scheduler, place);
    return run;
}

static void enqueue(tr_script *script, tr_run *run)
{
    tr_scheduler *scheduler = &script->scheduler;
    run->turn = ++scheduler->last_id;
    run->frame = script->stage->frame;
    if (run->awaited)
        tr_table_add(&scheduler->by_ticket, &run->link, tr_hash_number(run->ticket));
    else if (run->wake < 0)
        TR_PUSH(scheduler->next_frame, run);
    else
        add_to_heap(scheduler, run);
}

static bool is_alive(const tr_script *script, const tr_run *run)
{
    return Tcl_FindCommand(script->interp, Tcl_GetString(run->coroutine), NULL, TCL_GLOBAL_ONLY) != NULL;
}

static int evaluate(tr_script *script, tr_run *run)
{
    if (!run->command && !is_alive(script, run))
        return TCL_OK;
    Tcl_Obj *words[] = {script->words[TR_WORD_COROUTINE], run->coroutine};
    Tcl_Obj *command = tr_keep(run->command ? Tcl_NewListObj(2, words) : Tcl_NewListObj(1, &run->coroutine));
    if (run->command)
        Tcl_ListObjAppendList(NULL, command, run->command);
    tr_replace(&run->command, NULL);
    /* Not Tcl_EvalObjv: Tcl 8.6's `info frame` crashes in a coroutine that was entered from no command frame. */
    int code = Tcl_EvalObjEx(script->interp, command, TCL_EVAL_GLOBAL);
    tr_drop(command);
    return code;
}

/* False if it has ended. */
static bool advance(tr_script *script, tr_run *run)
{
    tr_scheduler *scheduler = &script->scheduler;
    tr_run *outer = scheduler->current;
    tr_time_slice slice;
    tr_time_slice_begin(script, &slice, run->origin);
    tr_cause outer_cause = script->cause;
    script->cause = run->cause;
    scheduler->current = run;
    scheduler->depth++;
    run->waiting = false;
    int code = !run->command || tr_watchdog_admits(script, run->origin) ? evaluate(script, run) : TCL_OK;
    if (run->waiting && !run->stored_change.what)
        tr_persistents_note_wait(script);
    if (outer && run->stored_change.until > outer->stored_change.until)
        outer->stored_change = run->stored_change;
    scheduler->depth--;
    scheduler->current = outer;
    run->cause = script->cause;
    script->cause = outer_cause;

    if (!tr_time_slice_end(script, &slice, run->origin, code) && code != TCL_OK && !script->unwinding)
        tr_report_fault(script, code, run->origin);
    script->unwinding = script->unwinding && outer;
    Tcl_ResetResult(script->interp);
    if (code == TCL_OK && !run->waiting && !run->adopted && is_alive(script, run)) {
        run->waiting = true; /* a plain `yield` */
        run->awaited = 0;
        run->wake = -1;
    }
    if (code == TCL_OK && run->waiting) {
        enqueue(script, run);
        return true;
    }
    if (run->joins)
        TR_PUSH(script->stage->endings, (tr_ending){run->joins, run->clock, false});
    free_run(run);
    return false;
}

static bool check_depth(const tr_script *script, tr_error *err)
{
    return script->scheduler.depth < DEEPEST_NESTING ||
           tr_fail(err, TR_LIMIT,
                   "runs are nested more than %d deep; does a script spawn or send to itself without waiting?",
                   DEEPEST_NESTING);
}

bool tr_run_start_at(tr_script *script, double clock, Tcl_Obj *command, tr_origin origin, tr_error *err)
{
    tr_run *run = new_run(script, NULL, command, origin);
    run->clock = clock;
    bool ok = check_depth(script, err);
    if (ok)
        advance(script, run);
    else
        free_run(run);
    return ok;
}

bool tr_run_start(tr_script *script, Tcl_Obj *command, tr_origin origin, tr_error *err)
{
    return tr_run_start_at(script, tr_run_clock(script), command, origin, err);
}

bool tr_check_can_join(tr_call *call)
{
    return check_depth(call->script, &call->err) && tr_check_can_wait(call);
}

bool tr_run_start_joined(tr_script *script, uint64_t ticket, Tcl_Obj *command, tr_origin origin)
{
    tr_run *run = new_run(script, NULL, command, origin);
    bool waits = advance(script, run);
    if (waits)
        run->joins = ticket;
    return waits;
}

uint64_t tr_new_ticket(tr_script *script)
{
    return ++script->scheduler.last_id;
}

#define EACH_TICKET_HOLDER(run, scheduler)                                               \
    for (size_t bucket = 0; bucket < (scheduler)->by_ticket.bucket_count; bucket++)      \
        for (tr_run *run = (tr_run *)(scheduler)->by_ticket.buckets[bucket], *following; \
             (run) && (following = (tr_run *)(run)->link.next, true); (run) = following)

uint64_t tr_run_later(tr_script *script, double seconds, Tcl_Obj *command, tr_origin origin)
{
    /* The declaration tells its body from an equal one elsewhere in the script. */
    if (!origin.declaration && script->scheduler.current)
        origin.declaration = script->scheduler.current->origin.declaration;
    tr_run *run = new_run(script, NULL, command, origin);
    run->wake = seconds > 0 ? run->clock + seconds : -1;
    enqueue(script, run);
    return run->id;
}

void tr_run_cancel(tr_script *script, uint64_t id)
{
    tr_scheduler *scheduler = &script->scheduler;
    for (size_t i = 0; i < scheduler->by_time.count; i++)
        if (scheduler->by_time.items[i]->id == id) {
            free_run(take_from_heap(scheduler, i));
            return;
        }
    EACH_TICKET_HOLDER (run, scheduler)
        if (run->id == id) {
            tr_table_remove(&scheduler->by_ticket, &run->link);
            free_run(run);
        }
    size_t kept = 0;
    TR_EACH (run, scheduler->next_frame)
        if ((*run)->id == id)
            free_run(*run);
        else
            scheduler->next_frame.items[kept++] = *run;
    scheduler->next_frame.count = kept;
}

bool tr_check_room_to_wait(const tr_script *script, tr_error *err)
{
    const tr_scheduler *scheduler = &script->scheduler;
    return !script->is_hosted ||
           scheduler->by_time.count + scheduler->by_ticket.count + scheduler->next_frame.count <
               MOST_WAITING_ON_A_HOST ||
           tr_fail(err, TR_LIMIT, "%d runs are waiting already, which is the most that a host allows",
                   MOST_WAITING_ON_A_HOST);
}

/* Leaves the coroutine's name as the result. */
bool tr_check_can_wait(tr_call *call)
{
    /* A run that has waited before has its place, so that a flood of new ones cannot end it. */
    const tr_run *run = call->script->scheduler.current;
    if (!(run && run->turn) && !tr_check_room_to_wait(call->script, &call->err))
        return false;
    int code = Tcl_EvalObjv(call->script->interp, 1, &call->script->words[TR_WORD_INFO_COROUTINE], 0);
    return (code == TCL_OK && (*Tcl_GetStringResult(call->script->interp) || tr_is_at_outer_level(call->script))) ||
           tr_fail(&call->err, TR_USAGE, "cannot wait here, outside the top level and handlers; wrap this in Spawn");
}

bool tr_wait(tr_call *call, double until)
{
    tr_script *script = call->script;
    if (!tr_check_can_wait(call))
        return false;
    Tcl_Obj *coroutine = Tcl_GetObjResult(script->interp);
    tr_run *run = script->scheduler.current;
    if (!run || strcmp(Tcl_GetString(coroutine), Tcl_GetString(run->coroutine)) != 0) {
        run = new_run(script, coroutine, NULL, (tr_origin){.body = run ? run->origin.body : NULL});
        run->adopted = true;
        run->is_outer = !*Tcl_GetString(coroutine);
    }
    run->wake = until;
    run->awaited_object = TR_WORLD;
    run->awaited = 0;
    run->waiting = true;
    script->scheduler.pausing = run;
    call->waits = true;
    return true;
}

bool tr_wait_while_it_lasts(tr_call *call, tr_node object, double until)
{
    if (!tr_wait(call, until))
        return false;
    call->script->scheduler.pausing->awaited_object = object;
    call->script->scheduler.any_awaits_object = true;
    return true;
}

bool tr_wait_for_ticket(tr_call *call, uint64_t ticket, size_t count, double expected)
{
    if (!tr_wait(call, expected))
        return false;
    tr_run *run = call->script->scheduler.pausing;
    run->ticket = ticket;
    run->awaited = count;
    run->last_ending = run->clock;
    run->released_early = false;
    return true;
}

/* Runs when the coroutine resumes, or at once if Tcl could not pause it. */
static int after_yield(void *data[], Tcl_Interp *interp, int code)
{
    tr_script *script = data[0];
    Tcl_WideInt adopted_id = 0;
    if (data[1])
        Tcl_GetWideIntFromObj(NULL, data[1], &adopted_id);
    tr_drop(data[1]);
    if (code == TCL_OK) {
        Tcl_ResetResult(interp);
        return code;
    }
    if (data[2] && !Tcl_InterpDeleted(interp)) {
        tr_motion_filter awaited = {.any_node = true, .ticket = (uintptr_t)data[2]};
        tr_movers_stop(&script->stage->movers, awaited, false);
        tr_variable_tween_stop(script, awaited.ticket, false);
    }
    if (adopted_id)
        tr_run_cancel(script, (uint64_t)adopted_id);
    else if (script->scheduler.current)
        script->scheduler.current->waiting = false;
    return tr_throw(script, &(tr_error){TR_USAGE, "cannot wait inside a trace, or a command such as time or lsort that "
                                                  "Tcl cannot pause; wrap this in Spawn"});
}

static int step_until_due(tr_script *script, tr_run *run)
{
    uint64_t id = run->id;
    enqueue(script, run);
    int code = tr_embedding_wait(script);
    if (script->embedding->is_waiting)
        tr_run_cancel(script, id);
    script->embedding->is_waiting = false;
    return code;
}

int tr_yield(tr_script *script)
{
    tr_run *run = script->scheduler.pausing;
    if (run->is_outer)
        return step_until_due(script, run);
    Tcl_Obj *adopted_id = run == script->scheduler.current ? NULL : tr_keep(Tcl_NewWideIntObj((Tcl_WideInt)run->id));
    if (adopted_id)
        enqueue(script, run);
    void *ticket = run->awaited ? (void *)(uintptr_t)run->ticket : NULL; // NOLINT(performance-no-int-to-ptr)
    Tcl_NRAddCallback(script->interp, after_yield, script, adopted_id, ticket, NULL);
    return Tcl_NREvalObjv(script->interp, 1, &script->words[TR_WORD_YIELD], 0);
}

static void take_endings(tr_script *script)
{
    tr_scheduler *scheduler = &script->scheduler;
    TR_EACH (ending, script->stage->endings) {
        tr_run *run = tr_table_find(&scheduler->by_ticket, tr_hash_number(ending->ticket));
        if (!run)
            continue;
        run->last_ending = tr_max(run->last_ending, ending->time);
        run->released_early |= ending->early;
        if (--run->awaited)
            continue;
        tr_table_remove(&scheduler->by_ticket, &run->link);
        run->wake = run->last_ending;
        /* Two loops that keep taking over from each other would otherwise hold up the frame for ever. */
        if (run->frame == script->stage->frame && (run->released_early || run->wake <= run->clock))
            TR_PUSH(scheduler->next_frame, run);
        else
            add_to_heap(scheduler, run);
    }
    script->stage->endings.count = 0;
}

static void release_outer_level(tr_script *script, tr_run *run)
{
    script->embedding->clock = run->clock;
    script->embedding->is_waiting = false;
    free_run(run);
}

static void wake_for_deleted_objects(tr_scheduler *scheduler, const tr_stage *stage)
{
    scheduler->any_awaits_object = false;
    /* An earlier time only moves a run up the heap, among those already looked at. */
    for (size_t i = 0; i < scheduler->by_time.count; i++) {
        tr_run *run = scheduler->by_time.items[i];
        scheduler->any_awaits_object |= run->awaited_object != TR_WORLD;
        if (run->awaited_object && run->wake > stage->time + TR_INSTANT &&
            !tr_node_exists(stage->world, run->awaited_object)) {
            run->wake = stage->time;
            sift(scheduler, i);
        }
    }
}

void tr_runs_resume_due(tr_script *script)
{
    tr_scheduler *scheduler = &script->scheduler;
    const tr_stage *stage = script->stage;
    size_t kept = 0;
    TR_EACH (run, scheduler->next_frame) {
        if ((*run)->frame == stage->frame) {
            scheduler->next_frame.items[kept++] = *run;
        } else {
            (*run)->wake = stage->time;
            add_to_heap(scheduler, *run);
        }
    }
    scheduler->next_frame.count = kept;

    if (scheduler->any_awaits_object)
        wake_for_deleted_objects(scheduler, stage);
    take_endings(script);
    while (scheduler->by_time.count && scheduler->by_time.items[0]->wake <= stage->time + TR_INSTANT &&
           !stage->halted) {
        tr_run *run = take_from_heap(scheduler, 0);
        /* Landing on a frame sheds the rounding that a long run of waits would otherwise pile up. */
        run->clock = run->wake < stage->time - TR_INSTANT ? run->wake : stage->time;
        double moment = run->wake;
        if (run->is_outer)
            release_outer_level(script, run);
        else
            advance(script, run);
        /* Motions that start at one moment must all see the world as it stood then. */
        if (!scheduler->by_time.count || scheduler->by_time.items[0]->wake > moment + TR_INSTANT) {
            tr_movers_catch_up(&script->stage->movers);
            tr_variable_tweens_catch_up(script);
        }
        take_endings(script);
    }
}

bool tr_runs_are_waiting(const tr_script *script)
{
    return script->scheduler.by_time.count || script->scheduler.by_ticket.count || script->scheduler.next_frame.count;
}

double tr_script_latest_wait(const tr_script *script)
{
    double latest = 0;
    TR_EACH (run, script->scheduler.by_time)
        latest = tr_max(latest, (*run)->wake);
    EACH_TICKET_HOLDER (run, &script->scheduler)
        latest = isinf(run->wake) ? latest : tr_max(latest, run->wake);
    return latest;
}

void tr_run_note_stored_change(tr_script *script, const char *what)
{
    tr_run *run = script->scheduler.current;
    if (!run)
        return;
    run->stored_change.what = what;
    /* A top level that counts its starts and then loops for ever should not hold up every reload. */
    run->stored_change.until = script->stage->started ? INFINITY : TR_GRACE_SECONDS;
}

typedef TR_ARRAY(const tr_run *) run_list;

static void add_if_mid_change(const tr_script *script, const tr_run *run, run_list *runs)
{
    if (run->stored_change.what && script->stage->time < run->stored_change.until)
        TR_PUSH(*runs, run);
}

/* The caller frees the list. */
static run_list runs_mid_change(const tr_script *script)
{
    run_list runs = {0};
    TR_EACH (run, script->scheduler.by_time)
        add_if_mid_change(script, *run, &runs);
    TR_EACH (run, script->scheduler.next_frame)
        add_if_mid_change(script, *run, &runs);
    EACH_TICKET_HOLDER (run, &script->scheduler)
        add_if_mid_change(script, run, &runs);
    return runs;
}

bool tr_script_is_mid_change(const tr_script *script, double seconds)
{
    run_list runs = runs_mid_change(script);
    bool may_end = false;
    TR_EACH (run, runs)
        may_end |= (*run)->awaited || (*run)->awaited_object || (*run)->wake <= script->stage->time + seconds;
    free(runs.items);
    return may_end;
}

bool tr_script_has_users_mid_change(const tr_script *script, double since)
{
    run_list runs = runs_mid_change(script);
    bool has_any = false;
    TR_EACH (run, runs)
        has_any |= (*run)->cause.user && (*run)->cause.time > since;
    free(runs.items);
    return has_any;
}

static int compare_ids(const void *a, const void *b)
{
    uint64_t x = (*(const tr_run *const *)a)->id, y = (*(const tr_run *const *)b)->id;
    return (x > y) - (x < y);
}

/* The runs of one body are named together. */
void tr_script_report_dropped_runs(const tr_script *script)
{
    run_list runs = runs_mid_change(script);
    if (runs.count)
        qsort(runs.items, runs.count, sizeof(tr_run *), compare_ids);
    while (runs.count) {
        const tr_run *oldest = runs.items[0];
        size_t others = 0;
        TR_EACH (run, runs)
            if ((*run)->origin.body != oldest->origin.body)
                runs.items[others++] = *run;
        size_t count = runs.count - others;
        char *who = !oldest->origin.body ? tr_copy_text("the top level was")
                    : count == 1         ? tr_copy_text("a run was")
                                         : tr_format("%zu runs were", count);
        char *message = tr_format("%s dropped while waiting, after changing %s; that change stays stored", who,
                                  oldest->stored_change.what);
        tr_report_at(script, oldest->origin.declaration ? oldest->origin.declaration : oldest->origin.body, message);
        free(message);
        free(who);
        runs.count = others;
    }
    free(runs.items);
}

void tr_runs_free(tr_script *script)
{
    TR_EACH (run, script->scheduler.by_time)
        free_run(*run);
    TR_EACH (run, script->scheduler.next_frame)
        free_run(*run);
    EACH_TICKET_HOLDER (run, &script->scheduler)
        free_run(run);
    tr_table_free(&script->scheduler.by_ticket);
    free(script->scheduler.by_time.items);
    free(script->scheduler.next_frame.items);
    script->scheduler = (tr_scheduler){0};
}

int tr_unwind(tr_script *script)
{
    script->unwinding = script->scheduler.current != NULL;
    Tcl_CancelEval(script->interp, NULL, NULL, TCL_CANCEL_UNWIND);
    Tcl_AsyncInvoke(script->interp, TCL_OK);
    Tcl_Canceled(script->interp, TCL_LEAVE_ERR_MSG);
    return TCL_ERROR;
}
