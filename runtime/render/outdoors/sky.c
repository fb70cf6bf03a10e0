/* The layer that draws the sky behind everything, and tells the other shaders about the atmosphere. */
#include "land/skybox.h"
#include "render/atmosphere.h"
#include "render/gpu/state.h"
#include "render/outdoors/noise_textures.h"
#include "render/outdoors/scenery.h"
#include "scene/blend.h"
#include "scene/components/material.h"
#include "scene/outdoors/outdoors.h"

#include <string.h>

enum {
    INTO_MAP = TR_FIRST_SWITCH,
    STARS = TR_FIRST_SWITCH << 1,
    CLOUDS = TR_FIRST_SWITCH << 2,
    MOON = TR_FIRST_SWITCH << 3,
    FOG = TR_FIRST_SWITCH << 4,
    PANORAMA = TR_FIRST_SWITCH << 5,
};
enum { STAR_COUNT = 6000, SMALL_MAP = 128, LARGE_MAP = 384 };

/* The clouds repeat after this many metres. The wind up there is this many times as strong. */
static const double CLOUD_PERIOD = 12000, WIND_ALOFT = 4;

static const char VERTEX_SOURCE[] = {
#include "shaders/sky.vert.glsl.inc"
};
static const char FRAGMENT_SOURCE[] = {
#include "shaders/sky.frag.glsl.inc"
};
static const tr_shader SHADER = {VERTEX_SOURCE,
                                 FRAGMENT_SOURCE,
                                 {"cloudMap", "panorama"},
                                 {"INTO_MAP", "STARS", "CLOUDS", "MOON", "FOG", "PANORAMA"}};

typedef struct {
    float view_right[4]; /* and how far haze covers a panorama's horizon */
    float view_up[4];    /* and a panorama's level of detail */
    float view_forward[4];
    float to_sun[4];    /* and the angle of a pixel */
    float to_moon[4];   /* and the brightness of the stars */
    float sun_disc[4];  /* and the moon's brightness */
    float lit_cloud[4]; /* and the share of that on the side away from the sun */
    float shaded_cloud[4];
    float cloud_place[4]; /* in their pattern; the height at which they begin, and how fast they darken above it */
    float to_cloud_light[4];
    float star_axes[4][4];
} sky_uniforms;

/* All that decides how the sky looks. It has no padding, so that it can be compared as bytes. */
typedef struct {
    tr_atmosphere_uniforms atmosphere;
    sky_uniforms own;
    unsigned features;
    int map_side;
} sky_settings;

typedef struct {
    sky_settings settings, mapped;
    GLuint no_vertices, clouds;
    tr_target map;
    tr_image *picture, *panorama; /* references, or NULL */
    tr_skybox_colors picture_colors;
} sky_state;

static void take_picture(sky_state *state, tr_image *picture)
{
    if (picture == state->picture)
        return;
    tr_image_release(state->picture);
    tr_image_release(state->panorama);
    state->picture = tr_image_retain(picture);
    state->panorama = picture ? tr_skybox_panorama(picture) : NULL;
    if (picture)
        state->picture_colors = tr_panorama_colors(state->panorama);
    state->mapped.features = 0;
}

static void place_clouds(sky_uniforms *own, const tr_sky *sky, const tr_daylight *day, tr_vec3 eye, double time)
{
    tr_vec3 place = tr_scale(tr_add_scaled(eye, tr_sky_blown(sky, time), -WIND_ALOFT), 1 / CLOUD_PERIOD);
    own->cloud_place[0] = (float)(place.x - floor(place.x));
    own->cloud_place[1] = (float)(place.z - floor(place.z));
    own->cloud_place[2] = (float)(0.9 - 0.7 * sqrt(day->cover) - 0.3 * pow(day->cover, 4));
    own->cloud_place[3] = (float)(2.2 - 1.5 * day->cover * day->cover);
    tr_to_floats(day->colors[TR_LIT_CLOUD], own->lit_cloud);
    own->lit_cloud[3] = (float)tr_clamp(0.55 + 2 * fabs(day->to_sun.y), 0, 1);
    tr_to_floats(day->colors[TR_SHADED_CLOUD], own->shaded_cloud);
    /* It passes through nothing as the moon takes over. */
    double lean = tr_clamp(8 * day->to_sun.y + 1, -1, 1) * (1 - 0.7 * day->gloom);
    tr_to_floats(tr_scale(day->to_sun, lean), own->to_cloud_light);
}

static void place_sun_and_moon(sky_uniforms *own, const tr_daylight *day)
{
    double clear = 1 - day->gloom;
    tr_to_floats(day->to_sun, own->to_sun);
    tr_to_floats(day->to_moon, own->to_moon);
    own->to_moon[3] = (float)day->stars;
    tr_to_floats(tr_scale(day->colors[TR_DIRECT_LIGHT], day->is_moonlit ? 0 : clear), own->sun_disc);
    own->sun_disc[3] = (float)(clear * tr_clamp(-8 * day->to_sun.y, 0, 1));
    tr_vec3 pole = tr_sky_pole(), across = tr_cross(pole, day->to_sun);
    tr_vec3 band = tr_add_scaled(tr_scale(pole, 0.6), across, 0.8);
    tr_to_floats(band, own->star_axes[0]);
    tr_to_floats(tr_cross(day->to_sun, band), own->star_axes[1]);
    tr_to_floats(day->to_sun, own->star_axes[2]);
}

