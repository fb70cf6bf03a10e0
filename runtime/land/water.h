/* Waves, as a function of place and time. They are a sum of trains whose lengths, headings and phases are fixed for
 * good. The waves' height and the wind only weigh them, so that the surface changes as smoothly as those do. */
#pragma once

#include "land/scenery.h"

enum { TR_WAVE_TRAINS = 8 };

/* It adds amplitude * sin(angle), where angle = phase + dot(number, offset) + TR_CREST_BEND * sin(bend), and
 * bend = bend_phase + TR_BEND_RATE * dot(number turned a quarter, offset). Bent crests never line up into a lattice. */
typedef struct {
    double number_x, number_z; /* radians to a metre */
    double amplitude, phase, bend_phase;
} tr_wave_train;

#define TR_CREST_BEND 1.7
#define TR_BEND_RATE 0.21

/* At one moment, for offsets from one place. */
typedef struct {
    tr_wave_train trains[TR_WAVE_TRAINS];
} tr_waves;

tr_waves tr_waves_about(const tr_water *water, tr_vec3 wind, double x, double z, double time);

/* Above the water's level, at that place itself. */
double tr_waves_height(const tr_waves *waves, tr_vec3 *normal);
