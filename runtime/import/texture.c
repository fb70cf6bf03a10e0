/* Fetches, decodes and shares a model's textures. */
#include "import/texture.h"

#include "import/picture.h"
#include "import/side_file.h"

#include <string.h>

static const size_t MOST_PIXELS = (size_t)3 << 28;

/* One picture has several keys: each way in which it was named, and its content. */
typedef struct tr_texture {
    tr_link link;
    char *key;
    tr_image *image; /* a reference, or NULL if it failed */
    tr_alpha_mode alpha_mode;
} tr_texture;

static tr_texture *recall(const tr_import_job *job, const char *key)
{
    tr_texture *texture = tr_table_find(&job->textures_by_key, tr_hash_bytes(key, strlen(key)));
    while (texture && strcmp(texture->key, key) != 0)
        texture = tr_table_find_next(&texture->link);
    return texture;
}

/* Takes the reference. */
static tr_texture *remember(tr_import_job *job, const char *key, tr_image *image)
{
    tr_texture *texture = TR_NEW(tr_texture);
    *texture = (tr_texture){.key = tr_copy_text(key), .image = image};
    tr_table_add(&job->textures_by_key, &texture->link, tr_hash_bytes(key, strlen(key)));
    TR_PUSH(job->textures, texture);
    return texture;
}

static tr_image *decode(tr_import_job *job, const char *name, tr_bytes file)
{
    tr_error err = {TR_LIMIT, "the model's pictures have too many pixels in all"};
    tr_image *image = job->pixels < MOST_PIXELS ? tr_decode_picture(file, &err) : NULL;
    if (image)
        job->pixels += tr_image_size(image) / 4;
    else
        tr_import_job_warn(job, tr_format("the texture \"%s\" cannot be used: %s", name, err.message));
    return image;
}

tr_image *tr_texture_embedded(tr_import_job *job, const char *name, tr_bytes file)
{
    char *key = tr_format("content %zu %llx", file.size, (unsigned long long)tr_hash_bytes(file.data, file.size));
    tr_texture *texture = recall(job, key);
    if (!texture)
        texture = remember(job, key, decode(job, name, file));
    free(key);
    return texture->image;
}

static tr_image *fetch(tr_import_job *job, const char *written, bool required)
{
    tr_buffer bytes = {0}, why = {0};
    tr_image *image = NULL;
    if (tr_side_file_find(job, written, &bytes, NULL, &why))
        image = tr_texture_embedded(job, written, tr_bytes_of(&bytes));
    else if (required)
        tr_side_file_report(job, "texture", written, why.items);
    free(bytes.items);
    free(why.items);
    return image;
}

static tr_image *fetch_once(tr_import_job *job, const char *written, bool required)
{
    char *key = tr_format("%s %s\n%s\n%s", required ? "file" : "option", job->folder,
                          job->other_folder ? job->other_folder : "", written);
    tr_texture *texture = recall(job, key);
    if (!texture)
        texture = remember(job, key, tr_image_retain(fetch(job, written, required)));
    free(key);
    return texture->image;
}

tr_image *tr_texture_from_file(tr_import_job *job, const char *written)
{
    return fetch_once(job, written, true);
}

tr_image *tr_texture_if_present(tr_import_job *job, const char *written)
{
    return fetch_once(job, written, false);
}

static const uint8_t *pixel_at(const tr_image *image, size_t x, size_t y, const tr_image *grid)
{
    return image->pixels + (y * image->height / grid->height * image->width + x * image->width / grid->width) * 4;
}

static tr_image *apply_mask(const tr_image *base, const tr_image *mask)
{
    const tr_image *larger = base && tr_image_size(base) > tr_image_size(mask) ? base : mask;
    tr_image *image = tr_image_create(larger->width, larger->height);
    int channel = tr_image_alpha_mode(mask) == TR_OPAQUE ? 1 : 3;
    uint8_t *pixel = image->pixels;
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x++, pixel += 4) {
            memcpy(pixel, base ? pixel_at(base, x, y, image) : (const uint8_t[]){255, 255, 255}, 3);
            pixel[3] = pixel_at(mask, x, y, image)[channel];
        }
    return image;
}

