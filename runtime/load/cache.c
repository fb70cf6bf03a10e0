/* The disk cache's files, their checksums, and eviction of the least recently used. */
#include "load/cache.h"

#include "base/file.h"
#include "base/table.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A file is this, the body, and then the notes. */
typedef struct {
    uint64_t body_size, notes_size, body_checksum, notes_checksum;
} entry_header;

/* It only has to notice accidents, and a real hash would take longer than all the rest of a warm load. */
static uint64_t checksum(const char *bytes, size_t size)
{
    uint64_t lanes[4] = {1, 2, 3, 4}, words[4], sum = size;
    size_t at = 0;
    for (; at + sizeof words <= size; at += sizeof words) {
        memcpy(words, bytes + at, sizeof words);
        for (size_t i = 0; i < TR_COUNT(lanes); i++) {
            uint64_t mixed = (lanes[i] ^ words[i]) * 0x9e3779b97f4a7c15U;
            lanes[i] = mixed ^ (mixed >> 32);
        }
    }
    for (; at < size; at++)
        sum = tr_hash_number(sum ^ (unsigned char)bytes[at]);
    for (size_t i = 0; i < TR_COUNT(lanes); i++)
        sum = tr_hash_number(sum ^ lanes[i]);
    return sum;
}

static bool is_enabled(const tr_cache *cache)
{
    return !cache->bypassed && cache->job->cache_folder && cache->job->cache_limit;
}

static char *path_of(const tr_cache *cache, tr_digest key)
{
    return tr_format("%s/%s", cache->job->cache_folder, key.text);
}

/* The kernel's own stamps are too coarse to order uses that come close together. */
static void mark_used(int file)
{
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &times[1]);
    futimens(file, times);
}

static bool map_entry(int file, tr_cache_entry *entry)
{
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size < sizeof(entry_header))
        return false;
    void *mapping = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    if (mapping == MAP_FAILED)
        return false;
    *entry = (tr_cache_entry){.mapping = mapping, .mapping_size = (size_t)status.st_size};
    return true;
}

static bool unpack_entry(tr_cache_entry *entry)
{
    const entry_header *header = entry->mapping;
    size_t rest = entry->mapping_size - sizeof *header;
    if (header->body_size > rest || header->notes_size != rest - header->body_size)
        return false;
    entry->body = (const char *)(header + 1);
    entry->body_size = header->body_size;
    entry->notes = entry->body + entry->body_size;
    entry->notes_size = header->notes_size;
    return (!entry->notes_size || !entry->notes[entry->notes_size - 1]) &&
           header->notes_checksum == checksum(entry->notes, entry->notes_size) &&
           header->body_checksum == checksum(entry->body, entry->body_size);
}

bool tr_cache_find(tr_cache *cache, tr_digest key, tr_cache_entry *entry)
{
    *entry = (tr_cache_entry){0};
    if (!is_enabled(cache))
        return false;
    char *path = path_of(cache, key);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    free(path);
    if (file < 0)
        return false;
    bool found = map_entry(file, entry) && unpack_entry(entry);
    if (found)
        mark_used(file);
    else
        tr_cache_entry_close(entry);
    close(file);
    return found;
}

void tr_cache_entry_close(tr_cache_entry *entry)
{
    if (entry->mapping)
        munmap(entry->mapping, entry->mapping_size);
    *entry = (tr_cache_entry){0};
}

const char *tr_next_note(const tr_cache_entry *entry, const char *previous)
{
    size_t at = previous ? (size_t)(previous - entry->notes) + strlen(previous) + 1 : 0;
    return at < entry->notes_size ? entry->notes + at : NULL;
}

void tr_add_note(tr_buffer *notes, const char *text)
{
    tr_buffer_append(notes, text, strlen(text) + 1);
}

static int create_file(char *path)
{
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    int file = open(path, flags, 0600);
    if (file >= 0 || errno != ENOENT)
        return file;
    tr_make_folders_for(path);
    return open(path, flags, 0600);
}

static bool write_all(tr_load_job *job, int file, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size;) {
        size_t step = size - at < TR_LOAD_JOB_BLOCK_SIZE ? size - at : TR_LOAD_JOB_BLOCK_SIZE;
        ssize_t written = write(file, (const char *)bytes + at, step);
        if (written <= 0 || atomic_load(&job->cancelled))
            return false;
        at += (size_t)written;
    }
    return true;
}

/* There is no fsync: the checksums catch what a power cut leaves. */
static bool write_entry(tr_load_job *job, char *path, const void *body, size_t size, const tr_buffer *notes)
{
    int file = create_file(path);
    if (file < 0)
        return false;
    entry_header header = {size, notes->count, checksum(body, size), checksum(notes->items, notes->count)};
    bool ok = write_all(job, file, &header, sizeof header) && write_all(job, file, body, size) &&
              write_all(job, file, notes->items, notes->count);
    mark_used(file);
    return close(file) == 0 && ok;
}

void tr_cache_store(tr_cache *cache, tr_digest key, const void *body, size_t size, const tr_buffer *notes)
{
    if (!is_enabled(cache))
        return;
    char *path = path_of(cache, key), *scratch_path = tr_format("%s.%08x", path, (unsigned)randombytes_random());
    bool fits = sizeof(entry_header) + size + notes->count <= cache->job->cache_limit;
    if (!fits)
        unlink(path);
    else if (!write_entry(cache->job, scratch_path, body, size, notes) || rename(scratch_path, path) != 0)
        unlink(scratch_path);
    cache->grew = true;
    free(scratch_path);
    free(path);
}

void tr_cache_remove(tr_cache *cache, tr_digest key)
{
    if (!is_enabled(cache))
        return;
    char *path = path_of(cache, key);
    unlink(path);
    free(path);
}

typedef struct {
    char *name;
    uint64_t size;
    struct timespec used;
} listed_file;
typedef TR_ARRAY(listed_file) listing;

static int latest_first(const void *first, const void *second)
{
    struct timespec a = ((const listed_file *)first)->used, b = ((const listed_file *)second)->used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec > b.tv_sec ? -1 : 1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

/* Entries, and scratch files, which a killed process may have left. Whatever else is there is not ours to drop. */
static listing list_files(tr_load_job *job, DIR *folder)
{
    listing files = {0};
    for (struct dirent *item = readdir(folder); item && !atomic_load(&job->cancelled); item = readdir(folder)) {
        struct stat status;
        if (strspn(item->d_name, "0123456789abcdef") == TR_DIGEST_LENGTH &&
            fstatat(dirfd(folder), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            TR_PUSH(files, (listed_file){tr_copy_text(item->d_name), (uint64_t)status.st_size, status.st_mtim});
    }
    return files;
}

void tr_cache_trim(tr_cache *cache)
{
    DIR *folder = cache->grew ? opendir(cache->job->cache_folder) : NULL;
    if (!folder)
        return;
    listing files = list_files(cache->job, folder);
    if (files.count)
        qsort(files.items, files.count, sizeof *files.items, latest_first);
    uint64_t total = 0;
    TR_EACH (file, files) {
        total += file->size;
        if (total > cache->job->cache_limit)
            unlinkat(dirfd(folder), file->name, 0);
        free(file->name);
    }
    free(files.items);
    closedir(folder);
}
