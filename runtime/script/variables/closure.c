/* Turns a handler's body and the variables that it captures into a Tcl lambda. */
#include "script/variables/closure.h"

#include "script/embedded.h"
#include "script/source.h"
#include "script/variables/scope_analysis.h"
#include "script/variables/sharing.h"

#include <string.h>

enum { MOST_LAMBDAS_KEPT = 512 };

/* The caller drops the result. Only for commands that cannot fail. */
static Tcl_Obj *ask_tcl(tr_script *script, const char *command, Tcl_Obj *argument)
{
    Tcl_Obj *words[] = {tr_keep(Tcl_NewStringObj(command, -1)), argument};
    Tcl_EvalObjv(script->interp, argument ? 2 : 1, words, 0);
    tr_drop(words[0]);
    Tcl_Obj *result = tr_keep(Tcl_GetObjResult(script->interp));
    Tcl_ResetResult(script->interp);
    return result;
}

static bool ask_if(tr_script *script, const char *command, Tcl_Obj *argument)
{
    Tcl_Obj *answer = ask_tcl(script, command, argument);
    bool yes = strcmp(Tcl_GetString(answer), "0") != 0;
    tr_drop(answer);
    return yes;
}

static bool list_has(Tcl_Obj *list, Tcl_Obj *name)
{
    tr_list elements = tr_list_of(list);
    TR_EACH (element, elements)
        if (strcmp(Tcl_GetString(*element), Tcl_GetString(name)) == 0)
            return true;
    return false;
}

static void copy_variable(tr_script *script, tr_closure *closure, Tcl_Obj *name)
{
    if (list_has(closure->names, name))
        return;
    Tcl_Obj *value = tr_keep(Tcl_ObjGetVar2(script->interp, name, NULL, 0));
    if (!value && ask_if(script, "::tcl::array::exists", name)) {
        value = ask_tcl(script, "::tcl::array::get", name);
        tr_set_add(closure->arrays, name);
    }
    if (value) {
        tr_append(closure->names, name);
        tr_append(closure->copies, value);
    }
    tr_drop(value);
}

static void copy_locals(tr_script *script, tr_closure *closure)
{
    Tcl_Obj *locals = ask_tcl(script, "::tcl::info::locals", NULL), *visible = tr_variables_in_use(script);
    tr_list names = tr_list_of(visible);
    TR_EACH (name, names)
        if (!tr_is_shared(script, *name) || list_has(locals, *name))
            copy_variable(script, closure, *name);
    tr_drop(locals);
    tr_drop(visible);
}

/* A command that was put together as the script ran could come from any loop. */
static void copy_loop_variables(tr_script *script, tr_closure *closure, const char *declaration, bool from_anywhere)
{
    TR_EACH (loop, script->scopes.loops) {
        bool encloses = *declaration && strstr(Tcl_GetString(loop->text), declaration);
        tr_list names = tr_list_of(loop->variables);
        TR_EACH (name, names)
            if (encloses || (from_anywhere && tr_is_only_for_loops(&script->scopes, *name)))
                copy_variable(script, closure, *name);
    }
}

/* That many calls out from the innermost; empty past the outermost. The caller drops it. */
static Tcl_Obj *command_at(tr_script *script, int calls_out)
{
    Tcl_Obj *level = tr_keep(Tcl_NewWideIntObj(-calls_out)), *key = tr_keep(Tcl_NewStringObj("cmd", -1)), *text = NULL;
    Tcl_Obj *frame = ask_tcl(script, "::tcl::info::frame", level);
    Tcl_DictObjGet(NULL, frame, key, &text);
    text = tr_keep(text ? text : Tcl_NewObj());
    tr_drop(level);
    tr_drop(key);
    tr_drop(frame);
    return text;
}

/* The caller drops it. `innermost` itself if no caller is written either. */
static Tcl_Obj *nearest_written_caller(tr_script *script, Tcl_Obj *innermost)
{
    enum { FURTHEST = 16 };
    Tcl_Obj *answer = ask_tcl(script, "::tcl::info::frame", NULL);
    int depth = 0;
    Tcl_GetIntFromObj(NULL, answer, &depth);
    tr_drop(answer);
    for (int calls_out = 1; calls_out < depth && calls_out <= FURTHEST; calls_out++) {
        Tcl_Obj *command = command_at(script, calls_out);
        if (tr_is_written(script, Tcl_GetString(command)))
            return command;
        tr_drop(command);
    }
    return tr_keep(innermost);
}

Tcl_Obj *tr_command_in_progress(tr_script *script)
{
    Tcl_Obj *command = command_at(script, 0);
    if (tr_is_written(script, Tcl_GetString(command)))
        return command;
    Tcl_Obj *caller = nearest_written_caller(script, command);
    tr_drop(command);
    return caller;
}

