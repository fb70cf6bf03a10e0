/* Fills the Atmosphere uniform block from the sky's properties. */
#include "render/atmosphere.h"

#include "scene/outdoors/outdoors.h"
#include "scene/transform.h"

/* By the metre, at `-haze 1`. Blue is scattered most, so hills turn blue before they fade. */
static const tr_vec3 FULL_HAZE = {0.00062, 0.00080, 0.00115};
static const tr_vec3 FULL_RAIN = {0.0030, 0.0030, 0.0031}, FULL_SNOW = {0.009, 0.009, 0.009};

/* Haze has half its strength until it is about this thick, and again at this height. */
static const double HAZE_ONSET = 0.12, HAZE_DEPTH = 1200;

/* The share of the light that the ground sends back up. */
static const tr_vec3 BOUNCE = {0.26, 0.24, 0.17};

/* The fog lies at the sky's own height, counted from the lowest point of a grid. */
static double fog_floor(const tr_world *world, tr_node sky)
{
    tr_land land = tr_world_land(world);
    return tr_node_world_position(world, sky).y + (land.source == TR_GRID_LAND ? tr_land_extent(&land).min.y : 0);
}

static void set_fog(tr_atmosphere_uniforms *atmosphere, double fog, double eye_height, const tr_vec3 *colors)
{
    tr_vec3 color = tr_mix(tr_mix(colors[TR_HORIZON], colors[TR_SUNWARD_HORIZON], 0.3), colors[TR_LIT_CLOUD], 0.25);
    double depth = 35 + 900 * fog * fog * fog;
    tr_to_floats(color, atmosphere->fog_color);
    atmosphere->fog_color[3] = (float)(0.012 * fog + 0.3 * pow(fog, 5));
    atmosphere->fog_layer[0] = (float)(eye_height / depth);
    atmosphere->fog_layer[1] = (float)(1 / depth);
    atmosphere->fog_layer[3] = (float)(depth / (2 * HAZE_DEPTH));
}

tr_atmosphere_uniforms tr_atmosphere_of(const tr_world *world, const tr_view *view, const tr_daylight *day,
                                        tr_vec3 sunward)
{
    tr_node node = tr_world_sky(world);
    const tr_sky *sky = tr_node_sky(world, node);
    const tr_vec3 *colors = day->colors;
    tr_atmosphere_uniforms atmosphere = {.haze[3] = (float)(1 / view->far)};
    tr_vec3 on_ground = tr_add_scaled(colors[TR_FILL_LIGHT], colors[TR_DIRECT_LIGHT], 0.3 * day->to_light.y);
    tr_to_floats(colors[TR_FILL_LIGHT], atmosphere.sky_fill);
    tr_to_floats(tr_mul(on_ground, BOUNCE), atmosphere.ground_fill);
    atmosphere.sky_fill[3] = tr_world_get_settings(world)->environment == TR_AUTO_ENVIRONMENT ? 1.0F : 0.0F;
    atmosphere.ground_fill[3] = (float)tr_max(0.8 * day->cover, sky->fog);
    atmosphere.zenith[3] = tr_world_terrain(world) ? 1.0F : 0.0F;
    tr_to_floats(colors[TR_ZENITH], atmosphere.zenith);
    tr_to_floats(colors[TR_LOW_SKY], atmosphere.low_sky);
    tr_to_floats(colors[TR_SUNWARD_LOW_SKY], atmosphere.sunward_low_sky);
    tr_to_floats(colors[TR_HORIZON], atmosphere.horizon);
    tr_to_floats(colors[TR_SUNWARD_HORIZON], atmosphere.sunward_horizon);
    tr_to_floats(colors[TR_HALO], atmosphere.halo);
    tr_to_floats(sunward, atmosphere.sunward);
    tr_to_floats(day->is_moonlit ? day->to_moon : day->to_sun, atmosphere.to_halo);

    tr_vec3 haze = tr_scale(FULL_HAZE, sky->haze * sky->haze);
    haze = tr_add_scaled(haze, FULL_RAIN, sky->rain * sky->rain);
    haze = tr_add_scaled(haze, FULL_SNOW, sky->snow * sky->snow);
    tr_to_floats(haze, atmosphere.haze);
    atmosphere.fog_layer[2] = (float)(HAZE_ONSET / tr_max(haze.y, 1e-9));
    set_fog(&atmosphere, sky->fog, view->eye.y - fog_floor(world, node), colors);
    return atmosphere;
}
