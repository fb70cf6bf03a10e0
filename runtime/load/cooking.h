/* Troupe's side of the talk with the importer; see asset/import_protocol.h. */
#pragma once

#include "load/source.h"

/* Gives cooked bytes that nothing has checked yet, and two cache notes for each side file asked for: its name, and
 * its outcome. The main file's bytes are dropped once sent. The caller frees both buffers, even on failure. */
bool tr_run_importer(tr_load_source *source, tr_buffer *cooked, tr_buffer *side_files, tr_error *err);

/* Whether asking for that side file now would tell the importer just what it was told then. */
bool tr_side_file_is_unchanged(tr_load_source *source, const char *name, const char *outcome);
