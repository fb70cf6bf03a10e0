/* A film's captions, as SubRip or WebVTT. */
#pragma once

#include "base/text.h"

typedef enum { TR_SUBRIP, TR_WEBVTT } tr_subtitle_format;

typedef struct {
    char *text;
    double start, end;
} tr_subtitle;

/* Zeroed is empty. */
typedef TR_ARRAY(tr_subtitle) tr_subtitles;

/* Cuts short the one that is showing at `start`. */
void tr_subtitles_add(tr_subtitles *subtitles, const char *text, double start, double end);
void tr_subtitles_free(tr_subtitles *subtitles);

/* Appends the file for a film of that many seconds, or nothing if no caption shows in that time. */
void tr_subtitles_write(const tr_subtitles *subtitles, tr_subtitle_format format, double length, tr_buffer *file);
