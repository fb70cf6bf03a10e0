/* Perspective shadow maps, drawn from each light, so that they outlast the camera's moves. */
#include "render/lights/local_shadows.h"

#include "scene/node.h"
#include "scene/transform.h"

/* A block is three faces wide and two high, and the atlas is up to two blocks wide. */
enum { FACE_TEXELS = 512, BLOCK_COLUMNS = 3, BLOCK_ROWS = 2, BLOCKS_ACROSS = 2 };
/* Texels that a map reaches beyond its share of the view, for the filter and the step off the surface. */
static const double MARGIN = 4;
/* The maps have no far plane: with floating-point depths, a step stays smaller than a texel for a kilometre. */
static const double NEAR = 0.01;
/* In degrees. A wider beam takes a cube. */
static const double WIDEST_SINGLE_MAP = 125;
/* In metres. A shape up to this size that has the light inside it is taken for its bulb or its shade. */
static const double LARGEST_LAMP = 1;
/* Something that shines is also taken for the bulb if the light is within this many times its size. */
static const double BULB_REACH = 1.5;

typedef struct {
    const tr_world *world;
    const tr_pass *viewed;
    const tr_shadowed_light *light;
    tr_axes axes;
    double slope; /* the tangent of half a map's view */
    int faces;
    tr_pixel_box tile; /* of the first face */
} light_views;

static bool is_part_of(const tr_world *world, tr_node node, tr_node whole)
{
    while (node && node != whole)
        node = tr_node_parent(world, node);
    return node == whole;
}

static bool shines(const tr_item *item)
{
    return item->material->values.unlit > 0 || item->material->values.glow > 0;
}

static bool belongs_to_lamp(const light_views *views, const tr_item *item)
{
    if (is_part_of(views->world, item->node, views->light->node))
        return true;
    tr_vec3 half = tr_from_floats(item->half), place = tr_node_world_position(views->world, views->light->node);
    double reach = shines(item) ? BULB_REACH : 1;
    tr_vec3 away = tr_abs(tr_sub(tr_sub(place, views->light->place), tr_from_floats(item->centre)));
    return tr_largest(tr_add_scaled(away, half, -reach)) <= 0 && 2 * tr_largest(half) <= LARGEST_LAMP;
}

static void gather_casters(tr_draw_list *casters, const light_views *views, const tr_axes *axes)
{
    tr_vec3 ahead = tr_scale(axes->forward, views->slope);
    double range = tr_node_light(views->world, views->light->node)->range;
    tr_region pyramid = {
        views->light->place,
        {{tr_add(ahead, axes->side), 0},
         {tr_sub(ahead, axes->side), 0},
         {tr_add(ahead, axes->up), 0},
         {tr_sub(ahead, axes->up), 0},
         {axes->forward, 0},
         {tr_scale(axes->forward, -1), range + tr_node_light(views->world, views->light->node)->softness}},
        range > 0 ? 6 : 5};
    tr_casters_gather(casters, views->world,
                      &(tr_pass){pyramid, .pixel_growth = 2 * views->slope / views->tile.width,
                                 .merge_small = views->viewed->merge_small, .casters_only = true,
                                 .user = views->viewed->user});
    size_t kept = 0;
    TR_EACH (sorted, casters->order)
        if (!belongs_to_lamp(views, sorted->item))
            casters->order.items[kept++] = *sorted;
    casters->order.count = kept;
}

/* As inAtlas() in local_lights.glsl has them. */
static tr_axes axes_of_face(const tr_axes *whole, int column, int row)
{
    const tr_vec3 axes[] = {whole->side, whole->up, whole->forward};
    double sign = row ? -1 : 1;
    return (tr_axes){tr_scale(axes[column], sign), axes[(column + 1) % 3], tr_scale(axes[(column + 2) % 3], sign)};
}

