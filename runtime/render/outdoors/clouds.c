#include "render/outdoors/clouds.h"

#include "base/memory.h"
#include "base/vector.h"
#include "land/noise.h"

enum { SIDE = 256, BROAD_SEED = 11, FINE_SEED = 23, FIRST_CELLS = 6, OCTAVES = 5 };

/* Adds gradient noise that repeats after that many cells. */
static void add_octave(float *heights, uint64_t seed, int cells, double weight)
{
    tr_vec3 *slopes = tr_alloc((size_t)cells * (size_t)cells, sizeof *slopes);
    for (int i = 0; i < cells * cells; i++) {
        double angle = 2 * TR_PI * tr_hash_share(tr_hash_place(seed, i, cells));
        slopes[i] = (tr_vec3){cos(angle), sin(angle), 0};
    }
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE * cells, y = i / SIDE * cells;
        for (int corner = 0; corner < 4; corner++) {
            int column = x / SIDE + corner % 2, row = y / SIDE + corner / 2;
            double u = (double)x / SIDE - column, v = (double)y / SIDE - row;
            tr_vec3 slope = slopes[(row < cells ? row : 0) * cells + (column < cells ? column : 0)];
            double nearness = (1 - u * u * (3 - 2 * fabs(u))) * (1 - v * v * (3 - 2 * fabs(v)));
            heights[i] += (float)(weight * nearness * (slope.x * u + slope.y * v));
        }
    }
    free(slopes);
}

static float *make_heights(uint64_t seed, double roughness)
{
    float *heights = tr_alloc((size_t)SIDE * SIDE, sizeof *heights);
    for (int octave = 0; octave < OCTAVES; octave++)
        add_octave(heights, seed, (FIRST_CELLS << octave) + octave, 0.6 * pow(roughness, octave));
    return heights;
}

static double height_at(const float *heights, int x, int y)
{
    return heights[(y + SIDE) % SIDE * SIDE + (x + SIDE) % SIDE];
}

static uint8_t about_half(double value)
{
    return (uint8_t)tr_clamp(128 + 255 * value, 0, 255);
}

GLuint tr_make_cloud_texture(void)
{
    float *broad = make_heights(BROAD_SEED, 0.5), *fine = make_heights(FINE_SEED, 0.62);
    uint8_t(*texels)[4] = tr_alloc((size_t)SIDE * SIDE, sizeof *texels);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;
        texels[i][0] = about_half(broad[i]);
        texels[i][1] = about_half(height_at(broad, x + 3, y) - height_at(broad, x - 3, y));
        texels[i][2] = about_half(height_at(broad, x, y + 3) - height_at(broad, x, y - 3));
        texels[i][3] = about_half(fine[i]);
    }
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    free(texels);
    free(fine);
    free(broad);
    return texture;
}
