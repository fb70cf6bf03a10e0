/* Adaptive quality and dynamic resolution, from the times of frames. */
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

static void lighten(tr_auto_quality *control, double frame)
{
    if (control->quality == TR_HIGH_QUALITY) {
        control->quality = TR_LOW_QUALITY;
        return;
    }
    if (control->sharpness == 1 && frame < control->futile_below)
        return;
    if (control->sharpness == 1)
        control->sharp_frame = frame;
    if (control->sharpness * STEP >= tr_max(control->least_sharpness, LEAST_SHARPNESS)) {
        control->sharpness *= STEP;
    } else if (control->sharpness < 1 && frame > control->sharp_frame * WORTHWHILE) {
        /* Either pixels are not the cost, or the scene has grown heavier. Sharp frames will tell which. */
        control->sharpness = 1;
        control->futile_below = frame * CLEARLY_SLOWER;
    }
}

static void sharpen(tr_auto_quality *control)
{
    control->sharpness = control->sharpness / STEP > 0.99 ? 1 : control->sharpness / STEP;
}

void tr_auto_quality_note(tr_auto_quality *control, double seconds)
{
    while (control->sharpness < tr_min(control->least_sharpness, 1))
        sharpen(control);
    bool is_slow = seconds > SLOW_FRAME,
         counts = !control->is_fixed && (is_slow || (seconds > 0 && seconds < QUICK_FRAME));
    if (!counts || is_slow != control->were_slow)
        control->seconds = control->frames = 0;
    control->were_slow = is_slow;
    control->frames += counts;
    control->seconds += counts ? seconds : 0;
    if (control->frames < FRAMES_TO_JUDGE || control->seconds < SECONDS_TO_JUDGE)
        return;
    double frame = control->seconds / control->frames;
    control->seconds = control->frames = 0;
    if (is_slow) {
        lighten(control, frame);
    } else {
        sharpen(control);
        control->futile_below = 0;
    }
}
