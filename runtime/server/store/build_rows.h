/* The rows of builds, and the rules that every build obeys. */
#pragma once

#include "server/store/editing.h"

/* The row must start with TR_BUILD_COLUMNS. The caller frees the build. */
#define TR_BUILD_COLUMNS "id, owner, cell_x, cell_z, spec, model"
tr_stored_build tr_build_from_row(sqlite3_stmt *row);
void tr_stored_build_free(const tr_stored_build *build);
void tr_stored_builds_free(tr_stored_builds *builds);

/* With no spec if there is none. */
tr_stored_build tr_find_build(tr_database *db, uint64_t id);

/* Whether the build may stand like that. `is_new` counts it against the quotas. */
bool tr_check_build(tr_editing *editing, tr_user_id owner, const tr_build_spec *spec, bool is_new);

/* Adds, replaces or with no spec deletes it, and notes the change in the outcome. Returns its id. */
uint64_t tr_put_build(tr_editing *editing, const tr_stored_build *build);
