/* Uncaught errors. */
#pragma once

#include "script/run.h"

/* Prints the interpreter's error as `file:line: message`, and halts the stage if faults do that. */
void tr_report_fault(tr_script *script, int code, tr_origin origin);

/* For trouble that no run caused: it is put at the line where the command is written. */
void tr_report_at(const tr_script *script, Tcl_Obj *command, const char *message);
