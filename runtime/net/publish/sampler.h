/* Chooses which of a tick's samples one viewer gets: the nearest always, and the rest less often the further off. */
#pragma once

#include "net/publish/tick.h"

/* A moving object's sample in the present tick. */
typedef struct {
    tr_vec3 where; /* in the world's frame */
    tr_span bytes;
    bool is_urgent; /* it counts as nearest wherever it is */
} tr_latest_sample;

/* Set `section`, to TR_SECTION_AVATARS or TR_SECTION_SAMPLES; the rest starts zeroed. The three arrays are parallel, so
 * that each pass over them reads no more than it needs. */
typedef struct {
    unsigned section;
    TR_ARRAY(const tr_latest_sample *) samples;
    TR_ARRAY(uint32_t *) places;
    TR_ARRAY(float) credits; /* a sample is sent each time that its credit reaches 1 */
    float edge;              /* the squared distance within which the nearest last were */
    float reach;             /* a sample's rate is this over its distance */
    size_t first;            /* the first to be served, so that none starves when there is no room for all */
} tr_sampler;

/* Working memory that all samplers share, so that it stays in the cache. Zeroed is empty. */
typedef struct {
    TR_ARRAY(float) squares;
    TR_ARRAY(uint32_t) chosen;
} tr_sampler_scratch;

typedef struct {
    const tr_tick *tick;
    tr_sampler_scratch *scratch;
    tr_vec3 eye;
    double seconds; /* since this viewer's last packet */
    bool is_unrationed;
} tr_sampling;

/* Both pointers are borrowed until tr_sampler_remove. Meanwhile `*place` is the sample's index, plus one. */
void tr_sampler_add(tr_sampler *sampler, const tr_latest_sample *sample, uint32_t *place, float credit);

/* Sets `*place` to 0. */
void tr_sampler_remove(tr_sampler *sampler, uint32_t *place);

/* Appends its section, if it has any samples. Only the nearest go past `room` bytes. */
void tr_sampler_write(tr_sampler *sampler, const tr_sampling *sampling, size_t room, tr_buffer *out);

void tr_sampler_free(tr_sampler *sampler);
