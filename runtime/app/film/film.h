/* A film being made, with its sound and subtitles. Until it is whole it lives in files that have no name, so however
 * the process ends, nothing is left behind and any earlier film stays as it was. */
#pragma once

#include "app/film/ffmpeg.h"
#include "app/film/film_format.h"
#include "app/film/subtitles.h"
#include "scene/view.h"

typedef struct tr_film tr_film;

typedef struct {
    double rate;
    bool is_transparent; /* only if its format has alpha */
    /* A part of a longer film begins at `start` on the movie's clock. It has an audio track even if it is silent, so
     * that all parts can be joined. */
    bool is_part;
    double start;
} tr_film_options;

/* `path` must name a kind of film, and is borrowed. Checks that ffmpeg can make it. NULL on failure. */
tr_film *tr_film_open(const char *path, tr_film_options options, tr_give_up *give_up, tr_error *err);

/* Abandons it, unless it was finished. Accepts NULL. */
void tr_film_close(tr_film *film);

/* Adds a picture, for the caller to fill in as tr_renderer_read does. All must have one size. NULL on failure. */
uint8_t *tr_film_next_picture(tr_film *film, int width, int height, tr_error *err);

/* Call before the first frame and after each. */
bool tr_film_record_sound(tr_film *film, const tr_world *world, const tr_view *view, tr_error *err);

/* Another world takes over at that time in the film, and the last one's sounds end. */
void tr_film_change_world(tr_film *film, double time);

/* Puts it in place. The last picture is left out if that brings the film nearer to ending at `seconds`, which is on the
 * movie's clock, as the subtitles are. */
bool tr_film_finish(tr_film *film, double seconds, const tr_subtitles *subtitles, tr_error *err);

long tr_film_picture_count(const tr_film *film);
