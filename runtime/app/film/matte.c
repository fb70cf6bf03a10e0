/* Works out alpha from two drawings of a frame. */
#include "app/film/matte.h"

#include <string.h>
#include <sys/param.h>

enum { CHANNELS = 4, ALPHA = 3, FULL = 255 };

static bool draw_over(tr_movie *movie, tr_color backing, double share, int width, int height, uint8_t *pixels,
                      tr_error *err)
{
    tr_renderer *renderer = movie->screen.renderer;
    tr_renderer_set_backing(renderer, backing);
    bool ok = tr_movie_draw_at_size(movie, share, width, height, err);
    tr_renderer_set_backing(renderer, (tr_color){0});
    if (ok)
        tr_renderer_read(renderer, pixels);
    return ok;
}

/* Over black, a pixel is its colour times its alpha. The channel that lets least through gives the alpha, so that
 * light which is only added, as by a glow, gets enough to carry it. */
static void solve(uint8_t *on_black, const uint8_t *on_white)
{
    int through = FULL;
    for (int i = 0; i < ALPHA; i++)
        through = MIN(through, MAX(on_white[i] - on_black[i], 0));
    int alpha = FULL - through;
    for (int i = 0; i < ALPHA && alpha && through; i++)
        on_black[i] = (uint8_t)((on_black[i] * FULL + alpha / 2) / alpha);
    on_black[ALPHA] = (uint8_t)alpha;
}

bool tr_draw_transparent(tr_movie *movie, double share, int width, int height, uint8_t *pixels, tr_error *err)
{
    size_t count = (size_t)width * (size_t)height;
    uint8_t *on_white = tr_alloc(count, CHANNELS);
    bool ok = draw_over(movie, (tr_color){0, 0, 0, 1}, share, width, height, pixels, err) &&
              draw_over(movie, (tr_color){1, 1, 1, 1}, share, width, height, on_white, err);
    for (size_t i = 0; ok && i < count; i++)
        solve(pixels + i * CHANNELS, on_white + i * CHANNELS);
    free(on_white);
    return ok;
}

/* Spreads colour along a row or a column, over the clear pixels that have none, as far as the encoder's filter reaches.
 */
static void bleed_along(uint8_t *first, int count, ptrdiff_t step)
{
    enum { REACH = 4 };
    const uint8_t *edge = NULL;
    for (int i = 0, distance = 0; i < count; i++) {
        uint8_t *pixel = first + i * step;
        if (pixel[0] | pixel[1] | pixel[2] | pixel[ALPHA]) {
            edge = pixel;
            distance = 0;
        } else if (edge && ++distance <= REACH) {
            memcpy(pixel, edge, ALPHA);
        }
    }
}

void tr_bleed_edges(uint8_t *pixels, int width, int height)
{
    ptrdiff_t row = (ptrdiff_t)width * CHANNELS;
    for (int y = 0; y < height; y++) {
        bleed_along(pixels + y * row, width, CHANNELS);
        bleed_along(pixels + (y + 1) * row - CHANNELS, width, -CHANNELS);
    }
    for (uint8_t *column = pixels; column < pixels + row; column += CHANNELS) {
        bleed_along(column, height, row);
        bleed_along(column + (height - 1) * row, height, -row);
    }
}
