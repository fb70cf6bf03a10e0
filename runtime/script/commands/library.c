/* What lib/ needs in order to fit Tcl's own commands to a movie. */
#include "scene/outdoors/outdoors.h"
#include "script/assets.h"
#include "script/fault.h"
#include "script/sandbox.h"
#include "script/source.h"
#include "script/variables/closure.h"

static bool later(tr_call *call)
{
    if (!tr_check_room_to_wait(call->script, &call->err))
        return false;
    tr_origin origin = {call->arg[2].word, tr_command_in_progress(call->script)};
    uint64_t id = tr_run_later(call->script, call->arg[0].value.number, call->arg[1].word, origin);
    tr_drop(origin.declaration);
    return tr_return(call, Tcl_NewWideIntObj((Tcl_WideInt)id));
}

static bool cancel(tr_call *call)
{
    tr_run_cancel(call->script, (uint64_t)call->arg[0].value.number);
    return true;
}

static bool leave(tr_call *call)
{
    if (!call->script->is_hosted)
        call->stage->exit_status = (int)fmod(call->arg[0].value.number, 256);
    call->stage->stopping = call->script->unwinding = true;
    return true;
}

static bool fault(tr_call *call)
{
    Tcl_Interp *interp = call->script->interp;
    Tcl_SetObjResult(interp, call->arg[0].word);
    tr_report_fault(call->script, Tcl_SetReturnOptions(interp, call->arg[1].word),
                    (tr_origin){.body = call->arg[2].word});
    Tcl_ResetResult(interp);
    return true;
}

/* A restricted script's paths are resolved as they are checked. */
static bool resolve(tr_call *call)
{
    if (tr_is_restricted(call->script))
        return tr_return(call, call->arg[0].word);
    char *path = tr_resolve_path(call->script, call->arg[0].value.text.bytes);
    tr_return(call, tr_new_string(call->script, path));
    free(path);
    return true;
}

static bool nearest(tr_call *call)
{
    tr_suggestion suggestion = {.word = Tcl_GetString(call->arg[0].word)};
    tr_list candidates = tr_list_of(call->arg[1].word);
    TR_EACH (candidate, candidates)
        tr_suggestion_offer(&suggestion, Tcl_GetString(*candidate));
    return tr_return(call, Tcl_NewStringObj(suggestion.best ? suggestion.best : "", -1));
}

/* Empty for a model. */
static bool image_size(tr_call *call)
{
    const tr_model *model = tr_script_load_asset(call->script, call->arg[0].value.text.bytes, &call->err);
    if (!model || !tr_model_is_image(model))
        return model != NULL;
    return tr_return(call,
                     tr_new_numbers((double[]){model->images.items[0]->width, model->images.items[0]->height}, 2));
}

static bool land_bounds(tr_call *call)
{
    tr_land land = tr_world_land(call->world);
    tr_box box = tr_land_extent(&land);
    return tr_return(call,
                     tr_new_numbers((double[]){box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z}, 6));
}

static bool frame_length(tr_call *call)
{
    return tr_return(call, Tcl_NewDoubleObj(call->stage->dt));
}

const tr_command TR_LIBRARY_COMMANDS[] = {
    {"::troupe::Later", later, "seconds:seconds command:word body:word", TR_QUERY},
    {"::troupe::Cancel", cancel, "id:seconds", TR_QUERY},
    {"::troupe::FrameLength", frame_length, "", TR_QUERY},
    {"::troupe::Exit", leave, "status:number", TR_QUERY},
    {"::troupe::Fault", fault, "message:word options:word body:word", TR_QUERY},
    {"::troupe::Resolve", resolve, "path:text", TR_QUERY},
    {"::troupe::Nearest", nearest, "word:word candidates:word", TR_QUERY},
    {"::troupe::ImageSize", image_size, "fileOrUrl:text", TR_QUERY},
    {"::troupe::LandBounds", land_bounds, "", TR_QUERY},
    {0},
};
