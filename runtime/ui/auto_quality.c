#include "ui/auto_quality.h"

/* Slower than a browser that saves power by drawing 30 frames a second. A quick frame would still not be slow with
 * twice the pixels, so the picture does not pump. */
static const double SLOW_FRAME = 0.042, QUICK_FRAME = 0.018;

/* Both must be passed, so that neither a pause nor the compiling of shaders counts. */
static const double SECONDS_TO_JUDGE = 1.5;
enum { FRAMES_TO_JUDGE = 8 };

/* Each step halves the pixels. */
static const double STEP = 0.7071, LEAST_SHARPNESS = 0.35;

/* A blur must bring a frame down to this share of its time. */
static const double WORTHWHILE = 0.85, CLEARLY_SLOWER = 1.3;

tr_auto_quality tr_auto_quality_fixed(tr_quality quality)
{
    return (tr_auto_quality){quality, .is_fixed = true, .sharpness = 1};
}

tr_auto_quality tr_auto_quality_adapting(void)
{
    return (tr_auto_quality){TR_HIGH_QUALITY, .sharpness = 1, .least_sharpness = LEAST_SHARPNESS};
}

static void lighten(tr_auto_quality *pace, double frame)
{
    if (pace->quality == TR_HIGH_QUALITY) {
        pace->quality = TR_LOW_QUALITY;
        return;
    }
    if (pace->sharpness == 1 && frame < pace->futile_below)
        return;
    if (pace->sharpness == 1)
        pace->sharp_frame = frame;
    if (pace->sharpness * STEP >= tr_max(pace->least_sharpness, LEAST_SHARPNESS)) {
        pace->sharpness *= STEP;
    } else if (pace->sharpness < 1 && frame > pace->sharp_frame * WORTHWHILE) {
        /* Either pixels are not the cost, or the scene has grown heavier. Sharp frames will tell which. */
        pace->sharpness = 1;
        pace->futile_below = frame * CLEARLY_SLOWER;
    }
}

static void sharpen(tr_auto_quality *pace)
{
    pace->sharpness = pace->sharpness / STEP > 0.99 ? 1 : pace->sharpness / STEP;
}

void tr_auto_quality_note(tr_auto_quality *pace, double seconds)
{
    while (pace->sharpness < tr_min(pace->least_sharpness, 1))
        sharpen(pace);
    bool is_slow = seconds > SLOW_FRAME,
         counts = !pace->is_fixed && (is_slow || (seconds > 0 && seconds < QUICK_FRAME));
    if (!counts || is_slow != pace->were_slow)
        pace->seconds = pace->frames = 0;
    pace->were_slow = is_slow;
    pace->frames += counts;
    pace->seconds += counts ? seconds : 0;
    if (pace->frames < FRAMES_TO_JUDGE || pace->seconds < SECONDS_TO_JUDGE)
        return;
    double frame = pace->seconds / pace->frames;
    pace->seconds = pace->frames = 0;
    if (is_slow) {
        lighten(pace, frame);
    } else {
        sharpen(pace);
        pace->futile_below = 0;
    }
}
