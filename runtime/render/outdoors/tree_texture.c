/* Paints the texture atlas of needles, leaves and bark. */
#include "render/outdoors/tree_texture.h"

#include "base/memory.h"
#include "base/vector.h"
#include "land/noise.h"

enum { SWATCH = 256, WIDTH = SWATCH * TR_TREE_SWATCHES, HEIGHT = 512, LEVELS = 7 };

/* Each smaller level is this much more opaque, or foliage would melt away with distance. */
static const double THICKENING = 1.09;

static const tr_vec3 OLD_NEEDLES = {0.19, 0.27, 0.17}, NEW_NEEDLES = {0.32, 0.41, 0.22};
static const tr_vec3 DARK_LEAF = {0.26, 0.36, 0.15}, LIGHT_LEAF = {0.45, 0.53, 0.24}, TWIG = {0.23, 0.18, 0.14};

typedef struct {
    uint8_t r, g, b, a;
} texel;

typedef struct {
    texel *corner; /* of the swatch */
    uint64_t random;
} canvas;

/* A place on a swatch, and a heading from straight along it. */
typedef struct {
    double x, y, angle;
} pen;

static double between(canvas *c, double low, double high)
{
    return low + (high - low) * tr_next_random(&c->random);
}

static texel texel_of(tr_vec3 color, uint8_t alpha)
{
    return (texel){(uint8_t)(255 * tr_clamp(color.x, 0, 1)), (uint8_t)(255 * tr_clamp(color.y, 0, 1)),
                   (uint8_t)(255 * tr_clamp(color.z, 0, 1)), alpha};
}

static void dab(canvas *c, double x, double y, double radius, texel color)
{
    for (int row = (int)tr_max(ceil(y - radius), 2); row <= tr_min(y + radius, HEIGHT - 3); row++)
        for (int column = (int)tr_max(ceil(x - radius), 2); column <= tr_min(x + radius, SWATCH - 3); column++)
            if ((column - x) * (column - x) + (row - y) * (row - y) <= radius * radius)
                c->corner[row * WIDTH + column] = color;
}

/* Returns where it ends. */
static pen stroke(canvas *c, pen from, double length, double first_radius, double last_radius, tr_vec3 color)
{
    double across = sin(from.angle), along = cos(from.angle);
    texel paint = texel_of(color, 255);
    for (int i = 0; i < length; i++)
        dab(c, from.x + i * across, from.y + i * along, first_radius + (last_radius - first_radius) * i / length,
            paint);
    return (pen){from.x + length * across, from.y + length * along, from.angle};
}

static pen turned(pen p, double angle)
{
    return (pen){p.x, p.y, p.angle + angle};
}

/* Clear, in the colour that edges are to blend with. */
static void prime(canvas *c, tr_vec3 color)
{
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < SWATCH; column++)
            c->corner[row * WIDTH + column] = texel_of(color, 0);
}

static void paint_shoot(canvas *c, pen p, double length, double freshness)
{
    for (int i = 0; 2 * i < length; i++) {
        tr_vec3 green = tr_mix(OLD_NEEDLES, NEW_NEEDLES, freshness * (0.3 + 1.4 * i / length));
        for (int side = -1; side <= 1; side += 2)
            stroke(c, turned(p, side * between(c, 0.4, 1)), between(c, 3, 6), 0.8, 0.6,
                   tr_scale(green, between(c, 0.8, 1.2)));
        p = stroke(c, p, 2, 1, 1, tr_scale(green, 0.8));
    }
}

static void paint_side_twig(canvas *c, pen p, double length)
{
    double freshness = between(c, 0.4, 1.1);
    for (int i = 0; 10 * i < length; i++) {
        double share = 10 * i / length;
        for (int side = -1; side <= 1; side += 2)
            if (between(c, 0, 1) < 0.75)
                paint_shoot(c, turned(p, side * between(c, 0.5, 0.9)), between(c, 16, 34) * (1 - 0.6 * share),
                            freshness * (0.4 + 0.6 * share));
        paint_shoot(c, p, 14, freshness * share);
        p = turned(stroke(c, p, 10, 0.7, 0.7, TWIG), between(c, -0.08, 0.08));
    }
}

static void paint_needles(canvas *c)
{
    prime(c, tr_mix(OLD_NEEDLES, NEW_NEEDLES, 0.35));
    for (int y = 40; y < HEIGHT - 40; y += 21) {
        double share = (double)y / HEIGHT, room = tr_min(0.3 + 2.6 * share, tr_min(1, 1.75 * (1 - share)));
        for (int side = -1; side <= 1; side += 2)
            paint_side_twig(c, (pen){SWATCH / 2.0, y + between(c, -8, 8), side * between(c, 0.8, 1.1)},
                            room * between(c, 65, 128));
    }
    pen tip = stroke(c, (pen){SWATCH / 2.0, 0, 0}, HEIGHT - 130, 3, 1, TWIG);
    paint_shoot(c, tip, 120, 1);
}

