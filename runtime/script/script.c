/* Opens and closes a script, and makes it its stage's director. */
#include "script/script.h"

#include "base/file.h"
#include "script/assets.h"
#include "script/handler.h"
#include "script/plots/formula_plots.h"
#include "script/prompt.h"
#include "script/sandbox.h"
#include "script/source.h"
#include "script/variables/closure.h"
#include "script/variables/persist.h"
#include "script/variables/scope_analysis.h"
#include "script/variables/ties.h"
#include "script/variables/tween.h"
#include "script/variables/watch.h"
#include "script/watchdog.h"
#include "stage/input_event.h"

/* Seeds Tcl's rand(). False leaves the error in the interpreter. */
static bool seed_random(tr_script *script, uint64_t seed)
{
    /* Mixed first, or neighbouring seeds would begin with nearly the same numbers. */
    char *seeding = tr_format("::tcl::mathfunc::srand %u", (unsigned)(tr_hash_number(seed + 1) % 0x7ffffffe) + 1);
    bool ok = Tcl_EvalEx(script->interp, seeding, -1, TCL_EVAL_GLOBAL) == TCL_OK;
    free(seeding);
    return ok;
}

/* Before `startmovie`: takes the seed that a host or its recording gives, unless the command line gave one. */
static void reseed_random(tr_script *script)
{
    const tr_stage_store *store = &script->stage->store;
    size_t size;
    const char *seed = store->recall && !script->seed ? store->recall(store->context, TR_FRESH_SEED, &size) : NULL;
    if (!seed)
        return;
    seed_random(script, strtoull(seed, NULL, 10));
    Tcl_ResetResult(script->interp);
}

static const char *const WORDS[TR_WORD_COUNT] = {
    [TR_WORD_APPLY] = "::apply",      [TR_WORD_COROUTINE] = "::coroutine",
    [TR_WORD_YIELD] = "::yield",      [TR_WORD_INFO_COROUTINE] = "::tcl::info::coroutine",
    [TR_WORD_CALLBACK] = "fileevent",
};

static void handle_event(void *context, const tr_event *event)
{
    tr_error unreachable; /* no run is in progress, so none can be nested too deeply */
    tr_script *script = context;
    if (event->type == TR_START_MOVIE)
        reseed_random(script);
    tr_cause_take_event(script, event);
    if (event->type == TR_CHANGE)
        tr_ties_take_change(script, event);
    else
        tr_handlers_dispatch(script, event, &unreachable);
    script->cause = (tr_cause){TR_CAUSE_UNKNOWN};
}

/* Tcl's own events, for scripts that read pipes and sockets. Bounded, so that a busy one cannot stop the frame. */
static void pump_tcl_events(tr_script *script)
{
    enum { MOST_TCL_EVENTS = 64 };
    tr_origin origin = {.body = script->words[TR_WORD_CALLBACK]};
    tr_time_slice slice;
    tr_time_slice_begin(script, &slice, origin);
    for (int i = 0; i < MOST_TCL_EVENTS && !script->stage->halted && !script->watchdog.overdue &&
                    Tcl_DoOneEvent(TCL_ALL_EVENTS | TCL_DONT_WAIT);
         i++)
        continue;
    tr_time_slice_end(script, &slice, origin, TCL_ERROR);
}

static void resume_waits(void *context)
{
    tr_script *script = context;
    if (!script->embedding)
        pump_tcl_events(script);
    tr_variable_tweens_advance(script);
    tr_formula_plots_end_morphs(script);
    tr_runs_resume_due(script);
}

static bool is_busy(void *context)
{
    const tr_script *script = context;
    return tr_handlers_want_frames(script) || tr_runs_are_waiting(script) || script->watches.any_is_due ||
           script->tweens.by_name.count;
}

static void end_frame(void *context)
{
    tr_ties_end_frame(context);
    tr_watches_run_due(context);
    tr_formula_plots_follow(context);
}

static bool knows_command(void *context, const char *name)
{
    return tr_handlers_know_command(context, name);
}

static bool save(void *context)
{
    return tr_script_save(context);
}

static void set_up_channels(void)
{
    static const int channels[] = {TCL_STDIN, TCL_STDOUT, TCL_STDERR};
    for (size_t i = 0; i < TR_COUNT(channels); i++) {
        Tcl_Channel channel = Tcl_GetStdChannel(channels[i]);
        if (channel)
            Tcl_SetChannelOption(NULL, channel, "-encoding", "utf-8");
        if (channel && channels[i] == TCL_STDOUT)
            Tcl_SetChannelOption(NULL, channel, "-buffering", "line");
    }
}

static void set_variables(tr_script *script, const tr_script_options *options)
{
    Tcl_Obj *arguments = Tcl_NewObj();
    for (int i = 0; i < options->argument_count; i++)
        tr_append(arguments, tr_new_string(script, options->arguments[i]));
    Tcl_SetVar2Ex(script->interp, "argv", NULL, arguments, TCL_GLOBAL_ONLY);
    Tcl_SetVar2Ex(script->interp, "argc", NULL, Tcl_NewWideIntObj(options->argument_count), TCL_GLOBAL_ONLY);
    Tcl_SetVar2Ex(script->interp, "argv0", NULL, tr_new_string(script, options->path), TCL_GLOBAL_ONLY);
    Tcl_SetVar2Ex(script->interp, "tcl_interactive", NULL, Tcl_NewWideIntObj(0), TCL_GLOBAL_ONLY);
}

