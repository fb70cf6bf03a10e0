/* Replaces an export's files without touching the user's own. */
#include "app/film/export_folder.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIST_NAME ".troupe-export"

enum { LARGEST_LIST = 16 << 20 };

static bool fail_to_write(const char *path, tr_error *err)
{
    return tr_fail(err, TR_FILE, "cannot write \"%s\": %s", path, strerror(errno));
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void sort(tr_texts *names)
{
    if (names->count)
        qsort(names->items, names->count, sizeof(char *), by_name);
}

static bool has(const tr_texts *sorted, const char *name)
{
    return sorted->count && bsearch(&name, sorted->items, sorted->count, sizeof(char *), by_name);
}

static bool read_list(tr_export_folder *folder, tr_error *err)
{
    char *path = tr_format("%s/" LIST_NAME, folder->path), *rest = NULL;
    tr_buffer list = {0};
    bool ok = !tr_is_file(path) || tr_read_file(path, LARGEST_LIST, &list, err);
    char *name = list.count ? strtok_r(list.items, "\r\n", &rest) : NULL;
    for (; name; name = strtok_r(NULL, "\r\n", &rest))
        if (name[0] != '.' && !strchr(name, '/'))
            TR_PUSH(folder->earlier, tr_copy_text(name));
    sort(&folder->earlier);
    free(list.items);
    free(path);
    return ok;
}

bool tr_export_wrote(const char *path)
{
    tr_export_folder folder = {tr_folder_of(path)};
    const char *slash = strrchr(path, '/');
    bool wrote = read_list(&folder, &(tr_error){0}) && has(&folder.earlier, slash ? slash + 1 : path);
    tr_export_folder_close(&folder);
    return wrote;
}

bool tr_export_folder_open(tr_export_folder *folder, const char *path, tr_error *err)
{
    *folder = (tr_export_folder){.is_new = mkdir(path, 0777) == 0};
    if (!folder->is_new && errno != EEXIST)
        return fail_to_write(path, err);
    folder->path = realpath(path, NULL);
    if (!folder->path)
        return fail_to_write(path, err);
    folder->temporary = tr_format("%s/.troupe-XXXXXX", folder->path);
    if (mkdtemp(folder->temporary))
        return read_list(folder, err);
    fail_to_write(path, err);
    tr_replace_text(&folder->temporary, NULL);
    return false;
}

bool tr_export_folder_check(const tr_export_folder *folder, const char *name, tr_error *err)
{
    char *path = tr_format("%s/%s", folder->path, name);
    struct stat status;
    bool is_free = lstat(path, &status) != 0 || (S_ISREG(status.st_mode) && has(&folder->earlier, name));
    if (!is_free)
        tr_error_set(err, TR_FILE, "\"%s\" is in the way, and no export wrote it; move it, or choose another folder",
                     path);
    free(path);
    return is_free;
}

static bool write_temporary(const tr_export_folder *folder, const char *name, const void *bytes, size_t size,
                            tr_error *err)
{
    char *path = tr_format("%s/%s", folder->temporary, name);
    FILE *stream = fopen(path, "wb");
    bool ok = stream && (!size || fwrite(bytes, 1, size, stream) == size);
    ok = (stream && fclose(stream) == 0 && ok) || fail_to_write(folder->path, err);
    if (!ok)
        unlink(path);
    free(path);
    return ok;
}

bool tr_export_folder_add(tr_export_folder *folder, const char *name, const void *bytes, size_t size, tr_error *err)
{
    if (!tr_export_folder_check(folder, name, err) || !write_temporary(folder, name, bytes, size, err))
        return false;
    TR_PUSH(folder->added, tr_copy_text(name));
    return true;
}

static void remove_from(const char *folder, const char *name)
{
    char *path = tr_format("%s/%s", folder, name);
    unlink(path);
    free(path);
}

static bool move_in(const tr_export_folder *folder, const char *name, tr_error *err)
{
    char *from = tr_format("%s/%s", folder->temporary, name), *to = tr_format("%s/%s", folder->path, name);
    bool ok = rename(from, to) == 0 || fail_to_write(to, err);
    free(from);
    free(to);
    return ok;
}

static bool write_list(const tr_export_folder *folder, bool with_earlier, tr_error *err)
{
    tr_buffer list = {0};
    TR_EACH (name, folder->added)
        tr_buffer_print(&list, "%s\n", *name);
    for (size_t i = 0; with_earlier && i < folder->earlier.count; i++)
        tr_buffer_print(&list, "%s\n", folder->earlier.items[i]);
    bool ok = write_temporary(folder, LIST_NAME, list.items, list.count, err) && move_in(folder, LIST_NAME, err);
    free(list.items);
    return ok;
}

bool tr_export_folder_commit(tr_export_folder *folder, tr_error *err)
{
    TR_EACH (name, folder->added)
        if (!tr_export_folder_check(folder, *name, err))
            return false;
    /* Both exports' files are listed while both are there, so that after a crash the next still knows them all. */
    if (!write_list(folder, true, err))
        return false;
    TR_EACH (name, folder->added)
        if (!move_in(folder, *name, err))
            return false;
    sort(&folder->added);
    TR_EACH (name, folder->earlier)
        if (!has(&folder->added, *name))
            remove_from(folder->path, *name);
    folder->is_new = false;
    return write_list(folder, false, err);
}

void tr_export_folder_close(tr_export_folder *folder)
{
    if (folder->temporary) {
        TR_EACH (name, folder->added)
            remove_from(folder->temporary, *name);
        remove_from(folder->temporary, LIST_NAME);
        rmdir(folder->temporary);
    }
    if (folder->is_new && folder->path)
        rmdir(folder->path);
    tr_texts_free(&folder->earlier);
    tr_texts_free(&folder->added);
    free(folder->path);
    free(folder->temporary);
}
