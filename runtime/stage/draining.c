/* Holds back commands and refuses clicks while a stage is about to be replaced. */
#include "stage/draining.h"

typedef struct tr_postponed_command {
    tr_user_id user;
    char *line;
} postponed_command;

/* The host's limit on chat lines bounds how many come while a stage drains. */
bool tr_stage_postpones_command(tr_stage *stage, const tr_user *user, const char *line)
{
    if (stage->is_draining)
        TR_PUSH(stage->postponed, (postponed_command){user->id, tr_copy_text(line)});
    return stage->is_draining;
}

bool tr_stage_refuses_click(tr_stage *stage, tr_user *user, int type)
{
    if (stage->is_draining && type == TR_MOUSE_UP)
        stage->messenger.tell(stage->messenger.context, user,
                              "The world is about to start afresh; click again after that.");
    return stage->is_draining && (type == TR_MOUSE_DOWN || type == TR_MOUSE_UP);
}

void tr_stage_stop_draining(tr_stage *stage, tr_stage *heir)
{
    stage->is_draining = false;
    TR_EACH (command, stage->postponed) {
        tr_user *user = heir ? tr_stage_user(heir, command->user) : NULL;
        if (user)
            tr_stage_command(heir, user, command->line);
        free(command->line);
    }
    free(stage->postponed.items);
    memset(&stage->postponed, 0, sizeof stage->postponed);
}
