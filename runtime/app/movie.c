/* Opens, steps, draws and closes a movie that runs alone or is replayed. */
#include "app/movie.h"

#include "app/film/capture.h"
#include "base/clock.h"
#include "platform/linux/interrupt.h"
#include "scene/blend.h"
#include "script/prompt.h"

#include <unistd.h>

/* At `--quality best`. A picture of a film is seen too briefly to need as many as a still. */
enum { STILL_SAMPLES = 36, FILM_SAMPLES = 18 };

static int samples_for(const tr_movie *movie)
{
    return movie->options->quality != TR_QUALITY_BEST ? 1 : movie->shutter > 0 ? FILM_SAMPLES : STILL_SAMPLES;
}

/* Nobody looks at the stage of a reload in progress, so it is seen through its own camera. */
static bool capture_staged(tr_movie *movie, const tr_stage *stage, const char *path, tr_error *err)
{
    const tr_screen *screen = &movie->screen;
    tr_shot shot = {tr_view_of(stage->world), stage->window.width, stage->window.height, screen->auto_quality.quality};
    for (shot.sample_count = samples_for(movie); shot.sample < shot.sample_count; shot.sample++)
        if (!tr_renderer_draw(screen->renderer, stage->world, &shot, &(tr_render_counts){0}, err))
            return false;
    return tr_save_picture(screen->renderer, shot.width, shot.height, path, err);
}

static bool capture(void *context, const char *path, tr_error *err)
{
    tr_movie *movie = context;
    const tr_stage *staged = movie->reloader.staged;
    /* The script is in the middle of a frame, whose motion is not yet known. */
    double shutter = movie->shutter;
    movie->shutter = 0;
    bool ok = staged ? capture_staged(movie, staged, path, err) : tr_movie_save(movie, 1, path, err);
    movie->shutter = shutter;
    return ok;
}

/* The window shows what has been built so far, and can be moved, resized or closed. */
static void keep_window_alive(tr_movie *movie)
{
    tr_error ignored; /* the movie's own drawing will meet it again */
    if (!tr_movie_draw(movie, 1, &ignored))
        return;
    tr_renderer_present(movie->screen.renderer);
    tr_window_swap(movie->screen.window);
    tr_window_wait(movie->screen.window, 0);
    for (tr_input input; tr_window_next_input(movie->screen.window, &input);)
        movie->stage->stopping |= input.type == TR_INPUT_CLOSE;
}

static bool while_loading(void *context, const char *location, const tr_download_progress *download)
{
    tr_movie *movie = context;
    bool was_stopping = movie->stage->stopping;
    if (tr_progress_update(&movie->progress, location, download) && movie->in_window)
        keep_window_alive(movie);
    return !tr_was_interrupted() && movie->stage->stopping == was_stopping;
}

static void note_caption(void *context, const char *text, double start, double end)
{
    tr_movie *movie = context;
    if (movie->subtitles)
        tr_subtitles_add(movie->subtitles, text, movie->seconds_before + start, movie->seconds_before + end);
}

/* The window keeps the size that the user gave it, unless the script now asks for another. */
static void move_to(void *context, const tr_script_instance *next)
{
    tr_movie *movie = context;
    tr_stage_frame *frame = &next->stage->window;
    if (frame->width == movie->scripted_width && frame->height == movie->scripted_height) {
        frame->width = movie->stage->window.width;
        frame->height = movie->stage->window.height;
    } else {
        movie->scripted_width = frame->width;
        movie->scripted_height = frame->height;
    }
    movie->stage = next->stage;
    movie->script = next->script;
    tr_screen_move(&movie->screen, next->stage->world);
}

static bool open_script(tr_movie *movie, tr_error *err)
{
    const tr_launch_options *options = movie->options;
    movie->reloader = (tr_reloader){tr_launch_script_options(&movie->paths, options), options->width, options->height,
                                    .outputs = {movie, capture, while_loading, note_caption}, .move = move_to};
    movie->reloader.script.is_live = movie->in_window || options->shell;
    movie->reloader.script.has_window = movie->in_window;
    if (options->replay && !tr_replay_player_open(movie, &movie->reloader.script, err))
        return false;
    bool ok = tr_reloader_open(&movie->reloader, err);
    movie->stage = movie->reloader.now.stage;
    movie->script = movie->reloader.now.script;
    return ok;
}

static bool admit_user(tr_movie *movie, tr_error *err)
{
    if (movie->playback.replay) {
        tr_replay_player_open_screen(movie);
        return true;
    }
    bool is_live = movie->reloader.script.is_live;
    const tr_launch_options *options = movie->options;
    /* Filming a world leaves it as it was. */
    tr_store *store =
        options->data && options->output ? tr_store_open_copy(options->data, err) : tr_store_open(options->data, err);
    if (!store)
        return false;
    tr_play_mode mode = movie->in_window ? TR_PLAYED_IN_WINDOW : is_live ? TR_PLAYED_IN_SHELL : TR_PLAYED_HEADLESS;
    if (!tr_open_requested_recorder(&movie->paths, options, mode, &movie->recorder, err)) {
        tr_store_close(store, &(tr_error){0});
        return false;
    }
    movie->session = tr_local_session_open(movie->stage, store, is_live, movie->recorder);
    movie->reloader.host = tr_local_session_host(movie->session);
    movie->screen = tr_screen_create(tr_local_session_visitor(movie->session), movie->options->quality);
    return true;
}

