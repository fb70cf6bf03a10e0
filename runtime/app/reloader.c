/* Watches a script's files, and replaces the script and its stage by a staged reload. */
#include "app/reloader.h"

#include "base/clock.h"
#include "base/text.h"
#include "server/delivery.h"
#include "stage/dragging.h"
#include "stage/draining.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* In seconds. The debounce lets an editor that saves in several steps finish. */
static const double POLL_PERIOD = 0.1, DEBOUNCE_TIME = 0.15;
/* A saved top level may take SHORTEST_TIMEOUT seconds, plus TIMEOUT_FACTOR times the slowest that has gone well. */
static const double SHORTEST_TIMEOUT = 5, TIMEOUT_FACTOR = 4;

static tr_stage *create_stage(const tr_reloader *reloader)
{
    const char *path = reloader->script.path, *slash = strrchr(path, '/');
    char *title = tr_format("%s - Troupe", slash ? slash + 1 : path);
    tr_stage *stage = tr_stage_create(title);
    free(title);
    stage->outputs = reloader->outputs;
    if (reloader->width > 0)
        stage->window = (tr_stage_frame){reloader->width, reloader->height, true, stage->window.title};
    return stage;
}

static bool open_instance(const tr_reloader *reloader, tr_script_instance *instance, tr_error *err)
{
    tr_script_options options = reloader->script;
    options.used_files = options.is_live ? TR_NEW(tr_used_files) : NULL;
    *instance = (tr_script_instance){create_stage(reloader), .files = options.used_files};
    instance->script = tr_script_open(instance->stage, &options, err);
    return instance->script != NULL;
}

/* Returns its files, which are then the caller's. */
static tr_used_files *close_instance(tr_script_instance *instance)
{
    tr_script_close(instance->script);
    if (instance->stage) {
        tr_stage_stop_draining(instance->stage, NULL);
        tr_stage_destroy(instance->stage);
    }
    return instance->files;
}

bool tr_reloader_open(tr_reloader *reloader, tr_error *err)
{
    reloader->first_folder = realpath(".", NULL);
    return open_instance(reloader, &reloader->now, err);
}

void tr_reloader_close(tr_reloader *reloader)
{
    tr_used_files_destroy(close_instance(&reloader->now));
    tr_used_files_destroy(reloader->failed_files);
    free(reloader->failure);
    free(reloader->first_folder);
}

/* An edit may have made it endless, and the world stands still meanwhile. */
static void run_top_level(tr_reloader *reloader, tr_script *script, bool is_edited)
{
    double began = tr_real_seconds();
    if (is_edited)
        tr_script_begin_within(script, SHORTEST_TIMEOUT + floor(TIMEOUT_FACTOR * reloader->slowest_top_level));
    else
        tr_script_begin(script);
    if (!tr_script_failure(script))
        reloader->slowest_top_level = tr_max(reloader->slowest_top_level, tr_real_seconds() - began);
}

void tr_reloader_begin(tr_reloader *reloader)
{
    run_top_level(reloader, reloader->now.script, false);
    tr_stage_start(reloader->now.stage);
}

void tr_reloader_finish(tr_reloader *reloader)
{
    if (!reloader->now.has_finished)
        tr_stage_finish(reloader->now.stage);
    reloader->now.has_finished = true;
}

void tr_reloader_end(tr_reloader *reloader)
{
    tr_reloader_finish(reloader);
    tr_host_flush(reloader->host);
    tr_script_report_dropped_runs(reloader->now.script);
}

bool tr_reloader_may_end(tr_reloader *reloader, double now)
{
    tr_stage *stage = reloader->now.stage;
    if (!reloader->is_ending) {
        reloader->grace_ends = now + TR_GRACE_SECONDS;
        reloader->grace_began = stage->time;
    }
    reloader->is_ending = true;
    /* Where one purchase begins before the last has ended, there would never be a moment with none. */
    stage->is_draining |= tr_script_has_users_mid_change(reloader->now.script, reloader->grace_began);
    /* A `drop` handler may store where its object is, and the next top level must find that. */
    bool awaits_drops = tr_stage_drop_all(stage);
    return now >= reloader->grace_ends ||
           !(awaits_drops || tr_script_is_mid_change(reloader->now.script, reloader->grace_ends - now));
}

static void call_off_ending(tr_reloader *reloader)
{
    reloader->is_ending = false;
    tr_stage_stop_draining(reloader->now.stage, reloader->now.stage);
}

static void note_failure(tr_reloader *reloader, const char *fault)
{
    tr_replace_text(&reloader->failure, fault);
    tr_host_show_fault(reloader->host, fault);
}

