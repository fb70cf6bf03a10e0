/* How long a movie will be, as far as that can be told without running it. */
#pragma once

#include "app/movie.h"

typedef struct {
    enum { TR_LENGTH_UNKNOWN, TR_LENGTH_AT_LEAST, TR_LENGTH_AS_BEFORE, TR_LENGTH_GIVEN } basis;
    double seconds;
} tr_forecast;

/* `last_length` is from tr_recall_length. */
tr_forecast tr_forecast_length(const tr_movie *movie, double last_length);

/* Of the last render of this script, with these arguments, that ran to its own end. 0 if there was none. */
double tr_recall_length(const tr_movie *movie);

/* Call when the render has succeeded. What cannot be written is not remembered. */
void tr_remember_length(const tr_movie *movie);
