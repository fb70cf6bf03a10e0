/* glTF, as JSON or packed in a .glb. */
#include "import/assimp/assimp.h"

#include "import/text/json.h"
#include "import/text/scan.h"
#include "import/texture.h"

#include <string.h>

enum { GLB_HEADER_SIZE = 20 };

/* Assimp puts one of its own after the file's. */
static bool is_default_material(const struct aiScene *scene, unsigned index)
{
    return index + 1 == scene->mNumMaterials;
}

static size_t json_offset(tr_bytes file)
{
    return tr_has_mark(file, "glTF") ? GLB_HEADER_SIZE : 0;
}

/* Assimp binds bones and clips by name, but names need not be unique. With the key spoilt, it numbers the nodes. */
static void hide_names(char *json)
{
    tr_raw_json_items nodes = tr_raw_json_list(tr_raw_json_member(json, "nodes"));
    TR_EACH (node, nodes) {
        const char *key = tr_raw_json_key(*node, "name");
        if (key)
            json[key + 1 - json] = 'N';
    }
    free(nodes.items);
}

static const tr_converted_node *node_numbered(const tr_conversion *conversion, size_t index)
{
    char *name = tr_format("nodes[%zu]", index);
    const tr_converted_node *node = tr_next_named(conversion, name, NULL);
    free(name);
    return node;
}

/* A node with no name takes its mesh's. */
static void restore_names(tr_conversion *conversion, const char *json)
{
    tr_raw_json_items nodes = tr_raw_json_list(tr_raw_json_member(json, "nodes"));
    tr_raw_json_items meshes = tr_raw_json_list(tr_raw_json_member(json, "meshes"));
    for (size_t i = 0; i < nodes.count; i++) {
        const tr_converted_node *node = node_numbered(conversion, i);
        if (!node)
            continue;
        const char *given = tr_raw_json_member(nodes.items[i], "Name");
        size_t mesh = tr_raw_json_index(tr_raw_json_member(nodes.items[i], "mesh"));
        if ((!given || tr_raw_json_is_text(given, "")) && mesh < meshes.count)
            given = tr_raw_json_member(meshes.items[mesh], "name");
        char **name = &conversion->job->model->nodes.items[node->node].name;
        free(*name);
        *name = tr_raw_json_text(given);
    }
    free(nodes.items);
    free(meshes.items);
}

/* Assimp rounds a node's place to floats, which in map coordinates moves it. */
static void restore_position(tr_model *model, const tr_converted_node *node, const char *json)
{
    const char *matrix = tr_raw_json_member(json, "matrix");
    tr_raw_json_items list = tr_raw_json_list(matrix ? matrix : tr_raw_json_member(json, "translation"));
    const char **last = list.count == (matrix ? 16 : 3) ? list.items + (matrix ? 12 : 0) : NULL;
    tr_vec3 exact;
    if (last && tr_scan_number(&last[0], &exact.x) && tr_scan_number(&last[1], &exact.y) &&
        tr_scan_number(&last[2], &exact.z) && tr_is_far(exact)) {
        tr_model_node *placed = &model->nodes.items[node->node];
        if (tr_same(placed->pose.position, TR_ZERO) && placed->parent != TR_NONE) /* the upper half of a shear */
            placed = &model->nodes.items[placed->parent];
        placed->pose.position = exact;
    }
    free(list.items);
}

static void restore_positions(tr_conversion *conversion, const char *json)
{
    tr_raw_json_items nodes = tr_raw_json_list(tr_raw_json_member(json, "nodes"));
    for (size_t i = 0; i < nodes.count; i++) {
        const tr_converted_node *node = node_numbered(conversion, i);
        if (node)
            restore_position(conversion->job->model, node, nodes.items[i]);
    }
    free(nodes.items);
}

#define UNSHARE(array)                 \
    ((array).capacity = (array).count, \
     (array).items = (array).count ? tr_copy((array).items, (array).count * sizeof *(array).items) : NULL)

