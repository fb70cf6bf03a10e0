/* Chooses how well to draw from how long frames take. Slow frames cost first the shadows, for good, and then pixels. */
#pragma once

#include "render/renderer.h"

typedef struct {
    tr_quality quality;
    bool is_fixed;
    double sharpness;       /* the share of the screen's pixels, along each side, that are drawn */
    double least_sharpness; /* the owner may raise it */
    double sharp_frame;     /* how long a slow frame took with every pixel */
    double futile_below;    /* frames quicker than this have been found to gain nothing from a blur */
    /* The latest frames, which were all slow or all quick. */
    int frames;
    double seconds;
    bool were_slow;
} tr_auto_quality;

tr_auto_quality tr_auto_quality_fixed(tr_quality quality);
tr_auto_quality tr_auto_quality_adapting(void);

/* After each frame; 0 for one that was not drawn. */
void tr_auto_quality_note(tr_auto_quality *control, double seconds);