static sky_settings settings_of(const sky_state *state, const tr_scenery_job *job, const tr_sky *sky)
{
    double time = tr_blend_time(job->world);
    const tr_view *view = &job->shot->view;
    tr_daylight day = tr_sky_daylight(sky, time);
    tr_vec3 sunward = {day.to_sun.x, 0, day.to_sun.z};
    tr_normalize(&sunward);
    sky_settings settings = {.features = TR_ATMOSPHERE | (sky->fog > 0 ? FOG : 0U),
                             .map_side = job->shot->quality == TR_HIGH_QUALITY ? LARGE_MAP : SMALL_MAP};
    if (state->panorama) {
        memcpy(day.colors, state->picture_colors.colors, sizeof day.colors);
        sunward = state->picture_colors.sunward;
        settings.features |= PANORAMA;
        /* Only land has an edge to hide. */
        settings.own.view_right[3] = tr_world_terrain(job->world) ? (float)tr_min(4 * sky->haze, 1) : 0;
    } else {
        settings.features |= day.cover > 0 ? CLOUDS : 0U;
        place_clouds(&settings.own, sky, &day, view->eye, time);
        place_sun_and_moon(&settings.own, &day);
    }
    settings.atmosphere = tr_atmosphere_of(job->world, view, &day, sunward);
    return settings;
}

static void bind_maps(sky_state *state, tr_draw_context *context)
{
    GLuint panorama = state->panorama ? tr_picture_texture(&context->textures, state->panorama) : 0;
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT + 1);
    glBindTexture(GL_TEXTURE_2D, panorama);
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT);
    if (!state->clouds) {
        state->clouds = tr_make_cloud_texture();
        glGenVertexArrays(1, &state->no_vertices);
    }
    glBindTexture(GL_TEXTURE_2D, state->clouds);
    glBindVertexArray(state->no_vertices);
}

static float level_of_detail(const tr_image *panorama, double pixel_angle)
{
    return panorama ? (float)tr_max(log2(pixel_angle * panorama->height / TR_PI) - 0.5, 0) : 0;
}

/* What skyToward() reads. */
static void draw_map(sky_state *state, tr_draw_context *context)
{
    int side = state->settings.map_side;
    glActiveTexture(GL_TEXTURE0 + TR_SKY_UNIT);
    glBindTexture(GL_TEXTURE_2D, 0);
    if (!tr_target_prepare(&state->map, (tr_target_format){side, side, GL_RGBA8}, NULL))
        return;
    tr_begin_pass(&(tr_render_pass){&state->map});
    sky_uniforms own = state->settings.own;
    own.view_up[3] = level_of_detail(state->panorama, TR_PI / side);
    tr_draw_context_set_block(context, TR_OWN_BLOCK, &own, sizeof own);
    tr_draw_context_set_block(context, TR_PASS_BLOCK, &(tr_pass_uniforms){0}, sizeof(tr_pass_uniforms));
    bind_maps(state, context);
    tr_use_shader(&context->programs, &SHADER, state->settings.features | INTO_MAP);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    state->mapped = state->settings;
}

static void prepare_sky(void *data, tr_scenery_job *job)
{
    sky_state *state = data;
    tr_node node = tr_world_sky(job->world);
    take_picture(state, node ? tr_node_material(job->world, node)->values.texture : NULL);
    if (!node)
        return;
    job->features |= TR_ATMOSPHERE;
    state->settings = settings_of(state, job, tr_node_sky(job->world, node));
    tr_draw_context_set_block(job->context, TR_ATMOSPHERE_BLOCK, &state->settings.atmosphere,
                              sizeof state->settings.atmosphere);
    if (memcmp((const char *)&state->settings, (const char *)&state->mapped, sizeof state->settings) != 0)
        draw_map(state, job->context);
    glActiveTexture(GL_TEXTURE0 + TR_SKY_UNIT);
    glBindTexture(GL_TEXTURE_2D, state->map.color);
}

static void draw_stars(tr_scenery_job *job, unsigned features)
{
    tr_set_draw_state((tr_draw_state){TR_DEPTH_TEST, TR_BLEND_ADD});
    tr_use_shader(&job->context->programs, &SHADER, features | STARS);
    glDrawArrays(GL_TRIANGLES, 0, 6 * STAR_COUNT);
    job->counts.draws++;
}

static void draw_sky(void *data, tr_scenery_job *job)
{
    if (!(job->features & TR_ATMOSPHERE))
        return;
    sky_state *state = data;
    const tr_shot *shot = job->shot;
    double slope = tr_view_slope(&shot->view), pixel_angle = 2 * slope / shot->height;
    sky_uniforms own = state->settings.own;
    tr_to_floats(tr_scale(shot->view.axes.side, -slope * shot->width / shot->height), own.view_right);
    tr_to_floats(tr_scale(shot->view.axes.up, slope), own.view_up);
    tr_to_floats(shot->view.axes.forward, own.view_forward);
    own.view_up[3] = level_of_detail(state->panorama, pixel_angle);
    own.to_sun[3] = (float)pixel_angle;
    tr_draw_context_set_block(job->context, TR_OWN_BLOCK, &own, sizeof own);
    bind_maps(state, job->context);
    unsigned features = state->settings.features | (job->features & TR_HDR);
    tr_set_draw_state((tr_draw_state){TR_DEPTH_TEST});
    tr_use_shader(&job->context->programs, &SHADER, features | (own.sun_disc[3] > 0 ? MOON : 0U));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    job->counts.draws++;
    if (own.to_moon[3] > 0)
        draw_stars(job, features);
}

static void free_sky(void *data, const tr_job_system *job_system)
{
    sky_state *state = data;
    take_picture(state, NULL);
    glDeleteVertexArrays(1, &state->no_vertices);
    tr_target_free(&state->map);
    glDeleteTextures(1, &state->clouds);
}

const tr_scenery_layer TR_SKY_LAYER = {sizeof(sky_state), .prepare = prepare_sky, .draw = draw_sky, .free = free_sky};
