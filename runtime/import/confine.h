/* The importer parses files from anyone, so it first gives up all that it does not need. */
#pragma once

#include "base/error.h"

/* Afterwards the process can compute, allocate and use its three standard streams, and nothing else. */
bool tr_confine(tr_error *err);

/* As tr_confine, but first calls `prepare`, which may be NULL. Files that it opens stay readable. */
bool tr_confine_after(void (*prepare)(void), tr_error *err);
