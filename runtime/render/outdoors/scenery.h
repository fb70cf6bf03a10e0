/* Draws the outdoors, as layers that each keep a state of their own. They follow the opaque shapes, in the order of
 * the table in scenery.c. */
#pragma once

#include "base/jobs.h"
#include "render/mesh/draw_calls.h"
#include "render/outdoors/horizon.h"
#include "render/renderer.h"

/* One drawing. */
typedef struct {
    const tr_world *world;
    const tr_shot *shot;
    const tr_pass *pass;
    tr_draw_context *context;
    const tr_job_system *job_system; /* may be NULL */
    bool software;
    unsigned features; /* of the lighting; `prepare` may add to them, and does not yet see the rest */

    /* The layers fill these in: */
    tr_render_counts counts;
    bool takes_shadows;        /* all over the view */
    bool blends;               /* a layer has something to blend */
    const tr_horizon *horizon; /* of the land, from the eye; or NULL */
} tr_scenery_job;

/* Software then rasterises what has been drawn so far, while it works out the vertices of the next. */
static inline void tr_scenery_flush(const tr_scenery_job *job)
{
    if (job->software)
        glFlush();
}

/* Any function may be NULL. Each runs only in a world with scenery. */
typedef struct {
    size_t state_size; /* the state starts zeroed */
    void (*prepare)(void *state, tr_scenery_job *job);
    /* Into a shadow map, whose Pass block is set. `pass` holds the column of light that it covers. */
    void (*cast)(void *state, tr_scenery_job *job, const tr_pass *pass);
    void (*draw)(void *state, tr_scenery_job *job);
    void (*free)(void *state, const tr_job_system *job_system);
    size_t (*cached)(const void *state);             /* how many tiles it holds */
    void (*blend)(void *state, tr_scenery_job *job); /* after tone mapping */
} tr_scenery_layer;

extern const tr_scenery_layer TR_GROUND_LAYER, TR_FOREST_LAYER, TR_SKY_LAYER, TR_WATER_LAYER, TR_WEATHER_LAYER;

/* Zeroed is ready. */
typedef TR_ARRAY(void *) tr_scenery_states;

/* In a world with no scenery, lets go of all that the layers hold. */
void tr_scenery_prepare(tr_scenery_states *states, tr_scenery_job *job);
void tr_scenery_cast(tr_scenery_states *states, tr_scenery_job *job, const tr_pass *pass);
void tr_scenery_draw(tr_scenery_states *states, tr_scenery_job *job);
void tr_scenery_blend(tr_scenery_states *states, tr_scenery_job *job);
size_t tr_scenery_cached(const tr_scenery_states *states);
void tr_scenery_free(tr_scenery_states *states, const tr_job_system *job_system);
