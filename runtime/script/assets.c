#include "script/assets.h"

#include "io/load.h"
#include "script/run.h"
#include "script/source.h"

#include <string.h>
#include <sys/stat.h>

/* Unused ones are kept a while, for scripts that load the same thing for each shot fired. */
enum { UNUSED_KEPT = 8 };
static const double PATIENCE = 0.05, PATIENCE_IN_FRAME = 0.004;

/* Being loaded, loaded, or lately failed. */
typedef struct tr_asset {
    char *location;
    struct stat status; /* of a file, so that one that was saved again is loaded again */
    tr_load *load;
    tr_model *model;
    tr_error failure;
    uint64_t ended_in; /* the frame */
    uint64_t last_used;
} asset;

static void free_asset(asset *a)
{
    if (a->load)
        tr_load_cancel(a->load);
    tr_model_release(a->model);
    free(a->location);
    free(a);
}

static bool is_in_use(const asset *a)
{
    const tr_model *model = a->model;
    return a->load ||
           (model && (model->references > 1 || (tr_model_is_image(model) && model->images.items[0]->references > 1)));
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* A failure is kept only for the other runs that were paused on the same load. */
static bool is_outdated(const tr_script *script, const asset *a, const struct stat *status)
{
    return !a->load && (!is_same_file(&a->status, status) || (!a->model && a->ended_in != script->stage->frame));
}

static asset *find_or_start(tr_script *script, const char *location)
{
    tr_assets *assets = &script->assets;
    struct stat status = {0};
    if (!tr_is_url(location))
        stat(location, &status);
    asset *found = NULL;
    size_t kept = 0;
    TR_EACH (each, assets->known) {
        asset *a = *each;
        bool matches = strcmp(a->location, location) == 0;
        if (matches ? is_outdated(script, a, &status) : !is_in_use(a) && a->last_used + UNUSED_KEPT < assets->loads) {
            free_asset(a);
            continue;
        }
        found = matches ? a : found;
        assets->known.items[kept++] = a;
    }
    assets->known.count = kept;
    if (!found) {
        found = TR_NEW(asset);
        *found = (asset){tr_copy_text(location), status, tr_load_start(location, assets->importer)};
        TR_PUSH(assets->known, found);
        assets->loads++;
    }
    found->last_used = assets->loads;
    return found;
}

static void finish(tr_script *script, asset *a)
{
    a->model = tr_load_finish(a->load, &a->failure);
    a->load = NULL;
    a->ended_in = script->stage->frame;
    if (a->model)
        tr_print_warnings(a->model, a->location);
}

/* False if the user would not wait. */
static bool wait_for(tr_script *script, asset *a)
{
    const tr_outputs *outputs = &script->stage->outputs;
    bool willing = true;
    while (willing && !tr_load_wait(a->load, PATIENCE))
        willing = !outputs->while_loading || outputs->while_loading(outputs->context, a->location, a->load);
    if (outputs->while_loading)
        outputs->while_loading(outputs->context, a->location, NULL);
    return willing;
}

tr_model *tr_script_load_asset(tr_script *script, const char *name, tr_error *err)
{
    char *location = tr_is_url(name) ? tr_copy_text(name) : tr_resolve_path(script, name);
    asset *a = find_or_start(script, location);
    free(location);
    bool may_pause = script->assets.pause_handlers && tr_run_is_handler(script);
    if (a->load && !(may_pause ? tr_load_wait(a->load, PATIENCE_IN_FRAME) : wait_for(script, a))) {
        script->assets.pending = may_pause;
        script->unwinding = !may_pause;
        tr_error_set(err, TR_FILE, "\"%s\" has not finished loading", name);
        return NULL;
    }
    if (a->load)
        finish(script, a);
    if (!a->model)
        *err = a->failure;
    return a->model;
}

tr_image *tr_script_load_image(tr_script *script, const char *name, tr_error *err)
{
    const tr_model *model = tr_script_load_asset(script, name, err);
    if (!model || (!tr_model_is_image(model) && !tr_fail(err, TR_FILE, "\"%s\" is a model, not an image", name)))
        return NULL;
    tr_image *image = model->images.items[0];
    if (!image->name) {
        image->name = tr_copy_text(name);
        image->alpha_mode = tr_image_alpha_mode(image);
        image->serial = (uint32_t)script->assets.loads;
    }
    return image;
}

void tr_assets_free(tr_script *script)
{
    TR_EACH (each, script->assets.known)
        free_asset(*each);
    free(script->assets.known.items);
    free(script->assets.importer);
}
