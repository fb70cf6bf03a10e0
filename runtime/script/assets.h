/* The models, images, sounds and grids that a script loads. Each is loaded once, and shared by all that use it. */
#pragma once

#include "asset/model.h"
#include "script/state.h"

/* The path of the sample that a bare file name stands for, if the script has no such file of its own; else a copy of
 * the name. The caller frees it. */
char *tr_sample_or_own(const tr_script *script, const char *name);

/* `name` is a URL, or a file to look for beside the script, in the working folder and among the samples. The results
 * are borrowed until the next load. NULL on failure; or, with `assets.pending` set, while the run is to pause and ask
 * again. */
tr_model *tr_script_load_asset(tr_script *script, const char *name, tr_error *err);
tr_image *tr_script_load_image(tr_script *script, const char *name, tr_error *err);
tr_elevation *tr_script_load_elevation(tr_script *script, const char *name, tr_error *err);
tr_sound *tr_script_load_sound(tr_script *script, const char *name, tr_error *err);

/* The outlines of a TeX string, borrowed and pending as above. A mistake in it is a TR_VALUE error that points at it.
 */
tr_outline *tr_script_load_formula(tr_script *script, const char *tex, tr_error *err);

/* The bytes at a URL, borrowed and pending as above. Each call asks for them again. */
const tr_blob *tr_script_download(tr_script *script, const char *url, tr_error *err);

/* The text as it is said in that language, borrowed and pending as above. It succeeds with no sound if the loader has
 * none for it, but can `speak`. */
bool tr_script_load_speech(tr_script *script, const char *language, const char *text, tr_sound **sound, tr_error *err);

void tr_assets_free(tr_script *script);
