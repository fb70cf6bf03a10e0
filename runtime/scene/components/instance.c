/* Turns a model's nodes into objects. */
#include "base/text.h"
#include "scene/components/model_lights.h"
#include "scene/components/name.h"
#include "scene/components/rig.h"
#include "scene/record.h"

#include <string.h>

typedef enum { LEFT_OUT, FRAME_ONLY, DRAWN } usage;

/* NULL for no name. The caller frees it. */
static char *mended_name(const char *name)
{
    enum { ROOM_FOR_SUFFIX = 16 };
    name += strspn(name, " ");
    size_t length = strnlen(name, TR_MAX_NAME - ROOM_FOR_SUFFIX);
    while (length && ((name[length] & 0xc0) == 0x80 || name[length - 1] == ' '))
        length--;
    if (!length)
        return NULL;
    char *mended = tr_format("_%.*s", (int)length, name);
    for (char *at = mended; (at = strpbrk(at, "/ \t\n\r\v\f"));)
        *at = '_';
    if (tr_check_name(mended + 1, &(tr_error){0}))
        memmove(mended, mended + 1, length + 1);
    return mended;
}

static void place_part(tr_world *world, tr_node part, tr_node parent, const char *file_name, uint32_t index)
{
    enum { COUNTED_NAMESAKES = 100 };
    char *stem = mended_name(file_name), *name = stem ? tr_copy_text(stem) : NULL;
    /* Past a few namesakes, counting on from the node's own number finds a free one at once. */
    for (uint32_t number = 2; name && tr_find_child(world, parent, name);
         number += number == COUNTED_NAMESAKES ? index : 1) {
        free(name);
        name = tr_format("%s_%u", stem, number);
    }
    tr_node_place(world, part, parent, name);
    free(stem);
    free(name);
}

static bool is_named(const tr_model_node *node, const char *wanted)
{
    char *mended = mended_name(node->name);
    bool named = mended && (strcmp(node->name, wanted) == 0 || strcmp(mended, wanted) == 0);
    free(mended);
    return named;
}

/* While a path is followed. */
typedef struct {
    bool in_reach, matches, draws;
} candidate;

static bool match_name(const tr_model *model, const char *name, candidate *all, tr_suggestion *suggestion)
{
    bool found = false;
    for (size_t i = 0; i < model->nodes.count; i++) {
        const tr_model_node *node = &model->nodes.items[i];
        all[i].matches = all[i].in_reach && is_named(node, name);
        found |= all[i].matches;
        if (all[i].in_reach && *node->name && suggestion)
            tr_suggestion_offer(suggestion, node->name);
    }
    return found;
}

static void reach_below_matches(const tr_model *model, candidate *all)
{
    for (size_t i = 0; i < model->nodes.count; i++) {
        uint32_t parent = model->nodes.items[i].parent;
        all[i].in_reach = parent != TR_NONE && (all[parent].matches || all[parent].in_reach);
    }
}

/* As in an object's path, a step may skip levels. A file's own name for a part may hold a slash, and comes first. */
static bool match_path(const tr_model *model, const char *path, candidate *all, tr_error *err)
{
    for (const char *rest = path; !match_name(model, rest, all, NULL);) {
        size_t length = strcspn(rest, "/");
        char *step = tr_copy(rest, length);
        tr_suggestion suggestion = {.word = step};
        bool found = match_name(model, step, all, &suggestion);
        free(step);
        if (!found) {
            tr_error_set(err, TR_OBJECT, "the model has no part named \"%.200s\"", path);
            if (suggestion.best)
                tr_error_append(err, " (did you mean \"%.*s%s%s\"?)", (int)(rest - path), path, suggestion.best,
                                rest + length);
            else
                tr_error_append(err, " (`troupe info` lists its parts)");
            return false;
        }
        reach_below_matches(model, all);
        rest += length + 1;
    }
    return true;
}

/* A bone often shares its name with a mesh. */
static uint32_t first_match_that_draws(const tr_model *model, candidate *all)
{
    uint32_t first = TR_NONE;
    for (uint32_t i = (uint32_t)model->nodes.count; i-- > 0;) {
        const tr_model_node *node = &model->nodes.items[i];
        all[i].draws |= node->geometry != TR_NONE;
        if (node->parent != TR_NONE)
            all[node->parent].draws |= all[i].draws;
        first = all[i].matches && all[i].draws ? i : first;
    }
    return first;
}

static bool find_node(const tr_model *model, const char *path, uint32_t *index, tr_error *err)
{
    if (!*path)
        return tr_fail(err, TR_OBJECT, "no part is named after the #; leave it out to load the whole model");
    candidate *all = tr_alloc(model->nodes.count, sizeof *all);
    for (size_t i = 0; i < model->nodes.count; i++)
        all[i].in_reach = true;
    bool found = match_path(model, path, all, err);
    *index = first_match_that_draws(model, all);
    free(all);
    if (found && *index == TR_NONE)
        return tr_fail(err, TR_OBJECT,
                       "the part \"%.200s\" is a bone or an empty group, with nothing to draw; name a part that holds "
                       "a mesh, or load the whole model",
                       path);
    return found;
}

