#include "server/store/data_file.h"

#include "base/file.h"
#include "server/store/backup.h"
#include "server/store/stamp.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* The kernel lets go of this lock however the process ends, and it is apart from SQLite's, which a backup shares.
 * The world of a host that was killed a moment ago may not have ended yet, so it is tried for a while. */
static bool hold(tr_data_file *file, const char *path, tr_error *err)
{
    enum { TRIES = 100, PAUSE_MICROSECONDS = 20000 };
    file->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY, 0600);
    if (file->lock < 0 || fstat(file->lock, &file->held) != 0)
        return tr_fail_from_errno(err);
    if (!S_ISREG(file->held.st_mode))
        return tr_fail(err, TR_FILE, "it is not an ordinary file");
    for (int tries = 1; flock(file->lock, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (errno != EWOULDBLOCK || tries == TRIES)
            return tr_fail(err, TR_FILE, "%s", errno == EWOULDBLOCK ? "it is in use by another host" : strerror(errno));
        usleep(PAUSE_MICROSECONDS);
    }
    return true;
}

static bool is_at(const char *path, const struct stat *known)
{
    struct stat now;
    return stat(path, &now) == 0 && now.st_dev == known->st_dev && now.st_ino == known->st_ino;
}

static bool set_log_aside(const tr_data_file *file, tr_error *err)
{
    /* It keeps its ending, by which hosted scripts are refused it. */
    char *stem = tr_format("%s.old", file->path), *aside = tr_unused_path(stem, "-wal");
    bool ok = rename(file->log_path, aside) == 0 ||
              tr_fail(err, TR_FILE, "cannot move \"%s\" out of the way: %s", file->log_path, strerror(errno));
    if (ok) {
        remove(file->index_path);
        fprintf(stderr, "troupe: \"%s\" was left from the file that was replaced, and is now \"%s\"\n", file->log_path,
                aside);
    }
    free(stem);
    free(aside);
    return ok;
}

static uint32_t stamp_in_file(const tr_data_file *file)
{
    uint8_t bytes[TR_FILE_HEADER_SIZE];
    return pread(file->lock, bytes, sizeof bytes, 0) == sizeof bytes ? tr_header_of(bytes).stamp : 0;
}

static bool start_log(tr_data_file *file, tr_database *db, tr_error *err)
{
    /* The system caches the file too, so a larger cache here would only make a host grow for longer. */
    tr_sql_script(db, "PRAGMA cache_size = -512");
    tr_sql_script(db, "PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 8388608");
    tr_schema_migrate(db);
    tr_sql_script(db, "PRAGMA journal_mode = WAL");
    tr_stamp_read(db);
    if (db->failed)
        return tr_fail(err, TR_FILE, "%s", db->fault.message);
    /* So that the file differs from every copy that was made before. On a full disk, the world must open all the same.
     */
    tr_sql_script(db, "PRAGMA wal_checkpoint(PASSIVE)");
    file->stamp = stamp_in_file(file);
    tr_data_file_stamp(file, db);
    tr_sql_script(db, "PRAGMA wal_checkpoint(PASSIVE)");
    file->stamp = stamp_in_file(file);
    tr_database_recover(db);
    return (stat(file->log_path, &file->log) == 0 && stat(file->index_path, &file->index) == 0) ||
           tr_fail(err, TR_FILE, "its log cannot be made: %s", strerror(errno));
}

static bool open_database(tr_data_file *file, tr_database *db, tr_error *err)
{
    tr_file_header header;
    if (!tr_database_open(db, file->path))
        return tr_fail(err, TR_FILE, "%s", db->fault.message);
    if (!tr_schema_inspect(db, &header, err) ||
        (tr_has_foreign_log(file->path, &header) && !set_log_aside(file, err)) || !tr_schema_check_version(db, err))
        return false;
    fchmod(file->lock, 0600);
    return start_log(file, db, err);
}

bool tr_data_file_open(tr_data_file *file, tr_database *db, const char *path, tr_error *err)
{
    *file = (tr_data_file){0};
    if (!hold(file, path, err))
        return false;
    file->path = realpath(path, NULL);
    if (!file->path)
        return tr_fail_from_errno(err);
    file->log_path = tr_format("%s-wal", file->path);
    file->index_path = tr_format("%s-shm", file->path);
    return open_database(file, db, err);
}

/* Left to itself, SQLite would write the log into whatever file is there, and delete whatever log has that name. */
static void disable_checkpoint_on_close(tr_database *db)
{
    if (db->handle)
        sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
}

