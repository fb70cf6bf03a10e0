#include "render/mesh/draw_calls.h"

#include <string.h>

void tr_painter_begin(tr_painter *painter, double sharpness)
{
    painter->sharpness = (float)sharpness;
    tr_gpu_sweep(&painter->cache);
    tr_sweep_textures(&painter->textures, false);
    tr_poser_begin_drawing(&painter->poser);
}

void tr_painter_set_block(tr_painter *painter, GLuint binding, const void *bytes, size_t size)
{
    if (!painter->blocks[binding])
        glGenBuffers(1, &painter->blocks[binding]);
    glBindBufferBase(GL_UNIFORM_BUFFER, binding, painter->blocks[binding]);
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, bytes, GL_STREAM_DRAW);
}

void tr_painter_load(tr_painter *painter, const tr_draw_list *list)
{
    painter->instances.count = painter->items_drawn = painter->instances_drawn = 0;
    TR_RESERVE(painter->instances, list->order.count);
    TR_EACH (sorted, list->order) {
        if (sorted->item->merged)
            continue;
        tr_instance *instance = &painter->instances.items[painter->instances.count++];
        memcpy(instance->rows, sorted->item->rows, sizeof instance->rows);
        tr_item_look(sorted->item, instance->look);
        /* Points are unlit, which leaves the place of their shininess free. */
        if (sorted->item->geometry->topology == TR_POINTS)
            instance->look[TR_SPECULAR][3] =
                fmaxf((float)sorted->item->material->look.point_size * painter->sharpness, 1);
    }
    if (!painter->instance_buffer)
        glGenBuffers(1, &painter->instance_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, painter->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(painter->instances.count * sizeof(tr_instance)),
                 painter->instances.items, GL_STREAM_DRAW);
}

static void use_program_for(tr_painter *painter, const tr_item *item, unsigned features)
{
    const tr_geometry *geometry = item->geometry;
    tr_material_maps_uniforms finish;
    features |= TR_INSTANCED | tr_prepare_material_maps(&painter->textures, item, features & TR_DEPTH_ONLY, &finish);
    if (features & TR_MATERIAL_MAPS)
        tr_painter_set_block(painter, TR_MATERIAL_MAPS_BLOCK, &finish, sizeof finish);
    if (!(features & TR_DEPTH_ONLY))
        features |= (geometry->colored ? TR_VERTEX_COLORS : 0U) | (geometry->two_sided ? TR_TWO_SIDED : 0U);
    tr_use_program(&painter->programs, features);
}

static void draw_instances(tr_painter *painter, const tr_world *world, const tr_item *like, size_t first, size_t count)
{
    static const GLenum modes[] = {[TR_TRIANGLES] = GL_TRIANGLES, [TR_LINES] = GL_LINES, [TR_POINTS] = GL_POINTS};
    const tr_geometry *geometry = like->geometry;
    tr_gpu_bind(&painter->cache, like->geometry);
    if (tr_geometry_deforms(geometry))
        tr_poser_bind(&painter->poser, world, like->node);
    glBindBuffer(GL_ARRAY_BUFFER, painter->instance_buffer);
    for (GLuint i = 0; i < 3; i++) {
        size_t offset = first * sizeof(tr_instance) + i * sizeof(float[4]);
        tr_gpu_attribute(TR_IN_ROWS + i, 4, GL_FLOAT, sizeof(tr_instance), offset + offsetof(tr_instance, rows));
        tr_gpu_attribute(TR_IN_DIFFUSE + i, 4, GL_FLOAT, sizeof(tr_instance), offset + offsetof(tr_instance, look));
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
    const double *a_tile = a->material->look.tile, *b_tile = b->material->look.tile;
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

size_t tr_painter_draw_until(tr_painter *painter, const tr_draw_list *list, size_t end, unsigned features,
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
    for (size_t first = painter->items_drawn, count; first < end; first += count) {
        const tr_item *item = order[first].item;
        for (count = 1; first + count < end && go_together(item, order[first + count].item);)
            count++;
        set_blending(item->translucent);
        if (item->merged) {
            tr_use_program(&painter->programs, features);
            glDisable(GL_CULL_FACE);
            draws += tr_merger_draw(&painter->merger, &painter->cache, order + first, count, viewer);
        } else {
            use_program_for(painter, item, features);
            draw_instances(painter, list->world, item, painter->instances_drawn, count);
            painter->instances_drawn += count;
            draws++;
        }
    }
    set_blending(false);
    painter->items_drawn = end;
    return draws;
}

size_t tr_painter_draw(tr_painter *painter, const tr_draw_list *list, unsigned features, const float viewer[4])
{
    tr_painter_load(painter, list);
    return tr_painter_draw_until(painter, list, list->order.count, features, viewer);
}

void tr_painter_free(tr_painter *painter)
{
    tr_programs_free(&painter->programs);
    tr_gpu_cache_free(&painter->cache);
    tr_merger_free(&painter->merger);
    tr_poser_free(&painter->poser);
    tr_sweep_textures(&painter->textures, true);
    free(painter->textures.all.items);
    tr_table_free(&painter->textures.table);
    glDeleteBuffers(1, &painter->instance_buffer);
    glDeleteBuffers(TR_COUNT(painter->blocks), painter->blocks);
    free(painter->instances.items);
}
