/* `troupe host`: runs a script over and over as a shared world. */
#include "base/clock.h"
#include "base/file.h"
#include "cli/home.h"
#include "cli/interrupt.h"
#include "cli/options.h"
#include "host/gateway.h"
#include "script/script.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static const double LONGEST_SAVING_PERIOD = 0.2, SHORTEST_SHOWING = 1;

/* Of frames, before visitors are attended to. */
static const double LONGEST_BATCH = 0.025;

typedef struct {
    tr_stage *stage;
    tr_script *script;
} showing;

typedef struct {
    const tr_options *options;
    char *home, *path, *importer;
    tr_store *store;
    tr_host *host;
    tr_loop *loop;
    showing now;
    double began_at, frame_due, saving_due; /* in real time */
    double frames, seconds;                 /* of all showings together */
    double script_modified_at;
    bool store_was_failing;
} hosting;

/* Beside the script; in the user's data folder if it is bundled or that cannot be written. The caller frees it. */
static char *data_path_for(const hosting *h, tr_error *err)
{
    if (h->options->data)
        return tr_copy_text(h->options->data);
    const char *slash = strrchr(h->path, '/'), *name = slash ? slash + 1 : h->path;
    int stem = (int)strlen(name) - (tr_ends_with_any_case(name, ".tcl") ? 4 : 0);
    bool is_bundled = strcmp(h->path, h->options->subject) != 0;
    char *folder = tr_folder_of(h->path), *path = tr_format("%s/%.*s.world", folder, stem, name);
    if (is_bundled || access(folder, W_OK) != 0) {
        char *full = realpath(h->path, NULL), *worlds = tr_data_folder("worlds", err);
        uint32_t place = full ? (uint32_t)tr_hash_bytes(full, strlen(full)) : 0;
        free(path);
        path = !worlds      ? NULL
               : is_bundled ? tr_format("%s/%.*s.world", worlds, stem, name)
                            : tr_format("%s/%.*s-%08" PRIx32 ".world", worlds, stem, name, place);
        free(full);
        free(worlds);
    }
    free(folder);
    return path;
}

/* Sockets stay alive while the top level loads something; what they bring waits for it. */
static bool while_loading(void *context, const char *location, struct tr_load *load)
{
    tr_loop_run(((hosting *)context)->loop, 0);
    return !tr_was_interrupted();
}

static double modified_at(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9 : 0;
}

static bool prepare_showing(hosting *h, showing *next, tr_error *err)
{
    const tr_options *options = h->options;
    const char *slash = strrchr(h->path, '/');
    char *title = tr_format("%s - Troupe", slash ? slash + 1 : h->path), *library = tr_format("%s/lib", h->home);
    h->script_modified_at = modified_at(h->path);
    next->stage = tr_stage_create(title);
    next->stage->outputs = (tr_outputs){h, .while_loading = while_loading};
    tr_script_options script = {.path = h->path,
                                .library = library,
                                .importer = h->importer,
                                .arguments = options->arguments,
                                .argument_count = options->argument_count,
                                .seed = options->seed,
                                .is_live = true,
                                .is_hosted = true,
                                .is_restricted = !options->trust,
                                .allowed_fetches = options->allowed_fetches};
    next->script = tr_script_open(next->stage, &script, err);
    free(title);
    free(library);
    return next->script != NULL;
}

static void begin_showing(hosting *h)
{
    tr_host_attach(h->host, h->now.stage);
    tr_script_begin(h->now.script);
    tr_stage_start(h->now.stage);
    h->began_at = h->frame_due = tr_real_seconds();
}

static void end_showing(hosting *h)
{
    tr_stage_finish(h->now.stage);
    tr_script_save(h->now.script);
    tr_host_attach(h->host, NULL);
}

static void free_showing(showing *s)
{
    tr_script_close(s->script);
    if (s->stage)
        tr_stage_destroy(s->stage);
}

/* If the script can no longer be read, the world stays as it ended, and people stay in it. */
static void start_afresh(hosting *h)
{
    showing next;
    tr_error err;
    if (!prepare_showing(h, &next, &err)) {
        tr_complain(&err, 0);
        free_showing(&next);
        h->now.stage->stopping = false;
        return;
    }
    end_showing(h);
    next.stage->last_question = h->now.stage->last_question;
    free_showing(&h->now);
    h->now = next;
    begin_showing(h);
}

static bool is_over(const hosting *h)
{
    const tr_options *options = h->options;
    return tr_was_interrupted() || (options->frames >= 0 && h->frames >= options->frames) ||
           (options->duration >= 0 && h->seconds >= options->duration - TR_INSTANT);
}

