/* Builds, claims, undo and earthworks. The full player has them in SQLite, and the small one refuses to make any. */
#pragma once

#include "server/store/state.h"

/* Reads what the records hold of them, if anything. */
bool tr_tables_load(tr_store *store, tr_error *err);

/* Runs a task that needs them, as one transaction. Unless `is_kept`, they are only in memory. */
void tr_tables_run(tr_database *db, bool is_kept, tr_task *task);

void tr_tables_close(tr_database *db);
