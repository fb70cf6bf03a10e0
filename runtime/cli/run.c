#include "cli/movie.h"
#include "cli/player.h"

static bool play_headless(tr_movie *movie, tr_error *err)
{
    while (!tr_movie_is_over(movie) && !tr_movie_is_idle(movie)) {
        tr_movie_step(movie);
        if (!movie->options->draw || movie->stage->halted)
            continue;
        if (!tr_movie_draw(movie, 1, err))
            return false;
        tr_renderer_finish(movie->screen.renderer);
    }
    return true;
}

typedef struct {
    tr_movie *movie;
    tr_show show;
} windowed;

static void step(void *context)
{
    windowed *w = context;
    if (!tr_movie_reload_if_saved(w->movie) && !tr_movie_is_over(w->movie))
        tr_movie_step(w->movie);
    w->show.frame = &w->movie->stage->window;
    w->show.tempo = &w->movie->stage->tempo;
}

static bool is_over(void *context)
{
    return tr_movie_is_over(((windowed *)context)->movie);
}

static bool play_in_window(tr_movie *movie, tr_error *err)
{
    windowed w = {movie, {&movie->screen, &movie->stage->window, &movie->stage->tempo, &w, step, is_over}};
    return tr_movie_is_over(movie) || (tr_movie_open_display(movie, err) && tr_play_in_window(&w.show, err));
}

int tr_run_subcommand(const tr_options *options)
{
    tr_movie movie;
    tr_error err;
    if (options->draw && !options->headless) {
        tr_error_set(&err, TR_USAGE, "--draw goes with --headless");
        return tr_complain(&err, TR_SHOW_USAGE);
    }
    bool ok = tr_movie_open(&movie, options, !options->headless, &err);
    if (ok) {
        tr_movie_start(&movie);
        ok = options->headless ? play_headless(&movie, &err) : play_in_window(&movie, &err);
    }
    return tr_movie_close(&movie, ok ? NULL : &err);
}
