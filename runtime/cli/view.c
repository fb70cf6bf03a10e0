/* The viewer is an ordinary script, lib/view.tcl. */
#include "cli/options.h"
#include "platform/linux/home.h"

int tr_view_subcommand(const tr_options *options)
{
    tr_error err;
    char *home = tr_find_home(&err);
    if (!home)
        return tr_complain(&err, TR_EXIT_FAULT);
    char *script = tr_format("%s/lib/view.tcl", home), *arguments[] = {tr_copy_text(options->subject)};
    tr_options viewing = *options;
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
