#include "cli/options.h"
#include "server/store/store.h"

#include <signal.h>

int tr_backup_subcommand(const tr_options *options)
{
    tr_error err;
    if (!options->output) {
        tr_error_set(&err, TR_USAGE, "backup needs somewhere to write, such as -o copy.world");
        return tr_complain(&err, TR_SHOW_USAGE);
    }
    signal(SIGXFSZ, SIG_IGN);
    return tr_store_back_up(options->subject, options->output, &err) ? 0 : tr_complain(&err, TR_EXIT_FAULT);
}
