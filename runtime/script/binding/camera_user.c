/* Finds the camera that a command's -user option stands for. */
#include "script/binding/camera_user.h"

#include "stage/views.h"

bool tr_find_viewer(const tr_call *call, const tr_argument *option, tr_user **user)
{
    tr_user_id id = option->word ? (tr_user_id)option->value.number : 0;
    *user = id ? tr_stage_user(call->stage, id) : NULL;
    return !id || *user;
}

bool tr_run_on_camera(tr_call *call)
{
    tr_user *user;
    if (!tr_find_viewer(call, &call->arg[call->parameter_count - 1], &user))
        return true;
    bool is_new;
    call->node = tr_camera_to_direct(call->stage, user, &is_new, &call->err);
    if (!call->node)
        return false;
    bool ok = call->command->run(call);
    if (ok)
        tr_direct_view(call->stage, user, call->node, is_new);
    else if (is_new)
        tr_node_delete(call->world, call->node);
    return ok;
}
