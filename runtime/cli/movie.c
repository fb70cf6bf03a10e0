#include "cli/movie.h"

#include "cli/home.h"
#include "cli/interrupt.h"
#include "desktop/capture.h"
#include "desktop/pango.h"
#include "scene/blend.h"

#include <string.h>

static bool capture(void *context, const char *path, tr_error *err)
{
    return tr_movie_save(context, 1, path, err);
}

/* The window shows what has been built so far, and can be moved, resized or closed. */
static void keep_window_alive(tr_movie *movie)
{
    tr_error ignored; /* the movie's own drawing will meet it again */
    if (!tr_movie_draw(movie, 1, &ignored))
        return;
    tr_renderer_present(movie->renderer);
    tr_window_swap(movie->window);
    const tr_inputs *inputs = tr_window_wait(movie->window, 0);
    TR_EACH (input, *inputs)
        movie->stage->stopping |= input->type == TR_INPUT_CLOSE;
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

static bool open_script(tr_movie *movie, const char *home, const char *path, tr_error *err)
{
    const tr_options *options = movie->options;
    const char *slash = strrchr(path, '/');
    char *title = tr_format("%s - Troupe", slash ? slash + 1 : path), *library = tr_format("%s/lib", home);
    tr_stage *stage = movie->stage = tr_stage_create(title);
    stage->outputs = (tr_outputs){movie, capture, while_loading, note_caption};
    if (options->width > 0)
        stage->window = (tr_stage_frame){options->width, options->height, true, stage->window.title};
    char *importer = tr_find_importer();
    tr_script_options script = {.path = path,
                                .folder = options->files_are_the_users ? "." : NULL,
                                .library = library,
                                .importer = importer,
                                .arguments = options->arguments,
                                .argument_count = options->argument_count,
                                .seed = options->seed,
                                .is_live = movie->in_window};
    movie->script = tr_script_open(stage, &script, err);
    free(title);
    free(library);
    free(importer);
    return movie->script != NULL;
}

bool tr_movie_open(tr_movie *movie, const tr_options *options, bool in_window, tr_error *err)
{
    *movie = (tr_movie){.options = options,
                        .in_window = in_window,
                        .quality = options->quality == TR_QUALITY_LOW ? TR_LOW_QUALITY : TR_HIGH_QUALITY};
    char *home = tr_find_home(err), *path = home ? tr_find_script(home, options->subject, err) : NULL;
    bool ok = path && (!in_window || tr_check_display(err)) && open_script(movie, home, path, err);
    free(home);
    movie->path = path;
    tr_catch_interrupt();
    return ok;
}

void tr_movie_start(tr_movie *movie)
{
    tr_script_begin(movie->script);
    tr_stage_start(movie->stage);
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
    if (movie->renderer)
        return true;
    if (movie->in_window)
        movie->window = tr_window_open(frame->width, frame->height, frame->title, err);
    else
        movie->offscreen = tr_offscreen_create(err);
    if (!movie->window && !movie->offscreen)
        return false;
    movie->renderer = tr_renderer_create(tr_pango_typesetter());
    return true;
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
    tr_render_counts counts = {0};
    tr_blend_begin(world, share);
    tr_shot shot = {tr_orbit_view(&movie->orbit, world), width, height, movie->quality};
    bool ok = tr_renderer_draw(movie->renderer, world, &shot, &counts, err);
    tr_blend_end(world);
    movie->stage->last_drawing = (tr_drawing_counts){counts.visible, counts.draws, counts.triangles};
    return ok;
}

bool tr_movie_save(tr_movie *movie, double share, const char *path, tr_error *err)
{
    const tr_stage_frame *frame = &movie->stage->window;
    return tr_movie_draw(movie, share, err) && tr_save_picture(movie->renderer, frame->width, frame->height, path, err);
}

int tr_movie_close(tr_movie *movie, const tr_error *failure)
{
    if (!failure)
        tr_stage_finish(movie->stage);
    int status = failure ? tr_complain(failure, TR_EXIT_FAULT) : movie->stage->exit_status & 255;
    if (!movie->in_window && status == 0)
        status = tr_interrupted_status();
    tr_script_close(movie->script);
    if (movie->stage) {
        tr_stage_destroy(movie->stage);
        tr_script_shut_down();
    }
    tr_renderer_destroy(movie->renderer);
    tr_window_close(movie->window);
    tr_offscreen_destroy(movie->offscreen);
    free(movie->path);
    return status;
}
