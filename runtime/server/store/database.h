/* A connection to SQLite. After a fault every call does nothing, so a task is written as if none could fail, and its
 * transaction is then rolled back. */
#pragma once

#include "base/blob.h"
#include "base/error.h"

#include <sqlite3.h>

typedef struct {
    const char *sql;
    sqlite3_stmt *statement;
} tr_prepared;

typedef struct {
    sqlite3 *handle;
    TR_ARRAY(tr_prepared) prepared;
    bool failed;
    tr_error fault;
} tr_database;

/* Reads and writes nothing yet. With no path it is in memory. Close it either way. */
bool tr_database_open(tr_database *db, const char *path);
void tr_database_close(tr_database *db);

/* As tr_database_open, but it never changes the file. Without the log it takes no locks either, so no host may be using
 * it. */
bool tr_database_open_to_read(tr_database *db, const char *full_path, bool with_log);

/* Opens a temporary copy of `original` as it stands at one moment. Close it either way. */
bool tr_database_open_copy(tr_database *db, tr_database *original);

bool tr_database_is_sound(tr_database *db);

/* Rolls back what is unfinished, and forgets the fault. */
void tr_database_recover(tr_database *db);

/* Any number of statements, with no parameters. */
bool tr_sql_script(tr_database *db, const char *sql);

/* `sql` is a literal, since its address finds the prepared statement. `types` has a letter for each parameter:
 * i a 64-bit integer, d a double, t a text or NULL, and b a tr_blob. Texts and blobs must outlive the stepping. */
sqlite3_stmt *tr_sql(tr_database *db, const char *sql, const char *types, ...);
bool tr_sql_next(tr_database *db, sqlite3_stmt *rows);

/* Runs it, and gives the first column of its first row, or 0. */
int64_t tr_sql_run(tr_database *db, const char *sql, const char *types, ...);

/* Copies, for the caller to free; NULL for NULL. */
char *tr_column_text(sqlite3_stmt *row, int column);
tr_blob *tr_column_blob(sqlite3_stmt *row, int column);

/* Lets go of the rows that were not read to their end. */
void tr_sql_finish(tr_database *db);
