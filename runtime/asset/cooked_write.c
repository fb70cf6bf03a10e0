/* The layout, in order: a mark and the version; images, geometries, nodes, clips, sounds (one at most), missing files
 * and warnings; then, for a terrain alone, a second mark and its grid. Each list, array and text is a 32-bit count and
 * then its items, little-endian. A formula has a mark of its own, and then its box, glyphs and placements. A file
 * has another, and then its bytes.
 *
 * That is the basic layout. A model that holds more has the next version, and its additions follow its warnings: which
 * images are RGBE; what each geometry and each track adds; and lights, cameras and variants. A high dynamic range
 * picture has a mark of its own too, and then its size and RGBE pixels. */
#include "asset/cooked.h"
#include "asset/packed_heights.h"

#include <string.h>

static void put_number(tr_buffer *bytes, size_t number)
{
    TR_REQUIRE(number <= UINT32_MAX);
    tr_buffer_append(bytes, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
}

static void put_items(tr_buffer *bytes, const void *items, size_t count, size_t item_size)
{
    put_number(bytes, count);
    tr_buffer_append(bytes, items, count * item_size);
}

#define PUT_ARRAY(bytes, array) put_items(bytes, (array).items, (array).count, sizeof *(array).items)

static void put_text(tr_buffer *bytes, const char *text)
{
    put_items(bytes, text, text ? strlen(text) : 0, 1);
}

static void put_texts(tr_buffer *bytes, const tr_texts *texts)
{
    put_number(bytes, texts->count);
    TR_EACH (text, *texts)
        put_text(bytes, *text);
}

static void put_maps(tr_buffer *bytes, const tr_model *model, const tr_model_material *material, int first, int end)
{
    for (int map = first; map < end; map++) {
        size_t index = 0;
        while (material->maps[map] && index < model->images.count && model->images.items[index] != material->maps[map])
            index++;
        put_number(bytes, material->maps[map] ? index : TR_NONE);
    }
}

static void put_material(tr_buffer *bytes, const tr_model *model, const tr_model_material *material)
{
    tr_buffer_append(bytes, &material->values, TR_BASIC_VALUES_SIZE);
    put_maps(bytes, model, material, 0, TR_BASIC_MAP_COUNT);
}

static void put_geometry(tr_buffer *bytes, const tr_model *model, const tr_geometry *geometry)
{
    put_number(bytes, geometry->topology);
    put_number(bytes, geometry->two_sided);
    PUT_ARRAY(bytes, geometry->vertices);
    PUT_ARRAY(bytes, geometry->indices);
    PUT_ARRAY(bytes, geometry->influences);
    put_number(bytes, geometry->joints.count);
    TR_EACH (joint, geometry->joints) {
        put_number(bytes, joint->node);
        tr_buffer_append(bytes, &joint->inverse_bind, sizeof joint->inverse_bind);
    }
    put_number(bytes, geometry->morphs.count);
    TR_EACH (morph, geometry->morphs) {
        tr_buffer_append(bytes, &morph->weight, sizeof morph->weight);
        PUT_ARRAY(bytes, morph->shifts);
    }
    put_number(bytes, geometry->material != NULL);
    if (geometry->material)
        put_material(bytes, model, geometry->material);
}

static void put_clip(tr_buffer *bytes, const tr_clip *clip)
{
    put_text(bytes, clip->name);
    tr_buffer_append(bytes, &clip->duration, sizeof clip->duration);
    put_number(bytes, clip->tracks.count);
    TR_EACH (track, clip->tracks) {
        put_number(bytes, track->node);
        put_number(bytes, track->channel);
        PUT_ARRAY(bytes, track->times);
        PUT_ARRAY(bytes, track->values);
    }
}

static void put_sound(tr_buffer *bytes, const tr_sound *sound)
{
    put_number(bytes, sound->rate);
    put_number(bytes, sound->channels);
    put_items(bytes, sound->samples, sound->frames, sound->channels * sizeof *sound->samples);
}

static void put_elevation(tr_buffer *bytes, const tr_elevation *grid)
{
    const double numbers[] = {grid->spacing_x, grid->spacing_z, grid->white};
    tr_buffer_append(bytes, TR_GRID_MARK, 4);
    put_number(bytes, grid->columns);
    put_number(bytes, grid->rows);
    tr_buffer_append(bytes, numbers, sizeof numbers);
    tr_pack_heights(grid, bytes);
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

static bool material_has_additions(const tr_model_material *material)
{
    const tr_model_material bare = {material->values};
    const tr_model_material_values plain = TR_PLAIN_MODEL_MATERIAL;
    bool more = !same_bytes((const char *)&material->values + TR_BASIC_VALUES_SIZE,
                            (const char *)&plain + TR_BASIC_VALUES_SIZE, sizeof plain - TR_BASIC_VALUES_SIZE);
    for (tr_map map = 0; map < TR_MAP_COUNT; map++) {
        tr_mapping own = tr_mapping_of(material, map), usual = tr_mapping_of(&bare, map);
        bool alike = same_bytes(&own, &usual, offsetof(tr_mapping, transform));
        for (int i = 0; i < 6; i++) /* as numbers, since a transform may hold -0 */
            alike &= own.transform[i / 3][i % 3] == usual.transform[i / 3][i % 3];
        more |= material->maps[map] && (map > TR_METAL_MAP || !alike);
    }
    return more;
}

static bool has_additions(const tr_model *model)
{
    bool more = model->lights.count || model->cameras.count || model->variants.count;
    TR_EACH (geometry, model->geometries)
        more |= (*geometry)->tangents.count || (*geometry)->second_uvs.count ||
                ((*geometry)->material && material_has_additions((*geometry)->material));
    TR_EACH (clip, model->clips)
        TR_EACH (track, clip->tracks)
            more |= track->slopes.count > 0;
    return more;
}

static void put_material_additions(tr_buffer *bytes, const tr_model *model, const tr_model_material *material)
{
    tr_buffer_append(bytes, (const char *)&material->values + TR_BASIC_VALUES_SIZE,
                     sizeof material->values - TR_BASIC_VALUES_SIZE);
    put_maps(bytes, model, material, TR_BASIC_MAP_COUNT, TR_MAP_COUNT);
    for (int map = 0; map < TR_MAP_COUNT; map++)
        if (material->maps[map])
            tr_buffer_append(bytes, &material->mappings[map], sizeof(tr_mapping));
}

static void put_variant(tr_buffer *bytes, const tr_model *model, const tr_variant *variant)
{
    put_text(bytes, variant->name);
    put_number(bytes, variant->materials.count);
    TR_EACH (entry, variant->materials) {
        put_number(bytes, entry->geometry);
        put_number(bytes, entry->two_sided);
        put_material(bytes, model, entry->material);
        put_material_additions(bytes, model, entry->material);
    }
}

static void put_additions(tr_buffer *bytes, const tr_model *model)
{
    TR_EACH (geometry, model->geometries) {
        PUT_ARRAY(bytes, (*geometry)->tangents);
        PUT_ARRAY(bytes, (*geometry)->second_uvs);
        TR_EACH (morph, (*geometry)->morphs)
            PUT_ARRAY(bytes, morph->tangent_shifts);
        if ((*geometry)->material)
            put_material_additions(bytes, model, (*geometry)->material);
    }
    TR_EACH (clip, model->clips)
        TR_EACH (track, clip->tracks)
            PUT_ARRAY(bytes, track->slopes);
    PUT_ARRAY(bytes, model->lights);
    PUT_ARRAY(bytes, model->cameras);
    put_number(bytes, model->variants.count);
    TR_EACH (variant, model->variants)
        put_variant(bytes, model, variant);
}

void tr_cook_outline(const tr_outline *outline, tr_buffer *bytes)
{
    const float box[] = {outline->width, outline->ascent, outline->descent};
    tr_buffer_append(bytes, TR_OUTLINE_MARK, 4);
    tr_buffer_append(bytes, box, sizeof box);
    put_number(bytes, outline->glyphs.count);
    TR_EACH (glyph, outline->glyphs) {
        put_number(bytes, glyph->symbol);
        PUT_ARRAY(bytes, glyph->points);
        PUT_ARRAY(bytes, glyph->contour_ends);
    }
    PUT_ARRAY(bytes, outline->placements);
}

static void cook_radiance(const tr_image *image, tr_buffer *bytes)
{
    tr_buffer_append(bytes, TR_RADIANCE_MARK, 4);
    put_number(bytes, image->width);
    put_number(bytes, image->height);
    tr_buffer_append(bytes, image->rgbe, tr_image_size(image));
}

void tr_cook(const tr_model *model, tr_buffer *bytes)
{
    if (model->outline) {
        tr_cook_outline(model->outline, bytes);
        return;
    }
    if (tr_model_is_image(model) && model->images.items[0]->rgbe) {
        cook_radiance(model->images.items[0], bytes);
        return;
    }
    if (model->file) {
        tr_buffer_append(bytes, TR_FILE_MARK, 4);
        tr_buffer_append(bytes, model->file->bytes, model->file->size);
        return;
    }
    tr_buffer_append(bytes, TR_COOKED_MARK, 4);
    bool more = has_additions(model);
    put_number(bytes, more ? TR_COOKED_LAYOUT : TR_BASIC_LAYOUT);
    put_number(bytes, model->images.count);
    TR_EACH (image, model->images) {
        put_number(bytes, (*image)->width);
        put_number(bytes, (*image)->height);
        tr_buffer_append(bytes, (*image)->pixels, tr_image_size(*image));
    }
    put_number(bytes, model->geometries.count);
    TR_EACH (geometry, model->geometries)
        put_geometry(bytes, model, *geometry);
    put_number(bytes, model->nodes.count);
    TR_EACH (node, model->nodes) {
        put_text(bytes, node->name);
        put_number(bytes, node->parent);
        put_number(bytes, node->geometry);
        tr_buffer_append(bytes, &node->pose, sizeof node->pose);
    }
    put_number(bytes, model->clips.count);
    TR_EACH (clip, model->clips)
        put_clip(bytes, clip);
    put_number(bytes, model->sound != NULL);
    if (model->sound)
        put_sound(bytes, model->sound);
    put_texts(bytes, &model->missing);
    put_texts(bytes, &model->warnings);
    if (more)
        put_additions(bytes, model);
    if (model->elevation)
        put_elevation(bytes, model->elevation);
}
