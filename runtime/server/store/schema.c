#include "server/store/schema.h"

#include "base/text.h"

#include <sys/stat.h>

enum { APPLICATION_ID = 0x54727065 }; /* "Trpe" */

/* Each takes a file from one version to the next. Add to the end, and never change one that has been released. */
static const char *const MIGRATIONS[] = {
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL);"
    "CREATE TABLE variables (name TEXT PRIMARY KEY, value BLOB NOT NULL);"
    "CREATE TABLE accounts (id INTEGER PRIMARY KEY, name TEXT NOT NULL, name_key TEXT NOT NULL, roles TEXT NOT NULL,"
    " look INTEGER NOT NULL, banned INTEGER NOT NULL, muted INTEGER NOT NULL, secret_hash BLOB NOT NULL);"

    "CREATE TABLE builds (id INTEGER PRIMARY KEY AUTOINCREMENT, owner INTEGER NOT NULL, cell_x INTEGER NOT NULL,"
    " cell_z INTEGER NOT NULL, min_x REAL NOT NULL, min_z REAL NOT NULL, max_x REAL NOT NULL, max_z REAL NOT NULL,"
    " spec TEXT NOT NULL, model TEXT);"
    "CREATE INDEX builds_by_cell ON builds (cell_x, cell_z);"
    "CREATE INDEX builds_by_model ON builds (model) WHERE model IS NOT NULL;"
    "CREATE INDEX models_by_owner ON builds (owner, model) WHERE model IS NOT NULL;"
    "CREATE TABLE claims (plot_x INTEGER, plot_z INTEGER, owner INTEGER NOT NULL, PRIMARY KEY (plot_x, plot_z))"
    " WITHOUT ROWID;"
    "CREATE INDEX claims_by_owner ON claims (owner);"

    "CREATE TABLE models (hash TEXT PRIMARY KEY, size INTEGER NOT NULL, bundle BLOB NOT NULL,"
    " bringer INTEGER NOT NULL DEFAULT 0);"
    "CREATE INDEX models_by_bringer ON models (bringer, size);"
    "CREATE TABLE sources (url TEXT PRIMARY KEY, model TEXT NOT NULL);"
    "CREATE TABLE outfits (user INTEGER PRIMARY KEY, model TEXT NOT NULL);"

    "CREATE TABLE requests (user INTEGER, serial INTEGER, id TEXT NOT NULL, build INTEGER NOT NULL, refusal TEXT,"
    " PRIMARY KEY (user, serial), UNIQUE (user, id)) WITHOUT ROWID;"
    "CREATE TABLE edits (user INTEGER, serial INTEGER, time REAL NOT NULL, build INTEGER, plot_x INTEGER,"
    " plot_z INTEGER, owner INTEGER NOT NULL, model TEXT, old TEXT, new TEXT, PRIMARY KEY (user, serial))"
    " WITHOUT ROWID;"

    /* Counts are kept as rows come and go, so that nothing ever has to count a million. */
    "CREATE TABLE totals (builds INTEGER NOT NULL, model_bytes INTEGER NOT NULL);"
    "INSERT INTO totals VALUES (0, 0);"
    "CREATE TABLE builders (user INTEGER PRIMARY KEY, builds INTEGER NOT NULL);"
    "CREATE TRIGGER build_added AFTER INSERT ON builds BEGIN UPDATE totals SET builds = builds + 1;"
    " INSERT INTO builders VALUES (new.owner, 1) ON CONFLICT (user) DO UPDATE SET builds = builds + 1; END;"
    "CREATE TRIGGER build_removed AFTER DELETE ON builds BEGIN UPDATE totals SET builds = builds - 1;"
    " UPDATE builders SET builds = builds - 1 WHERE user = old.owner; END;"
    "CREATE TRIGGER model_added AFTER INSERT ON models BEGIN"
    " UPDATE totals SET model_bytes = model_bytes + new.size; END;"
    "CREATE TRIGGER model_removed AFTER DELETE ON models BEGIN"
    " UPDATE totals SET model_bytes = model_bytes - old.size; END;",

    "CREATE TABLE earthworks (id INTEGER PRIMARY KEY AUTOINCREMENT, kind INTEGER NOT NULL, x REAL NOT NULL,"
    " z REAL NOT NULL, radius REAL NOT NULL, amount REAL NOT NULL, owner INTEGER NOT NULL);"
    "CREATE INDEX earthworks_by_place ON earthworks (x, z);"
    "CREATE TABLE earthwork_edits (user INTEGER, serial INTEGER, id INTEGER, kind INTEGER NOT NULL, x REAL NOT NULL,"
    " z REAL NOT NULL, radius REAL NOT NULL, amount REAL NOT NULL, owner INTEGER NOT NULL,"
    " PRIMARY KEY (user, serial, id)) WITHOUT ROWID;"
    "ALTER TABLE totals ADD COLUMN earthworks INTEGER NOT NULL DEFAULT 0;"
    "CREATE TABLE diggers (user INTEGER PRIMARY KEY, earthworks INTEGER NOT NULL);"
    "CREATE TRIGGER earthwork_added AFTER INSERT ON earthworks BEGIN UPDATE totals SET earthworks = earthworks + 1;"
    " INSERT INTO diggers VALUES (new.owner, 1) ON CONFLICT (user) DO UPDATE SET earthworks = earthworks + 1; END;"
    "CREATE TRIGGER earthwork_removed AFTER DELETE ON earthworks BEGIN UPDATE totals SET earthworks = earthworks - 1;"
    " UPDATE diggers SET earthworks = earthworks - 1 WHERE user = old.owner; END;",

    /* A variable's value is its row in `variables`, with its splices applied in order. */
    "CREATE TABLE splices (variable TEXT, serial INTEGER, start INTEGER NOT NULL, removed INTEGER NOT NULL,"
    " inserted BLOB NOT NULL, PRIMARY KEY (variable, serial)) WITHOUT ROWID;"
    "CREATE TRIGGER variable_added AFTER INSERT ON variables BEGIN DELETE FROM splices WHERE variable = new.name; END;"
    "CREATE TRIGGER variable_set AFTER UPDATE ON variables BEGIN DELETE FROM splices WHERE variable = old.name; END;"
    "CREATE TRIGGER variable_removed AFTER DELETE ON variables BEGIN"
    " DELETE FROM splices WHERE variable = old.name; END;"
    "ALTER TABLE edits ADD COLUMN kind TEXT NOT NULL DEFAULT 'build';"
    "UPDATE edits SET kind = iif(plot_x IS NULL, 'digging', 'plot') WHERE build IS NULL;"
    "ALTER TABLE edits ADD COLUMN undone INTEGER NOT NULL DEFAULT 0;"
    "CREATE INDEX undone_edits ON edits (user, serial) WHERE undone;"
    "ALTER TABLE requests ADD COLUMN summary TEXT;",
};

