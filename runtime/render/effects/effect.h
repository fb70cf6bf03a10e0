/* What the effects have in common. */
#pragma once

#include "render/gpu/state.h"
#include "render/outdoors/scenery.h"

/* effects.glsl, for a shader's `common`. */
extern const char TR_EFFECTS_SOURCE[];

/* Uses that shader, and tells it what the view's depths mean. `switches` has a bit for each of the shader's. */
GLuint tr_use_effect(const tr_scenery_job *job, const tr_shader *shader, unsigned switches);

/* Draws over the whole of a target with the program in use. */
void tr_draw_effect(const tr_scenery_job *job, const tr_target *target, tr_blend_mode blend);

/* The side of the squares of pixels that leave the picture with about that many rows. */
static inline int tr_stride_for(const tr_shot *shot, int rows)
{
    return (int)tr_max(round((double)shot->height / rows), 1);
}

static inline int tr_divide_up(int size, int divisor)
{
    return (size + divisor - 1) / divisor;
}
