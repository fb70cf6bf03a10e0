/* Which files a model on disk may name: those in the tree of its folder's parent. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* The real path that `name` means to a model in `folder`, itself a real path, whatever the case of its letters.
 * The caller frees it. NULL if it is refused, with a reason that is empty if it simply is not there. No answer tells
 * what exists outside the tree. */
char *tr_grant_side_file(const char *folder, const char *name, tr_error *err);

/* Whether the path, links followed, is in the tree of one of those folders. If it does not exist, the nearest folder
 * above it that does decides, so that no answer tells what exists outside them. */
bool tr_is_in_folders(const char *path, const tr_texts *folders);

/* What `name` means in `folder`, going by the text alone. The caller frees it. */
char *tr_folder_path(const char *folder, const char *name);
