/* `troupe studio`. */
#include "app/studio/studio.h"
#include "cli/options.h"
#include "platform/linux/home.h"

int tr_studio_subcommand(const tr_launch_options *options)
{
    tr_error err;
    if (options->output && (options->subject || options->listen)) {
        tr_error_set(&err, TR_USAGE,
                     "-o writes a studio that keeps its projects in the browser, so it takes no folder to serve and no "
                     "--listen");
        return tr_complain(&err, TR_SHOW_USAGE);
    }
    char *site = tr_find_web_part("studio", "index.html");
    bool ok = site || tr_fail(&err, TR_FILE, "this Troupe was built without its studio; `make web` adds it");
    if (ok && options->output)
        ok = tr_write_studio(site, options->output, &err);
    else if (ok)
        ok = tr_serve_studio(site, options->subject ? options->subject : ".", options->listen, &err);
    free(site);
    return ok ? 0 : tr_complain(&err, err.code == TR_USAGE ? TR_SHOW_USAGE : TR_EXIT_FAULT);
}
