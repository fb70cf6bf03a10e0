/* The rows of models' original files, kept once for each hash, and of who wears which. */
#pragma once

#include "server/store/editing.h"

/* Stores the edit's bundle, or finds the model that came from that URL, and puts its hash in the outcome. With neither,
 * the outcome says that it lacks a model. */
bool tr_take_model(tr_editing *editing, const char *what);

/* For an undo or a redo: whether the file still has the model; and also whether it fits the owner's share. */
bool tr_check_model_is_kept(tr_editing *editing, const char *model);
bool tr_check_stored_model(tr_editing *editing, tr_user_id owner, const char *model);

/* With NULL, the user wears none. It is noted in the outcome. */
void tr_put_outfit(tr_editing *editing, const char *model);
