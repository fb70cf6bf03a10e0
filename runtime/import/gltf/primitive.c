/* A glTF primitive's faces, vertices and materials. */
#include "import/gltf/primitive.h"

#include "asset/color.h"
#include "import/origin.h"
#include "import/shape.h"
#include "import/texture.h"

#include <stdio.h>

typedef enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } primitive_mode;

int tr_gltf_attribute_named(const tr_gltf_attributes *attributes, const char *name)
{
    TR_EACH (attribute, *attributes)
        if (strcmp(attribute->name, name) == 0)
            return attribute->accessor;
    return -1;
}

/* NULL unless Draco has that attribute. */
static const tr_gltf_elements *decoded_attribute(const tr_gltf_shape *shape, const char *name)
{
    int id = tr_gltf_integer(tr_gltf_member(&shape->draco_extension, "attributes", TR_JSON_OBJECT), name, -1);
    if (!shape->draco || id < 0)
        return NULL;
    TR_EACH (attribute, shape->draco->attributes)
        if (attribute->id == (uint32_t)id)
            return &attribute->elements;
    tr_gltf_set_failure(shape->reader, "the glTF file is corrupt: a Draco mesh lacks its %s", name);
    return NULL;
}

bool tr_gltf_covers_vertices(const tr_gltf_shape *shape, int index, const char *name)
{
    tr_gltf_reader *reader = shape->reader;
    const tr_gltf_accessor *accessor = TR_GLTF_ITEM(reader, "accessor", reader->document->accessors, index);
    bool covers = accessor && accessor->count >= shape->range.first + shape->range.count;
    if (accessor && !covers)
        tr_import_job_warn(reader->job,
                           tr_format("a mesh's %s is left out, because it has fewer elements than vertices", name));
    return covers;
}

tr_gltf_values tr_gltf_read_attribute(const tr_gltf_shape *shape, const char *name, int width)
{
    int accessor = tr_gltf_attribute_named(&shape->primitive->attributes, name);
    if (accessor < 0)
        return (tr_gltf_values){0};
    const tr_gltf_elements *decoded = decoded_attribute(shape, name);
    if (!decoded && !tr_gltf_covers_vertices(shape, accessor, name))
        return (tr_gltf_values){0};
    return tr_gltf_read_accessor(shape->reader, accessor, width, shape->range, decoded);
}

static void decode_draco(tr_gltf_shape *shape)
{
    shape->draco_extension = tr_gltf_extension(shape->primitive->extensions, "KHR_draco_mesh_compression");
    if (!shape->draco_extension.kind)
        return;
    tr_bytes packed = tr_gltf_view_bytes(shape->reader, tr_gltf_integer(&shape->draco_extension, "bufferView", -1));
    if (!packed.data)
        return;
    shape->draco = tr_draco_decode(packed.data, packed.size);
    if (shape->draco->error)
        tr_gltf_set_failure(shape->reader, "a mesh with Draco compression cannot be read: %s", shape->draco->error);
}

/* With no indices, the vertices are taken in order. */
static tr_gltf_values read_indices(const tr_gltf_shape *shape, size_t vertices)
{
    if (shape->draco && shape->draco->indices.count)
        return tr_gltf_unpack(shape->reader, &shape->draco->indices, TR_GLTF_ALL);
    if (!shape->draco && shape->primitive->indices >= 0)
        return tr_gltf_read_accessor(shape->reader, shape->primitive->indices, 1, TR_GLTF_ALL, NULL);
    tr_gltf_values indices =
        tr_gltf_unpack(shape->reader, &(tr_gltf_elements){NULL, vertices, 0, TR_GLTF_UNSIGNED_INT, 1}, TR_GLTF_ALL);
    for (size_t i = 0; i < indices.count; i++)
        indices.items[i] = (double)i;
    return indices;
}

static size_t count_faces(primitive_mode mode, size_t indices)
{
    size_t corners = mode == POINTS ? 1 : mode < TRIANGLES ? 2 : 3;
    if (indices < corners)
        return 0;
    return mode == LINES || mode == TRIANGLES ? indices / corners : mode == LINE_LOOP ? indices : indices - corners + 1;
}

/* Where in the list of indices a face's corner is. */
static size_t place_of(primitive_mode mode, size_t face, size_t corner, size_t indices)
{
    switch (mode) {
    case LINES:
        return face * 2 + corner;
    case TRIANGLES:
        return face * 3 + corner;
    case TRIANGLE_STRIP:
        return face + (face % 2 && corner ? 3 - corner : corner);
    case TRIANGLE_FAN:
        return corner ? face + corner : 0;
    default:
        return (face + corner) % indices;
    }
}

