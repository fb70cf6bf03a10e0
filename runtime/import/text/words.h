/* Reading text a word at a time, with line numbers for messages. Words are parted by blanks. */
#pragma once

#include "import/job.h"

/* Start it as {text, 1}. The text ends in a NUL, and is not changed. */
typedef struct {
    const char *at;
    size_t line;
} tr_words;

/* The next word on this line; false at the line's end. */
bool tr_take_word(tr_words *words, tr_bytes *word);

/* The next word on this line or a later one; false at the text's end. */
bool tr_take_any_word(tr_words *words, tr_bytes *word);

/* To the end of this line. */
void tr_skip_line(tr_words *words);

/* In any case. */
bool tr_word_is(tr_bytes word, const char *text);

/* `texts` ends in NULL. */
bool tr_word_is_among(tr_bytes word, const char *const *texts);

/* The one of `texts` that the word is, or is a likely misspelling of; or NULL. */
const char *tr_word_meant(tr_bytes word, const char *const *texts);

/* A word that is a likely misspelling of one of `keywords` is a typo. */
bool tr_check_spelling(tr_import_job *job, tr_bytes word, size_t line, const char *const *keywords);

/* For `%.*s`. */
#define TR_SHOWN(word) (int)((word).size < 40 ? (word).size : 40), (word).data

/* The whole word as a number, with a decimal point or comma, and perhaps a comma after it. What C libraries print for
 * NaN and infinity gives NaN. */
bool tr_word_number(tr_bytes word, double *number);

/* `1,021` is about one in some countries and about a thousand in others, and so is `1.021` in a file of decimal
 * commas. Only the file's other numbers can tell which. Zeroed is ready. */
typedef struct {
    struct {
        bool is_decimal;   /* in some number */
        tr_bytes doubtful; /* the first in which it may part thousands; borrowed */
        size_t line;
    } point, comma;
} tr_separators;

/* Notes every number in the text. */
void tr_separators_note(tr_separators *separators, tr_bytes text, size_t line);

/* Once all are noted. A number that is still in doubt is a typo. */
bool tr_separators_check(const tr_separators *separators, tr_import_job *job);

/* Reads the word as tr_word_number does, and notes it. Anything else is a typo, and gives 0. */
bool tr_expect_number(tr_import_job *job, tr_separators *separators, tr_bytes word, size_t line, double *number);
