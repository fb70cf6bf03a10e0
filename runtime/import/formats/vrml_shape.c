/* A VRML97 Shape: its geometry, dressed in its Appearance. */
#include "import/formats/vrml.h"

#include "asset/color.h"
#include "import/shape.h"
#include "import/texture.h"

#include <string.h>

static void set_color(float into[3], const tr_vrml_node *material, const char *field, double otherwise)
{
    tr_vec3 c = tr_vrml_vector(material, field, tr_scale(TR_ONES, otherwise));
    float linear[4];
    tr_color_to_linear((tr_color){tr_clamp(c.x, 0, 1), tr_clamp(c.y, 0, 1), tr_clamp(c.z, 0, 1), 1}, linear);
    memcpy(into, linear, sizeof(float[3]));
}

static void apply_material(tr_model_material_values *values, const tr_vrml_node *material, bool tinted)
{
    if (tinted)
        set_color(values->base, material, "diffuseColor", 0.8);
    set_color(values->emissive, material, "emissiveColor", 0);
    set_color(values->specular, material, "specularColor", 0);
    values->shininess = (float)tr_clamp(tr_vrml_number(material, "shininess", 0, 0.2) * 128, 1, 128);
}

/* Lines and points are unlit, in the emissive colour; or the diffuse one, where they would otherwise be black. */
static void apply_line_material(tr_model_material_values *values, const tr_vrml_node *material, bool tinted)
{
    bool glows = tr_largest(tr_vrml_vector(material, "emissiveColor", TR_ZERO)) > 0;
    if (tinted)
        set_color(values->base, material, glows ? "emissiveColor" : "diffuseColor", 0.8);
    values->flags |= TR_MATERIAL_UNLIT;
}

static tr_image *load_texture(tr_import_job *job, const tr_vrml_node *texture, tr_texts *skipped)
{
    const tr_texts *urls = &tr_vrml_field_of(texture, "url")->texts;
    if (!tr_vrml_is(texture, "ImageTexture")) {
        tr_vrml_skip(skipped, texture);
        return NULL;
    }
    /* The others are alternatives, of which only one need be there. */
    for (size_t i = 0; i + 1 < urls->count; i++) {
        tr_image *image = tr_texture_if_present(job, urls->items[i]);
        if (image)
            return image;
    }
    return urls->count ? tr_texture_from_file(job, urls->items[urls->count - 1]) : NULL;
}

static tr_model_material *make_material(tr_import_job *job, const tr_vrml_node *shape, tr_topology topology,
                                        tr_texts *skipped)
{
    const tr_vrml_node *appearance = tr_vrml_child(shape, "appearance");
    const tr_vrml_node *material = tr_vrml_child(appearance, "material"),
                       *texture = tr_vrml_child(appearance, "texture");
    tr_image *image = topology == TR_TRIANGLES ? load_texture(job, texture, skipped) : NULL;
    if (!material && !image)
        return NULL;
    tr_model_material model_material = {TR_PLAIN_MODEL_MATERIAL, {[TR_BASE_MAP] = image}};
    tr_model_material_values *values = &model_material.values;
    bool tinted = !image && !tr_vrml_child(tr_vrml_child(shape, "geometry"), "color");
    if (topology == TR_TRIANGLES)
        apply_material(values, material, tinted);
    else
        apply_line_material(values, material, tinted);
    values->base[3] = (float)tr_clamp(1 - tr_vrml_number(material, "transparency", 0, 0), 0, 1);
    values->alpha_mode = values->base[3] < 1 ? TR_BLEND : image ? tr_texture_alpha_mode(job, image) : TR_OPAQUE;
    values->wrap_u = tr_vrml_number(texture, "repeatS", 0, 1) != 0 ? TR_REPEAT : TR_CLAMP;
    values->wrap_v = tr_vrml_number(texture, "repeatT", 0, 1) != 0 ? TR_REPEAT : TR_CLAMP;
    return tr_model_material_copy(&model_material);
}

/* VRML moves, then turns, then scales, with its second coordinate upwards. */
static void transform_uvs(tr_geometry *geometry, const tr_vrml_node *transform)
{
    tr_vec3 centre = tr_vrml_vector(transform, "center", TR_ZERO), scale = tr_vrml_vector(transform, "scale", TR_ONES);
    tr_vec3 shift = tr_add(tr_vrml_vector(transform, "translation", TR_ZERO), centre);
    double angle = tr_vrml_number(transform, "rotation", 0, 0), c = cos(angle), s = sin(angle);
    TR_EACH (vertex, geometry->vertices) {
        double u = vertex->uv[0] + shift.x, v = 1 - vertex->uv[1] + shift.y;
        vertex->uv[0] = tr_sane_or_zero((c * u - s * v) * scale.x - centre.x);
        vertex->uv[1] = tr_sane_or_zero(1 - ((s * u + c * v) * scale.y - centre.y));
    }
}

uint32_t tr_vrml_add_shape(tr_import_job *job, const tr_vrml_node *shape, tr_texts *skipped, size_t *corners_left)
{
    const tr_vrml_node *node = tr_vrml_child(shape, "geometry");
    tr_geometry *geometry = tr_geometry_create();
    tr_vec3 origin = TR_ZERO;
    if (!tr_vrml_build_set(node, geometry, &origin) && !tr_vrml_build_solid(node, geometry))
        tr_vrml_skip(skipped, node);
    *corners_left -= geometry->indices.count < *corners_left ? geometry->indices.count : *corners_left;
    const tr_vrml_node *transform = tr_vrml_child(tr_vrml_child(shape, "appearance"), "textureTransform");
    if (transform)
        transform_uvs(geometry, transform);
    if (geometry->indices.count)
        geometry->material = make_material(job, shape, geometry->topology, skipped);
    return tr_add_shape(job, geometry, origin, (tr_smoothing){tr_degrees(tr_vrml_number(node, "creaseAngle", 0, 0))});
}
