/* Draining a stage that is about to be replaced: users start nothing new on it, so that what they have begun can end.
 */
#pragma once

#include "stage/stage.h"

/* While the stage is draining, these are true. The first keeps the command for later. The second drops the click, since
 * its object will be gone, and says so. */
bool tr_stage_postpones_command(tr_stage *stage, const tr_user *user, const char *line);
bool tr_stage_refuses_click(tr_stage *stage, tr_user *user, int type);

/* Gives the postponed commands to `heir`, which may be the same stage, or NULL to drop them. */
void tr_stage_stop_draining(tr_stage *stage, tr_stage *heir);
