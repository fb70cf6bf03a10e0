/* What the word being typed at a prompt could be. */
#pragma once

#include "base/text.h"
#include "script/script.h"

/* `typed` is the command up to the caret. Appends, in order, the words that could replace its end, and returns where
 * that starts. They are commands, options, choices, events, objects or variables, as suits the place. */
size_t tr_complete(tr_script *script, const char *typed, tr_texts *words);
