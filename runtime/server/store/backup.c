/* A copy is made beside its destination, checked and flushed, and only then takes the destination's name. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for renameat2 */
#include "server/store/backup.h"

#include "base/file.h"
#include "server/store/stamp.h"
#include "server/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file that is being copied. */
typedef struct {
    tr_database db;
    tr_file_header header;
    bool is_locked;
} original;

/* Without its log unless it has one of its own, since SQLite would make one, or apply another file's. */
static bool open_original(original *source, const char *path, tr_error *err)
{
    tr_database *db = &source->db;
    char *full = tr_is_file(path) ? realpath(path, NULL) : NULL;
    if (!full)
        return tr_fail(err, TR_FILE, "there is no such file");
    bool ok = (tr_database_open_to_read(db, full, false) || tr_fail(err, TR_FILE, "%s", db->fault.message)) &&
              tr_schema_inspect(db, &source->header, err) &&
              (!source->header.is_empty || tr_fail(err, TR_FILE, "it is empty"));
    char *log = tr_format("%s-wal", full);
    source->is_locked = ok && (tr_is_file(log) ? !tr_has_foreign_log(full, &source->header) : !source->header.uses_log);
    if (source->is_locked) {
        tr_database_close(db);
        tr_database_open_to_read(db, full, true);
    }
    free(log);
    free(full);
    return ok && tr_schema_check_version(db, err);
}

/* A host stamps the file as it starts, before it changes anything else. */
static bool check_unchanged(original *source, tr_error *err)
{
    tr_file_header now;
    return source->is_locked || (tr_schema_inspect(&source->db, &now, err) &&
                                 (now.stamp == source->header.stamp ||
                                  tr_fail(err, TR_FILE, "a host opened it while it was being read; try again")));
}

bool tr_open_private_copy(tr_database *copy, const char *path, tr_error *err)
{
    original source = {0};
    bool ok = open_original(&source, path, err) &&
              ((tr_database_open_copy(copy, &source.db) && tr_schema_migrate(copy)) ||
               tr_fail(err, TR_FILE, "%s", copy->fault.message)) &&
              check_unchanged(&source, err);
    tr_database_close(&source.db);
    return ok;
}

/* With links followed, also if the file itself is yet to be made. The caller frees it. */
static char *resolve(const char *path)
{
    char *whole = realpath(path, NULL);
    if (whole)
        return whole;
    char *given = tr_folder_of(path), *folder = realpath(given, NULL);
    const char *slash = strrchr(path, '/');
    whole = folder ? tr_format("%s/%s", folder, slash ? slash + 1 : path) : tr_copy_text(path);
    free(given);
    free(folder);
    return whole;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* If it exists, `lock` keeps hosts off it until it is replaced. */
static bool hold_destination(const char *path, const char *destination, int *lock, tr_error *err)
{
    if (is_same_file(path, destination))
        return tr_fail(err, TR_FILE, "they are the same file; give the copy another name");
    if (tr_ends_with_any_case(destination, "-wal") || tr_ends_with_any_case(destination, "-shm") ||
        tr_ends_with_any_case(destination, "-journal"))
        return tr_fail(err, TR_FILE, "a name with that ending belongs to a data file's log; give the copy another");
    if (access(destination, F_OK) != 0)
        return true;
    if (!tr_is_file(destination))
        return tr_fail(err, TR_FILE, "the copy must be an ordinary file");
    *lock = open(destination, O_RDWR | O_CLOEXEC);
    if (*lock < 0)
        return tr_fail_from_errno(err);
    uint8_t header[TR_FILE_HEADER_SIZE] = {0};
    if (read(*lock, header, sizeof header) != 0 && !tr_schema_marks_a_world(header))
        return tr_fail(err, TR_FILE, "the destination exists and is no world's data file; give the copy another name");
    return flock(*lock, LOCK_EX | LOCK_NB) == 0 || tr_fail(err, TR_FILE, "a host is using the destination");
}

static bool is_sound(const char *path, tr_error *err)
{
    tr_database copy = {0};
    tr_database_open(&copy, path);
    bool sound = tr_database_is_sound(&copy) || tr_fail(err, TR_FILE, "the copy came out damaged");
    tr_database_close(&copy);
    return sound;
}

static bool flush_folder(const char *folder, tr_error *err)
{
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    bool ok = (descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL)) || tr_fail_from_errno(err);
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

static bool copy_into(tr_database *db, const char *scratch, int descriptor, tr_error *err)
{
    tr_sql_run(db, "VACUUM INTO ?", "t", scratch);
    if (db->failed)
        return tr_fail(err, TR_FILE, "%s", db->fault.message);
    return (fsync(descriptor) == 0 || tr_fail_from_errno(err)) && is_sound(scratch, err);
}

/* `source` is NULL for the store's own connection, whose copy replaces nothing. */
static bool write_copy(tr_database *db, original *source, const char *destination, tr_error *err)
{
    char *folder = tr_folder_of(destination), *scratch = tr_format("%s/.troupe-backup-XXXXXX", folder);
    int descriptor = mkstemp(scratch);
    bool ok = (descriptor >= 0 || tr_fail_from_errno(err)) && copy_into(db, scratch, descriptor, err) &&
              (!source || check_unchanged(source, err)) &&
              (renameat2(AT_FDCWD, scratch, AT_FDCWD, destination, source ? 0 : RENAME_NOREPLACE) == 0 ||
               tr_fail_from_errno(err)) &&
              flush_folder(folder, err);
    if (descriptor >= 0) {
        char *journal = tr_format("%s-journal", scratch);
        close(descriptor);
        remove(scratch);
        remove(journal);
        free(journal);
    }
    free(scratch);
    free(folder);
    return ok;
}

bool tr_write_copy(tr_database *db, const char *destination, tr_error *err)
{
    return write_copy(db, NULL, destination, err);
}

bool tr_store_back_up(const char *path, const char *copy_path, tr_error *err)
{
    original source = {0};
    char *destination = resolve(copy_path);
    int lock = -1;
    bool ok = open_original(&source, path, err) && hold_destination(path, destination, &lock, err) &&
              write_copy(&source.db, &source, destination, err);
    if (!ok)
        tr_error_prepend(err, "cannot back up \"%s\" to \"%s\": ", path, copy_path);
    tr_database_close(&source.db);
    if (lock >= 0)
        close(lock);
    free(destination);
    return ok;
}
