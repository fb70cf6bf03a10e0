/* Draws a render's progress and time left on the terminal. */
#include "app/film/progress_bar.h"

#include "app/film/forecast.h"
#include "base/clock.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double REWORDING_PERIOD = 0.2;

tr_render_bar tr_render_bar_begin(const tr_movie *movie)
{
    bool enabled = isatty(STDERR_FILENO);
    return (tr_render_bar){movie, enabled, .began = tr_real_seconds(),
                           .last_length = enabled ? tr_recall_length(movie) : 0};
}

static void word_bar(tr_render_bar *bar, double elapsed)
{
    static const char FULL[] = "################", EMPTY[] = "----------------";
    static const char *const HEDGES[] = {
        [TR_LENGTH_AT_LEAST] = "at least ", [TR_LENGTH_AS_BEFORE] = "about ", [TR_LENGTH_GIVEN] = ""};
    tr_forecast length = tr_forecast_length(bar->movie, bar->last_length);
    double done = tr_movie_time(bar->movie), speed = done / tr_max(elapsed, 1e-6);
    if (length.basis == TR_LENGTH_UNKNOWN) {
        snprintf(bar->line, sizeof bar->line, "%.1f s done, at %.2fx real time; no end is in sight, so try --duration",
                 done, speed);
        return;
    }
    double share = tr_min(done / tr_max(length.seconds, TR_INSTANT), 1);
    int width = sizeof FULL - 1, filled = (int)(share * width);
    int used = snprintf(bar->line, sizeof bar->line, "[%.*s%s] %3.0f%%  %.1f of %s%.1f s", filled, FULL, EMPTY + filled,
                        floor(share * 100), done, HEDGES[length.basis], tr_min(length.seconds, 1e12));
    /* Before that, there is no speed to go by. */
    if (elapsed < REWORDING_PERIOD)
        return;
    double left = ceil(tr_clamp((length.seconds - done) / speed, 0, 1e9));
    snprintf(bar->line + used, sizeof bar->line - (size_t)used, ", %.0f:%02.0f left%s", floor(left / 60),
             fmod(left, 60), length.basis == TR_LENGTH_AT_LEAST ? "; try --duration" : "");
}

void tr_render_bar_show(tr_render_bar *bar)
{
    if (!bar->enabled)
        return;
    double now = tr_real_seconds();
    if (now >= bar->worded_at + REWORDING_PERIOD) {
        word_bar(bar, now - bar->began);
        bar->worded_at = now;
    }
    tr_render_bar_say(bar, bar->line);
}

void tr_render_bar_say(tr_render_bar *bar, const char *text)
{
    if (!bar->enabled)
        return;
    /* A line that wrapped could not be erased. */
    struct winsize size = {0};
    int room = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col - 1 : 79;
    fprintf(stderr, "\r%.*s\033[K", room, text);
    bar->shown = true;
}

void tr_render_bar_hide(tr_render_bar *bar)
{
    if (bar->shown)
        fputs("\r\033[K", stderr);
    bar->shown = false;
}
