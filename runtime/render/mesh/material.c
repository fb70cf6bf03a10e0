/* Combines an object's material with its model's, and caches textures. */
#include "render/mesh/material.h"

#include "render/gpu/program.h"

#include <string.h>

static void make_white(float color[4])
{
    color[0] = color[1] = color[2] = 1;
}

void tr_item_colors(const tr_item *item, float colors[3][4])
{
    const tr_material_values *given = &item->material->values;
    const tr_model_material *model_material = item->geometry->material;
    memcpy(colors, item->material->linear, sizeof item->material->linear);
    /* What has colours of its own is tinted only by one that the script gave. */
    if ((model_material || item->texture || item->geometry->colored) && !tr_material_gives(given, TR_DIFFUSE)) {
        make_white(colors[TR_DIFFUSE]);
        if (!tr_material_gives(given, TR_AMBIENT))
            make_white(colors[TR_AMBIENT]);
    }
    if (item->geometry->topology != TR_TRIANGLES ||
        (model_material && (model_material->values.flags & TR_MATERIAL_UNLIT) && !tr_material_gives(given, TR_UNLIT)))
        colors[TR_AMBIENT][3] = 1;
    if (!model_material || item->geometry->topology == TR_POINTS)
        return;
    bool metallic = model_material->values.flags & TR_MATERIAL_METALLIC;
    if (!tr_material_gives(given, TR_SPECULAR))
        make_white(colors[TR_SPECULAR]);
    for (int i = 0; i < 3 && !metallic; i++)
        colors[TR_SPECULAR][i] *= model_material->values.specular[i];
    if (!tr_material_gives(given, TR_SHININESS))
        colors[TR_SPECULAR][3] =
            metallic ? -1 : (float)tr_clamp(model_material->values.shininess, 0, 1000); /* -1: from the roughness */
}

static tr_image *halved(const tr_image *image)
{
    tr_image *half = tr_image_create((image->width + 1) / 2, (image->height + 1) / 2);
    uint8_t *out = half->pixels;
    for (size_t y = 0; y < image->height; y += 2)
        for (size_t x = 0; x < image->width; x += 2) {
            const uint8_t *in = image->pixels + (y * image->width + x) * 4;
            size_t right = x + 1 < image->width ? 4 : 0, down = y + 1 < image->height ? (size_t)image->width * 4 : 0;
            for (size_t i = 0; i < 4; i++)
                *out++ = (uint8_t)((in[i] + in[i + right] + in[i + down] + in[i + right + down] + 2) / 4);
        }
    return half;
}

static void upload(const tr_image *image, bool srgb)
{
    if (tr_max(image->width, image->height) > tr_gl_largest_texture()) {
        tr_image *half = halved(image);
        upload(half, srgb);
        tr_image_release(half);
        return;
    }
    glTexImage2D(GL_TEXTURE_2D, 0, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, (GLsizei)image->width, (GLsizei)image->height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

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
    upload(&multiplied, false);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    free(multiplied.pixels);
    return texture->picture;
}

void tr_bind_map(tr_texture_cache *cache, tr_map map, tr_image *image, const tr_model_material_values *values)
{
    static const GLint wraps[] = {
        [TR_REPEAT] = GL_REPEAT, [TR_CLAMP] = GL_CLAMP_TO_EDGE, [TR_MIRROR] = GL_MIRRORED_REPEAT};
    tr_gpu_texture *texture = entry_for(cache, image);
    bool srgb = map == TR_BASE_MAP || map == TR_EMISSIVE_MAP, is_new = !texture->ids[srgb];
    if (is_new)
        glGenTextures(1, &texture->ids[srgb]);
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT + map);
    glBindTexture(GL_TEXTURE_2D, texture->ids[srgb]);
    if (is_new)
        upload(image, srgb);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[values->wrap_u]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[values->wrap_v]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    values->flags & TR_MATERIAL_PIXELATED ? GL_NEAREST : GL_LINEAR);
}

unsigned tr_prepare_material_maps(tr_texture_cache *cache, const tr_item *item, bool depth_only,
                                  tr_material_maps_uniforms *uniforms)
{
    const tr_model_material *model_material = item->geometry->material;
    if ((!model_material && !item->texture) || (depth_only && (!item->texture || item->alpha_mode == TR_OPAQUE)))
        return 0;
    tr_model_material_values values = model_material ? model_material->values : TR_PLAIN_MODEL_MATERIAL;
    const double *tile = item->material->values.tile;
    *uniforms = (tr_material_maps_uniforms){.emissive[3] = item->alpha_mode == TR_BLEND ? 0.5F : values.cutoff,
                                            .metal = {values.metalness, values.roughness,
                                                      values.flags & TR_MATERIAL_METALLIC ? 1.0F : 0.0F,
                                                      item->alpha_mode == TR_BLEND ? 1.0F : 0.0F},
                                            .tile = {(float)tile[0], (float)tile[1]}};
    memcpy(uniforms->base, values.base, sizeof values.base);
    memcpy(uniforms->emissive, values.emissive, sizeof values.emissive);

    unsigned features = TR_MATERIAL_MAPS | (depth_only || item->alpha_mode == TR_CUT_OUT ? TR_CUTS_OUT : 0U);
    for (tr_map map = 0; map < (depth_only ? 1 : TR_MAP_COUNT); map++) {
        tr_image *image = map == TR_BASE_MAP ? item->texture : model_material ? model_material->maps[map] : NULL;
        if (image) {
            tr_bind_map(cache, map, image, &values);
            features |= (unsigned)TR_FIRST_MAP_FEATURE << map;
        }
    }
    return depth_only ? features : features | TR_PER_PIXEL;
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
        glDeleteTextures(2, texture->ids);
        glDeleteTextures(1, &texture->picture);
        tr_table_remove(&cache->table, &texture->link);
        tr_image_release(texture->image);
        free(texture);
        cache->freed++;
    }
    cache->all.count = kept;
}
