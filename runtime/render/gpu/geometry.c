/* Uploads and caches vertex and index buffers. */
#include "render/gpu/geometry.h"

#include "render/gpu/program.h"

void tr_gpu_attribute(GLuint location, GLint size, GLenum type, size_t stride, size_t offset)
{
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, size, type, type != GL_FLOAT, (GLsizei)stride, tr_gl_offset(offset));
}

static tr_gpu_geometry *entry_for(tr_gpu_cache *cache, tr_geometry *geometry)
{
    uint64_t hash = tr_hash_number((uintptr_t)geometry);
    tr_gpu_geometry *entry = tr_table_find(&cache->table, hash);
    if (!entry) {
        entry = TR_NEW(tr_gpu_geometry);
        entry->geometry = tr_geometry_retain(geometry);
        tr_table_add(&cache->table, &entry->link, hash);
        TR_PUSH(cache->all, entry);
    }
    return entry;
}

static void point_at_rest_pose(const tr_gpu_geometry *entry)
{
    if (entry->tangents) {
        glBindBuffer(GL_ARRAY_BUFFER, entry->tangents);
        tr_gpu_attribute(TR_IN_TANGENT, 4, GL_FLOAT, sizeof(tr_tangent), 0);
    }
    glBindBuffer(GL_ARRAY_BUFFER, entry->vertices);
    tr_gpu_attribute(TR_IN_POSITION, 3, GL_FLOAT, sizeof(tr_vertex), offsetof(tr_vertex, position));
    tr_gpu_attribute(TR_IN_NORMAL, 3, GL_FLOAT, sizeof(tr_vertex), offsetof(tr_vertex, normal));
}

void tr_gpu_bind(tr_gpu_cache *cache, tr_geometry *geometry)
{
    tr_gpu_geometry *entry = entry_for(cache, geometry);
    if (entry->vertex_array) {
        glBindVertexArray(entry->vertex_array);
        return;
    }
    glGenVertexArrays(1, &entry->vertex_array);
    glBindVertexArray(entry->vertex_array);
    entry->vertices =
        tr_gl_static_buffer(GL_ARRAY_BUFFER, geometry->vertices.items, geometry->vertices.count * sizeof(tr_vertex));
    entry->indices = tr_gl_static_buffer(GL_ELEMENT_ARRAY_BUFFER, geometry->indices.items,
                                         geometry->indices.count * sizeof(uint32_t));
    if (geometry->tangents.count)
        entry->tangents = tr_gl_static_buffer(GL_ARRAY_BUFFER, geometry->tangents.items,
                                              geometry->tangents.count * sizeof(tr_tangent));
    if (geometry->second_uvs.count) {
        entry->second_uvs = tr_gl_static_buffer(GL_ARRAY_BUFFER, geometry->second_uvs.items,
                                                geometry->second_uvs.count * sizeof(tr_uv));
        tr_gpu_attribute(TR_IN_SECOND_UV, 2, GL_FLOAT, sizeof(tr_uv), 0);
    }
    point_at_rest_pose(entry);
    tr_gpu_attribute(TR_IN_COLOR, 4, GL_UNSIGNED_BYTE, sizeof(tr_vertex), offsetof(tr_vertex, color));
    tr_gpu_attribute(TR_IN_UV, 2, GL_FLOAT, sizeof(tr_vertex), offsetof(tr_vertex, uv));
    for (GLuint location = TR_IN_DIFFUSE; location <= TR_IN_FINISH; location++)
        glVertexAttribDivisor(location, 1);
    for (GLuint location = TR_IN_ROWS; location < TR_IN_ROWS + 3; location++)
        glVertexAttribDivisor(location, 1);
}

void tr_gpu_bind_influences(tr_gpu_cache *cache, tr_geometry *geometry)
{
    tr_gpu_geometry *entry = entry_for(cache, geometry);
    point_at_rest_pose(entry);
    if (entry->influences)
        return;
    entry->influences = tr_gl_static_buffer(GL_ARRAY_BUFFER, geometry->influences.items,
                                            geometry->influences.count * sizeof(tr_influence));
    glEnableVertexAttribArray(TR_IN_JOINTS);
    glVertexAttribIPointer(TR_IN_JOINTS, 4, GL_UNSIGNED_SHORT, sizeof(tr_influence),
                           tr_gl_offset(offsetof(tr_influence, joints)));
    tr_gpu_attribute(TR_IN_WEIGHTS, 4, GL_FLOAT, sizeof(tr_influence), offsetof(tr_influence, weights));
}

const tr_triangle_block *tr_gpu_blocks(tr_gpu_cache *cache, tr_geometry *geometry)
{
    tr_gpu_geometry *entry = entry_for(cache, geometry);
    if (!entry->blocks)
        entry->blocks = tr_triangle_blocks(geometry);
    return entry->blocks;
}

static void drop(tr_gpu_cache *cache, tr_gpu_geometry *entry)
{
    glDeleteVertexArrays(1, &entry->vertex_array);
    const GLuint buffers[] = {entry->vertices, entry->indices, entry->tangents, entry->second_uvs, entry->influences};
    glDeleteBuffers(TR_COUNT(buffers), buffers);
    tr_table_remove(&cache->table, &entry->link);
    tr_geometry_release(entry->geometry);
    free(entry->blocks);
    free(entry);
}

void tr_gpu_sweep(tr_gpu_cache *cache)
{
    /* Dropping one level of detail lets go of the coarser ones. */
    for (size_t before = SIZE_MAX; cache->all.count < before;) {
        size_t kept = 0;
        before = cache->all.count;
        TR_EACH (entry, cache->all)
            if ((*entry)->geometry->references > 1)
                cache->all.items[kept++] = *entry;
            else
                drop(cache, *entry);
        cache->all.count = kept;
    }
}

void tr_gpu_cache_free(tr_gpu_cache *cache)
{
    TR_EACH (entry, cache->all)
        drop(cache, *entry);
    free(cache->all.items);
    tr_table_free(&cache->table);
}
