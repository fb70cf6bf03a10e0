/* The table of outdoor layers, in drawing order. */
#include "render/outdoors/scenery.h"

#include "scene/outdoors/outdoors.h"

// clang-format off
static const tr_scenery_layer *const LAYERS[] = {
    &TR_GROUND_LAYER,
    &TR_FOREST_LAYER,
    &TR_SKY_LAYER,
    &TR_WATER_LAYER,
    &TR_WEATHER_LAYER,
    NULL,
};
// clang-format on

void tr_scenery_prepare(tr_scenery_states *states, tr_scenery_job *job)
{
    if (!tr_world_scenery(job->world)->count) {
        tr_scenery_free(states, job->job_system);
        return;
    }
    for (size_t i = 0; LAYERS[i]; i++) {
        if (i == states->count)
            TR_PUSH(*states, tr_alloc(1, LAYERS[i]->state_size));
        if (LAYERS[i]->prepare)
            LAYERS[i]->prepare(states->items[i], job);
    }
}

void tr_scenery_cast(tr_scenery_states *states, tr_scenery_job *job, const tr_pass *pass)
{
    for (size_t i = 0; i < states->count; i++)
        if (LAYERS[i]->cast)
            LAYERS[i]->cast(states->items[i], job, pass);
}

void tr_scenery_draw(tr_scenery_states *states, tr_scenery_job *job)
{
    for (size_t i = 0; i < states->count; i++)
        if (LAYERS[i]->draw)
            LAYERS[i]->draw(states->items[i], job);
}

void tr_scenery_blend(tr_scenery_states *states, tr_scenery_job *job)
{
    for (size_t i = 0; i < states->count; i++)
        if (LAYERS[i]->blend)
            LAYERS[i]->blend(states->items[i], job);
}

size_t tr_scenery_cached(const tr_scenery_states *states)
{
    size_t count = 0;
    for (size_t i = 0; i < states->count; i++)
        if (LAYERS[i]->cached)
            count += LAYERS[i]->cached(states->items[i]);
    return count;
}

void tr_scenery_free(tr_scenery_states *states, const tr_job_system *job_system)
{
    for (size_t i = 0; i < states->count; i++) {
        if (LAYERS[i]->free)
            LAYERS[i]->free(states->items[i], job_system);
        free(states->items[i]);
    }
    free(states->items);
    *states = (tr_scenery_states){0};
}
