/* Finds loop variables and `global` declarations with Tcl's parser. */
#include "script/variables/scope_analysis.h"

#include <string.h>

enum { DEEPEST = 100 };

/* The loops around the text being read. */
typedef struct scope {
    const struct scope *outer;
    Tcl_Obj *variables; /* a set, or NULL */
    int depth;
} scope;

void tr_scope_analysis_init(tr_scope_analysis *scopes)
{
    *scopes = (tr_scope_analysis){.loop_variables = tr_keep(Tcl_NewDictObj()),
                                  .declared = tr_keep(Tcl_NewDictObj()),
                                  .assigned = tr_keep(Tcl_NewDictObj())};
}

void tr_scope_analysis_free(tr_scope_analysis *scopes)
{
    TR_EACH (loop, scopes->loops) {
        tr_drop(loop->text);
        tr_drop(loop->variables);
    }
    free(scopes->loops.items);
    tr_drop(scopes->loop_variables);
    tr_drop(scopes->declared);
    tr_drop(scopes->assigned);
}

bool tr_is_only_for_loops(const tr_scope_analysis *scopes, Tcl_Obj *name)
{
    return tr_set_has(scopes->loop_variables, name) && !tr_set_has(scopes->assigned, name) &&
           !tr_set_has(scopes->declared, name);
}

const Tcl_Token *tr_word_at(const Tcl_Parse *command, int index)
{
    const Tcl_Token *word = command->tokenPtr;
    for (int i = 0; i < index && i < command->numWords; i++)
        word += word->numComponents + 1;
    return index < command->numWords ? word : NULL;
}

/* The word's text, if it needs no substitution. */
static const Tcl_Token *literal_at(const Tcl_Parse *command, int index)
{
    const Tcl_Token *word = tr_word_at(command, index);
    return word && word->type == TCL_TOKEN_SIMPLE_WORD ? word + 1 : NULL;
}

bool tr_parsed_word_is(const Tcl_Parse *command, int index, const char *choices)
{
    const Tcl_Token *word = literal_at(command, index);
    for (size_t length; word && (length = strcspn(choices, " ")); choices += length + (choices[length] == ' '))
        if (length == (size_t)word->size && memcmp(choices, word->start, length) == 0)
            return true;
    return false;
}

static void add_names(Tcl_Obj *set, const Tcl_Token *list)
{
    if (!list)
        return;
    Tcl_Obj *names = tr_keep(Tcl_NewStringObj(list->start, list->size));
    tr_list elements = tr_list_of(names);
    TR_EACH (name, elements)
        tr_set_add(set, *name);
    tr_drop(names);
}

static void read_script(tr_scope_analysis *scopes, const char *text, Tcl_Size size, const scope *around,
                        bool is_switch_body);

/* NULL if the command is no loop. */
static Tcl_Obj *loop_variables_of(const Tcl_Parse *command, const scope *around)
{
    const Tcl_Token *step = literal_at(command, 3);
    if (tr_parsed_word_is(command, 0, "for") && step) {
        /* What the last clause steps; the first may also set up totals that outlive the loop. */
        tr_scope_analysis last_clause;
        tr_scope_analysis_init(&last_clause);
        read_script(&last_clause, step->start, step->size, &(scope){.depth = around->depth + 1}, false);
        Tcl_Obj *variables = tr_keep(last_clause.assigned);
        tr_scope_analysis_free(&last_clause);
        return variables;
    }
    bool over_dict = tr_parsed_word_is(command, 0, "dict") && tr_parsed_word_is(command, 1, "for map");
    if (!over_dict && !tr_parsed_word_is(command, 0, "foreach lmap"))
        return NULL;
    Tcl_Obj *variables = tr_keep(Tcl_NewDictObj());
    for (int i = over_dict ? 2 : 1; i < command->numWords - 2; i += 2)
        add_names(variables, literal_at(command, i));
    return variables;
}

static void note_assignment(tr_scope_analysis *scopes, const Tcl_Token *word, const scope *around)
{
    if (!word)
        return;
    Tcl_Obj *name = tr_keep(Tcl_NewStringObj(word->start, word->size));
    while (around && !(around->variables && tr_set_has(around->variables, name)))
        around = around->outer;
    if (!around)
        tr_set_add(scopes->assigned, name);
    tr_drop(name);
}

