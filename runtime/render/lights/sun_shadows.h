/* The sun's shadows: up to four maps in one atlas, each covering a further slice of the view. */
#pragma once

#include "render/lights/shadow_map.h"
#include "render/outdoors/scenery.h"

/* Zeroed is ready. */
typedef struct {
    tr_target atlas;
    tr_shadow_map maps[TR_MAX_CASCADES];
    tr_draw_list casters;
} tr_sun_shadows;

typedef struct {
    const tr_world *world;
    const tr_view *view;
    int width, height;
    tr_vec3 sun_forward;
    const tr_draw_list *receivers;
    bool merge_small;
    tr_scenery_states *scenery;
    tr_scenery_job *scenery_job;
} tr_shadow_job;

/* Brings the maps up to date and leaves the atlas bound. False, having drawn nothing, if nothing is in view. */
bool tr_sun_shadows_draw(tr_sun_shadows *shadows, tr_draw_context *context, const tr_shadow_job *job,
                         tr_shadow_uniforms *uniforms);
void tr_sun_shadows_free(tr_sun_shadows *shadows);