/* As often as costs next to nothing, since the next frame may hold a handler that takes its whole second. */
static void keep_data(hosting *h)
{
    double now = tr_real_seconds();
    if (now >= h->saving_due) {
        tr_script_save(h->now.script);
        h->saving_due = now + tr_min((tr_real_seconds() - now) * 100, LONGEST_SAVING_PERIOD);
    }
    tr_store_poll(h->store);
    const char *trouble = tr_store_trouble(h->store);
    if ((trouble != NULL) != h->store_was_failing)
        fprintf(stderr, "troupe: changes %s%s\n", trouble ? "cannot be stored: " : "are being stored again",
                trouble ? trouble : "");
    h->store_was_failing = trouble != NULL;
}

/* A script that failed as it began has no way left of starting afresh, so mending it must do that. */
static bool wants_fresh_start(const hosting *h, double now)
{
    const tr_stage *stage = h->now.stage;
    return now >= h->began_at + SHORTEST_SHOWING &&
           (stage->stopping || (stage->exit_status && modified_at(h->path) != h->script_modified_at));
}

static void play_due_frames(hosting *h, double now)
{
    tr_stage *stage = h->now.stage;
    for (int i = 0;
         i < TR_MOST_FRAMES_BEHIND && now >= h->frame_due && tr_real_seconds() < now + LONGEST_BATCH && !is_over(h);
         i++) {
        tr_host_before_frame(h->host);
        if (!stage->stopping)
            tr_stage_step(stage);
        keep_data(h);
        h->frames++;
        h->seconds += 1 / stage->tempo;
        h->frame_due += 1 / stage->tempo;
    }
    h->frame_due = tr_max(h->frame_due, now - (TR_MOST_FRAMES_BEHIND - 1) / stage->tempo);
    if (wants_fresh_start(h, now))
        start_afresh(h);
}

static void serve(hosting *h)
{
    while (!is_over(h)) {
        play_due_frames(h, tr_real_seconds());
        double round_due = tr_host_update(h->host, tr_real_seconds());
        tr_loop_run(h->loop, tr_max(tr_min(round_due, h->frame_due) - tr_real_seconds(), 0));
        if (tr_real_seconds() > h->saving_due + LONGEST_SAVING_PERIOD)
            keep_data(h);
    }
}

static bool open_world(hosting *h, tr_error *err)
{
    const tr_options *options = h->options;
    h->home = tr_find_home(err);
    h->path = h->home ? tr_find_script(h->home, options->subject, err) : NULL;
    char *data = h->path && prepare_showing(h, &h->now, err) ? data_path_for(h, err) : NULL;
    h->store = data ? tr_store_open(data, err) : NULL;
    if (h->store && !options->data)
        fprintf(stderr, "troupe: the world's data is in %s\n", data);
    free(data);
    if (!h->store)
        return false;
    h->host = tr_host_create(
        &(tr_host_options){h->store, h->importer, options->allowed_fetches, options->open, options->new_invitation});
    /* An invitation is handed out only once it will outlast a crash. */
    tr_store_flush(h->store);
    return tr_gateway_open(h->host, h->loop, options->listen ? options->listen : "127.0.0.1:7480", options->certificate,
                           options->key, err);
}

static void announce(const hosting *h)
{
    char *invitation = tr_host_invitation(h->host, false), *admin = tr_host_invitation(h->host, true);
    fprintf(stderr, "troupe: the admin link, which is not for sharing, is %s\n", admin);
    printf("listening on %s\n", invitation);
    fflush(stdout);
    free(invitation);
    free(admin);
}

int tr_host_subcommand(const tr_options *options)
{
    tr_error err;
    if (!options->certificate != !options->key) {
        tr_error_set(&err, TR_USAGE, "--tls-cert and --tls-key go together");
        return tr_complain(&err, TR_SHOW_USAGE);
    }
    tr_catch_interrupt();
    tr_catch_termination();
    signal(SIGXFSZ, SIG_IGN);
    hosting h = {options, .importer = tr_find_importer(), .loop = tr_loop_create()};
    bool is_open = open_world(&h, &err);
    int status = is_open ? 0 : tr_complain(&err, TR_EXIT_FAULT);
    if (is_open) {
        begin_showing(&h);
        status = h.now.stage->exit_status & 255;
        if (status == 0) {
            announce(&h);
            serve(&h);
        }
        end_showing(&h);
    }
    free_showing(&h.now);
    tr_host_destroy(h.host);
    if (h.store && !tr_store_close(h.store, &err))
        status = tr_complain(&err, TR_EXIT_FAULT);
    tr_loop_destroy(h.loop);
    tr_script_shut_down();
    free(h.home);
    free(h.path);
    free(h.importer);
    return status;
}
