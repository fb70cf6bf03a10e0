/* Which commands exist. A script's own are known by the last part of their names, whatever their namespace. */
#include "base/file.h"
#include "script/check/checker.h"
#include "script/source.h"

#include <string.h>

static const char *tail_of(const char *name)
{
    for (const char *colons; (colons = strstr(name, "::"));)
        name = colons + 2;
    return name;
}

static void add_text(Tcl_Obj *set, const char *text)
{
    Tcl_Obj *key = tr_keep(Tcl_NewStringObj(text, -1));
    tr_set_add(set, key);
    tr_drop(key);
}

static Tcl_Obj *parameters_of(const tr_checker *checker, const char *name)
{
    Tcl_Obj *key = tr_keep(Tcl_NewStringObj(tail_of(name), -1)), *parameters = NULL;
    Tcl_DictObjGet(NULL, checker->defined, key, &parameters);
    tr_drop(key);
    return parameters;
}

/* A name with two meanings may take any arguments. */
static void define(tr_checker *checker, const char *name, const char *parameters)
{
    if (!checker->is_learning)
        return;
    Tcl_Obj *key = tr_keep(Tcl_NewStringObj(tail_of(name), -1)), *earlier = parameters_of(checker, name);
    bool is_doubtful = earlier && strcmp(Tcl_GetString(earlier), parameters) != 0;
    Tcl_DictObjPut(NULL, checker->defined, key, Tcl_NewStringObj(is_doubtful ? "args" : parameters, -1));
    tr_drop(key);
}

void tr_learn_text(tr_checker *checker, const char *name)
{
    define(checker, name, "args");
}

void tr_learn_that_any_name_may_exist(tr_checker *checker)
{
    add_text(checker->patterns, "*");
}

/* `proc make$kind` may define any name that starts with make. */
static void learn_pattern(tr_checker *checker, const Tcl_Token *word)
{
    tr_buffer pattern = {0};
    tr_buffer_append(&pattern, "", 0);
    for (const Tcl_Token *part = word + 1; part <= word + word->numComponents; part += part->numComponents + 1)
        if (part->type == TCL_TOKEN_TEXT)
            tr_buffer_append(&pattern, part->start, (size_t)part->size);
        else
            tr_buffer_append(&pattern, "*", 1);
    add_text(checker->patterns, tail_of(pattern.items));
    free(pattern.items);
}

void tr_learn_name(tr_checker *checker, const tr_parsed_word *name, const tr_parsed_word *parameters)
{
    if (!name->value) {
        learn_pattern(checker, name->token);
        return;
    }
    const char *text = Tcl_GetString(name->value);
    define(checker, text, parameters && parameters->value ? Tcl_GetString(parameters->value) : "args");
    if (strcmp(tail_of(text), "unknown") == 0)
        tr_learn_that_any_name_may_exist(checker);
}

void tr_learn_namespace(tr_checker *checker, const char *name)
{
    add_text(checker->namespaces, name);
}

/* What follows the folder in `$here/x.tcl` or `[file join $here x.tcl]`. */
static void append_known_ending(tr_checker *checker, const Tcl_Token *word, tr_buffer *path)
{
    const Tcl_Token *first = word + 1, *second = first + first->numComponents + 1, *last = word + word->numComponents;
    Tcl_Parse parse;
    if (second == last && last->type == TCL_TOKEN_TEXT && *last->start == '/')
        tr_buffer_append(path, last->start, (size_t)last->size);
    if (first != last || first->type != TCL_TOKEN_COMMAND ||
        Tcl_ParseCommand(NULL, first->start + 1, first->size - 2, 0, &parse) != TCL_OK)
        return;
    tr_parsed_command parsed = tr_words_of_command(checker, &parse);
    for (size_t i = 3;
         tr_parsed_command_has(&parsed, 0, "file") && tr_parsed_command_has(&parsed, 1, "join") && i < parsed.count;
         i++)
        tr_buffer_print(path, "/%s",
                        parsed.items[i].value ? tr_text_of(checker->script, parsed.items[i].value).bytes : "$");
    tr_parsed_command_free(&parsed);
    Tcl_FreeParse(&parse);
}

