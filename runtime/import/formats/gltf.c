/* glTF, as JSON or packed in a .glb. Assimp reads it, and what Assimp loses is then restored from the JSON. */
#include "import/assimp/assimp.h"

#include "base/json.h"
#include "import/texture.h"

#include <string.h>

enum { GLB_JSON_SIZE_OFFSET = 12, GLB_HEADER_SIZE = 20 };

/* Assimp puts one of its own after the file's. */
static bool is_default_material(const struct aiScene *scene, unsigned index)
{
    return index + 1 == scene->mNumMaterials;
}

/* Empty if the object has no such array. */
static const tr_json *array_in(const tr_json *object, const char *key)
{
    static const tr_json empty = {TR_JSON_ARRAY};
    const tr_json *array = tr_json_member(object, key, TR_JSON_ARRAY);
    return array ? array : &empty;
}

/* SIZE_MAX if the object has no such index. */
static size_t index_in(const tr_json *object, const char *key)
{
    double index = -1;
    tr_json_number(object, key, &index);
    return index >= 0 && index <= UINT32_MAX ? (size_t)index : SIZE_MAX;
}

static bool is_text(const char *text, const char *wanted)
{
    return text && strcmp(text, wanted) == 0;
}

static bool is_sane_number(const tr_json *value)
{
    return value->kind == TR_JSON_NUMBER && tr_is_sane(value->number);
}

/* Assimp binds bones and clips by name, but names need not be unique. With each "name" key changed to "Name", it
 * numbers the nodes instead. */
static void hide_names(const tr_json *gltf, char *text)
{
    TR_EACH (node, array_in(gltf, "nodes")->members)
        TR_EACH (member, node->members)
            if (is_text(member->key, "name"))
                text[member->key_offset] = 'N';
}

static const tr_converted_node *node_numbered(const tr_conversion *conversion, size_t index)
{
    char *name = tr_format("nodes[%zu]", index);
    const tr_converted_node *node = tr_next_named(conversion, name, NULL);
    free(name);
    return node;
}

/* A node with no name takes its mesh's. */
static void restore_name(tr_model_node *node, const tr_json *json, const tr_json *meshes)
{
    const char *given = tr_json_text(json, "name");
    size_t mesh = index_in(json, "mesh");
    if ((!given || !*given) && mesh < meshes->members.count)
        given = tr_json_text(&meshes->members.items[mesh], "name");
    tr_replace_text(&node->name, given ? given : "");
    for (char *at = node->name; (at = strpbrk(at, "\b\f\n\r\t"));)
        *at = ' ';
}

