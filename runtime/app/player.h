/* Plays a world in its window, in real time: a movie that runs here, or a visit to a host. */
#pragma once

#include "app/screen.h"
#include "app/shell.h"
#include "stage/stage.h"

typedef struct {
    tr_screen *screen;     /* with its window open */
    tr_stage_frame *frame; /* the window's title and size, which the user may change too */
    /* Of a movie, which advances in fixed frames and is drawn between them. NULL for a visit, which can be brought to
     * any moment. */
    const double *tempo;
    void *context;
    void (*step)(void *context); /* ends with tr_screen_follow; a movie's may change the world, `frame` and `tempo` */
    bool (*is_over)(void *context);
    tr_shell *shell; /* of a movie that its author may type to; else NULL */
} tr_player_source;

/* Returns when the source is over or the window is closed. */
bool tr_play_in_window(const tr_player_source *source, tr_error *err);
