/* Finds the formulas that are written out in a piece's scripts. MathJax is as large as the player, so a page gets it
 * only if some formula may be worked out as the script runs. */
#include "app/live/formulas.h"

typedef struct {
    tr_piece *piece;
    tr_script *script;
    tr_buffer titles;  /* the lists of them that are written out */
    GList *played;     /* the TeX that the script asked for */
    GHashTable *names; /* of objects, or variables that hold them: non-NULL if ever given to a formula */
    bool has_formulas;
} search;

void tr_piece_note_formula(tr_piece *piece, const char *tex)
{
    g_hash_table_add(piece->formulas, g_strdup(tex));
}

static bool carry(search *s, const char *tex)
{
    tr_buffer bytes = {0};
    if (!tr_script_cook_formula(s->script, tex, &bytes))
        return false;
    char *location = tr_format(TR_FORMULA_SCHEME "%s", tex), *label = tr_format("the formula %s", tex);
    tr_piece_add_cooked(s->piece, location, g_strdelimit(label, "\n\t", ' '), &bytes);
    free(location);
    free(label);
    free(bytes.items);
    return true;
}

/* Its value, for the caller to free; NULL if it takes substitution. */
static char *literal_value(const char *word)
{
    size_t size = strlen(word);
    if (word[0] != '{')
        return strpbrk(word, "$[\\")        ? NULL
               : word[0] == '"' && size > 1 ? tr_copy(word + 1, size - 2)
                                            : tr_copy(word, size);
    if (size < 2 || word[size - 1] != '}' || strcmp(word, "{*}") == 0)
        return NULL;
    char *value = tr_alloc(size, 1), *out = value;
    for (const char *at = word + 1; at < word + size - 1; at++) {
        if (at[0] == '\\' && at[1] == '\n') {
            at += 1 + strspn(at + 2, " \t");
            *out++ = ' ';
            continue;
        }
        if (*at == '\\')
            *out++ = *at++;
        *out++ = *at;
    }
    *out = '\0';
    return value;
}

/* Mathematics stands between dollar signs. Only a script's commands turn titles into TeX, so those that were not
 * played are left to the page. */
static void examine_titles(search *s, const char *list)
{
    tr_buffer_print(&s->titles, "%s\n", list);
    char **parts = g_strsplit(list, "$", 0);
    for (size_t i = 1; parts[0] && parts[i] && parts[i + 1]; i += 2) {
        const GList *played = s->played;
        while (played && !strstr(played->data, parts[i]))
            played = played->next;
        s->piece->needs_mathjax |= !played;
    }
    g_strfreev(parts);
}

/* In a dollar sign that Tcl leaves alone. */
static bool line_shows_mathematics(const char *line)
{
    gssize size = (gssize)strcspn(line, "\n");
    return g_strstr_len(line, size, "$}") || g_strstr_len(line, size, "\\$");
}

static void examine(search *s, const tr_script_word *taker)
{
    char *word = tr_written_word_after(taker);
    if (!word)
        return;
    char *value = literal_value(word);
    if (!value)
        s->piece->needs_mathjax |= s->has_formulas || line_shows_mathematics(taker->end);
    else if (strcmp(taker->text, "-titles") == 0)
        examine_titles(s, value);
    else if (!carry(s, value)) /* so that the page tells the same mistake */
        s->piece->needs_mathjax |= strcmp(taker->text, "-text") != 0;
    free(value);
    free(word);
}

static bool makes_formula(const char *command)
{
    return g_str_has_suffix(command, "CreateFormula");
}

/* The index of the latest word, up to this one in its line, that makes or changes an object; or -1. `latest` is the
 * answer for the word before. */
static ptrdiff_t latest_command(const tr_script_words *words, size_t index, ptrdiff_t latest)
{
    const tr_script_word *word = &words->items[index];
    if (word->starts_command && word->end &&
        (makes_formula(word->text) || tr_starts_with(word->text, "Create") ||
         tr_is_listed_word(word->text, " SetObject AnimateObject CloneObject AddKeyframe ")))
        return (ptrdiff_t)index;
    return word->starts_line ? -1 : latest;
}

