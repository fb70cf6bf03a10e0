/* Chooses the sun and the local lights of a view. */
#include "render/lighting.h"

#include "land/sky.h"
#include "scene/blend.h"
#include "scene/components/material.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"
#include "scene/transform.h"

/* From above, over the first camera's left shoulder, so that shadows show and the three faces of a cube differ. */
static const tr_vec3 DEFAULT_SUN_FORWARD = {0.56, -0.7, -0.4432};
static const tr_vec3 DEFAULT_SUN_COLOR = {1, 0.96, 0.9};

/* The outer share of a spot light's beam, over which it fades. */
static const double BEAM_EDGE = 0.25;

/* Under a black sky with no sun, as in space, little is left of the fill. A sky this bright gives all of it. */
static const double NIGHT_FILL = 0.14, DIMMEST_SKY = 0.04;

typedef struct {
    tr_node node;
    double distance;
} candidate;

typedef struct {
    tr_vec3 diffuse, specular, ambient;
} light_colors;

static light_colors colors_of(const tr_world *world, tr_node light)
{
    const tr_material *material = tr_node_material(world, light);
    double intensity = tr_node_light(world, light)->intensity;
    return (light_colors){tr_scale(tr_from_floats(material->linear[TR_DIFFUSE]), intensity),
                          tr_scale(tr_from_floats(material->linear[TR_SPECULAR]), intensity),
                          tr_scale(tr_from_floats(material->linear[TR_AMBIENT]), intensity)};
}

static tr_local_light local_light_for(const tr_world *world, tr_node node, tr_vec3 eye)
{
    const tr_light *light = tr_node_light(world, node);
    tr_vec3 forward = tr_node_world_axes(world, node).forward;
    light_colors colors = colors_of(world, node);
    tr_local_light local_light = {.place[3] = light->type == TR_SUN ? 0.0F : 1.0F, .aim[3] = -2, .diffuse[3] = 1};
    tr_to_floats(light->type == TR_SUN ? tr_scale(forward, -1) : tr_sub(tr_node_world_position(world, node), eye),
                 local_light.place);
    tr_to_floats(forward, local_light.aim);
    tr_to_floats(colors.diffuse, local_light.diffuse);
    tr_to_floats(colors.specular, local_light.specular);
    if (light->type == TR_SPOT_LIGHT) {
        double half = tr_radians(light->cone / 2);
        local_light.aim[3] = (float)cos(half);
        local_light.diffuse[3] = (float)(1 / (cos(half * (1 - BEAM_EDGE)) - cos(half)));
    }
    if (light->type != TR_SUN && light->range > 0)
        local_light.specular[3] = (float)tr_min(1 / (light->range * light->range), 1e18);
    return local_light;
}

static tr_node brightest_sun(const tr_world *world, const tr_view *view)
{
    tr_node best = TR_WORLD;
    double best_power = 0;
    TR_EACH (node, *tr_world_lights(world)) {
        if (tr_node_light(world, *node)->type != TR_SUN || !tr_view_shows(view, world, *node))
            continue;
        double power = tr_dot(colors_of(world, *node).diffuse, TR_ONES);
        if (power > best_power || (power == best_power && *node < best)) {
            best = *node;
            best_power = power;
        }
    }
    return best;
}

static void set_sun(tr_lighting *lighting, tr_vec3 forward, light_colors colors, tr_pass_uniforms *uniforms)
{
    lighting->has_sun = true;
    lighting->sun_forward = forward;
    tr_to_floats(tr_scale(forward, -1), uniforms->to_sun);
    tr_to_floats(colors.diffuse, uniforms->sun_diffuse);
    tr_to_floats(colors.specular, uniforms->sun_specular);
}

static void set_sun_of_sky(tr_lighting *lighting, const tr_world *world, tr_node sky, tr_pass_uniforms *uniforms)
{
    tr_daylight day = tr_sky_daylight(tr_node_sky(world, sky), tr_blend_time(world));
    tr_vec3 color = day.colors[TR_DIRECT_LIGHT];
    set_sun(lighting, tr_scale(day.to_light, -1), (light_colors){color, color, TR_ZERO}, uniforms);
}

static int compare_candidates(const void *a, const void *b)
{
    const candidate *x = a, *y = b;
    if (x->distance != y->distance)
        return x->distance < y->distance ? -1 : 1;
    return (x->node > y->node) - (x->node < y->node);
}

static double fill_for(const tr_world_settings *settings, bool has_sun)
{
    double sky = tr_max(settings->background.r, tr_max(settings->background.g, settings->background.b));
    return settings->fill * (has_sun ? 1 : tr_clamp(sky / DIMMEST_SKY, NIGHT_FILL, 1));
}

void tr_lighting_gather(tr_lighting *lighting, const tr_world *world, const tr_view *view, const tr_region *frustum,
                        tr_pass_uniforms *uniforms)
{
    const tr_nodes *lights = tr_world_lights(world);
    /* Under a sky, a script's own suns shine as further local lights. */
    tr_node sky = tr_world_sky(world), sun = sky ? TR_WORLD : brightest_sun(world, view);
    lighting->has_sun = false;
    if (sky)
        set_sun_of_sky(lighting, world, sky, uniforms);
    else if (sun)
        set_sun(lighting, tr_node_world_axes(world, sun).forward, colors_of(world, sun), uniforms);
    else if (!lights->count)
        set_sun(lighting, DEFAULT_SUN_FORWARD, (light_colors){DEFAULT_SUN_COLOR, DEFAULT_SUN_COLOR, TR_ZERO}, uniforms);

    candidate *candidates = tr_alloc(lights->count, sizeof *candidates);
    size_t count = 0;
    tr_vec3 ambient = TR_ZERO;
    TR_EACH (node, *lights) {
        if (!tr_view_shows(view, world, *node))
            continue;
        ambient = tr_add(ambient, colors_of(world, *node).ambient);
        const tr_light *light = tr_node_light(world, *node);
        tr_vec3 place = light->type == TR_SUN ? TR_ZERO : tr_sub(tr_node_world_position(world, *node), frustum->origin);
        bool reaches = light->type == TR_SUN || light->range == 0 ||
                       tr_region_touches(frustum, place, tr_scale(TR_ONES, light->range));
        if (*node != sun && reaches && tr_finite(place))
            candidates[count++] = (candidate){*node, tr_length(place)};
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    lighting->local_light_count = count < TR_MAX_LOCAL_LIGHTS ? count : TR_MAX_LOCAL_LIGHTS;
    for (size_t i = 0; i < lighting->local_light_count; i++)
        lighting->local_lights[i] = local_light_for(world, candidates[i].node, frustum->origin);
    free(candidates);
    tr_to_floats(ambient, uniforms->ambient);
    uniforms->ambient[3] = (float)lighting->local_light_count;
    tr_color background = tr_world_get_settings(world)->background;
    tr_to_floats((tr_vec3){background.r, background.g, background.b}, uniforms->background);
    uniforms->to_sun[3] = (float)fill_for(tr_world_get_settings(world), lighting->has_sun);
}
