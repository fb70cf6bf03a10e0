/* Chooses a world's panorama, and lays its prefiltered maps out in one texture. */
#include "render/environment/environment_map.h"

#include "land/skybox.h"
#include "render/environment/prefilter.h"
#include "render/environment/studio.h"
#include "render/gpu/program.h"
#include "scene/outdoors/outdoors.h"

/* As in environment.glsl: a row of maps, one for each tenth of roughness, and the mirror's map above it. Each is
 * one texel smaller than its square here. */
static const int ROUGH_SIDES[] = {256, 128, 64, 32, 32, 32, 32, 32, 32, 32};
enum { ATLAS_WIDTH = 1024, ROW_HEIGHT = 256 };

/* Three 9-bit mantissas and a shared exponent. Given floats to convert, Chromium turns bright light black. */
static uint32_t pack_rgb9_e5(const float rgb[3])
{
    enum { MANTISSA_BITS = 9, BIAS = 15, FULL = 511 };
    const double largest = 65408;
    int exponent;
    frexp(tr_clamp(tr_max(tr_max(rgb[0], rgb[1]), rgb[2]), 0x1p-16, largest), &exponent);
    double scale = ldexp(1, MANTISSA_BITS - exponent);
    uint32_t packed = (uint32_t)(exponent + BIAS);
    for (int i = 2; i >= 0; i--)
        packed = packed << MANTISSA_BITS | (uint32_t)(rgb[i] > 0 ? tr_min(rgb[i] * scale + 0.5, FULL) : 0);
    return packed;
}

/* Frees the texels. */
static void put_map(int x, int y, int side, float *texels)
{
    size_t count = (size_t)side * (size_t)side;
    uint32_t *packed = tr_alloc(count, sizeof *packed);
    for (size_t i = 0; i < count; i++)
        packed[i] = pack_rgb9_e5(texels + 3 * i);
    glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, side, side, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, packed);
    free(packed);
    free(texels);
}

static void fill_atlas(const tr_panorama *panorama)
{
    int mirror_side = panorama->width > ATLAS_WIDTH ? ATLAS_WIDTH : ATLAS_WIDTH / 2;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB9_E5, ATLAS_WIDTH, ROW_HEIGHT + mirror_side, 0, GL_RGB,
                 GL_UNSIGNED_INT_5_9_9_9_REV, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    put_map(0, ROW_HEIGHT, mirror_side - 1, tr_prefilter_mirror(panorama, mirror_side - 1));
    tr_light_tree *tree = tr_light_tree_create(panorama);
    int x = 0, count = TR_COUNT(ROUGH_SIDES);
    for (int i = 0; i < count; x += ROUGH_SIDES[i++])
        put_map(x, 0, ROUGH_SIDES[i] - 1, tr_prefilter_rough(tree, (i + 1.0) / count, ROUGH_SIDES[i] - 1));
    tr_light_tree_destroy(tree);
}

static tr_panorama panorama_of(tr_image *picture, bool is_the_skys)
{
    if (!picture)
        return tr_studio_panorama();
    tr_image *image = is_the_skys ? tr_skybox_panorama(picture) : tr_image_retain(picture);
    tr_panorama panorama = tr_panorama_of_image(image, 2 * ATLAS_WIDTH);
    tr_image_release(image);
    if (is_the_skys)
        tr_panorama_face_north(&panorama);
    return panorama;
}

static bool has_lit_item(const tr_draw_list *list)
{
    TR_EACH (item, list->items)
        if (item->material->values.unlit < 1)
            return true;
    return false;
}

static bool has_mirror(const tr_draw_list *list)
{
    TR_EACH (item, list->items)
        if (item->physical)
            return true;
    return false;
}

unsigned tr_environment_map_prepare(tr_environment_map *map, const tr_world *world, const tr_draw_list *list,
                                    bool is_coarse)
{
    const tr_world_settings *settings = tr_world_get_settings(world);
    tr_node sky = tr_world_sky(world);
    tr_image *skybox = sky ? tr_node_material(world, sky)->values.texture : NULL;
    bool is_auto = settings->environment == TR_AUTO_ENVIRONMENT;
    tr_image *picture = is_auto ? skybox : settings->panorama;
    bool is_wanted = picture || settings->environment == TR_STUDIO_ENVIRONMENT,
         is_the_skys = picture && picture == skybox;
    if (map->texture && (!is_wanted || picture != map->picture || is_the_skys != map->faces_north))
        tr_environment_map_free(map);
    bool is_new = !map->texture;
    if (!is_wanted || (is_new && !(is_auto ? has_mirror(list) : has_lit_item(list) || tr_world_scenery(world)->count)))
        return 0;
    if (is_new)
        glGenTextures(1, &map->texture);
    glActiveTexture(GL_TEXTURE0 + TR_ENVIRONMENT_UNIT);
    glBindTexture(GL_TEXTURE_2D, map->texture);
    if (is_new) {
        map->picture = tr_image_retain(picture);
        map->faces_north = is_the_skys;
        tr_panorama panorama = panorama_of(picture, is_the_skys);
        fill_atlas(&panorama);
        free(panorama.rgb);
    }
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT);
    return TR_ENVIRONMENT_MAP | (is_coarse ? TR_COARSE_ENVIRONMENT : 0U);
}

float tr_environment_strength(const tr_world *world, float fill)
{
    const tr_world_settings *settings = tr_world_get_settings(world);
    if (settings->environment == TR_AUTO_ENVIRONMENT)
        return fill;
    return settings->environment == TR_NO_ENVIRONMENT ? 0 : (float)settings->fill;
}

void tr_environment_map_free(tr_environment_map *map)
{
    glDeleteTextures(1, &map->texture);
    tr_image_release(map->picture);
    *map = (tr_environment_map){0};
}
