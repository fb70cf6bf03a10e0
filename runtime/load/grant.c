/* Resolves a side file's path one folder at a time, so that it cannot leave the allowed tree. */
#include "load/grant.h"

#include "base/file.h"

#include <dirent.h>
#include <glib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* Paths here have no slash at the end, so the root of the file system is the empty text. */

static void go_up(tr_buffer *path)
{
    while (path->count && path->items[--path->count] != '/')
        continue;
    path->items[path->count] = '\0';
}

/* By the text alone: following `..` on disk would show which folders exist on the way. */
static void follow(tr_buffer *path, const char *name)
{
    tr_buffer_append(path, "", 0);
    for (name += strspn(name, "/"); *name; name += strspn(name, "/")) {
        size_t length = strcspn(name, "/");
        if (length == 2 && tr_starts_with(name, ".."))
            go_up(path);
        else if (length != 1 || name[0] != '.')
            tr_buffer_print(path, "/%.*s", (int)length, name);
        name += length;
    }
}

static bool is_within(const char *path, const tr_buffer *tree, int compare(const char *, const char *, size_t))
{
    return compare(path, tree->items, tree->count) == 0 && (path[tree->count] == '/' || !path[tree->count]);
}

static char *refuse_as_outside(tr_error *err)
{
    tr_error_set(err, TR_FILE, "it lies outside the folder that holds the model's folder");
    return NULL;
}

/* One spelling for all cases, and for an accent whether it is a character of its own, as on a Mac, or not.
 * Free it with g_free. */
static char *folded(const char *name)
{
    char *parted =
        g_str_is_ascii(name) || !g_utf8_validate(name, -1, NULL) ? NULL : g_utf8_normalize(name, -1, G_NORMALIZE_NFD);
    char *result = parted ? g_utf8_casefold(parted, -1) : g_ascii_strdown(name, -1);
    g_free(parted);
    return result;
}

static bool folds_to(const char *name, const char *wanted)
{
    char *own = folded(name);
    bool same = strcmp(own, wanted) == 0;
    g_free(own);
    return same;
}

/* Of several that differ only in spelling, always the same one. */
static char *find_in_any_case(const char *folder, const char *name)
{
    DIR *listing = opendir(folder[0] ? folder : "/");
    if (!listing)
        return NULL;
    char *best = NULL, *wanted = folded(name);
    for (struct dirent *item = readdir(listing); item; item = readdir(listing))
        if (folds_to(item->d_name, wanted) && (!best || strcmp(item->d_name, best) < 0)) {
            free(best);
            best = tr_copy_text(item->d_name);
        }
    closedir(listing);
    g_free(wanted);
    char *path = best ? tr_format("%s/%s", folder, best) : NULL;
    free(best);
    return path;
}

static char *find_child(const char *folder, const char *name)
{
    char *path = tr_format("%s/%s", folder, name);
    struct stat status;
    if (lstat(path, &status) == 0)
        return path;
    free(path);
    return find_in_any_case(folder, name);
}

static char *step_into(const tr_buffer *tree, const char *folder, const char *name, tr_error *err)
{
    char *child = find_child(folder, name);
    if (!child) {
        *err = (tr_error){.code = TR_FILE};
        return NULL;
    }
    char *real = realpath(child, NULL);
    free(child);
    if (real && is_within(real, tree, strncmp))
        return real;
    free(real);
    return refuse_as_outside(err); /* a broken link too, or it would tell that its target is missing */
}

static char *walk(const tr_buffer *tree, char *steps, tr_error *err)
{
    char *path = tr_copy_text(tree->items), *rest;
    for (char *name = strtok_r(steps, "/", &rest); name && path; name = strtok_r(NULL, "/", &rest)) {
        char *next = step_into(tree, path, name, err);
        free(path);
        path = next;
    }
    return path;
}

char *tr_grant_side_file(const char *folder, const char *name, tr_error *err)
{
    tr_buffer tree = {0}, wanted = {0};
    follow(&tree, folder);
    go_up(&tree);
    follow(&wanted, name[0] == '/' ? "" : folder);
    follow(&wanted, name);
    char *path = is_within(wanted.items, &tree, strncasecmp) ? walk(&tree, wanted.items + tree.count, err)
                                                             : refuse_as_outside(err);
    free(tree.items);
    free(wanted.items);
    return path;
}

/* NULL at a broken link, which might lead anywhere. */
static char *nearest_real_path(const char *path)
{
    char *rest = tr_copy_text(path), *real;
    struct stat status;
    while (!(real = realpath(rest, NULL)) && lstat(rest, &status) != 0) {
        char *folder = tr_folder_of(rest);
        bool at_top = strcmp(folder, rest) == 0;
        free(rest);
        rest = folder;
        if (at_top)
            break;
    }
    free(rest);
    return real;
}

static bool is_in_folder(const char *real_path, const char *folder)
{
    char *real = realpath(folder, NULL);
    tr_buffer tree = {0};
    follow(&tree, real ? real : "");
    bool inside = real && is_within(real_path, &tree, strncmp);
    free(tree.items);
    free(real);
    return inside;
}

bool tr_is_in_folders(const char *path, const tr_texts *folders)
{
    char *real = nearest_real_path(path);
    bool inside = false;
    TR_EACH (folder, *folders)
        inside = inside || (real && is_in_folder(real, *folder));
    free(real);
    return inside;
}

char *tr_folder_path(const char *folder, const char *name)
{
    tr_buffer path = {0};
    follow(&path, name[0] == '/' ? "" : folder);
    follow(&path, name);
    return path.items;
}
