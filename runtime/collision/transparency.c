/* Looks up the nearest texel's alpha, choosing the texture and its alpha mode as render/mesh/draw_list.c does. */
#include "collision/transparency.h"

#include "scene/components/material.h"
#include "scene/node.h"
#include "scene/query.h"

/* A blended pixel that is fainter than this cannot be seen well enough to be aimed at. */
static const double FAINTEST = 0.1;

static size_t texel_index(double coordinate, uint32_t count, tr_wrap wrap)
{
    if (wrap == TR_REPEAT)
        coordinate -= floor(coordinate);
    else if (wrap == TR_MIRROR)
        coordinate = fabs(remainder(coordinate, 2));
    return isfinite(coordinate) ? (size_t)tr_clamp(coordinate * count, 0, count - 1) : 0;
}

static double alpha_at(const tr_image *image, double u, double v, tr_wrap wrap_u, tr_wrap wrap_v)
{
    size_t texel = texel_index(v, image->height, wrap_v) * image->width + texel_index(u, image->width, wrap_u);
    return image->pixels[texel * 4 + 3] / 255.0;
}

bool tr_sign_is_clear_at(const tr_world *world, tr_node sign, double u, double v)
{
    const tr_image *image = tr_node_material(world, sign)->values.texture;
    return image && !(tr_node_kind(world, sign) & TR_ANY_TEXT) && alpha_at(image, u, v, TR_CLAMP, TR_CLAMP) < FAINTEST;
}

bool tr_shape_is_clear_at(const tr_world *world, tr_node shape, const uint32_t vertices[3], const double weights[3],
                          bool is_clockwise)
{
    const tr_geometry *geometry = tr_node_mesh(world, shape)->geometry;
    const tr_material_values *own = &tr_node_material(world, shape)->values;
    const tr_model_material *model = geometry->material;
    tr_model_material_values values = model ? model->values : TR_PLAIN_MODEL_MATERIAL;
    const tr_image *image = model && !tr_material_gives(own, TR_TEXTURE) ? model->maps[TR_BASE_MAP] : own->texture;
    tr_alpha_mode mode =
        own->texture && own->texture->alpha_mode != TR_OPAQUE ? own->texture->alpha_mode : values.alpha_mode;
    if (!image || mode == TR_OPAQUE)
        return false;
    tr_affine frame = tr_drawable_box(world, shape).frame;
    if (!geometry->two_sided && is_clockwise != (tr_affine_determinant(&frame) < 0))
        return true;
    double u = 0, v = 0;
    for (int i = 0; i < 3; i++) {
        u += weights[i] * geometry->vertices.items[vertices[i]].uv[0];
        v += weights[i] * geometry->vertices.items[vertices[i]].uv[1];
    }
    double alpha = alpha_at(image, u * own->tile[0], v * own->tile[1], values.wrap_u, values.wrap_v);
    return mode == TR_CUT_OUT ? alpha * values.base[3] < values.cutoff : alpha < FAINTEST;
}
