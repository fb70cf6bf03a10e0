/* Turns the launch options into paths, a script's options and a recorder. */
#include "app/launch_options.h"

#include "app/importer_loader.h"
#include "platform/linux/home.h"

#include <stdio.h>

bool tr_script_paths_find(tr_script_paths *paths, const char *script, tr_error *err)
{
    char *home = tr_find_home(err);
    *paths = (tr_script_paths){.importer = tr_find_importer()};
    if (!home)
        return false;
    paths->script = tr_find_script(home, script, err);
    paths->library = tr_format("%s/lib", home);
    free(home);
    return paths->script != NULL;
}

void tr_script_paths_free(tr_script_paths *paths)
{
    free(paths->script);
    free(paths->library);
    free(paths->importer);
}

tr_script_options tr_launch_script_options(const tr_script_paths *paths, const tr_launch_options *options)
{
    return (tr_script_options){.path = paths->script,
                               .folder = options->files_are_the_users ? "." : NULL,
                               .library = paths->library,
                               .loader = tr_importer_loader(paths->importer),
                               .arguments = options->arguments,
                               .argument_count = options->argument_count,
                               .seed = options->seed,
                               .allowed_fetches = options->allowed_fetches};
}

bool tr_open_requested_recorder(const tr_script_paths *paths, const tr_launch_options *options, tr_play_mode mode,
                                tr_recorder **recorder, tr_error *err)
{
    tr_recorded_run run = {mode, paths->script, options->seed, options->arguments, options->argument_count};
    *recorder = options->record ? tr_recorder_open(options->record, &run, err) : NULL;
    return *recorder || !options->record;
}

int tr_complain(const tr_error *err, int status)
{
    fprintf(stderr, "troupe: %s\n", err->message);
    return status;
}
