/* Draws a draw list as instanced draws and batches. */
#include "render/mesh/draw_calls.h"

#include "render/gpu/state.h"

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

static bool skins_on_gpu(const tr_draw_list *list, const tr_item *item)
{
    return list->skins_on_gpu && tr_can_skin_on_gpu(item->geometry);
}

static void use_program_for(tr_draw_context *context, const tr_draw_list *list, const tr_item *item, uint64_t features)
{
    const tr_geometry *geometry = item->geometry;
    tr_material_uniforms material;
    features |= tr_prepare_material(&context->textures, list, item, features, &material);
    features |= (item->merged ? 0 : TR_INSTANCED) | (skins_on_gpu(list, item) ? TR_SKINNED : 0);
    if (features & TR_MATERIAL)
        tr_draw_context_set_block(context, TR_MATERIAL_BLOCK, &material, sizeof material);
    if (!(features & TR_DEPTH_ONLY))
        features |= (geometry->colored ? TR_VERTEX_COLORS : 0) | (geometry->two_sided ? TR_TWO_SIDED : 0);
    tr_use_shader(&context->programs, &TR_MESH_SHADER, features);
}

/* The eye looks past clear, flat glass, so occlusion and depth of field should too. */
static bool is_clear_pane(const tr_item *item)
{
    static const double THICKEST = 0.1, ROUGHEST = 0.15; /* the first as a share of its width */
    tr_affine frame = tr_item_frame(item);
    tr_vec3 half = tr_box_half(item->geometry->bounds);
    double x = half.x * tr_length(frame.x), y = half.y * tr_length(frame.y), z = half.z * tr_length(frame.z);
    double thickness = tr_min(x, tr_min(y, z)), width = tr_clamp(x, tr_min(y, z), tr_max(y, z));
    float colors[TR_PHYSICAL_ROWS][4] = {0};
    tr_item_colors(item, colors);
    return thickness <= THICKEST * width && colors[TR_FINISH_ROW][1] <= ROUGHEST && tr_item_glass(item) > 0.5;
}

static bool writes_depth(const tr_draw_context *context, const tr_item *item)
{
    return !item->translucent && (!item->transmissive || (context->glass_writes_depth && !is_clear_pane(item)));
}

/* The batcher has already dropped the back faces of merged items. */
static tr_draw_state state_of(const tr_draw_context *context, const tr_item *item)
{
    return (tr_draw_state){writes_depth(context, item) ? TR_DEPTH_WRITE : TR_DEPTH_TEST,
                           item->translucent ? TR_BLEND_STRAIGHT : TR_NO_BLEND,
                           item->merged || item->geometry->two_sided ? TR_CULL_NONE : TR_CULL_BACK,
                           item->mirrored && !item->merged};
}

static void draw_instances(tr_draw_context *context, const tr_draw_list *list, const tr_item *like, size_t first,
                           size_t count)
{
    static const GLenum modes[] = {[TR_TRIANGLES] = GL_TRIANGLES, [TR_LINES] = GL_LINES, [TR_POINTS] = GL_POINTS};
    const tr_geometry *geometry = like->geometry;
    tr_gpu_bind(&context->cache, like->geometry);
    if (skins_on_gpu(list, like))
        tr_gpu_bind_influences(&context->cache, like->geometry);
    if (tr_geometry_deforms(geometry))
        tr_skinning_bind(&context->skinning, list->world, like->node, skins_on_gpu(list, like));
    glBindBuffer(GL_ARRAY_BUFFER, context->instance_buffer);
    size_t start = first * sizeof(tr_instance), row = sizeof(float[4]);
    for (GLuint i = 0; i < 3; i++)
        tr_gpu_attribute(TR_IN_ROWS + i, 4, GL_FLOAT, sizeof(tr_instance),
                         start + offsetof(tr_instance, rows) + i * row);
    for (GLuint i = 0; i < TR_PHYSICAL_ROWS; i++)
        tr_gpu_attribute(TR_IN_DIFFUSE + i, 4, GL_FLOAT, sizeof(tr_instance),
                         start + offsetof(tr_instance, colors) + i * row);
    if (like->sorts_faces && !writes_depth(context, like))
        tr_draw_sorted_faces(&context->face_sorter, list, like);
    else
        glDrawElementsInstanced(modes[geometry->topology], (GLsizei)geometry->indices.count, GL_UNSIGNED_INT, NULL,
                                (GLsizei)count);
}

static bool go_together(const tr_item *a, const tr_item *b)
{
    if (a->translucent != b->translucent || a->physical != b->physical || a->merged != b->merged)
        return false;
    if (a->transmissive && is_clear_pane(a) != is_clear_pane(b))
        return false;
    return a->merged || (a->geometry == b->geometry && a->mirrored == b->mirrored && !a->sorts_faces &&
                         !tr_geometry_deforms(a->geometry) && tr_share_material(a, b));
}

size_t tr_draw_context_draw_until(tr_draw_context *context, const tr_draw_list *list, size_t end, unsigned features,
                                  const float viewer[4])
{
    const tr_sorted_item *order = list->order.items;
    size_t draws = 0;
    for (size_t first = context->items_drawn, count; first < end; first += count) {
        const tr_item *item = order[first].item;
        for (count = 1; first + count < end && go_together(item, order[first + count].item);)
            count++;
        use_program_for(context, list, item, features);
        tr_set_draw_state(state_of(context, item));
        if (item->merged) {
            draws += tr_batcher_draw(&context->batcher, &context->cache, order + first, count, viewer);
        } else {
            draw_instances(context, list, item, context->instances_drawn, count);
            context->instances_drawn += count;
            draws++;
        }
    }
    context->items_drawn = end;
    return draws;
}

size_t tr_draw_context_draw_glass_depths(tr_draw_context *context, const tr_draw_list *list, size_t first)
{
    context->glass_writes_depth = true;
    for (size_t i = first; i < context->items_drawn; i++) {
        const tr_item *item = list->order.items[i].item;
        use_program_for(context, list, item, TR_DEPTH_ONLY);
        tr_draw_state state = state_of(context, item);
        state.masks_color = true;
        tr_set_draw_state(state);
        /* Glass is never merged, so each item has an instance. */
        draw_instances(context, list, item, context->instances_drawn - (context->items_drawn - i), 1);
    }
    return context->items_drawn - first;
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
    tr_face_sorter_free(&context->face_sorter);
    tr_sweep_textures(&context->textures, true);
    free(context->textures.all.items);
    tr_table_free(&context->textures.table);
    glDeleteBuffers(1, &context->instance_buffer);
    glDeleteBuffers(TR_COUNT(context->blocks), context->blocks);
    free(context->instances.items);
}
