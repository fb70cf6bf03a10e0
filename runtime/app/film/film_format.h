/* The kinds of film, and what ffmpeg is told for each. Pictures are encoded as they are drawn. A second pass adds
 * the sound, if there turned out to be any, or applies a GIF's palette, which depends on every picture. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *extension;
    const char *video_encoder, *video_options;
    const char *audio_encoder, *audio_options; /* NULL if it has no sound */
    const char *container;
    double highest_rate;
    bool needs_even_sides, has_palette, has_webvtt, has_alpha;
} tr_film_format;

/* By the name's extension. NULL if it is no film. */
const tr_film_format *tr_film_format_of(const char *path);

/* NULL past the last. */
const tr_film_format *tr_film_format_at(size_t index);

typedef struct {
    const tr_film_format *format;
    int width, height;
    double rate;
    bool is_transparent;
    /* Descriptors: what the first pass writes; the palette or the soundtrack; what the second pass writes. */
    int pictures, extra, whole;
} tr_film_plan;

/* The arguments of each pass, which the caller frees. The first reads pictures, as tr_film_next_picture takes them,
 * from its standard input. */
char *tr_first_pass(const tr_film_plan *plan);
char *tr_second_pass(const tr_film_plan *plan, long picture_count);
