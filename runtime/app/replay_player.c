/* Drives a movie from a recording, and checks that it comes out the same. */
#include "app/movie.h"
#include "base/file.h"
#include "scene/blend.h"
#include "scene/components/name.h"
#include "scene/node.h"
#include "script/prompt.h"
#include "stage/checksum.h"

#include <inttypes.h>

/* A visitor's heading reaches the host only now and then, so their view closes this share of the gap each frame. */
static const double TURNING = 0.25;

/* A run that the author stopped is given this many time checks. */
enum { CHECKS_BEFORE_STOP = 20 };

static void ignore_answer(void *context, const char *text, bool has_failed)
{
}

static void ignore_fault(void *context, const char *text)
{
}

static bool wants_stop(void *context)
{
    tr_replay_player *r = context;
    if (!r->is_interrupted || ++r->busy_checks < CHECKS_BEFORE_STOP)
        return false;
    r->busy_checks = 0;
    return true;
}

static bool read_recording(tr_movie *movie, tr_error *err)
{
    const char *path = movie->options->replay;
    tr_buffer bytes = {0};
    if (tr_read_file(path, (size_t)TR_LARGEST_RECORDING_MB << 20, &bytes, err))
        movie->playback.replay = tr_replay_create(
            path, bytes.items, bytes.count, tr_script_fingerprint(movie->paths.script), movie->paths.importer, err);
    free(bytes.items);
    return movie->playback.replay != NULL;
}

bool tr_replay_player_open(tr_movie *movie, tr_script_options *script, tr_error *err)
{
    const tr_launch_options *options = movie->options;
    if (!read_recording(movie, err))
        return false;
    const tr_replay_facts *facts = tr_replay_facts_of(movie->playback.replay);
    if (facts->first_typed_line && !options->trust)
        return tr_fail(err, TR_FILE,
                       "%s:%zu: this recording holds typed commands, which could do anything that you can; read its "
                       "`typed` lines, and give --trust to run them",
                       options->replay, facts->first_typed_line);
    if (facts->is_partial)
        fprintf(stderr,
                "troupe: the script was edited while \"%s\" was recorded, so only the part from line %zu to the next "
                "edit is replayed\n",
                options->replay, tr_replay_line_number(movie->playback.replay));
    if (options->data)
        fputs("troupe: a replay has its data in the recording, so the --data file is left alone\n", stderr);
    movie->playback.listener = (tr_prompt_listener){&movie->playback, ignore_answer, ignore_fault, wants_stop};
    script->listener = facts->has_interruptions ? &movie->playback.listener : NULL;
    script->is_live = facts->mode != TR_PLAYED_HEADLESS;
    script->has_window = facts->mode == TR_PLAYED_IN_WINDOW;
    script->is_hosted = facts->mode == TR_PLAYED_ON_HOST;
    script->is_restricted = script->is_hosted && !options->trust;
    script->seed = options->seed ? options->seed : facts->seed;
    if (!options->arguments) {
        script->arguments = facts->arguments.items;
        script->argument_count = (int)facts->arguments.count;
    }
    return true;
}

static void send_nowhere(void *context, const void *bytes, size_t size, bool binary)
{
}

static size_t no_backlog(void *context)
{
    return 0;
}

void tr_replay_player_open_screen(tr_movie *movie)
{
    tr_visitor_link link = {NULL, send_nowhere, no_backlog, .world = movie->stage->world};
    movie->screen = tr_screen_create(tr_visitor_create(&link, &(tr_credentials){0}), movie->options->quality);
    movie->playback.viewer = movie->reloader.script.is_hosted ? 0 : TR_LOCAL_USER;
    tr_replay_attach(movie->playback.replay, movie->stage);
}

void tr_replay_player_close_screen(tr_movie *movie)
{
    tr_visitor_destroy(movie->screen.visitor);
    movie->screen.visitor = NULL;
    free(movie->playback.interpolations.items);
}

