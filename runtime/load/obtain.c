#include "load/obtain.h"

#include "asset/cooked.h"
#include "load/cooking.h"
#include "load/url.h"

/* The name can decide the format and the side files. An entry's side files are asked for before it is used, so a
 * server must have entries of its own, or it would hear of names that were learnt elsewhere. */
static tr_digest cooked_key(const tr_load_source *source)
{
    char *folder = source->fetcher ? tr_url_folder(source->base) : NULL;
    const char *rule = source->bundle.entries.count ? "bundled " : source->cache->job->guarded ? "guarded " : "";
    char *key = tr_format("%s%s %d %s %s %s", rule, source->cache->job->as_terrain ? "terrain" : "cooked",
                          TR_COOKED_VERSION, source->main.digest.text, folder ? folder : "", source->name);
    free(folder);
    return tr_digest_of_new_text(key);
}

static void expect_side_files(tr_load_source *source, const tr_cache_entry *entry)
{
    bool is_name = true;
    for (const char *note = tr_next_note(entry, NULL); note; note = tr_next_note(entry, note), is_name = !is_name)
        if (is_name)
            tr_load_source_expect(source, note);
}

static bool side_files_are_unchanged(tr_load_source *source, const tr_cache_entry *entry)
{
    expect_side_files(source, entry);
    for (const char *name = tr_next_note(entry, NULL); name;) {
        const char *outcome = tr_next_note(entry, name);
        tr_error ignored;
        if (!outcome || !tr_load_source_kept_limits(source, &ignored) ||
            !tr_side_file_is_unchanged(source, name, outcome))
            return false;
        name = tr_next_note(entry, outcome);
    }
    return true;
}

static tr_model *recall(tr_load_source *source)
{
    tr_cache_entry entry;
    if (!tr_cache_find(source->cache, cooked_key(source), &entry))
        return NULL;
    tr_error ignored; /* cooking it again mends the entry */
    tr_model *model =
        side_files_are_unchanged(source, &entry) ? tr_read_cooked(entry.body, entry.body_size, &ignored) : NULL;
    tr_cache_entry_close(&entry);
    if (!model)
        tr_load_source_forget_side_files(source);
    return model;
}

static bool may_store(const tr_load_source *source)
{
    return !source->fetcher || tr_fetcher_may_store(source->fetcher);
}

static tr_model *cook(tr_load_source *source, tr_error *err)
{
    tr_buffer cooked = {0}, side_files = {0};
    tr_model *model = NULL;
    if (tr_load_job_may_continue(source->cache->job, err) && tr_run_importer(source, &cooked, &side_files, err)) {
        model = tr_read_cooked(cooked.items, cooked.count, err);
        if (!model)
            tr_error_prepend(err, "the importer's result is unusable: ");
        else if (may_store(source))
            tr_cache_store(source->cache, cooked_key(source), cooked.items, cooked.count, &side_files);
    }
    free(cooked.items);
    free(side_files.items);
    return model;
}

tr_model *tr_obtain_model(tr_load_job *job, const char *location, const tr_blob *bundle, tr_blob **files, tr_error *err)
{
    tr_cache cache = {.job = job};
    tr_load_source source;
    tr_model *model = NULL;
    if (bundle ? tr_load_source_open_bundle(&source, &cache, bundle, err)
               : tr_load_source_open(&source, &cache, location, err)) {
        model = recall(&source);
        model = model ? model : cook(&source, err);
        if (!may_store(&source))
            tr_cache_remove(&cache, cooked_key(&source));
    }
    if (model && !tr_load_source_kept_limits(&source, err)) {
        tr_model_release(model);
        model = NULL;
    }
    if (model && job->keep_files)
        *files = tr_bundle_pack(&source.used);
    if (model && source.fetcher)
        tr_fetcher_add_warnings(source.fetcher, &model->warnings);
    tr_load_source_close(&source);
    tr_cache_trim(&cache);
    return model;
}
