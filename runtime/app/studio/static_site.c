/* `troupe studio -o DIR`. */
#include "app/film/export_folder.h"
#include "app/studio/studio.h"
#include "base/file.h"

#include <dirent.h>

/* What tells a studio from an exported film or a live page. */
#define MARK "studio.js"

enum { LARGEST_PART = 256 << 20 };

static bool check_earlier(const tr_export_folder *folder, tr_error *err)
{
    TR_EACH (name, folder->earlier)
        if (strcmp(*name, MARK) == 0)
            return true;
    return !folder->earlier.count ||
           tr_fail(err, TR_FILE, "\"%s\" holds an export, which the studio would replace; choose another folder",
                   folder->path);
}

static bool copy(const char *site, const char *name, tr_export_folder *folder, tr_error *err)
{
    char *path = tr_format("%s/%s", site, name);
    tr_buffer bytes = {0};
    bool ok = tr_read_file(path, LARGEST_PART, &bytes, err) &&
              tr_export_folder_add(folder, name, bytes.items, bytes.count, err);
    free(bytes.items);
    free(path);
    return ok;
}

static int is_part(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* The service worker goes last, since a browser that finds a new one fetches all that it lists. */
static int by_turn(const struct dirent **a, const struct dirent **b)
{
    int order = (strcmp((*a)->d_name, "service_worker.js") == 0) - (strcmp((*b)->d_name, "service_worker.js") == 0);
    return order ? order : strcmp((*a)->d_name, (*b)->d_name);
}

static bool copy_all(const char *site, tr_export_folder *folder, tr_error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(site, &entries, is_part, by_turn);
    bool ok = count >= 0 || tr_fail(err, TR_FILE, "cannot read the folder \"%s\": %s", site, strerror(errno));
    for (int i = 0; i < count; i++) {
        ok = ok && copy(site, entries[i]->d_name, folder, err);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool tr_write_studio(const char *site, const char *path, tr_error *err)
{
    tr_export_folder folder;
    bool ok = tr_export_folder_open(&folder, path, err) && check_earlier(&folder, err) &&
              copy_all(site, &folder, err) && tr_export_folder_commit(&folder, err);
    tr_export_folder_close(&folder);
    return ok;
}
