#include "render/painter.h"

#include <string.h>

void tr_painter_set_block(tr_painter *painter, GLuint binding, const void *bytes, size_t size)
{
    if (!painter->blocks[binding])
        glGenBuffers(1, &painter->blocks[binding]);
    glBindBufferBase(GL_UNIFORM_BUFFER, binding, painter->blocks[binding]);
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, bytes, GL_STREAM_DRAW);
}

static void upload_instances(tr_painter *painter, const tr_draw_list *list)
{
    painter->instances.count = 0;
    TR_EACH (sorted, list->order) {
        if (sorted->item->merged)
            continue;
        tr_instance instance;
        memcpy(instance.rows, sorted->item->rows, sizeof instance.rows);
        memcpy(instance.look, sorted->item->material->linear, sizeof instance.look);
        TR_PUSH(painter->instances, instance);
    }
    if (!painter->instance_buffer)
        glGenBuffers(1, &painter->instance_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, painter->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(painter->instances.count * sizeof(tr_instance)),
                 painter->instances.items, GL_STREAM_DRAW);
}

static void draw_instances(tr_painter *painter, const tr_item *like, size_t first, size_t count, unsigned features)
{
    const tr_geometry *geometry = like->geometry;
    if (!(features & TR_DEPTH_ONLY))
        features |= (geometry->colored ? TR_VERTEX_COLORS : 0U) | (geometry->two_sided ? TR_TWO_SIDED : 0U);
    tr_use_program(&painter->programs, features | TR_INSTANCED);
    tr_gpu_bind(&painter->cache, like->geometry);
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
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)geometry->indices.count, GL_UNSIGNED_INT, NULL, (GLsizei)count);
}

static bool go_together(const tr_item *a, const tr_item *b)
{
    return a->translucent == b->translucent && a->merged == b->merged &&
           (a->merged || (a->geometry == b->geometry && a->mirrored == b->mirrored));
}

static void set_blending(bool on)
{
    if (on)
        glEnable(GL_BLEND);
    else
        glDisable(GL_BLEND);
    glDepthMask(!on);
}

size_t tr_painter_draw(tr_painter *painter, const tr_draw_list *list, unsigned features, const float viewer[4])
{
    upload_instances(painter, list);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    const tr_sorted_item *order = list->order.items;
    size_t draws = 0, instances = 0;
    for (size_t first = 0, count; first < list->order.count; first += count) {
        const tr_item *item = order[first].item;
        for (count = 1; first + count < list->order.count && go_together(item, order[first + count].item);)
            count++;
        set_blending(item->translucent);
        if (item->merged) {
            tr_use_program(&painter->programs, features);
            glDisable(GL_CULL_FACE);
            draws += tr_merger_draw(&painter->merger, &painter->cache, order + first, count, viewer);
        } else {
            draw_instances(painter, item, instances, count, features);
            instances += count;
            draws++;
        }
    }
    set_blending(false);
    return draws;
}

void tr_painter_free(tr_painter *painter)
{
    tr_programs_free(&painter->programs);
    tr_gpu_cache_free(&painter->cache);
    tr_merger_free(&painter->merger);
    glDeleteBuffers(1, &painter->instance_buffer);
    glDeleteBuffers(TR_COUNT(painter->blocks), painter->blocks);
    free(painter->instances.items);
}
