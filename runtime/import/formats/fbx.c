/* Autodesk FBX, binary or text. */
#include "import/assimp/assimp.h"

#include "import/formats/fbx_rewrite.h"
#include "import/node.h"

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

static bool is_helper_of(const struct aiNode *helper, const struct aiString *name)
{
    return helper && tr_starts_with(helper->mName.data, name->data) &&
           tr_starts_with(helper->mName.data + name->length, "_$AssimpFbx$_");
}

/* Assimp spreads a joint's translation and pre-rotation over helper nodes above it, yet a channel that names the joint
 * itself holds all of them, so they would count twice. Such a joint takes its helpers' frames into its own.
 * Turning the helpers off would instead lose the animation of every node that has a pivot. */
static void absorb_helpers(const tr_conversion *conversion, const struct aiString *name)
{
    const tr_converted_node *joint = tr_next_named(conversion, name->data, NULL);
    if (!joint || !is_helper_of(joint->from->mParent, name))
        return;
    tr_model_node *nodes = conversion->job->model->nodes.items;
    tr_affine frame = tr_affine_from_pose(&nodes[joint->node].pose);
    uint32_t above = nodes[joint->node].parent;
    for (const struct aiNode *helper = joint->from->mParent; is_helper_of(helper, name); helper = helper->mParent) {
        tr_affine outer = tr_affine_from_pose(&nodes[above].pose);
        frame = tr_affine_mul(&outer, &frame);
        nodes[above].pose = TR_REST_POSE;
        above = nodes[above].parent;
    }
    nodes[joint->node].pose = tr_nearest_pose(&frame);
}

/* A post-rotation is undone, as its helper has it, but Assimp applies it to the keys. So they take it twice more. */
static void fix_post_rotation(const tr_conversion *conversion, const struct aiString *name)
{
    char *helper_name = tr_format("%s_$AssimpFbx$_PostRotation", name->data);
    const tr_converted_node *helper = tr_next_named(conversion, helper_name, NULL);
    free(helper_name);
    tr_model *model = conversion->job->model;
    tr_quat undoing = helper ? model->nodes.items[helper->node].pose.orientation : TR_NO_TURN;
    if (fabs(undoing.w) == 1)
        return;
    uint32_t joint = tr_node_named(conversion, name->data);
    TR_EACH (clip, model->clips)
        TR_EACH (track, clip->tracks)
            for (size_t i = 0;
                 track->node == joint && track->channel == TR_CHANNEL_ORIENTATION && i < track->times.count; i++) {
                float *key = track->values.items + i * 4;
                tr_quat q = tr_quat_mul((tr_quat){key[0], key[1], key[2], key[3]}, tr_quat_mul(undoing, undoing));
                memcpy(key, (float[]){(float)q.x, (float)q.y, (float)q.z, (float)q.w}, sizeof(float[4]));
            }
}

static void finish_fbx(tr_conversion *conversion, tr_bytes file)
{
    const struct aiScene *scene = conversion->scene;
    for (unsigned i = 0; i < scene->mNumAnimations; i++)
        for (unsigned k = 0; k < scene->mAnimations[i]->mNumChannels; k++) {
            const struct aiString *name = &scene->mAnimations[i]->mChannels[k]->mNodeName;
            fix_post_rotation(conversion, name);
            absorb_helpers(conversion, name);
        }
}

static bool read_rewritten(tr_import_job *job, tr_bytes file, bool binary)
{
    tr_points far_points = {0};
    const tr_dialect dialect = {"FBX",
                                "fbx",
                                .morphs_start_off = true,
                                .root_frame = root_frame,
                                .far_points = &far_points,
                                .finish = finish_fbx};
    tr_buffer rewritten = {0};
    bool read = binary || tr_file_text(job, file, &rewritten);
    if (read && !binary)
        tr_rewrite_fbx_text(&rewritten, &far_points);
    bool is_rewritten = !binary || tr_rewrite_fbx_binary(file, &rewritten, &far_points);
    read = read && tr_assimp_read(job, is_rewritten ? tr_bytes_of(&rewritten) : file, &dialect);
    free(far_points.items);
    free(rewritten.items);
    return read;
}

static bool read_fbx(tr_import_job *job, tr_bytes file)
{
    bool binary = tr_has_mark(file, BINARY_MARK);
    if (read_rewritten(job, file, binary))
        return true;
    uint32_t version = binary && file.size >= 27 ? tr_little_endian(file.data + 23, 4) : UINT32_MAX;
    if (version < 7100 || strstr(job->err->message, "old format version"))
        return tr_import_job_fail(job, "its FBX version is too old; export it again as FBX 2011 or later, or as glTF");
    return false;
}

static bool recognise_fbx(const tr_file_head *head)
{
    return tr_has_mark(head->file, BINARY_MARK) || tr_has_line(head->text, "FBXHeaderExtension");
}

const tr_format_reader TR_FBX_READER = {recognise_fbx, read_fbx};
