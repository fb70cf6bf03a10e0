/* `troupe studio`. `site` is the folder that `make web` built it into. */
#pragma once

#include "base/error.h"

/* Serves the studio, for the files of `folder`, until it is interrupted. `listen` may be NULL. */
bool tr_serve_studio(const char *site, const char *folder, const char *listen, tr_error *err);

/* Copies the studio into the folder `path`, where it replaces an earlier copy and nothing else. */
bool tr_write_studio(const char *site, const char *path, tr_error *err);
