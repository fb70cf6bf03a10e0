/* Mipmaps of pictures with clear parts: colours weighted by alpha and bled into the clear texels, so that no fringe
 * shows, and for cut-outs Yuksel's alpha distribution, so that thin parts do not vanish with distance. */
#include "render/mesh/mipmaps.h"

#include "asset/color.h"
#include "base/vector.h"
#include "render/gpu/gl.h"

/* A smaller level of a cut-out could not say what share of it is covered. */
enum { FEWEST_CUT_OUT_TEXELS = 64 };
enum { ALPHA = 3, LINEAR_STEPS = 4095 };

typedef struct {
    tr_image_use use;
    uint32_t largest_side;
    uint16_t to_linear[256];
    uint8_t from_linear[LINEAR_STEPS + 1];
    uint8_t cover[256]; /* how much of a texel of the full picture shows, for each alpha */
} filter;

static void prepare_filter(filter *f)
{
    for (int i = 0; i < 256; i++) {
        float linear[4] = {(float)i / 255};
        if (f->use.srgb)
            tr_color_to_linear((tr_color){i / 255.0}, linear);
        f->to_linear[i] = (uint16_t)lroundf(linear[0] * LINEAR_STEPS);
        f->cover[i] = f->use.alpha_mode != TR_CUT_OUT ? (uint8_t)i : (float)i >= f->use.cutoff * 255 ? 255 : 0;
    }
    for (int step = 0, nearest = 0; step <= LINEAR_STEPS; step++) {
        while (nearest < 255 && 2 * step > f->to_linear[nearest] + f->to_linear[nearest + 1])
            nearest++;
        f->from_linear[step] = (uint8_t)nearest;
    }
}

static uint8_t *texel(const tr_image *image, uint32_t x, uint32_t y)
{
    return image->pixels + ((size_t)y * image->width + x) * 4;
}

/* Colours in linear light, each times its weight. */
typedef struct {
    uint32_t sum[3], weight;
} mixture;

static void mix_in(mixture *m, const filter *f, const uint8_t *color, uint32_t weight)
{
    for (int i = 0; i < 3; i++)
        m->sum[i] += f->to_linear[color[i]] * weight;
    m->weight += weight;
}

static void pour(const mixture *m, const filter *f, uint8_t *color)
{
    for (int i = 0; i < 3 && m->weight; i++)
        color[i] = f->from_linear[(m->sum[i] + m->weight / 2) / m->weight];
}

/* A box filter. The last row and column take in the odd ones. */
static tr_image *halved(const tr_image *image, const filter *f, bool is_full_size)
{
    tr_image *half = tr_image_create((uint32_t)tr_max(image->width >> 1, 1), (uint32_t)tr_max(image->height >> 1, 1));
    for (uint32_t y = 0; y < half->height; y++)
        for (uint32_t x = 0; x < half->width; x++) {
            uint32_t right = x + 1 < half->width ? 2 * x + 2 : image->width, alpha = 0, count = 0;
            uint32_t bottom = y + 1 < half->height ? 2 * y + 2 : image->height;
            mixture m = {0};
            for (uint32_t v = 2 * y; v < bottom; v++)
                for (uint32_t u = 2 * x; u < right; u++, count++) {
                    const uint8_t *in = texel(image, u, v);
                    uint32_t cover = is_full_size ? f->cover[in[ALPHA]] : in[ALPHA];
                    mix_in(&m, f, in, f->use.alpha_mode == TR_OPAQUE ? 1 : cover);
                    alpha += cover;
                }
            pour(&m, f, texel(half, x, y));
            texel(half, x, y)[ALPHA] = (uint8_t)(count ? (alpha + count / 2) / count : 0);
        }
    return half;
}

/* Gives each clear texel the colour of its neighbours that show, or else that of the next smaller level. */
static void bleed_colors(tr_image *image, const tr_image *smaller, const filter *f)
{
    uint32_t width = image->width, height = image->height;
    for (uint32_t y = 0; y < height; y++) {
        const uint32_t rows[] = {y ? y - 1 : height - 1, y, y + 1 < height ? y + 1 : 0};
        for (uint32_t x = 0; x < width; x++) {
            if (texel(image, x, y)[ALPHA])
                continue;
            const uint32_t columns[] = {x ? x - 1 : width - 1, x, x + 1 < width ? x + 1 : 0};
            mixture m = {0};
            for (int i = 0; i < 9; i++) {
                const uint8_t *beside = texel(image, columns[i % 3], rows[i / 3]);
                if (beside[ALPHA])
                    mix_in(&m, f, beside, beside[ALPHA]);
            }
            if (!m.weight && smaller) {
                uint32_t u = x / 2 - (x / 2 == smaller->width), v = y / 2 - (y / 2 == smaller->height);
                mix_in(&m, f, texel(smaller, u, v), 1);
            }
            pour(&m, f, texel(image, x, y));
        }
    }
}

/* Floyd and Steinberg's error diffusion, which leaves each texel wholly there or not. */
static void diffuse_alpha(tr_image *image)
{
    size_t stride = (size_t)image->width + 2;
    int *errors = tr_alloc(2 * stride, sizeof *errors);
    for (uint32_t y = 0; y < image->height; y++) {
        int *here = errors + y % 2 * stride + 1, *below = errors + (y + 1) % 2 * stride + 1;
        for (int x = 0, last = (int)image->width - 1; x <= last; x++) {
            uint8_t *alpha = texel(image, (uint32_t)x, y) + ALPHA;
            int wanted = *alpha * 16 + here[x];
            *alpha = *alpha == 255 || (*alpha && wanted >= 128 * 16) ? 255 : 0;
            int error = wanted - *alpha * 16;
            here[x] = 0;
            *(x < last ? &here[x + 1] : &below[x]) += error * 7 / 16;
            below[x - (x > 0)] += error * 3 / 16;
            below[x] += error * 5 / 16;
            below[x + (x < last)] += error / 16;
        }
    }
    free(errors);
}

