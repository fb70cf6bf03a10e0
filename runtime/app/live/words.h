/* The words of a script's text, and what they tell without running it. Tcl cannot know whether text in braces or quotes
 * is a script, a list or a name until it is used, so it is taken as all three. */
#pragma once

#include "base/text.h"

typedef struct {
    char *text;
    bool starts_line;
    bool starts_command; /* or a list */
    bool is_prose;       /* one of several between quotes, or in the braces that a command shows as text */
    const char *end;     /* just past it in the script; NULL for one between quotes or braces that comes whole */
} tr_script_word;

/* Zeroed is empty. */
typedef TR_ARRAY(tr_script_word) tr_script_words;

/* Appends each word outside comments. Text with spaces between quotes or braces also comes whole, before its words. A
 * path that goes on from a `[command]` starts with `./`, and any other word that does starts with `[...]`. */
void tr_split_script(const char *text, tr_script_words *words);
void tr_script_words_free(tr_script_words *words);

enum { TR_MOST_WORDS_IN_A_NAME = 8 }; /* as in a `file join` */

/* The word that many places after the one at `index`, or before it; "" if their line has none. */
const char *tr_word_near(const tr_script_words *words, size_t index, int offset);

/* The word after this one as it is written, with its braces or quotes, for the caller to free; NULL if the command has
 * no more. The script's text must still be there. */
char *tr_written_word_after(const tr_script_word *word);

/* `spaced_words` starts and ends with a space. */
bool tr_is_listed_word(const char *word, const char *spaced_words);

/* Whether the word at `index` names a file that its command only writes. */
bool tr_word_is_output(const tr_script_words *words, size_t index);

/* Whether it is set as a variable's value, and `open` is given that variable only to write. */
bool tr_word_is_set_for_output(const tr_script_words *words, size_t index);

/* Whether the script has controls, walkers, or handlers for keys, the pointer or chat. */
bool tr_words_take_input(const tr_script_words *words);
