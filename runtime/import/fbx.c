/* Autodesk FBX, binary or text. */
#include "import/assimp.h"

#include "import/fbx_shapes.h"

#include <string.h>

static const char BINARY_MARK[] = "Kaydara FBX Binary";

static double setting(const struct aiScene *scene, const char *key, double otherwise)
{
    const struct aiMetadata *data = scene->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &data->mValues[i];
        if (strcmp(data->mKeys[i].data, key) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return *(const double *)entry->mData;
    }
    return otherwise;
}

/* The file says which of its axes point right, up and to the front, and how many centimetres make its unit. */
static tr_affine root_frame(const struct aiScene *scene)
{
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const tr_vec3 ours[3] = {TR_AXIS_X, TR_AXIS_Y, TR_AXIS_Z};
    double unit = setting(scene, "UnitScaleFactor", 1), metres = (unit > 0 && tr_is_sane(unit) ? unit : 1) / 100;
    tr_vec3 axes[3] = {{0}};
    for (int i = 0; i < 3; i++)
        axes[(int)tr_clamp(setting(scene, keys[i][0], i), 0, 2)] =
            tr_scale(ours[i], setting(scene, keys[i][1], 1) < 0 ? -metres : metres);
    tr_affine frame = {axes[0], axes[1], axes[2], TR_ZERO};
    if (tr_affine_determinant(&frame) != 0)
        return frame;
    return (tr_affine){{metres, 0, 0}, {0, metres, 0}, {0, 0, metres}, TR_ZERO};
}

static const tr_dialect DIALECT = {"FBX", "fbx", .morphs_start_off = true, .root_frame = root_frame};

static bool read_binary(tr_job *job, tr_bytes file)
{
    tr_buffer mended = {0};
    bool read = tr_assimp_read(job, tr_mend_fbx_binary(file, &mended) ? tr_bytes_of(&mended) : file, &DIALECT);
    free(mended.items);
    return read;
}

static bool read_fbx(tr_job *job, tr_bytes file)
{
    bool binary = tr_has_mark(file, BINARY_MARK);
    if (binary ? read_binary(job, file) : tr_assimp_read_text(job, file, &DIALECT, tr_mend_fbx_text))
        return true;
    uint32_t version = binary && file.size >= 27 ? tr_little_number(file.data + 23, 4) : UINT32_MAX;
    if (version < 7100 || strstr(job->err->message, "old format version"))
        return tr_job_fail(job, "its FBX version is too old; export it again as FBX 2011 or later, or as glTF");
    return false;
}

static bool recognise_fbx(const tr_sample *sample)
{
    return tr_has_mark(sample->file, BINARY_MARK) || tr_has_line(sample->text, "FBXHeaderExtension");
}

const tr_format_reader TR_FBX_READER = {recognise_fbx, read_fbx};
