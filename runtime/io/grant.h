/* Which files a model on disk may name: those in the tree of its folder's parent. */
#pragma once

#include "base/error.h"

/* The real path that `name` means to a model in `folder`, itself a real path, whatever the case of its letters.
 * The caller frees it. NULL if it is refused, with a reason that is empty if it simply is not there. No answer tells
 * what exists outside the tree. */
char *tr_grant_side_file(const char *folder, const char *name, tr_error *err);
