/* Editing a line of text by grapheme clusters, and its history. */
#include "ui/line.h"

#include "base/encoding.h"
#include "ui/platform.h"

#include <string.h>

void tr_line_free(tr_line_editor *line)
{
    tr_texts_free(&line->history);
    free(line->draft);
}

/* The nearest place between characters, going from `at` by steps of 1 or -1. */
static size_t break_from(const char *text, size_t at, int step)
{
    size_t size = strlen(text);
    bool *breaks = tr_alloc(size + 1, sizeof *breaks);
    tr_find_character_breaks(text, size, breaks);
    for (at = at < size ? at : size; !breaks[at];)
        at = step > 0 ? at + 1 : at - 1;
    free(breaks);
    return at;
}

static size_t character_before(const tr_line_editor *line)
{
    return line->caret ? break_from(line->text, line->caret - 1, -1) : 0;
}

static size_t character_after(const tr_line_editor *line)
{
    return break_from(line->text, line->caret + 1, 1);
}

static size_t word_before(const tr_line_editor *line)
{
    size_t at = line->caret;
    while (at && line->text[at - 1] == ' ')
        at--;
    while (at && line->text[at - 1] != ' ')
        at--;
    return break_from(line->text, at, -1);
}

static size_t word_after(const tr_line_editor *line)
{
    size_t at = line->caret + strspn(line->text + line->caret, " ");
    return break_from(line->text, at + strcspn(line->text + at, " "), 1);
}

char *tr_typeable(const char *text)
{
    tr_buffer plain = {0};
    tr_buffer_append(&plain, "", 0);
    const unsigned char *at = (const unsigned char *)text, *end = at + strlen(text);
    for (size_t length; at < end; at += length ? length : 1) {
        length = tr_utf8_length(at, (size_t)(end - at));
        bool is_control = *at < ' ' || *at == 0x7f || (length == 2 && *at == 0xc2 && at[1] < 0xa0);
        bool is_separator = length == 3 && at[0] == 0xe2 && at[1] == 0x80 && (at[2] == 0xa8 || at[2] == 0xa9);
        if (*at == '\n' || *at == '\t' || is_separator)
            tr_buffer_append(&plain, " ", 1);
        else if (!is_control)
            tr_buffer_append(&plain, at, length);
    }
    return plain.items;
}

static void erase(tr_line_editor *line, size_t from, size_t to)
{
    memmove(line->text + from, line->text + to, strlen(line->text + to) + 1);
    line->caret = from;
    line->selected = 0;
}

static size_t selection_start(const tr_line_editor *line)
{
    return line->caret - (size_t)(line->selected < 0 ? -line->selected : 0);
}

static size_t selection_end(const tr_line_editor *line)
{
    return line->caret + (size_t)(line->selected > 0 ? line->selected : 0);
}

bool tr_line_insert(tr_line_editor *line, const char *text)
{
    erase(line, selection_start(line), selection_end(line));
    char *plain = tr_typeable(text), *rest = line->text + line->caret;
    size_t room = TR_LONGEST_TYPED_LINE - strlen(line->text), size = break_from(plain, room, -1);
    memmove(rest + size, rest, strlen(rest) + 1);
    memcpy(rest, plain, size);
    line->caret += size;
    bool fitted = !plain[size];
    free(plain);
    return fitted;
}

void tr_line_set(tr_line_editor *line, const char *text)
{
    erase(line, 0, strlen(line->text));
    tr_line_insert(line, text);
}

void tr_line_place_caret(tr_line_editor *line, size_t at)
{
    line->caret = break_from(line->text, at, -1);
    line->selected = 0;
}

void tr_line_select_to(tr_line_editor *line, size_t at)
{
    ptrdiff_t anchor = (ptrdiff_t)line->caret + line->selected;
    tr_line_place_caret(line, at);
    line->selected = anchor - (ptrdiff_t)line->caret;
}

void tr_line_erase_back(tr_line_editor *line, size_t from)
{
    erase(line, from, line->caret);
}

static void recall(tr_line_editor *line, size_t back)
{
    if (back > line->history.count)
        return;
    if (!line->recalled) {
        free(line->draft);
        line->draft = tr_copy_text(line->text);
    }
    line->recalled = back;
    tr_line_set(line, back ? line->history.items[line->history.count - back] : line->draft);
}

