#include "script/reach.h"

#include "script/outline.h"

#include <ctype.h>
#include <string.h>

enum { DEEPEST = 50, ALL = 1000 };

/* Which words of a command are variables' names, or scripts. */
static const struct {
    const char *commands;
    int first, last;
} SENSITIVE[] = {
    {"set incr append lappend lset lpop", 1, 1},
    {"array dict info gets", 2, 2},
    {"lassign scan", 2, ALL},
    {"unset regexp regsub binary catch try trace file chan expr if while for time", 1, ALL},
};

/* `name($key)` is as plain as `name`. */
static bool is_plain(const Tcl_Token *word)
{
    return word->type == TCL_TOKEN_SIMPLE_WORD ||
           (word->type == TCL_TOKEN_WORD && word[1].type == TCL_TOKEN_TEXT && word[1].start[word[1].size - 1] == '(');
}

static bool command_computes(const Tcl_Parse *command)
{
    if (tr_word_is(command, 0, "eval subst source upvar uplevel namespace") ||
        (tr_word_is(command, 0, "info") && tr_word_is(command, 1, "vars")))
        return true;
    if (tr_word_is(command, 0, "dict") && tr_word_is(command, 1, "get exists keys values size for map"))
        return false;
    for (size_t i = 0; i < TR_COUNT(SENSITIVE); i++)
        for (int k = SENSITIVE[i].first; k <= SENSITIVE[i].last && k < command->numWords; k++)
            if (tr_word_is(command, 0, SENSITIVE[i].commands) && !is_plain(tr_word_at(command, k)))
                return true;
    /* A loop's or a switch's body that is held in a variable, or a command that is. */
    const Tcl_Token *first = tr_word_at(command, 0), *last = tr_word_at(command, (int)command->numWords - 1);
    return first->type == TCL_TOKEN_EXPAND_WORD || (tr_word_is(command, 0, "foreach lmap switch") && !is_plain(last));
}

/* Anything in braces is read as a script, in case it is one. */
static bool computes_names(const char *text, Tcl_Size size, int depth)
{
    bool found = depth > DEEPEST;
    for (const char *end = text + size; !found && text < end;) {
        Tcl_Parse command;
        if (Tcl_ParseCommand(NULL, text, (Tcl_Size)(end - text), 0, &command) != TCL_OK)
            return true;
        found = command.numWords && command_computes(&command);
        for (const Tcl_Token *token = command.tokenPtr; !found && token < command.tokenPtr + command.numTokens; token++)
            if (token->type == TCL_TOKEN_COMMAND || (token->type == TCL_TOKEN_SIMPLE_WORD && token->start[0] == '{'))
                found = computes_names(token->start + 1, token->size - 2, depth + 1);
        text = command.commandStart + command.commandSize;
        Tcl_FreeParse(&command);
    }
    return found;
}

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

Tcl_Obj *tr_reachable_names(Tcl_Obj *body)
{
    Tcl_Size size;
    const char *text = Tcl_GetStringFromObj(body, &size);
    if (computes_names(text, size, 0))
        return NULL;
    Tcl_Obj *names = Tcl_NewDictObj();
    while (*text) {
        Tcl_Size length = 0;
        while (is_name_character(text[length]))
            length++;
        Tcl_Obj *word = tr_keep(Tcl_NewStringObj(text, length));
        tr_set_add(names, word);
        tr_drop(word);
        text += length ? length : 1;
    }
    return names;
}

bool tr_is_one_word(const char *name)
{
    while (is_name_character(*name))
        name++;
    return !*name;
}

bool tr_reaches_callers(Tcl_Obj *text)
{
    return strstr(Tcl_GetString(text), "upvar") || strstr(Tcl_GetString(text), "uplevel");
}
