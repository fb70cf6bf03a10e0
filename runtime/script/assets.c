/* A script's asset cache, and how a run waits for a load. */
#include "script/assets.h"

#include "asset/speech.h"
#include "base/clock.h"
#include "base/file.h"
#include "script/sandbox.h"
#include "script/watchdog.h"
#include "stage/input_event.h"

#include <string.h>
#include <sys/stat.h>

/* Unused ones are kept a while, for scripts that load the same thing for each shot fired. */
enum { UNUSED_KEPT = 8 };
/* Sounds are unused between one playing and the next, so any number of them are kept, up to this many bytes. */
static const size_t ROOM_FOR_UNUSED_SOUNDS = (size_t)256 << 20;
static const double WAIT_SECONDS = 0.05, WAIT_SECONDS_IN_FRAME = 0.004;
enum { MOST_FORMULAS_WAITING = 500 };

typedef enum { AS_MODEL, AS_TERRAIN, AS_BYTES } reading;

/* Being loaded, loaded, or lately failed. */
typedef struct tr_asset {
    char *location;
    struct stat status; /* of a file, so that one that was saved again is loaded again */
    void *load;         /* the loader's, until it has ended */
    tr_model *model;
    tr_error failure;
    reading how;
    bool paused_a_run;
    uint64_t ended_in; /* the frame */
    uint64_t last_used;
    uint64_t waiter, waited_in; /* of a formula or speech: the oldest run that is paused for it, or 0, and the frame */
} asset;

static void free_asset(const tr_assets *assets, asset *a)
{
    if (a->load)
        assets->loader.cancel(a->load);
    tr_model_release(a->model);
    free(a->location);
    free(a);
}

static bool is_in_use(const asset *a)
{
    const tr_model *model = a->model;
    if (!model)
        return a->load != NULL;
    return tr_model_is_shared(model) || (tr_model_is_image(model) && model->images.items[0]->references > 1) ||
           (model->sound && model->sound->references > 1) || (model->elevation && model->elevation->references > 1) ||
           (model->outline && model->outline->references > 1);
}

/* A run that was stopped no longer asks. */
static bool has_waiter(const tr_script *script, const asset *a)
{
    return a->waiter && a->waited_in + 1 >= script->stage->frame;
}

