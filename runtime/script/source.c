/* Reads, searches and evaluates script files. */
#include "script/source.h"

#include "base/encoding.h"
#include "base/file.h"
#include "script/binding/convert.h"
#include "script/sandbox.h"
#include "script/variables/scope_analysis.h"

#include <string.h>
#include <unistd.h>

static const size_t LONGEST_SCRIPT = (size_t)256 << 20;

/* Tcl does the same before anything else, but then its line numbers are short by one for each. */
static Tcl_Obj *join_continued_lines(tr_source *source, Tcl_Obj *original)
{
    Tcl_Size size;
    const char *from = Tcl_GetStringFromObj(original, &size);
    char *text = tr_alloc((size_t)size + 1, 1), *to = text;
    while (*from) {
        if (from[0] == '\\' && from[1] == '\n') {
            TR_PUSH(source->joins, (size_t)(to - text));
            *to++ = ' ';
            from += 2 + strspn(from + 2, " \t");
        } else if (from[0] == '\\' && from[1]) {
            *to++ = *from++;
            *to++ = *from++;
        } else {
            *to++ = *from++;
        }
    }
    Tcl_Obj *joined = Tcl_NewStringObj(text, (Tcl_Size)(to - text));
    free(text);
    return joined;
}

static tr_source *source_for(tr_script *script, const char *path)
{
    TR_EACH (source, script->sources)
        if (strcmp((*source)->path, path) == 0)
            return *source;
    tr_source *source = TR_NEW(tr_source);
    source->path = tr_copy_text(path);
    TR_PUSH(script->sources, source);
    return source;
}

const tr_source *tr_source_load(tr_script *script, const char *path, tr_error *err)
{
    tr_buffer bytes = {0}, text = {0};
    tr_source *source = NULL;
    tr_used_files_note(script->used_files, path, script->full_folder);
    if (tr_read_file(path, LONGEST_SCRIPT, &bytes, err) &&
        (tr_decode_text(bytes.items, bytes.count, &text) ||
         tr_fail(err, TR_FILE, "\"%s\" is not a script: it is not a text file%s", path, tr_encoding_advice(&text)))) {
        source = source_for(script, path);
        source->joins.count = source->last_found = 0;
        Tcl_Obj *original = tr_keep(tr_new_text(script, text.items, text.count));
        tr_replace(&source->text, join_continued_lines(source, original));
        tr_drop(original);
    }
    free(bytes.items);
    free(text.items);
    return source;
}

void tr_sources_free(tr_script *script)
{
    TR_EACH (source, script->sources) {
        free((*source)->path);
        free((*source)->joins.items);
        tr_drop((*source)->text);
        free(*source);
    }
    free(script->sources.items);
    free(script->folder);
    free(script->full_folder);
}

const tr_source *tr_source_find(const tr_script *script, const char *text, const char **place)
{
    TR_EACH (source, script->sources) {
        const char *at = *text ? strstr(Tcl_GetString((*source)->text), text) : NULL;
        if (at && place)
            *place = at;
        if (at)
            return *source;
    }
    return NULL;
}

