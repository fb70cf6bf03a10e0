/* Whose view a camera command is for. */
#pragma once

#include "script/binding/command.h"

/* Runs a TR_ON_CAMERA command on the camera of its -user, or on the shared one, and hands them that view. */
bool tr_run_on_camera(tr_call *call);

/* False if -user names one who is not here. The user is NULL for everyone. */
bool tr_find_viewer(const tr_call *call, const tr_argument *option, tr_user **user);
