/* Where the sun and the moon stand, and the colours of the sky, by the hour and the weather. */
#pragma once

#include "land/scenery.h"

/* In linear light. The sky's own colours come in pairs: away from the sun, and towards it. */
typedef enum {
    TR_ZENITH,
    TR_LOW_SKY,
    TR_SUNWARD_LOW_SKY,
    TR_HORIZON,
    TR_SUNWARD_HORIZON,
    TR_HALO, /* added around the sun or the moon */
    TR_LIT_CLOUD,
    TR_SHADED_CLOUD,
    TR_DIRECT_LIGHT,
    TR_FILL_LIGHT,
    TR_SKY_COLOR_COUNT
} tr_sky_color;

typedef struct {
    tr_vec3 to_sun, to_moon;
    tr_vec3 to_light; /* whichever of them lights the land, kept a little above the horizon */
    bool is_moonlit;
    double cover; /* of clouds, with those that rain and snow bring */
    double gloom; /* from 0, to 1 when no sun comes through them */
    double stars; /* how bright they are, from 0 to 1 */
    tr_vec3 colors[TR_SKY_COLOR_COUNT];
} tr_daylight;

/* A unit vector. The sun rises at +X, and passes to the south, which is +Z. */
tr_vec3 tr_sun_direction(double hour);

/* The axis about which the sky turns. */
tr_vec3 tr_sky_pole(void);

tr_daylight tr_sky_daylight(const tr_sky *sky, double time);

/* Whether it looks any different as time passes. */
bool tr_sky_is_moving(const tr_sky *sky);
