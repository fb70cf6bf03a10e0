/* Converts between cube faces, crosses and equirectangular panoramas. */
#include "land/skybox.h"

/* Where a face looks, which ways are right and down in it, and its place in a cross that lies on its side. */
typedef struct {
    tr_vec3 ahead, right, down;
    int column, row;
} face_layout;

static const face_layout LAYOUTS[TR_FACE_COUNT] = {
    [TR_EAST_FACE] = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}, 2, 1},
    [TR_WEST_FACE] = {{-1, 0, 0}, {0, 0, -1}, {0, -1, 0}, 0, 1},
    [TR_UP_FACE] = {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}, 1, 0},
    [TR_DOWN_FACE] = {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}, 1, 2},
    [TR_NORTH_FACE] = {{0, 0, -1}, {1, 0, 0}, {0, -1, 0}, 1, 1},
    [TR_SOUTH_FACE] = {{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, 3, 1},
};
static const face_layout HANGING_SOUTH = {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, 1, 3};

typedef struct {
    const tr_image *image;
    size_t left, top, width, height;
} part;

static uint8_t *pixel_at(const tr_image *image, size_t x, size_t y)
{
    return image->pixels + 4 * (y * image->width + x);
}

/* Blends four pixels, none from outside the part. `u` and `v` run from 0 to 1. */
static void sample(const part *from, double u, double v, uint8_t out[4])
{
    double x = tr_clamp(u * (double)from->width - 0.5, 0, (double)from->width - 1);
    double y = tr_clamp(v * (double)from->height - 0.5, 0, (double)from->height - 1);
    size_t column = (size_t)x, row = (size_t)y;
    double across = x - (double)column, down = y - (double)row;
    const uint8_t *above = pixel_at(from->image, from->left + column, from->top + row);
    const uint8_t *below = down > 0 ? above + (size_t)4 * from->image->width : above;
    int next = across > 0 ? 4 : 0;
    for (int i = 0; i < 3; i++) {
        double upper = above[i] + (above[i + next] - above[i]) * across;
        double lower = below[i] + (below[i + next] - below[i]) * across;
        out[i] = (uint8_t)lrint(upper + (lower - upper) * down);
    }
    out[3] = 255;
}

tr_image *tr_skybox_cross(tr_image *const faces[TR_FACE_COUNT])
{
    uint32_t side = 1;
    for (int i = 0; i < TR_FACE_COUNT; i++)
        side = (uint32_t)tr_min(tr_max(side, tr_max(faces[i]->width, faces[i]->height)), TR_MAX_FACE_SIDE);
    tr_image *cross = tr_image_create(4 * side, 3 * side);
    for (int i = 0; i < TR_FACE_COUNT; i++) {
        part whole = {faces[i], 0, 0, faces[i]->width, faces[i]->height};
        size_t left = (size_t)LAYOUTS[i].column * side, top = (size_t)LAYOUTS[i].row * side;
        for (uint32_t y = 0; y < side; y++)
            for (uint32_t x = 0; x < side; x++)
                sample(&whole, (x + 0.5) / side, (y + 0.5) / side, pixel_at(cross, left + x, top + y));
    }
    return cross;
}

static tr_face face_toward(tr_vec3 direction)
{
    tr_vec3 size = tr_abs(direction);
    if (size.y >= size.x && size.y >= size.z)
        return direction.y > 0 ? TR_UP_FACE : TR_DOWN_FACE;
    if (size.x >= size.z)
        return direction.x > 0 ? TR_EAST_FACE : TR_WEST_FACE;
    return direction.z > 0 ? TR_SOUTH_FACE : TR_NORTH_FACE;
}

static void sample_cross(const tr_image *cross, size_t side, tr_vec3 direction, uint8_t out[4])
{
    tr_face face = face_toward(direction);
    const face_layout *layout = face == TR_SOUTH_FACE && cross->height > cross->width ? &HANGING_SOUTH : &LAYOUTS[face];
    part square = {cross, (size_t)layout->column * side, (size_t)layout->row * side, side, side};
    double scale = 0.5 / tr_dot(direction, layout->ahead);
    sample(&square, 0.5 + scale * tr_dot(direction, layout->right), 0.5 + scale * tr_dot(direction, layout->down), out);
}

