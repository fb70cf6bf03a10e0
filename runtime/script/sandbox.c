/* Creates a restricted script's safe interpreter, and checks each path that it reads. */
#include "script/sandbox.h"

#include "base/file.h"
#include "script/binding/convert.h"
#include "script/source.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool tr_refuse(const tr_script *script, tr_error *err, const char *what)
{
    if (tr_is_in_studio(script))
        return tr_fail(err, TR_FILE, "a script in the studio may not %s", what);
    return tr_fail(err, TR_FILE, "a hosted script may not %s, unless it is hosted with --trust", what);
}

/* With links resolved as far as it exists. NULL if what is left could climb back out. */
static char *real_path(const char *path)
{
    char *whole = *path == '/' ? tr_copy_text(path) : tr_format("./%s", path), *result = NULL;
    for (size_t size = strlen(whole); size; size--) {
        if (whole[size] && whole[size] != '/')
            continue;
        char *start = tr_copy(whole, size), *real = realpath(start, NULL);
        free(start);
        if (!real)
            continue;
        char *rest = tr_format("%s/", whole + size);
        result = strstr(rest, "/../") ? NULL : tr_format("%s%s", real, whole + size);
        free(rest);
        free(real);
        break;
    }
    free(whole);
    return result;
}

static bool is_inside(const tr_script *script, const char *real)
{
    for (char **folder = script->sandbox.folders.items; real && *folder; folder++) {
        size_t length = strcmp(*folder, "/") == 0 ? 0 : strlen(*folder);
        if (strncmp(real, *folder, length) == 0 && (!real[length] || real[length] == '/'))
            return true;
    }
    return false;
}

/* `name` is the path as the script gave it. */
static bool check_real_path(const tr_script *script, const char *real, const char *name, tr_error *err)
{
    struct stat status;
    const char *why = NULL;
    if (!is_inside(script, real))
        why = "is outside its own folder";
    else if (stat(real, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        why = "is not a plain file";
    else if (tr_is_database(real))
        why = "is a database, such as a world's data file";
    if (!why)
        return true;
    char *what = tr_format("read \"%.300s\", which %s", name, why);
    tr_refuse(script, err, what);
    free(what);
    return false;
}

/* What lies outside makes no difference to the result, so that a script cannot learn of it. */
static char *locate(const tr_script *script, const char *path)
{
    if (*path == '/')
        return tr_copy_text(path);
    char *beside = strcmp(script->folder, ".") == 0 ? tr_copy_text(path) : tr_format("%s/%s", script->folder, path);
    char *real_beside = real_path(beside), *real_here = real_path(path);
    bool is_here = !(is_inside(script, real_beside) && access(real_beside, F_OK) == 0) &&
                   is_inside(script, real_here) && access(real_here, F_OK) == 0;
    free(real_beside);
    free(real_here);
    if (!is_here)
        return beside;
    free(beside);
    return tr_copy_text(path);
}

char *tr_readable_path(const tr_script *script, const char *path, tr_error *err)
{
    if (!tr_is_restricted(script))
        return tr_resolve_path(script, path);
    char *found = locate(script, path);
    bool ok = true;
    /* A model's name may go on after a #, to something inside the file. */
    for (size_t size = strlen(found), first = strlen(found) - strlen(path); ok && size > first; size--) {
        if (found[size] && found[size] != '#')
            continue;
        char *start = tr_copy(found, size), *real = real_path(start);
        ok = check_real_path(script, real, path, err);
        free(real);
        free(start);
    }
    if (ok)
        return found;
    free(found);
    return NULL;
}

/* For the parent interpreter, which must hand Tcl a path that has no links, `..` or `~` left in it. */
static int readable_command(void *context, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    tr_script *script = context;
    size_t scratch_count = script->scratch.count;
    const char *path = tr_text_of(script, words[count - 1]).bytes;
    char *found = locate(script, path), *real = real_path(found);
    tr_error err;
    bool ok = check_real_path(script, real, path, &err);
    Tcl_SetObjResult(interp, tr_new_string(script, ok ? real : err.message));
    if (!ok)
        Tcl_SetErrorCode(interp, "TROUPE", tr_error_code_name(err.code), (char *)NULL);
    free(real);
    free(found);
    tr_scratch_release(script, scratch_count);
    return ok ? TCL_OK : TCL_ERROR;
}

/* `Refuse what ?word ...?`, for the parent interpreter. The words are those of a command that it stands in for. */
static int refuse_command(void *context, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    tr_script *script = context;
    size_t scratch_count = script->scratch.count;
    tr_error err;
    tr_refuse(script, &err, count > 1 ? tr_text_of(script, words[1]).bytes : "do that");
    Tcl_SetObjResult(interp, tr_new_string(script, err.message));
    Tcl_SetErrorCode(interp, "TROUPE", tr_error_code_name(err.code), (char *)NULL);
    tr_scratch_release(script, scratch_count);
    return TCL_ERROR;
}

static void allow_folder(tr_script *script, const char *folder)
{
    char *real = folder ? realpath(folder, NULL) : NULL;
    if (real)
        TR_PUSH(script->sandbox.folders, real);
}

static bool start_parent(tr_script *script, const char *library)
{
    Tcl_Interp *parent = script->sandbox.parent;
    bool ok = Tcl_Init(parent) == TCL_OK;
    allow_folder(script, script->folder);
    allow_folder(script, library);
    allow_folder(script, Tcl_GetVar2(parent, "tcl_library", NULL, TCL_GLOBAL_ONLY));
    char *path = tr_format("%s/sandbox.tcl", library);
    Tcl_Obj *file = tr_keep(tr_new_string(script, path));
    ok =
        ok && Tcl_FSEvalFileEx(parent, file, "utf-8") == TCL_OK && Tcl_EvalEx(parent, "ModuleFolders", -1, 0) == TCL_OK;
    tr_drop(file);
    free(path);
    tr_list folders = ok ? tr_list_of(Tcl_GetObjResult(parent)) : (tr_list){0};
    TR_EACH (folder, folders)
        allow_folder(script, tr_text_of(script, *folder).bytes);
    TR_PUSH(script->sandbox.folders, NULL);
    return ok;
}

bool tr_sandbox_open(tr_script *script, const tr_script_options *options, tr_error *err)
{
    for (const char *const *fetch = options->allowed_fetches; fetch && *fetch; fetch++)
        TR_PUSH(script->sandbox.fetches, tr_copy_text(*fetch));
    TR_PUSH(script->sandbox.fetches, NULL);
    Tcl_Interp *parent = script->sandbox.parent = Tcl_CreateInterp();
    Tcl_CreateObjCommand(parent, "Readable", readable_command, script, NULL);
    Tcl_CreateObjCommand(parent, "Refuse", refuse_command, script, NULL);
    if (start_parent(script, options->library) && Tcl_EvalEx(parent, "CreateSandbox", -1, 0) == TCL_OK)
        script->interp = Tcl_GetChild(parent, "sandbox");
    return script->interp || tr_fail(err, TR_FILE, "cannot start Tcl: %s", Tcl_GetStringResult(parent));
}

void tr_sandbox_free(tr_script *script)
{
    if (script->sandbox.parent)
        Tcl_DeleteInterp(script->sandbox.parent);
    tr_texts_free(&script->sandbox.folders);
    tr_texts_free(&script->sandbox.fetches);
}
