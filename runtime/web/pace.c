#include "web/pace.h"

#include <string.h>

/* Slower than a browser that saves power by drawing 30 frames a second. */
static const double SLOW_FRAME = 0.042;

/* Both must be passed, so that neither a pause nor the compiling of shaders counts. */
static const double SLOW_SECONDS_TOLERATED = 1.5;
enum { SLOW_FRAMES_TOLERATED = 8 };

/* Each step halves the pixels. */
static const double STEP = 0.7071, LEAST_SHARPNESS = 0.35;

tr_pace tr_pace_named(const char *quality)
{
    bool is_low = quality && strcmp(quality, "low") == 0, is_high = quality && strcmp(quality, "high") == 0;
    return (tr_pace){is_low ? TR_LOW_QUALITY : TR_HIGH_QUALITY, is_low || is_high, 1};
}

void tr_pace_note(tr_pace *pace, double seconds)
{
    bool is_slow = seconds > SLOW_FRAME && !pace->is_fixed;
    pace->slow_frames = is_slow ? pace->slow_frames + 1 : 0;
    pace->slow_seconds = is_slow ? pace->slow_seconds + seconds : 0;
    if (pace->slow_frames < SLOW_FRAMES_TOLERATED || pace->slow_seconds < SLOW_SECONDS_TOLERATED)
        return;
    if (pace->quality == TR_HIGH_QUALITY)
        pace->quality = TR_LOW_QUALITY;
    else if (pace->sharpness * STEP >= LEAST_SHARPNESS)
        pace->sharpness *= STEP;
    pace->slow_frames = 0;
    pace->slow_seconds = 0;
}
