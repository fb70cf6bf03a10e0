/* Depth of field, by blurring the frame. */
#pragma once

#include "render/effects/occlusion.h"

/* Zeroed is ready. */
typedef struct {
    tr_target colors, blurs, reaches; /* the frame and its circles of confusion, reduced; and the largest by tiles */
    tr_target blurred, foreground;    /* the result, and how far what is in front of the focus has spread over it */
    int stride;
} tr_depth_of_field;

/* Whether anything could be blurred by enough to see. */
bool tr_depth_of_field_may_show(const tr_shot *shot);

/* From a resolved frame and its depths. `occlusion` may be NULL. False if there is no memory for it. */
bool tr_depth_of_field_draw(tr_depth_of_field *field, const tr_scenery_job *job, const tr_target *frame,
                            const tr_occlusion *occlusion);

/* For the program in use, as the map with that index and the next. */
void tr_depth_of_field_bind(const tr_depth_of_field *field, const tr_shot *shot, GLuint program, int map);

void tr_depth_of_field_free(tr_depth_of_field *field);