static bool run_staged_top_level(tr_reloader *reloader, tr_script_instance *next)
{
    /* One that is over anyway goes first, so that the new top level sees all that `stopmovie` stores. */
    if (reloader->now.stage->stopping)
        tr_reloader_finish(reloader);
    tr_host_flush(reloader->host); /* the new top level may crash the process */
    tr_host_begin_staging(reloader->host, next->stage);
    reloader->staged = next->stage;
    run_top_level(reloader, next->script, !reloader->now.stage->stopping);
    reloader->staged = NULL;
    const char *fault = tr_script_failure(next->script);
    if (fault)
        note_failure(reloader, fault);
    else if (!reloader->now.stage->stopping)
        tr_host_keep_places(reloader->host, next->stage);
    return !fault;
}

static void change_folder(const char *folder)
{
    if (folder && chdir(folder) != 0)
        fprintf(stderr, "troupe: cannot go back to the folder \"%s\"\n", folder);
}

static bool stage_next(tr_reloader *reloader, tr_script_instance *next)
{
    tr_error err;
    change_folder(reloader->first_folder);
    if (open_instance(reloader, next, &err))
        return run_staged_top_level(reloader, next);
    fprintf(stderr, "troupe: %s\n", err.message);
    note_failure(reloader, err.message);
    return false;
}

/* `stopmovie` comes only once the new top level has gone well. If both write one variable, the top level is run again
 * on what `stopmovie` left, as an optimistic transaction is after a conflict. */
static bool finish_before(tr_reloader *reloader, tr_script_instance *next)
{
    tr_reloader_finish(reloader);
    tr_host_save(reloader->host);
    if (!tr_script_has_write_conflict(next->script))
        return true;
    tr_used_files_destroy(close_instance(next));
    tr_host_end_staging(reloader->host);
    return stage_next(reloader, next);
}

static void swap(tr_reloader *reloader, const tr_script_instance *next)
{
    tr_script_report_dropped_runs(reloader->now.script);
    tr_script_recall(next->script);
    tr_host_show_fault(reloader->host, NULL);
    tr_host_attach(reloader->host, next->stage);
    tr_stage_stop_draining(reloader->now.stage, next->stage);
    if (reloader->move)
        reloader->move(reloader->outputs.context, next);
    tr_used_files_destroy(close_instance(&reloader->now));
    reloader->now = *next;
    tr_stage_start(reloader->now.stage);
}

/* Only a further save can mend it: of a file that the attempt read, or of one that the old instance did. */
static void give_up(tr_reloader *reloader, tr_script_instance *next)
{
    reloader->failed_files = close_instance(next);
    tr_host_end_staging(reloader->host);
    tr_used_files_accept(reloader->now.files);
    call_off_ending(reloader);
}

bool tr_reloader_renew(tr_reloader *reloader)
{
    char *folder = realpath(".", NULL);
    tr_used_files_destroy(reloader->failed_files);
    reloader->failed_files = NULL;
    tr_replace_text(&reloader->failure, NULL);
    reloader->changes = 0;
    reloader->is_outdated = reloader->is_ending = false;
    tr_script_instance next;
    bool ok = stage_next(reloader, &next) && finish_before(reloader, &next);
    if (ok) {
        swap(reloader, &next);
    } else {
        give_up(reloader, &next);
        change_folder(folder);
    }
    free(folder);
    return ok;
}

static bool has_been_saved(tr_reloader *reloader, double now)
{
    reloader->poll_due = now + POLL_PERIOD;
    /* The top level that is playing may fail too: at the very first, or after a wait. */
    if (!reloader->failed_files)
        tr_host_show_fault(reloader->host, tr_script_failure(reloader->now.script));
    uint64_t changes = tr_used_files_changes(reloader->now.files) +
                       (reloader->failed_files ? 2 * tr_used_files_changes(reloader->failed_files) : 0);
    if (changes != reloader->changes)
        reloader->changed_at = now;
    reloader->changes = changes;
    return changes && now >= reloader->changed_at + DEBOUNCE_TIME;
}

bool tr_reloader_is_outdated(tr_reloader *reloader, double now)
{
    if (reloader->script.is_live && now >= reloader->poll_due) {
        bool had_changes = reloader->changes != 0;
        reloader->is_outdated = has_been_saved(reloader, now);
        if (had_changes &&
            !reloader->changes) /* the files are as they were, so the next save gets a grace of its own */
            call_off_ending(reloader);
    }
    return reloader->is_outdated && tr_reloader_may_end(reloader, now);
}
