/* 3D Studio's binary format. */
#include "import/assimp/assimp.h"

#include <assimp/material.h>
#include <string.h>

/* Z is up. The master scale, which Assimp would divide by, is only how the editor showed lengths. */
static tr_affine root_frame(const struct aiScene *scene)
{
    return (tr_affine){{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, TR_ZERO};
}

static bool is_default_material(const struct aiScene *scene, unsigned index)
{
    struct aiString name = {0};
    aiGetMaterialString(scene->mMaterials[index], AI_MATKEY_NAME, &name);
    return strcmp(name.data, "%%%DEFAULT") == 0 || strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0;
}

/* The file has one timeline, with no name. */
static void name_clip(tr_conversion *conversion, tr_bytes file)
{
    tr_model *model = conversion->job->model;
    if (model->clips.count == 1) {
        free(model->clips.items[0].name);
        model->clips.items[0].name = tr_copy_text("animation");
    }
}

static bool read_3ds(tr_import_job *job, tr_bytes file)
{
    static const tr_dialect dialect = {"3DS", "3ds", .is_default_material = is_default_material,
                                       .root_frame = root_frame, .finish = name_clip};
    if (file.size < 16 || tr_little_endian(file.data + 2, 4) > file.size)
        return tr_import_job_fail(job, "the 3DS file is corrupt or cut short");
    return tr_assimp_read(job, file, &dialect);
}

/* Not TIFF, which begins with the same two letters: a version or a scene must follow. */
static bool recognise_3ds(const tr_file_head *head)
{
    tr_bytes file = head->file;
    uint32_t first = file.size >= 8 ? tr_little_endian(file.data + 6, 2) : 0;
    return tr_has_mark(file, "MM") && (first == 0x0002 || first == 0x3d3d);
}

const tr_format_reader TR_3DS_READER = {recognise_3ds, read_3ds};