/* Level, for a place from 0 to 1 across a panorama. */
static tr_vec3 bearing_at(double across)
{
    return (tr_vec3){-sin(2 * TR_PI * across), 0, cos(2 * TR_PI * across)};
}

tr_image *tr_skybox_panorama(tr_image *picture)
{
    if (picture->width * 3 != picture->height * 4 && picture->width * 4 != picture->height * 3)
        return tr_image_retain(picture);
    uint32_t side = (picture->width + picture->height) / 7, height = 2 * (uint32_t)tr_clamp(side, 32, TR_MAX_FACE_SIDE);
    tr_image *panorama = tr_image_create(2 * height, height);
    tr_vec3 *bearings = tr_alloc(panorama->width, sizeof *bearings);
    for (uint32_t x = 0; x < panorama->width; x++)
        bearings[x] = bearing_at((x + 0.5) / panorama->width);
    for (uint32_t y = 0; y < height; y++) {
        double rise = 1 / tan(TR_PI * (y + 0.5) / height);
        for (uint32_t x = 0; x < panorama->width; x++)
            sample_cross(picture, side, (tr_vec3){bearings[x].x, rise, bearings[x].z}, pixel_at(panorama, x, y));
    }
    free(bearings);
    return panorama;
}

enum { BEARINGS = 96 };

static tr_vec3 color_at(const tr_image *panorama, int bearing, double degrees_up)
{
    uint8_t pixel[4];
    sample(&(part){panorama, 0, 0, panorama->width, panorama->height}, (bearing + 0.5) / BEARINGS,
           0.5 - degrees_up / 180, pixel);
    return (tr_vec3){pow(pixel[0] / 255.0, 2.2), pow(pixel[1] / 255.0, 2.2), pow(pixel[2] / 255.0, 2.2)};
}

/* The mean of a ring, weighted towards one side; or with no `side`, evenly. */
static tr_vec3 ring_color(const tr_image *panorama, double degrees_up, tr_vec3 side)
{
    tr_vec3 sum = TR_ZERO;
    double total = 0;
    for (int i = 0; i < BEARINGS; i++) {
        double weight = pow(1 + tr_dot(side, bearing_at((i + 0.5) / BEARINGS)), 3);
        sum = tr_add_scaled(sum, color_at(panorama, i, degrees_up), weight);
        total += weight;
    }
    return tr_scale(sum, 1 / total);
}

tr_skybox_colors tr_panorama_colors(const tr_image *panorama)
{
    static const double HORIZON = 2, LOW = 16, HIGH = 60;
    tr_skybox_colors found = {0};
    for (int i = 0; i < BEARINGS; i++)
        found.sunward = tr_add_scaled(found.sunward, bearing_at((i + 0.5) / BEARINGS),
                                      tr_dot(color_at(panorama, i, HORIZON), TR_ONES));
    tr_normalize(&found.sunward);
    tr_vec3 away = tr_scale(found.sunward, -1), *colors = found.colors;
    colors[TR_ZENITH] = ring_color(panorama, HIGH, TR_ZERO);
    colors[TR_LOW_SKY] = ring_color(panorama, LOW, away);
    colors[TR_SUNWARD_LOW_SKY] = ring_color(panorama, LOW, found.sunward);
    colors[TR_HORIZON] = ring_color(panorama, HORIZON, away);
    colors[TR_SUNWARD_HORIZON] = ring_color(panorama, HORIZON, found.sunward);
    colors[TR_LIT_CLOUD] = ring_color(panorama, HORIZON, TR_ZERO);
    tr_vec3 mean = tr_mix(colors[TR_ZENITH], ring_color(panorama, LOW, TR_ZERO), 0.6);
    colors[TR_FILL_LIGHT] = tr_add_scaled(tr_scale(mean, 0.4), TR_ONES, 0.03 + 0.13 * tr_dot(mean, TR_ONES));
    return found;
}
