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

/* Under a black sky with no sun, as in space, little is left of the fill. A sky this bright gives all of it. */
static const double NIGHT_FILL = 0.14, DIMMEST_SKY = 0.04;

/* In degrees: the least radius of a sun's disc. It is twice the real one's, for the bright sky round that. */
static const double SUN_RADIUS = 0.5;

/* A shadow is at full strength once its light matters this many times as much as the first that has to go without. */
static const double SAFE_LEAD = 1.2;
/* In metres: the most that a light's range adds to how much it matters. */
static const double WIDEST_POOL = 10;

typedef struct {
    tr_node node;
    tr_light_reach reach;
    double importance; /* of its shadow; 0 if it has none */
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

static tr_local_light local_light_for(const tr_world *world, tr_node node, tr_vec3 place)
{
    const tr_light *light = tr_node_light(world, node);
    tr_vec3 forward = tr_node_world_axes(world, node).forward;
    light_colors colors = colors_of(world, node);
    tr_local_light local_light = {.place[3] = light->type == TR_SUN ? 0.0F : 1.0F, .aim[3] = -2, .diffuse[3] = 1};
    tr_to_floats(light->type == TR_SUN ? tr_scale(forward, -1) : place, local_light.place);
    tr_to_floats(forward, local_light.aim);
    tr_to_floats(colors.diffuse, local_light.diffuse);
    tr_to_floats(colors.specular, local_light.specular);
    if (light->type != TR_SUN && light->falloff == TR_SQUARE_FALLOFF)
        local_light.place[3] = 2;
    if (light->type == TR_SPOT_LIGHT) {
        double half = tr_radians(light->cone / 2);
        local_light.aim[3] = (float)cos(half);
        local_light.diffuse[3] = (float)(1 / tr_max(cos(half * (1 - light->penumbra)) - cos(half), 1e-9));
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
    lighting->has_sun = lighting->sun_casts_shadows = true;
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

static int compare_distances(const void *a, const void *b)
{
    const candidate *x = a, *y = b;
    double further = tr_dot(x->reach.place, x->reach.place) - tr_dot(y->reach.place, y->reach.place);
    return further != 0 ? (further > 0) - (further < 0) : (x->node > y->node) - (x->node < y->node);
}

static int compare_importances(const void *a, const void *b)
{
    const candidate *x = a, *y = b;
    return x->importance != y->importance ? (x->importance < y->importance) - (x->importance > y->importance)
                                          : compare_distances(a, b);
}

static tr_light_reach reach_of(const tr_world *world, tr_node node, tr_vec3 eye)
{
    const tr_light *light = tr_node_light(world, node);
    tr_light_reach reach = {.aim = tr_node_world_axes(world, node).forward, .range = TR_ENDLESS_RANGE, .cosine = -1};
    if (light->type == TR_SUN)
        return reach;
    reach.place = tr_sub(tr_node_world_position(world, node), eye);
    if (light->range > 0)
        reach.range = light->range;
    if (light->type == TR_SPOT_LIGHT) {
        reach.cosine = cos(tr_radians(light->cone / 2));
        reach.sine = sin(tr_radians(light->cone / 2));
    }
    return reach;
}

/* How far its light comes into the view, in metres; it is negative if it stays outside. */
static double depth_in_view(const tr_light_reach *reach, const tr_region *frustum)
{
    double least = INFINITY;
    for (const tr_plane *plane = frustum->planes; plane < frustum->planes + frustum->plane_count; plane++) {
        double scale = 1 / tr_length(plane->normal);
        least = tr_min(least,
                       tr_light_reach_inside(reach, (tr_plane){tr_scale(plane->normal, scale), plane->offset * scale}));
    }
    return least;
}

/* Its brightness, times roughly the share of the picture that it lights. It changes smoothly as anything moves, and is
 * 0 as the light leaves the view, so no shadow comes or goes at once, and none depends on earlier pictures. */
static double importance_of(const tr_world *world, const tr_view *view, const tr_region *frustum,
                            const candidate *light)
{
    if (tr_node_light(world, light->node)->type == TR_SUN || !tr_light_casts_shadows(world, light->node))
        return 0;
    tr_vec3 place = light->reach.place, forward = view->axes.forward;
    double pool = tr_min(light->reach.range, WIDEST_POOL);
    double distance = tr_length(view->height > 0 ? tr_add_scaled(place, forward, -tr_dot(place, forward)) : place);
    return tr_dot(colors_of(world, light->node).diffuse, TR_ONES) * pool * pool / (pool * pool + distance * distance) *
           tr_min(depth_in_view(&light->reach, frustum) / pool, 1);
}

/* A point of the unit square, from Roberts's R2 sequence: any run of them is evenly spread. */
static tr_vec3 point_for_sample(int sample)
{
    return (tr_vec3){fmod(0.5 + sample * 0.7548776662466927, 1), fmod(0.5 + sample * 0.5698402909980532, 1), 0};
}

static tr_vec3 from_sun_disc(tr_vec3 forward, double degrees, int sample)
{
    tr_axes axes;
    tr_axes_facing(forward, TR_AXIS_Y, TR_AXIS_X, &axes);
    tr_vec3 point = point_for_sample(sample);
    double tilt = tr_radians(tr_clamp(degrees, SUN_RADIUS, 45)) * sqrt(point.x), angle = tr_radians(360 * point.y);
    tr_vec3 across = tr_add_scaled(tr_scale(axes.side, cos(angle)), axes.up, sin(angle));
    return tr_add_scaled(tr_scale(axes.forward, cos(tilt)), across, sin(tilt));
}

/* On a sphere whose points, seen from any side, are spread as widely as those of the unit disc. */
static tr_vec3 within_light(int sample)
{
    tr_vec3 point = point_for_sample(sample);
    double y = 2 * point.x - 1, ring = sqrt(1 - y * y), angle = tr_radians(360 * point.y);
    return tr_scale((tr_vec3){ring * cos(angle), y, ring * sin(angle)}, sqrt(0.75));
}

/* The candidates are in order of importance. */
static void choose_shadows(tr_lighting *lighting, const tr_world *world, const tr_shot *shot, candidate *lights)
{
    size_t count = lighting->local_light_count;
    double left_out = count > TR_MAX_SHADOWED_LIGHTS ? lights[TR_MAX_SHADOWED_LIGHTS].importance : 0;
    for (size_t i = 0; i < count && i < TR_MAX_SHADOWED_LIGHTS && lights[i].importance > 0; i++) {
        tr_shadowed_light *light = &lighting->shadowed[lighting->shadowed_count++];
        *light =
            (tr_shadowed_light){lights[i].node, tr_node_world_position(world, lights[i].node),
                                tr_node_light(world, lights[i].node)->softness,
                                left_out > 0 ? tr_min((lights[i].importance / left_out - 1) / (SAFE_LEAD - 1), 1) : 1};
        if (shot->sample_count > 1) {
            tr_vec3 shift = tr_scale(within_light(shot->sample), light->radius);
            light->place = tr_add(light->place, shift);
            lights[i].reach.place = tr_add(lights[i].reach.place, shift);
            light->radius /= sqrt(shot->sample_count);
        }
    }
}

static void gather_local_lights(tr_lighting *lighting, const tr_world *world, const tr_shot *shot,
                                const tr_region *frustum, tr_node sun)
{
    const tr_nodes *lights = tr_world_lights(world);
    candidate *candidates = tr_alloc(lights->count, sizeof *candidates);
    size_t count = 0;
    TR_EACH (node, *lights) {
        if (*node == sun || !tr_view_shows(&shot->view, world, *node))
            continue;
        candidate light = {*node, reach_of(world, *node, frustum->origin)};
        if (!tr_finite(light.reach.place) || depth_in_view(&light.reach, frustum) < 0)
            continue;
        light.importance = shot->quality == TR_LOW_QUALITY ? 0 : importance_of(world, &shot->view, frustum, &light);
        candidates[count++] = light;
    }
    qsort(candidates, count, sizeof *candidates, compare_distances);
    lighting->local_light_count = count = count < TR_MAX_LOCAL_LIGHTS ? count : TR_MAX_LOCAL_LIGHTS;
    qsort(candidates, count, sizeof *candidates, compare_importances);
    lighting->shadowed_count = 0;
    choose_shadows(lighting, world, shot, candidates);
    if (count) {
        tr_local_light_uniforms *uniforms = &lighting->uniforms;
        *uniforms = (tr_local_light_uniforms){.atlas[3] = (float)(5.588238 * shot->sample)};
        tr_light_reach reaches[TR_MAX_LOCAL_LIGHTS];
        for (size_t i = 0; i < count; i++) {
            reaches[i] = candidates[i].reach;
            uniforms->lights[i] = local_light_for(world, candidates[i].node, reaches[i].place);
        }
        tr_light_grid_fill(&uniforms->grid, &shot->view, shot->width, shot->height, reaches, count);
    }
    free(candidates);
}

static double fill_for(const tr_world_settings *settings, bool has_sun)
{
    double sky = tr_max(settings->background.r, tr_max(settings->background.g, settings->background.b));
    return settings->fill * (has_sun ? 1 : tr_clamp(sky / DIMMEST_SKY, NIGHT_FILL, 1));
}

void tr_lighting_gather(tr_lighting *lighting, const tr_world *world, const tr_shot *shot, const tr_region *frustum,
                        tr_pass_uniforms *uniforms)
{
    const tr_view *view = &shot->view;
    const tr_nodes *lights = tr_world_lights(world);
    /* Under a sky, a script's own suns shine as further local lights. */
    tr_node sky = tr_world_sky(world), sun = sky ? TR_WORLD : brightest_sun(world, view);
    lighting->has_sun = lighting->sun_casts_shadows = false;
    if (sky)
        set_sun_of_sky(lighting, world, sky, uniforms);
    else if (sun)
        set_sun(lighting, tr_node_world_axes(world, sun).forward, colors_of(world, sun), uniforms);
    else if (!lights->count)
        set_sun(lighting, DEFAULT_SUN_FORWARD, (light_colors){DEFAULT_SUN_COLOR, DEFAULT_SUN_COLOR, TR_ZERO}, uniforms);
    if (sun)
        lighting->sun_casts_shadows = tr_light_casts_shadows(world, sun);
    if (lighting->has_sun && shot->sample_count > 1) {
        lighting->sun_forward =
            from_sun_disc(lighting->sun_forward, sun ? tr_node_light(world, sun)->softness : 0, shot->sample);
        tr_to_floats(tr_scale(lighting->sun_forward, -1), uniforms->to_sun);
    }
    gather_local_lights(lighting, world, shot, frustum, sun);

    tr_vec3 ambient = TR_ZERO;
    TR_EACH (node, *lights)
        if (tr_view_shows(view, world, *node))
            ambient = tr_add(ambient, colors_of(world, *node).ambient);
    tr_to_floats(ambient, uniforms->ambient);
    uniforms->ambient[3] = (float)lighting->local_light_count;
    tr_color background = tr_world_get_settings(world)->background;
    tr_to_floats((tr_vec3){background.r, background.g, background.b}, uniforms->background);
    uniforms->to_sun[3] = (float)fill_for(tr_world_get_settings(world), lighting->has_sun);
}
