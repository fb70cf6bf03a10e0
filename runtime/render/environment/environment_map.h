/* Image-based light: the texture that shaders/environment.glsl reads. */
#pragma once

#include "render/gpu/gl.h"
#include "render/mesh/draw_list.h"

/* Zeroed is empty. */
typedef struct {
    GLuint texture;
    tr_image *picture; /* a reference to what it was made from; NULL for the studio */
    bool faces_north;  /* as the sky, which shows the same picture */
} tr_environment_map;

/* Binds the map, remaking it if the world's environment has changed, and returns the shader features that it calls
 * for. A world that needs no map, or a list with nothing to light, costs nothing. */
unsigned tr_environment_map_prepare(tr_environment_map *map, const tr_world *world, const tr_draw_list *list,
                                    bool is_coarse);

/* What scales the environment's light, given what scales the soft fill from the sky. */
float tr_environment_strength(const tr_world *world, float fill);

void tr_environment_map_free(tr_environment_map *map);
