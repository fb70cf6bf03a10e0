#include "server/building/stored_models.h"

#include <stdio.h>

enum { LOADS_AT_ONCE = 3 };

static void free_if_unused(tr_stored_model *model)
{
    if (model->holders)
        return;
    tr_table_remove(&model->library->by_hash, &model->link);
    tr_model_release(model->model);
    free(model->hash);
    free(model);
}

static void settle(tr_stored_model *model, tr_model *loaded)
{
    model->model = loaded;
    model->is_settled = true;
    model->library->settlings++;
}

static void give_up(tr_stored_model *model, const char *reason)
{
    fprintf(stderr, "troupe: a box stands in for the stored model %.12s: %s\n", model->hash, reason);
    settle(model, NULL);
}

tr_stored_model *tr_stored_model_hold(tr_stored_models *library, const char *hash, tr_model *loaded)
{
    if (!hash)
        return NULL;
    uint64_t key = tr_hash_bytes(hash, strlen(hash));
    tr_stored_model *model = tr_table_find(&library->by_hash, key);
    while (model && strcmp(model->hash, hash) != 0)
        model = tr_table_find_next(&model->link);
    if (!model) {
        model = TR_NEW(tr_stored_model);
        *model = (tr_stored_model){.hash = tr_copy_text(hash), .library = library, .holders = 1}; /* `unsettled` */
        tr_table_add(&library->by_hash, &model->link, key);
        TR_PUSH(library->unsettled, model);
    }
    if (loaded && !model->model)
        settle(model, tr_model_retain(loaded));
    model->holders++;
    return model;
}

void tr_stored_model_release(tr_stored_model *model)
{
    if (!model)
        return;
    model->holders--;
    free_if_unused(model);
}

static void start_load(void *context, const tr_reading *reading)
{
    tr_stored_model *model = context;
    model->is_being_read = false;
    if (model->is_settled || model->holders == 1)
        return;
    if (reading->bundle)
        model->load = tr_load_start_bundle(reading->bundle, &(tr_load_options){.importer = model->library->importer});
    else
        give_up(model, reading->fault ? reading->fault : "it is missing from the data file");
}

static void finish_load(tr_stored_model *model)
{
    tr_error err;
    tr_model *loaded = tr_load_finish(model->load, &err);
    model->load = NULL;
    if (model->is_settled)
        tr_model_release(loaded);
    else if (loaded)
        settle(model, loaded);
    else
        give_up(model, err.message);
}

/* The list keeps its order, so those that are under way are always its first few. */
void tr_stored_models_update(tr_stored_models *library)
{
    size_t kept = 0;
    TR_EACH (listed, library->unsettled) {
        tr_stored_model *model = *listed;
        if (model->load && tr_load_wait(model->load, 0))
            finish_load(model);
        bool is_under_way = model->load || model->is_being_read;
        if (!is_under_way && (model->is_settled || model->holders == 1)) {
            tr_stored_model_release(model);
            continue;
        }
        if (!is_under_way && kept < LOADS_AT_ONCE) {
            model->is_being_read = true;
            tr_store_read_bundle(library->store, model->hash, start_load, model);
        }
        library->unsettled.items[kept++] = model;
    }
    library->unsettled.count = kept;
}

void tr_stored_models_free(tr_stored_models *library)
{
    TR_EACH (model, library->unsettled) {
        if ((*model)->load)
            tr_load_cancel((*model)->load);
        tr_stored_model_release(*model);
    }
    free(library->unsettled.items);
    tr_table_free(&library->by_hash);
}
