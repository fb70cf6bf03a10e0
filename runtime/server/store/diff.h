/* Finding what is different between two texts. */
#pragma once

#include "base/rope.h"

/* Adds splices that turn the old text into the new, where both begin at `start` of a longer one. They are short if the
 * texts differ in few places, though not always the shortest. */
void tr_diff(const char *old, size_t old_size, const char *now, size_t size, size_t start, tr_splices *splices);
