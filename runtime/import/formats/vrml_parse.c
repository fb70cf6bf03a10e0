/* VRML97's syntax. A value's kind shows in its first character. */
#include "import/formats/vrml.h"

#include "import/text/scan.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *at, *counted; /* lines are counted only when one is asked for */
    size_t line;
    tr_vrml_file *file;
    tr_table defined;
    tr_texts *skipped;
    tr_import_job *job;
    tr_texts prototypes;
    bool has_script; /* which may define names unseen */
    int depth;
} parser;

static const char ENDS_WORD[] = " \t\n\f,#\"{}[]";

static size_t line_of(parser *p)
{
    for (; p->counted < p->at; p->counted++)
        p->line += *p->counted == '\n';
    return p->line;
}

static bool fail(parser *p, const char *cause)
{
    return tr_import_job_fail(p->job, "line %zu: %s", line_of(p),
                              *p->at ? cause : "the VRML file is cut short, or lacks a closing bracket");
}

static char peek(parser *p)
{
    while (*(p->at += strspn(p->at, " \t\n\f,")) == '#')
        p->at += strcspn(p->at, "\n");
    return *p->at;
}

static bool take(parser *p, char mark)
{
    bool found = peek(p) == mark;
    p->at += found;
    return found;
}

static bool take_keyword(parser *p, const char *word)
{
    size_t length = strlen(word);
    bool found = peek(p) == *word && strncmp(p->at, word, length) == 0 && strchr(ENDS_WORD, p->at[length]);
    p->at += found ? length : 0;
    return found;
}

static void skip_word(parser *p)
{
    peek(p);
    p->at += strcspn(p->at, ENDS_WORD);
}

/* Empty if there is none. */
static char *take_word(parser *p)
{
    peek(p);
    const char *start = p->at;
    skip_word(p);
    return tr_copy(start, (size_t)(p->at - start));
}

/* After the opening quotation mark. Backslashes that escape nothing stay, since they are a Windows path's. */
static char *take_text(parser *p)
{
    tr_buffer text = {0};
    tr_buffer_append(&text, "", 0);
    for (; *p->at && *p->at != '"'; p->at++) {
        p->at += *p->at == '\\' && (p->at[1] == '"' || p->at[1] == '\\');
        tr_buffer_append(&text, p->at, 1);
    }
    p->at += *p->at != '\0';
    return text.items;
}

/* A text, or all that is within brackets or braces. */
static bool skip_group(parser *p)
{
    long depth = 0;
    do {
        char next = peek(p);
        if (!next)
            return fail(p, "");
        p->at++;
        if (next == '"')
            free(take_text(p));
        depth += (next == '[' || next == '{') - (next == ']' || next == '}');
    } while (depth > 0);
    return true;
}

static bool take_declaration(parser *p, bool *sound)
{
    if (take_keyword(p, "ROUTE")) {
        tr_texts_add_once(p->skipped, "ROUTE");
        while (peek(p) && !strchr(ENDS_WORD, *p->at) && !take_keyword(p, "TO"))
            skip_word(p);
        skip_word(p);
        return true;
    }
    if (!take_keyword(p, "PROTO") && !take_keyword(p, "EXTERNPROTO"))
        return false;
    tr_texts_add_once(p->skipped, "PROTO");
    TR_PUSH(p->prototypes, take_word(p));
    for (int group = 0; group < 2; group++)
        *sound = *sound && skip_group(p);
    return true;
}

/* Commas are blanks to VRML, but how a list uses them can betray a decimal comma. */
static void note_gap(parser *p, tr_vrml_field *field)
{
    const char *gap = p->at;
    bool has_comma = gap[strspn(gap, " \t")] == ',';
    if (*gap == ',' && isdigit((unsigned char)gap[1]) && !field->tight_comma_line)
        field->tight_comma_line = line_of(p);
    for (size_t width = 2; width <= 3; width++)
        if (field->numbers.count % width) {
            field->inner_gaps[width - 2].has_comma |= has_comma;
            field->inner_gaps[width - 2].has_blank |= !has_comma;
        }
}

