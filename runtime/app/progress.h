/* A line on the terminal while a load is slow. */
#pragma once

#include "stage/stage.h"

/* Zeroed is ready. */
typedef struct {
    double began; /* 0 between loads */
    bool shown;
} tr_progress;

/* Call now and then while waiting, and with no download at the end. Returns whether the load has become slow. */
bool tr_progress_update(tr_progress *progress, const char *location, const tr_download_progress *download);
