/* Reads a file on disk, or only recalls its digest if it is large and has not changed. */
#pragma once

#include "load/cache.h"

/* The error gives the cause alone. */
bool tr_read_local_file(tr_cache *cache, const char *path, tr_need need, tr_content *content, tr_error *err);
