/* Finds the formulas that are written out in a piece's scripts. MathJax is as large as the player, so a page gets it
 * only if some formula may be worked out as the script runs. */
#include "app/live/formulas.h"

/* A command or an option that takes TeX, and the next word: in braces, in quotes or bare. */
static const char USE[] = "(?<![\\w-])(CreateFormula|-text|-titles)(?:[ \\t]|\\\\\\r?\\n)+"
                          "((\\{(?:[^{}\\\\]++|\\\\.|(?3))*+\\})|\"(?:[^\"\\\\]++|\\\\.)*+\"|[^\\s;\\]}]+)";
/* The name of an object that is not a formula, or the variable that holds it. */
static const char OTHER_OBJECT[] = "(?|set (\\w+) \\[Create(?!Formula)|\\bCreate(?!Formula)[^\\n;]*? -name (\\w+))";
/* The last command in a line, with the object that it is given. */
static const char COMMAND[] = ".*\\b(?:(Create\\w+)|\\w+Object \\$?(\\S+))";

typedef struct {
    tr_piece *piece;
    tr_script *script;
    tr_buffer text;     /* of all the scripts */
    tr_buffer titles;   /* the lists of them that are written out */
    GList *played;      /* the TeX that the script asked for */
    GHashTable *others; /* what OTHER_OBJECT finds */
    GRegex *command;
    bool has_formulas;
} search;

void tr_piece_note_formula(tr_piece *piece, const char *tex)
{
    g_hash_table_add(piece->formulas, g_strdup(tex));
}

static GRegex *compile(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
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

/* Texts and controls have a -text too. */
static bool may_be_for_formula(const search *s, int option_at)
{
    enum { FURTHEST_BACK = 1000 };
    const char *end = s->text.items + option_at, *line = end;
    while (line > s->text.items && line[-1] != '\n' && end - line < FURTHEST_BACK)
        line--;
    GMatchInfo *match = NULL;
    bool may = true;
    if (g_regex_match_full(s->command, line, end - line, 0, G_REGEX_MATCH_ANCHORED, &match, NULL)) {
        char *maker = g_match_info_fetch(match, 1), *object = g_match_info_fetch(match, 2);
        may = *maker ? strcmp(maker, "CreateFormula") == 0 : !g_hash_table_contains(s->others, object);
        g_free(maker);
        g_free(object);
    }
    g_match_info_free(match);
    return may;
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

static void examine(search *s, const char *taker, int at, const char *word)
{
    bool is_titles = strcmp(taker, "-titles") == 0, is_text = strcmp(taker, "-text") == 0;
    if (!is_titles && (!s->has_formulas || (is_text && !may_be_for_formula(s, at))))
        return;
    char *value = literal_value(word);
    if (!value)
        s->piece->needs_mathjax |= s->has_formulas || line_shows_mathematics(s->text.items + at);
    else if (is_titles)
        examine_titles(s, value);
    else if (!carry(s, value)) /* so that the page tells the same mistake */
        s->piece->needs_mathjax |= !is_text;
    free(value);
}

static void find_other_objects(search *s)
{
    GRegex *pattern = compile(OTHER_OBJECT);
    GMatchInfo *match = NULL;
    for (g_regex_match(pattern, s->text.items, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        g_hash_table_add(s->others, g_match_info_fetch(match, 1));
    g_match_info_free(match);
    g_regex_unref(pattern);
}

static void examine_uses(search *s)
{
    GRegex *pattern = compile(USE);
    GMatchInfo *match = NULL;
    for (g_regex_match(pattern, s->text.items, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        char *taker = g_match_info_fetch(match, 1), *word = g_match_info_fetch(match, 2);
        int at = 0;
        g_match_info_fetch_pos(match, 1, &at, NULL);
        examine(s, taker, at, word);
        g_free(taker);
        g_free(word);
    }
    g_match_info_free(match);
    g_regex_unref(pattern);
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
        bool is_carried = strstr(s->text.items, written) && carry(s, tex);
        s->piece->needs_mathjax |= !is_title || !is_carried;
    }
    free(written);
    free(location);
}

static gint by_bytes(gconstpointer a, gconstpointer b)
{
    return strcmp(a, b);
}

static void append_without_comments(tr_buffer *text, const char *script)
{
    GRegex *pattern = compile("(?m)^[ \\t]*#[^\\n]*|\\r(?=\\n)");
    char *bare = g_regex_replace_literal(pattern, script, -1, 0, "", 0, NULL);
    tr_buffer_print(text, "%s\n", bare ? bare : script);
    g_free(bare);
    g_regex_unref(pattern);
}

void tr_piece_add_formulas(tr_piece *piece, tr_script *script)
{
    search s = {piece, script, .others = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                .command = compile(COMMAND)};
    TR_EACH (text, piece->scripts)
        append_without_comments(&s.text, *text);
    GHashTable *played = piece->formulas;
    piece->formulas = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    s.played = g_list_sort(g_hash_table_get_keys(played), by_bytes);
    if (s.text.items) {
        s.has_formulas = s.played || strstr(s.text.items, "CreateFormula");
        find_other_objects(&s);
        examine_uses(&s);
        for (const GList *each = s.played; each; each = each->next)
            carry_played(&s, each->data);
    }
    g_list_free(s.played);
    g_hash_table_destroy(played);
    g_hash_table_destroy(s.others);
    g_regex_unref(s.command);
    free(s.text.items);
    free(s.titles.items);
}
