/* Plays a movie in its window, in real time. */
#pragma once

#include "cli/movie.h"

/* Returns when the movie is over or the window is closed. */
bool tr_play_in_window(tr_movie *movie, tr_error *err);
