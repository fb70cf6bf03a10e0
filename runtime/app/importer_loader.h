/* A script's loader on a desktop or server: load/ fetches each file, and the importer process converts it. */
#pragma once

#include "script/loader.h"

/* `importer` is the path of the program troupe-import, and must outlive the loader. */
tr_loader tr_importer_loader(const char *importer);
