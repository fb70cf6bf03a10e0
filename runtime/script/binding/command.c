/* Puts the command table into Tcl, and carries each call through parsing, running and errors. */
#include "script/binding/arguments.h"
#include "script/binding/camera_user.h"
#include "script/binding/timed.h"
#include "script/embedded.h"
#include "script/plots/typesetting.h"
#include "script/run.h"
#include "script/variables/ties.h"

typedef struct tr_binding {
    tr_script *script;
    const tr_command *command;
    tr_signature signature;
} binding;

const tr_command_group *tr_command_groups(void)
{
    static const tr_command_group groups[] = {
        {"Making objects", TR_MAKING_COMMANDS},
        {"Models", TR_MODEL_COMMANDS},
        {"Properties and queries", TR_OBJECT_COMMANDS},
        {"Moving and aiming", TR_MOVING_COMMANDS},
        {"Axes", TR_AXES_COMMANDS},
        {"Plots of formulas", TR_FORMULA_PLOT_COMMANDS},
        {"Plots of data", TR_DATA_PLOT_COMMANDS},
        {"Vectors", TR_VECTOR_COMMANDS},
        {"Cameras", TR_CAMERA_COMMANDS},
        {"Lights", TR_LIGHT_COMMANDS},
        {"Timed motion", TR_MOTION_COMMANDS},
        {"Scores", TR_SCORE_COMMANDS},
        {"Directing", TR_DIRECTING_COMMANDS},
        {"Behaviours", TR_BEHAVIOUR_COMMANDS},
        {"Rays, nearness and particles", TR_COLLISION_COMMANDS},
        {"Physics", TR_PHYSICS_COMMANDS},
        {"Interiors", TR_ROOM_COMMANDS},
        {"The outdoors", TR_OUTDOOR_COMMANDS},
        {"Trees", TR_FOREST_COMMANDS},
        {"Terrain files", TR_TERRAIN_FILE_COMMANDS},
        {"The sky", TR_SKY_COMMANDS},
        {"Water", TR_WATER_COMMANDS},
        {"Earthworks", TR_EARTHWORK_COMMANDS},
        {"Text", TR_TEXT_COMMANDS},
        {"Tables", TR_TABLE_COMMANDS},
        {"Formulas", TR_FORMULA_COMMANDS},
        {"Controls", TR_CONTROL_COMMANDS},
        {"Sound", TR_SOUND_COMMANDS},
        {"The stage", TR_STAGE_COMMANDS},
        {"Time and events", TR_TIME_COMMANDS},
        {"Worlds", TR_WORLD_COMMANDS},
        {"Keys, sticks and views", TR_PLAYER_INPUT_COMMANDS},
        {"Bots", TR_BOT_COMMANDS},
        {0},
    };
    return groups;
}

static bool for_each(tr_call *call, tr_command_function *function)
{
    TR_EACH (node, call->arg[0].nodes) {
        call->node = *node;
        /* An earlier turn may have deleted it. */
        if ((node == call->arg[0].nodes.items || tr_node_exists(call->world, *node)) && !function(call))
            return false;
    }
    return true;
}

static bool run_command(tr_call *call)
{
    const tr_command *command = call->command;
    if (command->flags & TR_FOR_EACH)
        return (!command->check || for_each(call, command->check)) && for_each(call, command->run);
    call->node = TR_WORLD;
    return command->flags & TR_ON_CAMERA ? tr_run_on_camera(call) : command->run(call);
}

static bool perform(tr_call *call)
{
    const tr_command *command = call->command;
    if (!(command->flags & TR_TIMED))
        return run_command(call);
    return (!command->plan || command->plan(call)) && tr_timed_begin(call) && run_command(call) &&
           (!call->timed.given || tr_timed_end(call));
}

int tr_throw_with_usage(tr_call *call)
{
    char *usage = tr_usage_of(call->command);
    tr_error_prepend(&call->err, "%s: ", call->command->name);
    if (call->err.code != TR_FILE && call->err.code != TR_DISPLAY)
        tr_error_append(&call->err, "; usage: %s", usage);
    free(usage);
    return tr_throw(call->script, &call->err);
}

static int try_again(void *data[], Tcl_Interp *interp, int code)
{
    if (code == TCL_OK)
        code = Tcl_NREvalObj(interp, data[0], 0);
    tr_drop(data[0]);
    return code;
}