static void update_face(tr_local_shadows *shadows, tr_draw_context *context, const light_views *views, int face,
                        tr_shadow_map *map)
{
    int column = face % BLOCK_COLUMNS, row = face / BLOCK_COLUMNS;
    tr_axes axes = axes_of_face(&views->axes, column, row);
    tr_shadow_view view = {.viewer[3] = 1, .tile = views->tile};
    view.tile.x += column * view.tile.width;
    view.tile.y += row * view.tile.height;
    tr_matrix_set_row(view.to_clip, 0, tr_scale(axes.side, -1 / views->slope), 0);
    tr_matrix_set_row(view.to_clip, 1, tr_scale(axes.up, 1 / views->slope), 0);
    tr_matrix_set_row(view.to_clip, 2, axes.forward, -2 * NEAR);
    tr_matrix_set_row(view.to_clip, 3, axes.forward, 0);
    gather_casters(&shadows->casters, views, &axes);
    tr_shadow_map_update(map, &shadows->atlas, context, &view, &shadows->casters);
}

static light_views views_of(const tr_world *world, const tr_pass *viewed, const tr_shadowed_light *shadowed, int block,
                            int face_texels)
{
    const tr_light *light = tr_node_light(world, shadowed->node);
    bool is_cube = light->type != TR_SPOT_LIGHT || light->cone > WIDEST_SINGLE_MAP;
    int texels = is_cube ? face_texels : BLOCK_ROWS * face_texels;
    /* A soft shadow's taps may lie well outside the beam. */
    double slope = is_cube ? 1 : tan(tr_radians(light->cone / 2)) + (light->softness > 0 ? 0.12 : 0);
    return (light_views){world,
                         viewed,
                         shadowed,
                         is_cube ? (tr_axes){TR_AXIS_X, TR_AXIS_Y, TR_AXIS_Z}
                                 : tr_node_world_axes(world, shadowed->node),
                         slope / (1 - 2 * MARGIN / texels),
                         is_cube ? TR_CUBE_FACES : 1,
                         {block % BLOCKS_ACROSS * BLOCK_COLUMNS * face_texels,
                          block / BLOCKS_ACROSS * BLOCK_ROWS * face_texels, texels, texels}};
}

static tr_local_shadow uniforms_of(const light_views *views, const tr_target *atlas)
{
    float width = (float)atlas->format.width, height = (float)atlas->format.height;
    tr_pixel_box tile = views->tile;
    tr_local_shadow uniforms = {
        .side[3] = (float)views->light->strength,
        .up[3] = (float)views->light->radius,
        .forward[3] = (float)views->faces,
        .tile = {(float)tile.x / width, (float)tile.y / height, (float)tile.width / width, (float)tile.height / height},
        .zoom = {(float)(0.5 / views->slope), (float)(2 * views->slope / tile.width)}};
    tr_to_floats(views->axes.side, uniforms.side);
    tr_to_floats(views->axes.up, uniforms.up);
    tr_to_floats(views->axes.forward, uniforms.forward);
    return uniforms;
}

static int block_of(const tr_local_shadows *shadows, tr_node light)
{
    int block = 0;
    while (block < TR_MAX_SHADOWED_LIGHTS && shadows->blocks[block].light != light)
        block++;
    return block;
}

/* A light keeps its block for as long as it is chosen. Returns how many blocks the atlas must have. */
static int assign_blocks(tr_local_shadows *shadows, const tr_lighting *lighting)
{
    bool is_kept[TR_MAX_SHADOWED_LIGHTS + 1] = {false};
    for (size_t i = 0; i < lighting->shadowed_count; i++)
        is_kept[block_of(shadows, lighting->shadowed[i].node)] = true;
    for (int block = 0; block < TR_MAX_SHADOWED_LIGHTS; block++)
        if (shadows->blocks[block].light && !is_kept[block])
            shadows->blocks[block] = (tr_shadow_block){0};
    int needed = 0;
    for (size_t i = 0; i < lighting->shadowed_count; i++) {
        tr_node light = lighting->shadowed[i].node;
        int block = block_of(shadows, light);
        block = block < TR_MAX_SHADOWED_LIGHTS ? block : block_of(shadows, TR_WORLD);
        shadows->blocks[block].light = light;
        needed = block < needed ? needed : block + 1;
    }
    return needed;
}

