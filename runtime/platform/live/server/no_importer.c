/* A browser has no importer, so a builder cannot bring in a model: each load fails at once, and says so. */
#include "load/load.h"

struct tr_load {
    char unused;
};

tr_load *tr_load_start_with(const char *location, const tr_load_options *options)
{
    return TR_NEW(tr_load);
}

tr_blob *tr_bundle_of_file(const char *name, const void *bytes, size_t size)
{
    return NULL;
}

tr_load *tr_load_start_bundle(tr_blob *bundle, const tr_load_options *options)
{
    return TR_NEW(tr_load);
}

tr_blob *tr_load_take_files(tr_load *load)
{
    return NULL;
}

bool tr_load_wait(tr_load *load, double seconds)
{
    return true;
}

tr_model *tr_load_finish(tr_load *load, tr_error *err)
{
    free(load);
    tr_error_set(err, TR_FILE, "a piece that runs in a browser cannot bring in models; a hosted world can");
    return NULL;
}

void tr_load_cancel(tr_load *load)
{
    free(load);
}
