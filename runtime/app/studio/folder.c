/* Lists, reads and changes the served folder's files. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for renameat2 */
#include "app/studio/folder.h"

#include "app/studio/text_form.h"
#include "base/encoding.h"
#include "base/file.h"
#include "base/json.h"
#include "load/content.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define TRASH ".troupe-trash"

enum { MOST_STUDIO_FILES = 5000, LONGEST_STUDIO_PATH = 1024, LARGEST_DIGESTED_SCRIPT = 1 << 20 };

/* Paths */

/* Why the path is refused by its text alone, or NULL. */
static const char *fault_in_name(const char *path)
{
    size_t length = strlen(path);
    if (!length || path[0] == '/' || path[length - 1] == '/' || strstr(path, "//"))
        return "it is not the name of a file in the folder";
    if (path[0] == '.' || strstr(path, "/."))
        return "names that start with a dot are left alone";
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)path[i] < ' ')
            return "it has a control character in its name";
    return tr_is_utf8(path, length) ? NULL : "its name is not UTF-8";
}

static const char *fault_in_place(const char *root, const char *real)
{
    size_t length = strlen(root);
    if (!real || strncmp(real, root, length) != 0 || real[length] != '/')
        return "it is a link that leads out of the folder";
    return fault_in_name(real + length + 1);
}

static const char *fault_in_file(const char *real)
{
    struct stat status;
    if (stat(real, &status) == 0 && !S_ISREG(status.st_mode))
        return "it is not a plain file";
    return tr_ends_with_any_case(real, ".world") || tr_is_database(real)
               ? "it is a database, such as a world's data file"
               : NULL;
}

/* One name at a time, so that no link on the way leads out, even to come back. */
static const char *follow(const char *root, const char *path, char **real)
{
    const char *fault = NULL;
    *real = tr_copy_text(root);
    while (*path && !fault) {
        size_t length = strcspn(path, "/");
        char *next = tr_format("%s/%.*s", *real, (int)length, path);
        struct stat status;
        free(*real);
        *real = lstat(next, &status) == 0 ? realpath(next, NULL) : tr_copy_text(next);
        free(next);
        fault = fault_in_place(root, *real);
        path += length + (path[length] == '/');
    }
    return fault;
}

char *tr_folder_resolve(const char *root, const char *path, tr_error *err)
{
    if (strlen(path) > LONGEST_STUDIO_PATH) {
        tr_error_set(err, TR_LIMIT, "a file's path can be at most %d bytes long", LONGEST_STUDIO_PATH);
        return NULL;
    }
    char *real = NULL;
    const char *fault = fault_in_name(path);
    fault = fault ? fault : follow(root, path, &real);
    fault = fault ? fault : fault_in_file(real);
    if (!fault)
        return real;
    tr_error_set(err, TR_FILE, "the studio cannot use \"%.300s\": %s", path, fault);
    free(real);
    return NULL;
}

/* Versions */

/* The version that the file will have once it is called `name`. A script's goes by its bytes: that notices an edit
 * which keeps its size and time, and ignores a mere `touch`. */
static tr_file_version version_at(const char *real, const char *name)
{
    tr_file_version version = {0};
    uint64_t stamp = tr_file_stamp(real);
    tr_buffer bytes = {0};
    tr_error ignored;
    if (stamp && tr_ends_with_any_case(name, ".tcl") && tr_read_file(real, LARGEST_DIGESTED_SCRIPT, &bytes, &ignored))
        snprintf(version.text, sizeof version.text, "%.32s", tr_digest_of(bytes.items, bytes.count).text);
    else if (stamp)
        snprintf(version.text, sizeof version.text, "%jx", (uintmax_t)stamp);
    free(bytes.items);
    return version;
}

static tr_file_version version_of(const char *real)
{
    return version_at(real, real);
}

static tr_folder_outcome check_version(const char *real, const char *path, const char *expected, tr_error *err)
{
    if (strcmp(version_of(real).text, expected) == 0)
        return TR_FOLDER_DONE;
    tr_error_set(err, TR_FILE, "\"%.300s\" %s", path,
                 expected[0] ? "was changed outside the studio" : "exists already");
    return TR_FOLDER_CONFLICT;
}

