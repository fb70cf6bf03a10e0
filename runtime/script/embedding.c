/* Runs the commands in another program's interpreter, which steps the stage as it waits. */
#include "script/embedded.h"

#include "base/file.h"
#include "script/run.h"
#include "script/source.h"
#include "script/variables/scope_analysis.h"

#include <string.h>

/* The file that Tcl is evaluating, or "". The caller frees it. */
static char *current_file(Tcl_Interp *interp)
{
    Tcl_DString native;
    bool ok = Tcl_EvalEx(interp, "::tcl::info::script", -1, 0) == TCL_OK;
    char *path = tr_copy_text(Tcl_UtfToExternalDString(NULL, ok ? Tcl_GetStringResult(interp) : "", -1, &native));
    Tcl_DStringFree(&native);
    Tcl_ResetResult(interp);
    return path;
}

void tr_embedding_note_source(tr_script *script)
{
    char *path = current_file(script->interp);
    /* A pipe can be read only once, and that is Tcl's to do. */
    bool is_new = tr_is_file(path);
    TR_EACH (known, script->sources)
        is_new = is_new && strcmp((*known)->path, path) != 0;
    tr_error ignored; /* its handlers then go by the rules of typed ones */
    const tr_source *source = is_new ? tr_source_load(script, path, &ignored) : NULL;
    if (source)
        tr_scope_analysis_add(&script->scopes, source->text);
    free(path);
}

bool tr_embedding_hold_fault(tr_script *script, int code)
{
    if (script->embedding->fault)
        return false;
    if (code != TCL_ERROR)
        tr_throw(script, &(tr_error){TR_USAGE, "break or continue was used outside a loop"});
    script->embedding->fault = Tcl_SaveInterpState(script->interp, TCL_ERROR);
    return true;
}

/* The world stays, for the program to look at or to play on. */
static void stop_movie(tr_script *script)
{
    Tcl_InterpState outcome = Tcl_SaveInterpState(script->interp, TCL_OK);
    script->embedding->is_stepping = true;
    tr_stage_finish(script->stage);
    script->embedding->is_stepping = script->stage->stopping = false;
    Tcl_RestoreInterpState(script->interp, outcome);
}

int tr_embedding_settle(tr_script *script, int code)
{
    if (!tr_is_at_outer_level(script))
        return code;
    if (script->stage->stopping)
        stop_movie(script);
    Tcl_InterpState fault = script->embedding->fault;
    script->embedding->fault = NULL;
    return fault ? Tcl_RestoreInterpState(script->interp, fault) : code;
}

static bool may_step(const tr_script *script)
{
    return script->embedding->is_waiting && !script->embedding->fault && !script->stage->stopping;
}

/* The program may limit, cancel or delete its interpreter in the middle of a long wait. */
static int check_interpreter(tr_script *script)
{
    Tcl_Interp *interp = script->interp;
    if (Tcl_InterpDeleted(interp))
        return tr_throw(script, &(tr_error){TR_USAGE, "the interpreter was deleted while it waited"});
    int code = Tcl_AsyncReady() ? Tcl_AsyncInvoke(interp, TCL_OK) : TCL_OK;
    if (code == TCL_OK && Tcl_LimitReady(interp))
        code = Tcl_LimitCheck(interp);
    return code == TCL_OK ? Tcl_Canceled(interp, TCL_LEAVE_ERR_MSG) : code;
}

/* The wait may end within the frame that has been played already. */
static void catch_up(tr_script *script)
{
    const tr_embedder *embedder = &script->embedding->embedder;
    if (!script->stage->started) {
        tr_stage_start(script->stage);
        embedder->after_frame(embedder->context);
    }
    tr_movers_catch_up(&script->stage->movers);
    tr_runs_resume_due(script);
}

int tr_embedding_wait(tr_script *script)
{
    tr_embedding *embedding = script->embedding;
    embedding->is_stepping = embedding->is_waiting = true;
    catch_up(script);
    int code = TCL_OK;
    while (may_step(script) && (code = check_interpreter(script)) == TCL_OK) {
        tr_stage_step(script->stage);
        embedding->embedder.after_frame(embedding->embedder.context);
    }
    embedding->is_stepping = false;
    if (embedding->is_waiting)
        embedding->clock = script->stage->time;
    if (code == TCL_OK)
        Tcl_ResetResult(script->interp);
    return tr_embedding_settle(script, code);
}

static void close_embedding(void *context, Tcl_Interp *interp)
{
    tr_script *script = context;
    tr_embedding *embedding = script->embedding;
    if (embedding->fault)
        Tcl_DiscardInterpState(embedding->fault);
    tr_script_close(script);
    embedding->embedder.close(embedding->embedder.context);
    free(embedding);
}

static tr_script *open_script(Tcl_Interp *interp, tr_stage *stage, const char *importer, tr_embedder embedder)
{
    tr_embedding embedding = {embedder};
    char *path = current_file(interp), *folder = tr_is_file(path) ? tr_folder_of(path) : NULL;
    tr_script_options options = {.folder = folder ? folder : ".",
                                 .loader = embedder.make_loader(embedder.context, importer),
                                 .interp = interp,
                                 .embedding = tr_copy(&embedding, sizeof embedding)};
    tr_error impossible;
    tr_script *script = tr_script_open(stage, &options, &impossible);
    script->faults_halt = false;
    free(folder);
    free(path);
    return script;
}

int tr_refuse_embedding(Tcl_Interp *interp, const tr_error *err)
{
    Tcl_SetObjResult(interp, Tcl_NewStringObj(err->message, -1));
    Tcl_SetErrorCode(interp, "TROUPE", tr_error_code_name(err->code), (char *)NULL);
    return TCL_ERROR;
}

int tr_embed(Tcl_Interp *interp, tr_stage *stage, tr_embedder embedder)
{
    Tcl_Obj *importer = Tcl_GetVar2Ex(interp, "::troupe::importer", NULL, TCL_GLOBAL_ONLY);
    const char *path = importer ? Tcl_FSGetNativePath(importer) : NULL;
    if (!path) {
        embedder.close(embedder.context);
        return tr_refuse_embedding(interp, &(tr_error){TR_USAGE, "load Troupe with `package require troupe`"});
    }
    Tcl_CallWhenDeleted(interp, close_embedding, open_script(interp, stage, path, embedder));
    return Tcl_PkgProvide(interp, "troupe", TR_VERSION);
}