bool tr_movie_open(tr_movie *movie, const tr_launch_options *options, bool in_window, tr_error *err)
{
    *movie = (tr_movie){.options = options, .in_window = in_window};
    bool ok = tr_script_paths_find(&movie->paths, options->subject, err) &&
              (!in_window || tr_check_display(NULL, err)) && open_script(movie, err) && admit_user(movie, err);
    tr_catch_interrupt();
    return ok;
}

static void record_view(tr_movie *movie)
{
    const tr_viewpoint *v = &movie->screen.viewpoint;
    tr_record_event(movie->recorder, &(tr_input_event){TR_INPUT_EVENT_VIEW, .view = {v->yaw,
                                                                                     v->pitch,
                                                                                     v->distance,
                                                                                     v->first_person,
                                                                                     v->over_shoulder,
                                                                                     {v->orbit.yaw, v->orbit.pitch,
                                                                                      v->orbit.zoom, v->orbit.pivot}}});
}

/* A walker is shown only the builds nearby. The picture's corners reach further than its far plane's middle. */
static void show_builds_in_view(tr_movie *movie)
{
    tr_view view = tr_screen_view(&movie->screen);
    tr_host_show_builds_around(tr_local_session_host(movie->session), view.eye,
                               movie->has_free_camera ? INFINITY : 2 * view.far);
}

static void attend_to_user(tr_movie *movie)
{
    tr_local_session_update(movie->session);
    movie->screen.viewpoint.keeps_camera = !movie->in_window && movie->stage->script_directs_camera;
    tr_screen_follow(&movie->screen);
    record_view(movie);
    if (movie->options->data && movie->options->output)
        show_builds_in_view(movie);
}

void tr_movie_start(tr_movie *movie)
{
    if (movie->playback.replay) {
        tr_replay_player_start(movie);
    } else {
        tr_reloader_begin(&movie->reloader);
        tr_record_start(movie->recorder);
        attend_to_user(movie);
    }
    movie->scripted_width = movie->stage->window.width;
    movie->scripted_height = movie->stage->window.height;
}

bool tr_movie_reload_if_saved(tr_movie *movie)
{
    if (movie->playback.replay || !tr_reloader_is_outdated(&movie->reloader, tr_real_seconds()))
        return false;
    tr_record_check(movie->recorder);
    if (!tr_reloader_renew(&movie->reloader))
        return false;
    tr_record_start(movie->recorder);
    attend_to_user(movie);
    return true;
}

bool tr_movie_start_afresh(tr_movie *movie, tr_error *err)
{
    tr_reloader *now = &movie->reloader, next = {now->script, now->width, now->height, now->outputs};
    tr_reloader_finish(now);
    if (now->first_folder && chdir(now->first_folder) != 0)
        return tr_fail(err, TR_FILE, "cannot go back to the folder \"%s\"", now->first_folder);
    if (!tr_reloader_open(&next, err)) {
        tr_reloader_close(&next);
        return false;
    }
    movie->frames_before += (double)movie->stage->frame;
    movie->seconds_before += movie->stage->time;
    next.now.stage->window.width = movie->stage->window.width;
    next.now.stage->window.height = movie->stage->window.height;
    movie->stage = next.now.stage;
    movie->script = next.now.script;
    tr_screen_move(&movie->screen, movie->stage->world);
    tr_reloader_close(now);
    *now = next;
    return true;
}

static void note_drawing(tr_movie *movie)
{
    const tr_render_counts *counts = &movie->screen.counts;
    movie->stage->last_drawing = (tr_drawing_counts){counts->visible, counts->draws, counts->triangles};
}

void tr_movie_step(tr_movie *movie)
{
    note_drawing(movie);
    if (movie->playback.replay) {
        tr_replay_player_step(movie);
        return;
    }
    tr_stage_step(movie->stage);
    tr_record_frame(movie->recorder);
    attend_to_user(movie);
}

void tr_movie_type(tr_movie *movie, const char *command)
{
    if (tr_prompt_run(movie->script, command))
        tr_record_typed(movie->recorder, command);
}

double tr_movie_time(const tr_movie *movie)
{
    return movie->seconds_before + movie->stage->time;
}

bool tr_movie_is_idle(const tr_movie *movie)
{
    return !movie->playback.replay && tr_stage_is_idle(movie->stage);
}

