/* Who looks through which camera, as the script directs. Wherever a user may be NULL, that means everyone. */
#pragma once

#include "stage/stage.h"

/* The camera that a command for this user acts on. If they have none, it is a new one that stands where they look
 * from, and that the caller either passes to tr_direct_view or deletes. TR_WORLD past the limit of objects. */
tr_node tr_camera_to_direct(tr_stage *stage, const tr_user *user, bool *is_new, tr_error *err);

/* Takes over the view. For everyone, `camera` is the one in use. */
void tr_direct_view(tr_stage *stage, tr_user *user, tr_node camera, bool is_new);

/* Gives walkers their own view back. */
void tr_free_view(tr_stage *stage, tr_user *user);

/* Until something else moves it, this keeps the first camera at least a walker's eyes above a terrain and its water. */
void tr_stand_first_camera(tr_stage *stage);
