/* `troupe host`: runs a script over and over as a shared world. */
#include "app/launch_options.h"
#include "app/loops.h"
#include "app/qr_code.h"
#include "app/reloader.h"
#include "app/shell.h"
#include "app/supervisor.h"
#include "base/clock.h"
#include "base/file.h"
#include "net/socket/listener.h"
#include "platform/linux/home.h"
#include "platform/linux/interrupt.h"
#include "server/delivery.h"
#include "server/gateway.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

static const double SHORTEST_RESTART_PERIOD = 1;

/* Seconds spent on overdue frames, before visitors are attended to. */
static const double LONGEST_BATCH = 0.025;

typedef struct {
    const tr_launch_options *options;
    tr_script_paths paths;
    int listener;
    tr_supervised *shared;
    tr_store *store;
    tr_host *host;
    tr_recorder *recorder; /* or NULL */
    tr_loop *loop;
    tr_gateway gateway;
    tr_reloader reloader;
    tr_shell shell;
    double began_at, frame_due; /* in real time */
    bool store_was_failing;
    bool is_on_terminal; /* noted before the shell takes the terminal over */
} hosting;

/* Beside the script; in the user's data folder if it is bundled or that cannot be written. The caller frees it. */
static char *data_path_for(const hosting *h, tr_error *err)
{
    if (h->options->data)
        return tr_copy_text(h->options->data);
    const char *script = h->paths.script, *slash = strrchr(script, '/'), *name = slash ? slash + 1 : script;
    int stem = (int)strlen(name) - (tr_ends_with_any_case(name, ".tcl") ? 4 : 0);
    bool is_bundled = strcmp(script, h->options->subject) != 0;
    char *folder = tr_folder_of(script), *path = tr_format("%s/%.*s.world", folder, stem, name);
    if (is_bundled || access(folder, W_OK) != 0) {
        char *full = realpath(script, NULL), *worlds = tr_data_folder("worlds", err);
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
static bool while_loading(void *context, const char *location, const tr_download_progress *download)
{
    hosting *h = context;
    tr_beat(&h->shared->heartbeat);
    tr_loop_run(h->loop, 0);
    return !tr_was_interrupted();
}

/* If that fails, the world goes on as it was, and people stay in it. */
static void start_afresh(hosting *h)
{
    bool had_finished = h->reloader.now.has_finished;
    tr_record_check(h->recorder);
    if (tr_reloader_renew(&h->reloader))
        tr_record_start(h->recorder);
    else
        h->reloader.now.stage->stopping = false;
    if (h->reloader.now.has_finished && !had_finished)
        tr_record_stop(h->recorder);
    h->began_at = h->frame_due = tr_real_seconds();
}

static bool is_over(hosting *h)
{
    const tr_launch_options *options = h->options;
    return (tr_was_interrupted() && tr_reloader_may_end(&h->reloader, tr_real_seconds())) ||
           (options->frames >= 0 && h->shared->frames >= options->frames) ||
           (options->duration >= 0 && h->shared->seconds >= options->duration - TR_INSTANT);
}

/* After each frame, since the next may hold a handler that takes its whole second. */
static void keep_data(hosting *h)
{
    tr_host_save(h->host);
    tr_store_poll(h->store);
}

static void report_trouble(hosting *h)
{
    const char *trouble = tr_store_trouble(h->store);
    if ((trouble != NULL) != h->store_was_failing)
        fprintf(stderr, "troupe: changes %s%s\n", trouble ? "cannot be stored: " : "are being stored again",
                trouble ? trouble : "");
    h->store_was_failing = trouble != NULL;
}

static bool has_stopped(hosting *h, double now)
{
    return h->reloader.now.stage->stopping && tr_reloader_may_end(&h->reloader, now);
}

static void play_due_frames(hosting *h, double now)
{
    tr_stage *stage = h->reloader.now.stage;
    for (int i = 0;
         i < TR_MOST_FRAMES_BEHIND && now >= h->frame_due && tr_real_seconds() < now + LONGEST_BATCH && !is_over(h);
         i++) {
        tr_host_before_frame(h->host);
        if (!has_stopped(h, now))
            tr_stage_step(stage);
        tr_record_frame(h->recorder);
        keep_data(h);
        h->shared->frames++;
        h->shared->seconds += 1 / stage->tempo;
        h->frame_due += 1 / stage->tempo;
    }
    h->frame_due = tr_max(h->frame_due, now - (TR_MOST_FRAMES_BEHIND - 1) / stage->tempo);
    bool is_outdated = tr_reloader_is_outdated(&h->reloader, now);
    if (is_outdated) {
        h->shared->heartbeat.disabled_count = 0;
        h->shared->reloads++;
    }
    if (is_outdated || (has_stopped(h, now) && now >= h->began_at + SHORTEST_RESTART_PERIOD))
        start_afresh(h);
}

static void type(void *context, const char *command)
{
    hosting *h = context;
    if (tr_prompt_run(h->reloader.now.script, command))
        tr_record_typed(h->recorder, command);
}

static bool open_shell(hosting *h, tr_error *err)
{
    h->shell = (tr_shell){&h->reloader, .reads_input = true, .owner = h, .type = type};
    return !h->options->shell || tr_shell_open(&h->shell, err);
}

static void serve(hosting *h)
{
    while (!is_over(h)) {
        tr_beat(&h->shared->heartbeat);
        if (tr_take_hang_up())
            tr_gateway_reload_certificate(&h->gateway);
        if (h->options->shell)
            tr_shell_attend(&h->shell);
        play_due_frames(h, tr_real_seconds());
        double tick_due = tr_host_update(h->host, tr_real_seconds());
        report_trouble(h);
        tr_loop_run(h->loop, tr_max(tr_min(tick_due, h->frame_due) - tr_real_seconds(), 0));
    }
}

static bool open_script(hosting *h, tr_error *err)
{
    tr_script_options script = tr_launch_script_options(&h->paths, h->options);
    script.is_live = script.is_hosted = true;
    script.heartbeat = &h->shared->heartbeat;
    script.is_restricted = !h->options->trust;
    h->reloader = (tr_reloader){script, .outputs = {h, .while_loading = while_loading}};
    return tr_reloader_open(&h->reloader, err);
}

static const char *address_of(const tr_launch_options *options)
{
    return options->listen ? options->listen : "127.0.0.1:7480";
}

static bool open_gateway(hosting *h, tr_error *err)
{
    const tr_launch_options *options = h->options;
    char *viewer = tr_find_web_viewer();
    tr_gateway_options gateway = {address_of(options), options->certificate, options->key, viewer, &h->listener};
    bool ok = tr_gateway_open(&h->gateway, h->host, h->loop, &gateway, err);
    free(viewer);
    return ok;
}

static bool open_world(hosting *h, tr_error *err)
{
    const tr_launch_options *options = h->options;
    char *data = open_script(h, err) ? data_path_for(h, err) : NULL;
    h->store = data ? tr_store_open(data, err) : NULL;
    if (h->store && !options->data && !h->shared->has_served)
        fprintf(stderr, "troupe: the world's data is in %s\n", data);
    free(data);
    if (!h->store || !tr_open_requested_recorder(&h->paths, options, TR_PLAYED_ON_HOST, &h->recorder, err))
        return false;
    h->host = h->reloader.host = tr_host_create(&(tr_host_options){
        h->store, h->paths.importer, options->allowed_fetches, options->open,
        options->new_invitation && !h->shared->has_served, .recorder = h->recorder, .reseeds = !options->has_seed});
    /* An invitation is handed out only once it will outlast a crash. */
    tr_store_flush(h->store);
    return open_gateway(h, err);
}

static void show_qr_code(const hosting *h, const char *invitation)
{
    tr_print_qr_code(stderr, invitation);
    if (!h->options->listen)
        fputs("troupe: only this machine can join; --listen 0.0.0.0:7480 lets others in\n", stderr);
}

static void announce(const hosting *h)
{
    char *invitation = tr_host_invitation(h->host, false), *admin = tr_host_invitation(h->host, true);
    fprintf(stderr, "troupe: the admin link, which is not for sharing, is %s\n", admin);
    printf("listening on %s\n", invitation);
    fflush(stdout);
    if (h->is_on_terminal)
        show_qr_code(h, invitation);
    free(invitation);
    free(admin);
}

static int perform(hosting *h)
{
    tr_reloader *reloader = &h->reloader;
    tr_host_attach(h->host, reloader->now.stage);
    tr_reloader_begin(reloader);
    tr_record_start(h->recorder);
    h->began_at = h->frame_due = tr_real_seconds();
    int status = reloader->now.stage->exit_status & 255;
    if (status == 0) {
        if (!h->shared->has_served)
            announce(h);
        h->shared->has_served = true;
        serve(h);
        h->shared->is_over = true;
    }
    tr_record_check(h->recorder);
    tr_reloader_end(reloader);
    tr_host_attach(h->host, NULL);
    return status;
}

static int run_world(void *context, tr_supervised *shared)
{
    hosting *h = context;
    tr_error err;
    tr_catch_host_signals();
    h->shared = shared;
    h->loop = tr_loop_create();
    int status = open_world(h, &err) && open_shell(h, &err) ? perform(h) : tr_complain(&err, TR_EXIT_FAULT);
    tr_shell_close(&h->shell);
    tr_reloader_close(&h->reloader);
    tr_host_destroy(h->host);
    if (h->store && !tr_store_close(h->store, &err))
        status = tr_complain(&err, TR_EXIT_FAULT);
    if (!tr_recorder_close(h->recorder, &err))
        status = tr_complain(&err, TR_EXIT_FAULT);
    tr_loop_destroy(h->loop);
    tr_gateway_free(&h->gateway);
    tr_script_shut_down();
    return status;
}

int tr_host_world(const tr_launch_options *options)
{
    tr_error err;
    signal(SIGXFSZ, SIG_IGN);
    hosting h = {options, .is_on_terminal = isatty(STDOUT_FILENO) && isatty(STDERR_FILENO)};
    h.listener = tr_script_paths_find(&h.paths, options->subject, &err) ? tr_listen(address_of(options), &err) : -1;
    int status = h.listener < 0 ? tr_complain(&err, TR_EXIT_FAULT)
                                : tr_supervise(&(tr_supervisor_options){
                                      h.paths.script, h.listener, options->key != NULL, options->shell, run_world, &h});
    tr_script_paths_free(&h.paths);
    return status;
}