bool tr_movie_is_over(const tr_movie *movie)
{
    const tr_launch_options *options = movie->options;
    const tr_stage *stage = movie->stage;
    /* A host's script that has stopped starts afresh, so only its recording says when it is over. */
    bool has_ended = movie->reloader.script.is_hosted ? stage->halted : tr_stage_is_over(stage);
    return tr_was_interrupted() || has_ended || tr_replay_player_is_over(&movie->playback) ||
           (options->frames >= 0 && movie->frames_before + (double)stage->frame >= options->frames) ||
           (options->duration >= 0 && tr_movie_time(movie) >= options->duration - TR_INSTANT);
}

bool tr_movie_open_display(tr_movie *movie, tr_error *err)
{
    const tr_stage_frame *frame = &movie->stage->window;
    return tr_screen_open(&movie->screen, frame->width, frame->height, movie->in_window ? frame->title : NULL, err);
}

static bool draw_once(tr_movie *movie, double share, int width, int height, tr_error *err)
{
    if (!tr_movie_open_display(movie, err))
        return false;
    tr_world *world = movie->stage->world;
    tr_blend_begin(world, share);
    tr_walker_interpolations_show(&movie->playback.interpolations, world);
    tr_view view = tr_screen_view(&movie->screen);
    bool ok = tr_screen_draw(&movie->screen, &view, width, height, NULL, err);
    tr_blend_end(world);
    note_drawing(movie);
    return ok;
}

bool tr_movie_draw(tr_movie *movie, double share, tr_error *err)
{
    return draw_once(movie, share, movie->stage->window.width, movie->stage->window.height, err);
}

/* The shutter closes at the picture's moment. Where it opened before the last frame began, that frame's motion is
 * extrapolated back, so the script takes no extra steps and no picture holds both sides of a cut. */
bool tr_movie_draw_at_size(tr_movie *movie, double share, int width, int height, tr_error *err)
{
    tr_screen *screen = &movie->screen;
    const tr_stage *stage = movie->stage;
    double open_frames = tr_clamp(stage->time / stage->dt - (1 - share), 0, movie->shutter / stage->dt);
    int count = screen->sample_count = samples_for(movie);
    bool ok = true;
    for (screen->sample = 0; ok && screen->sample < count; screen->sample++)
        ok = draw_once(movie, share - open_frames * (count - 1 - screen->sample) / count, width, height, err);
    screen->sample = screen->sample_count = 0;
    return ok;
}

bool tr_movie_save(tr_movie *movie, double share, const char *path, tr_error *err)
{
    const tr_stage_frame *frame = &movie->stage->window;
    return tr_movie_draw_at_size(movie, share, frame->width, frame->height, err) &&
           tr_save_picture(movie->screen.renderer, frame->width, frame->height, path, err);
}

/* Nobody is watching any more, so these frames take no real time. */
static void play_out_changes(tr_movie *movie)
{
    const tr_stage *stage = movie->stage;
    for (double end = stage->time + TR_GRACE_SECONDS;
         stage->time < end && tr_script_is_mid_change(movie->script, end - stage->time);)
        tr_movie_step(movie);
}

/* False if the data file or the recording could not be brought up to date. */
static bool finish(tr_movie *movie, bool ran_well, tr_error *err)
{
    bool keeps_data = movie->session && movie->options->data && !movie->options->output;
    if (ran_well && keeps_data && movie->reloader.script.is_live)
        play_out_changes(movie);
    tr_record_check(movie->recorder);
    if (ran_well && keeps_data)
        tr_reloader_end(&movie->reloader);
    else if (ran_well)
        tr_reloader_finish(&movie->reloader);
    else if (keeps_data)
        tr_script_save(movie->script);
    if (movie->playback.replay)
        tr_replay_player_close_screen(movie);
    tr_screen_close(&movie->screen);
    bool is_stored = tr_local_session_close(movie->session, err);
    return tr_recorder_close(movie->recorder, err) && is_stored;
}

int tr_movie_close(tr_movie *movie, const tr_error *failure)
{
    tr_error unsaved;
    if (!failure && movie->playback.has_failed)
        failure = &movie->playback.failure;
    bool is_saved = finish(movie, !failure, &unsaved);
    int status = failure ? tr_complain(failure, TR_EXIT_FAULT) : movie->stage->exit_status & 255;
    if (!is_saved)
        status = tr_complain(&unsaved, status ? status : TR_EXIT_FAULT);
    if (!movie->in_window && status == 0)
        status = tr_interrupted_status();
    tr_reloader_close(&movie->reloader);
    if (movie->stage)
        tr_script_shut_down();
    tr_replay_destroy(movie->playback.replay);
    tr_script_paths_free(&movie->paths);
    return status;
}

bool tr_movie_has_next_frame(const tr_movie *movie)
{
    bool has_length = movie->options->frames >= 0 || movie->options->duration >= 0;
    return !tr_movie_is_over(movie) && (has_length || movie->stage->frame == 0 || !tr_movie_is_idle(movie));
}
