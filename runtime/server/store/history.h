/* Each user's edits are an undo stack, whose undone rows, always the latest, are the redo stack. An edit is undone or
 * redone only if things still stand as it left or found them. */
#pragma once

#include "server/store/editing.h"

/* A user's requests and edits share one series of serials. */
int64_t tr_next_serial(tr_database *db, tr_user_id user);
void tr_forget_old_edits(tr_database *db, tr_user_id user, int64_t latest_serial);

/* Recording an edit empties the redo stack. */
void tr_record_digging(tr_editing *editing, bool added);
void tr_record_build(tr_editing *editing, const tr_stored_build *now, char *old_spec);
void tr_record_plot(tr_editing *editing, tr_user_id owner, tr_square plot, bool claimed);
void tr_record_outfit(tr_editing *editing, char *old_model, char *new_model);

/* Undoes the latest edit that stands, or redoes the one that was last undone. */
bool tr_step_through_history(tr_editing *editing, bool redoes);

/* One batch of a TR_EDIT_REVERT. The outcome says whether there is more. */
bool tr_revert_batch(tr_editing *editing);