static void paint_leaf(canvas *c, pen p, double lightness)
{
    tr_vec3 green = tr_mix(DARK_LEAF, LIGHT_LEAF, lightness + between(c, -0.3, 0.3));
    stroke(c, stroke(c, p, between(c, 4, 11), 0, 0, green), between(c, 7, 10), between(c, 2.8, 4.2), 0.6, green);
}

/* It bends to hang along the swatch. */
static void paint_strand(canvas *c, pen p, int joints)
{
    double lightness = between(c, 0.2, 0.8);
    for (int i = 0; i < joints && fabs(p.x - SWATCH / 2.0) < SWATCH / 2.0 - 22 && p.y < HEIGHT - 32; i++) {
        p = stroke(c, p, 8, 0.7, 0.7, TWIG);
        p.angle = 0.87 * p.angle + between(c, -0.12, 0.12);
        for (int side = -1; side <= 1; side += 2)
            if (between(c, 0, 1) < 0.62)
                paint_leaf(c, turned(p, side * between(c, 0.3, 1.6)), lightness);
    }
}

static void paint_leaves(canvas *c)
{
    prime(c, tr_mix(DARK_LEAF, LIGHT_LEAF, 0.5));
    pen stem = {SWATCH / 2.0, 0, 0};
    for (int i = 0; i < 16; i++) {
        stem = stroke(c, stem, 23, 1.3, 1.3, TWIG);
        stem.angle = between(c, -0.25, 0.25);
        paint_strand(c, turned(stem, (i % 2 ? 1 : -1) * between(c, 0.6, 1.9)), (int)between(c, 12, 26));
    }
}

/* Noise in cells of that size, which repeats both ways. */
static double cell_noise(uint64_t seed, int column, int row, double width, double height)
{
    double u = (double)column / SWATCH, v = (double)row / HEIGHT, sum = 0;
    for (int i = 0; i < 4; i++) {
        double right = i & 1, up = i >> 1;
        double weight = (right ? u : 1 - u) * (up ? v : 1 - v);
        sum += sqrt(weight) * tr_noise(seed, (column - right * SWATCH) / width, (row - up * HEIGHT) / height);
    }
    return sum;
}

static tr_vec3 spruce_bark(int column, int row)
{
    double scales = 0.6 * cell_noise(1, column, row, 9, 10) + 0.4 * cell_noise(2, column, row, 4, 3);
    return tr_scale(tr_mix((tr_vec3){0.41, 0.34, 0.29}, (tr_vec3){0.43, 0.41, 0.38}, 0.5 + 0.5 * scales),
                    0.95 + 0.35 * scales);
}

static tr_vec3 birch_bark(int column, int row)
{
    double dashes = cell_noise(3, column, row, 17, 1.7), scars = cell_noise(4, column, row, 52, 15) + 0.35 * dashes;
    double dark = tr_max(0.6 * tr_clamp((dashes - 0.55) * 5, 0, 1), tr_clamp((scars - 0.55) * 8, 0, 1));
    return tr_mix(tr_scale((tr_vec3){0.86, 0.84, 0.79}, 1 + 0.08 * scars), (tr_vec3){0.17, 0.16, 0.15}, dark);
}

/* Half as fine around the trunk, where texels are crowded. */
static void paint_bark(canvas *c, tr_vec3 (*color_at)(int column, int row))
{
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < SWATCH; column += 2)
            c->corner[row * WIDTH + column] = c->corner[row * WIDTH + column + 1] =
                texel_of(color_at(column, row), 255);
}

/* In place, to that size. */
static void halve(texel *texels, int width, int height)
{
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
            const texel *a = &texels[4 * row * width + 2 * column], *b = &a[2 * (size_t)width];
            texels[row * width + column] =
                (texel){(uint8_t)((a[0].r + a[1].r + b[0].r + b[1].r + 2) / 4),
                        (uint8_t)((a[0].g + a[1].g + b[0].g + b[1].g + 2) / 4),
                        (uint8_t)((a[0].b + a[1].b + b[0].b + b[1].b + 2) / 4),
                        (uint8_t)tr_min(THICKENING * (a[0].a + a[1].a + b[0].a + b[1].a) / 4, 255)};
        }
}

static canvas canvas_of(texel *texels, tr_tree_swatch swatch)
{
    return (canvas){&texels[(size_t)swatch * SWATCH], swatch};
}

GLuint tr_make_tree_texture(void)
{
    texel *texels = tr_alloc((size_t)WIDTH * HEIGHT, sizeof *texels);
    canvas needles = canvas_of(texels, TR_NEEDLES), leaves = canvas_of(texels, TR_LEAVES);
    canvas spruce = canvas_of(texels, TR_SPRUCE_BARK), birch = canvas_of(texels, TR_BIRCH_BARK);
    paint_needles(&needles);
    paint_leaves(&leaves);
    paint_bark(&spruce, spruce_bark);
    paint_bark(&birch, birch_bark);

    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    for (int level = 0; level < LEVELS; level++) {
        if (level)
            halve(texels, WIDTH >> level, HEIGHT >> level);
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, WIDTH >> level, HEIGHT >> level, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     texels);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, LEVELS - 1);
    free(texels);
    return texture;
}
