/* Habits from Lingo and other languages, and lines that Tcl does not join. */
#include "script/check/checker.h"

#include <ctype.h>
#include <string.h>

static const char NAME_LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";

static const struct {
    const char *word, *message;
    bool is_plausible_name; /* for a command that a package or an unread file defines */
} KEYWORDS[] = {
    {"else", "else cannot start a line; join it to the brace before it: } else {"},
    {"elseif", "elseif cannot start a line; join it to the brace before it: } elseif {"},
    {"finally", "finally cannot start a line; join it to the brace before it: } finally {"},
    {"trap", "trap cannot start a line; join it to the brace before it: } trap"},
    {"end", "Tcl has no end; a body goes between { and }", true},
    {"repeat", "Tcl has no repeat; write for {set i 0} {$i < 10} {incr i} { ... }, or use while or foreach", true},
    {"put", "Tcl has no put; write puts", true},
    {"me", "a handler has no me; write on mouseup -object name {object} { ... }", true},
    {"go", "frames come by themselves, with no go; to jump to a marker, use SeekScore", true},
    {"updateStage", "frames come by themselves, with no updateStage; in a loop, write Wait 0", true},
    {"halt", "Troupe has no halt; write StopMovie", true},
    {"}", "this } closes nothing; remove it, or add the { that it belongs to"},
};

bool tr_check_foreign_comment(tr_checker *checker, const char *start)
{
    if (!tr_starts_with(start, "--") && !tr_starts_with(start, "//"))
        return false;
    tr_note_mistake(checker, start, "a comment starts with #, not %.2s", start);
    return true;
}

bool tr_check_missing_space(tr_checker *checker, const tr_parsed_command *parsed)
{
    const char *start = parsed->items[0].token->start, *name_end = start + strspn(start, NAME_LETTERS);
    if (*name_end != '{' || !tr_is_known_name(checker, tr_excerpt(checker, start, name_end)))
        return false;
    tr_note_mistake(checker, start, "put a space between %s and {", tr_excerpt(checker, start, name_end));
    return true;
}

/* Word processors put them in place of straight ones. Round a single word they may be meant. */
bool tr_check_curly_quotes(tr_checker *checker, const tr_parsed_command *parsed)
{
    static const char OPENING[] = "“", CLOSING[] = "”";
    const char *opened = NULL;
    TR_EACH (word, *parsed) {
        const char *start = word->token->start, *end = start + word->token->size;
        size_t size = sizeof CLOSING - 1;
        bool closes = (size_t)(end - start) >= size && memcmp(end - size, CLOSING, size) == 0;
        if (opened && closes) {
            tr_note_mistake(checker, opened, "curly quotes do not hold words together; write straight ones: \"");
            return true;
        }
        if (!closes && tr_starts_with(start, OPENING))
            opened = start;
    }
    return false;
}

