/* Waves, as a sum of sines. */
#include "land/water.h"

#include "land/noise.h"

static const double GRAVITY = 9.81;

/* Each train is longer than the last by this ratio, and turned from it by the golden angle. */
static const double SHORTEST = 0.2, LENGTH_RATIO = 1.32, TURN = 2.399963229728653;

/* The length of the longest waves that are raised: this much, and so much more for each metre of their height. */
static const double LEAST_LENGTH = 2, LENGTH_TO_HEIGHT = 42;

/* In still air they run as if before this. */
static const tr_vec3 BREATH = {0.3, 0, 0.4};

/* For a place from 0 to 1 in the band of trains. It is 0 at both ends, where they come and go. */
static double weight_in_band(double place)
{
    return sin(TR_PI * place) * (0.15 + place);
}

static double wrapped(double angle)
{
    return angle - 2 * TR_PI * floor(angle / (2 * TR_PI));
}

/* A wave that runs one way and a wave that runs the other add up to one, whose height and phase change with time. */
static tr_wave_train train_at(int index, tr_vec3 push, double x, double z, double time)
{
    uint64_t random = (uint64_t)index;
    double number = 2 * TR_PI / (SHORTEST * pow(LENGTH_RATIO, index));
    tr_vec3 heading = {cos(index * TURN), 0, sin(index * TURN)};
    double along = tr_dot(heading, push), forth = 0.5 + 0.5 * tr_clamp(3 * along, -1, 1);
    double turned = sqrt(GRAVITY * number) * time + 2 * TR_PI * tr_next_random(&random);
    double real = cos(turned), imaginary = (1 - 2 * forth) * sin(turned);
    double phase = number * (heading.x * x + heading.z * z) + atan2(imaginary, real);
    double bend = TR_BEND_RATE * number * (heading.x * z - heading.z * x) + 2 * TR_PI * tr_next_random(&random);
    return (tr_wave_train){number * heading.x, number * heading.z, hypot(real, imaginary) * (0.55 + 0.6 * fabs(along)),
                           wrapped(phase), wrapped(bend)};
}

tr_waves tr_waves_about(const tr_water *water, tr_vec3 wind, double x, double z, double time)
{
    tr_vec3 push = tr_add(tr_add_scaled(wind, water->current, 4), BREATH);
    push.y = 0;
    push = tr_scale(push, 1 / (tr_length(push) + 0.2));
    double top = log((LEAST_LENGTH + LENGTH_TO_HEIGHT * water->waves) / SHORTEST) / log(LENGTH_RATIO);
    tr_waves waves;
    for (int i = 0; i < TR_WAVE_TRAINS; i++) {
        int index = (int)top - i;
        waves.trains[i] = train_at(index, push, x, z, time);
        waves.trains[i].amplitude *= 0.31 * water->waves * weight_in_band(1 - (top - index) / TR_WAVE_TRAINS);
    }
    return waves;
}

double tr_waves_height(const tr_waves *waves, tr_vec3 *normal)
{
    double height = 0;
    *normal = TR_AXIS_Y;
    for (const tr_wave_train *train = waves->trains; train < waves->trains + TR_WAVE_TRAINS; train++) {
        double angle = train->phase + TR_CREST_BEND * sin(train->bend_phase);
        double rise = train->amplitude * cos(angle), veer = TR_CREST_BEND * TR_BEND_RATE * cos(train->bend_phase);
        height += train->amplitude * sin(angle);
        normal->x -= rise * (train->number_x - veer * train->number_z);
        normal->z -= rise * (train->number_z + veer * train->number_x);
    }
    tr_normalize(normal);
    return height;
}