/* Where both are one packed picture, it has them in the same channels. */
static tr_image *pack_metal(const tr_image *metalness, const tr_image *roughness)
{
    const tr_image *larger =
        !roughness || (metalness && tr_image_size(metalness) > tr_image_size(roughness)) ? metalness : roughness;
    tr_image *image = tr_image_create(larger->width, larger->height);
    uint8_t *pixel = image->pixels;
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x++, pixel += 4) {
            pixel[0] = pixel[3] = 255;
            pixel[1] = roughness ? pixel_at(roughness, x, y, image)[1] : 255;
            pixel[2] = metalness ? pixel_at(metalness, x, y, image)[2] : 255;
        }
    return image;
}

static tr_image *combine_once(tr_import_job *job, const char *kind,
                              tr_image *(*combine)(const tr_image *, const tr_image *), const tr_image *first,
                              const tr_image *second)
{
    char *key = tr_format("%s %p %p", kind, (const void *)first, (const void *)second);
    tr_texture *texture = recall(job, key);
    if (!texture) {
        texture = remember(job, key, combine(first, second));
        job->pixels += tr_image_size(texture->image) / 4;
    }
    free(key);
    return texture->image;
}

tr_image *tr_texture_masked(tr_import_job *job, tr_image *base, const tr_image *mask)
{
    return !mask || mask == base || job->pixels >= MOST_PIXELS ? base
                                                               : combine_once(job, "masked", apply_mask, base, mask);
}

tr_image *tr_texture_metal(tr_import_job *job, const tr_image *metalness, const tr_image *roughness)
{
    return (!metalness && !roughness) || job->pixels >= MOST_PIXELS
               ? NULL
               : combine_once(job, "metal", pack_metal, metalness, roughness);
}

tr_alpha_mode tr_texture_alpha_mode(tr_import_job *job, const tr_image *image)
{
    char *key = tr_format("alpha %p", (const void *)image);
    tr_texture *texture = recall(job, key);
    if (!texture) {
        texture = remember(job, key, NULL);
        texture->alpha_mode = tr_image_alpha_mode(image);
    }
    free(key);
    return texture->alpha_mode;
}

tr_model_material *tr_model_material_copy(const tr_model_material *model_material)
{
    for (int map = 0; map < TR_MAP_COUNT; map++)
        tr_image_retain(model_material->maps[map]);
    return tr_copy(model_material, sizeof *model_material);
}

tr_model_material *tr_textured_material(tr_import_job *job, tr_image *image)
{
    if (!image)
        return NULL;
    tr_model_material model_material = {TR_PLAIN_MODEL_MATERIAL, {[TR_BASE_MAP] = image}};
    model_material.values.alpha_mode = tr_texture_alpha_mode(job, image);
    return tr_model_material_copy(&model_material);
}

static void list_once(tr_model *model, tr_image *image)
{
    TR_EACH (listed, model->images)
        if (*listed == image)
            return;
    TR_PUSH(model->images, tr_image_retain(image));
}

static void list_maps(tr_model *model, const tr_model_material *material)
{
    for (int map = 0; material && map < TR_MAP_COUNT; map++)
        if (material->maps[map])
            list_once(model, material->maps[map]);
}

void tr_textures_finish(tr_import_job *job)
{
    TR_EACH (geometry, job->model->geometries)
        list_maps(job->model, (*geometry)->material);
    TR_EACH (variant, job->model->variants)
        TR_EACH (choice, variant->materials)
            list_maps(job->model, choice->material);
    TR_EACH (texture, job->textures) {
        tr_image_release((*texture)->image);
        free((*texture)->key);
        free(*texture);
    }
    free(job->textures.items);
    tr_table_free(&job->textures_by_key);
}
