/* The lines of a recording. The format is permanent, and docs/replay.md describes it. */
#pragma once

#include "base/text.h"
#include "stage/input_event.h"

#define TR_RECORDING_MARK "troupe-recording"
enum { TR_RECORDING_VERSION = 1, TR_LARGEST_RECORDING_MB = 1024 };

/* With its line end. */
void tr_input_event_write(const tr_input_event *event, tr_buffer *out);

/* `line` has no line end, and is trusted in nothing. It is unquoted in place, and the input event borrows from it. */
bool tr_input_event_read(char *line, tr_input_event *event, tr_error *err);

/* What tells one text of a script from another; 0 if it cannot be read. */
uint32_t tr_script_fingerprint(const char *path);
