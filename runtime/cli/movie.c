#include "cli/movie.h"

#include "base/clock.h"
#include "cli/interrupt.h"
#include "desktop/capture.h"
#include "scene/blend.h"

/* Nobody looks at a stage that is being built aside, so it is seen through its own camera. */
static bool capture_aside(tr_screen *screen, const tr_stage *stage, const char *path, tr_error *err)
{
    tr_shot shot = {tr_view_of(stage->world), stage->window.width, stage->window.height, screen->quality};
    return tr_renderer_draw(screen->renderer, stage->world, &shot, &(tr_render_counts){0}, err) &&
           tr_save_picture(screen->renderer, shot.width, shot.height, path, err);
}

static bool capture(void *context, const char *path, tr_error *err)
{
    tr_movie *movie = context;
    const tr_stage *aside = movie->production.aside;
    return aside ? capture_aside(&movie->screen, aside, path, err) : tr_movie_save(movie, 1, path, err);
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

static bool while_loading(void *context, const char *location, tr_load *load)
{
    tr_movie *movie = context;
    bool was_stopping = movie->stage->stopping;
    if (tr_progress_update(&movie->progress, location, load) && movie->in_window)
        keep_window_alive(movie);
    return !tr_was_interrupted() && movie->stage->stopping == was_stopping;
}

static void note_caption(void *context, const char *text, double start, double end)
{
    tr_movie *movie = context;
    if (movie->subtitles)
        tr_subtitles_add(movie->subtitles, text, start, end);
}

/* The window keeps the size that the user gave it, unless the script now asks for another. */
static void move_to(void *context, const tr_showing *next)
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
    const tr_options *options = movie->options;
    movie->production = (tr_production){tr_playbill_options(&movie->playbill, options), options->width, options->height,
                                        .outputs = {movie, capture, while_loading, note_caption}, .move = move_to};
    movie->production.script.is_live = movie->in_window;
    bool ok = tr_production_open(&movie->production, err);
    movie->stage = movie->production.now.stage;
    movie->script = movie->production.now.script;
    return ok;
}

static bool admit_user(tr_movie *movie, tr_error *err)
{
    movie->solo = tr_solo_open(movie->stage, movie->options->data, movie->in_window, err);
    if (!movie->solo)
        return false;
    movie->production.host = tr_solo_host(movie->solo);
    movie->screen = tr_screen_create(tr_solo_visitor(movie->solo), movie->options->quality);
    return true;
}

bool tr_movie_open(tr_movie *movie, const tr_options *options, bool in_window, tr_error *err)
{
    *movie = (tr_movie){.options = options, .in_window = in_window};
    bool ok = tr_playbill_find(&movie->playbill, options->subject, err) &&
              (!in_window || tr_check_display(NULL, err)) && open_script(movie, err) && admit_user(movie, err);
    tr_catch_interrupt();
    return ok;
}

static void attend_to_user(tr_movie *movie)
{
    if (tr_solo_update(movie->solo))
        tr_script_save(movie->script);
    movie->screen.viewpoint.keeps_camera = !movie->in_window && movie->stage->script_directs_camera;
    tr_screen_follow(&movie->screen);
}

void tr_movie_start(tr_movie *movie)
{
    tr_production_begin(&movie->production);
    movie->scripted_width = movie->stage->window.width;
    movie->scripted_height = movie->stage->window.height;
    attend_to_user(movie);
}

bool tr_movie_reload_if_saved(tr_movie *movie)
{
    if (!tr_production_is_outdated(&movie->production, tr_real_seconds()) || !tr_production_renew(&movie->production))
        return false;
    attend_to_user(movie);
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
    tr_stage_step(movie->stage);
    attend_to_user(movie);
}

bool tr_movie_is_over(const tr_movie *movie)
{
    const tr_options *options = movie->options;
    const tr_stage *stage = movie->stage;
    return tr_was_interrupted() || tr_stage_is_over(stage) ||
           (options->frames >= 0 && (double)stage->frame >= options->frames) ||
           (options->duration >= 0 && stage->time >= options->duration - TR_INSTANT);
}

bool tr_movie_open_display(tr_movie *movie, tr_error *err)
{
    const tr_stage_frame *frame = &movie->stage->window;
    return tr_screen_open(&movie->screen, frame->width, frame->height, movie->in_window ? frame->title : NULL, err);
}

bool tr_movie_draw(tr_movie *movie, double share, tr_error *err)
{
    return tr_movie_draw_at_size(movie, share, movie->stage->window.width, movie->stage->window.height, err);
}

bool tr_movie_draw_at_size(tr_movie *movie, double share, int width, int height, tr_error *err)
{
    if (!tr_movie_open_display(movie, err))
        return false;
    tr_world *world = movie->stage->world;
    tr_blend_begin(world, share);
    tr_view view = tr_screen_view(&movie->screen);
    bool ok = tr_screen_draw(&movie->screen, &view, width, height, NULL, err);
    tr_blend_end(world);
    note_drawing(movie);
    return ok;
}

bool tr_movie_save(tr_movie *movie, double share, const char *path, tr_error *err)
{
    const tr_stage_frame *frame = &movie->stage->window;
    return tr_movie_draw(movie, share, err) &&
           tr_save_picture(movie->screen.renderer, frame->width, frame->height, path, err);
}

/* False if the data file could not be brought up to date. */
static bool finish(tr_movie *movie, bool ran_well, tr_error *err)
{
    if (ran_well)
        tr_production_finish(&movie->production);
    if (movie->solo && movie->options->data)
        tr_script_save(movie->script);
    tr_screen_close(&movie->screen);
    return tr_solo_close(movie->solo, err);
}

int tr_movie_close(tr_movie *movie, const tr_error *failure)
{
    tr_error unsaved;
    bool is_saved = finish(movie, !failure, &unsaved);
    int status = failure ? tr_complain(failure, TR_EXIT_FAULT) : movie->stage->exit_status & 255;
    if (!is_saved)
        status = tr_complain(&unsaved, status ? status : TR_EXIT_FAULT);
    if (!movie->in_window && status == 0)
        status = tr_interrupted_status();
    tr_production_close(&movie->production);
    if (movie->stage)
        tr_script_shut_down();
    tr_playbill_free(&movie->playbill);
    return status;
}
