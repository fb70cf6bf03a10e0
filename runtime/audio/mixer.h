/* Turns a world's sounds into stereo samples, as heard from a point of view. Windows and films both use it. */
#pragma once

#include "scene/view.h"

enum { TR_MIX_RATE = 48000, TR_MOST_SOUNDS_HEARD = 128 };

typedef struct {
    int16_t left, right;
} tr_stereo;

typedef struct tr_mixer tr_mixer;

/* No start, stop or change is put off for more than `longest_delay` seconds. With INFINITY, each is exact. */
tr_mixer *tr_mixer_create(double longest_delay);
void tr_mixer_destroy(tr_mixer *mixer);

/* Call after every frame, on the world's thread. The next sample mixed stands for the time `from` on the world's
 * clock, and volumes and directions ramp from there to what they are now. A sound that began earlier is joined
 * where it has got to. */
void tr_mixer_listen(tr_mixer *mixer, const tr_world *world, const tr_view *view, double from);

/* Touches no world, so another thread may call it, though not during tr_mixer_listen. Past the time last listened to,
 * sounds go on as they were. */
void tr_mixer_mix(tr_mixer *mixer, tr_stereo *samples, size_t count);
