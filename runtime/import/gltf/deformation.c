/* A glTF primitive's skin and morph targets. */
#include "import/gltf/primitive.h"

#include "import/shape.h"

#include <stdio.h>

/* False if the primitive has no such set. */
static bool add_influences(const tr_gltf_shape *shape, int set, size_t joint_count)
{
    char name[32];
    snprintf(name, sizeof name, "JOINTS_%d", set);
    tr_gltf_values joints = tr_gltf_read_attribute(shape, name, 4);
    snprintf(name, sizeof name, "WEIGHTS_%d", set);
    tr_gltf_values weights = tr_gltf_read_attribute(shape, name, 4);
    bool found = joints.items && weights.items;
    for (size_t i = 0; found && i < joints.count; i++)
        for (int k = 0; k < 4; k++) {
            double joint = tr_gltf_element(&joints, i)[k];
            if (joint >= 0 && joint < (double)joint_count && joint <= UINT16_MAX)
                tr_add_influence(&shape->geometry->influences.items[i], (size_t)joint, tr_gltf_element(&weights, i)[k]);
        }
    free(joints.items);
    free(weights.items);
    return found;
}

static tr_affine inverse_bind_of(tr_gltf_reader *reader, const tr_gltf_skin *skin, size_t joint)
{
    if (skin->inverse_bind_matrices < 0)
        return TR_IDENTITY;
    tr_gltf_values matrix =
        tr_gltf_read_accessor(reader, skin->inverse_bind_matrices, 16, (tr_gltf_range){joint, 1}, NULL);
    tr_affine frame = matrix.items ? tr_gltf_affine(matrix.items) : TR_IDENTITY;
    free(matrix.items);
    return frame;
}

/* Lists only the joints that move some vertex, and numbers the influences to suit. */
static void list_joints(const tr_gltf_shape *shape, const tr_gltf_skin *skin)
{
    tr_geometry *geometry = shape->geometry;
    uint32_t *places = tr_alloc(skin->joints.count, sizeof *places); /* from 1 */
    TR_EACH (influence, geometry->influences)
        for (int i = 0; i < 4; i++)
            if (influence->weights[i] > 0)
                places[influence->joints[i]] = 1;
    for (size_t i = 0; i < skin->joints.count; i++)
        if (places[i] &&
            tr_gltf_check_index(shape->reader, "node", skin->joints.items[i], shape->reader->document->nodes.count)) {
            TR_PUSH(geometry->joints,
                    (tr_joint){(uint32_t)skin->joints.items[i], inverse_bind_of(shape->reader, skin, i)});
            places[i] = (uint32_t)geometry->joints.count;
        }
    TR_EACH (influence, geometry->influences)
        for (int i = 0; i < 4; i++)
            influence->joints[i] = influence->weights[i] > 0 ? (uint16_t)(places[influence->joints[i]] - 1) : 0;
    free(places);
}

void tr_gltf_add_skin(const tr_gltf_shape *shape, const tr_gltf_skin *skin)
{
    if (!tr_gltf_spend(shape->reader, (double)skin->joints.count))
        return;
    tr_begin_influences(shape->geometry);
    for (int set = 0; add_influences(shape, set, skin->joints.count);)
        set++;
    list_joints(shape, skin);
    tr_finish_influences(shape->geometry);
}

/* Into the three floats at `first`, and at each `stride` bytes after. */
static void read_shifts(const tr_gltf_shape *shape, const tr_gltf_attributes *target, const char *name, float *first,
                        size_t stride)
{
    int accessor = tr_gltf_attribute_named(target, name);
    if (accessor < 0 || !tr_gltf_covers_vertices(shape, accessor, "morph target"))
        return;
    tr_gltf_values shifts = tr_gltf_read_accessor(shape->reader, accessor, 3, shape->range, NULL);
    for (size_t i = 0; i < shifts.count; i++)
        for (int k = 0; k < 3; k++)
            ((float *)((char *)first + i * stride))[k] = tr_sane_or_zero(tr_gltf_element(&shifts, i)[k]);
    free(shifts.items);
}

static void add_morph(const tr_gltf_shape *shape, const tr_gltf_attributes *target, float weight)
{
    size_t count = shape->geometry->vertices.count;
    tr_morph morph = {weight, {tr_alloc(count, sizeof(tr_morph_vertex)), count, count}};
    read_shifts(shape, target, "POSITION", morph.shifts.items->position, sizeof(tr_morph_vertex));
    if (tr_gltf_attribute_named(&shape->primitive->attributes, "NORMAL") >= 0)
        read_shifts(shape, target, "NORMAL", morph.shifts.items->normal, sizeof(tr_morph_vertex));
    if (shape->geometry->tangents.count && tr_gltf_attribute_named(target, "TANGENT") >= 0) {
        morph.tangent_shifts.items = tr_alloc(count, sizeof(tr_tangent));
        morph.tangent_shifts.count = morph.tangent_shifts.capacity = count;
        read_shifts(shape, target, "TANGENT", morph.tangent_shifts.items->direction, sizeof(tr_tangent));
    }
    TR_PUSH(shape->geometry->morphs, morph);
    TR_EACH (attribute, *target)
        if (tr_starts_with(attribute->name, "TEXCOORD_") || tr_starts_with(attribute->name, "COLOR_"))
            tr_import_job_warn(
                shape->reader->job,
                tr_copy_text("its morph targets change colours or texture coordinates, which Troupe does not read"));
}

void tr_gltf_add_morphs(const tr_gltf_shape *shape, tr_gltf_vector weights)
{
    size_t count = shape->primitive->targets.count;
    if (count > TR_MAX_MORPHS)
        tr_import_job_warn(shape->reader->job,
                           tr_format("a mesh's morph targets after the first %d are left out", TR_MAX_MORPHS));
    for (size_t i = 0; i < count && i < TR_MAX_MORPHS && tr_gltf_spend(shape->reader, (double)shape->range.count); i++)
        add_morph(shape, &shape->primitive->targets.items[i],
                  i < weights.count ? tr_sane_or_zero(weights.items[i]) : 0);
}
