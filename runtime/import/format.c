/* Chooses a file's reader by its content, or failing that by its extension. */
#include "import/format.h"

#include "asset/import_protocol.h"
#include "import/run.h"

#include <string.h>

/* Tried in order, so those with a signature come before those that are guessed at. The extensions serve when no
 * reader recognises the content, and with the priority, to choose among the files in an archive. */
#define FORMATS(ROW)                                                             \
    ROW(TR_PICTURE_READER, 0, ".png", ".jpg", ".jpeg", ".webp", ".avif", ".hdr") \
    ROW(TR_SOUND_READER, 0, ".wav", ".ogg", ".flac", ".mp3", ".opus")            \
    ROW(TR_ZIP_READER, 1, ".zip", ".zae", ".kmz")                                \
    ROW(TR_GZIP_READER, 1, ".gz", ".wrz")                                        \
    ROW(TR_ANY_GLTF_READER, 9, ".glb", ".gltf")                                  \
    ROW(TR_FBX_READER, 7, ".fbx")                                                \
    ROW(TR_DIRECTX_READER, 5, ".x")                                              \
    ROW(TR_PLY_READER, 4, ".ply")                                                \
    ROW(TR_COLLADA_READER, 8, ".dae")                                            \
    ROW(TR_VRML_READER, 5, ".wrl", ".vrml")                                      \
    ROW(TR_ASC_READER, 2, ".asc")                                                \
    ROW(TR_S3D_READER, 2, ".s3d")                                                \
    ROW(TR_POINT_CLOUD_READER, 2, ".pc")                                         \
    ROW(TR_STL_READER, 3, ".stl")                                                \
    ROW(TR_3DS_READER, 5, ".3ds")                                                \
    ROW(TR_OBJ_READER, 6, ".obj")                                                \
    ROW(TR_TGA_READER, 0, ".tga")

#define DECLARE(reader, ...) extern const tr_format_reader reader;
FORMATS(DECLARE)

typedef struct {
    const tr_format_reader *reader;
    int priority;
    const char *extensions[6];
} format;

#define DEFINE(reader, priority, ...) {&reader, priority, {__VA_ARGS__}},
static const format TABLE[] = {FORMATS(DEFINE)};

static const format *format_named(const char *name)
{
    for (size_t i = 0; i < TR_COUNT(TABLE); i++)
        for (size_t k = 0; k < TR_COUNT(TABLE[i].extensions) && TABLE[i].extensions[k]; k++)
            if (tr_ends_with_any_case(name, TABLE[i].extensions[k]))
                return &TABLE[i];
    return NULL;
}

/* For choosing among an archive's files by name: higher is better, and 0 is no model. */
static int priority_of(const char *name)
{
    const format *named = format_named(name);
    return named ? named->priority : 0;
}

static const char *known_mistake(const tr_import_job *job, const tr_file_head *head)
{
    tr_grid_format grid = tr_grid_format_of(job->name, head);
    if (grid == TR_TIFF_GRID)
        return "it is a TIFF, which Troupe reads only as an elevation grid" TR_IT_IS_A_TERRAIN;
    if (grid != TR_NO_GRID && grid != TR_PNG_GRID)
        return "it is an elevation grid, not a model" TR_IT_IS_A_TERRAIN;
    return tr_common_mistake(head);
}

static const format *choose_format(tr_import_job *job, const tr_file_head *head)
{
    const char *mistake = known_mistake(job, head);
    for (size_t i = 0; i < TR_COUNT(TABLE) && !mistake; i++)
        if (TABLE[i].reader->recognise(head))
            return &TABLE[i];
    const format *named = mistake ? NULL : format_named(job->name);
    if (!named)
        tr_error_set(job->err, TR_FILE, "%s", mistake ? mistake : "it is not in a format that Troupe reads");
    return named;
}

/* Reads a file that was inside another. */
static bool read_any_format(tr_import_job *job, tr_bytes file)
{
    tr_buffer start = {0};
    tr_file_head head = tr_file_head_of(file, &start);
    const format *chosen = choose_format(job, &head);
    free(start.items);
    return chosen && chosen->reader->read(job, file);
}

static tr_model *run_job(bool (*reader)(tr_import_job *, tr_bytes), const char *name, tr_bytes file,
                         tr_import_source source, tr_error *err)
{
    tr_import_job job = tr_import_job_begin(name, file.size, source, (tr_formats){read_any_format, priority_of}, err);
    return tr_import_job_run(&job, reader, file);
}

tr_model *tr_import(const char *name, tr_bytes file, tr_import_source source, tr_error *err)
{
    return run_job(read_any_format, name, file, source, err);
}

tr_model *tr_import_as(const char *name, tr_bytes file, tr_import_source source, tr_error *err)
{
    const format *named = format_named(name);
    TR_REQUIRE(named);
    return run_job(named->reader->read, name, file, source, err);
}
