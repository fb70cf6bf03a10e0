/* One property's keyframes, and its value at any time. */
#pragma once

#include "animation/ease.h"
#include "animation/owned_value.h"

typedef struct {
    double time;
    tr_value value;
    tr_ease ease;
    bool eased; /* it is reached by `ease`, in place of the smooth curve through its neighbours */
} tr_keyframe;

/* Zero it and set `type`. */
typedef struct {
    const tr_type *type;
    TR_ARRAY(tr_keyframe) keys; /* in order of time */
} tr_curve;

/* Copies the value, and replaces any keyframe at the same time. */
void tr_curve_add(tr_curve *curve, tr_keyframe key);
void tr_curve_free(tr_curve *curve);

/* The curve must have a keyframe. Before the first and after the last, it has their values. The result is borrowed from
 * the curve or from `buffer`, which holds TR_MOST_COMPONENTS numbers. */
tr_value tr_curve_value(const tr_curve *curve, double time, double *buffer);
