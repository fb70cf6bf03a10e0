/* Makes and samples panoramas. */
#include "render/environment/panorama.h"

#include <string.h>

/* Far above the sun's radiance on any scale in use, and low enough that no sum overflows. */
static const float BRIGHTEST = 1e12F;

/* For a box filter: a pixel overlaps one or two of the larger cells. */
typedef struct {
    int cell;
    float share, next_share; /* of that cell and of the next */
} overlap;

static overlap overlap_of(uint32_t pixel, uint32_t pixels, int cells)
{
    double size = (double)cells / pixels, start = pixel * size;
    int cell = (int)start;
    double inside = cell + 1 < cells ? tr_min(cell + 1 - start, size) : size;
    return (overlap){cell, (float)inside, (float)(size - inside)};
}

static void add_scaled(float *into, const float *from, size_t count, float scale)
{
    for (size_t i = 0; scale > 0 && i < count; i++)
        into[i] += (from[i] < BRIGHTEST ? from[i] : BRIGHTEST) * scale;
}

tr_panorama tr_panorama_of_image(const tr_image *image, int longest_side)
{
    tr_panorama panorama = {(int)tr_min(image->width, longest_side), (int)tr_min(image->height, longest_side / 2.0)};
    size_t row_size = (size_t)panorama.width * 3;
    /* The spare row and pixel are where shares of nothing point. */
    panorama.rgb = tr_alloc(row_size * ((size_t)panorama.height + 1), sizeof(float));
    float *row = tr_alloc((size_t)image->width * 3, sizeof(float)), *narrow = tr_alloc(row_size + 3, sizeof(float));
    bool is_narrowed = (uint32_t)panorama.width < image->width;
    for (uint32_t y = 0; y < image->height; y++) {
        tr_image_linear_row(image, y, row);
        memset(narrow, 0, row_size * sizeof(float));
        for (uint32_t x = 0; is_narrowed && x < image->width; x++) {
            overlap across = overlap_of(x, image->width, panorama.width);
            add_scaled(narrow + (size_t)across.cell * 3, row + (size_t)x * 3, 3, across.share);
            add_scaled(narrow + (size_t)across.cell * 3 + 3, row + (size_t)x * 3, 3, across.next_share);
        }
        overlap down = overlap_of(y, image->height, panorama.height);
        float *into = panorama.rgb + (size_t)down.cell * row_size;
        add_scaled(into, is_narrowed ? narrow : row, row_size, down.share);
        add_scaled(into + row_size, is_narrowed ? narrow : row, row_size, down.next_share);
    }
    free(row);
    free(narrow);
    return panorama;
}

void tr_panorama_sample(const tr_panorama *panorama, float across, float down, float rgb[3])
{
    int width = panorama->width, height = panorama->height;
    /* Counted from one pixel further left and up, so that truncating rounds down. */
    float x = across * (float)width + 0.5F, y = down * (float)height + 0.5F;
    int column = (int)x, row = (int)y;
    float to_right = x - (float)column, to_lower = y - (float)row;
    size_t left = (size_t)(column ? column - 1 : width - 1) * 3, right = (size_t)(column < width ? column : 0) * 3;
    const float *upper = panorama->rgb + (size_t)(row ? row - 1 : 0) * (size_t)width * 3;
    const float *lower = panorama->rgb + (size_t)(row < height ? row : height - 1) * (size_t)width * 3;
    for (size_t i = 0; i < 3; i++)
        rgb[i] = (upper[left + i] * (1 - to_right) + upper[right + i] * to_right) * (1 - to_lower) +
                 (lower[left + i] * (1 - to_right) + lower[right + i] * to_right) * to_lower;
}

tr_vec3 tr_panorama_direction(double across, double down)
{
    double bearing = 2 * TR_PI * (across - 0.5), level = sin(TR_PI * down);
    return (tr_vec3){level * cos(bearing), cos(TR_PI * down), level * sin(bearing)};
}

void tr_panorama_face_north(tr_panorama *panorama)
{
    size_t row_size = (size_t)panorama->width * 3, quarter = (size_t)(panorama->width + 2) / 4 * 3;
    float *start = tr_alloc(quarter + 1, sizeof(float));
    for (float *row = panorama->rgb; row < panorama->rgb + row_size * (size_t)panorama->height; row += row_size) {
        memcpy(start, row, quarter * sizeof(float));
        memmove(row, row + quarter, (row_size - quarter) * sizeof(float));
        memcpy(row + row_size - quarter, start, quarter * sizeof(float));
    }
    free(start);
}
