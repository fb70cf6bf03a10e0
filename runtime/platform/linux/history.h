/* The lines typed at any prompt, kept from one time to the next. Failing to keep them is no error. */
#pragma once

#include "base/text.h"

/* The latest, oldest first. */
void tr_history_read(tr_texts *lines);
void tr_history_add(const char *line);
