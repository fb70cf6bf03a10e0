/* Splits a script's text into words, a line at a time. */
#include "app/live/words.h"

#include <string.h>

typedef struct {
    tr_script_words *words;
    size_t first; /* the index of the line's first word */
    bool at_command, in_quotes, in_phrase;
    int brackets;           /* open within the quotes */
    const char *quotes_end; /* of the latest that go on past their line */
    const char *text_end;   /* of the latest braces that are shown as text */
} splitter;

static void add(splitter *s, const char *at, char *text)
{
    bool starts_line = s->words->count == s->first;
    bool is_prose = at < s->text_end || (s->in_quotes && s->in_phrase && !s->brackets);
    TR_PUSH(*s->words, (tr_script_word){text, starts_line, s->at_command, is_prose});
    s->at_command = false;
}

/* A line of a list may start with a colour. */
static bool starts_comment(const char *at)
{
    at += strspn(at, " \t");
    return *at == '#' && (strspn(at + 1, "0123456789abcdefABCDEF") != 6 || !strchr(" \t\n;}]\"\\", at[7]));
}

/* The first of those marks that has no backslash before it, or the end of the text. */
static const char *find_mark(const char *at, const char *marks)
{
    while (*at && !strchr(marks, *at))
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at;
}

static const char *find_closing_brace(const char *at)
{
    for (int depth = 1; *(at = find_mark(at, "{}")); at++)
        if (!(depth += *at == '{' ? 1 : -1))
            break;
    return at;
}

/* Whether the next word is one that a command shows to people. */
static bool is_at_text(const splitter *s)
{
    size_t count = s->words->count - s->first;
    const tr_script_word *next = count ? s->words->items + s->words->count : NULL;
    return (count > 0 && tr_is_listed_word(next[-1].text, " -text -label -title -choices ")) ||
           (count > 0 && next[-1].starts_command &&
            tr_is_listed_word(next[-1].text, " CreateText CreateFormula CreateButton Caption Say puts ")) ||
           (count > 1 && next[-2].starts_command && tr_is_listed_word(next[-2].text, " Tell Ask "));
}

/* `at` is just past the opening mark. */
static bool add_phrase(splitter *s, const char *at, char closing)
{
    size_t size = strcspn(at, closing == '"' ? "\"\n" : "{}\n");
    bool has_spaces = at[size] != closing || memchr(at, ' ', size);
    if (at[size] == closing && has_spaces)
        add(s, at, tr_copy(at, size));
    return has_spaces;
}

static const char *add_word(splitter *s, const char *at, bool follows_command)
{
    tr_buffer word = {0};
    const char *start = at;
    tr_buffer_print(&word, "%s", !follows_command ? "" : *at == '/' ? "." : "[...]");
    while (*at && !strchr(" \t\n;{}[]\"", *at)) {
        size_t size = at[0] == '$' && at[1] == '{' ? strcspn(at, "}\n") : 0;
        if (at[0] == '\\' && at[1] && at[1] != '\n')
            at++;
        size = size && at[size] == '}' ? size + 1 : 1;
        tr_buffer_append(&word, at, size);
        at += size;
    }
    add(s, start, word.items);
    s->words->items[s->words->count - 1].end = at;
    return at;
}

/* `mark` is the quote. A stray one, as in `5" nail` or a pattern, must not hide the rest of the script. */
static void pass_quote(splitter *s, const char *mark, const char *line)
{
    int before = mark > line ? mark[-1] : ' ';
    if (s->in_quotes || !strchr(" \t{[", before)) {
        s->in_quotes = false;
        return;
    }
    s->in_phrase = add_phrase(s, mark + 1, '"');
    s->in_quotes = true;
    const char *end = find_mark(mark + 1, "\"");
    if (before != '{' && *end && strchr(" \t\n;]}", end[1]))
        s->quotes_end = end;
}

