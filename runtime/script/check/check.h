/* Finds a script's mistakes by reading it. */
#pragma once

#include "base/text.h"
#include "script/script.h"

/* For a script that is open and has not begun, and that must not begin afterwards. Appends a line
 * `file:line: message` for each mistake in it or in the files that it sources. */
void tr_script_check(tr_script *script, tr_buffer *report);
