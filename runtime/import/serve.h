/* An importer's life: it cooks one file, speaking asset/import_protocol.h on its standard input and output. */
#pragma once

#include "import/job.h"

typedef tr_model *tr_importer(const char *name, tr_bytes file, tr_import_source source, tr_error *err);

/* `prepare` is as for tr_confine_after. It returns only to give an exit status. */
int tr_serve_import(void (*prepare)(void), tr_importer *import);