static tr_geometry *copy_geometry(const tr_geometry *original)
{
    tr_geometry *copy = tr_copy(original, sizeof *original);
    copy->references = 1;
    copy->coarser = NULL;
    copy->material = original->material ? tr_model_material_copy(original->material) : NULL;
    UNSHARE(copy->vertices);
    UNSHARE(copy->indices);
    UNSHARE(copy->joints);
    UNSHARE(copy->influences);
    UNSHARE(copy->morphs);
    TR_EACH (morph, copy->morphs)
        UNSHARE(morph->shifts);
    return copy;
}

/* Weights belong to a geometry, so a node that shares one needs a copy to differ. `users` counts for each. */
static void set_weights(tr_model *model, tr_model_node *node, const tr_raw_json_items *weights, uint32_t *users)
{
    tr_geometry *geometry = model->geometries.items[node->geometry];
    bool is_shared = users[node->geometry] > 1;
    for (size_t i = 0; i < weights->count && i < geometry->morphs.count; i++) {
        const char *text = weights->items[i];
        double weight;
        if (!tr_scan_number(&text, &weight) || (float)weight == geometry->morphs.items[i].weight)
            continue;
        if (is_shared) {
            users[node->geometry]--;
            node->geometry = (uint32_t)model->geometries.count;
            geometry = copy_geometry(geometry);
            TR_PUSH(model->geometries, geometry);
            is_shared = false;
        }
        geometry->morphs.items[i].weight = (float)weight;
    }
}

/* Assimp reads a mesh's weights, but not those of a node, which take their place. */
static void restore_weights(tr_conversion *conversion, const char *json)
{
    tr_model *model = conversion->job->model;
    uint32_t *users = tr_alloc(model->geometries.count, sizeof *users);
    TR_EACH (node, model->nodes)
        if (node->geometry != TR_NONE)
            users[node->geometry]++;
    tr_raw_json_items nodes = tr_raw_json_list(tr_raw_json_member(json, "nodes"));
    for (size_t i = 0; i < nodes.count; i++) {
        tr_raw_json_items weights = tr_raw_json_list(tr_raw_json_member(nodes.items[i], "weights"));
        const tr_converted_node *node = weights.count ? node_numbered(conversion, i) : NULL;
        for (uint32_t k = 0; node && k < node->holders; k++)
            set_weights(model, &model->nodes.items[node->first_holder + k], &weights, users);
        free(weights.items);
    }
    free(nodes.items);
    free(users);
}

/* Each value holds until the next key's time. */
static void make_stepped(tr_clip_track *track)
{
    tr_clip_track stepped = {track->node, track->channel};
    size_t width = track->values.count / track->times.count;
    for (size_t i = 0; i < track->times.count * 2 - 1; i++) {
        TR_PUSH(stepped.times, track->times.items[(i + 1) / 2]);
        for (size_t k = 0; k < width; k++)
            TR_PUSH(stepped.values, track->values.items[i / 2 * width + k]);
    }
    free(track->times.items);
    free(track->values.items);
    *track = stepped;
}

static void step_target(const tr_conversion *conversion, tr_clip *clip, const char *target, bool *stepped)
{
    static const char *const paths[] = {[TR_CHANNEL_POSITION] = "translation",
                                        [TR_CHANNEL_ORIENTATION] = "rotation",
                                        [TR_CHANNEL_SCALE] = "scale",
                                        [TR_CHANNEL_MORPH] = "weights"};
    const tr_converted_node *node = node_numbered(conversion, tr_raw_json_index(tr_raw_json_member(target, "node")));
    const char *path = tr_raw_json_member(target, "path");
    for (size_t i = 0; node && i < clip->tracks.count; i++) {
        tr_clip_track *track = &clip->tracks.items[i];
        bool is_own = track->channel == TR_CHANNEL_MORPH ? track->node - node->first_holder < node->holders
                                                         : track->node == node->node;
        if (is_own && !stepped[i] && tr_raw_json_is_text(path, paths[track->channel])) {
            make_stepped(track);
            stepped[i] = true;
        }
    }
}

