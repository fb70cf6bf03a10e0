/* A piece: a script with all that it needs in a browser, where its folder is /movie. */
#pragma once

#include "app/live/words.h"
#include "base/blob.h"
#include "base/error.h"
#include "script/file_observer.h"

#include <glib.h>

typedef enum { TR_PIECE_FILE, TR_PIECE_ASSET, TR_PIECE_TERRAIN, TR_PIECE_KIND_COUNT } tr_piece_kind;

typedef struct {
    tr_piece_kind kind;
    char *location; /* in the page: a URL, a formula, or an absolute path */
    char *label;    /* what its author would call it */
    tr_blob *bytes; /* cooked, unless it is a TR_PIECE_FILE */
} tr_piece_entry;

/* A folder or file of this machine, and where the page has it. */
typedef struct {
    char *path, *location;
} tr_piece_mount;

typedef struct {
    char *folder, *script, *samples, *first_folder; /* absolute; the last is the working folder at the start */
    const char *importer;
    char *title;
    tr_texts arguments; /* as the page gives them */
    TR_ARRAY(tr_piece_mount) mounts;
    TR_ARRAY(tr_piece_entry) entries; /* starting with the script */
    GHashTable *kinds;                /* of each location, a bit for each kind of entry that it has */
    size_t size;
    tr_script_words words; /* of all its scripts */
    tr_texts scripts;      /* their texts, which the words point into */
    GHashTable *formulas;  /* the set of TeX that the script has asked for */
    tr_texts room_files;   /* their paths */
    tr_texts written;      /* real paths of the script's own output */
    tr_texts notes;        /* for the author, on what was left out */
    bool is_overfull, needs_mathjax;
} tr_piece;

/* Where Tcl looks for time zones, here and in the page. */
#define TR_ZONES_FOLDER "/usr/share/zoneinfo"

/* Starts with the script alone. `importer` is borrowed. Free it either way. */
bool tr_piece_open(tr_piece *piece, const char *script, const char *library, const char *importer, tr_error *err);
void tr_piece_free(tr_piece *piece);

/* Lets files from Tcl's own library be added, to the page's smaller copy of that. */
void tr_piece_mount_tcl_library(tr_piece *piece, const char *library);

/* An argument that is the absolute path of a file is changed, so that the page does not tell where that was. */
void tr_piece_add_argument(tr_piece *piece, const char *argument);

/* Adds a regular file or a URL in the form that this use needs, unless it is there already. It fails for a private
 * file, and the error then starts with the file's label. */
bool tr_piece_add(tr_piece *piece, tr_file_use use, const char *path, tr_error *err);

/* Adds an asset that comes from no file, unless it is there already. */
void tr_piece_add_cooked(tr_piece *piece, const char *location, const char *label, const tr_buffer *bytes);

/* In any form. */
bool tr_piece_has(const tr_piece *piece, const char *path);

/* Whether the file, with links followed, is in the script's folder or among the samples. */
bool tr_piece_owns(const tr_piece *piece, const char *path);

/* Borrowed from `path`: it without the script's folder, or a sample's name. */
const char *tr_piece_label(const tr_piece *piece, const char *path);

bool tr_is_listed(const tr_texts *texts, const char *text);

/* Takes the text, and keeps it unless it has the same already. */
void tr_piece_note(tr_piece *piece, char *text);

/* False only if nothing in it can need rigid bodies, or the database that keeps builds and earthworks. */
bool tr_piece_needs_full_player(const tr_piece *piece);