static int invoke(void *context, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    const binding *bound = context;
    tr_script *script = bound->script;
    size_t scratch_count = script->scratch.count;
    /* Set field by field: clearing the whole call would cost as much as a simple command. */
    tr_call call;
    call.script = script;
    call.stage = script->stage;
    call.world = script->stage->world;
    call.command = bound->command;
    call.settings.items = NULL;
    call.settings.count = call.settings.capacity = 0;
    call.parameter_count = bound->signature.count;
    call.waits = false;
    call.timed.given = 0;

    bool ok = tr_call_parse(&call, &bound->signature, (tr_list){(Tcl_Obj **)words + 1, count - 1}) && perform(&call);
    if (ok && script->ties.changed.count && !call.waits)
        ok = tr_ties_update(script, &call.err);
    if (script->assets.pending) {
        /* A failed command has changed nothing, so it can simply be given again next frame. */
        script->assets.pending = false;
        ok = tr_wait(&call, -1);
        if (ok)
            Tcl_NRAddCallback(interp, try_again, tr_keep(Tcl_NewListObj(count, words)), NULL, NULL, NULL);
    }
    int code = ok ? TCL_OK : tr_throw_with_usage(&call);
    tr_call_free(&call, &bound->signature);
    if (script->scratch.count > scratch_count)
        tr_scratch_release(script, scratch_count);
    if (script->unwinding)
        return tr_unwind(script);
    if (ok && call.waits)
        return tr_yield(script);
    return script->embedding ? tr_embedding_settle(script, code) : code;
}

static int invoke_from_c(void *context, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    return Tcl_NRCallObjProc(interp, invoke, context, count, words);
}

static int refuse(void *context, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    const binding *bound = context;
    tr_error err;
    tr_error_set(&err, TR_USAGE, "%s: %s", bound->command->name,
                 bound->script->bot ? "a bot can only look at the world, and act as a visitor does"
                                    : "only a bot can do this, in `troupe join URL --bot SCRIPT`");
    return tr_throw(bound->script, &err);
}

static void install_as(binding *bound, const char *name)
{
    unsigned flags = bound->command->flags;
    if (bound->script->bot ? flags & (TR_QUERY | TR_BOT_ONLY) : !(flags & TR_BOT_ONLY))
        Tcl_NRCreateCommand(bound->script->interp, name, invoke_from_c, invoke, bound, NULL);
    else
        Tcl_CreateObjCommand(bound->script->interp, name, refuse, bound, NULL);
}

static void install(tr_script *script, const tr_command *command)
{
    binding *bound = TR_NEW(binding);
    *bound = (binding){script, command, tr_signature_of(command)};
    TR_PUSH(script->bindings, bound);
    install_as(bound, command->name);
    if (command->alias)
        install_as(bound, command->alias);
}

void tr_commands_install(tr_script *script)
{
    for (const tr_command_group *group = tr_command_groups(); group->title; group++)
        for (const tr_command *command = group->commands; command->name; command++)
            install(script, command);
    for (const tr_command *command = TR_LIBRARY_COMMANDS; command->name; command++)
        install(script, command);
}

void tr_commands_free(tr_script *script)
{
    TR_EACH (bound, script->bindings)
        free(*bound);
    free(script->bindings.items);
}

bool tr_return(tr_call *call, Tcl_Obj *result)
{
    Tcl_SetObjResult(call->script->interp, result);
    return true;
}

bool tr_finish_making(tr_call *call, tr_node node)
{
    if (!node)
        return false;
    if (tr_configure_and_typeset(call, &(tr_nodes){&node, 1, 0}, call->settings.items, call->settings.count))
        return tr_return(call, tr_new_node(node));
    tr_node_delete(call->world, node);
    return false;
}

bool tr_set_one_property(tr_call *call)
{
    tr_setting setting = {tr_property_by_id(call->command->property), call->arg[1].value};
    return tr_perform_settings(call, &call->arg[0].nodes, &setting, 1);
}

const tr_command *tr_command_named(const char *name)
{
    for (const tr_command_group *group = tr_command_groups(); group->title; group++)
        for (const tr_command *command = group->commands; command->name; command++)
            if (strcmp(name, command->name) == 0 || (command->alias && strcmp(name, command->alias) == 0))
                return command;
    return NULL;
}
