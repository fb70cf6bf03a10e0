#include "app/reloader.h"

#include "base/clock.h"
#include "base/text.h"
#include "server/delivery.h"
#include "stage/draining.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* In seconds. The second lets an editor that saves in several steps get to the last. */
static const double LOOKING_PERIOD = 0.1, SETTLING_TIME = 0.15;
/* A saved top level may take this many seconds, and this many times as long as the slowest that has gone well. */
static const double LEAST_PATIENCE = 5, PATIENCE_FACTOR = 4;

static tr_stage *create_stage(const tr_reloader *p)
{
    const char *path = p->script.path, *slash = strrchr(path, '/');
    char *title = tr_format("%s - Troupe", slash ? slash + 1 : path);
    tr_stage *stage = tr_stage_create(title);
    free(title);
    stage->outputs = p->outputs;
    if (p->width > 0)
        stage->window = (tr_stage_frame){p->width, p->height, true, stage->window.title};
    return stage;
}

static bool open_showing(const tr_reloader *p, tr_script_instance *showing, tr_error *err)
{
    tr_script_options options = p->script;
    options.used_files = options.is_live ? TR_NEW(tr_used_files) : NULL;
    *showing = (tr_script_instance){create_stage(p), .files = options.used_files};
    showing->script = tr_script_open(showing->stage, &options, err);
    return showing->script != NULL;
}

/* Returns its files, which are then the caller's. */
static tr_used_files *close_showing(tr_script_instance *showing)
{
    tr_script_close(showing->script);
    if (showing->stage) {
        tr_stage_stop_draining(showing->stage, NULL);
        tr_stage_destroy(showing->stage);
    }
    return showing->files;
}

bool tr_reloader_open(tr_reloader *p, tr_error *err)
{
    p->first_folder = realpath(".", NULL);
    return open_showing(p, &p->now, err);
}

void tr_reloader_close(tr_reloader *p)
{
    tr_used_files_destroy(close_showing(&p->now));
    tr_used_files_destroy(p->failed_files);
    free(p->first_folder);
}

/* An edit may have made it endless, and the world stands still meanwhile. */
static void run_top_level(tr_reloader *p, tr_script *script, bool is_edited)
{
    double began = tr_real_seconds();
    if (is_edited)
        tr_script_begin_within(script, LEAST_PATIENCE + floor(PATIENCE_FACTOR * p->slowest_top_level));
    else
        tr_script_begin(script);
    if (!tr_script_failure(script))
        p->slowest_top_level = tr_max(p->slowest_top_level, tr_real_seconds() - began);
}

void tr_reloader_begin(tr_reloader *p)
{
    run_top_level(p, p->now.script, false);
    tr_stage_start(p->now.stage);
}

void tr_reloader_finish(tr_reloader *p)
{
    if (!p->now.has_finished)
        tr_stage_finish(p->now.stage);
    p->now.has_finished = true;
}

void tr_reloader_end(tr_reloader *p)
{
    tr_reloader_finish(p);
    tr_host_flush(p->host);
    tr_script_report_dropped_runs(p->now.script);
}

bool tr_reloader_may_end(tr_reloader *p, double now)
{
    tr_stage *stage = p->now.stage;
    if (!p->is_ending) {
        p->grace_ends = now + TR_GRACE_SECONDS;
        p->grace_began = stage->time;
    }
    p->is_ending = true;
    /* Where one purchase begins before the last has ended, there would never be a moment with none. */
    stage->is_draining |= tr_script_has_users_mid_change(p->now.script, p->grace_began);
    return now >= p->grace_ends || !tr_script_is_mid_change(p->now.script, p->grace_ends - now);
}

static void call_off_ending(tr_reloader *p)
{
    p->is_ending = false;
    tr_stage_stop_draining(p->now.stage, p->now.stage);
}

