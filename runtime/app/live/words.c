/* Splits a script's text into words, a line at a time. */
#include "app/live/words.h"

#include <string.h>

typedef struct {
    tr_script_words *words;
    size_t first; /* the index of the line's first word */
    bool in_quotes, in_phrase;
    int brackets; /* open within the quotes */
} splitter;

static void add(splitter *s, char *text)
{
    bool starts_line = s->words->count == s->first;
    TR_PUSH(*s->words, (tr_script_word){text, starts_line, s->in_quotes && s->in_phrase && !s->brackets});
}

/* A line of a list may start with a colour. */
static bool starts_comment(const char *at)
{
    at += strspn(at, " \t");
    return *at == '#' && strspn(at + 1, "0123456789abcdefABCDEF") != 6;
}

/* `at` is just past the opening mark. */
static bool add_phrase(splitter *s, const char *at, char closing)
{
    size_t size = strcspn(at, closing == '"' ? "\"\n" : "{}\n");
    bool has_spaces = at[size] != closing || memchr(at, ' ', size);
    if (at[size] == closing && has_spaces)
        add(s, tr_copy(at, size));
    return has_spaces;
}

static const char *add_word(splitter *s, const char *at, bool follows_command)
{
    tr_buffer word = {0};
    tr_buffer_append(&word, ".", follows_command && *at == '/');
    while (*at && !strchr(" \t\n;{}[]\"", *at)) {
        size_t size = at[0] == '$' && at[1] == '{' ? strcspn(at, "}\n") : 0;
        if (at[0] == '\\' && at[1] && at[1] != '\n')
            at++;
        size = size && at[size] == '}' ? size + 1 : 1;
        tr_buffer_append(&word, at, size);
        at += size;
    }
    add(s, word.items);
    return at;
}

/* Returns where the line's code ends. */
static const char *split_line(tr_script_words *words, const char *line)
{
    splitter s = {words, words->count};
    const char *at = line;
    while (*at && *at != '\n') {
        if (!strchr(" \t;{}[]\"", *at)) {
            at = add_word(&s, at, at > line && at[-1] == ']');
            continue;
        }
        char mark = *at++;
        if (strchr(";{", mark) && !s.in_quotes && starts_comment(at))
            break;
        if (mark == '{')
            add_phrase(&s, at, '}');
        if (mark == '"' && !s.in_quotes)
            s.in_phrase = add_phrase(&s, at, '"');
        s.in_quotes ^= mark == '"';
        s.brackets = s.in_quotes ? s.brackets + (mark == '[') - (mark == ']') : 0;
    }
    return at;
}

void tr_split_script(const char *text, tr_script_words *words)
{
    for (const char *at = text; *at; at += *at == '\n') {
        if (!starts_comment(at))
            at = split_line(words, at);
        at += strcspn(at, "\n");
    }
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

static bool is_among(const char *word, const char *spaced_words)
{
    char *spaced = tr_format(" %s ", word);
    bool found = !strchr(word, ' ') && strstr(spaced_words, spaced);
    free(spaced);
    return found;
}

bool tr_words_take_input(const tr_script_words *words)
{
    static const char COMMANDS[] = " CreateSlider CreateToggle CreateChoice CreateField CreateButton KeyPressed "
                                   "GetStick GetUserAim WaitForClick Ask SetWorld -draggable ",
                      EVENTS[] = " keydown keyup mousedown mouseup mouseenter mouseleave mousemove drag drop wheel "
                                 "change chat command ";
    for (size_t i = 0; i < words->count; i++) {
        const tr_script_word *word = &words->items[i];
        if (!word->is_prose && (is_among(word->text, COMMANDS) ||
                                (strcmp(word->text, "on") == 0 && is_among(tr_word_near(words, i, 1), EVENTS))))
            return true;
    }
    return false;
}
