/* Assimp's animations. */
#include "import/assimp/assimp.h"

#include "import/clip.h"

#include <string.h>

static void add_vector_track(tr_clip *clip, tr_clip_track track, const struct aiVectorKey *keys, unsigned count,
                             double rate)
{
    for (unsigned i = 0; i < count; i++)
        tr_track_add_key(&track, keys[i].mTime / rate, (float[]){keys[i].mValue.x, keys[i].mValue.y, keys[i].mValue.z},
                         3);
    tr_clip_add_track(clip, track);
}

static void add_pose_tracks(const tr_conversion *conversion, tr_clip *clip, const struct aiNodeAnim *from, double rate)
{
    uint32_t node = tr_node_named(conversion, from->mNodeName.data);
    if (node == TR_NONE)
        return;
    add_vector_track(clip, (tr_clip_track){node, TR_CHANNEL_POSITION}, from->mPositionKeys, from->mNumPositionKeys,
                     rate);
    add_vector_track(clip, (tr_clip_track){node, TR_CHANNEL_SCALE}, from->mScalingKeys, from->mNumScalingKeys, rate);
    tr_clip_track track = {node, TR_CHANNEL_ORIENTATION};
    for (unsigned i = 0; i < from->mNumRotationKeys; i++) {
        struct aiQuaternion value = from->mRotationKeys[i].mValue;
        tr_track_add_key(&track, from->mRotationKeys[i].mTime / rate, (float[]){value.x, value.y, value.z, value.w}, 4);
    }
    tr_clip_add_track(clip, track);
}

/* A key need not name every morph, so each morph's own keys are joined across those that leave it out. */
static void fill_weights(tr_clip_track *track, const struct aiMeshMorphAnim *from, size_t morph, size_t width)
{
    float *weights = track->values.items + morph;
    const float *times = track->times.items;
    size_t unfilled = 0;
    for (size_t key = 0; key < from->mNumKeys; key++)
        for (unsigned i = 0; i < from->mKeys[key].mNumValuesAndWeights; i++) {
            if (from->mKeys[key].mValues[i] != morph)
                continue;
            float weight = tr_sane_or_zero(from->mKeys[key].mWeights[i]);
            float before = unfilled ? weights[(unfilled - 1) * width] : weight,
                  start = times[unfilled ? unfilled - 1 : 0];
            for (; unfilled <= key; unfilled++) {
                float share = times[key] > start ? (times[unfilled] - start) / (times[key] - start) : 1;
                weights[unfilled * width] = before + (weight - before) * share;
            }
        }
    for (; unfilled && unfilled < from->mNumKeys; unfilled++)
        weights[unfilled * width] = weights[(unfilled - 1) * width];
}

static void add_morph_track(const tr_model *model, tr_clip *clip, uint32_t node, const struct aiMeshMorphAnim *from,
                            double rate)
{
    const tr_geometry *geometry = model->geometries.items[model->nodes.items[node].geometry];
    size_t width = geometry->morphs.count;
    float resting[TR_MAX_MORPHS];
    for (size_t i = 0; i < width; i++)
        resting[i] = geometry->morphs.items[i].weight;
    tr_clip_track track = {node, TR_CHANNEL_MORPH};
    for (unsigned i = 0; i < from->mNumKeys && width; i++)
        tr_track_add_key(&track, from->mKeys[i].mTime / rate, resting, width);
    for (size_t i = 0; i < width && track.times.count; i++)
        fill_weights(&track, from, i, width);
    tr_clip_add_track(clip, track);
}

static void add_morph_tracks(const tr_conversion *conversion, tr_clip *clip, const struct aiMeshMorphAnim *from,
                             double rate)
{
    /* For FBX the node's name has a star and the mesh's number after it. */
    char *name = tr_copy_text(from->mName.data), *star = strrchr(name, '*');
    if (star && !tr_next_named(conversion, name, NULL))
        *star = '\0';
    for (const tr_converted_node *node = NULL; (node = tr_next_named(conversion, name, node));)
        for (uint32_t i = 0; i < node->mesh_nodes; i++)
            add_morph_track(conversion->job->model, clip, node->first_mesh_node + i, from, rate);
    free(name);
}

/* Where the file does not say, keys count either frames or DirectX's ticks. */
static double ticks_per_second(const struct aiAnimation *animation)
{
    if (animation->mTicksPerSecond > 0)
        return animation->mTicksPerSecond;
    return animation->mDuration > 3000 ? 4800 : 30;
}

void tr_convert_clips(tr_conversion *conversion)
{
    tr_model *model = conversion->job->model;
    for (unsigned i = 0; i < conversion->scene->mNumAnimations; i++) {
        const struct aiAnimation *from = conversion->scene->mAnimations[i];
        double rate = ticks_per_second(from);
        tr_clip clip = {0};
        for (unsigned k = 0; k < from->mNumChannels; k++)
            add_pose_tracks(conversion, &clip, from->mChannels[k], rate);
        for (unsigned k = 0; k < from->mNumMorphMeshChannels; k++)
            add_morph_tracks(conversion, &clip, from->mMorphMeshChannels[k], rate);
        tr_model_add_clip(model, clip, from->mName.data);
    }
}
