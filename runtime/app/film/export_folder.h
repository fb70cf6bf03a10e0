/* The folder of an export, which may also hold its user's own files. Ours are written to a temporary folder and moved
 * in at the end, and a list of them is kept there, so that the next export knows what it may replace. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct {
    char *path, *temporary; /* absolute, since a script may change the working folder */
    bool is_new;
    tr_texts earlier, added;
} tr_export_folder;

/* Makes it if need be. Close it either way. */
bool tr_export_folder_open(tr_export_folder *folder, const char *path, tr_error *err);

/* Fails if that name is taken by a file that no export wrote. */
bool tr_export_folder_check(const tr_export_folder *folder, const char *name, tr_error *err);
bool tr_export_folder_add(tr_export_folder *folder, const char *name, const void *bytes, size_t size, tr_error *err);

/* Moves the files in, in the order of their adding, and removes what is left of the earlier export. */
bool tr_export_folder_commit(tr_export_folder *folder, tr_error *err);

/* Whether the list in the file's folder says that an export wrote it. */
bool tr_export_wrote(const char *path);

/* Without a commit, it leaves all as it was. */
void tr_export_folder_close(tr_export_folder *folder);
