/* The lights of a view, as the shaders take them. The uniform blocks match lighting.glsl. */
#pragma once

#include "scene/view.h"
#include "scene/world.h"

/* Point lights, spot lights and further suns in one view. Past this many, the nearest shine. */
enum { TR_MAX_LOCAL_LIGHTS = 128, TR_MAX_CASCADES = 4 };

typedef struct {
    float place[4];    /* eye-relative position and 1; for a sun, the way to it and 0 */
    float aim[4];      /* its direction, and the cosine of the beam's edge */
    float diffuse[4];  /* and how sharply that edge rises */
    float specular[4]; /* and one over its range squared */
} tr_local_light;

typedef struct {
    float to_light[16];
    float cascade_window[TR_MAX_CASCADES][4]; /* from light space to the atlas: x and y offsets, scale; texel size */
    float cascade_depth[TR_MAX_CASCADES][4];  /* offset and scale */
    float cascade_ends[4];
    float view_forward[4]; /* and the size of an atlas texel */
} tr_shadow_uniforms;

typedef struct {
    float to_clip[16];
    float to_sun[4]; /* and the strength of the fill */
    float sun_diffuse[4], sun_specular[4];
    float ambient[4];    /* and the number of local lights */
    float background[4]; /* sRGB */
    float sight[4]; /* an orthographic view's direction, and the slope of the sky's rays for each metre off its axis */
    tr_shadow_uniforms shadow;
} tr_pass_uniforms;

typedef struct {
    bool has_sun;
    tr_vec3 sun_forward;
    size_t local_light_count;
    tr_local_light local_lights[TR_MAX_LOCAL_LIGHTS];
} tr_lighting;

/* Also fills in the sun and the ambient light of `uniforms`. */
void tr_lighting_gather(tr_lighting *lighting, const tr_world *world, const tr_view *view, const tr_region *frustum,
                        tr_pass_uniforms *uniforms);
