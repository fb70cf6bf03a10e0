/* Draining a stage that is about to be replaced: users start nothing new on it, so that what they have begun can end.
 */
#pragma once

#include "stage/stage.h"

/* True while the stage is draining, and then it keeps the command for later. */
bool tr_stage_postpones_command(tr_stage *stage, const tr_user *user, const char *line);

/* True for a click while the stage is draining, since the clicked object will be gone. It tells the user so. */
bool tr_stage_refuses_click(tr_stage *stage, tr_user *user, int type);

/* Gives the postponed commands to `heir`, which may be the same stage, or NULL to drop them. */
void tr_stage_stop_draining(tr_stage *stage, tr_stage *heir);
