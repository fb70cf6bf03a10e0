#include "app/launch_options.h"

#include "app/importer_loader.h"
#include "platform/linux/home.h"

bool tr_launch_find(tr_launch_options *launch_options, const char *script, tr_error *err)
{
    char *home = tr_find_home(err);
    *launch_options = (tr_launch_options){.importer = tr_find_importer()};
    if (!home)
        return false;
    launch_options->path = tr_find_script(home, script, err);
    launch_options->library = tr_format("%s/lib", home);
    free(home);
    return launch_options->path != NULL;
}

void tr_launch_free(tr_launch_options *launch_options)
{
    free(launch_options->path);
    free(launch_options->library);
    free(launch_options->importer);
}

tr_script_options tr_launch_script_options(const tr_launch_options *launch_options, const tr_options *options)
{
    return (tr_script_options){.path = launch_options->path,
                               .folder = options->files_are_the_users ? "." : NULL,
                               .library = launch_options->library,
                               .loader = tr_importer_loader(launch_options->importer),
                               .arguments = options->arguments,
                               .argument_count = options->argument_count,
                               .seed = options->seed,
                               .allowed_fetches = options->allowed_fetches};
}

bool tr_launch_record(const tr_launch_options *launch_options, const tr_options *options, tr_play_mode mode,
                      tr_recorder **recorder, tr_error *err)
{
    tr_recorded_run run = {mode, launch_options->path, options->seed, options->arguments, options->argument_count};
    *recorder = options->record ? tr_recorder_open(options->record, &run, err) : NULL;
    return *recorder || !options->record;
}
