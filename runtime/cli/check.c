/* `troupe check`: reports a script's mistakes without running it. */
#include "script/check/check.h"

#include "cli/options.h"
#include "platform/linux/home.h"

#include <stdio.h>

static bool check_file(const char *home, const char *path, tr_buffer *report, tr_error *err)
{
    char *library = tr_format("%s/lib", home);
    tr_stage *stage = tr_stage_create(path);
    tr_script *script = tr_script_open(stage, &(tr_script_options){.path = path, .library = library}, err);
    bool is_open = script != NULL;
    if (is_open)
        tr_script_check(script, report);
    tr_script_close(script);
    tr_stage_destroy(stage);
    tr_script_shut_down();
    free(library);
    return is_open;
}

int tr_check_subcommand(const tr_launch_options *options)
{
    tr_error err;
    tr_buffer report = {0};
    char *home = tr_find_home(&err), *path = home ? tr_find_script(home, options->subject, &err) : NULL;
    bool checked = path && check_file(home, path, &report, &err);
    if (report.count)
        fputs(report.items, stdout);
    free(report.items);
    free(path);
    free(home);
    if (!checked)
        return tr_complain(&err, TR_EXIT_FAULT);
    return report.count ? TR_EXIT_FAULT : 0;
}
