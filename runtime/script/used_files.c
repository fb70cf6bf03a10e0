/* Notes the files that a script reads, and finds which have been saved since. */
#include "script/used_files.h"

#include "base/file.h"
#include "base/table.h"
#include "base/text.h"

#include <string.h>

typedef struct tr_used_file {
    char *name, *full_path; /* `full_path` holds even if the script changes folder */
    uint64_t stamp;
} used_file;

static char *full_path_of(const char *name)
{
    char *here = *name == '/' ? NULL : realpath(".", NULL);
    char *path = here ? tr_format("%s/%s", here, name) : tr_copy_text(name);
    free(here);
    return path;
}

/* NULL if there is no room for another. */
static used_file *find_or_add(tr_used_files *files, const char *name)
{
    TR_EACH (file, *files)
        if (strcmp(file->name, name) == 0)
            return file;
    if (files->count == TR_MOST_USED_FILES)
        return NULL;
    TR_PUSH(*files, (used_file){tr_copy_text(name), full_path_of(name)});
    return &files->items[files->count - 1];
}

/* False if it is missing. */
static bool note(tr_used_files *files, const char *name)
{
    used_file *file = find_or_add(files, name);
    if (file)
        file->stamp = tr_file_stamp(file->full_path);
    return !file || file->stamp != 0;
}

void tr_used_files_note_as(tr_used_files *files, const char *path, uint64_t stamp)
{
    used_file *file = files ? find_or_add(files, path) : NULL;
    if (file)
        file->stamp = stamp;
}

void tr_used_files_note(tr_used_files *files, const char *path, const char *folder)
{
    if (!files || note(files, path))
        return;
    if (folder && *path != '/') {
        char *beside = tr_format("%s/%s", folder, path);
        tr_used_files_note(files, beside, NULL);
        free(beside);
    }
    /* A model's name may go on after a #, to something inside the file. */
    const char *inside = strrchr(path, '#');
    if (inside) {
        char *whole = tr_copy(path, (size_t)(inside - path));
        note(files, whole);
        free(whole);
    }
}

uint64_t tr_used_files_changes(const tr_used_files *files)
{
    uint64_t changes = 0;
    TR_EACH (file, *files) {
        uint64_t stamp = tr_file_stamp(file->full_path);
        if (stamp != file->stamp)
            changes = tr_hash_number(changes + stamp) | 1;
    }
    return changes;
}

void tr_used_files_accept(tr_used_files *files)
{
    TR_EACH (file, *files)
        file->stamp = tr_file_stamp(file->full_path);
}

void tr_used_files_destroy(tr_used_files *files)
{
    if (!files)
        return;
    TR_EACH (file, *files) {
        free(file->name);
        free(file->full_path);
    }
    free(files->items);
    free(files);
}
