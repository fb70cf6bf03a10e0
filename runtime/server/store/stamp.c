#include "server/store/stamp.h"

#include "base/file.h"

enum { FIRST_STAMPED_VERSION = 3 };

bool tr_is_same_stamp(uint32_t seen, uint32_t known)
{
    /* Each change of schema that some other program makes adds one. */
    enum { MOST_SCHEMA_CHANGES = 16 };
    return seen - known <= MOST_SCHEMA_CHANGES;
}

uint32_t tr_stamp_read(tr_database *db)
{
    return (uint32_t)tr_sql_run(db, "PRAGMA schema_version", "");
}

void tr_stamp_renew(tr_database *db)
{
    uint16_t half;
    sqlite3_randomness(sizeof half, &half);
    /* Below 0x8000, since the pragma takes a signed number, and clear of the small cookies of unstamped files. */
    char *sql = tr_format("PRAGMA schema_version = %u", (tr_stamp_read(db) & 0x7fff) << 16 | (0x100 + half % 0x7e00));
    tr_sql_script(db, sql);
    free(sql);
}

static bool is_sound(const char *path, bool with_log)
{
    tr_database db = {0};
    tr_database_open_to_read(&db, path, with_log);
    bool sound = tr_database_is_sound(&db);
    tr_database_close(&db);
    return sound;
}

bool tr_has_foreign_log(const char *path, const tr_file_header *header)
{
    char *log = tr_format("%s-wal", path);
    bool has_log = tr_is_file(log);
    free(log);
    if (!has_log || !header->uses_log)
        return has_log;
    tr_database db = {0};
    tr_database_open_to_read(&db, path, true);
    uint32_t stamp = tr_stamp_read(&db);
    bool differs = !db.failed && !tr_is_same_stamp(stamp, header->stamp) && stamp >> 16 != (header->stamp & 0x7fff);
    tr_database_close(&db);
    return differs || (header->version < FIRST_STAMPED_VERSION && !is_sound(path, true) && is_sound(path, false));
}