tr_closure tr_closure_make(tr_script *script, Tcl_Obj *fields, Tcl_Obj *body)
{
    if (script->embedding)
        tr_embedding_note_source(script);
    tr_sharing_install(script);
    Tcl_Obj *command = command_at(script, 0);
    bool is_written = tr_is_written(script, Tcl_GetString(command));
    tr_closure closure = {.body = tr_keep(body),
                          .declaration = is_written ? tr_keep(command) : nearest_written_caller(script, command),
                          .names = tr_keep(fields ? Tcl_DuplicateObj(fields) : Tcl_NewObj()),
                          .copies = tr_keep(Tcl_NewObj()),
                          .arrays = tr_keep(Tcl_NewDictObj())};
    closure.namespace = tr_keep(Tcl_NewStringObj(Tcl_GetCurrentNamespace(script->interp)->fullName, -1));
    if (ask_if(script, "::tcl::info::level", NULL))
        copy_locals(script, &closure);
    else
        copy_loop_variables(script, &closure, Tcl_GetString(command), !is_written);
    tr_drop(command);
    return closure;
}

void tr_closure_free(tr_closure *closure)
{
    tr_drop(closure->body);
    tr_drop(closure->declaration);
    tr_drop(closure->names);
    tr_drop(closure->copies);
    tr_drop(closure->arrays);
    tr_drop(closure->namespace);
    tr_drop(closure->lambda);
}

/* Quoted so that it stays one word on one line, which keeps the body's line numbers. */
static char *quoted(Tcl_Obj *name)
{
    int flags;
    char *word = tr_alloc((size_t)Tcl_ScanElement(Tcl_GetString(name), &flags) * 2 + 4, 1);
    Tcl_ConvertElement(Tcl_GetString(name), word, flags | TCL_DONT_USE_BRACES);
    return word;
}

static void write_copies(const tr_closure *closure, tr_buffer *text)
{
    tr_list names = tr_list_of(closure->names);
    tr_buffer arrays = {0};
    tr_buffer_print(text, "::lassign [::lindex [::list $args [::unset args]] 0]");
    TR_EACH (name, names) {
        char *word = quoted(*name);
        tr_buffer_print(text, " %s", word);
        if (tr_set_has(closure->arrays, *name))
            tr_buffer_print(&arrays, "::array set {*}[::list %s [::set %s][::unset %s]];", word, word, word);
        free(word);
    }
    tr_buffer_print(text, ";%s", arrays.items ? arrays.items : "");
    free(arrays.items);
}

/* The body's own loop variables start as the top level has them, and then go their own way. `info exists` makes sure
 * that each is compiled as a local. */
static void write_sharing(const tr_closure *closure, tr_buffer *text)
{
    tr_scope_analysis own;
    tr_scope_analysis_init(&own);
    tr_scope_analysis_add(&own, closure->body);
    tr_buffer_print(text, TR_SHARE_COMMAND);
    tr_buffer mentions = {0};
    Tcl_DictSearch search;
    Tcl_Obj *name;
    int done;
    for (Tcl_DictObjFirst(NULL, own.loop_variables, &search, &name, NULL, &done); !done;
         Tcl_DictObjNext(&search, &name, NULL, &done)) {
        if (!tr_is_only_for_loops(&own, name))
            continue;
        char *word = quoted(name);
        tr_buffer_print(text, " %s", word);
        tr_buffer_print(&mentions, "::info exists %s;", word);
        free(word);
    }
    tr_buffer_print(text, ";%s", mentions.items ? mentions.items : "");
    free(mentions.items);
    tr_scope_analysis_free(&own);
}

/* Equal lambdas are one object, so that a loop that spawns the same body compiles it once. */
static Tcl_Obj *lambda_for(tr_script *script, const tr_closure *closure)
{
    bool has_arguments = tr_list_of(closure->names).count > 0;
    tr_buffer text = {0};
    if (has_arguments)
        write_copies(closure, &text);
    write_sharing(closure, &text);
    tr_buffer_print(&text, "%s", Tcl_GetString(closure->body));
    Tcl_Obj *parts[] = {Tcl_NewStringObj(has_arguments ? "args" : "", -1),
                        Tcl_NewStringObj(text.items, (Tcl_Size)text.count), closure->namespace};
    Tcl_Obj *fresh = tr_keep(Tcl_NewListObj(3, parts)), *lambda = NULL;
    free(text.items);

    Tcl_Obj **known = &script->sharing.lambdas;
    Tcl_Size count = 0;
    if (!*known || (Tcl_DictObjSize(NULL, *known, &count) == TCL_OK && count >= MOST_LAMBDAS_KEPT))
        tr_replace(known, Tcl_NewDictObj());
    Tcl_DictObjGet(NULL, *known, fresh, &lambda);
    if (!lambda) {
        lambda = fresh;
        tr_set_add(*known, lambda);
    }
    tr_drop(fresh);
    return lambda;
}

Tcl_Obj *tr_closure_command(tr_script *script, tr_closure *closure, Tcl_Obj *const *field_values, int field_count)
{
    if (!closure->lambda)
        closure->lambda = tr_keep(lambda_for(script, closure));
    Tcl_Obj *command = Tcl_NewListObj(2, (Tcl_Obj *[]){script->words[TR_WORD_APPLY], closure->lambda});
    for (int i = 0; i < field_count; i++)
        tr_append(command, field_values[i]);
    Tcl_ListObjAppendList(NULL, command, closure->copies);
    return command;
}

void tr_sharing_free(tr_sharing *sharing)
{
    tr_drop(sharing->lambdas);
}
