/* The files that come with the program, found from where the program itself is. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* The folder that holds lib/, scenes/ and examples/. The caller frees it. NULL on failure. */
char *tr_find_home(tr_error *err);

/* Where the importer is, or should be. The caller frees it. */
char *tr_find_importer(void);

/* A folder that `make web` builds, such as `live`, if it has that file; else NULL. The caller frees it. */
char *tr_find_web_part(const char *name, const char *file);

/* The web viewer's folder, which the caller frees; or NULL if that was not built. */
char *tr_find_web_viewer(void);

/* A file, else a bundled scene or example. The caller frees it. NULL on failure. */
char *tr_find_script(const char *home, const char *name, tr_error *err);

/* Appends the names of the scripts in one of home's folders, with a space before each. */
void tr_list_bundled(const char *home, const char *folder, tr_buffer *names);

/* A folder of ours in the user's XDG data folder, made if need be. The caller frees it. NULL on failure. */
char *tr_data_folder(const char *name, tr_error *err);
