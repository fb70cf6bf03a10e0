/* What the land hides from the eye: for each bearing and each band of distance, the steepest line of sight that is sure
 * to have met the ground by then. Boxes are relative to the eye, which must be above the ground. */
#pragma once

#include "base/volume.h"

enum { TR_HORIZON_BEARINGS = 512, TR_HORIZON_BANDS = 32 };

typedef struct {
    float slopes[TR_HORIZON_BANDS][TR_HORIZON_BEARINGS];
} tr_horizon;

void tr_horizon_clear(tr_horizon *horizon);

/* There is ground all across the box, and none of it is lower than the box. */
void tr_horizon_add(tr_horizon *horizon, tr_box ground);

/* Between the last addition and the first question. */
void tr_horizon_close(tr_horizon *horizon);

/* A NULL horizon hides nothing. */
bool tr_horizon_hides(const tr_horizon *horizon, tr_box box);