static void note_variables(tr_scope_analysis *scopes, const Tcl_Parse *command, const scope *inside)
{
    if (inside->variables) {
        TR_PUSH(scopes->loops, (tr_script_loop){tr_keep(Tcl_NewStringObj(command->commandStart, command->commandSize)),
                                                inside->variables});
        tr_list names = tr_list_of(inside->variables);
        TR_EACH (name, names)
            tr_set_add(scopes->loop_variables, *name);
    }
    if (tr_parsed_word_is(command, 0, "incr append lappend lset") ||
        (tr_parsed_word_is(command, 0, "set") && command->numWords == 3))
        note_assignment(scopes, literal_at(command, 1), inside);
    for (int i = 2; tr_parsed_word_is(command, 0, "lassign") && i < command->numWords; i++)
        note_assignment(scopes, literal_at(command, i), inside);
    for (int i = 1; tr_parsed_word_is(command, 0, "global") && i < command->numWords; i++)
        add_names(scopes->declared, literal_at(command, i));
}

/* A variable that a proc keeps is no longer a loop's alone. */
static void note_globals_of_proc(tr_scope_analysis *scopes, const Tcl_Token *body, const scope *around)
{
    tr_scope_analysis own;
    tr_scope_analysis_init(&own);
    read_script(&own, body->start, body->size, &(scope){.depth = around->depth + 1}, false);
    tr_list names = tr_list_of(own.assigned);
    TR_EACH (name, names) {
        const char *text = Tcl_GetString(*name);
        if (tr_starts_with(text, "::") || tr_set_has(own.declared, *name))
            add_names(scopes->assigned, &(Tcl_Token){.start = text + strspn(text, ":"),
                                                     .size = (Tcl_Size)strlen(text + strspn(text, ":"))});
    }
    tr_scope_analysis_free(&own);
}

static void read_command(tr_scope_analysis *scopes, const Tcl_Parse *command, const scope *around, bool is_switch_arm)
{
    scope inside = {around, is_switch_arm ? NULL : loop_variables_of(command, around), around->depth + 1};
    if (!is_switch_arm)
        note_variables(scopes, command, &inside);
    if (tr_parsed_word_is(command, 0, "proc") && literal_at(command, 3))
        note_globals_of_proc(scopes, literal_at(command, 3), around);
    bool is_switch = !is_switch_arm && tr_parsed_word_is(command, 0, "switch"),
         has_bodies = is_switch_arm || is_switch || tr_parsed_word_is(command, 0, "if while catch try eval time");
    int last = (int)command->numWords - 1, word = -1;
    for (const Tcl_Token *token = command->tokenPtr; token < command->tokenPtr + command->numTokens; token++) {
        word += token->type == TCL_TOKEN_WORD || token->type == TCL_TOKEN_SIMPLE_WORD ||
                token->type == TCL_TOKEN_EXPAND_WORD;
        bool is_body = token->type == TCL_TOKEN_SIMPLE_WORD && token->start[0] == '{' &&
                       (has_bodies || (inside.variables && word == last));
        if (is_body || token->type == TCL_TOKEN_COMMAND)
            read_script(scopes, token->start + 1, token->size - 2, &inside, is_body && is_switch && word == last);
    }
}

static void read_script(tr_scope_analysis *scopes, const char *text, Tcl_Size size, const scope *around,
                        bool is_switch_body)
{
    const char *end = text + size;
    Tcl_Parse command;
    while (around->depth < DEEPEST && text < end &&
           Tcl_ParseCommand(NULL, text, (Tcl_Size)(end - text), 0, &command) == TCL_OK) {
        if (command.numWords)
            read_command(scopes, &command, around, is_switch_body);
        text = command.commandStart + command.commandSize;
        Tcl_FreeParse(&command);
    }
}

void tr_scope_analysis_add(tr_scope_analysis *scopes, Tcl_Obj *script_text)
{
    Tcl_Size size;
    const char *text = Tcl_GetStringFromObj(script_text, &size);
    read_script(scopes, text, size, &(scope){0}, false);
}