static bool take_number(parser *p, tr_vrml_field *field)
{
    double number;
    if (p->at[0] == '0' && tolower((unsigned char)p->at[1]) == 'x') {
        number = (uint32_t)strtoul(p->at, NULL, 16);
        skip_word(p);
    } else if (!tr_scan_number(&p->at, &number)) {
        return fail(p, "a number is corrupt or absurd");
    }
    TR_PUSH(field->numbers, number);
    note_gap(p, field);
    return *p->at == '-' || strchr(ENDS_WORD, *p->at) ||
           tr_import_job_typo(p->job, line_of(p), "\"%.*s\" is joined to a number",
                              (int)tr_min((double)strcspn(p->at, ENDS_WORD), 40), p->at);
}

static bool at_number(parser *p)
{
    char next = peek(p);
    return isdigit((unsigned char)next) || next == '-' || next == '+' || next == '.';
}

static tr_vrml_node *find_defined(const parser *p, const char *name)
{
    tr_vrml_node *node = tr_table_find(&p->defined, tr_hash_bytes(name, strlen(name)));
    while (node && strcmp(node->name, name) != 0)
        node = tr_table_find_next(&node->link);
    return node;
}

/* Only once the node is whole, so that it cannot hold itself. */
static void define(parser *p, tr_vrml_node *node)
{
    tr_vrml_node *earlier = find_defined(p, node->name);
    if (earlier)
        tr_table_remove(&p->defined, &earlier->link);
    tr_table_add(&p->defined, &node->link, tr_hash_bytes(node->name, strlen(node->name)));
}

static bool take_value(parser *p, tr_vrml_field *field);

static bool take_field(parser *p, tr_vrml_node *node)
{
    enum { MOST_FIELDS = 200 };
    if (node->fields.count == MOST_FIELDS)
        return fail(p, "a node has too many fields");
    TR_PUSH(node->fields, (tr_vrml_field){take_word(p)});
    tr_vrml_field *field = &node->fields.items[node->fields.count - 1];
    field->line = line_of(p);
    if (!*field->name)
        return fail(p, "a field's name should be here");
    bool sound = true;
    if (take(p, '[')) {
        while (sound && !take(p, ']'))
            sound = take_value(p, field);
        return sound;
    }
    do
        sound = take_value(p, field);
    while (sound && at_number(p));
    return sound;
}

static bool take_body(parser *p, tr_vrml_node *node)
{
    if (peek(p) != '{' || !*node->type)
        return fail(p, "a value or a node should be here; is a word misspelt, or a bracket missing or doubled?");
    p->has_script |= tr_vrml_is(node, "Script");
    if (tr_vrml_is(node, "Script")) /* which declares fields of its own */
        return skip_group(p);
    if (p->depth == TR_VRML_MOST_DEPTH)
        return fail(p, "its nodes are nested too deeply");
    p->at++;
    p->depth++;
    bool sound = true;
    while (sound && !take(p, '}'))
        if (!take_declaration(p, &sound))
            sound = take_field(p, node);
    p->depth--;
    return sound;
}

static bool is_prototype(const parser *p, const char *type)
{
    enum { MOST_SEARCHED = 1000 };
    TR_EACH (name, p->prototypes)
        if (name - p->prototypes.items == MOST_SEARCHED || strcmp(*name, type) == 0)
            return true;
    return false;
}