/* Assimp rounds a node's place to floats, which in map coordinates moves it. */
static void restore_position(tr_model *model, tr_model_node *node, const tr_json *json)
{
    bool has_matrix = tr_json_has(json, "matrix");
    const tr_json *numbers = array_in(json, has_matrix ? "matrix" : "translation");
    if (numbers->members.count != (has_matrix ? 16 : 3))
        return;
    const tr_json *xyz = numbers->members.items + (has_matrix ? 12 : 0);
    tr_vec3 exact = {xyz[0].number, xyz[1].number, xyz[2].number};
    if (!is_sane_number(&xyz[0]) || !is_sane_number(&xyz[1]) || !is_sane_number(&xyz[2]) || !tr_is_far(exact))
        return;
    if (tr_same(node->pose.position, TR_ZERO) && node->parent != TR_NONE) /* the upper half of a shear */
        node = &model->nodes.items[node->parent];
    node->pose.position = exact;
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

/* Assimp reads a mesh's morph weights, but not a node's, which override them. Weights belong to a geometry, so a node
 * that shares one needs a copy. `users` counts the nodes of each geometry. */
static void set_weights(tr_model *model, tr_model_node *node, const tr_json *weights, uint32_t *users)
{
    tr_geometry *geometry = model->geometries.items[node->geometry];
    bool is_shared = users[node->geometry] > 1;
    for (size_t i = 0; i < weights->members.count && i < geometry->morphs.count; i++) {
        const tr_json *weight = &weights->members.items[i];
        if (!is_sane_number(weight) || (float)weight->number == geometry->morphs.items[i].weight)
            continue;
        if (is_shared) {
            users[node->geometry]--;
            node->geometry = (uint32_t)model->geometries.count;
            geometry = copy_geometry(geometry);
            TR_PUSH(model->geometries, geometry);
            is_shared = false;
        }
        geometry->morphs.items[i].weight = (float)weight->number;
    }
}

static void restore_nodes(tr_conversion *conversion, const tr_json *gltf)
{
    tr_model *model = conversion->job->model;
    uint32_t *users = tr_alloc(model->geometries.count, sizeof *users);
    TR_EACH (node, model->nodes)
        if (node->geometry != TR_NONE)
            users[node->geometry]++;
    const tr_json *nodes = array_in(gltf, "nodes"), *meshes = array_in(gltf, "meshes");
    for (size_t i = 0; i < nodes->members.count; i++) {
        const tr_json *json = &nodes->members.items[i], *weights = array_in(json, "weights");
        const tr_converted_node *node = node_numbered(conversion, i);
        if (!node)
            continue;
        restore_name(&model->nodes.items[node->node], json, meshes);
        restore_position(model, &model->nodes.items[node->node], json);
        for (uint32_t k = 0; weights->members.count && k < node->mesh_nodes; k++)
            set_weights(model, &model->nodes.items[node->first_mesh_node + k], weights, users);
    }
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

static void step_target(const tr_conversion *conversion, tr_clip *clip, const tr_json *target, bool *stepped)
{
    static const char *const paths[] = {[TR_CHANNEL_POSITION] = "translation",
                                        [TR_CHANNEL_ORIENTATION] = "rotation",
                                        [TR_CHANNEL_SCALE] = "scale",
                                        [TR_CHANNEL_MORPH] = "weights"};
    const tr_converted_node *node = node_numbered(conversion, index_in(target, "node"));
    const char *path = tr_json_text(target, "path");
    for (size_t i = 0; node && i < clip->tracks.count; i++) {
        tr_clip_track *track = &clip->tracks.items[i];
        bool is_own = track->channel == TR_CHANNEL_MORPH ? track->node - node->first_mesh_node < node->mesh_nodes
                                                         : track->node == node->node;
        if (is_own && !stepped[i] && is_text(path, paths[track->channel])) {
            make_stepped(track);
            stepped[i] = true;
        }
    }
}

/* Assimp forgets which samplers have STEP interpolation. */
static void restore_steps(const tr_conversion *conversion, tr_clip *clip, const tr_json *animation)
{
    const tr_json *samplers = array_in(animation, "samplers");
    bool *stepped = tr_alloc(clip->tracks.count, sizeof *stepped);
    TR_EACH (channel, array_in(animation, "channels")->members) {
        size_t sampler = index_in(channel, "sampler");
        const tr_json *target = tr_json_member(channel, "target", TR_JSON_OBJECT);
        if (target && sampler < samplers->members.count &&
            is_text(tr_json_text(&samplers->members.items[sampler], "interpolation"), "STEP"))
            step_target(conversion, clip, target, stepped);
    }
    free(stepped);
}

static void finish_gltf(tr_conversion *conversion, tr_bytes file)
{
    const tr_json *gltf = conversion->dialect->context, *animations = array_in(gltf, "animations");
    tr_model *model = conversion->job->model;
    restore_nodes(conversion, gltf);
    for (size_t i = 0; i < model->clips.count && animations->members.count == model->clips.count; i++)
        restore_steps(conversion, &model->clips.items[i], &animations->members.items[i]);
}

/* Assimp would crash on a skin without bind matrices, and gives an unclear error for meshopt compression. */
static bool check_supported(tr_import_job *job, const tr_json *gltf)
{
    TR_EACH (extension, array_in(gltf, "extensionsRequired")->members)
        if (is_text(extension->text, "EXT_meshopt_compression") || is_text(extension->text, "KHR_meshopt_compression"))
            return tr_import_job_fail(job, "it needs meshopt compression, which Troupe does not read");
    TR_EACH (skin, array_in(gltf, "skins")->members)
        if (!tr_json_has(skin, "inverseBindMatrices"))
            return tr_import_job_fail(job, "it has a skin without inverseBindMatrices, which Troupe does not read");
    return true;
}

/* Changes the file. If its JSON is malformed, it is left to Assimp to say how. */
static bool read_copy(tr_import_job *job, tr_buffer *file, bool packed)
{
    static const char *const needed[] = {"nodes", "meshes", "skins", "animations", "extensionsRequired", NULL};
    char *text = file->items + (packed ? GLB_HEADER_SIZE : 0);
    size_t size = file->count - (size_t)(text - file->items);
    if (packed)
        size = (size_t)tr_min((double)size, tr_little_endian(file->items + GLB_JSON_SIZE_OFFSET, 4));
    tr_json gltf = tr_json_parse_members(text, size, needed);
    hide_names(&gltf, text);
    const tr_dialect dialect = {"glTF",
                                packed ? "glb" : "gltf",
                                .is_gltf = true,
                                .is_default_material = is_default_material,
                                .finish = finish_gltf,
                                .context = &gltf};
    bool read = check_supported(job, &gltf) && tr_assimp_read(job, tr_bytes_of(file), &dialect);
    tr_json_free(&gltf);
    return read;
}

static bool read_gltf(tr_import_job *job, tr_bytes file)
{
    bool packed = tr_has_mark(file, "glTF");
    if (packed && (file.size < GLB_HEADER_SIZE || tr_little_endian(file.data + 8, 4) > file.size))
        return tr_import_job_fail(job, "the glTF file is cut short");
    job->names_are_uris = true;
    tr_buffer copy = {0};
    if (packed)
        tr_buffer_append(&copy, file.data, file.size);
    bool read = (packed || tr_file_text(job, file, &copy)) && read_copy(job, &copy, packed);
    free(copy.items);
    return read;
}

static bool recognise_gltf(const tr_file_head *head)
{
    const char *text = head->text;
    return tr_has_mark(head->file, "glTF") ||
           (*text == '{' &&
            (strstr(text, "\"asset\"") || strstr(text, "\"accessors\"") || strstr(text, "\"buffers\"")));
}

const tr_format_reader TR_GLTF_READER = {recognise_gltf, read_gltf};
