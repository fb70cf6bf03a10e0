/* The subcommands that only check their options, and leave the work to app/ or the store. */
#include "app/loops.h"
#include "base/text.h"
#include "cli/options.h"
#include "platform/linux/home.h"
#include "server/store/store.h"

#include <signal.h>

static int fail_usage(const char *message)
{
    tr_error err;
    tr_error_set(&err, TR_USAGE, "%s", message);
    return tr_complain(&err, TR_SHOW_USAGE);
}

int tr_run_subcommand(const tr_launch_options *options)
{
    return options->draw && !options->headless ? fail_usage("--draw goes with --headless") : tr_run_movie(options);
}

int tr_shell_subcommand(const tr_launch_options *options)
{
    tr_error err;
    char *home = tr_find_home(&err);
    if (!home)
        return tr_complain(&err, TR_EXIT_FAULT);
    char *blank = tr_format("%s/lib/blank.tcl", home);
    tr_launch_options prompted = *options;
    prompted.shell = true;
    prompted.subject = options->subject ? options->subject : blank;
    prompted.files_are_the_users = !options->subject;
    int status = tr_run_subcommand(&prompted);
    free(blank);
    free(home);
    return status;
}

int tr_render_subcommand(const tr_launch_options *options)
{
    tr_output_name name = {0};
    tr_error err;
    if (!tr_parse_output_name(options->output, &name, &err))
        return tr_complain(&err, TR_SHOW_USAGE);
    if (options->transparent && name.film && !name.film->has_alpha) {
        tr_error_set(&err, TR_USAGE, "--transparent: a %s has no alpha channel; write a .webm or .png instead",
                     name.film->extension);
        return tr_complain(&err, TR_SHOW_USAGE);
    }
    return tr_render_movie(options, &name);
}

int tr_export_subcommand(const tr_launch_options *options)
{
    if (!options->output || !options->output[0])
        return fail_usage("export needs a folder to write: -o DIR");
    if (!options->live && (options->includes[0] || options->storage))
        return fail_usage("--include and --storage go with --live");
    if (options->live && (options->data || options->replay || options->trust))
        return fail_usage("--data, --replay and --trust do not go with --live: a live page starts with no data");
    return options->live ? tr_export_live(options) : tr_export_movie(options);
}

/* The viewer is an ordinary script, lib/view.tcl. */
int tr_view_subcommand(const tr_launch_options *options)
{
    tr_error err;
    char *home = tr_find_home(&err);
    if (!home)
        return tr_complain(&err, TR_EXIT_FAULT);
    char *script = tr_format("%s/lib/view.tcl", home), *arguments[] = {tr_copy_text(options->subject)};
    tr_launch_options viewing = *options;
    viewing.subject = script;
    viewing.arguments = arguments;
    viewing.argument_count = 1;
    viewing.files_are_the_users = true;
    int status = options->output ? tr_render_subcommand(&viewing) : tr_run_subcommand(&viewing);
    free(arguments[0]);
    free(script);
    free(home);
    return status;
}

int tr_host_subcommand(const tr_launch_options *options)
{
    if (!options->certificate != !options->key)
        return fail_usage("--tls-cert and --tls-key go together");
    return tr_host_world(options);
}

int tr_join_subcommand(const tr_launch_options *options)
{
    tr_error err;
    if (!tr_is_url(options->subject))
        tr_error_set(&err, TR_USAGE,
                     "join needs the link that the host printed, which starts with http:// or https://, not \"%.200s\"",
                     options->subject);
    else if (!options->bot && (options->count > 0 || options->argument_count))
        tr_error_set(&err, TR_USAGE, "--count and a script's arguments go with --bot");
    else
        return options->bot ? tr_visit_as_bots(options) : tr_visit_in_window(options);
    return tr_complain(&err, TR_SHOW_USAGE);
}

int tr_backup_subcommand(const tr_launch_options *options)
{
    tr_error err;
    if (!options->output)
        return fail_usage("backup needs somewhere to write, such as -o copy.world");
    signal(SIGXFSZ, SIG_IGN);
    return tr_store_back_up(options->subject, options->output, &err) ? 0 : tr_complain(&err, TR_EXIT_FAULT);
}
