/* The rows of earthworks, the rules that visitors' earthworks obey, and undoing and redoing them. */
#pragma once

#include "server/store/editing.h"

typedef struct {
    tr_earthwork work;
    tr_user_id owner; /* 0 for the script */
} tr_owned_earthwork;

typedef TR_ARRAY(tr_owned_earthwork) tr_owned_earthworks;

#define TR_EARTHWORK_COLUMNS "id, kind, x, z, radius, amount"
tr_earthwork tr_earthwork_from_row(sqlite3_stmt *row);

/* One with no radius is deleted. */
void tr_write_earthwork(tr_database *db, const tr_earthwork *work, tr_user_id owner);

/* Judges a TR_EDIT_DIG, and lists the earthworks that it would add or remove. The caller frees the list either way. */
bool tr_plan_digging(tr_editing *editing, tr_owned_earthworks *plan);

/* Adds or removes them, and lists them under the edit's serial. Record the edit in the history first, since that
 * deletes the lists of undone edits and all later ones. */
void tr_apply_digging(tr_editing *editing, const tr_owned_earthworks *plan);
void tr_list_earthwork(tr_database *db, tr_user_id user, int64_t serial, const tr_earthwork *work, tr_user_id owner);

/* Puts all the earthworks that are listed under that serial on the land, or takes them all off. */
bool tr_set_digging(tr_editing *editing, int64_t serial, bool are_there);

/* Such as "raising the ground". */
const char *tr_describe_digging(tr_editing *editing, int64_t serial);
