#include "render/outdoors/water_ripples.h"

#include "base/memory.h"
#include "base/vector.h"
#include "land/noise.h"

enum { SIDE = 128, RIPPLES = 56, SWELLS = 8 };

/* Adds a wave with a whole number of crests each way, of a length picked between those counts. */
static void add_wave(tr_vec3 *texels, const double sines[SIDE], uint64_t *random, double fewest, double most,
                     bool is_swell)
{
    double crests = fewest * pow(most / fewest, tr_next_share(random)), heading = 2 * TR_PI * tr_next_share(random);
    int across = (int)lround(crests * cos(heading)), down = (int)lround(crests * sin(heading));
    int phase = (int)(SIDE * tr_next_share(random));
    tr_vec3 weight = is_swell ? (tr_vec3){0, 0, 0.1} : (tr_vec3){0.04 * across / crests, 0.04 * down / crests, 0};
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++, texels++)
            *texels = tr_add_scaled(*texels, weight, sines[(unsigned)(across * column + down * row + phase) % SIDE]);
}

static uint8_t as_byte(double value)
{
    return (uint8_t)lround(255 * tr_clamp(value + 0.5, 0, 1));
}

GLuint tr_make_ripples(void)
{
    double sines[SIDE];
    for (int i = 0; i < SIDE; i++)
        sines[i] = sin(2 * TR_PI * i / SIDE);
    size_t count = (size_t)SIDE * SIDE;
    tr_vec3 *texels = tr_alloc(count, sizeof *texels);
    uint64_t random = 1;
    for (int i = 0; i < RIPPLES + SWELLS; i++)
        add_wave(texels, sines, &random, i < RIPPLES ? 3 : 1, i < RIPPLES ? 18 : 4, i >= RIPPLES);
    uint8_t(*bytes)[4] = tr_alloc(count, sizeof *bytes);
    for (size_t i = 0; i < count; i++) {
        bytes[i][0] = as_byte(texels[i].x);
        bytes[i][1] = as_byte(texels[i].y);
        bytes[i][2] = as_byte(texels[i].z);
    }
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    glGenerateMipmap(GL_TEXTURE_2D);
    free(bytes);
    free(texels);
    return texture;
}