/* A folder that is worked out is nearly always the file's own. */
static char *guess_path(tr_checker *checker, const tr_parsed_word *word)
{
    if (word->value)
        return tr_resolve_path(checker->script, tr_text_of(checker->script, word->value).bytes);
    tr_buffer path = {0};
    char *folder = tr_folder_of(checker->files.items[checker->file].source->path);
    tr_buffer_print(&path, "%s", folder);
    free(folder);
    append_known_ending(checker, word->token, &path);
    return path.items;
}

void tr_learn_source(tr_checker *checker, const tr_parsed_command *parsed)
{
    const tr_parsed_word *word = &parsed->items[parsed->count - 1];
    char *path = guess_path(checker, word);
    if (!tr_check_file_later(checker, path + (tr_starts_with(path, "./") ? 2 : 0))) {
        tr_learn_that_any_name_may_exist(checker);
        if (word->value && checker->depth == 1 && *path != '~')
            tr_note_mistake(checker, word->start,
                            "cannot read a script \"%s\"; put it beside this one, or mend its name", path);
    }
    free(path);
}

bool tr_is_own_name(const tr_checker *checker, const char *name)
{
    return *name && parameters_of(checker, name);
}

static bool is_in_namespace(Tcl_Interp *interp, const char *namespace, const char *name)
{
    char *full_name = tr_format("%s::%s", namespace, name);
    bool exists = Tcl_FindCommand(interp, full_name, NULL, 0);
    free(full_name);
    return exists;
}

static bool any_member(Tcl_Obj *set, bool (*test)(Tcl_Interp *, const char *, const char *), Tcl_Interp *interp,
                       const char *name)
{
    Tcl_DictSearch search;
    Tcl_Obj *member;
    int done = 1;
    Tcl_DictObjFirst(NULL, set, &search, &member, NULL, &done);
    while (!done && !test(interp, Tcl_GetString(member), name))
        Tcl_DictObjNext(&search, &member, NULL, &done);
    Tcl_DictObjDone(&search);
    return !done;
}

/* Tcl defines some commands, such as parray, only when they are first used. */
static bool loads_on_demand(Tcl_Interp *interp, const char *name)
{
    const char *bare = name + (tr_starts_with(name, "::") ? 2 : 0);
    char *full_name = tr_format("::%s", bare);
    Tcl_EvalEx(interp, "auto_load_index", -1, TCL_EVAL_GLOBAL);
    bool loads = Tcl_GetVar2(interp, "auto_index", bare, TCL_GLOBAL_ONLY) ||
                 Tcl_GetVar2(interp, "auto_index", full_name, TCL_GLOBAL_ONLY);
    free(full_name);
    return loads;
}

bool tr_is_known_name(tr_checker *checker, const char *name)
{
    Tcl_Interp *interp = checker->script->interp;
    return Tcl_FindCommand(interp, name, NULL, 0) || any_member(checker->namespaces, is_in_namespace, interp, name) ||
           loads_on_demand(interp, name);
}

static bool matches(Tcl_Interp *interp, const char *pattern, const char *name)
{
    return Tcl_StringMatch(name, pattern);
}

bool tr_may_be_defined(const tr_checker *checker, const char *name)
{
    return any_member(checker->patterns, matches, NULL, tail_of(name));
}

static void offer_keys(tr_suggestion *suggestion, Tcl_Obj *dict)
{
    Tcl_DictSearch search;
    Tcl_Obj *key;
    int done = 1;
    for (Tcl_DictObjFirst(NULL, dict, &search, &key, NULL, &done); !done; Tcl_DictObjNext(&search, &key, NULL, &done))
        tr_suggestion_offer(suggestion, Tcl_GetString(key));
}

