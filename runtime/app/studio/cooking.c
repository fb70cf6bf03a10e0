/* Keeps a few loads going between the requests that ask for them. */
#include "app/studio/cooking.h"

#include "app/studio/folder.h"
#include "asset/cooked.h"
#include "base/clock.h"
#include "base/file.h"

typedef struct tr_studio_load studio_load;

static const double WAIT_SECONDS = 0.03, ABANDONED_SECONDS = 5;

static void drop(studio_load *place)
{
    if (place->load)
        tr_load_cancel(place->load);
    free(place->real);
    free(place->folder);
    *place = (studio_load){0};
}

/* NULL while every place is taken. */
static studio_load *find_or_start(tr_studio_cooking *cooking, const char *folder, const char *real, bool as_terrain)
{
    uint64_t stamp = tr_file_stamp(real);
    studio_load *spare = NULL;
    for (studio_load *place = cooking->loads; place < cooking->loads + TR_STUDIO_LOADS; place++) {
        if (place->load && tr_real_seconds() - place->asked_at > ABANDONED_SECONDS)
            drop(place);
        if (!place->load)
            spare = place;
        else if (place->stamp == stamp && place->as_terrain == as_terrain && strcmp(place->real, real) == 0 &&
                 strcmp(place->folder, folder) == 0)
            return place;
    }
    tr_load_options options = {cooking->importer, .guarded = true, .folders = (const char *[]){folder, NULL},
                               .as_terrain = as_terrain};
    if (spare)
        *spare = (studio_load){tr_load_start_with(real, &options), tr_copy_text(real), tr_copy_text(folder), stamp,
                               as_terrain};
    return spare;
}

typedef struct {
    const char *root;
    tr_error *err;
    bool ok;
} side_check;

/* The load keeps to the folder, but knows nothing of hidden files and data files. */
static void check_side_file(void *context, const char *path, uint64_t stamp)
{
    side_check *check = context;
    size_t length = strlen(check->root);
    char *real = stamp && check->ok ? realpath(path, NULL) : NULL;
    if (real && strncmp(real, check->root, length) == 0 && real[length] == '/') {
        char *resolved = tr_folder_resolve(check->root, real + length + 1, check->err);
        check->ok = resolved != NULL;
        free(resolved);
    }
    free(real);
}

static bool finish(const char *root, studio_load *place, tr_buffer *cooked, tr_error *err)
{
    side_check check = {root, err, true};
    tr_load_each_side_file(place->load, check_side_file, &check);
    tr_model *model = NULL;
    if (check.ok) {
        model = tr_load_finish(place->load, err);
        place->load = NULL;
    }
    drop(place);
    if (!model)
        return false;
    tr_cook(model, cooked);
    tr_model_release(model);
    return true;
}

static char *folder_of_script(const char *root, const char *script, tr_error *err)
{
    char *real = tr_folder_resolve(root, script, err), *folder = real ? tr_folder_of(real) : NULL;
    free(real);
    return folder;
}

bool tr_studio_cook(tr_studio_cooking *cooking, const char *script, const char *path, bool as_terrain,
                    tr_buffer *cooked, tr_error *err)
{
    char *real = tr_folder_resolve(cooking->root, path, err);
    char *folder = real ? folder_of_script(cooking->root, script, err) : NULL;
    if (!folder) {
        free(real);
        return false;
    }
    studio_load *place = find_or_start(cooking, folder, real, as_terrain);
    free(folder);
    free(real);
    if (!place)
        return true;
    place->asked_at = tr_real_seconds();
    return !tr_load_wait(place->load, WAIT_SECONDS) || finish(cooking->root, place, cooked, err);
}

void tr_studio_cooking_free(tr_studio_cooking *cooking)
{
    for (size_t i = 0; i < TR_STUDIO_LOADS; i++)
        drop(&cooking->loads[i]);
}
