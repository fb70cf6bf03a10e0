/* The steps of an edit, on the writer's thread. Each checks before it writes, so a refusal changes nothing. */
#pragma once

#include "server/store/builds.h"
#include "server/store/database.h"

typedef struct {
    tr_database *db;
    const tr_edit *edit;
    int64_t serial; /* counts the user's requests and edits */
    tr_outcome outcome;
    tr_error refusal;
} tr_editing;

/* Both parts of a row that starts with TR_BUILD_COLUMNS are the caller's to free. */
#define TR_BUILD_COLUMNS "id, owner, cell_x, cell_z, spec, model"
tr_stored_build tr_build_from_row(sqlite3_stmt *row);
void tr_stored_build_free(const tr_stored_build *build);
void tr_stored_builds_free(tr_stored_builds *builds);

/* With no spec if there is none. */
tr_stored_build tr_find_build(tr_database *db, uint64_t id);

/* Whether the build may stand like that. `is_new` counts it against the quotas. */
bool tr_check_build(tr_editing *editing, tr_user_id owner, const tr_build_spec *spec, bool is_new);
bool tr_check_owner(tr_editing *editing, tr_user_id owner);

/* Adds, replaces or with no spec deletes it, and notes the change in the outcome. Returns its id. */
uint64_t tr_put_build(tr_editing *editing, const tr_stored_build *build);

/* Land. */
tr_box tr_footprint(const tr_build_spec *spec);
bool tr_check_land(tr_editing *editing, tr_user_id owner, tr_box footprint);
bool tr_claim_plot(tr_editing *editing, tr_user_id owner, tr_square plot);
tr_user_id tr_plot_owner(tr_database *db, tr_square plot);
void tr_release_plot(tr_editing *editing, tr_square plot);

/* Models. The first puts the hash in the outcome, or says there that it lacks a bundle. */
bool tr_take_model(tr_editing *editing, const char *what);
bool tr_check_model_is_kept(tr_editing *editing, const char *model);
bool tr_check_stored_model(tr_editing *editing, tr_user_id owner, const char *model);

/* With NULL, the user wears none. It is noted in the outcome. */
void tr_put_outfit(tr_editing *editing, const char *model);

/* Earthworks. Writing one with no radius deletes it. */
#define TR_EARTHWORK_COLUMNS "id, kind, x, z, radius, amount"
tr_earthwork tr_earthwork_from_row(sqlite3_stmt *row);
void tr_write_earthwork(tr_database *db, const tr_earthwork *work, tr_user_id owner);
bool tr_dig_ground(tr_editing *editing);

/* An edit's earthworks are listed under its serial. The second puts them all on the land, or takes them all off. */
void tr_list_earthwork(tr_database *db, tr_user_id user, int64_t serial, const tr_earthwork *work, tr_user_id owner);
bool tr_set_digging(tr_editing *editing, int64_t serial, bool are_there);
const char *tr_describe_digging(tr_editing *editing, int64_t serial);

/* History. Recording an edit ends the chance to redo those that are undone. */
int64_t tr_next_serial(tr_database *db, tr_user_id user);
void tr_forget_old_edits(tr_database *db, tr_user_id user, int64_t latest_serial);
void tr_record_digging(tr_editing *editing, bool added);
void tr_record_build(tr_editing *editing, const tr_stored_build *now, char *old_spec);
void tr_record_plot(tr_editing *editing, tr_user_id owner, tr_square plot, bool claimed);
void tr_record_outfit(tr_editing *editing, char *old_model, char *new_model);

/* The serial of the edit that holds the earthworks which the script added, or removed, in answer to that input. */
int64_t tr_record_scripted(tr_database *db, tr_user_id user, uint64_t input, bool added);

/* Undoes the latest edit that stands, or redoes the one that was last undone. */
bool tr_step_through_history(tr_editing *editing, bool redoes);
bool tr_revert_batch(tr_editing *editing);