/* Where the edit takes the caret. False if it is no move. */
static bool destination(const tr_line_editor *line, tr_text_edit edit, size_t *at)
{
    // clang-format off
    switch (edit) {
    case TR_TEXT_EDIT_LEFT:       *at = character_before(line); return true;
    case TR_TEXT_EDIT_RIGHT:      *at = character_after(line); return true;
    case TR_TEXT_EDIT_WORD_LEFT:  *at = word_before(line); return true;
    case TR_TEXT_EDIT_WORD_RIGHT: *at = word_after(line); return true;
    case TR_TEXT_EDIT_HOME:       *at = 0; return true;
    case TR_TEXT_EDIT_END:        *at = strlen(line->text); return true;
    default:                      return false;
    }
    // clang-format on
}

/* False if there is no selection, or it makes no difference to the edit. */
static bool edit_selection(tr_line_editor *line, tr_text_edit edit)
{
    if (!line->selected)
        return false;
    if (edit == TR_TEXT_EDIT_LEFT || edit == TR_TEXT_EDIT_RIGHT)
        tr_line_place_caret(line, edit == TR_TEXT_EDIT_LEFT ? selection_start(line) : selection_end(line));
    else if (edit == TR_TEXT_EDIT_BACKSPACE || edit == TR_TEXT_EDIT_DELETE || edit == TR_TEXT_EDIT_ERASE_WORD)
        erase(line, selection_start(line), selection_end(line));
    else
        return false;
    return true;
}

void tr_line_edit_selecting(tr_line_editor *line, tr_text_edit edit)
{
    size_t at;
    if (destination(line, edit, &at))
        tr_line_select_to(line, at);
    else
        tr_line_edit(line, edit);
}

void tr_line_edit(tr_line_editor *line, tr_text_edit edit)
{
    size_t at;
    if (edit_selection(line, edit))
        return;
    if (destination(line, edit, &at))
        tr_line_place_caret(line, at);
    // clang-format off
    switch (edit) {
    case TR_TEXT_EDIT_BACKSPACE:  erase(line, character_before(line), line->caret); break;
    case TR_TEXT_EDIT_DELETE:     erase(line, line->caret, character_after(line)); break;
    case TR_TEXT_EDIT_ERASE_WORD: erase(line, word_before(line), line->caret); break;
    case TR_TEXT_EDIT_ERASE_ALL:  erase(line, 0, strlen(line->text)); break;
    case TR_TEXT_EDIT_OLDER:      recall(line, line->recalled + 1); break;
    case TR_TEXT_EDIT_NEWER:      recall(line, line->recalled ? line->recalled - 1 : SIZE_MAX); break;
    default:                 break;
    }
    // clang-format on
}

static void remember(tr_texts *history, const char *text)
{
    if (!*text || (history->count && strcmp(history->items[history->count - 1], text) == 0))
        return;
    if (history->count >= TR_MOST_LINES_RECALLED) {
        free(history->items[0]);
        memmove(history->items, history->items + 1, --history->count * sizeof *history->items);
    }
    TR_PUSH(*history, tr_copy_text(text));
}

char *tr_line_take(tr_line_editor *line)
{
    const char *start = line->text + strspn(line->text, " ");
    size_t size = strlen(start);
    while (size && start[size - 1] == ' ')
        size--;
    char *text = tr_copy(start, size);
    remember(&line->history, text);
    line->recalled = 0;
    tr_line_set(line, "");
    return text;
}

char *tr_line_excerpt(const tr_line_editor *line, size_t size, size_t *caret)
{
    static const char ellipsis[] = "…";
    size_t whole = strlen(line->text), start = 0, end = whole;
    if (whole > size) {
        size_t wanted = line->caret > size / 2 ? line->caret - size / 2 : 0;
        start = break_from(line->text, wanted < whole - size ? wanted : whole - size, -1);
        end = break_from(line->text, start + size > line->caret ? start + size : line->caret, 1);
    }
    *caret = line->caret - start + (start ? strlen(ellipsis) : 0);
    return tr_format("%s%.*s%s", start ? ellipsis : "", (int)(end - start), line->text + start,
                     end < whole ? ellipsis : "");
}