bool tr_starts_command(const tr_source *source, const char *at)
{
    const char *text = Tcl_GetString(source->text);
    while (at > text && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at == text || strchr("\n;{[\"", at[-1]);
}

const char *tr_next_command_like(const tr_source *source, const char *from, const char *command, bool is_cut_short)
{
    size_t size = strlen(command);
    for (const char *at = from; size && (at = strstr(at, command)); at++)
        if (tr_starts_command(source, at) && (is_cut_short || strchr("\n;}]\"", at[size + strspn(at + size, " \t")])))
            return at;
    return NULL;
}

bool tr_is_written(tr_script *script, const char *command)
{
    /* Commands mostly run in the order written, so a long file is not searched from its start for each. */
    for (int from_start = 0; from_start < 2; from_start++)
        for (size_t i = script->sources.count; i-- > 0;) {
            tr_source *source = script->sources.items[i];
            const char *text = Tcl_GetString(source->text);
            const char *at =
                tr_next_command_like(source, from_start ? text : text + source->last_found, command, false);
            if (at) {
                source->last_found = (size_t)(at - text);
                return true;
            }
        }
    return false;
}

size_t tr_source_line(const tr_source *source, const char *place)
{
    const char *text = Tcl_GetString(source->text);
    size_t line = 1;
    for (const char *at = text; at < place; at++)
        line += *at == '\n';
    TR_EACH (join, source->joins)
        line += text + *join < place;
    return line;
}

char *tr_resolve_path(const tr_script *script, const char *path)
{
    /* As the user gave it, which reads better in errors, unless the script has since changed folder. */
    char *now = realpath(script->folder, NULL);
    bool is_unmoved = !script->full_folder || (now && strcmp(now, script->full_folder) == 0);
    free(now);
    char *beside = tr_format("%s/%s", is_unmoved ? script->folder : script->full_folder, path);
    if (*path && *path != '/' && !(is_unmoved && strcmp(script->folder, ".") == 0) && access(beside, F_OK) == 0)
        return beside;
    free(beside);
    return tr_copy_text(path);
}

/* Returns what it was before, for the caller to drop. */
static Tcl_Obj *swap_info_script(Tcl_Interp *interp, Tcl_Obj *path)
{
    Tcl_Obj *words[] = {tr_keep(Tcl_NewStringObj("::tcl::info::script", -1)), tr_keep(path)};
    Tcl_EvalObjv(interp, 1, words, 0);
    Tcl_Obj *before = tr_keep(Tcl_GetObjResult(interp));
    Tcl_EvalObjv(interp, 2, words, 0);
    Tcl_ResetResult(interp);
    tr_drop(words[0]);
    tr_drop(words[1]);
    return before;
}

/* A `return` in a file ends the file. */
static int lower_return(Tcl_Interp *interp)
{
    Tcl_Obj *options = tr_keep(Tcl_GetReturnOptions(interp, TCL_RETURN)),
            *key = tr_keep(Tcl_NewStringObj("-level", -1)), *level = NULL;
    int levels = 1;
    if (Tcl_DictObjGet(NULL, options, key, &level) == TCL_OK && level)
        Tcl_GetIntFromObj(NULL, level, &levels);
    Tcl_DictObjPut(NULL, options, key, Tcl_NewWideIntObj(levels - 1));
    int code = Tcl_SetReturnOptions(interp, options);
    tr_drop(key);
    tr_drop(options);
    return code;
}

static int after_source(void *data[], Tcl_Interp *interp, int code)
{
    const tr_script *script = data[0];
    Tcl_Obj *path = data[1], *outer_path = data[2];
    if (code == TCL_RETURN)
        code = lower_return(interp);
    else if (code == TCL_ERROR)
        Tcl_AppendObjToErrorInfo(
            interp, Tcl_ObjPrintf("\n    (file \"%s\" line %d)", Tcl_GetString(path), Tcl_GetErrorLine(interp)));
    /* Handlers run after the script's own top level has ended, and still want to know where it is. */
    if (*Tcl_GetString(outer_path) && !script->unwinding && !Tcl_InterpDeleted(interp)) {
        Tcl_InterpState state = Tcl_SaveInterpState(interp, code);
        tr_drop(swap_info_script(interp, outer_path));
        code = Tcl_RestoreInterpState(interp, state);
    }
    tr_drop(path);
    tr_drop(outer_path);
    return code;
}

/* Where the chunk that starts there ends. Asking Tcl which command is running, as each `on` does, takes a time that
 * grows with the commands that were compiled together, so a very long file is evaluated in chunks. */
static const char *end_of_chunk(const char *at, const char *end)
{
    enum { COMMANDS_IN_A_CHUNK = 500 };
    for (int i = 0; i < COMMANDS_IN_A_CHUNK && at < end; i++) {
        Tcl_Parse command;
        if (Tcl_ParseCommand(NULL, at, (Tcl_Size)(end - at), 0, &command) != TCL_OK)
            return end;
        at = command.commandStart + command.commandSize;
        Tcl_FreeParse(&command);
    }
    /* The file's result is its last command's, and a chunk of nothing but comments would have none. */
    Tcl_Parse next;
    if (Tcl_ParseCommand(NULL, at, (Tcl_Size)(end - at), 0, &next) != TCL_OK)
        return end;
    bool has_more = next.numWords;
    Tcl_FreeParse(&next);
    return has_more ? at : end;
}

/* `data` holds the file's text, and the start and end of the chunk that has just been evaluated. */
static int next_chunk(void *data[], Tcl_Interp *interp, int code)
{
    Tcl_Obj *file = data[0];
    Tcl_Size size;
    const char *text = Tcl_GetStringFromObj(file, &size), *start = data[2];
    if (code == TCL_OK && start < text + size) {
        const char *end = end_of_chunk(start, text + size);
        Tcl_NRAddCallback(interp, next_chunk, file, (void *)start, (void *)end, NULL);
        return Tcl_NREvalObj(interp, Tcl_NewStringObj(start, (Tcl_Size)(end - start)), 0);
    }
    for (const char *at = text; code == TCL_ERROR && at < (const char *)data[1]; at++)
        if (*at == '\n')
            Tcl_SetErrorLine(interp, Tcl_GetErrorLine(interp) + 1);
    tr_drop(file);
    return code;
}

static bool is_top_level(Tcl_Interp *interp)
{
    return Tcl_EvalEx(interp, "::tcl::info::level", -1, 0) == TCL_OK && strcmp(Tcl_GetStringResult(interp), "0") == 0;
}

static const tr_source *load_named(tr_script *script, const char *path, tr_error *err)
{
    if (!tr_is_restricted(script))
        return tr_source_load(script, path, err);
    char *found = tr_readable_path(script, path, err);
    const tr_source *source = found ? tr_source_load(script, found, err) : NULL;
    free(found);
    return source;
}

/* With no path, evaluates the script itself, which is already loaded. */
static int source_command(void *context, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    tr_script *script = context;
    tr_error err;
    size_t scratch_count = script->scratch.count, known = script->sources.count;
    const tr_source *source =
        count > 1 ? load_named(script, tr_text_of(script, words[1]).bytes, &err) : script->sources.items[0];
    tr_scratch_release(script, scratch_count);
    if (!source)
        return tr_throw(script, &err);
    if ((count == 1 || script->sources.count > known) && is_top_level(interp))
        tr_scope_analysis_add(&script->scopes, source->text);
    Tcl_Obj *path = tr_keep(tr_new_string(script, source->path));
    Tcl_NRAddCallback(interp, after_source, script, path, swap_info_script(interp, path), NULL);
    char *text = Tcl_GetString(source->text);
    return next_chunk((void *[]){tr_keep(source->text), text, text}, interp, TCL_OK);
}

static int source_from_c(void *context, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    return Tcl_NRCallObjProc(interp, source_command, context, count, words);
}

void tr_source_install(tr_script *script)
{
    Tcl_NRCreateCommand(script->interp, "::troupe::Source", source_from_c, source_command, script, NULL);
}
