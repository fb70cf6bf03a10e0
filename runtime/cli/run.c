#include "cli/movie.h"
#include "cli/player.h"

static bool play_headless(tr_movie *movie, tr_error *err)
{
    while (!tr_movie_is_over(movie) && !tr_stage_is_idle(movie->stage)) {
        tr_movie_step(movie);
        if (!movie->options->draw || movie->stage->halted)
            continue;
        if (!tr_movie_draw(movie, 1, err))
            return false;
        tr_renderer_finish(movie->screen.renderer);
    }
    return true;
}

static void step(void *movie)
{
    tr_movie_step(movie);
}

static bool is_over(void *movie)
{
    return tr_movie_is_over(movie);
}

static bool play_in_window(tr_movie *movie, tr_error *err)
{
    tr_show show = {&movie->screen, &movie->stage->window, &movie->stage->tempo, movie, step, is_over};
    return tr_movie_is_over(movie) || (tr_movie_open_display(movie, err) && tr_play_in_window(&show, err));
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