/* Returns where the line's code ends, which is at a comment if it has one. */
static const char *split_line(splitter *s, const char *line)
{
    const char *at = line;
    s->first = s->words->count;
    s->in_quotes &= line <= s->quotes_end;
    s->at_command = true;
    while (*at && *at != '\n') {
        bool is_text = s->in_quotes || at < s->text_end;
        if (!is_text && (at == line || strchr(";{", at[-1])) && starts_comment(at))
            break;
        if (!strchr(" \t;{}[]\"", *at)) {
            at = add_word(s, at, at > line && at[-1] == ']');
            continue;
        }
        char mark = *at++;
        if (mark == '{') {
            bool is_shown = !is_text && is_at_text(s);
            add_phrase(s, at, '}');
            s->text_end = is_shown ? find_closing_brace(at) : s->text_end;
        }
        if (mark == '"')
            pass_quote(s, at - 1, line);
        s->at_command |= strchr(";{[", mark) != NULL;
        s->brackets = s->in_quotes ? s->brackets + (mark == '[') - (mark == ']') : 0;
    }
    return at;
}

void tr_split_script(const char *text, tr_script_words *words)
{
    splitter s = {words, .quotes_end = text, .text_end = text};
    for (const char *at = text; *at; at += *at == '\n')
        at = find_mark(split_line(&s, at), "\n");
}

void tr_script_words_free(tr_script_words *words)
{
    TR_EACH (word, *words)
        free(word->text);
    free(words->items);
    *words = (tr_script_words){0};
}

const char *tr_word_near(const tr_script_words *words, size_t index, int offset)
{
    for (; offset < 0; offset++)
        if (words->items[index--].starts_line)
            return "";
    for (; offset > 0; offset--)
        if (++index == words->count || words->items[index].starts_line)
            return "";
    return words->items[index].text;
}

char *tr_written_word_after(const tr_script_word *word)
{
    const char *at = word->end;
    while (at && (*at == ' ' || *at == '\t' || (at[0] == '\\' && at[1] == '\n')))
        at += *at == '\\' ? 2 : 1;
    if (at == word->end || strchr("\n;]}", *at))
        return NULL;
    const char *end = *at == '{'   ? find_closing_brace(at + 1)
                      : *at == '"' ? find_mark(at + 1, "\"")
                                   : at + strcspn(at, " \t\n;]}") - 1;
    return tr_copy(at, (size_t)(end - at) + (*end != '\0'));
}

bool tr_is_listed_word(const char *word, const char *spaced_words)
{
    char *spaced = tr_format(" %s ", word);
    bool found = !strchr(word, ' ') && strstr(spaced_words, spaced);
    free(spaced);
    return found;
}

/* The nearest word before it that is this one, counted back from it; 0 if there is none near. */
static int places_after(const tr_script_words *words, size_t index, const char *word)
{
    for (int back = 1; back <= TR_MOST_WORDS_IN_A_NAME; back++)
        if (strcmp(tr_word_near(words, index, -back), word) == 0)
            return back;
    return 0;
}

bool tr_word_is_output(const tr_script_words *words, size_t index)
{
    const char *after = tr_word_near(words, index, 1);
    bool is_write_mode = tr_is_listed_word(after, " w wb w+ a ab ") || strstr(after, "WRONLY");
    return (is_write_mode && places_after(words, index, "open")) ||
           strcmp(tr_word_near(words, index, -1), "Screenshot") == 0;
}

bool tr_word_is_set_for_output(const tr_script_words *words, size_t index)
{
    int back = places_after(words, index, "set");
    if (back < 2)
        return false;
    const char *name = tr_word_near(words, index, 1 - back);
    size_t outputs = 0;
    for (size_t i = 0; i < words->count; i++) {
        const char *text = words->items[i].text;
        if (*text != '$' || strcmp(text + strspn(text, "$:"), name + strspn(name, ":")) != 0 ||
            strcmp(tr_word_near(words, i, -1), "open") != 0)
            continue;
        if (!tr_word_is_output(words, i))
            return false;
        outputs++;
    }
    return outputs > 0;
}

bool tr_words_take_input(const tr_script_words *words)
{
    static const char COMMANDS[] = " CreateSlider CreateToggle CreateChoice CreateField CreateButton KeyPressed "
                                   "GetStick GetUserAim WaitForClick Ask SetWorld -draggable ",
                      EVENTS[] = " keydown keyup mousedown mouseup mouseenter mouseleave mousemove drag drop wheel "
                                 "change chat command ";
    for (size_t i = 0; i < words->count; i++) {
        const tr_script_word *word = &words->items[i];
        if (!word->is_prose &&
            (tr_is_listed_word(word->text, COMMANDS) ||
             (strcmp(word->text, "on") == 0 && tr_is_listed_word(tr_word_near(words, i, 1), EVENTS))))
            return true;
    }
    return false;
}