/* A file that was moved is then whole without its log. */
static void retire_log(const tr_data_file *file, tr_database *db)
{
    disable_checkpoint_on_close(db);
    sqlite3_wal_checkpoint_v2(db->handle, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    if (is_at(file->log_path, &file->log))
        remove(file->log_path);
    if (is_at(file->index_path, &file->index))
        remove(file->index_path);
}

static bool reopen(tr_data_file *file, tr_database *db, tr_error *err)
{
    retire_log(file, db);
    tr_database_close(db);
    close(file->lock);
    if (hold(file, file->path, err) && open_database(file, db, err))
        return true;
    /* The file is whole on disk, but we can no longer read it. */
    fprintf(stderr, "troupe: cannot open \"%s\" again: %s; restart the host\n", file->path, err->message);
    file->state = TR_FILE_OVERWRITTEN;
    return false;
}

/* The open file and log can still be read, whatever has become of their names. */
static void recreate(tr_data_file *file, tr_database *db)
{
    tr_error err;
    bool is_there = is_at(file->path, &file->held), was_missing = file->state == TR_FILE_MISSING;
    const char *lost = !is_there ? file->path : is_at(file->log_path, &file->log) ? file->index_path : file->log_path;
    file->state = TR_FILE_MISSING;
    bool is_saved =
        is_there ? sqlite3_wal_checkpoint_v2(db->handle, NULL, SQLITE_CHECKPOINT_FULL, NULL, NULL) == SQLITE_OK ||
                       tr_fail(&err, TR_FILE, "%s", sqlite3_errmsg(db->handle))
                 : tr_write_copy(db, file->path, &err);
    tr_database_recover(db);
    if (is_saved && reopen(file, db, &err)) {
        file->state = TR_FILE_IN_PLACE;
        fprintf(stderr,
                "troupe: \"%s\" was deleted or moved while in use, and has been written again; nothing is lost\n",
                lost);
    } else if (!is_saved && !was_missing) {
        fprintf(stderr, "troupe: \"%s\" was deleted or moved while in use, and cannot be written again: %s\n", lost,
                err.message);
    }
}

/* The other file may be a backup that someone means to restore, so it is left alone. */
static void rescue(tr_data_file *file, tr_database *db)
{
    tr_error err;
    char *copy = tr_unused_path_beside(file->path, "rescued");
    bool is_saved = tr_write_copy(db, copy, &err);
    tr_database_recover(db);
    if (is_saved) {
        retire_log(file, db);
        fprintf(
            stderr,
            "troupe: \"%s\" was replaced while in use. The world as it stood is saved in \"%s\". Restart to use the "
            "new file\n",
            file->path, copy);
    } else if (file->state != TR_FILE_MISSING) {
        fprintf(stderr, "troupe: \"%s\" was replaced while in use, and the world cannot be saved in \"%s\": %s\n",
                file->path, copy, err.message);
    }
    file->state = is_saved ? TR_FILE_REPLACED : TR_FILE_MISSING;
    free(copy);
}

static void abandon(tr_data_file *file, tr_database *db, const char *spoilt)
{
    file->state = TR_FILE_OVERWRITTEN;
    disable_checkpoint_on_close(db);
    fprintf(stderr, "troupe: \"%s\" was overwritten while in use. Restart to use what the data file now holds\n",
            spoilt);
    if (is_at(file->log_path, &file->log))
        set_log_aside(file, &(tr_error){0});
}

/* A checkpoint moves the file on to the stamp that is in the log; any other change is someone else's. */
static bool is_overwritten(tr_data_file *file)
{
    uint8_t bytes[TR_FILE_HEADER_SIZE] = {0};
    if (pread(file->lock, bytes, sizeof bytes, 0) < 0)
        return false;
    tr_file_header header = tr_header_of(bytes);
    if (!tr_schema_marks_a_world(bytes) || !header.uses_log ||
        (!tr_is_same_stamp(header.stamp, file->stamp) && !tr_is_same_stamp(header.stamp, file->stamp_in_log)))
        return true;
    file->stamp = header.stamp;
    return false;
}

static bool is_empty(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_size == 0;
}

static void check_names(tr_data_file *file, tr_database *db)
{
    bool is_there = is_at(file->path, &file->held);
    bool has_empty_log = is_at(file->log_path, &file->log) && is_empty(file->log_path);
    if (is_overwritten(file))
        abandon(file, db, file->path);
    else if (has_empty_log && tr_stamp_read(db) != file->stamp) /* a checkpoint would have moved the stamp */
        abandon(file, db, file->log_path);
    else if (!is_there && access(file->path, F_OK) == 0)
        rescue(file, db);
    else if (!is_there || !is_at(file->log_path, &file->log) || !is_at(file->index_path, &file->index))
        recreate(file, db);
    else
        file->state = TR_FILE_IN_PLACE;
}

void tr_data_file_check(tr_data_file *file, tr_database *db, bool writes)
{
    /* Visitors are given these as reasons, so they name no path. */
    static const char *const REASONS[] = {
        [TR_FILE_MISSING] = "the world's data file is missing",
        [TR_FILE_REPLACED] = "the world's data file was replaced, and the host must be restarted",
        [TR_FILE_OVERWRITTEN] = "the world's data file was overwritten, and the host must be restarted",
    };
    if (file->state == TR_FILE_IN_PLACE || (file->state == TR_FILE_MISSING && writes))
        check_names(file, db);
    if (file->state == TR_FILE_OVERWRITTEN || (writes && file->state != TR_FILE_IN_PLACE))
        db->failed = !tr_fail(&db->fault, TR_FILE, "%s", REASONS[file->state]);
}

void tr_data_file_stamp(tr_data_file *file, tr_database *db)
{
    if (tr_stamp_read(db) == file->stamp)
        tr_stamp_renew(db);
    file->stamp_in_log = db->failed ? file->stamp_in_log : tr_stamp_read(db);
}

bool tr_data_file_checkpoint(tr_data_file *file, tr_database *db, tr_error *err)
{
    tr_data_file_check(file, db, true);
    if (db->failed) {
        if (file->state == TR_FILE_MISSING)
            retire_log(file, db);
        return tr_fail(err, TR_FILE, "\"%s\" is not the world that was running: it was deleted, moved or replaced",
                       file->path);
    }
    bool is_being_read = tr_sql_run(db, "PRAGMA wal_checkpoint(TRUNCATE)", "");
    return !(is_being_read || db->failed) ||
           tr_fail(err, TR_FILE, "the latest changes are safe in \"%s\"; keep it beside the data file (%s)",
                   file->log_path, is_being_read ? "another program is reading it" : db->fault.message);
}

void tr_data_file_close(tr_data_file *file, tr_database *db)
{
    if (db->handle)
        tr_database_close(db);
    if (file->lock >= 0)
        close(file->lock);
    free(file->path);
    free(file->log_path);
    free(file->index_path);
}
