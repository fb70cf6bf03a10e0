/* A line of text being typed, with a caret that moves by whole characters, and the lines typed before. */
#pragma once

#include "base/text.h"
#include "ui/input.h"

enum { TR_LONGEST_TYPED_LINE = 2000, TR_MOST_LINES_RECALLED = 100 };

/* Zeroed is empty. */
typedef struct {
    char text[TR_LONGEST_TYPED_LINE + 1]; /* well-formed, with no control characters */
    size_t caret;                         /* in bytes */
    ptrdiff_t selected;                   /* bytes from the caret to the other end of the selection; 0 for none */
    tr_texts history;
    size_t recalled; /* how far back in the history it stands */
    char *draft;     /* what was there before that */
} tr_line_editor;

void tr_line_free(tr_line_editor *line);

/* Any bytes, as a line would take them. The caller frees it. */
char *tr_typeable(const char *text);

/* Takes any bytes, in place of the selection. Line ends and tabs become spaces. False if it did not all fit, and was
 * cut between characters. */
bool tr_line_insert(tr_line_editor *line, const char *text);
void tr_line_set(tr_line_editor *line, const char *text);

/* At that byte, or at the start of the character that holds it. */
void tr_line_place_caret(tr_line_editor *line, size_t at);

/* Moves the caret likewise, and leaves the other end of the selection where it is. */
void tr_line_select_to(tr_line_editor *line, size_t at);

/* From that byte up to the caret. */
void tr_line_erase_back(tr_line_editor *line, size_t from);

/* Ignores the edits that are not about the line itself. */
void tr_line_edit(tr_line_editor *line, tr_text_edit edit);

/* As with Shift held: an edit that moves the caret extends the selection. */
void tr_line_edit_selecting(tr_line_editor *line, tr_text_edit edit);

/* Empties it, and gives its text, without spaces at either end, to the history and to the caller, who frees it. */
char *tr_line_take(tr_line_editor *line);

/* Some `size` bytes of it around the caret, with an ellipsis where there is more. The caller frees it. */
char *tr_line_excerpt(const tr_line_editor *line, size_t size, size_t *caret);
