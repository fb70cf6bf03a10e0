/* The value of SetStage's -environment. */
#pragma once

#include "script/binding/command.h"

/* A word with a dot or a slash in it is a panorama's file, which this does not look for. Any other must be a name. */
bool tr_environment_of(tr_call *call, Tcl_Obj *word, tr_environment *environment);
