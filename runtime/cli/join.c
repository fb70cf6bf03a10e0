#include "base/text.h"
#include "cli/options.h"

int tr_join_subcommand(const tr_options *options)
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
