/* Text, which inside Troupe is always UTF-8. */
#pragma once

#include "base/memory.h"

/* Zeroed is empty. Once anything has been appended, a NUL follows the last of `items`. */
typedef TR_ARRAY(char) tr_buffer;

void tr_buffer_append(tr_buffer *buffer, const void *bytes, size_t size);
void tr_buffer_print(tr_buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The caller frees the result. */
char *tr_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Frees `*place` and stores a copy of `text` there. `text` may be NULL, or `*place` itself. */
void tr_replace_text(char **place, const char *text);

bool tr_starts_with(const char *text, const char *prefix);
bool tr_ends_with_any_case(const char *text, const char *suffix);

/* Whether it starts with `http://` or `https://`, in any case. */
bool tr_is_url(const char *location);

typedef TR_ARRAY(char *) tr_texts;

/* Frees each, and leaves the array empty. */
void tr_texts_free(tr_texts *texts);

enum { TR_REPLACEMENT_CHARACTER = 0xfffd };

/* The length of the well-formed UTF-8 character at `bytes`, or 0. */
size_t tr_utf8_length(const unsigned char *bytes, size_t available);

bool tr_is_utf8(const char *bytes, size_t size);

/* A copy with U+FFFD for each byte that is no part of a character. The caller frees it. */
char *tr_mend_utf8(const char *bytes, size_t size);

void tr_append_code_point(tr_buffer *text, uint32_t code);

/* The whole text as a finite decimal number: `010` is ten, and `0x10`, `Inf` and `1e999` are refused. */
bool tr_parse_decimal(const char *text, double *number);

/* A size such as `1280x720`. */
bool tr_parse_size(const char *text, double *width, double *height);

/* Finds the candidate that a misspelt word most likely meant. Set `word`, offer each candidate, then read `best`,
 * which stays NULL if none was near. */
typedef struct {
    const char *word, *best;
    size_t distance;
} tr_suggestion;

void tr_suggestion_offer(tr_suggestion *suggestion, const char *candidate);
