/* What a script can set on a forest, a body of water and the sky. */
#pragma once

#include "base/vector.h"

typedef struct {
    double seed, radius; /* 0 is endless */
    double density;      /* trees to a hectare */
    double steepest;     /* degrees */
    double timber_line, shore_line;
    double birch; /* their share; the rest are spruce */
} tr_forest;

typedef struct {
    double waves;  /* from trough to crest */
    double radius; /* 0 is endless */
    tr_vec3 current;
} tr_water;

typedef struct {
    double start_hour, day_length; /* the hour at time 0, and a day's seconds; with 0, the hour stands still */
    double clouds, haze, fog, rain, snow;
    tr_vec3 wind, wind_offset;
} tr_sky;

/* How far the air has moved. */
static inline tr_vec3 tr_sky_blown(const tr_sky *sky, double time)
{
    return tr_add_scaled(sky->wind_offset, sky->wind, time);
}

/* From 0 up to 24. */
static inline double tr_sky_hour(const tr_sky *sky, double time)
{
    double hour = sky->start_hour + (sky->day_length > 0 ? 24 * (fmod(time, sky->day_length) / sky->day_length) : 0);
    hour -= 24 * floor(hour / 24);
    return hour < 24 ? hour : 0;
}
