/* glTF, as JSON or packed in a .glb. */
#include "import/assimp.h"

#include <string.h>

/* Assimp puts one of its own after the file's. */
static bool is_default_material(const struct aiScene *scene, unsigned index)
{
    return index + 1 == scene->mNumMaterials;
}

static bool read_gltf(tr_job *job, tr_bytes file)
{
    static const tr_dialect dialect = {"glTF", "gltf", .is_gltf = true, .is_default_material = is_default_material};
    return tr_assimp_read_text(job, file, &dialect, NULL);
}

static bool read_glb(tr_job *job, tr_bytes file)
{
    static const tr_dialect dialect = {"glTF", "glb", .is_gltf = true, .is_default_material = is_default_material};
    if (tr_has_mark(file, "glTF") && (file.size < 20 || tr_little_number(file.data + 8, 4) > file.size))
        return tr_job_fail(job, "the glTF file is cut short");
    return tr_assimp_read(job, file, &dialect);
}

static bool recognise_gltf(const tr_sample *sample)
{
    const char *text = sample->text;
    return *text == '{' && (strstr(text, "\"asset\"") || strstr(text, "\"accessors\"") || strstr(text, "\"buffers\""));
}

static bool recognise_glb(const tr_sample *sample)
{
    return tr_has_mark(sample->file, "glTF");
}

const tr_format_reader TR_GLTF_READER = {recognise_gltf, read_gltf};
const tr_format_reader TR_GLB_READER = {recognise_glb, read_glb};
