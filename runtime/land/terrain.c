#include "land/terrain.h"

#include "land/noise.h"

double tr_terrain_height(const tr_terrain *terrain, double x, double z)
{
    uint64_t seed = tr_hash_number((uint64_t)terrain->seed);
    double sum = 0.4, weight = 1, frequency = 1 / terrain->breadth;
    for (uint64_t octave = 0; octave < 8; octave++) {
        sum += weight * tr_noise(seed + octave, x * frequency + 0.3, z * frequency + 0.6);
        weight *= 0.42;
        frequency *= 2.03;
    }
    return terrain->relief * sum * (0.15 + 0.3 * fabs(sum));
}