static tr_node camera_named(const tr_movie *movie)
{
    const tr_world *world = movie->stage->world;
    tr_node node = tr_find_path(world, movie->options->camera, NULL);
    return node && tr_node_kind(world, node) == TR_CAMERA ? node : TR_WORLD;
}

static void choose_view(tr_movie *movie)
{
    tr_replay_player *r = &movie->playback;
    const char *name = movie->options->camera;
    r->uses_camera = camera_named(movie);
    r->viewer = r->uses_camera ? r->viewer : tr_replay_user_named(r->replay, name);
    r->has_failed |=
        !r->uses_camera && !r->viewer &&
        !tr_fail(&r->failure, TR_OBJECT,
                 "--camera: \"%s\" is neither a camera that the script has when it starts, nor a user in %s", name,
                 movie->options->replay);
}

static void take_view(tr_viewpoint *viewpoint, const tr_input_event *event)
{
    if (event->kind == TR_INPUT_EVENT_HEADING) {
        viewpoint->yaw += TURNING * remainder(event->heading - viewpoint->yaw, 360);
        return;
    }
    const tr_recorded_view *view = &event->view;
    viewpoint->yaw = view->yaw;
    viewpoint->pitch = view->pitch;
    viewpoint->distance = view->distance;
    viewpoint->first_person = view->first_person;
    viewpoint->over_shoulder = view->over_shoulder;
    viewpoint->orbit = (tr_orbit){view->orbit.yaw, view->orbit.pitch, view->orbit.zoom, view->orbit.pivot};
}

static void dress_avatars(tr_movie *movie)
{
    bool is_hosted = movie->reloader.script.is_hosted;
    /* A host dresses none, and with none dressed every handle is as it was there. */
    if (is_hosted && movie->options->headless && !movie->options->draw)
        return;
    if (is_hosted)
        tr_walker_interpolations_update(&movie->playback.interpolations, movie->stage);
    tr_walker_interpolations_show(&movie->playback.interpolations, movie->stage->world);
    tr_screen_follow(&movie->screen);
    tr_blend_end(movie->stage->world);
}

static void follow(tr_movie *movie)
{
    tr_replay_player *r = &movie->playback;
    const tr_stage *stage = movie->stage;
    tr_viewpoint *viewpoint = &movie->screen.viewpoint;
    const tr_user *user = tr_stage_user(stage, r->viewer);
    tr_node camera = r->uses_camera ? camera_named(movie) : user ? tr_user_camera(stage, user) : TR_WORLD;
    /* To a view, user 0 is one who sees what is for anybody; the local user is nobody on a host. */
    tr_visitor_look_on(movie->screen.visitor, r->viewer ? r->viewer : TR_LOCAL_USER, user ? user->avatar : TR_WORLD,
                       camera, user && !camera && !r->uses_camera);
    viewpoint->keeps_camera = !movie->reloader.script.is_live && stage->script_directs_camera;
    bool turns = !r->uses_camera && (r->view_is_new || r->view.kind == TR_INPUT_EVENT_HEADING);
    if (turns)
        take_view(viewpoint, &r->view);
    if (user && user->options.view != TR_ANY_PERSON)
        viewpoint->first_person = user->options.view == TR_FIRST_PERSON;
    dress_avatars(movie);
    /* Following turns a view that has only just found its avatar. */
    if (turns && r->view.kind == TR_INPUT_EVENT_VIEW)
        take_view(viewpoint, &r->view);
    r->view_is_new = false;
}

static void report_difference(tr_movie *movie, const char *what)
{
    tr_replay_player *r = &movie->playback;
    tr_error_set(&r->failure, TR_FILE, "%s:%zu: the replay differs from the recording at frame %" PRIu64,
                 movie->options->replay, tr_replay_line_number(r->replay), movie->stage->frame);
    if (r->agreed_frame < movie->stage->frame)
        tr_error_append(&r->failure, " (they agreed at frame %" PRIu64 ")", r->agreed_frame);
    tr_error_append(&r->failure, ": %s", what);
    r->has_failed = movie->options->headless;
    if (!r->has_failed)
        tr_complain(&r->failure, 0);
}

