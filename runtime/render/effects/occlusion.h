/* Screen-space ambient occlusion. */
#pragma once

#include "render/effects/effect.h"

/* Zeroed is ready. */
typedef struct {
    tr_target result, spare;
    int stride, offset[2]; /* which pixels the texels stand for */
} tr_occlusion;

/* Whether it is on, and something in view could take it. */
bool tr_occlusion_may_show(const tr_scenery_job *job, const tr_draw_list *list);

/* From the frame's resolved depths. False if there is no memory for it. */
bool tr_occlusion_draw(tr_occlusion *occlusion, const tr_scenery_job *job, GLuint depths);

/* For occlusionAt() in the program in use, as the map with that index. */
void tr_occlusion_bind(const tr_occlusion *occlusion, GLuint program, int map);

void tr_occlusion_free(tr_occlusion *occlusion);
