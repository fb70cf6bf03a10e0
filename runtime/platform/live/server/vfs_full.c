#include "platform/live/server/vfs.h"

#include "platform/live/server/records.h"
#include "server/store/database.h"

#include <stdio.h>

typedef struct {
    sqlite3_file base;
    size_t page_count;
} paged_file;

typedef struct {
    char text[32];
} page_key;

static page_key key_of(size_t page)
{
    page_key key;
    snprintf(key.text, sizeof key.text, "page:%zu", page);
    return key;
}

static size_t count_pages(void)
{
    tr_texts pages = tr_records_list("page:");
    size_t count = pages.count;
    tr_texts_free(&pages);
    return count;
}

bool tr_vfs_has_pages(void)
{
    return count_pages() > 0;
}

/* SQLite reads a page, or a part of the first one. */
static int read_file(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset)
{
    size_t page = (size_t)(offset / TR_PAGE_SIZE), start = (size_t)(offset % TR_PAGE_SIZE);
    memset(bytes, 0, (size_t)size);
    if (page >= ((paged_file *)file)->page_count)
        return SQLITE_IOERR_SHORT_READ;
    tr_blob *record = tr_records_get(key_of(page).text);
    bool is_whole = record && record->size == TR_PAGE_SIZE && start + (size_t)size <= TR_PAGE_SIZE;
    if (is_whole)
        memcpy(bytes, record->bytes + start, (size_t)size);
    tr_blob_release(record);
    return is_whole ? SQLITE_OK : SQLITE_CORRUPT;
}

static int write_file(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    static const char EMPTY[TR_PAGE_SIZE];
    size_t page = (size_t)(offset / TR_PAGE_SIZE), *count = &((paged_file *)file)->page_count;
    if (size != TR_PAGE_SIZE || offset % TR_PAGE_SIZE)
        return SQLITE_IOERR;
    /* Pages may come in any order, and their count is the size of the file. */
    for (; *count <= page; ++*count)
        tr_records_put(key_of(*count).text, EMPTY, TR_PAGE_SIZE);
    tr_records_put(key_of(page).text, bytes, TR_PAGE_SIZE);
    return SQLITE_OK;
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size)
{
    for (size_t *count = &((paged_file *)file)->page_count; (sqlite3_int64)*count * TR_PAGE_SIZE > size;)
        tr_records_remove(key_of(--*count).text);
    return SQLITE_OK;
}

static int measure_file(sqlite3_file *file, sqlite3_int64 *size)
{
    *size = (sqlite3_int64)((paged_file *)file)->page_count * TR_PAGE_SIZE;
    return SQLITE_OK;
}

static int do_nothing(sqlite3_file *file)
{
    return SQLITE_OK;
}

/* For locking and syncing, which are the page's business. */
static int accept_level(sqlite3_file *file, int level)
{
    return SQLITE_OK;
}

static int check_reserved_lock(sqlite3_file *file, int *is_reserved)
{
    *is_reserved = false;
    return SQLITE_OK;
}

static int control_file(sqlite3_file *file, int operation, void *argument)
{
    return SQLITE_NOTFOUND;
}

static int sector_size(sqlite3_file *file)
{
    return TR_PAGE_SIZE;
}

static int characteristics(sqlite3_file *file)
{
    return SQLITE_IOCAP_POWERSAFE_OVERWRITE;
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *granted)
{
    static const sqlite3_io_methods METHODS = {
        .iVersion = 1,
        .xClose = do_nothing,
        .xRead = read_file,
        .xWrite = write_file,
        .xTruncate = truncate_file,
        .xSync = accept_level,
        .xFileSize = measure_file,
        .xLock = accept_level,
        .xUnlock = accept_level,
        .xCheckReservedLock = check_reserved_lock,
        .xFileControl = control_file,
        .xSectorSize = sector_size,
        .xDeviceCharacteristics = characteristics,
    };
    file->pMethods = NULL;
    if (!(flags & SQLITE_OPEN_MAIN_DB))
        return SQLITE_CANTOPEN;
    *(paged_file *)file = (paged_file){{&METHODS}, count_pages()};
    if (granted)
        *granted = flags;
    return SQLITE_OK;
}

/* SQLite asks about journals, and there are none. */
static int find_file(sqlite3_vfs *vfs, const char *name, int flags, int *exists)
{
    *exists = false;
    return SQLITE_OK;
}

static int delete_file(sqlite3_vfs *vfs, const char *name, int syncs)
{
    return SQLITE_OK;
}

static int full_path(sqlite3_vfs *vfs, const char *name, int size, char *path)
{
    snprintf(path, (size_t)size, "%s", name);
    return SQLITE_OK;
}

/* The clock and random numbers are those of SQLite's own file system. */
void tr_vfs_register(void)
{
    static sqlite3_vfs vfs;
    if (vfs.zName)
        return;
    vfs = *sqlite3_vfs_find(NULL);
    vfs.zName = "records";
    vfs.szOsFile = sizeof(paged_file);
    vfs.xOpen = open_file;
    vfs.xDelete = delete_file;
    vfs.xAccess = find_file;
    vfs.xFullPathname = full_path;
    sqlite3_vfs_register(&vfs, true);
}