static tr_folder_outcome fail_to(const char *action, const char *path, tr_error *err)
{
    int fault = errno;
    tr_error_set(err, TR_FILE, "cannot %s \"%.300s\": %s", action, path, strerror(fault));
    if (fault == ENOSPC || fault == EDQUOT || fault == EFBIG)
        return TR_FOLDER_FULL;
    return fault == ENOENT ? TR_FOLDER_MISSING : fault == EEXIST ? TR_FOLDER_CONFLICT : TR_FOLDER_REFUSED;
}

/* Listing */

typedef struct {
    const char *root;
    tr_buffer *json;
    size_t count; /* of files and folders */
} listing;

static void list_file(listing *list, const char *path)
{
    tr_error ignored;
    char *real = tr_folder_resolve(list->root, path, &ignored);
    struct stat status;
    if (real && stat(real, &status) == 0) {
        tr_json_open(list->json, NULL, '{');
        tr_json_put_text(list->json, "path", path);
        tr_json_put_text(list->json, "version", version_of(real).text);
        tr_json_put_number(list->json, "size", (double)status.st_size);
        tr_json_close(list->json, '}');
    }
    free(real);
}

static int is_shown(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* Links to folders are not followed, since they may lead round in a circle. False if it cannot be read. */
static bool list_folder(listing *list, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_shown, alphasort);
    for (int i = 0; i < count; i++) {
        char *full = tr_format("%s/%s", folder, entries[i]->d_name);
        struct stat status;
        if (++list->count <= MOST_STUDIO_FILES && lstat(full, &status) == 0) {
            if (S_ISDIR(status.st_mode))
                list_folder(list, full);
            else
                list_file(list, full + strlen(list->root) + 1);
        }
        free(full);
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

tr_folder_outcome tr_folder_list(const char *root, tr_buffer *json, tr_error *err)
{
    listing list = {root, json};
    tr_json_open(json, "files", '[');
    if (!list_folder(&list, root))
        return fail_to("read the folder", root, err);
    tr_json_close(json, ']');
    if (list.count <= MOST_STUDIO_FILES)
        return TR_FOLDER_DONE;
    tr_error_set(err, TR_LIMIT, "\"%.300s\" holds more than %d files and folders; give the studio a folder of its own",
                 root, MOST_STUDIO_FILES);
    return TR_FOLDER_REFUSED;
}

/* Reading */

static bool is_text(const char *path)
{
    static const char *const endings[] = {".tcl", ".txt", ".csv", ".tsv", ".json", ".md", ".srt", ".vtt"};
    for (size_t i = 0; i < TR_COUNT(endings); i++)
        if (tr_ends_with_any_case(path, endings[i]))
            return true;
    return false;
}

static void decode(tr_buffer *bytes)
{
    tr_buffer text = {0};
    if (tr_decode_text(bytes->items, bytes->count, &text)) {
        bytes->count = 0;
        tr_buffer_append(bytes, text.items, text.count);
    }
    free(text.items);
}

tr_folder_outcome tr_folder_read(const char *root, const char *path, tr_buffer *bytes, tr_file_version *version,
                                 tr_error *err)
{
    char *real = tr_folder_resolve(root, path, err);
    if (!real)
        return TR_FOLDER_REFUSED;
    /* The version first: if an edit comes between the two, the next save is then a conflict, and undoes nothing. */
    *version = version_of(real);
    tr_folder_outcome outcome = TR_FOLDER_DONE;
    if (access(real, R_OK) != 0)
        outcome = fail_to("read", path, err);
    else if (!tr_read_file(real, TR_LARGEST_STUDIO_FILE, bytes, err))
        outcome = TR_FOLDER_REFUSED;
    else if (is_text(path))
        decode(bytes);
    free(real);
    return outcome;
}

/* Changing */

/* Unlike tr_make_folders_for, with the permissions that the user's other folders get. */
static void make_folders(const char *root, char *real)
{
    for (char *slash = real + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(real, 0777);
        *slash = '/';
    }
}

/* All the way to the disk, so that a power cut leaves the old file or the new one. */
static bool fill(const tr_new_file *file, const tr_buffer *bytes)
{
    int descriptor = fileno(file->stream);
    struct stat old;
    if (stat(file->path, &old) == 0) {
        bool has_group =
            fchown(descriptor, old.st_uid, old.st_gid) == 0 || fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
        fchmod(descriptor, old.st_mode & (has_group ? 0777 : 0707)); /* some file systems have no modes */
    }
    return fwrite(bytes->items, 1, bytes->count, file->stream) == bytes->count && fflush(file->stream) == 0 &&
           fsync(descriptor) == 0;
}

static tr_folder_outcome replace(const char *real, const char *path, const tr_buffer *bytes, tr_file_version *version,
                                 tr_error *err)
{
    tr_new_file file;
    if (!tr_new_file_open(&file, real, err))
        return fail_to("save", path, err);
    /* The version is checked last, since writing takes time in which another program may save. */
    tr_folder_outcome outcome =
        fill(&file, bytes) ? check_version(real, path, version->text, err) : fail_to("save", path, err);
    if (outcome != TR_FOLDER_DONE) {
        tr_new_file_discard(&file);
        return outcome;
    }
    *version = version_at(file.scratch_path, real);
    return tr_new_file_commit(&file, err) ? TR_FOLDER_DONE : TR_FOLDER_REFUSED;
}

tr_folder_outcome tr_folder_write(const char *root, const char *path, const char *bytes, size_t size,
                                  tr_file_version *version, tr_error *err)
{
    char *real = tr_folder_resolve(root, path, err);
    if (!real)
        return TR_FOLDER_REFUSED;
    tr_buffer old = {0}, formed = {0};
    tr_error ignored;
    if (is_text(path) && !tr_read_file(real, TR_LARGEST_STUDIO_FILE, &old, &ignored))
        old.count = 0;
    tr_encode_text_like(&old, bytes, size, &formed);
    tr_folder_outcome outcome = check_version(real, path, version->text, err);
    if (outcome == TR_FOLDER_DONE) {
        make_folders(root, real);
        outcome = replace(real, path, &formed, version, err);
    }
    free(old.items);
    free(formed.items);
    free(real);
    return outcome;
}

/* A link is moved itself, and not what it leads to. */
static tr_folder_outcome move(const char *root, const char *path, char *to, const char *action, tr_error *err)
{
    char *from = tr_format("%s/%s", root, path);
    bool ok = access(from, F_OK) == 0;
    if (ok) {
        make_folders(root, to);
        /* Some file systems lack the flag. The callers have looked already. */
        ok = renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0 ||
             (errno == EINVAL && rename(from, to) == 0);
    }
    tr_folder_outcome outcome = ok ? TR_FOLDER_DONE : fail_to(action, path, err);
    free(from);
    return outcome;
}

tr_folder_outcome tr_folder_rename(const char *root, const char *from, const char *to, tr_error *err)
{
    char *real_from = tr_folder_resolve(root, from, err),
         *real_to = real_from ? tr_folder_resolve(root, to, err) : NULL;
    tr_folder_outcome outcome = real_to ? check_version(real_to, to, "", err) : TR_FOLDER_REFUSED;
    if (outcome == TR_FOLDER_DONE)
        outcome = move(root, from, real_to, "rename", err);
    free(real_from);
    free(real_to);
    return outcome;
}

static tr_folder_outcome move_to_trash(const char *root, const char *path, tr_error *err)
{
    const char *slash = strrchr(path, '/');
    char *trash = tr_format("%s/" TRASH, root), *wanted = tr_format("%s/%s", trash, slash ? slash + 1 : path);
    struct stat status;
    char *unused = lstat(wanted, &status) == 0 ? tr_unused_path_beside(wanted, "again") : tr_copy_text(wanted);
    tr_folder_outcome outcome = TR_FOLDER_REFUSED;
    if (lstat(trash, &status) == 0 && !S_ISDIR(status.st_mode))
        tr_error_set(err, TR_FILE, "cannot delete \"%.300s\": " TRASH ", where it would be kept, is not a folder",
                     path);
    else
        outcome = move(root, path, unused, "delete", err);
    free(trash);
    free(wanted);
    free(unused);
    return outcome;
}

tr_folder_outcome tr_folder_remove(const char *root, const char *path, const char *version, tr_error *err)
{
    char *real = tr_folder_resolve(root, path, err);
    tr_folder_outcome outcome = real ? check_version(real, path, version, err) : TR_FOLDER_REFUSED;
    free(real);
    return outcome == TR_FOLDER_DONE ? move_to_trash(root, path, err) : outcome;
}