static bool is_worth_keeping(const tr_assets *assets, const asset *a, size_t *room_for_sounds)
{
    if (is_in_use(a) || a->last_used + UNUSED_KEPT >= assets->loads)
        return true;
    if (!a->model || !a->model->sound || tr_sound_size(a->model->sound) > *room_for_sounds)
        return false;
    *room_for_sounds -= tr_sound_size(a->model->sound);
    return true;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* A failure, or a download that may change, is kept only for the other runs that were paused on the same load. */
static bool is_outdated(const tr_script *script, const asset *a, const struct stat *status)
{
    return !a->load &&
           (!is_same_file(&a->status, status) ||
            ((!a->model || a->how == AS_BYTES) && (!a->paused_a_run || a->ended_in != script->stage->frame)));
}

static void *start_load(tr_script *script, const char *location, reading how)
{
    const tr_loader *loader = &script->assets.loader;
    return loader->start(loader->context,
                         &(tr_loader_request){.location = location,
                                              .as_terrain = how == AS_TERRAIN,
                                              .as_bytes = how == AS_BYTES,
                                              .is_restricted = tr_is_restricted(script),
                                              .allowed = (const char *const *)script->sandbox.fetches.items,
                                              .folders = (const char *const *)script->sandbox.folders.items,
                                              .kept = &script->assets.kept});
}

static bool is_formula(const char *location)
{
    return tr_starts_with(location, TR_FORMULA_SCHEME);
}

static bool is_made_from_text(const char *location)
{
    return is_formula(location) || tr_is_speech(location);
}

static asset *find_or_start(tr_script *script, const char *location, reading how)
{
    tr_assets *assets = &script->assets;
    struct stat status = {0};
    if (!tr_is_url(location) && !is_made_from_text(location)) {
        tr_used_files_note(script->used_files, location, script->full_folder);
        stat(location, &status);
    }
    asset *found = NULL;
    size_t kept = 0, room_for_sounds = ROOM_FOR_UNUSED_SOUNDS;
    TR_EACH (each, assets->known) {
        asset *a = *each;
        bool matches = strcmp(a->location, location) == 0 && a->how == how;
        if (matches ? is_outdated(script, a, &status)
                    : !has_waiter(script, a) && !is_worth_keeping(assets, a, &room_for_sounds)) {
            free_asset(assets, a);
            continue;
        }
        found = matches ? a : found;
        assets->known.items[kept++] = a;
    }
    assets->known.count = kept;
    if (!found) {
        found = TR_NEW(asset);
        *found = (asset){tr_copy_text(location), status, start_load(script, location, how), .how = how};
        TR_PUSH(assets->known, found);
        assets->loads++;
    }
    found->last_used = assets->loads;
    return found;
}

static void finish(tr_script *script, asset *a)
{
    a->model = script->assets.loader.finish(a->load, script->used_files, &a->failure);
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
    while (willing && !script->assets.loader.wait(a->load, WAIT_SECONDS)) {
        tr_download_progress progress = script->assets.loader.progress(a->load);
        willing = !outputs->while_loading || outputs->while_loading(outputs->context, a->location, &progress);
    }
    if (outputs->while_loading)
        outputs->while_loading(outputs->context, a->location, NULL);
    return willing;
}

/* Those of that kind that older runs are paused for. */
static size_t count_ahead(const tr_script *script, bool (*is_of_kind)(const char *location))
{
    size_t count = 0;
    TR_EACH (each, script->assets.known)
        count +=
            has_waiter(script, *each) && (*each)->waiter < tr_run_current_id(script) && is_of_kind((*each)->location);
    return count;
}

static void note_waiter(const tr_script *script, asset *a, bool is_waiting)
{
    uint64_t run = tr_run_current_id(script);
    if (has_waiter(script, a) && a->waiter < run)
        return;
    a->waiter = is_waiting ? run : 0;
    a->waited_in = script->stage->frame;
}

/* For a run that may pause. A replay pauses it just as the recording did, however long the load takes now. */
static bool ends_in_time(tr_script *script, asset *a)
{
    /* A formula is usually set well within this, and then follows a slider in the same frame. */
    double seconds = is_formula(a->location) && !a->paused_a_run ? WAIT_SECONDS : WAIT_SECONDS_IN_FRAME;
    const tr_input_log *input_log = &script->stage->input_log;
    uint64_t attempt = ++script->stage->load_attempts;
    if (input_log->was_loading)
        return !input_log->was_loading(input_log->context, attempt) && wait_for(script, a);
    if (script->assets.loader.wait(a->load, seconds))
        return true;
    tr_stage_note(script->stage, &(tr_input_event){TR_INPUT_EVENT_LOADING, .attempt = attempt});
    return false;
}

char *tr_sample_or_own(const tr_script *script, const char *name)
{
    if (!script->assets.samples || strchr(name, '/'))
        return tr_copy_text(name);
    char *own = tr_readable_path(script, name, &(tr_error){0});
    char *sample = tr_format("%s/%s", script->assets.samples, name);
    bool is_sample = own && !tr_is_file(own) && tr_is_file(sample);
    if (is_sample) /* so that the scene reloads when its own turns up */
        tr_used_files_note(script->used_files, own, script->full_folder);
    free(own);
    if (is_sample)
        return sample;
    free(sample);
    return tr_copy_text(name);
}

/* Frees the location. */
static tr_model *load_from(tr_script *script, const char *name, char *location, reading how, tr_error *err)
{
    asset *a = find_or_start(script, location, how);
    free(location);
    /* A formula or speech may be a visitor's text, which must not hold up a host. */
    bool is_text = is_made_from_text(a->location);
    bool must_not_block = script->assets.loader.cannot_block || (is_text && tr_run_current_id(script));
    bool may_pause =
        script->assets.pause_handlers && (tr_run_is_handler(script) || (must_not_block && script->stage->started));
    /* Runs get them in turn, or one that was slow to make would replace a later one. */
    bool takes_turns = may_pause && is_text;
    bool is_behind = takes_turns && count_ahead(script, is_formula(a->location) ? is_formula : tr_is_speech);
    double began = a->load ? tr_real_seconds() : 0;
    bool has_ended = !is_behind && (!a->load || (may_pause ? ends_in_time : wait_for)(script, a));
    if (takes_turns)
        note_waiter(script, a, !has_ended);
    if (a->load)
        tr_watchdog_excuse(script, tr_real_seconds() - began);
    if (!has_ended) {
        script->assets.pending = a->paused_a_run = may_pause;
        script->unwinding = !may_pause;
        tr_error_set(err, TR_FILE, "\"%s\" has not finished loading", name);
        if (!may_pause && !script->failure)
            script->failure = tr_copy_text(err->message);
        return NULL;
    }
    if (a->load)
        finish(script, a);
    if (!a->model)
        *err = a->failure;
    return a->model;
}

static tr_model *load(tr_script *script, const char *name, reading how, tr_error *err)
{
    char *file = tr_sample_or_own(script, name);
    char *location = tr_is_url(file) ? tr_copy_text(file) : tr_readable_path(script, file, err);
    free(file);
    if (location && is_made_from_text(location)) {
        char *path = tr_format("./%s", location);
        free(location);
        location = path;
    }
    return location ? load_from(script, name, location, how, err) : NULL;
}

tr_outline *tr_script_load_formula(tr_script *script, const char *tex, tr_error *err)
{
    if (strlen(tex) > TR_MAX_TEX_BYTES) {
        tr_error_set(err, TR_LIMIT, "a formula can have at most %d bytes of TeX", TR_MAX_TEX_BYTES);
        return NULL;
    }
    if (count_ahead(script, is_formula) >= MOST_FORMULAS_WAITING) {
        tr_error_set(err, TR_LIMIT, "%d formulas are waiting to be set already", MOST_FORMULAS_WAITING);
        return NULL;
    }
    const tr_model *model = load_from(script, tex, tr_format(TR_FORMULA_SCHEME "%s", tex), AS_MODEL, err);
    if (model && !model->outline)
        tr_error_set(err, TR_FILE, "\"%s\" is %s, not a formula", tex, tr_model_kind(model));
    return model ? model->outline : NULL;
}

tr_model *tr_script_load_asset(tr_script *script, const char *name, tr_error *err)
{
    return load(script, name, AS_MODEL, err);
}

tr_elevation *tr_script_load_elevation(tr_script *script, const char *name, tr_error *err)
{
    const tr_model *model = load(script, name, AS_TERRAIN, err);
    if (model && !model->elevation)
        tr_error_set(err, TR_FILE, "\"%s\" is %s, not a terrain", name, tr_model_kind(model));
    return model ? model->elevation : NULL;
}

const tr_blob *tr_script_download(tr_script *script, const char *url, tr_error *err)
{
    const tr_model *model = load(script, url, AS_BYTES, err);
    if (model && !model->file)
        tr_error_set(err, TR_FILE, "\"%s\" is %s, not a table", url, tr_model_kind(model));
    return model ? model->file : NULL;
}

tr_image *tr_script_load_image(tr_script *script, const char *name, tr_error *err)
{
    const tr_model *model = tr_script_load_asset(script, name, err);
    if (!model ||
        (!tr_model_is_image(model) && !tr_fail(err, TR_FILE, "\"%s\" is %s, not an image", name, tr_model_kind(model))))
        return NULL;
    tr_image *image = model->images.items[0];
    if (!image->name) {
        image->name = tr_copy_text(name);
        image->alpha_mode = tr_image_alpha_mode(image);
        image->serial = (uint32_t)script->assets.loads;
    }
    return image;
}

tr_sound *tr_script_load_sound(tr_script *script, const char *name, tr_error *err)
{
    const tr_model *model = tr_script_load_asset(script, name, err);
    if (model && !model->sound)
        tr_error_set(err, TR_FILE, "\"%s\" is %s, not a sound", name, tr_model_kind(model));
    return model ? model->sound : NULL;
}

bool tr_script_load_speech(tr_script *script, const char *language, const char *text, tr_sound **sound, tr_error *err)
{
    char *location = tr_speech_location(language, text, err);
    if (!location)
        return false;
    const tr_model *model = load_from(script, text, location, AS_MODEL, err);
    *sound = model ? model->sound : NULL;
    return model || (script->assets.loader.speak && !script->assets.pending && !script->unwinding);
}

void tr_assets_free(tr_script *script)
{
    TR_EACH (each, script->assets.known)
        free_asset(&script->assets, *each);
    free(script->assets.known.items);
    if (script->assets.loader.release)
        script->assets.loader.release(script->assets.kept);
    free(script->assets.samples);
}
