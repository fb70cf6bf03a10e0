/* Reads and hashes local files, and remembers the digests of large ones. */
#include "load/local_file.h"

#include "asset/import_protocol.h"
#include "base/table.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A smaller file is hashed about as fast as its record is found. A newer one could change again within one tick of
 * its file system's clock, and keep its times. */
enum { SMALLEST_RECORDED = 64 << 10, SETTLING_SECONDS = 2 };

static bool check_kind_and_size(const struct stat *status, tr_error *err)
{
    if (S_ISDIR(status->st_mode))
        return tr_fail(err, TR_FILE, "it is a folder");
    if (!S_ISREG(status->st_mode))
        return tr_fail(err, TR_FILE, "it is not a regular file");
    if ((uint64_t)status->st_size > TR_MAX_FILE_SIZE)
        return tr_fail(err, TR_LIMIT, "it is over the limit of %d MB", (int)(TR_MAX_FILE_SIZE >> 20));
    return true;
}

static bool deserves_record(const struct stat *status)
{
    time_t settled = time(NULL) - SETTLING_SECONDS;
    return status->st_size >= SMALLEST_RECORDED && status->st_mtime < settled && status->st_ctime < settled;
}

static tr_digest record_key(const struct stat *status)
{
    return tr_digest_of_new_text(tr_format("file %ju %ju %jd %jd.%ld %jd.%ld", (uintmax_t)status->st_dev,
                                           (uintmax_t)status->st_ino, (intmax_t)status->st_size,
                                           (intmax_t)status->st_mtime, status->st_mtim.tv_nsec,
                                           (intmax_t)status->st_ctime, status->st_ctim.tv_nsec));
}

static bool recall_digest(tr_cache *cache, const struct stat *status, tr_digest *digest)
{
    tr_cache_entry entry;
    if (!deserves_record(status) || !tr_cache_find(cache, record_key(status), &entry))
        return false;
    bool found = tr_parse_digest(tr_next_note(&entry, NULL), digest);
    tr_cache_entry_close(&entry);
    return found;
}

static void record_digest(tr_cache *cache, const struct stat *status, tr_digest digest)
{
    tr_buffer notes = {0};
    tr_add_note(&notes, digest.text);
    tr_cache_store(cache, record_key(status), "", 0, &notes);
    free(notes.items);
}

/* Read rather than mapped, since a mapped file that an exporter cuts short would crash us. */
static bool read_and_hash(tr_load_job *job, int file, size_t size, tr_content *content, tr_error *err)
{
    content->bytes = content->owned = tr_alloc(size, 1);
    tr_hasher hasher;
    tr_hasher_begin(&hasher);
    for (ssize_t got = 1; got && content->size < size; content->size += (size_t)got) {
        size_t left = size - content->size;
        got = read(file, content->owned + content->size, left < TR_LOAD_JOB_BLOCK_SIZE ? left : TR_LOAD_JOB_BLOCK_SIZE);
        if (got < 0)
            return tr_fail_from_errno(err);
        if (!tr_load_job_may_continue(job, err))
            return false;
        tr_hasher_add(&hasher, content->owned + content->size, (size_t)got);
    }
    content->digest = tr_hasher_end(&hasher);
    return true;
}

static bool read_open_file(tr_cache *cache, int file, tr_need need, tr_content *content, tr_error *err)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return tr_fail_from_errno(err);
    if (!check_kind_and_size(&status, err))
        return false;
    bool settled = deserves_record(&status), known = recall_digest(cache, &status, &content->digest);
    if (known && need == TR_NEED_DIGEST)
        return true;
    if (!read_and_hash(cache->job, file, (size_t)status.st_size, content, err))
        return false;
    /* A change during the read moves the file's times on, so that nobody will find this record. */
    if (settled && !known)
        record_digest(cache, &status, content->digest);
    return true;
}

bool tr_read_local_file(tr_cache *cache, const char *path, tr_need need, tr_content *content, tr_error *err)
{
    *content = (tr_content){0};
    struct stat status; /* looked at first, since merely opening a device can have effects */
    if (stat(path, &status) != 0)
        return tr_fail_from_errno(err);
    if (!check_kind_and_size(&status, err))
        return false;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return tr_fail_from_errno(err);
    bool ok = read_open_file(cache, file, need, content, err);
    close(file);
    if (!ok)
        tr_content_drop_bytes(content);
    return ok;
}