/* It only grows. Returns the size of a face. */
static int prepare_atlas(tr_local_shadows *shadows, int blocks)
{
    enum { TALLEST = TR_MAX_SHADOWED_LIGHTS / BLOCKS_ACROSS * BLOCK_ROWS * FACE_TEXELS };
    int face = tr_gl_largest_texture() < TALLEST ? FACE_TEXELS / 2 : FACE_TEXELS;
    int width = (blocks > 1 ? BLOCKS_ACROSS : 1) * BLOCK_COLUMNS * face;
    int height = (blocks + BLOCKS_ACROSS - 1) / BLOCKS_ACROSS * BLOCK_ROWS * face;
    tr_target *atlas = &shadows->atlas;
    if (tr_shadow_atlas_prepare(atlas, (int)tr_max(width, atlas->format.width),
                                (int)tr_max(height, atlas->format.height)))
        for (int block = 0; block < TR_MAX_SHADOWED_LIGHTS; block++)
            shadows->blocks[block] = (tr_shadow_block){.light = shadows->blocks[block].light};
    return face;
}

static void bind_atlas(tr_local_shadows *shadows)
{
    if (!shadows->depth_sampler) {
        glGenSamplers(1, &shadows->depth_sampler);
        glSamplerParameteri(shadows->depth_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glSamplerParameteri(shadows->depth_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    glActiveTexture(GL_TEXTURE0 + TR_LOCAL_SHADOW_UNIT);
    glBindTexture(GL_TEXTURE_2D, shadows->atlas.depth);
    glActiveTexture(GL_TEXTURE0 + TR_LOCAL_DEPTH_UNIT);
    glBindTexture(GL_TEXTURE_2D, shadows->atlas.depth);
    glBindSampler(TR_LOCAL_DEPTH_UNIT, shadows->depth_sampler);
}

unsigned tr_local_shadows_draw(tr_local_shadows *shadows, tr_draw_context *context, const tr_world *world,
                               const tr_pass *viewed, tr_lighting *lighting)
{
    int blocks = assign_blocks(shadows, lighting);
    if (!blocks)
        return 0;
    int face_texels = prepare_atlas(shadows, blocks);
    unsigned features = TR_LOCAL_SHADOWS;
    tr_local_light_uniforms *uniforms = &lighting->uniforms;
    for (size_t i = 0; i < lighting->shadowed_count; i++) {
        int block = block_of(shadows, lighting->shadowed[i].node);
        light_views views = views_of(world, viewed, &lighting->shadowed[i], block, face_texels);
        tr_shadow_map *maps = shadows->blocks[block].faces;
        for (int face = 0; face < views.faces; face++)
            update_face(shadows, context, &views, face, &maps[face]);
        /* A single map has been drawn over the other faces. */
        for (int face = views.faces; face < TR_CUBE_FACES; face++)
            maps[face].view_digest = 0;
        uniforms->shadows[i] = uniforms_of(&views, &shadows->atlas);
        features |= views.light->radius > 0 ? TR_SOFT_SHADOWS : 0U;
    }
    uniforms->atlas[0] = 1.0F / (float)shadows->atlas.format.width;
    uniforms->atlas[1] = 1.0F / (float)shadows->atlas.format.height;
    uniforms->atlas[2] = (float)NEAR;
    uniforms->shadowed[0] = (1U << lighting->shadowed_count) - 1;
    bind_atlas(shadows);
    return features;
}

void tr_local_shadows_free(tr_local_shadows *shadows)
{
    tr_target_free(&shadows->atlas);
    glDeleteSamplers(1, &shadows->depth_sampler);
    tr_draw_list_free(&shadows->casters);
}
