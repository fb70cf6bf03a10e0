/* How a motion spreads its change over its time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { TR_EASE_IN, TR_EASE_OUT, TR_EASE_IN_OUT } tr_ease_direction;

/* Zeroed is `smooth`. */
typedef struct {
    uint8_t family, direction;
} tr_ease;

#define TR_LINEAR ((tr_ease){1, TR_EASE_IN})

/* `bounce`, `in-quad`, `quad-in` or `easeInQuad`. */
bool tr_ease_parse(const char *name, tr_ease *ease);

/* NULL past the last. */
const char *tr_ease_family_name(unsigned family);

/* Exactly 0 at 0 and 1 at 1; some families overshoot on the way. */
double tr_ease_apply(tr_ease ease, double share);
