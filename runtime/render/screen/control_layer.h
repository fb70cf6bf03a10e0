/* A picture of the controls alone, which is painted again only where they change, and laid over each frame. */
#pragma once

#include "render/gpu/target.h"
#include "render/mesh/draw_calls.h"
#include "render/screen/painter.h"

/* Zeroed is empty. */
typedef struct {
    tr_target target;
    tr_overlay quads;
    uint64_t layout_digest;   /* of what it shows */
    tr_painted_quads painted; /* what it shows */
} tr_control_layer;

/* Lays the job's controls over the picture. Returns the number of draws. */
size_t tr_control_layer_draw(tr_control_layer *layer, const tr_screen_job *job, tr_draw_context *context,
                             const tr_target *picture);

void tr_control_layer_free(tr_control_layer *layer);