/* The filtered alpha, from 0 to 1, that this share of the picture lies above. Filtering rounds off lone texels, so it
 * is less than a half where those are many. */
static double threshold_for(const tr_image *image, double share)
{
    enum { SIDE = 4, SAMPLES = SIDE * SIDE };
    /* Between four texels there are only sixteen patterns. */
    double cells[16] = {0};
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t x = 0; x < image->width; x++) {
            uint32_t right = (x + 1) % image->width, down = (y + 1) % image->height;
            cells[(texel(image, x, y)[ALPHA] & 1) | (texel(image, right, y)[ALPHA] & 2) |
                  (texel(image, x, down)[ALPHA] & 4) | (texel(image, right, down)[ALPHA] & 8)]++;
        }
    double best = 0.5, least = INFINITY;
    for (int step = 0; step <= 10; step++) {
        double threshold = 0.5 + (step % 2 ? -0.04 : 0.04) * ((step + 1) >> 1), covered = 0;
        for (int cell = 0; cell < 16; cell++)
            for (int i = 0; i < SAMPLES; i++) {
                int column = i % SIDE, row = i / SIDE;
                double u = (column + 0.5) / SIDE, v = (row + 0.5) / SIDE;
                double alpha = ((cell & 1) * (1 - u) + (cell >> 1 & 1) * u) * (1 - v) +
                               ((cell >> 2 & 1) * (1 - u) + (cell >> 3 & 1) * u) * v;
                covered += alpha >= threshold ? cells[cell] : 0;
            }
        double miss = fabs(covered / SAMPLES / image->width / image->height - share);
        if (miss < least) {
            least = miss;
            best = threshold;
        }
    }
    return best;
}

/* Turns each texel's coverage into alphas that cover as much once they are filtered and cut off. */
static void distribute_alpha(tr_image *image, double cutoff)
{
    const uint8_t *end = image->pixels + tr_image_size(image);
    double total = 0;
    for (const uint8_t *alpha = image->pixels + ALPHA; alpha < end; alpha += 4)
        total += *alpha;
    diffuse_alpha(image);
    double threshold = threshold_for(image, total / 255 / image->width / image->height);
    double span = tr_min(cutoff / threshold, (1 - cutoff) / (1 - threshold));
    uint8_t absent = (uint8_t)tr_clamp(255 * (cutoff - span * threshold), 0, ceil(255 * cutoff) - 1);
    uint8_t present = (uint8_t)ceil(255 * tr_min(cutoff + span * (1 - threshold), 1));
    for (uint8_t *alpha = image->pixels + ALPHA; alpha < end; alpha += 4)
        *alpha = *alpha ? present : absent;
}

static void upload_level(const tr_image *image, const filter *f, int level)
{
    glTexImage2D(GL_TEXTURE_2D, level, f->use.srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, (GLsizei)image->width,
                 (GLsizei)image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
}

static bool fits(const tr_image *image, const filter *f)
{
    return image->width <= f->largest_side && image->height <= f->largest_side;
}

static void upload_opaque(const tr_image *image, const filter *f)
{
    if (fits(image, f)) {
        upload_level(image, f, 0);
        glGenerateMipmap(GL_TEXTURE_2D);
        return;
    }
    tr_image *half = halved(image, f, false);
    upload_opaque(half, f);
    tr_image_release(half);
}

/* Uploads the image, which it changes, and all the levels after it. */
static void upload_from(tr_image *image, const filter *f, int level, bool is_full_size)
{
    bool is_cut_out = f->use.alpha_mode == TR_CUT_OUT;
    size_t texels = (size_t)image->width * image->height;
    tr_image *half = NULL;
    if (texels >= (is_cut_out ? 4 * FEWEST_CUT_OUT_TEXELS : 2)) {
        half = halved(image, f, is_full_size);
        upload_from(half, f, level + fits(image, f), false);
    } else {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, level);
    }
    if (fits(image, f)) {
        bleed_colors(image, half, f);
        if (is_cut_out && !is_full_size)
            distribute_alpha(image, f->use.cutoff);
        upload_level(image, f, level);
    }
    tr_image_release(half);
}

void tr_upload_image(const tr_image *image, tr_image_use use)
{
    /* Past these cut-offs, all of it shows or none. */
    if (use.alpha_mode == TR_CUT_OUT && !(use.cutoff > 0 && use.cutoff <= 1))
        use.alpha_mode = TR_OPAQUE;
    if (use.alpha_mode != TR_OPAQUE && tr_image_alpha_mode(image) == TR_OPAQUE)
        use.alpha_mode = TR_OPAQUE;
    filter f = {use, (uint32_t)tr_gl_largest_texture()};
    prepare_filter(&f);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (use.alpha_mode == TR_OPAQUE) {
        upload_opaque(image, &f);
        return;
    }
    tr_image copy = {image->width, image->height, tr_copy(image->pixels, tr_image_size(image))};
    upload_from(&copy, &f, 0, true);
    free(copy.pixels);
}
