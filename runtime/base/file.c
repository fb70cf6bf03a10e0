/* Whole-file reads, atomic replacement, and paths. */
#include "base/file.h"
#include "base/table.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to(tr_error *err, const char *action, const char *path)
{
    return tr_fail(err, TR_FILE, "cannot %s \"%s\": %s", action, path, strerror(errno));
}

static bool read_stream(FILE *stream, const char *path, size_t limit, tr_buffer *bytes, tr_error *err)
{
    struct stat status;
    bool too_long = fstat(fileno(stream), &status) == 0 && (uintmax_t)status.st_size > limit;
    char block[65536];
    for (size_t total = 0, got = 1; got && !too_long;) {
        got = fread(block, 1, sizeof block, stream);
        tr_buffer_append(bytes, block, got);
        total += got;
        too_long = total > limit;
    }
    if (too_long)
        return tr_fail(err, TR_LIMIT, "cannot read \"%s\": it is over the limit of %zu MB", path, limit >> 20);
    return !ferror(stream) || fail_to(err, "read", path);
}

bool tr_read_file(const char *path, size_t limit, tr_buffer *bytes, tr_error *err)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return fail_to(err, "read", path);
    bool ok = read_stream(stream, path, limit, bytes, err);
    fclose(stream);
    return ok;
}

/* Renaming over a device or a pipe would replace it, where the user means to write into it. */
static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool tr_new_file_open(tr_new_file *file, const char *path, tr_error *err)
{
    *file = (tr_new_file){0};
    if (tr_is_file(path) && access(path, W_OK) != 0)
        return fail_to(err, "write", path);
    char *linked = tr_is_file(path) ? realpath(path, NULL) : NULL;
    file->path = linked ? linked : tr_copy_text(path);
    if (!is_special(path)) {
        char *folder = tr_folder_of(file->path);
        file->scratch_path = tr_format("%s/.troupe-%ld-%jx.part", folder, (long)getpid(), (uintmax_t)(uintptr_t)file);
        free(folder);
    }
    file->stream = file->scratch_path ? fopen(file->scratch_path, "wbx") : fopen(path, "wb");
    if (file->stream)
        return true;
    fail_to(err, "write", path);
    tr_new_file_discard(file);
    return false;
}

bool tr_new_file_commit(tr_new_file *file, tr_error *err)
{
    bool ok = !ferror(file->stream);
    ok = fclose(file->stream) == 0 && ok;
    file->stream = NULL;
    ok = ok && (!file->scratch_path || rename(file->scratch_path, file->path) == 0);
    if (!ok)
        fail_to(err, "write", file->path);
    tr_new_file_discard(file);
    return ok;
}

void tr_new_file_discard(tr_new_file *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->scratch_path)
        remove(file->scratch_path);
    free(file->path);
    free(file->scratch_path);
    *file = (tr_new_file){0};
}

bool tr_check_writable(const char *path, tr_error *err)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return true; /* a trial would be its reader's end of file */
    tr_new_file file;
    if (!tr_new_file_open(&file, path, err))
        return false;
    tr_new_file_discard(&file);
    return true;
}

bool tr_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* One that is in use is known by its side files, and is never opened: closing it would drop this process's locks. */
bool tr_is_database(const char *real)
{
    static const char *const side_files[] = {"-wal", "-shm", "-journal"}, HEADER[] = "SQLite format 3";
    for (size_t i = 0; i < TR_COUNT(side_files); i++) {
        char *side_file = tr_format("%s%s", real, side_files[i]);
        bool found = tr_ends_with_any_case(real, side_files[i]) || access(side_file, F_OK) == 0;
        free(side_file);
        if (found)
            return true;
    }
    char start[sizeof HEADER];
    FILE *file = tr_is_file(real) ? fopen(real, "rbe") : NULL;
    bool found = file && fread(start, sizeof start, 1, file) == 1 && memcmp(start, HEADER, sizeof start) == 0;
    if (file)
        fclose(file);
    return found;
}

/* Saving by rename gives another inode, whatever the time and size. */
uint64_t tr_file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    const uint64_t facts[] = {status.st_ino, (uint64_t)status.st_size, (uint64_t)status.st_mtim.tv_sec,
                              (uint64_t)status.st_mtim.tv_nsec};
    return tr_hash_bytes(facts, sizeof facts) | 1;
}

char *tr_folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return tr_copy_text(".");
    return tr_copy(path, slash == path ? 1 : (size_t)(slash - path));
}

void tr_make_folders_for(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

char *tr_unused_path(const char *stem, const char *ending)
{
    char *path = tr_format("%s%s", stem, ending);
    struct stat status;
    for (unsigned number = 2; lstat(path, &status) == 0; number++) {
        free(path);
        path = tr_format("%s%u%s", stem, number, ending);
    }
    return path;
}

char *tr_unused_path_beside(const char *path, const char *word)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    const char *ending = dot && dot != name ? dot : name + strlen(name);
    char *stem = tr_format("%.*s.%s", (int)(ending - path), path, word), *unused = tr_unused_path(stem, ending);
    free(stem);
    return unused;
}

char *tr_cache_folder(void)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (caches && caches[0] == '/')
        return tr_format("%s/troupe", caches);
    return home && home[0] ? tr_format("%s/.cache/troupe", home) : NULL;
}