/* Assimp forgets how keys are joined. */
static void restore_steps(const tr_conversion *conversion, tr_clip *clip, const char *animation)
{
    tr_raw_json_items samplers = tr_raw_json_list(tr_raw_json_member(animation, "samplers"));
    tr_raw_json_items channels = tr_raw_json_list(tr_raw_json_member(animation, "channels"));
    bool *stepped = tr_alloc(clip->tracks.count, sizeof *stepped);
    TR_EACH (channel, channels) {
        size_t sampler = tr_raw_json_index(tr_raw_json_member(*channel, "sampler"));
        if (sampler < samplers.count &&
            tr_raw_json_is_text(tr_raw_json_member(samplers.items[sampler], "interpolation"), "STEP"))
            step_target(conversion, clip, tr_raw_json_member(*channel, "target"), stepped);
    }
    free(stepped);
    free(samplers.items);
    free(channels.items);
}

static void finish_gltf(tr_conversion *conversion, tr_bytes file)
{
    const char *json = file.data + json_offset(file);
    tr_model *model = conversion->job->model;
    restore_names(conversion, json);
    restore_positions(conversion, json);
    restore_weights(conversion, json);
    tr_raw_json_items animations = tr_raw_json_list(tr_raw_json_member(json, "animations"));
    for (size_t i = 0; i < animations.count && animations.count == model->clips.count; i++)
        restore_steps(conversion, &model->clips.items[i], animations.items[i]);
    free(animations.items);
}

/* Assimp would crash on the first, and is unclear about the second. */
static bool check_supported(tr_import_job *job, const char *json)
{
    tr_raw_json_items skins = tr_raw_json_list(tr_raw_json_member(json, "skins"));
    tr_raw_json_items required = tr_raw_json_list(tr_raw_json_member(json, "extensionsRequired"));
    bool supported = true;
    TR_EACH (skin, skins)
        if (!tr_raw_json_member(*skin, "inverseBindMatrices"))
            supported =
                tr_import_job_fail(job, "it has a skin without inverseBindMatrices, which Troupe does not read");
    TR_EACH (extension, required)
        if (tr_raw_json_is_text(*extension, "EXT_meshopt_compression") ||
            tr_raw_json_is_text(*extension, "KHR_meshopt_compression"))
            supported = tr_import_job_fail(job, "it needs meshopt compression, which Troupe does not read");
    free(skins.items);
    free(required.items);
    return supported;
}

static bool read_gltf(tr_import_job *job, tr_bytes file)
{
    bool packed = json_offset(file) > 0;
    if (packed && (file.size < GLB_HEADER_SIZE || tr_little_number(file.data + 8, 4) > file.size))
        return tr_import_job_fail(job, "the glTF file is cut short");
    const tr_dialect dialect = {"glTF", packed ? "glb" : "gltf", .is_gltf = true,
                                .is_default_material = is_default_material, .finish = finish_gltf};
    job->names_are_uris = true;
    tr_buffer copy = {0};
    if (packed)
        tr_buffer_append(&copy, file.data, file.size);
    bool read = (packed || tr_file_text(job, file, &copy)) && check_supported(job, copy.items + json_offset(file));
    if (read)
        hide_names(copy.items + json_offset(file));
    read = read && tr_assimp_read(job, tr_bytes_of(&copy), &dialect);
    free(copy.items);
    return read;
}

static bool recognise_gltf(const tr_file_head *sample)
{
    const char *text = sample->text;
    return tr_has_mark(sample->file, "glTF") ||
           (*text == '{' &&
            (strstr(text, "\"asset\"") || strstr(text, "\"accessors\"") || strstr(text, "\"buffers\"")));
}

const tr_format_reader TR_GLTF_READER = {recognise_gltf, read_gltf};
