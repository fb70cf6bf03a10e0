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
    tr_gpu_attribute(TR_IN_POSITION, 3, GL_FLOAT, sizeof(tr_vertex), offsetof(tr_vertex, position));
    tr_gpu_attribute(TR_IN_NORMAL, 3, GL_FLOAT, sizeof(tr_vertex), offsetof(tr_vertex, normal));
    tr_gpu_attribute(TR_IN_COLOR, 4, GL_UNSIGNED_BYTE, sizeof(tr_vertex), offsetof(tr_vertex, color));
    tr_gpu_attribute(TR_IN_UV, 2, GL_FLOAT, sizeof(tr_vertex), offsetof(tr_vertex, uv));
    for (GLuint location = TR_IN_DIFFUSE; location < TR_IN_ROWS + 3; location++)
        glVertexAttribDivisor(location, 1);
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
    glDeleteBuffers(1, &entry->vertices);
    glDeleteBuffers(1, &entry->indices);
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
