/* The models, images, sounds and grids that a script loads. Each is loaded once, and shared by all that use it. */
#pragma once

#include "asset/model.h"
#include "script/state.h"

/* `name` is a URL, or a file to look for beside the script and then in the working folder. The results are borrowed
 * until the next load. NULL on failure; or, with `assets.pending` set, while the run is to pause and ask again. */
tr_model *tr_script_load_asset(tr_script *script, const char *name, tr_error *err);
tr_image *tr_script_load_image(tr_script *script, const char *name, tr_error *err);
tr_elevation *tr_script_load_elevation(tr_script *script, const char *name, tr_error *err);
tr_sound *tr_script_load_sound(tr_script *script, const char *name, tr_error *err);

void tr_assets_free(tr_script *script);
