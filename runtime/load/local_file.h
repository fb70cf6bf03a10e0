/* Reads a file on disk, or only recalls its digest if it is large and has not changed. */
#pragma once

#include "load/cache.h"

/* Different after each save; 0 if there is no such file. */
uint64_t tr_file_stamp(const char *path);

/* The error gives the cause alone. */
bool tr_read_local_file(tr_cache *cache, const char *path, tr_need need, tr_content *content, tr_error *err);
