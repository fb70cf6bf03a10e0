/* Makes the textures of turf, stone, clouds and ripples from noise. */
#include "render/outdoors/noise_textures.h"

#include "base/memory.h"
#include "base/vector.h"
#include "land/noise.h"

enum { SIDE = 256, TEXELS = SIDE * SIDE };

/* Adds smooth noise with that many bumps across and down. */
static void add_noise(float *field, uint64_t seed, int across, int down, float weight)
{
    float *knots = tr_alloc((size_t)across * (size_t)down, sizeof *knots);
    for (int i = 0; i < across * down; i++)
        knots[i] = weight * (float)(2 * tr_next_random(&seed) - 1);
    for (int i = 0; i < TEXELS; i++) {
        int x = i % SIDE * across, y = i / SIDE * down, left = x / SIDE, right = (left + 1) % across;
        int top = y / SIDE * across, bottom = (y / SIDE + 1) % down * across;
        float u = (float)(x % SIDE) / SIDE, v = (float)(y % SIDE) / SIDE;
        u = u * u * (3 - 2 * u);
        v = v * v * (3 - 2 * v);
        field[i] += (knots[top + left] * (1 - u) + knots[top + right] * u) * (1 - v) +
                    (knots[bottom + left] * (1 - u) + knots[bottom + right] * u) * v;
    }
    free(knots);
}

/* The caller frees each of these fields, whose values lie from about -1 to 1. */
static float *make_clouds(uint64_t seed, int across, int down, float persistence)
{
    float *field = tr_alloc(TEXELS, sizeof *field), weight = 0.55F;
    for (; down < SIDE; across = across * 2 - 1, down = down * 2 - 1) {
        add_noise(field, tr_hash_number(seed++), across, down, weight);
        weight *= persistence;
    }
    return field;
}

static float *texel_at(float *field, double x, double y)
{
    return &field[((int)(y + SIDE) % SIDE) * SIDE + (int)(x + SIDE) % SIDE];
}

static float *make_blades(void)
{
    float *field = make_clouds(20, 12, 12, 0.8F);
    uint64_t seed = 2;
    for (int blade = 0; blade < 9000; blade++) {
        double x = SIDE * tr_next_random(&seed), y = SIDE * tr_next_random(&seed),
               angle = 6.283 * tr_next_random(&seed);
        double tone = 1.2 * tr_next_random(&seed) - 0.5 + 0.5 * *texel_at(field, x, y), dx = cos(angle),
               dy = sin(angle);
        for (int i = 0; i < 8; i++)
            *texel_at(field, x + i * dx, y + i * dy) = (float)(tone + 0.09 * (i - 5));
    }
    return field;
}

static float *make_pebbles(void)
{
    float *field = make_clouds(30, 100, 100, 0.8F);
    for (int i = 0; i < TEXELS; i++)
        field[i] *= 0.3F;
    uint64_t seed = 3;
    for (int pebble = 0; pebble < 900; pebble++) {
        double x = SIDE * tr_next_random(&seed), y = SIDE * tr_next_random(&seed),
               tone = 1.2 * tr_next_random(&seed) - 0.45;
        double size = 1.5 + 5 * pow(tr_next_random(&seed), 3), stretch = 0.7 + 0.6 * tr_next_random(&seed);
        for (int down = -12; down <= 12; down++)
            for (int across = -12; across <= 12; across++) {
                double away = (across * across * stretch + down * down / stretch) / (size * size);
                if (away < 1 || (away < 1.5 && down > 0))
                    *texel_at(field, x + across, y + down) =
                        (float)(away < 1 ? tone - 0.15 * away - 0.3 * down / size : -0.55);
            }
    }
    return field;
}

/* Creased, and bedded in layers. */
static float *make_rock(void)
{
    float *field = make_clouds(40, 3, 9, 0.62F), *creases = make_clouds(50, 7, 4, 0.5F);
    for (int i = 0; i < TEXELS; i++)
        field[i] = 0.7F * field[i] + 0.9F * sqrtf(fabsf(creases[i])) - 0.42F;
    free(creases);
    return field;
}

static uint8_t to_byte(float value)
{
    return (uint8_t)tr_clamp(128 + 127 * value, 0, 255);
}

/* Frees both fields. */
static GLuint upload(float *bumpy, float *plain)
{
    uint8_t(*texels)[4] = tr_alloc(TEXELS, sizeof *texels);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            uint8_t *texel = texels[y * SIDE + x];
            texel[0] = to_byte(*texel_at(bumpy, x, y));
            texel[1] = to_byte(*texel_at(plain, x, y));
            texel[2] = to_byte(3 * (*texel_at(bumpy, x + 1, y) - *texel_at(bumpy, x - 1, y)));
            texel[3] = to_byte(3 * (*texel_at(bumpy, x, y + 1) - *texel_at(bumpy, x, y - 1)));
        }
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    free(texels);
    free(bumpy);
    free(plain);
    return texture;
}

GLuint tr_make_turf_texture(void)
{
    return upload(make_clouds(10, 5, 5, 0.68F), make_blades());
}

GLuint tr_make_stone_texture(void)
{
    return upload(make_rock(), make_pebbles());
}

enum { BROAD_SEED = 11, FINE_SEED = 23, FIRST_CELLS = 6, OCTAVES = 5 };

/* Adds gradient noise that repeats after that many cells. */
static void add_octave(float *heights, uint64_t seed, int cells, double weight)
{
    tr_vec3 *slopes = tr_alloc((size_t)cells * (size_t)cells, sizeof *slopes);
    for (int i = 0; i < cells * cells; i++) {
        double angle = 2 * TR_PI * tr_hash_to_unit(tr_hash_place(seed, i, cells));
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

enum { RIPPLES_SIDE = 128, RIPPLES = 56, SWELLS = 8 };

/* Adds a wave with a whole number of crests each way, of a length picked between those counts. */
static void add_wave(tr_vec3 *texels, const double sines[RIPPLES_SIDE], uint64_t *random, double fewest, double most,
                     bool is_swell)
{
    double crests = fewest * pow(most / fewest, tr_next_random(random)), heading = 2 * TR_PI * tr_next_random(random);
    int across = (int)lround(crests * cos(heading)), down = (int)lround(crests * sin(heading));
    int phase = (int)(RIPPLES_SIDE * tr_next_random(random));
    tr_vec3 weight = is_swell ? (tr_vec3){0, 0, 0.1} : (tr_vec3){0.04 * across / crests, 0.04 * down / crests, 0};
    for (int row = 0; row < RIPPLES_SIDE; row++)
        for (int column = 0; column < RIPPLES_SIDE; column++, texels++)
            *texels =
                tr_add_scaled(*texels, weight, sines[(unsigned)(across * column + down * row + phase) % RIPPLES_SIDE]);
}

static uint8_t as_byte(double value)
{
    return (uint8_t)lround(255 * tr_clamp(value + 0.5, 0, 1));
}

GLuint tr_make_ripple_texture(void)
{
    double sines[RIPPLES_SIDE];
    for (int i = 0; i < RIPPLES_SIDE; i++)
        sines[i] = sin(2 * TR_PI * i / RIPPLES_SIDE);
    size_t count = (size_t)RIPPLES_SIDE * RIPPLES_SIDE;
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
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, RIPPLES_SIDE, RIPPLES_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    glGenerateMipmap(GL_TEXTURE_2D);
    free(bytes);
    free(texels);
    return texture;
}
