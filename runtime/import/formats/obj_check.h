/* Finding slips of the hand in OBJ and MTL files, where Assimp would drop a line or guess at it without a word. */
#pragma once

#include "import/job.h"

bool tr_check_obj(tr_import_job *job, const char *text);
bool tr_check_mtl(tr_import_job *job, const char *text);
