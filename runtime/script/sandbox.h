/* A restricted script runs in a safe interpreter. Its parent interpreter runs lib/sandbox.tcl and nothing else. */
#pragma once

#include "script/state.h"

/* After the script's folder is known. It sets `script->interp`, with Tcl's library loaded. */
bool tr_sandbox_open(tr_script *script, const tr_script_options *options, tr_error *err);
void tr_sandbox_free(tr_script *script);

static inline bool tr_is_restricted(const tr_script *script)
{
    return script->sandbox.parent != NULL;
}

/* Only the studio restricts a script that it does not host, and limits the time of its runs. */
static inline bool tr_is_in_studio(const tr_script *script)
{
    return tr_is_restricted(script) && !script->is_hosted && script->watchdog.allowance > 0;
}

/* Where to find a file that the script names, as tr_resolve_path does; NULL if it may not read it. The caller frees
 * it. */
char *tr_readable_path(const tr_script *script, const char *path, tr_error *err);

/* For what a restricted script may not do at all. It is false. */
bool tr_refuse(const tr_script *script, tr_error *err, const char *what);
