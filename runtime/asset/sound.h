/* Recorded sound, shared by reference count. Filled in once, and then never changed. */
#pragma once

#include "base/memory.h"

/* Samples are counted over all channels: that is 93 minutes of stereo at 48 kHz. */
enum { TR_MAX_SOUND_SAMPLES = 1 << 29, TR_MAX_SOUND_RATE = 768000 };

typedef struct tr_sound {
    uint32_t rate, channels; /* one channel or two */
    size_t frames;
    int16_t *samples; /* the channels of each frame in turn */
    uint32_t references;
} tr_sound;

/* Silent, with one reference. */
tr_sound *tr_sound_create(uint32_t rate, uint32_t channels, size_t frames);

/* Retaining and releasing accept NULL. */
tr_sound *tr_sound_retain(tr_sound *sound);
void tr_sound_release(tr_sound *sound);

static inline size_t tr_sound_size(const tr_sound *sound)
{
    return sound->frames * sound->channels * sizeof *sound->samples;
}

static inline double tr_sound_seconds(const tr_sound *sound)
{
    return (double)sound->frames / sound->rate;
}
