#include "import/format.h"

#include "asset/import_protocol.h"
#include "base/encoding.h"
#include "import/texture.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Tried in order, so those with a signature come before those that are guessed at. The extensions serve when no
 * reader recognises the content, and with the merit, to choose among the files in an archive. */
#define FORMATS(ROW)                                                  \
    ROW(TR_PICTURE_READER, 0, ".png", ".jpg", ".jpeg")                \
    ROW(TR_SOUND_READER, 0, ".wav", ".ogg", ".flac", ".mp3", ".opus") \
    ROW(TR_ZIP_READER, 1, ".zip", ".zae", ".kmz")                     \
    ROW(TR_GZIP_READER, 1, ".gz", ".wrz")                             \
    ROW(TR_GLTF_READER, 9, ".glb", ".gltf")                           \
    ROW(TR_FBX_READER, 7, ".fbx")                                     \
    ROW(TR_DIRECTX_READER, 5, ".x")                                   \
    ROW(TR_PLY_READER, 4, ".ply")                                     \
    ROW(TR_COLLADA_READER, 8, ".dae")                                 \
    ROW(TR_VRML_READER, 5, ".wrl", ".vrml")                           \
    ROW(TR_ASC_READER, 2, ".asc")                                     \
    ROW(TR_S3D_READER, 2, ".s3d")                                     \
    ROW(TR_POINT_CLOUD_READER, 2, ".pc")                              \
    ROW(TR_STL_READER, 3, ".stl")                                     \
    ROW(TR_3DS_READER, 5, ".3ds")                                     \
    ROW(TR_OBJ_READER, 6, ".obj")                                     \
    ROW(TR_TGA_READER, 0, ".tga")

#define DECLARE(reader, ...) extern const tr_format_reader reader;
FORMATS(DECLARE)

typedef struct {
    const tr_format_reader *reader;
    int merit;
    const char *extensions[5];
} format;

#define DEFINE(reader, merit, ...) {&reader, merit, {__VA_ARGS__}},
static const format TABLE[] = {FORMATS(DEFINE)};

bool tr_has_mark(tr_bytes file, const char *mark)
{
    return file.size >= strlen(mark) && memcmp(file.data, mark, strlen(mark)) == 0;
}

bool tr_has_line(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (; *text; text += strcspn(text, "\n")) {
        text += strspn(text, " \t\n");
        if (strncasecmp(text, word, length) == 0 && !isalnum((unsigned char)text[length]))
            return true;
    }
    return false;
}

uint32_t tr_little_number(const char *bytes, int size)
{
    uint32_t number = 0;
    while (size--)
        number = number << 8 | (unsigned char)bytes[size];
    return number;
}

bool tr_file_text(tr_job *job, tr_bytes file, tr_buffer *text)
{
    if (tr_decode_text(file.data, file.size, text))
        return true;
    /* Some exporters write out their string's terminator. */
    while (text->count && !text->items[text->count - 1])
        text->count--;
    return strlen(text->items) == text->count || tr_job_fail(job, "it is corrupt: there is binary data in its text");
}

static const format *format_named(const char *name)
{
    for (size_t i = 0; i < TR_COUNT(TABLE); i++)
        for (size_t k = 0; k < TR_COUNT(TABLE[i].extensions) && TABLE[i].extensions[k]; k++)
            if (tr_ends_with_any_case(name, TABLE[i].extensions[k]))
                return &TABLE[i];
    return NULL;
}

int tr_format_merit(const char *name)
{
    const format *named = format_named(name);
    return named ? named->merit : 0;
}

static bool is_web_page(const char *text)
{
    return *text == '<' && (tr_has_line(text, "<!doctype html") || tr_has_line(text, "<html") ||
                            tr_has_line(text, "<head") || tr_has_line(text, "<body") || strstr(text, "<html"));
}

/* What people often have in place of a model. */
static const char *known_mistake(const tr_sample *sample)
{
    if (sample->is_text && !*sample->text && sample->file.size < 4096)
        return "it is empty";
    if (is_web_page(sample->text) && !strstr(sample->text, "<COLLADA"))
        return "it is an HTML page, not a model, picture or sound; the address of the raw file may be different";
    if (tr_starts_with(sample->text, "version https://git-lfs"))
        return "it is a Git LFS pointer, not the file that it stands for";
    if (tr_has_line(sample->text, "ncols") && tr_has_line(sample->text, "nrows"))
        return "it is an elevation grid, not a model";
    return NULL;
}

static const format *choose_format(tr_job *job, const tr_sample *sample)
{
    const char *mistake = known_mistake(sample);
    for (size_t i = 0; i < TR_COUNT(TABLE) && !mistake; i++)
        if (TABLE[i].reader->recognise(sample))
            return &TABLE[i];
    const format *named = mistake ? NULL : format_named(job->name);
    if (!named)
        tr_error_set(job->err, TR_FILE, "%s", mistake ? mistake : "it is not in a format that Troupe reads");
    return named;
}

bool tr_read_any_format(tr_job *job, tr_bytes file)
{
    enum { SAMPLE_SIZE = 1 << 16 };
    tr_buffer start = {0};
    bool is_text = tr_decode_text(file.data, file.size < SAMPLE_SIZE ? file.size : SAMPLE_SIZE, &start);
    const format *chosen = choose_format(job, &(tr_sample){file, start.items + strspn(start.items, " \t\n"), is_text});
    free(start.items);
    return chosen && chosen->reader->read(job, file);
}

static bool check_result(tr_job *job)
{
    const tr_model *model = job->model;
    if (model->nodes.count > TR_MAX_MODEL_NODES)
        return tr_fail(job->err, TR_LIMIT, "it has more than %d parts", TR_MAX_MODEL_NODES);
    TR_EACH (node, model->nodes)
        if (node->geometry != TR_NONE)
            return true;
    return tr_model_is_image(model) || model->sound || tr_job_fail(job, "it holds nothing to draw");
}

static tr_model *run_job(bool (*reader)(tr_job *, tr_bytes), const char *name, tr_bytes file, tr_source source,
                         tr_error *err)
{
    /* Real models shrink at most some fifty times, though a small one may hold a large, blank picture. */
    size_t unpackable = ((size_t)128 << 20) + file.size * 100;
    tr_job job = {tr_model_create(),
                  err,
                  source,
                  name,
                  "",
                  .unpackable = unpackable < TR_MAX_FILE_SIZE ? unpackable : TR_MAX_FILE_SIZE};
    bool read = reader(&job, file) && check_result(&job);
    tr_textures_finish(&job);
    free(job.other_folder);
    if (read)
        return job.model;
    tr_model_release(job.model);
    return NULL;
}

tr_model *tr_import(const char *name, tr_bytes file, tr_source source, tr_error *err)
{
    return run_job(tr_read_any_format, name, file, source, err);
}

tr_model *tr_import_as(const char *name, tr_bytes file, tr_source source, tr_error *err)
{
    const format *named = format_named(name);
    TR_REQUIRE(named);
    return run_job(named->reader->read, name, file, source, err);
}
