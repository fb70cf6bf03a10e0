/* The command line. One table of subcommands and one of flags drive both parsing and help. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { TR_EXIT_FAULT = 1, TR_EXIT_USAGE = 2 };

/* A subcommand returns this, in place of a status, to have its usage printed. */
enum { TR_SHOW_USAGE = -1 };

enum { TR_MOST_ALLOWED_FETCHES = 32 };

typedef enum { TR_QUALITY_AUTO, TR_QUALITY_LOW, TR_QUALITY_HIGH } tr_quality_choice;

/* Numbers that were not given are negative; texts, NULL. */
typedef struct {
    const char *subject; /* the word that is no flag */
    const char *output;
    const char *data, *listen, *certificate, *key, *name, *bot;
    const char *record, *replay, *camera;
    const char *allowed_fetches[TR_MOST_ALLOWED_FETCHES + 1]; /* ends with NULL */
    double count;
    bool open, trust, new_invitation, shell;
    double frames, duration, fps;
    int width, height;
    uint64_t seed;
    bool has_seed;
    tr_quality_choice quality;
    bool headless, draw, markdown, man, completion, json;
    bool files_are_the_users; /* the script is ours, so its folder is no place to look for them */
    char *const *arguments;
    int argument_count;
} tr_options;

typedef struct {
    const char *name, *usage;
    const char *subject; /* what must follow, or NULL if nothing must */
    const char *flags;   /* with a space before and after each */
    int (*run)(const tr_options *options);
    const char *help;
} tr_subcommand;

typedef struct {
    const char *name, *value; /* `value` is NULL for a switch */
    bool (*read)(tr_options *options, const char *value, tr_error *err);
    size_t field; /* in tr_options: a switch's, or with no `read` a text's */
    const char *help;
} tr_flag;

/* Both end with a row that has no name. */
extern const tr_subcommand TR_SUBCOMMANDS[];
extern const tr_flag TR_FLAGS[];

bool tr_subcommand_takes(const tr_subcommand *subcommand, const tr_flag *flag);

/* `words` are those after the subcommand. */
bool tr_options_parse(tr_options *options, const tr_subcommand *subcommand, char *const *words, int count,
                      tr_error *err);

/* Prints the error, and returns the status. */
int tr_complain(const tr_error *err, int status);

int tr_run_subcommand(const tr_options *options);
int tr_shell_subcommand(const tr_options *options);
int tr_render_subcommand(const tr_options *options);
int tr_export_subcommand(const tr_options *options);
int tr_view_subcommand(const tr_options *options);
int tr_info_subcommand(const tr_options *options);
int tr_check_subcommand(const tr_options *options);
int tr_new_subcommand(const tr_options *options);
int tr_help_subcommand(const tr_options *options);
int tr_host_subcommand(const tr_options *options);
int tr_join_subcommand(const tr_options *options);
int tr_backup_subcommand(const tr_options *options);

/* The two ways of joining. Each returns the process's exit status. */
int tr_visit_in_window(const tr_options *options);
int tr_visit_as_bots(const tr_options *options);