static void check(tr_movie *movie, const tr_checksum *recorded)
{
    tr_replay_player *r = &movie->playback;
    if (r->state_differs)
        return;
    tr_checksum checksum = tr_world_checksum(movie->stage->world);
    r->state_differs = checksum.story != recorded->story || checksum.objects != recorded->objects;
    char *count = tr_format("it has %" PRIu32 " objects, not %" PRIu32, checksum.objects, recorded->objects);
    if (r->state_differs)
        report_difference(movie, checksum.objects != recorded->objects ? count : "an object is not as it was");
    else if (checksum.looks != recorded->looks && !r->appearance_differs)
        report_difference(movie, "only in colours, cameras, lights or sounds");
    free(count);
    r->appearance_differs |= checksum.looks != recorded->looks;
    r->agreed_frame = movie->stage->frame;
}

static void begin_script(tr_movie *movie)
{
    if (!movie->playback.has_begun)
        tr_script_begin(movie->script);
    movie->playback.has_begun = true;
}

static void obey(tr_movie *movie, const tr_input_event *input_event)
{
    tr_replay_player *r = &movie->playback;
    if (input_event->kind == TR_INPUT_EVENT_TOP_LEVEL) {
        begin_script(movie);
    } else if (input_event->kind == TR_INPUT_EVENT_START) {
        begin_script(movie);
        tr_script_recall(movie->script);
        tr_stage_start(movie->stage);
        r->is_interrupted = false;
        if (movie->options->camera && !movie->frames_before)
            choose_view(movie);
    } else if (input_event->kind == TR_INPUT_EVENT_STOP) {
        tr_reloader_finish(&movie->reloader);
    } else if (input_event->kind == TR_INPUT_EVENT_INTERRUPT) {
        r->is_interrupted = true;
        r->busy_checks = 0;
    } else if (input_event->kind == TR_INPUT_EVENT_CHECK) {
        check(movie, &input_event->checksum);
    } else if (input_event->kind == TR_INPUT_EVENT_TYPED && movie->options->trust) {
        tr_prompt_run(movie->script, input_event->text.bytes);
    } else if (input_event->kind == TR_INPUT_EVENT_VIEW ||
               (input_event->kind == TR_INPUT_EVENT_HEADING && input_event->user == r->viewer)) {
        r->view = *input_event;
        r->view_is_new = true;
    }
}

/* Everything up to the next frame, since walkers were moved before this one was drawn. */
static void catch_up(tr_movie *movie)
{
    tr_replay_player *r = &movie->playback;
    while (!r->has_failed) {
        r->next = tr_replay_next(r->replay);
        if (r->next->kind == TR_INPUT_EVENT_FRAME || r->next->kind == TR_INPUT_EVENT_SCRIPT ||
            r->next->kind == TR_INPUT_EVENT_END)
            break;
        obey(movie, r->next);
    }
    follow(movie);
}

void tr_replay_player_start(tr_movie *movie)
{
    movie->playback.has_begun = false;
    movie->playback.agreed_frame = 0;
    catch_up(movie);
}

static void start_afresh(tr_movie *movie)
{
    tr_replay_player *r = &movie->playback;
    r->has_failed = !tr_movie_start_afresh(movie, &r->failure);
    if (r->has_failed)
        return;
    r->view = (tr_input_event){0};
    r->interpolations.count = 0;
    tr_replay_attach(r->replay, movie->stage);
    tr_replay_player_start(movie);
}

void tr_replay_player_step(tr_movie *movie)
{
    if (movie->playback.next->kind == TR_INPUT_EVENT_SCRIPT) {
        start_afresh(movie);
        return;
    }
    tr_stage_step(movie->stage);
    movie->playback.is_interrupted = false;
    catch_up(movie);
}

bool tr_replay_player_is_over(const tr_replay_player *r)
{
    return r->has_failed || (r->next && r->next->kind == TR_INPUT_EVENT_END);
}