static bool take_node(parser *p, tr_vrml_field *field)
{
    if (take_keyword(p, "USE")) {
        char *name = take_word(p);
        tr_vrml_node *used = find_defined(p, name);
        if (used)
            TR_PUSH(field->nodes, used);
        else
            tr_texts_add_once(p->skipped, "USE of an undefined name");
        bool goes_on = used || p->has_script ||
                       tr_import_job_typo(p->job, line_of(p), "no DEF before this USE defines \"%.60s\"", name);
        free(name);
        return goes_on;
    }
    tr_vrml_node *node = TR_NEW(tr_vrml_node);
    TR_PUSH(p->file->nodes, node);
    node->name = take_keyword(p, "DEF") ? take_word(p) : NULL;
    node->type = take_word(p);
    node->line = line_of(p);
    if (!take_body(p, node) || !(is_prototype(p, node->type) || tr_vrml_check_node(p->job, node)))
        return false;
    if (node->name)
        define(p, node);
    TR_PUSH(field->nodes, node);
    return true;
}

static bool take_value(parser *p, tr_vrml_field *field)
{
    bool sound = true;
    if (at_number(p))
        return take_number(p, field);
    if (take(p, '"'))
        TR_PUSH(field->texts, take_text(p));
    else if (take_keyword(p, "TRUE") || take_keyword(p, "true"))
        TR_PUSH(field->numbers, 1);
    else if (take_keyword(p, "FALSE") || take_keyword(p, "false"))
        TR_PUSH(field->numbers, 0);
    else if (!take_keyword(p, "NULL") && !take_declaration(p, &sound))
        return take_node(p, field);
    return sound;
}

tr_vrml_file *tr_vrml_parse(tr_import_job *job, const char *text, tr_texts *skipped)
{
    parser p = {text, text, 1, TR_NEW(tr_vrml_file), .skipped = skipped, .job = job};
    bool sound = true;
    while (sound && peek(&p))
        sound = take_value(&p, &p.file->top);
    tr_table_free(&p.defined);
    tr_texts_free(&p.prototypes);
    if (sound)
        return p.file;
    tr_vrml_free(p.file);
    return NULL;
}

static void free_field(tr_vrml_field *field)
{
    free(field->name);
    free(field->numbers.items);
    tr_texts_free(&field->texts);
    free(field->nodes.items);
}

void tr_vrml_free(tr_vrml_file *file)
{
    if (!file)
        return;
    TR_EACH (node, file->nodes) {
        TR_EACH (field, (*node)->fields)
            free_field(field);
        tr_vrml_free((*node)->inlined);
        free((*node)->fields.items);
        free((*node)->type);
        free((*node)->name);
        free(*node);
    }
    free_field(&file->top);
    free(file->nodes.items);
    free(file->folder);
    free(file);
}

bool tr_vrml_is(const tr_vrml_node *node, const char *type)
{
    return node && strcmp(node->type, type) == 0;
}

const tr_vrml_field *tr_vrml_field_of(const tr_vrml_node *node, const char *name)
{
    static const tr_vrml_field absent = {0};
    for (size_t i = 0; node && i < node->fields.count; i++)
        if (strcmp(node->fields.items[i].name, name) == 0)
            return &node->fields.items[i];
    return &absent;
}

tr_vrml_node *tr_vrml_child(const tr_vrml_node *node, const char *name)
{
    const tr_vrml_field *field = tr_vrml_field_of(node, name);
    return field->nodes.count ? field->nodes.items[0] : NULL;
}

double tr_vrml_number(const tr_vrml_node *node, const char *name, size_t index, double otherwise)
{
    const tr_vrml_field *field = tr_vrml_field_of(node, name);
    return index < field->numbers.count ? field->numbers.items[index] : otherwise;
}

tr_vec3 tr_vrml_vector(const tr_vrml_node *node, const char *name, tr_vec3 otherwise)
{
    return (tr_vec3){tr_vrml_number(node, name, 0, otherwise.x), tr_vrml_number(node, name, 1, otherwise.y),
                     tr_vrml_number(node, name, 2, otherwise.z)};
}

void tr_vrml_skip(tr_texts *skipped, const tr_vrml_node *node)
{
    enum { MOST_NAMED = 20, LONGEST_NAME = 60 };
    if (node && skipped->count < MOST_NAMED && strlen(node->type) <= LONGEST_NAME)
        tr_texts_add_once(skipped, node->type);
}