void tr_check_unknown_name(tr_checker *checker, const tr_parsed_command *parsed)
{
    enum { LONG_NAME = 8, SLIP = 2 };
    const tr_parsed_word *word = &parsed->items[0];
    tr_suggestion suggestion = {.word = tr_parsed_command_text(parsed, 0)};
    if (tr_check_foreign_command(checker, parsed) || tr_may_be_defined(checker, suggestion.word))
        return;
    for (const tr_command_group *group = tr_command_groups(); group->title; group++)
        for (const tr_command *command = group->commands; command->name; command++)
            tr_suggestion_offer(&suggestion, command->name);
    /* Packages are not loaded, so any name might be theirs, unless it is all but one of ours. */
    if (checker->uses_packages &&
        !(suggestion.best && strlen(suggestion.best) >= LONG_NAME && suggestion.distance <= SLIP))
        return;
    offer_keys(&suggestion, checker->defined);
    Tcl_EvalEx(checker->script->interp, "lsort [info commands]", -1, TCL_EVAL_GLOBAL);
    tr_list commands = tr_list_of(Tcl_GetObjResult(checker->script->interp));
    TR_EACH (command, commands)
        tr_suggestion_offer(&suggestion, Tcl_GetString(*command));
    const char *name = tr_excerpt(checker, word->start, word->end), *best = suggestion.best;
    if (best)
        tr_note_mistake(checker, word->start, "unknown command \"%s\"; did you mean %s?", name,
                        tr_excerpt(checker, best, best + strlen(best)));
    else if (*name == '-')
        tr_note_mistake(checker, word->start, "an option cannot start a line; end the line before it with \\");
    else
        tr_note_mistake(checker, word->start,
                        "unknown command \"%s\"; define it with proc, or see `troupe help commands`", name);
}

bool tr_check_count(tr_checker *checker, const tr_parsed_command *parsed, size_t fewest, size_t most, const char *usage)
{
    size_t count = parsed->count - 1;
    if (count <= most && (count >= fewest || parsed->is_cut_short))
        return true;
    const tr_parsed_word *word = &parsed->items[0];
    const char *name = tr_excerpt(checker, word->start, word->end);
    if (!tr_check_foreign_arguments(checker, parsed))
        tr_note_mistake(checker, word->start, "%s: too %s arguments; usage: %s%s%s", name,
                        count > most ? "many" : "few", name, *usage ? " " : "", usage);
    return false;
}

void tr_check_proc_call(tr_checker *checker, const tr_parsed_command *parsed)
{
    const char *name = tr_parsed_command_text(parsed, 0);
    /* Another command of that name may be the one that is meant here. */
    if (Tcl_FindCommand(checker->script->interp, name, NULL, 0) || tr_may_be_defined(checker, name) ||
        (checker->uses_packages && tail_of(name) != name))
        return;
    tr_list parameters = tr_list_of(parameters_of(checker, name));
    size_t fewest = 0, most = (size_t)parameters.count;
    tr_buffer usage = {0};
    for (Tcl_Size i = 0; i < parameters.count; i++) {
        tr_list parts = tr_list_of(parameters.items[i]);
        const char *parameter = parts.count ? tr_text_of(checker->script, parts.items[0]).bytes : "";
        bool takes_rest = i == parameters.count - 1 && strcmp(parameter, "args") == 0;
        most = takes_rest ? SIZE_MAX : most;
        fewest = takes_rest || parts.count > 1 ? fewest : (size_t)i + 1;
        tr_buffer_print(&usage, takes_rest ? " ?arg ...?" : parts.count > 1 ? " ?%s?" : " %s", parameter);
    }
    tr_check_count(checker, parsed, fewest, most, usage.items ? usage.items + 1 : "");
    free(usage.items);
}

static bool abbreviates(Tcl_Interp *interp, const char *subcommand, const char *word)
{
    return tr_starts_with(subcommand, word);
}

void tr_check_ensemble_call(tr_checker *checker, const tr_parsed_command *parsed)
{
    tr_suggestion suggestion = {.word = tr_parsed_command_text(parsed, 1)};
    Tcl_Command command = Tcl_FindCommand(checker->script->interp, tr_parsed_command_text(parsed, 0), NULL, 0);
    Tcl_Obj *subcommands = NULL;
    if (!command || !*suggestion.word || checker->changes_ensembles || checker->uses_packages ||
        Tcl_GetEnsembleMappingDict(NULL, command, &subcommands) != TCL_OK || !subcommands ||
        any_member(subcommands, abbreviates, NULL, suggestion.word))
        return;
    offer_keys(&suggestion, subcommands);
    const tr_parsed_word *word = &parsed->items[1];
    tr_note_mistake(checker, word->start, "%s has no subcommand \"%s\"; %s %s%s", tr_parsed_command_text(parsed, 0),
                    tr_excerpt(checker, word->start, word->end), suggestion.best ? "did you mean" : "see",
                    suggestion.best ? suggestion.best : "Tcl's manual", suggestion.best ? "?" : "");
}
