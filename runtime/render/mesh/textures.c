/* Uploads and caches textures. */
#include "render/mesh/textures.h"

#include "render/gpu/program.h"

static tr_gpu_texture *entry_for(tr_texture_cache *cache, tr_image *image)
{
    uint64_t hash = tr_hash_number((uintptr_t)image);
    tr_gpu_texture *texture = tr_table_find(&cache->table, hash);
    if (!texture) {
        texture = TR_NEW(tr_gpu_texture);
        texture->image = tr_image_retain(image);
        tr_table_add(&cache->table, &texture->link, hash);
        TR_PUSH(cache->all, texture);
    }
    return texture;
}

GLuint tr_picture_texture(tr_texture_cache *cache, tr_image *image)
{
    tr_gpu_texture *texture = entry_for(cache, image);
    if (texture->picture)
        return texture->picture;
    /* Or the colour of its clear pixels would seep into its edges. */
    tr_image multiplied = {image->width, image->height, tr_copy(image->pixels, tr_image_size(image))};
    for (uint8_t *pixel = multiplied.pixels; pixel < multiplied.pixels + tr_image_size(image); pixel += 4)
        for (int i = 0; i < 3; i++)
            pixel[i] = (uint8_t)((pixel[i] * pixel[3] + 127) / 255);
    glGenTextures(1, &texture->picture);
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT);
    glBindTexture(GL_TEXTURE_2D, texture->picture);
    tr_upload_image(&multiplied, (tr_image_use){0});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    free(multiplied.pixels);
    return texture->picture;
}

static bool are_alike(const tr_texture_copy *a, const tr_texture_copy *b)
{
    return a->use.srgb == b->use.srgb && a->use.alpha_mode == b->use.alpha_mode && a->use.cutoff == b->use.cutoff &&
           a->wrap_u == b->wrap_u && a->wrap_v == b->wrap_v && a->pixelated == b->pixelated;
}

void tr_bind_image(tr_texture_cache *cache, int slot, tr_image *image, tr_image_use use, const tr_mapping *mapping)
{
    static const GLint wraps[] = {
        [TR_REPEAT] = GL_REPEAT, [TR_CLAMP] = GL_CLAMP_TO_EDGE, [TR_MIRROR] = GL_MIRRORED_REPEAT};
    tr_gpu_texture *texture = entry_for(cache, image);
    tr_texture_copy wanted = {use, mapping->wrap_u, mapping->wrap_v, mapping->pixelated};
    glActiveTexture((GLenum)(GL_TEXTURE0 + TR_FIRST_MAP_UNIT + slot));
    TR_EACH (copy, texture->copies)
        if (are_alike(copy, &wanted)) {
            glBindTexture(GL_TEXTURE_2D, copy->id);
            return;
        }
    glGenTextures(1, &wanted.id);
    glBindTexture(GL_TEXTURE_2D, wanted.id);
    tr_upload_image(image, use);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[wanted.wrap_u]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[wanted.wrap_v]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, wanted.pixelated ? GL_NEAREST : GL_LINEAR);
    TR_PUSH(texture->copies, wanted);
}

void tr_sweep_textures(tr_texture_cache *cache, bool all)
{
    size_t kept = 0;
    TR_EACH (each, cache->all) {
        tr_gpu_texture *texture = *each;
        if (!all && texture->image->references > 1) {
            cache->all.items[kept++] = texture;
            continue;
        }
        TR_EACH (copy, texture->copies)
            glDeleteTextures(1, &copy->id);
        free(texture->copies.items);
        glDeleteTextures(1, &texture->picture);
        tr_table_remove(&cache->table, &texture->link);
        tr_image_release(texture->image);
        free(texture);
        cache->freed++;
    }
    cache->all.count = kept;
}