/* Sets the shape's range too. */
static void add_faces(tr_gltf_shape *shape, primitive_mode mode, size_t vertices)
{
    tr_geometry *geometry = shape->geometry;
    geometry->topology = mode == POINTS ? TR_POINTS : mode < TRIANGLES ? TR_LINES : TR_TRIANGLES;
    tr_gltf_values indices = read_indices(shape, vertices);
    size_t faces = count_faces(mode, indices.count), corners = tr_corners_of(geometry->topology);
    double end = tr_min((double)vertices, UINT32_MAX);
    for (size_t face = 0; face < faces; face++) {
        bool sound = true;
        for (size_t i = 0; i < corners; i++) {
            double index = *tr_gltf_element(&indices, place_of(mode, face, i, indices.count));
            sound &= index >= 0 && index < end;
            TR_PUSH(geometry->indices, sound ? (uint32_t)index : 0);
        }
        geometry->indices.count -= sound ? 0 : corners;
    }
    if (geometry->indices.count < faces * corners)
        tr_import_job_warn(shape->reader->job,
                           tr_copy_text("some faces are left out, because they use a vertex that is not there"));
    free(indices.items);
    uint32_t first = UINT32_MAX, last = 0;
    TR_EACH (index, geometry->indices) {
        first = *index < first ? *index : first;
        last = *index > last ? *index : last;
    }
    TR_EACH (index, geometry->indices)
        *index -= first;
    shape->range = (tr_gltf_range){first, (size_t)last - first + 1};
}

static tr_vec3 position_at(const void *values, size_t index)
{
    return tr_gltf_vec3(tr_gltf_element(values, index));
}

/* Returns their origin. Joints and clips find a mesh by the node that the file puts it on, so one that deforms has
 * none. */
static tr_vec3 add_positions(const tr_gltf_shape *shape, bool deforms)
{
    tr_gltf_values positions = tr_gltf_read_attribute(shape, "POSITION", 3);
    tr_vec3 origin = deforms ? TR_ZERO : tr_choose_origin(positions.count, position_at, &positions);
    TR_RESERVE(shape->geometry->vertices, positions.count);
    for (size_t i = 0; i < positions.count; i++)
        tr_geometry_add_vertex(shape->geometry, tr_sub(position_at(&positions, i), origin), TR_ZERO, 0, 0);
    free(positions.items);
    return origin;
}

static bool has_attribute(const tr_gltf_shape *shape, const char *name)
{
    return tr_gltf_attribute_named(&shape->primitive->attributes, name) >= 0;
}

static void add_normals(const tr_gltf_shape *shape)
{
    tr_gltf_values normals = tr_gltf_read_attribute(shape, "NORMAL", 3);
    for (size_t i = 0; i < normals.count; i++)
        tr_to_floats(position_at(&normals, i), shape->geometry->vertices.items[i].normal);
    free(normals.items);
}

static void add_tangents(const tr_gltf_shape *shape)
{
    tr_gltf_values tangents = tr_gltf_read_attribute(shape, "TANGENT", 3);
    for (size_t i = 0; i < tangents.count; i++) {
        tr_vec3 direction = position_at(&tangents, i);
        tr_tangent tangent = {.sign = tangents.width > 3 && tr_gltf_element(&tangents, i)[3] < 0 ? -1 : 1};
        tr_to_floats(tr_normalize(&direction) ? direction : TR_AXIS_X, tangent.direction);
        TR_PUSH(shape->geometry->tangents, tangent);
    }
    free(tangents.items);
}

