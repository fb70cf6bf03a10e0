/* What the command line says about running a script, with the files that it takes found. */
#pragma once

#include "cli/options.h"
#include "replay/recorder.h"
#include "script/script.h"

typedef struct {
    char *path, *library, *importer;
} tr_playbill;

/* Free it either way. */
bool tr_playbill_find(tr_playbill *playbill, const char *script, tr_error *err);
void tr_playbill_free(tr_playbill *playbill);

/* Borrows from both. It is neither live nor hosted. */
tr_script_options tr_playbill_options(const tr_playbill *playbill, const tr_options *options);

/* Leaves `recorder` NULL unless `--record` was given. */
bool tr_playbill_record(const tr_playbill *playbill, const tr_options *options, tr_play_mode mode,
                        tr_recorder **recorder, tr_error *err);
