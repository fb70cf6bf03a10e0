/* Runs Assimp on files held in memory, so that it never looks at the disk. */
#include "import/assimp/assimp.h"

#include "import/side_file.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <string.h>

typedef struct {
    tr_import_job *job;
    const tr_dialect *dialect;
    char *main_name;
    tr_bytes main_file;
    bool lacks_file; /* and the job's error says which */
} file_system;

typedef struct {
    struct aiFile file;
    tr_bytes bytes;
    tr_buffer owned;
    size_t at;
} open_file;

static size_t read_file(struct aiFile *file, char *into, size_t size, size_t count)
{
    open_file *self = (open_file *)file;
    size_t left = size ? (self->bytes.size - self->at) / size : 0, taken = count < left ? count : left;
    if (taken)
        memcpy(into, self->bytes.data + self->at, taken * size);
    self->at += taken * size;
    return taken;
}

static size_t tell_place(struct aiFile *file)
{
    return ((open_file *)file)->at;
}

static size_t tell_size(struct aiFile *file)
{
    return ((open_file *)file)->bytes.size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    open_file *self = (open_file *)file;
    size_t at = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? self->at : self->bytes.size);
    if (at > self->bytes.size)
        return aiReturn_FAILURE;
    self->at = at;
    return aiReturn_SUCCESS;
}

static bool fetch_side_file(file_system *system, const char *name, tr_buffer *bytes)
{
    if (system->dialect->fetch) {
        system->dialect->fetch(system->job, system->dialect->maps, name, bytes);
        return true;
    }
    if (system->lacks_file) /* Assimp tries other spellings, as we have already */
        return false;
    tr_buffer why = {0};
    system->lacks_file = !tr_side_file_find(system->job, name, bytes, NULL, &why);
    if (system->lacks_file)
        tr_error_set(system->job->err, TR_FILE, "it needs the file \"%.300s\", which %s", name, why.items);
    free(why.items);
    return !system->lacks_file;
}

static struct aiFile *open_named(struct aiFileIO *io, const char *name, const char *mode)
{
    file_system *system = (file_system *)io->UserData;
    bool is_main = strcmp(name, system->main_name) == 0;
    tr_buffer side = {0};
    if (!is_main && !fetch_side_file(system, name, &side)) {
        free(side.items);
        return NULL;
    }
    open_file *self = TR_NEW(open_file);
    *self = (open_file){{.ReadProc = read_file, .TellProc = tell_place, .FileSizeProc = tell_size, .SeekProc = seek},
                        is_main ? system->main_file : tr_bytes_of(&side),
                        side};
    return &self->file;
}

static void close_file(struct aiFileIO *io, struct aiFile *file)
{
    free(((open_file *)file)->owned.items);
    free(file);
}

static void explain_failure(const file_system *system)
{
    const char *cause = aiGetErrorString(), *title = system->dialect->title;
    tr_error *err = system->job->err;
    if (strstr(cause, "bad_alloc"))
        tr_error_set(err, TR_LIMIT, "the %s file is corrupt, or needs more memory than the importer may use", title);
    else if (strstr(cause, system->main_name))
        tr_error_set(err, TR_FILE, "the %s file is corrupt or cut short", title);
    else
        tr_error_set(err, TR_FILE, "the %s file is corrupt, cut short or unsupported (%.300s)", title, cause);
}

/* With none of Assimp's later steps: ours are quicker, and keep point clouds. */
static const struct aiScene *load_scene(tr_import_job *job, tr_bytes file, const tr_dialect *dialect)
{
    file_system system = {job, dialect, tr_format("$model.%s", dialect->extension), file};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    struct aiFileIO io = {open_named, close_file, (char *)&system};
    const struct aiScene *scene = aiImportFileExWithProperties(system.main_name, 0, &io, settings);
    aiReleasePropertyStore(settings);
    if (!scene && !system.lacks_file)
        explain_failure(&system);
    free(system.main_name);
    return scene;
}

bool tr_assimp_read(tr_import_job *job, tr_bytes file, const tr_dialect *dialect)
{
    const struct aiScene *scene = load_scene(job, file, dialect);
    if (!scene)
        return false;
    tr_conversion conversion = {job, dialect, scene, .meshes = tr_alloc(scene->mNumMeshes, sizeof(tr_converted_mesh))};
    bool converted = tr_convert_scene(&conversion);
    if (converted && dialect->finish)
        dialect->finish(&conversion, file);
    free(conversion.meshes);
    free(conversion.nodes.items);
    tr_table_free(&conversion.nodes_by_name);
    aiReleaseImport(scene);
    return converted;
}
