/* What the command line says about running a script, with the files that it takes found. */
#pragma once

#include "cli/options.h"
#include "replay/recorder.h"
#include "script/script.h"

typedef struct {
    char *path, *library, *importer;
} tr_launch_options;

/* Free it either way. */
bool tr_launch_find(tr_launch_options *launch_options, const char *script, tr_error *err);
void tr_launch_free(tr_launch_options *launch_options);

/* Borrows from both. It is neither live nor hosted. */
tr_script_options tr_launch_script_options(const tr_launch_options *launch_options, const tr_options *options);

/* Leaves `recorder` NULL unless `--record` was given. */
bool tr_launch_record(const tr_launch_options *launch_options, const tr_options *options, tr_play_mode mode,
                      tr_recorder **recorder, tr_error *err);
