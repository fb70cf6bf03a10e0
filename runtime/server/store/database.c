#include "server/store/database.h"

#include "base/text.h"

#include <stdarg.h>

enum { BUSY_TIMEOUT_MS = 5000 };

static bool check(tr_database *db, int result)
{
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE || db->failed)
        return !db->failed;
    db->failed = true;
    if (result == SQLITE_FULL)
        return tr_fail(&db->fault, TR_FILE, "the disk is full");
    /* This is how a quota, or a limit on the size of files, arrives. */
    if (result == SQLITE_IOERR_WRITE || result == SQLITE_IOERR_SHMSIZE)
        return tr_fail(&db->fault, TR_FILE, "the disk is full, or cannot be written");
    return tr_fail(&db->fault, TR_FILE, "%s", sqlite3_errmsg(db->handle));
}

bool tr_database_open(tr_database *db, const char *path)
{
    /* SQLite gives some bare names a meaning of their own, such as `file:x`. */
    char *name = path ? tr_format("%s%s", *path == '/' ? "" : "./", path) : tr_copy_text(":memory:");
    int result = sqlite3_open_v2(name, &db->handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_EXRESCODE, NULL);
    free(name);
    return check(db, result) && check(db, sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS));
}

bool tr_database_open_to_read(tr_database *db, const char *full_path, bool with_log)
{
    tr_buffer uri = {0};
    tr_buffer_print(&uri, "file://");
    for (const char *at = full_path; *at; at++)
        tr_buffer_print(&uri, strchr("%?#", *at) ? "%%%02x" : "%c", *at);
    tr_buffer_print(&uri, "?immutable=%d", !with_log);
    int result =
        sqlite3_open_v2(uri.items, &db->handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_EXRESCODE, NULL);
    free(uri.items);
    return check(db, result) && check(db, sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS));
}

bool tr_database_open_copy(tr_database *db, tr_database *original)
{
    if (!check(db, sqlite3_open_v2("", &db->handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_EXRESCODE, NULL)))
        return false;
    sqlite3_backup *backup = sqlite3_backup_init(db->handle, "main", original->handle, "main");
    if (!backup)
        return check(db, sqlite3_errcode(db->handle));
    sqlite3_backup_step(backup, -1);
    return check(db, sqlite3_backup_finish(backup));
}

bool tr_database_is_sound(tr_database *db)
{
    return tr_sql_run(db, "SELECT quick_check = 'ok' FROM pragma_quick_check", "");
}

void tr_database_close(tr_database *db)
{
    TR_EACH (prepared, db->prepared)
        sqlite3_finalize(prepared->statement);
    free(db->prepared.items);
    sqlite3_close(db->handle);
    *db = (tr_database){0};
}

void tr_database_recover(tr_database *db)
{
    tr_sql_finish(db);
    if (db->handle && !sqlite3_get_autocommit(db->handle))
        sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    db->failed = false;
}

bool tr_sql_script(tr_database *db, const char *sql)
{
    return !db->failed && check(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(tr_database *db, const char *sql)
{
    TR_EACH (prepared, db->prepared)
        if (prepared->sql == sql) {
            sqlite3_reset(prepared->statement);
            return prepared->statement;
        }
    sqlite3_stmt *statement = NULL;
    if (check(db, sqlite3_prepare_v2(db->handle, sql, -1, &statement, NULL)))
        TR_PUSH(db->prepared, (tr_prepared){sql, statement});
    return statement;
}

static int bind_blob(sqlite3_stmt *statement, int place, const tr_blob *blob)
{
    return sqlite3_bind_blob64(statement, place, blob->bytes, blob->size, SQLITE_STATIC);
}

static sqlite3_stmt *start(tr_database *db, const char *sql, const char *types, va_list values)
{
    sqlite3_stmt *statement = db->failed ? NULL : prepare(db, sql);
    for (int place = 1; statement && *types; place++, types++)
        check(db, *types == 'i'   ? sqlite3_bind_int64(statement, place, va_arg(values, int64_t))
                  : *types == 'd' ? sqlite3_bind_double(statement, place, va_arg(values, double))
                  : *types == 't' ? sqlite3_bind_text(statement, place, va_arg(values, char *), -1, SQLITE_STATIC)
                                  : bind_blob(statement, place, va_arg(values, tr_blob *)));
    return statement;
}

sqlite3_stmt *tr_sql(tr_database *db, const char *sql, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    sqlite3_stmt *rows = start(db, sql, types, values);
    va_end(values);
    return rows;
}

bool tr_sql_next(tr_database *db, sqlite3_stmt *rows)
{
    int result = db->failed ? SQLITE_DONE : sqlite3_step(rows);
    return check(db, result) && result == SQLITE_ROW;
}

int64_t tr_sql_run(tr_database *db, const char *sql, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    sqlite3_stmt *rows = start(db, sql, types, values);
    va_end(values);
    int64_t first = tr_sql_next(db, rows) ? sqlite3_column_int64(rows, 0) : 0;
    check(db, sqlite3_reset(rows));
    return first;
}

char *tr_column_text(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? tr_copy_text(text) : NULL;
}

tr_blob *tr_column_blob(sqlite3_stmt *row, int column)
{
    const void *bytes = sqlite3_column_blob(row, column);
    return tr_blob_create(bytes, (size_t)sqlite3_column_bytes(row, column));
}

void tr_sql_finish(tr_database *db)
{
    TR_EACH (prepared, db->prepared)
        sqlite3_reset(prepared->statement);
}
