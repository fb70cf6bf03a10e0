/* Reading files whole, and replacing them safely. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>

/* Appends the file, unless it is longer than `limit` bytes. */
bool tr_read_file(const char *path, size_t limit, tr_buffer *bytes, tr_error *err);

/* A file being written beside its destination, which keeps what it had until the new one is whole. */
typedef struct {
    FILE *stream;
    char *path, *scratch_path;
} tr_new_file;

/* On success, end with exactly one of tr_new_file_commit and tr_new_file_discard. */
bool tr_new_file_open(tr_new_file *file, const char *path, tr_error *err);
bool tr_new_file_commit(tr_new_file *file, tr_error *err);
void tr_new_file_discard(tr_new_file *file);

/* Tries to open a new file for that path, and leaves nothing behind. */
bool tr_check_writable(const char *path, tr_error *err);

bool tr_is_file(const char *path);

/* Whether the path, which has no links in it, is an SQLite database such as a world's data file, or its side file. */
bool tr_is_database(const char *real);

/* Different after each save; 0 if there is no such file. */
uint64_t tr_file_stamp(const char *path);

/* The folder that holds `path`, "." if it names none. The caller frees it. */
char *tr_folder_of(const char *path);

/* Makes the folders that lead to the file, private to the user. A failure shows when the file is opened. */
void tr_make_folders_for(char *path);

/* The stem and the ending, with a number between them if that is taken. The caller frees it. */
char *tr_unused_path(const char *stem, const char *ending);

/* An unused path with a word before the extension: `a.rec` and `old` give `a.old.rec`, then `a.old2.rec`. */
char *tr_unused_path_beside(const char *path, const char *word);

/* Troupe's folder for caches, by the XDG Base Directory Specification. It may not exist yet. The caller frees it. NULL
 * if the user has no home. */
char *tr_cache_folder(void);
