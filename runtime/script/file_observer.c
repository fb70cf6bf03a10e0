/* Observes a script's files by Tcl's execution traces, and by standing in front of its loader. */
#include "script/file_observer.h"

#include "asset/cooked.h"
#include "script/assets.h"
#include "script/binding/convert.h"
#include "script/source.h"

#include <string.h>

/* lib/files.tcl has resolved the path by the time that the first three are called. */
static const char TRACES[] = "trace add execution ::troupe::Source enter {::troupe::Observe source}\n"
                             "trace add execution ::troupe::tcl_source enter {::troupe::Observe encoded}\n"
                             "trace add execution ::troupe::tcl_open enter {::troupe::Observe open}\n"
                             "trace add execution ::LoadRooms enter {::troupe::Observe rooms}\n"
                             "trace add execution ::LoadTable enter {::troupe::Observe table}";

static bool is_in_tcl_library(tr_script *script, const char *path)
{
    const char *library = Tcl_GetVar2(script->interp, "tcl_library", NULL, TCL_GLOBAL_ONLY);
    return library && tr_starts_with(path, library) && path[strlen(library)] == '/';
}

static void observe_call(tr_file_observer *observer, const char *kind, tr_list call)
{
    tr_script *script = observer->script;
    bool is_encoded = strcmp(kind, "encoded") == 0;
    const char *name = tr_text_of(script, call.items[is_encoded ? call.count - 1 : 1]).bytes;
    bool is_rooms = strcmp(kind, "rooms") == 0;
    if (is_rooms || strcmp(kind, "table") == 0) {
        char *file = tr_sample_or_own(script, name), *path = tr_resolve_path(script, file);
        observer->on_use(observer->context, is_rooms ? TR_USE_ROOMS : TR_USE_READ, path);
        free(file);
        free(path);
    } else if (!is_in_tcl_library(script, name)) {
        const char *access = !is_encoded && call.count > 2 ? Tcl_GetString(call.items[2]) : "r";
        bool replaces = access[0] == 'w' || strstr(access, "TRUNC") || strstr(access, "WRONLY") ||
                        (access[0] == 'a' && !strchr(access, '+'));
        tr_file_use use = strcmp(kind, "source") == 0 ? TR_USE_SOURCE : replaces ? TR_USE_WRITE : TR_USE_READ;
        observer->on_use(observer->context, use, name);
    }
}

/* `::troupe::Observe kind call operation` */
static int observe_command(void *context, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    tr_file_observer *observer = context;
    tr_list call = count == 4 ? tr_list_of(words[2]) : (tr_list){0};
    if (call.count < 2)
        return TCL_OK;
    size_t scratch_count = observer->script->scratch.count;
    observe_call(observer, Tcl_GetString(words[1]), call);
    tr_scratch_release(observer->script, scratch_count);
    return TCL_OK;
}

static void *start_load(const void *context, const tr_loader_request *request)
{
    const tr_file_observer *observer = context;
    tr_file_use use = request->as_bytes ? TR_USE_DOWNLOAD : request->as_terrain ? TR_USE_TERRAIN : TR_USE_ASSET;
    observer->on_use(observer->context, use, request->location);
    return observer->loader.start(observer->loader.context, request);
}

void tr_script_observe_files(tr_script *script, tr_file_observer *observer)
{
    observer->script = script;
    observer->loader = script->assets.loader;
    script->assets.loader.context = observer;
    script->assets.loader.start = start_load;
    Tcl_CreateObjCommand(script->interp, "::troupe::Observe", observe_command, observer, NULL);
    TR_REQUIRE(Tcl_EvalEx(script->interp, TRACES, -1, TCL_EVAL_GLOBAL) == TCL_OK);
}

void tr_script_append_sources(tr_script *script, tr_buffer *text)
{
    size_t scratch_count = script->scratch.count;
    TR_EACH (source, script->sources)
        tr_buffer_print(text, "%s\n", tr_text_of(script, (*source)->text).bytes);
    tr_scratch_release(script, scratch_count);
}

bool tr_script_cook_formula(tr_script *script, const char *tex, tr_buffer *bytes)
{
    const tr_outline *outline = tr_script_load_formula(script, tex, &(tr_error){0});
    if (outline)
        tr_cook_outline(outline, bytes);
    return outline;
}

char *tr_script_variable(tr_script *script, const char *name)
{
    size_t scratch_count = script->scratch.count;
    Tcl_Obj *key = tr_keep(tr_new_string(script, name));
    Tcl_Obj *value = Tcl_ObjGetVar2(script->interp, key, NULL, TCL_GLOBAL_ONLY);
    char *copy = value ? tr_copy_text(tr_text_of(script, value).bytes) : NULL;
    tr_drop(key);
    tr_scratch_release(script, scratch_count);
    return copy;
}