static bool rehearse(tr_reloader *p, tr_script_instance *next)
{
    /* One that is over anyway goes first, so that the new top level sees all that `stopmovie` stores. */
    if (p->now.stage->stopping)
        tr_reloader_finish(p);
    tr_host_flush(p->host); /* the new top level may crash the process */
    tr_host_begin_staging(p->host, next->stage);
    p->aside = next->stage;
    run_top_level(p, next->script, !p->now.stage->stopping);
    p->aside = NULL;
    const char *fault = tr_script_failure(next->script);
    if (fault)
        tr_host_show_fault(p->host, fault);
    else if (!p->now.stage->stopping)
        tr_host_keep_places(p->host, next->stage);
    return !fault;
}

static void change_folder(const char *folder)
{
    if (folder && chdir(folder) != 0)
        fprintf(stderr, "troupe: cannot go back to the folder \"%s\"\n", folder);
}

static bool build_aside(tr_reloader *p, tr_script_instance *next)
{
    tr_error err;
    change_folder(p->first_folder);
    if (open_showing(p, next, &err))
        return rehearse(p, next);
    fprintf(stderr, "troupe: %s\n", err.message);
    tr_host_show_fault(p->host, err.message);
    return false;
}

/* `stopmovie` comes only once the new top level has gone well. If both write one variable, the top level is run again
 * on what `stopmovie` left, as an optimistic transaction is after a conflict. */
static bool finish_before(tr_reloader *p, tr_script_instance *next)
{
    tr_reloader_finish(p);
    tr_host_save(p->host);
    if (!tr_script_has_write_conflict(next->script))
        return true;
    tr_used_files_destroy(close_showing(next));
    tr_host_end_staging(p->host);
    return build_aside(p, next);
}

static void swap(tr_reloader *p, const tr_script_instance *next)
{
    tr_script_report_dropped_runs(p->now.script);
    tr_script_recall(next->script);
    tr_host_show_fault(p->host, NULL);
    tr_host_attach(p->host, next->stage);
    tr_stage_stop_draining(p->now.stage, next->stage);
    if (p->move)
        p->move(p->outputs.context, next);
    tr_used_files_destroy(close_showing(&p->now));
    p->now = *next;
    tr_stage_start(p->now.stage);
}

/* Only a further save can mend it: of a file that the attempt read, or of one that the old showing did. */
static void give_up(tr_reloader *p, tr_script_instance *next)
{
    p->failed_files = close_showing(next);
    tr_host_end_staging(p->host);
    tr_used_files_accept(p->now.files);
    call_off_ending(p);
}

bool tr_reloader_renew(tr_reloader *p)
{
    char *folder = realpath(".", NULL);
    tr_used_files_destroy(p->failed_files);
    p->failed_files = NULL;
    p->changes = 0;
    p->is_outdated = p->is_ending = false;
    tr_script_instance next;
    bool ok = build_aside(p, &next) && finish_before(p, &next);
    if (ok) {
        swap(p, &next);
    } else {
        give_up(p, &next);
        change_folder(folder);
    }
    free(folder);
    return ok;
}

static bool has_been_saved(tr_reloader *p, double now)
{
    p->look_due = now + LOOKING_PERIOD;
    /* The top level that is playing may fail too: at the very first, or after a wait. */
    if (!p->failed_files)
        tr_host_show_fault(p->host, tr_script_failure(p->now.script));
    uint64_t changes =
        tr_used_files_changes(p->now.files) + (p->failed_files ? 2 * tr_used_files_changes(p->failed_files) : 0);
    if (changes != p->changes)
        p->changed_at = now;
    p->changes = changes;
    return changes && now >= p->changed_at + SETTLING_TIME;
}

bool tr_reloader_is_outdated(tr_reloader *p, double now)
{
    if (p->script.is_live && now >= p->look_due) {
        bool had_changes = p->changes != 0;
        p->is_outdated = has_been_saved(p, now);
        if (had_changes && !p->changes) /* the files are as they were, so the next save gets a grace of its own */
            call_off_ending(p);
    }
    return p->is_outdated && tr_reloader_may_end(p, now);
}