static bool load_library(tr_script *script, const tr_script_options *options, tr_error *err)
{
    char *path = tr_format("%s/init.tcl", options->library);
    Tcl_Obj *file = tr_keep(tr_new_string(script, path));
    bool ok = (options->is_restricted || Tcl_Init(script->interp) == TCL_OK) &&
              Tcl_FSEvalFileEx(script->interp, file, "utf-8") == TCL_OK && seed_random(script, options->seed);
    tr_drop(file);
    free(path);
    return ok || tr_fail(err, TR_FILE, "cannot start Tcl: %s", Tcl_GetStringResult(script->interp));
}

static bool start_interpreter(tr_script *script, const tr_script_options *options, tr_error *err)
{
    if (!options->is_restricted)
        script->interp = Tcl_CreateInterp();
    else if (!tr_sandbox_open(script, options, err))
        return false;
    set_variables(script, options);
    tr_commands_install(script);
    tr_source_install(script);
    tr_prompt_install(script);
    return load_library(script, options, err);
}

static const Tcl_ObjType *type_of(Tcl_Obj *sample)
{
    const Tcl_ObjType *type = tr_keep(sample)->typePtr;
    tr_drop(sample);
    return type;
}

tr_script *tr_script_open(tr_stage *stage, const tr_script_options *options, tr_error *err)
{
    if (!options->embedding) {
        Tcl_FindExecutable(NULL);
        Tcl_SetSystemEncoding(NULL, "utf-8");
        set_up_channels();
    }
    tr_script *script = TR_NEW(tr_script);
    *script = (tr_script){.utf8 = Tcl_GetEncoding(NULL, "utf-8"),
                          .integer_type = type_of(Tcl_NewWideIntObj(1)),
                          .double_type = type_of(Tcl_NewDoubleObj(1)),
                          .list_type = type_of(Tcl_NewListObj(1, (Tcl_Obj *[]){Tcl_NewObj()})),
                          .dict_type = type_of(Tcl_NewDictObj()),
                          .interp = options->interp,
                          .embedding = options->embedding,
                          .stage = stage,
                          .bot = options->bot,
                          .used_files = options->used_files,
                          .faults_halt = !options->is_live,
                          .is_hosted = options->is_hosted,
                          .has_window = options->has_window,
                          .watchdog = {.allowance = options->allowance},
                          .supervision = {options->heartbeat},
                          .seed = options->seed,
                          .assets = {.loader = options->loader, .pause_handlers = options->is_live}};
    for (int i = 0; i < TR_WORD_COUNT; i++)
        script->words[i] = tr_keep(Tcl_NewStringObj(WORDS[i], -1));
    tr_scope_analysis_init(&script->scopes);
    script->folder = options->folder ? tr_copy_text(options->folder) : tr_folder_of(options->path);
    script->full_folder = realpath(script->folder, NULL);
    script->assets.samples = options->library ? tr_format("%s/assets", options->library) : NULL;
    script->reported = tr_keep(Tcl_NewDictObj());
    if (script->embedding) {
        tr_commands_install(script);
    } else if (!tr_source_load(script, options->path, err) || !start_interpreter(script, options, err)) {
        tr_script_close(script);
        return NULL;
    }
    if (options->is_hosted || options->allowance > 0)
        tr_watchdog_start(script);
    tr_prompt_listen(script, options->listener);
    stage->director = (tr_director){script,
                                    handle_event,
                                    resume_waits,
                                    is_busy,
                                    end_frame,
                                    knows_command,
                                    save,
                                    tr_handlers_list_mouse_filters,
                                    tr_handlers_list_drag_listeners};
    return script;
}

void tr_script_begin(tr_script *script)
{
    tr_error unreachable;
    script->cause = (tr_cause){TR_CAUSE_SCRIPT};
    tr_run_start(script, Tcl_NewStringObj("::troupe::Source", -1), (tr_origin){0}, &unreachable);
    script->cause = (tr_cause){TR_CAUSE_UNKNOWN};
}

void tr_script_begin_within(tr_script *script, double seconds)
{
    bool was_watched = script->watchdog.is_on;
    tr_watchdog_start(script);
    script->watchdog.opening_allowance = seconds;
    tr_script_begin(script);
    script->watchdog.opening_allowance = 0;
    if (!was_watched)
        tr_watchdog_stop(script);
}

const char *tr_script_failure(const tr_script *script)
{
    return script->failure;
}

void tr_script_close(tr_script *script)
{
    if (!script)
        return;
    script->stage->director = (tr_director){0};
    tr_scores_clear(&script->stage->scores);
    tr_prompt_listen(script, NULL);
    tr_runs_free(script);
    tr_variable_tweens_free(script);
    tr_ties_free(script);
    tr_watches_free(script);
    tr_formula_plots_free(script);
    tr_persistents_free(script);
    if (script->interp && !script->embedding)
        Tcl_DeleteInterp(script->interp);

    tr_sandbox_free(script);
    tr_watchdog_free(script);
    tr_prompt_free(script);
    tr_handlers_free(script);
    tr_commands_free(script);
    tr_sources_free(script);
    tr_assets_free(script);
    tr_drop(script->reported);
    free(script->failure);
    tr_scope_analysis_free(&script->scopes);
    tr_sharing_free(&script->sharing);
    tr_scratch_release(script, 0);
    free(script->scratch.items);
    for (int i = 0; i < TR_WORD_COUNT; i++)
        tr_drop(script->words[i]);
    Tcl_FreeEncoding(script->utf8);
    free(script);
}

void tr_script_shut_down(void)
{
    Tcl_Finalize();
}
