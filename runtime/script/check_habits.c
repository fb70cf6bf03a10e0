/* Habits from Lingo and other languages, and lines that Tcl does not join. */
#include "script/checker.h"

#include <ctype.h>
#include <string.h>

static const char NAME_LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";

static const struct {
    const char *word, *message;
} KEYWORDS[] = {
    {"else", "else cannot start a line; join it to the brace before it: } else {"},
    {"elseif", "elseif cannot start a line; join it to the brace before it: } elseif {"},
    {"finally", "finally cannot start a line; join it to the brace before it: } finally {"},
    {"trap", "trap cannot start a line; join it to the brace before it: } trap"},
    {"end", "Tcl has no end; a body goes between { and }"},
    {"repeat", "Tcl has no repeat; write for {set i 0} {$i < 10} {incr i} { ... }, or use while or foreach"},
    {"put", "Tcl has no put; write puts"},
    {"}", "this } closes nothing; remove it, or add the { that it belongs to"},
};

bool tr_check_foreign_comment(tr_checker *checker, const char *start)
{
    if (!tr_starts_with(start, "--") && !tr_starts_with(start, "//"))
        return false;
    tr_note_mistake(checker, start, "a comment starts with #, not %.2s", start);
    return true;
}

static const char *end_of(const tr_phrase *phrase)
{
    const Tcl_Token *last = phrase->items[phrase->count - 1].token;
    return last->start + last->size;
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

static void note_assignment(tr_checker *checker, const char *name, const char *name_end, const char *value,
                            const char *end)
{
    const char *text = tr_excerpt(checker, value < end ? value : end, end);
    bool is_sum = !strchr("\"{[", *text) && *text && strpbrk(text + 1, "+-*/(");
    tr_note_mistake(checker, name, "Tcl assigns with set; write: set %s %s%s%s", tr_excerpt(checker, name, name_end),
                    is_sum ? "[expr {" : "", *text ? text : "value", is_sum ? "}]" : "");
}

/* `open` is the parenthesis after the name. */
static void note_parentheses(tr_checker *checker, const char *name, const char *open, const char *end)
{
    tr_buffer mend = {0};
    tr_buffer_append(&mend, name, strspn(name, NAME_LETTERS));
    tr_buffer_append(&mend, " ", 1);
    bool is_quoted = false;
    for (const char *at = open + 1; at < end - (end[-1] == ')'); at++) {
        is_quoted ^= *at == '"';
        bool separates = !is_quoted && (*at == ',' || *at == ' ');
        if (!separates || mend.items[mend.count - 1] != ' ')
            tr_buffer_append(&mend, separates ? " " : at, 1);
    }
    mend.count -= mend.items[mend.count - 1] == ' ';
    tr_note_mistake(checker, name, "arguments take no parentheses or commas; write: %s",
                    tr_excerpt(checker, mend.items, mend.items + mend.count));
    free(mend.items);
}

bool tr_check_foreign_command(tr_checker *checker, const tr_phrase *phrase)
{
    const char *start = phrase->items[0].token->start, *end = end_of(phrase);
    for (size_t i = 0; i < TR_COUNT(KEYWORDS); i++)
        if (tr_phrase_has(phrase, 0, KEYWORDS[i].word)) {
            tr_note_mistake(checker, start, "%s", KEYWORDS[i].message);
            return true;
        }
    const char *name_end = start + strspn(start, NAME_LETTERS), *next = skip_blanks(name_end);
    if (name_end == start || next >= end)
        return false;
    const char *name = tr_excerpt(checker, start, name_end);
    if (*next == '=')
        note_assignment(checker, start, name_end, skip_blanks(next + 1), end);
    else if (*next == '(' && end[-1] == ')')
        note_parentheses(checker, start, next, end);
    else if (strchr("+-*/", *next) && next[1] == '=' && next + 2 < end)
        tr_note_mistake(checker, start, "Tcl has no %.2s; write: set %s [expr {$%s %c %s}]", next, name, name, *next,
                        tr_excerpt(checker, skip_blanks(next + 2), end));
    else
        return false;
    return true;
}

static bool check_trailing_comment(tr_checker *checker, const tr_phrase *phrase)
{
    for (size_t i = 1; i < phrase->count; i++) {
        const char *text = tr_phrase_text(phrase, i), *written = phrase->items[i].token->start;
        if (*written == *text && (strcmp(text, "#") == 0 || strcmp(text, "--") == 0 || strcmp(text, "//") == 0)) {
            tr_note_mistake(checker, written, "a comment after a command starts with ;# and not with %s alone", text);
            return true;
        }
    }
    return false;
}

/* Only for a command that is already known to be wrong, as each of these can be ordinary text. */
bool tr_check_foreign_arguments(tr_checker *checker, const tr_phrase *phrase)
{
    if (check_trailing_comment(checker, phrase))
        return true;
    if (phrase->count < 2)
        return false;
    const tr_written *words = phrase->items;
    const char *first = words[1].token->start, *end = end_of(phrase);
    if (tr_phrase_has(phrase, 0, "set") && phrase->count > 3 &&
        (tr_phrase_has(phrase, 2, "=") || tr_phrase_has(phrase, 2, "to")))
        note_assignment(checker, words[1].start, words[1].end, words[3].token->start, end);
    else if (*first == '(' && end[-1] == ')')
        note_parentheses(checker, words[0].start, first, end);
    else if (phrase->count > 2 && isalnum((unsigned char)*first) && words[1].end[-1] == ',')
        note_parentheses(checker, words[0].start, first - 1, end);
    else
        return false;
    return true;
}