static void note_names(search *s)
{
    const tr_script_words *words = &s->piece->words;
    ptrdiff_t command = -1;
    for (size_t i = 0; i < words->count; i++) {
        command = latest_command(words, i, command);
        const char *maker = command < 0 ? "" : words->items[command].text, *name = NULL;
        s->has_formulas |= makes_formula(words->items[i].text);
        if (command == (ptrdiff_t)i && strcmp(tr_word_near(words, i, -2), "set") == 0)
            name = tr_word_near(words, i, -1);
        else if (strcmp(words->items[i].text, "-name") == 0)
            name = tr_word_near(words, i, 1);
        if (name && !g_hash_table_lookup(s->names, name))
            g_hash_table_insert(s->names, (char *)name,
                                GINT_TO_POINTER(makes_formula(maker) || !tr_starts_with(maker, "Create")));
    }
}

/* Texts and controls have a -text too. */
static bool may_be_for_formula(const search *s, ptrdiff_t command)
{
    const tr_script_words *words = &s->piece->words;
    const char *name = command < 0 ? "" : words->items[command].text;
    if (!g_str_has_suffix(name, "Object"))
        return makes_formula(name) || !tr_starts_with(name, "Create");
    const char *object = tr_word_near(words, (size_t)command, 1);
    gpointer is_formula = NULL;
    return !g_hash_table_lookup_extended(s->names, object + (*object == '$'), NULL, &is_formula) || is_formula;
}

static void examine_uses(search *s)
{
    const tr_script_words *words = &s->piece->words;
    ptrdiff_t command = -1;
    for (size_t i = 0; i < words->count; i++) {
        const tr_script_word *word = &words->items[i];
        command = latest_command(words, i, command);
        if (makes_formula(word->text) || strcmp(word->text, "-titles") == 0 ||
            (s->has_formulas && strcmp(word->text, "-text") == 0 && may_be_for_formula(s, command)))
            examine(s, word);
    }
}

static bool is_written_out(const tr_piece *piece, const char *tex)
{
    TR_EACH (text, piece->scripts)
        if (strstr(*text, tex))
            return true;
    return false;
}

/* One that was worked out is left for the page to work out, since it may tell of its author's machine. */
static void carry_played(search *s, const char *tex)
{
    char *location = tr_format(TR_FORMULA_SCHEME "%s", tex);
    size_t wrapping = strlen("\\text{}"); /* of a title that has words too */
    bool is_wrapped = tr_starts_with(tex, "\\text{$") && strlen(tex) > wrapping;
    char *written = is_wrapped ? tr_copy(tex + wrapping - 1, strlen(tex) - wrapping) : tr_copy_text(tex);
    if (!g_hash_table_contains(s->piece->kinds, location)) {
        bool is_title = s->titles.items && strstr(s->titles.items, written);
        bool is_carried = is_written_out(s->piece, written) && carry(s, tex);
        s->piece->needs_mathjax |= !is_title || !is_carried;
    }
    free(written);
    free(location);
}

static gint by_bytes(gconstpointer a, gconstpointer b)
{
    return strcmp(a, b);
}

void tr_piece_add_formulas(tr_piece *piece, tr_script *script)
{
    GHashTable *played = piece->formulas;
    piece->formulas = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    search s = {piece, script, .played = g_list_sort(g_hash_table_get_keys(played), by_bytes),
                .names = g_hash_table_new(g_str_hash, g_str_equal), .has_formulas = g_hash_table_size(played) > 0};
    note_names(&s);
    examine_uses(&s);
    for (const GList *each = s.played; each; each = each->next)
        carry_played(&s, each->data);
    g_list_free(s.played);
    g_hash_table_destroy(played);
    g_hash_table_destroy(s.names);
    free(s.titles.items);
}
