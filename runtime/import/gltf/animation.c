/* glTF's animations. */
#include "import/gltf/reader.h"

#include "import/clip.h"

/* A sampler's keys. Each has `width` numbers; or if it is cubic an in-tangent, a value and an out-tangent of that many.
 */
typedef struct {
    tr_gltf_values times, values;
    size_t width;
    bool is_cubic, is_stepped;
} key_list;

/* A geometry may have more morphs than the keys have weights. */
static float number_of(const key_list *keys, size_t part, size_t index)
{
    return index < keys->width ? tr_sane_or_zero(keys->values.items[part * keys->width + index]) : 0;
}

static void add_key(tr_clip_track *track, const key_list *keys, size_t key, double seconds, size_t width)
{
    float values[TR_MAX_MORPHS];
    for (size_t i = 0; i < width; i++)
        values[i] = number_of(keys, keys->is_cubic ? key * 3 + 1 : key, i);
    tr_track_add_key(track, seconds, values, width);
    for (size_t part = 0; keys->is_cubic && part <= 2; part += 2)
        for (size_t i = 0; i < width; i++)
            TR_PUSH(track->slopes, number_of(keys, key * 3 + part, i));
}

static void add_track(tr_gltf_reader *reader, tr_clip *clip, tr_clip_track track, const key_list *keys, size_t width)
{
    if (!width || !tr_gltf_spend(reader, (double)keys->times.count * (double)width))
        return;
    for (size_t key = 0; key < keys->times.count; key++) {
        double seconds = *tr_gltf_element(&keys->times, key);
        if (keys->is_stepped && key)
            add_key(&track, keys, key - 1, seconds, width);
        add_key(&track, keys, key, seconds, width);
    }
    tr_clip_add_track(clip, track);
}

static void add_tracks(tr_gltf_reader *reader, tr_clip *clip, tr_gltf_placed_node placed, tr_channel channel,
                       const key_list *keys)
{
    const tr_model *model = reader->job->model;
    if (channel != TR_CHANNEL_MORPH)
        add_track(reader, clip, (tr_clip_track){placed.node, channel}, keys, keys->width);
    else if (tr_gltf_spend(reader, placed.end - placed.node))
        for (uint32_t node = placed.node; node < placed.end; node++)
            if (model->nodes.items[node].geometry != TR_NONE)
                add_track(reader, clip, (tr_clip_track){node, channel}, keys,
                          model->geometries.items[model->nodes.items[node].geometry]->morphs.count);
}

static void leave_out(tr_gltf_reader *reader, const char *cause)
{
    tr_import_job_warn(reader->job, tr_format("an animation's channel is left out, because %s", cause));
}

static void add_channel(tr_gltf_reader *reader, tr_clip *clip, const tr_gltf_animation_sampler *sampler,
                        tr_gltf_placed_node placed, tr_channel channel)
{
    int width = channel == TR_CHANNEL_MORPH ? 1 : channel == TR_CHANNEL_ORIENTATION ? 4 : 3;
    key_list keys = {.times = tr_gltf_read_accessor(reader, sampler->input, 1, TR_GLTF_ALL, NULL),
                     .is_cubic = strcmp(sampler->interpolation, "CUBICSPLINE") == 0,
                     .is_stepped = strcmp(sampler->interpolation, "STEP") == 0};
    keys.values = tr_gltf_read_accessor(reader, sampler->output, width, TR_GLTF_ALL, NULL);
    size_t parts = keys.times.count * (keys.is_cubic ? 3 : 1);
    if (parts && !reader->failed) {
        keys.width = channel == TR_CHANNEL_MORPH ? keys.values.count / parts : (size_t)width;
        if (keys.values.width != width || keys.values.count < parts)
            leave_out(reader, "it does not have a value for each of its keys");
        else
            add_tracks(reader, clip, placed, channel, &keys);
    }
    free(keys.times.items);
    free(keys.values.items);
}

static void add_clip(tr_gltf_reader *reader, const tr_gltf_animation *animation)
{
    static const char *const paths[] = {[TR_CHANNEL_POSITION] = "translation",
                                        [TR_CHANNEL_ORIENTATION] = "rotation",
                                        [TR_CHANNEL_SCALE] = "scale",
                                        [TR_CHANNEL_MORPH] = "weights"};
    tr_clip clip = {0};
    TR_EACH (channel, animation->channels)
        for (size_t i = 0; i < TR_COUNT(paths) && !reader->failed; i++) {
            if (strcmp(channel->path, paths[i]) != 0)
                continue;
            if ((size_t)channel->sampler >= animation->samplers.count ||
                (size_t)channel->node >= reader->document->nodes.count)
                leave_out(reader, "its sampler or its node is not in the file");
            else if (reader->nodes[channel->node].in_scene)
                add_channel(reader, &clip, &animation->samplers.items[channel->sampler], reader->nodes[channel->node],
                            (tr_channel)i);
        }
    tr_model_add_clip(reader->job->model, clip, animation->name);
}

void tr_gltf_add_clips(tr_gltf_reader *reader)
{
    TR_EACH (animation, reader->document->animations)
        add_clip(reader, animation);
}
