/* Uncaught errors. */
#pragma once

#include "script/run.h"

/* Prints the interpreter's error as `file:line: message`, and halts the stage if faults do that. */
void tr_report_fault(tr_script *script, int code, tr_origin origin);
