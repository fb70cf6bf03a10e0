/* A subtitle file beside a film. One that an earlier render left is replaced or removed, and one that a person wrote or
 * edited is never lost. */
#pragma once

#include "app/film/film_format.h"
#include "app/film/subtitles.h"
#include "base/file.h"

typedef struct {
    const tr_film_format *film;
    char *stem, *path;
    tr_buffer text;   /* empty if the film is to have no such file */
    tr_new_file file; /* open if there is text */
} tr_subtitle_file;

/* Writes it under a temporary name, for a film of that many seconds. It must stay where it is until
 * tr_subtitle_file_close, which follows either way. */
bool tr_subtitle_file_prepare(tr_subtitle_file *subtitle_file, const char *film_path, const tr_subtitles *subtitles,
                              tr_subtitle_format format, double length, tr_error *err);

/* Once the film is in place. */
bool tr_subtitle_file_commit(tr_subtitle_file *subtitle_file, tr_error *err);

/* Accepts a zeroed one. */
void tr_subtitle_file_close(tr_subtitle_file *subtitle_file);
