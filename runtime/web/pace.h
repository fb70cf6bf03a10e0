/* Chooses how well to draw from how long frames take. It only ever goes down, so that the picture does not pump. */
#pragma once

#include "render/renderer.h"

typedef struct {
    tr_quality quality;
    bool is_fixed;
    double sharpness; /* the share of the screen's pixels, along each side, that are drawn */
    int slow_frames;
    double slow_seconds;
} tr_pace;

/* "low" and "high" are fixed. Anything else, NULL included, adapts. */
tr_pace tr_pace_named(const char *quality);

/* After each frame; 0 for one that was not drawn. */
void tr_pace_note(tr_pace *pace, double seconds);
