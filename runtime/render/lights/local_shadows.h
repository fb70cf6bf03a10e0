/* The shadows of point and spot lights. Each light has a block of one atlas, for six faces of a cube or one larger map.
 */
#pragma once

#include "render/lights/shadow_map.h"

enum { TR_CUBE_FACES = 6 };

typedef struct {
    tr_node light; /* TR_WORLD if it is free */
    tr_shadow_map faces[TR_CUBE_FACES];
} tr_shadow_block;

/* Zeroed is ready. */
typedef struct {
    tr_target atlas;
    GLuint depth_sampler;
    tr_shadow_block blocks[TR_MAX_SHADOWED_LIGHTS];
    tr_draw_list casters;
} tr_local_shadows;

/* Brings the maps of the lighting's shadowed lights up to date, binds the atlas, and fills in their uniforms. `viewed`
 * is the view's own pass. Returns the shader features that they call for. */
unsigned tr_local_shadows_draw(tr_local_shadows *shadows, tr_draw_context *context, const tr_world *world,
                               const tr_pass *viewed, tr_lighting *lighting);
void tr_local_shadows_free(tr_local_shadows *shadows);
