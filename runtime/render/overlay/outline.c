#include "render/overlay/outline.h"

/* In ems. */
static const double WIDTH = 0.05;

/* Distances are counted in these parts of a pixel. */
enum { STRAIGHT = 64, DIAGONAL = 90, FAR = 60000 };

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Carries distances down the picture and to the right, or with `step` -1 up and to the left. */
static void sweep(uint16_t *distances, ptrdiff_t width, ptrdiff_t height, ptrdiff_t step)
{
    for (ptrdiff_t y = 1; y < height; y++) {
        uint16_t *at = distances + (step > 0 ? y * width + 1 : (height - y) * width - 2);
        for (ptrdiff_t x = 1; x < width - 1; x++, at += step) {
            const uint16_t *across = at - step * width;
            *at = (uint16_t)least(least(*at, least(across[-1], across[1]) + DIAGONAL),
                                  least(across[0], at[-step]) + STRAIGHT);
        }
    }
}

void tr_outline_canvas(const tr_canvas *canvas, tr_color color)
{
    size_t count = (size_t)canvas->width * (size_t)canvas->height;
    uint16_t *distances = tr_alloc(count, sizeof *distances);
    /* The less of a pixel the ink covers, the further off its edge is. */
    for (size_t i = 0; i < count; i++)
        distances[i] = canvas->pixels[i * 4 + 3] ? (uint16_t)((255 - canvas->pixels[i * 4 + 3]) * STRAIGHT / 255) : FAR;
    sweep(distances, canvas->width, canvas->height, 1);
    sweep(distances, canvas->width, canvas->height, -1);

    double gone = (WIDTH * canvas->em + 1.25) * STRAIGHT;
    const double parts[4] = {color.r, color.g, color.b, 1};
    for (size_t i = 0; i < count; i++) {
        if (distances[i] >= gone)
            continue;
        uint8_t *pixel = canvas->pixels + i * 4;
        double strength = color.a * tr_min((gone - distances[i]) / (1.5 * STRAIGHT), 1) * (255 - pixel[3]);
        for (int k = 0; k < 4; k++)
            pixel[k] = (uint8_t)(pixel[k] + (int)(parts[k] * strength));
    }
    free(distances);
}
