#include "app/launch_options.h"

#include "platform/linux/home.h"

bool tr_playbill_find(tr_playbill *playbill, const char *script, tr_error *err)
{
    char *home = tr_find_home(err);
    *playbill = (tr_playbill){.importer = tr_find_importer()};
    if (!home)
        return false;
    playbill->path = tr_find_script(home, script, err);
    playbill->library = tr_format("%s/lib", home);
    free(home);
    return playbill->path != NULL;
}

void tr_playbill_free(tr_playbill *playbill)
{
    free(playbill->path);
    free(playbill->library);
    free(playbill->importer);
}

tr_script_options tr_playbill_options(const tr_playbill *playbill, const tr_options *options)
{
    return (tr_script_options){.path = playbill->path,
                               .folder = options->files_are_the_users ? "." : NULL,
                               .library = playbill->library,
                               .importer = playbill->importer,
                               .arguments = options->arguments,
                               .argument_count = options->argument_count,
                               .seed = options->seed,
                               .allowed_fetches = options->allowed_fetches};
}

bool tr_playbill_record(const tr_playbill *playbill, const tr_options *options, tr_play_mode mode,
                        tr_recorder **recorder, tr_error *err)
{
    tr_recorded_run run = {mode, playbill->path, options->seed, options->arguments, options->argument_count};
    *recorder = options->record ? tr_recorder_open(options->record, &run, err) : NULL;
    return *recorder || !options->record;
}
