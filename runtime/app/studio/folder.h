/* The files of the folder that the studio serves. `root` is its real path, and every other path is relative to that.
 * Nothing here touches what lies outside it, a hidden file or a world's data file. */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum { TR_LARGEST_STUDIO_FILE = 64 << 20 };

/* Changes whenever the file does. Empty for a file that is not there. */
typedef struct {
    char text[33];
} tr_file_version;

/* Each is the HTTP status that reports it. With any but the first, the error says why. */
typedef enum {
    TR_FOLDER_DONE = 200,
    TR_FOLDER_REFUSED = 403,
    TR_FOLDER_MISSING = 404,
    TR_FOLDER_CONFLICT = 409,
    TR_FOLDER_FULL = 507,
} tr_folder_outcome;

/* The real path of a file that may be touched, whether or not it exists. The caller frees it. NULL if it is refused. */
char *tr_folder_resolve(const char *root, const char *path, tr_error *err);

/* Adds `files` to an open JSON object: an array of each file's `path`, `version` and `size`. */
tr_folder_outcome tr_folder_list(const char *root, tr_buffer *json, tr_error *err);

/* A text file comes as UTF-8 with \n line ends. */
tr_folder_outcome tr_folder_read(const char *root, const char *path, tr_buffer *bytes, tr_file_version *version,
                                 tr_error *err);

/* Replaces the file atomically, if it is at `version`, which then becomes the new one. A NUL follows the bytes. */
tr_folder_outcome tr_folder_write(const char *root, const char *path, const char *bytes, size_t size,
                                  tr_file_version *version, tr_error *err);

/* It replaces no file. */
tr_folder_outcome tr_folder_rename(const char *root, const char *from, const char *to, tr_error *err);

/* Moves the file into the folder's .troupe-trash/, if it is at that version. */
tr_folder_outcome tr_folder_remove(const char *root, const char *path, const char *version, tr_error *err);