static double to_srgb(double linear)
{
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static void add_colors(const tr_gltf_shape *shape, bool opaque)
{
    tr_gltf_values colors = tr_gltf_read_attribute(shape, "COLOR_0", 3);
    for (size_t i = 0; i < colors.count; i++) {
        const double *c = tr_gltf_element(&colors, i);
        tr_color_to_bytes(
            (tr_color){to_srgb(c[0]), to_srgb(c[1]), to_srgb(c[2]), opaque || colors.width < 4 ? 1 : c[3]},
            shape->geometry->vertices.items[i].color);
    }
    free(colors.items);
}

/* The file's numbers for the geometry's two UV sets. */
typedef struct {
    uint32_t sets[2];
    size_t count;
    bool needs_tangents, uses_alpha;
} material_needs;

static void add_uvs(const tr_gltf_shape *shape, const material_needs *needs, size_t slot)
{
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%u", needs->sets[slot]);
    tr_gltf_values uvs = tr_gltf_read_attribute(shape, slot || has_attribute(shape, name) ? name : "TEXCOORD_0", 2);
    for (size_t i = 0; i < uvs.count; i++) {
        tr_uv uv = {{tr_sane_or_zero(tr_gltf_element(&uvs, i)[0]), tr_sane_or_zero(tr_gltf_element(&uvs, i)[1])}};
        if (slot)
            TR_PUSH(shape->geometry->second_uvs, uv);
        else
            memcpy(shape->geometry->vertices.items[i].uv, uv.uv, sizeof uv.uv);
    }
    free(uvs.items);
}

static uint32_t slot_for(tr_import_job *job, material_needs *needs, uint32_t set)
{
    for (uint32_t slot = 0; slot < TR_COUNT(needs->sets); slot++) {
        if (slot == needs->count)
            needs->sets[needs->count++] = set;
        if (needs->sets[slot] == set)
            return slot;
    }
    tr_import_job_warn(
        job, tr_copy_text("a mesh uses more than two sets of texture coordinates, and Troupe reads only two"));
    return 0;
}

/* A copy for this geometry. */
static tr_model_material *fit_material(const tr_gltf_shape *shape, int index, material_needs *needs)
{
    tr_model_material *material = tr_model_material_copy(tr_gltf_material_at(shape->reader, index));
    tr_gltf_spend(shape->reader, (double)sizeof *material / sizeof(float));
    for (int map = 0; map < TR_MAP_COUNT; map++)
        if (material->maps[map])
            material->mappings[map].uv_set = slot_for(shape->reader->job, needs, material->mappings[map].uv_set);
    tr_gltf_drop_plain_mappings(material);
    needs->uses_alpha |= material->values.alpha_mode != TR_OPAQUE;
    needs->needs_tangents |=
        material->maps[TR_NORMAL_MAP] || material->maps[TR_CLEARCOAT_NORMAL_MAP] || material->values.anisotropy > 0;
    if (shape->geometry->topology != TR_TRIANGLES && !has_attribute(shape, "NORMAL"))
        material->values.flags |= TR_MATERIAL_UNLIT;
    return material;
}

typedef struct {
    tr_variant *variant;
    tr_variant_material material;
} variant_choice;
typedef TR_ARRAY(variant_choice) variant_choices;

static void list_variants(const tr_gltf_shape *shape, material_needs *needs, variant_choices *choices)
{
    tr_model *model = shape->reader->job->model;
    tr_json extension = tr_gltf_extension(shape->primitive->extensions, "KHR_materials_variants");
    TR_EACH (mapping, tr_gltf_member(&extension, "mappings", TR_JSON_ARRAY)->members) {
        int material = tr_gltf_integer(mapping, "material", -1);
        TR_EACH (variant, tr_gltf_member(mapping, "variants", TR_JSON_ARRAY)->members)
            if (variant->number >= 0 && variant->number < (double)model->variants.count && !shape->reader->failed)
                TR_PUSH(*choices, (variant_choice){&model->variants.items[(size_t)variant->number],
                                                   {0, tr_gltf_is_double_sided(shape->reader, material),
                                                    fit_material(shape, material, needs)}});
    }
    tr_json_free(&extension);
}

/* Empties the list. */
static void keep_variants(variant_choices *choices, uint32_t geometry)
{
    TR_EACH (choice, *choices) {
        choice->material.geometry = geometry;
        if (geometry == TR_NONE)
            tr_model_material_free(choice->material.material);
        else
            TR_PUSH(choice->variant->materials, choice->material);
    }
    free(choices->items);
}

static uint32_t finish_geometry(const tr_gltf_shape *shape, const tr_gltf_skin *skin, tr_gltf_vector weights)
{
    const tr_gltf_primitive *primitive = shape->primitive;
    material_needs needs = {0};
    variant_choices choices = {0};
    shape->geometry->material = fit_material(shape, primitive->material, &needs);
    shape->geometry->two_sided = tr_gltf_is_double_sided(shape->reader, primitive->material);
    list_variants(shape, &needs, &choices);
    tr_vec3 origin = add_positions(shape, skin || primitive->targets.count);
    add_normals(shape);
    if (needs.needs_tangents && has_attribute(shape, "NORMAL"))
        add_tangents(shape);
    add_uvs(shape, &needs, 0);
    if (needs.count > 1)
        add_uvs(shape, &needs, 1);
    add_colors(shape, !needs.uses_alpha);
    if (skin)
        tr_gltf_add_skin(shape, skin);
    tr_gltf_add_morphs(shape, weights);
    /* glTF asks for flat faces where there are no normals. */
    uint32_t index = shape->reader->failed ? TR_NONE
                                           : tr_add_shape(shape->reader->job, tr_geometry_retain(shape->geometry),
                                                          origin, (tr_smoothing){0});
    keep_variants(&choices, index);
    return index;
}

uint32_t tr_gltf_add_primitive(tr_gltf_reader *reader, const tr_gltf_primitive *primitive, const tr_gltf_skin *skin,
                               tr_gltf_vector weights)
{
    int position = tr_gltf_attribute_named(&primitive->attributes, "POSITION");
    if (primitive->mode < POINTS || primitive->mode > TRIANGLE_FAN)
        tr_gltf_set_failure(reader, "the glTF file is corrupt: a primitive has the unknown mode %d", primitive->mode);
    if (reader->failed || position < 0 ||
        !tr_gltf_check_index(reader, "accessor", position, reader->document->accessors.count))
        return TR_NONE;
    tr_gltf_shape shape = {reader, primitive, .geometry = tr_geometry_create()};
    decode_draco(&shape);
    const tr_gltf_elements *decoded = decoded_attribute(&shape, "POSITION");
    bool has_triangles = shape.draco && shape.draco->indices.count && primitive->mode >= TRIANGLES;
    add_faces(&shape, has_triangles ? TRIANGLES : (primitive_mode)primitive->mode,
              decoded ? decoded->count : reader->document->accessors.items[position].count);
    uint32_t index = shape.geometry->indices.count ? finish_geometry(&shape, skin, weights) : TR_NONE;
    tr_geometry_release(shape.geometry);
    tr_draco_mesh_free(shape.draco);
    tr_json_free(&shape.draco_extension);
    return index;
}
