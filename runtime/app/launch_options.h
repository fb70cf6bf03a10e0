/* What the user asked for when starting Troupe, and the files that this leads to. cli/ fills the options in. */
#pragma once

#include "replay/recorder.h"
#include "script/script.h"

enum { TR_EXIT_FAULT = 1, TR_EXIT_USAGE = 2 };

enum { TR_MOST_ALLOWED_FETCHES = 32, TR_MOST_INCLUDES = 256 };

typedef enum { TR_QUALITY_AUTO, TR_QUALITY_LOW, TR_QUALITY_HIGH, TR_QUALITY_BEST } tr_quality_choice;

/* Numbers that were not given are negative; texts, NULL. */
typedef struct {
    const char *subject; /* the word that is no flag */
    const char *output;
    const char *data, *listen, *certificate, *key, *name, *bot;
    const char *record, *replay, *camera;
    const char *allowed_fetches[TR_MOST_ALLOWED_FETCHES + 1]; /* ends with NULL */
    const char *includes[TR_MOST_INCLUDES + 1];               /* ends with NULL */
    const char *storage;
    double count;
    bool live, open, trust, new_invitation, shell;
    double frames, duration, fps, from;
    int width, height;
    uint64_t seed;
    bool has_seed;
    tr_quality_choice quality;
    bool headless, draw, transparent, markdown, man, completion, json;
    bool files_are_the_users; /* the script is ours, so its folder is no place to look for them */
    char *const *arguments;
    int argument_count;
} tr_launch_options;

/* Where the script, the folder lib/ and the importer are. */
typedef struct {
    char *script, *library, *importer;
} tr_script_paths;

/* `script` is a file or a bundled scene's name. Free the paths whether or not it succeeds. */
bool tr_script_paths_find(tr_script_paths *paths, const char *script, tr_error *err);
void tr_script_paths_free(tr_script_paths *paths);

/* The result borrows from both arguments, and is for a script that is neither live nor hosted. */
tr_script_options tr_launch_script_options(const tr_script_paths *paths, const tr_launch_options *options);

/* Leaves `recorder` NULL unless `--record` was given. */
bool tr_open_requested_recorder(const tr_script_paths *paths, const tr_launch_options *options, tr_play_mode mode,
                                tr_recorder **recorder, tr_error *err);

/* Prints the error, and returns the status. */
int tr_complain(const tr_error *err, int status);
