/* Finds the program's own files, and the user's data folder. */
#include "platform/linux/home.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static char *own_folder(void)
{
    char *program = realpath("/proc/self/exe", NULL), *folder = tr_folder_of(program ? program : ".");
    free(program);
    return folder;
}

char *tr_find_importer(void)
{
    char *folder = own_folder(), *path = tr_format("%s/troupe-import", folder);
    if (!tr_is_file(path)) {
        free(path);
        path = tr_format("%s/../libexec/troupe/troupe-import", folder);
    }
    free(folder);
    return path;
}

char *tr_find_web_part(const char *name, const char *file)
{
    /* Beside the program in a build folder; installed. */
    static const char *const places[] = {"", "../share/troupe/"};
    char *folder = own_folder(), *found = NULL;
    for (size_t i = 0; i < TR_COUNT(places) && !found; i++) {
        char *mark = tr_format("%s/%s%s/%s", folder, places[i], name, file);
        found = tr_is_file(mark) ? tr_folder_of(mark) : NULL;
        free(mark);
    }
    free(folder);
    return found;
}

char *tr_find_web_viewer(void)
{
    return tr_find_web_part("web", "viewer.wasm");
}

char *tr_find_home(tr_error *err)
{
    /* Installed; in a checkout's build/; in a folder within that. */
    static const char *const places[] = {"../share/troupe", "..", "../.."};
    char *folder = own_folder(), *home = NULL;
    for (size_t i = 0; i < TR_COUNT(places) && !home; i++) {
        char *place = tr_format("%s/%s", folder, places[i]), *mark = tr_format("%s/lib/init.tcl", place);
        home = tr_is_file(mark) ? realpath(place, NULL) : NULL;
        free(place);
        free(mark);
    }
    if (!home)
        tr_error_set(err, TR_FILE,
                     "cannot find Troupe's own files, which belong in \"%s/%s\"; install it with `make install`",
                     folder, places[0]);
    free(folder);
    return home;
}

void tr_list_bundled(const char *home, const char *folder, tr_buffer *names)
{
    char *path = tr_format("%s/%s", home, folder);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (tr_ends_with_any_case(entries[i]->d_name, ".tcl"))
            tr_buffer_print(names, " %.*s", (int)strlen(entries[i]->d_name) - 4, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    free(path);
}

char *tr_find_script(const char *home, const char *name, tr_error *err)
{
    struct stat status;
    bool exists = stat(name, &status) == 0;
    const char *cause = strerror(exists ? EISDIR : errno);
    if (exists && !S_ISDIR(status.st_mode))
        return tr_copy_text(name);
    static const char *const folders[] = {"scenes", "examples"};
    bool is_bare = !strpbrk(name, "/.");
    for (size_t i = 0; is_bare && i < TR_COUNT(folders); i++) {
        char *path = tr_format("%s/%s/%s.tcl", home, folders[i], name);
        if (tr_is_file(path))
            return path;
        free(path);
    }
    tr_error_set(err, TR_FILE, "cannot read \"%s\": %s%s", name, cause,
                 is_bare ? "; nor is it one that `troupe help scenes` lists" : "");
    return NULL;
}

char *tr_data_folder(const char *name, tr_error *err)
{
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    bool has_data = data && data[0] == '/';
    if (!has_data && !(home && home[0])) {
        tr_error_set(err, TR_FILE, "there is no data folder; set HOME or XDG_DATA_HOME");
        return NULL;
    }
    char *path =
        has_data ? tr_format("%s/troupe/%s/", data, name) : tr_format("%s/.local/share/troupe/%s/", home, name);
    int failure = 0;
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        failure = mkdir(path, 0700) == 0 || errno == EEXIST ? 0 : errno;
        *slash = slash[1] ? '/' : '\0';
    }
    if (!failure)
        return path;
    tr_error_set(err, TR_FILE, "cannot make the folder \"%s\": %s", path, strerror(failure));
    free(path);
    return NULL;
}