static void keep_frames_of(const tr_model *model, uint32_t index, usage *usages)
{
    for (; index != TR_NONE && usages[index] == LEFT_OUT; index = model->nodes.items[index].parent)
        usages[index] = FRAME_ONLY;
}

/* A part still needs the frames above it, which hold the file's units and up axis, and the bones of its skins. */
static void choose_nodes(const tr_model *model, uint32_t top, usage *usages)
{
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        uint32_t parent = model->nodes.items[i].parent;
        usages[i] = top == TR_NONE || i == top || (parent != TR_NONE && usages[parent] == DRAWN) ? DRAWN : LEFT_OUT;
    }
    if (top == TR_NONE)
        return;
    keep_frames_of(model, model->nodes.items[top].parent, usages);
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        uint32_t geometry = model->nodes.items[i].geometry;
        if (usages[i] == DRAWN && geometry != TR_NONE)
            TR_EACH (joint, model->geometries.items[geometry]->joints)
                keep_frames_of(model, joint->node, usages);
    }
}

static void add_part(tr_world *world, tr_rig *rig, const tr_model *model, uint32_t index, usage use, tr_node root,
                     tr_node holder)
{
    const tr_model_node *node = &model->nodes.items[index];
    tr_geometry *geometry = use == DRAWN && node->geometry != TR_NONE ? model->geometries.items[node->geometry] : NULL;
    tr_mesh *mesh = geometry ? tr_mesh_from_geometry(&world->meshes, tr_geometry_retain(geometry)) : NULL;
    tr_node part = tr_node_create(world, mesh ? TR_SHAPE : TR_GROUP, mesh, &(tr_error){0});
    tr_mesh_release(mesh);
    tr_node parent = node->parent == TR_NONE ? holder : tr_model_part(world, root, node->parent);
    place_part(world, part, parent, node->name, index);
    tr_node_set_pose(world, part, &node->pose);
    tr_set_flag(tr_record_of(world, part), TR_IN_MODEL, parent == root);
    tr_rig_join(world, rig, part, index);
}

/* A file's lights and cameras face -Z, and Troupe's +Z. So each is turned round within its node, which clips may move.
 * If the node holds nothing else, it hands over its name. */
static tr_node add_facing_back(tr_world *world, tr_node root, uint32_t index, tr_kind kind, const char *plain_name)
{
    tr_node holder = tr_model_part(world, root, index), added = tr_node_create(world, kind, NULL, &(tr_error){0});
    bool takes_name =
        tr_node_name(world, holder) && !tr_node_mesh(world, holder) && !tr_node_first_child(world, holder);
    place_part(world, added, holder, takes_name ? tr_node_name(world, holder) : plain_name, index);
    if (takes_name)
        tr_node_place(world, holder, tr_node_parent(world, holder), NULL);
    tr_node_set_angles(world, added, (tr_angles){.yaw = 180});
    return added;
}

tr_node tr_node_from_model_with(tr_world *world, tr_model *model, const char *part, unsigned with, tr_error *err)
{
    uint32_t top = TR_NONE;
    size_t most = model->nodes.count + 2 + (with ? model->lights.count + model->cameras.count : 0);
    if ((part && !find_node(model, part, &top, err)) || !tr_check_room(world, most, err))
        return TR_WORLD;
    tr_node root = tr_node_create(world, TR_GROUP, NULL, err),
            holder = part ? tr_node_create(world, TR_GROUP, NULL, err) : root;
    tr_rig *rig = tr_rig_create(model);
    tr_rig_join(world, rig, root, TR_NONE);

    usage *usages = tr_alloc(model->nodes.count, sizeof *usages);
    choose_nodes(model, top, usages);
    for (uint32_t i = 0; i < model->nodes.count; i++)
        if (usages[i] != LEFT_OUT)
            add_part(world, rig, model, i, usages[i], root, holder);
    TR_EACH (light, model->lights)
        if ((with & TR_WITH_LIGHTS) && usages[light->node] == DRAWN)
            tr_copy_model_light(world, add_facing_back(world, root, light->node, TR_LIGHT, "light"), light);
    TR_EACH (camera, model->cameras)
        if ((with & TR_WITH_CAMERAS) && usages[camera->node] == DRAWN)
            tr_copy_model_camera(world, add_facing_back(world, root, camera->node, TR_CAMERA, "camera"), camera);
    free(usages);
    if (part) {
        tr_node_set_position(world, holder,
                             tr_scale(tr_node_world_position(world, tr_model_part(world, root, top)), -1));
        tr_node_place(world, holder, root, NULL);
        tr_record_of(world, holder)->flags |= TR_IN_MODEL;
    }
    return root;
}

tr_node tr_node_from_model(tr_world *world, tr_model *model, const char *part, tr_error *err)
{
    return tr_node_from_model_with(world, model, part, 0, err);
}
