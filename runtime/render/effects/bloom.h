/* Bloom: light above white spreads over the pixels round it. */
#pragma once

#include "render/effects/effect.h"

enum { TR_MOST_BLOOM_LEVELS = 10 };

/* Zeroed is ready. */
typedef struct {
    tr_target levels[TR_MOST_BLOOM_LEVELS];
    GLuint query;
    float scale[3]; /* from pixels to the first level's coordinates, and from its values to light */
} tr_bloom;

/* `source` is an HDR frame, or if `is_plain`, light that is not rolled off. False if nothing blooms. */
bool tr_bloom_draw(tr_bloom *bloom, const tr_scenery_job *job, GLuint source, bool is_plain);

/* For the program in use, as the map with that index. */
void tr_bloom_bind(const tr_bloom *bloom, GLuint program, int map);

void tr_bloom_free(tr_bloom *bloom);