enum { VERSION = TR_COUNT(MIGRATIONS) };

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool check_version(uint32_t version, tr_error *err)
{
    return version <= VERSION ||
           tr_fail(err, TR_FILE, "it is from a newer version of Troupe (its format is %u, and this one reads up to %d)",
                   version, VERSION);
}

bool tr_schema_marks_a_world(const uint8_t header[TR_FILE_HEADER_SIZE])
{
    enum { APPLICATION_AT = 68 };
    static const char MAGIC[] = "SQLite format 3";
    return memcmp(header, MAGIC, sizeof MAGIC) == 0 && big_endian(header + APPLICATION_AT) == APPLICATION_ID;
}

tr_file_header tr_header_of(const uint8_t header[TR_FILE_HEADER_SIZE])
{
    enum { WRITE_FORMAT_AT = 18, SCHEMA_COOKIE_AT = 40, VERSION_AT = 60 };
    return (tr_file_header){.uses_log = header[WRITE_FORMAT_AT] == 2,
                            .version = big_endian(header + VERSION_AT),
                            .stamp = big_endian(header + SCHEMA_COOKIE_AT)};
}

/* Through SQLite's own descriptor: closing another for the same file would drop this process's locks on it. */
bool tr_schema_inspect(tr_database *db, tr_file_header *header, tr_error *err)
{
    uint8_t bytes[TR_FILE_HEADER_SIZE] = {0};
    sqlite3_file *file = NULL;
    struct stat status; /* SQLite would call a file of one byte empty */
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    if (!file || !file->pMethods || stat(sqlite3_db_filename(db->handle, "main"), &status) != 0)
        return tr_fail(err, TR_FILE, "it cannot be read");
    file->pMethods->xRead(file, bytes, sizeof bytes, 0);
    *header = tr_header_of(bytes);
    header->is_empty = status.st_size == 0;
    if (!header->is_empty && !tr_schema_marks_a_world(bytes))
        return tr_fail(err, TR_FILE, "it is not a Troupe world's data file");
    return check_version(header->version, err);
}

bool tr_schema_check_version(tr_database *db, tr_error *err)
{
    uint32_t version = (uint32_t)tr_sql_run(db, "PRAGMA user_version", "");
    if (version > VERSION)
        sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    return db->failed ? tr_fail(err, TR_FILE, "%s", db->fault.message) : check_version(version, err);
}

static bool uses_log(tr_database *db)
{
    sqlite3_stmt *row = tr_sql(db, "PRAGMA journal_mode", "");
    bool is_wal = tr_sql_next(db, row) && sqlite3_stricmp((const char *)sqlite3_column_text(row, 0), "wal") == 0;
    sqlite3_reset(row);
    return is_wal;
}

bool tr_schema_migrate(tr_database *db)
{
    int64_t version = tr_sql_run(db, "PRAGMA user_version", "");
    if (version == VERSION)
        return !db->failed;
    /* Without the log, the new version reaches the header at once, which is where older programs look. */
    if (uses_log(db))
        tr_sql_script(db, "PRAGMA journal_mode = DELETE");
    tr_sql_script(db, "BEGIN IMMEDIATE");
    for (; version < VERSION; version++)
        tr_sql_script(db, MIGRATIONS[version]);
    char *stamp = tr_format("PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT", APPLICATION_ID, VERSION);
    tr_sql_script(db, stamp);
    free(stamp);
    return !db->failed;
}
