/* Adapts load/ to the interface of script/loader.h. */
#include "app/importer_loader.h"

#include "load/load.h"
#include "load/tex_helper.h"

static void *start(const void *importer, const tr_loader_request *request)
{
    if (tr_starts_with(request->location, TR_FORMULA_SCHEME)) {
        if (!*request->kept)
            *request->kept = tr_tex_helper_create();
        return tr_load_start_with(request->location + strlen(TR_FORMULA_SCHEME),
                                  &(tr_load_options){.importer = importer, .tex = *request->kept});
    }
    return tr_load_start_with(request->location, &(tr_load_options){.importer = importer,
                                                                    .as_bytes = request->as_bytes,
                                                                    .guarded = request->is_restricted,
                                                                    .allowed = request->allowed,
                                                                    .folders = request->folders,
                                                                    .as_terrain = request->as_terrain});
}

static bool wait_for(void *load, double seconds)
{
    return tr_load_wait(load, seconds);
}

static tr_download_progress progress_of(void *load)
{
    tr_download_progress progress;
    tr_load_progress(load, &progress.received, &progress.expected);
    return progress;
}

static void note_side_file(void *used, const char *path, uint64_t stamp)
{
    tr_used_files_note_as(used, path, stamp);
}

static tr_model *finish(void *load, tr_used_files *used, tr_error *err)
{
    tr_load_each_side_file(load, note_side_file, used);
    return tr_load_finish(load, err);
}

static void cancel(void *load)
{
    tr_load_cancel(load);
}

static void release(void *kept)
{
    tr_tex_helper_free(kept);
}

tr_loader tr_importer_loader(const char *importer)
{
    return (tr_loader){importer, start, wait_for, progress_of, finish, cancel, .release = release};
}
