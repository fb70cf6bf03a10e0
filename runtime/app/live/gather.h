/* Finds a piece's files: by running its script, by the names in its text, and by `--include`. */
#pragma once

#include "app/launch_options.h"
#include "app/live/piece.h"

/* For a piece that has just been opened. It reports its own errors, and returns an exit status. Once in a process,
 * since it shuts Tcl down. */
int tr_gather(tr_piece *piece, const tr_launch_options *options);
