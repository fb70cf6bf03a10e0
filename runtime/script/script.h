/* A Tcl script directing a stage. */
#pragma once

#include "stage/stage.h"

typedef struct tr_script tr_script;

typedef struct {
    const char *path;
    const char *library; /* the folder lib/ */
    char *const *arguments;
    int argument_count;
    uint64_t seed;
    bool faults_halt; /* else a fault ends only the run that it is in */
} tr_script_options;

/* Reads the script and becomes the stage's director, without running anything. NULL on failure. */
tr_script *tr_script_open(tr_stage *stage, const tr_script_options *options, tr_error *err);

/* Runs the top level until it first waits or ends. Faults go to standard error, here and later. */
void tr_script_begin(tr_script *script);
void tr_script_close(tr_script *script);

/* Once, before the process ends: closes the files that scripts left open. */
void tr_script_shut_down(void);
