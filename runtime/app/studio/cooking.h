/* Cooks the served folder's models, pictures and sounds for the studio. Saves go on while a large one loads. */
#pragma once

#include "load/load.h"

enum { TR_STUDIO_LOADS = 4 };

/* Set `root`, which is the folder's real path, and `importer`; the rest starts zeroed. */
typedef struct {
    const char *root, *importer;
    struct tr_studio_load {
        tr_load *load; /* NULL if the place is free */
        char *real, *folder;
        uint64_t stamp;
        bool as_terrain;
        double asked_at;
    } loads[TR_STUDIO_LOADS];
} tr_studio_cooking;

/* Starts or goes on with cooking the file, from what lies in the folder of `script`, which may be a stranger's. On
 * success `cooked` stays empty until it has ended: ask again. */
bool tr_studio_cook(tr_studio_cooking *cooking, const char *script, const char *path, bool as_terrain,
                    tr_buffer *cooked, tr_error *err);

void tr_studio_cooking_free(tr_studio_cooking *cooking);
