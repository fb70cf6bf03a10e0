/* The command line. One table of subcommands and one of flags drive both parsing and help. */
#pragma once

#include "app/launch_options.h"

/* A subcommand returns this, in place of a status, to have its usage printed. */
enum { TR_SHOW_USAGE = -1 };

typedef struct {
    const char *name, *usage;
    const char *subject; /* what must follow, or NULL if nothing must */
    const char *flags;   /* with a space before and after each */
    int (*run)(const tr_launch_options *options);
    const char *help;
} tr_subcommand;

typedef struct {
    const char *name, *value; /* `value` is NULL for a switch */
    bool (*read)(tr_launch_options *options, const char *value, tr_error *err);
    size_t field; /* in tr_launch_options: a switch's, or with no `read` a text's */
    const char *help;
} tr_flag;

/* Both end with a row that has no name. */
extern const tr_subcommand TR_SUBCOMMANDS[];
extern const tr_flag TR_FLAGS[];

bool tr_subcommand_takes(const tr_subcommand *subcommand, const tr_flag *flag);

/* `words` are those after the subcommand. */
bool tr_options_parse(tr_launch_options *options, const tr_subcommand *subcommand, char *const *words, int count,
                      tr_error *err);

int tr_run_subcommand(const tr_launch_options *options);
int tr_shell_subcommand(const tr_launch_options *options);
int tr_render_subcommand(const tr_launch_options *options);
int tr_export_subcommand(const tr_launch_options *options);
int tr_studio_subcommand(const tr_launch_options *options);
int tr_view_subcommand(const tr_launch_options *options);
int tr_info_subcommand(const tr_launch_options *options);
int tr_device_subcommand(const tr_launch_options *options);
int tr_check_subcommand(const tr_launch_options *options);
int tr_new_subcommand(const tr_launch_options *options);
int tr_help_subcommand(const tr_launch_options *options);
int tr_host_subcommand(const tr_launch_options *options);
int tr_join_subcommand(const tr_launch_options *options);
int tr_backup_subcommand(const tr_launch_options *options);