static const char *end_of(const tr_parsed_command *parsed)
{
    const Tcl_Token *last = parsed->items[parsed->count - 1].token;
    return last->start + last->size;
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* `Name(a, b)` as `Name a b`. `open` is just before the first argument. */
static void append_call(tr_buffer *mend, const char *name, const char *open, const char *end)
{
    tr_buffer_append(mend, name, strspn(name, NAME_LETTERS));
    bool is_quoted = false, needs_space = true;
    for (const char *at = open + 1; at < end - (end[-1] == ')'); at++) {
        is_quoted ^= *at == '"';
        bool separates = !is_quoted && (*at == ',' || *at == ' ');
        if (!separates) {
            tr_buffer_append(mend, " ", needs_space);
            tr_buffer_append(mend, at, 1);
        }
        needs_space = separates;
    }
}

/* With a $ before each variable that lacks one. */
static void append_expression(tr_buffer *mend, const char *start, const char *end)
{
    tr_buffer_print(mend, "[expr {");
    for (const char *at = start; at < end; at++) {
        bool starts_name = isalpha((unsigned char)*at) && (at == start || strchr(" (+-*/,", at[-1]));
        bool is_variable =
            starts_name && at[strspn(at, NAME_LETTERS)] != '(' && !memchr(start, '[', (size_t)(at - start));
        tr_buffer_append(mend, "$", is_variable);
        tr_buffer_append(mend, at, 1);
    }
    tr_buffer_print(mend, "}]");
}

static void note_assignment(tr_checker *checker, const char *name, const char *name_end, const char *value,
                            const char *end)
{
    tr_buffer mend = {0};
    const char *open = value + strspn(value, NAME_LETTERS);
    if (value >= end) {
        tr_buffer_print(&mend, "value");
    } else if (open < end && *open == '(' && end[-1] == ')' &&
               tr_is_known_name(checker, tr_excerpt(checker, value, open))) {
        tr_buffer_print(&mend, "[");
        append_call(&mend, value, open, end);
        tr_buffer_print(&mend, "]");
    } else if (!strchr("\"{[", *value) && value + 1 + strcspn(value + 1, "+-*/(") < end) {
        append_expression(&mend, value, end);
    } else {
        tr_buffer_append(&mend, value, (size_t)(end - value));
    }
    tr_note_mistake(checker, name, "Tcl assigns with set; write: set %s %s", tr_excerpt(checker, name, name_end),
                    tr_excerpt(checker, mend.items, mend.items + mend.count));
    free(mend.items);
}

static void note_parentheses(tr_checker *checker, const char *name, const char *open, const char *end)
{
    tr_buffer mend = {0};
    append_call(&mend, name, open, end);
    tr_note_mistake(checker, name, "arguments take no parentheses or commas; write: %s",
                    tr_excerpt(checker, mend.items, mend.items + mend.count));
    free(mend.items);
}

bool tr_check_foreign_command(tr_checker *checker, const tr_parsed_command *parsed)
{
    const char *start = parsed->items[0].token->start, *end = end_of(parsed);
    bool may_exist = checker->uses_packages || tr_may_be_defined(checker, tr_parsed_command_text(parsed, 0));
    for (size_t i = 0; i < TR_COUNT(KEYWORDS); i++)
        if (tr_parsed_command_has(parsed, 0, KEYWORDS[i].word) && !(may_exist && KEYWORDS[i].is_plausible_name)) {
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

static bool check_trailing_comment(tr_checker *checker, const tr_parsed_command *parsed)
{
    for (size_t i = 1; i < parsed->count; i++) {
        const char *text = tr_parsed_command_text(parsed, i), *written = parsed->items[i].token->start;
        if (*written == *text && (strcmp(text, "#") == 0 || strcmp(text, "--") == 0 || strcmp(text, "//") == 0)) {
            tr_note_mistake(checker, written, "a comment after a command starts with ;# and not with %s alone", text);
            return true;
        }
    }
    return false;
}

/* Only for a command that is already known to be wrong, as each of these can be ordinary text. */
bool tr_check_foreign_arguments(tr_checker *checker, const tr_parsed_command *parsed)
{
    if (check_trailing_comment(checker, parsed))
        return true;
    if (parsed->count < 2)
        return false;
    const tr_parsed_word *words = parsed->items;
    const char *first = words[1].token->start, *end = end_of(parsed);
    if (tr_parsed_command_has(parsed, 0, "set") && parsed->count > 3 &&
        (tr_parsed_command_has(parsed, 2, "=") || tr_parsed_command_has(parsed, 2, "to")))
        note_assignment(checker, words[1].start, words[1].end, words[3].token->start, end);
    else if (*first == '(' && end[-1] == ')')
        note_parentheses(checker, words[0].start, first, end);
    else if (parsed->count > 2 && isalnum((unsigned char)*first) && words[1].end[-1] == ',')
        note_parentheses(checker, words[0].start, first - 1, end);
    else
        return false;
    return true;
}
