/* A render's progress bar, on standard error if that is a terminal. */
#pragma once

#include "app/movie.h"

typedef struct {
    const tr_movie *movie;
    bool enabled, shown;
    double began, worded_at; /* in real time */
    double last_length;
    char line[160];
} tr_render_bar;

tr_render_bar tr_render_bar_begin(const tr_movie *movie);

void tr_render_bar_show(tr_render_bar *bar);

/* In place of the bar. */
void tr_render_bar_say(tr_render_bar *bar, const char *text);

/* Before anything else may print. */
void tr_render_bar_hide(tr_render_bar *bar);
