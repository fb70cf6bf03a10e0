/* Draws a draw list as instanced draws and batches. */
#include "render/mesh/draw_calls.h"

#include <string.h>

void tr_draw_context_begin(tr_draw_context *context, double sharpness)
{
    context->sharpness = (float)sharpness;
    context->programs.in_use = 0; /* another renderer may share the OpenGL context */
    tr_gpu_sweep(&context->cache);
    tr_sweep_textures(&context->textures, false);
    tr_skinning_begin_drawing(&context->skinning);
}

void tr_draw_context_set_block(tr_draw_context *context, GLuint binding, const void *bytes, size_t size)
{
    if (!context->blocks[binding])
        glGenBuffers(1, &context->blocks[binding]);
    glBindBufferBase(GL_UNIFORM_BUFFER, binding, context->blocks[binding]);
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, bytes, GL_STREAM_DRAW);
}

void tr_draw_context_load(tr_draw_context *context, const tr_draw_list *list)
{
    context->instances.count = context->items_drawn = context->instances_drawn = 0;
    TR_RESERVE(context->instances, list->order.count);
    TR_EACH (sorted, list->order) {
        if (sorted->item->merged)
            continue;
        tr_instance *instance = &context->instances.items[context->instances.count++];
        memcpy(instance->rows, sorted->item->rows, sizeof instance->rows);
        tr_item_colors(sorted->item, instance->colors);
        /* Points are unlit, which leaves the place of their shininess free. */
        if (sorted->item->geometry->topology == TR_POINTS)
            instance->colors[TR_SPECULAR][3] =
                fmaxf((float)sorted->item->material->values.point_size * context->sharpness, 1);
    }
    if (!context->instance_buffer)
        glGenBuffers(1, &context->instance_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, context->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(context->instances.count * sizeof(tr_instance)),
                 context->instances.items, GL_STREAM_DRAW);
}

static void use_program_for(tr_draw_context *context, const tr_item *item, unsigned features)
{
    const tr_geometry *geometry = item->geometry;
    tr_material_maps_uniforms maps;
    features |= TR_INSTANCED | tr_prepare_material_maps(&context->textures, item, features & TR_DEPTH_ONLY, &maps);
    if (features & TR_MATERIAL_MAPS)
        tr_draw_context_set_block(context, TR_MATERIAL_MAPS_BLOCK, &maps, sizeof maps);
    if (!(features & TR_DEPTH_ONLY))
        features |= (geometry->colored ? TR_VERTEX_COLORS : 0U) | (geometry->two_sided ? TR_TWO_SIDED : 0U);
    tr_use_program(&context->programs, features);
}

static void draw_instances(tr_draw_context *context, const tr_world *world, const tr_item *like, size_t first,
                           size_t count)
{
    static const GLenum modes[] = {[TR_TRIANGLES] = GL_TRIANGLES, [TR_LINES] = GL_LINES, [TR_POINTS] = GL_POINTS};
    const tr_geometry *geometry = like->geometry;
    tr_gpu_bind(&context->cache, like->geometry);
    if (tr_geometry_deforms(geometry))
        tr_skinning_bind(&context->skinning, world, like->node);
    glBindBuffer(GL_ARRAY_BUFFER, context->instance_buffer);
    for (GLuint i = 0; i < 3; i++) {
        size_t offset = first * sizeof(tr_instance) + i * sizeof(float[4]);
        tr_gpu_attribute(TR_IN_ROWS + i, 4, GL_FLOAT, sizeof(tr_instance), offset + offsetof(tr_instance, rows));
        tr_gpu_attribute(TR_IN_DIFFUSE + i, 4, GL_FLOAT, sizeof(tr_instance), offset + offsetof(tr_instance, colors));
    }
    glFrontFace(like->mirrored ? GL_CW : GL_CCW);
    if (geometry->two_sided)
        glDisable(GL_CULL_FACE);
    else
        glEnable(GL_CULL_FACE);
    glDrawElementsInstanced(modes[geometry->topology], (GLsizei)geometry->indices.count, GL_UNSIGNED_INT, NULL,
                            (GLsizei)count);
}

static bool go_together(const tr_item *a, const tr_item *b)
{
    if (a->translucent != b->translucent || a->merged || b->merged)
        return a->translucent == b->translucent && a->merged == b->merged;
    const double *a_tile = a->material->values.tile, *b_tile = b->material->values.tile;
    return a->geometry == b->geometry && a->mirrored == b->mirrored && a->texture == b->texture &&
           a->alpha_mode == b->alpha_mode && a_tile[0] == b_tile[0] && a_tile[1] == b_tile[1] &&
           !tr_geometry_deforms(a->geometry);
}

static void set_blending(bool on)
{
    if (on)
        glEnable(GL_BLEND);
    else
        glDisable(GL_BLEND);
    glDepthMask(!on);
}

size_t tr_draw_context_draw_until(tr_draw_context *context, const tr_draw_list *list, size_t end, unsigned features,
                                  const float viewer[4])
{
#ifdef GL_PROGRAM_POINT_SIZE /* always on in WebGL */
    glEnable(GL_PROGRAM_POINT_SIZE);
#endif
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    const tr_sorted_item *order = list->order.items;
    size_t draws = 0;
    for (size_t first = context->items_drawn, count; first < end; first += count) {
        const tr_item *item = order[first].item;
        for (count = 1; first + count < end && go_together(item, order[first + count].item);)
            count++;
        set_blending(item->translucent);
        if (item->merged) {
            tr_use_program(&context->programs, features);
            glDisable(GL_CULL_FACE);
            draws += tr_batcher_draw(&context->batcher, &context->cache, order + first, count, viewer);
        } else {
            use_program_for(context, item, features);
            draw_instances(context, list->world, item, context->instances_drawn, count);
            context->instances_drawn += count;
            draws++;
        }
    }
    set_blending(false);
    context->items_drawn = end;
    return draws;
}

size_t tr_draw_context_draw(tr_draw_context *context, const tr_draw_list *list, unsigned features,
                            const float viewer[4])
{
    tr_draw_context_load(context, list);
    return tr_draw_context_draw_until(context, list, list->order.count, features, viewer);
}

void tr_draw_context_free(tr_draw_context *context)
{
    tr_programs_free(&context->programs);
    tr_gpu_cache_free(&context->cache);
    tr_batcher_free(&context->batcher);
    tr_skinning_free(&context->skinning);
    tr_sweep_textures(&context->textures, true);
    free(context->textures.all.items);
    tr_table_free(&context->textures.table);
    glDeleteBuffers(1, &context->instance_buffer);
    glDeleteBuffers(TR_COUNT(context->blocks), context->blocks);
    free(context->instances.items);
}
