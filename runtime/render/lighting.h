/* The lights of a view, as the shaders take them. The uniform blocks match pass.glsl and local_lights.glsl. */
#pragma once

#include "render/lights/light_grid.h"
#include "render/renderer.h"
#include "scene/world.h"

/* Point lights, spot lights and further suns in one view. Past this many, the nearest shine. */
enum { TR_MAX_LOCAL_LIGHTS = 128, TR_MAX_CASCADES = 4 };
/* Point and spot lights that cast shadows in one view. Past this many, those that matter most do. */
enum { TR_MAX_SHADOWED_LIGHTS = 8 };

typedef struct {
    float place[4];   /* eye-relative position and 1, or 2 for inverse-square falloff; for a sun, the way to it and 0 */
    float aim[4];     /* its direction, and the cosine of the beam's edge */
    float diffuse[4]; /* and how sharply that edge rises */
    float specular[4]; /* and one over its range squared */
} tr_local_light;

typedef struct {
    float side[4], up[4], forward[4]; /* its maps' axes; and its strength, its light's radius, and how many maps */
    float tile[4];                    /* the corner and the size of the first map, as shares of the atlas */
    float zoom[4];                    /* in maps for each metre, and the size of a texel, both a metre ahead */
} tr_local_shadow;

typedef struct {
    tr_local_light lights[TR_MAX_LOCAL_LIGHTS];
    tr_local_shadow shadows[TR_MAX_SHADOWED_LIGHTS]; /* of the first lights */
    float atlas[4];                                  /* the size of a texel, the near plane, and a seed for noise */
    uint32_t shadowed[4];                            /* a bit for each light that has a shadow */
    tr_light_grid grid;
} tr_local_light_uniforms;

_Static_assert(sizeof(tr_local_light_uniforms) <= 16384, "WebGL 2 promises no larger block");
_Static_assert(TR_MAX_LOCAL_LIGHTS <= 32 * TR_LIGHT_WORDS, "each light has a bit in the grid");

typedef struct {
    float sun_side[4];                        /* and the size of a pixel, a metre ahead */
    float cascade_window[TR_MAX_CASCADES][4]; /* from light space to the atlas: x and y offsets, and scale */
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
    tr_node node;
    tr_vec3 place;   /* in the world: for one of many samples, some point within its -softness */
    double radius;   /* how much of that is left for the filter to give */
    double strength; /* its shadow fades as it comes near to losing its place to another's */
} tr_shadowed_light;

typedef struct {
    bool has_sun, sun_casts_shadows;
    tr_vec3 sun_forward; /* for one of many samples, from some point of its disc */
    size_t local_light_count, shadowed_count;
    tr_shadowed_light shadowed[TR_MAX_SHADOWED_LIGHTS];
    tr_local_light_uniforms uniforms; /* if there are any local lights; their shadows fill in the rest */
} tr_lighting;

/* Also fills in the sun and the ambient light of `uniforms`. */
void tr_lighting_gather(tr_lighting *lighting, const tr_world *world, const tr_shot *shot, const tr_region *frustum,
                        tr_pass_uniforms *uniforms);
