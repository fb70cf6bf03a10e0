/* Watches which files a script uses as it runs, so that they can be published with it. */
#pragma once

#include "base/text.h"
#include "script/script.h"

typedef enum {
    TR_USE_SOURCE, /* as a script, in whichever encoding it was saved */
    TR_USE_READ,
    TR_USE_WRITE,
    TR_USE_ROOMS,
    TR_USE_ASSET,
    TR_USE_TERRAIN,
    TR_USE_DOWNLOAD, /* a URL whose bytes are read as they are */
} tr_file_use;

/* The owner sets the first two fields. */
typedef struct {
    void *context;
    /* Called just before the use. `location` is a URL, a formula, or a path as the system will be given it, which may
     * not exist. Tcl's own library is left out. */
    void (*on_use)(void *context, tr_file_use use, const char *location);
    tr_script *script;
    tr_loader loader; /* the script's own */
} tr_file_observer;

/* For a script that is open, has not begun and is not restricted. The observer must outlive it. */
void tr_script_observe_files(tr_script *script, tr_file_observer *observer);

/* Appends the text of the script and of each file that it has sourced, with a newline after each. */
void tr_script_append_sources(tr_script *script, tr_buffer *text);

/* Appends its outlines, cooked. False if it cannot be set. */
bool tr_script_cook_formula(tr_script *script, const char *tex, tr_buffer *bytes);

/* A copy of a top-level variable's value, for the caller to free; NULL if it has none. */
char *tr_script_variable(tr_script *script, const char *name);
