/* Integrates each lobe over the whole sphere, as Barnes and Hut sum forces: finely near its axis, and in ever larger
 * patches away from it. No light is missed or counted twice, so a small sun leaves none of the speckles of sampling. */
#include "render/environment/prefilter.h"

/* The top level has 8 by 4 patches, and the leaves 512 by 256. */
enum { TOP_COLUMNS = 8, DEPTH = 7 };

/* Texels are filtered in square tiles, which share one walk of the tree. */
enum { TILE = 4 };

/* A patch is taken whole if its height is at most this share of the angle over which the lobe changes there. */
static const float OPENING = 0.45F;

/* The most that the texture holds. */
static const float BRIGHTEST = 65000;

typedef float lanes __attribute__((vector_size(TILE * sizeof(float))));
typedef int32_t lane_masks __attribute__((vector_size(TILE * sizeof(float))));

typedef struct {
    float direction[3]; /* to the centroid of its light, so that a sun keeps its place in a large patch */
    float solid_angle;
    float light[3]; /* radiance times solid angle */
    float brightness;
} patch;

struct tr_light_tree {
    patch *levels[DEPTH];
};

/* A tile's texels, in rows, and their sums so far. */
typedef struct {
    lanes x[TILE], y[TILE], z[TILE];
    lanes red[TILE], green[TILE], blue[TILE], weight[TILE];
    float centre[3];
    float alpha_squared;
    float open_above[DEPTH]; /* the cosine from the centre above which a patch of that level is split */
} tile;

static void find_leaf(const tr_panorama *panorama, int x, int y, int columns, float rgb[3])
{
    int rows = columns / 2;
    int steps_x = (panorama->width + columns - 1) / columns, steps_y = (panorama->height + rows - 1) / rows;
    float share = 1 / (float)(steps_x * steps_y), sample[3];
    for (int j = 0; j < steps_y; j++)
        for (int i = 0; i < steps_x; i++) {
            tr_panorama_sample(panorama, ((float)(x * steps_x + i) + 0.5F) / (float)(columns * steps_x),
                               ((float)(y * steps_y + j) + 0.5F) / (float)(rows * steps_y), sample);
            for (int k = 0; k < 3; k++)
                rgb[k] += sample[k] * share;
        }
}

static void fill_leaves(patch *leaf, const tr_panorama *panorama, int columns)
{
    int rows = columns / 2;
    tr_vec3 *bearings = tr_alloc((size_t)columns, sizeof *bearings);
    for (int x = 0; x < columns; x++)
        bearings[x] = tr_panorama_direction((x + 0.5) / columns, 0.5);
    for (int y = 0; y < rows; y++) {
        tr_vec3 rise = tr_panorama_direction(0.5, (y + 0.5) / rows);
        for (int x = 0; x < columns; x++, leaf++) {
            *leaf = (patch){{(float)(bearings[x].x * rise.x), (float)rise.y, (float)(bearings[x].z * rise.x)},
                            (float)(rise.x * 2 * TR_PI * TR_PI / (columns * rows))};
            find_leaf(panorama, x, y, columns, leaf->light);
            for (int k = 0; k < 3; k++)
                leaf->light[k] *= leaf->solid_angle;
            /* The trace lets a black patch have a centroid too. */
            leaf->brightness = leaf->light[0] + leaf->light[1] + leaf->light[2] + 1e-9F * leaf->solid_angle;
        }
    }
    free(bearings);
}

static patch merged(const patch *first, int columns)
{
    const patch *parts[] = {first, first + 1, first + columns, first + columns + 1};
    patch sum = {0};
    double way[3] = {0};
    for (size_t i = 0; i < TR_COUNT(parts); i++) {
        sum.solid_angle += parts[i]->solid_angle;
        sum.brightness += parts[i]->brightness;
        for (int k = 0; k < 3; k++) {
            sum.light[k] += parts[i]->light[k];
            way[k] += (double)parts[i]->direction[k] * parts[i]->brightness;
        }
    }
    double length = sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
    for (int k = 0; k < 3; k++)
        sum.direction[k] = (float)(way[k] / length);
    return sum;
}

tr_light_tree *tr_light_tree_create(const tr_panorama *panorama)
{
    tr_light_tree *tree = TR_NEW(tr_light_tree);
    for (int level = DEPTH - 1; level >= 0; level--) {
        size_t columns = (size_t)TOP_COLUMNS << level;
        patch *patches = tree->levels[level] = tr_alloc(columns * columns / 2, sizeof *patches);
        if (level == DEPTH - 1)
            fill_leaves(patches, panorama, (int)columns);
        for (size_t i = 0; level < DEPTH - 1 && i < columns * columns / 2; i++)
            patches[i] =
                merged(tree->levels[level + 1] + i / columns * 4 * columns + i % columns * 2, 2 * (int)columns);
    }
    return tree;
}

void tr_light_tree_destroy(tr_light_tree *tree)
{
    for (int level = 0; level < DEPTH; level++)
        free(tree->levels[level]);
    free(tree);
}

tr_vec3 tr_octahedral_direction(int x, int y, int side)
{
    double u = 2.0 * x / (side - 1) - 1, v = 2.0 * y / (side - 1) - 1, up = 1 - fabs(u) - fabs(v);
    double fold = up < 0 ? -up : 0;
    u -= copysign(fold, u);
    v -= copysign(fold, v);
    double scale = 1 / sqrt(u * u + up * up + v * v);
    return (tr_vec3){u * scale, up * scale, v * scale};
}

static void store(float *map, int x, int y, int side, const float rgb[3])
{
    float *texel = map + ((size_t)y * (size_t)side + (size_t)x) * 3;
    for (int k = 0; k < 3; k++)
        texel[k] = rgb[k] < BRIGHTEST ? rgb[k] : BRIGHTEST;
}

float *tr_prefilter_mirror(const tr_panorama *panorama, int side)
{
    float *map = tr_alloc((size_t)side * (size_t)side, 3 * sizeof(float));
    /* The four quarters mirror each other, and so share their trigonometry. */
    for (int y = side / 2; y < side; y++)
        for (int x = side / 2; x < side; x++) {
            tr_vec3 way = tr_octahedral_direction(x, y, side);
            float turn = atan2f(fabsf((float)way.z), fabsf((float)way.x)) / (float)(2 * TR_PI);
            float down = acosf((float)way.y) / (float)TR_PI, rgb[3];
            const float across[] = {0.5F + turn, 1 - turn, 0.5F - turn, turn};
            for (int i = 0; i < 4; i++) {
                tr_panorama_sample(panorama, across[i], down, rgb);
                store(map, i & 1 ? side - 1 - x : x, i & 2 ? side - 1 - y : y, side, rgb);
            }
        }
    return map;
}

/* The weight is GGX's distribution at the half vector, times the cosine. */
static void add_patch(tile *t, const patch *p)
{
    float slope = (t->alpha_squared - 1) / 2;
    for (int row = 0; row < TILE; row++) {
        lanes cosine = t->x[row] * p->direction[0] + t->y[row] * p->direction[1] + t->z[row] * p->direction[2];
        cosine = (lanes)((lane_masks)cosine & (cosine > 0));
        lanes root = (cosine - 1) * slope + t->alpha_squared, weight = cosine / (root * root);
        t->red[row] += weight * p->light[0];
        t->green[row] += weight * p->light[1];
        t->blue[row] += weight * p->light[2];
        t->weight[row] += weight * p->solid_angle;
    }
}

static void gather(const tr_light_tree *tree, tile *t, int level, int x, int y)
{
    const patch *p = &tree->levels[level][y * (TOP_COLUMNS << level) + x];
    float cosine = t->centre[0] * p->direction[0] + t->centre[1] * p->direction[1] + t->centre[2] * p->direction[2];
    if (cosine <= t->open_above[level])
        add_patch(t, p);
    else
        for (int i = 0; i < 4; i++)
            gather(tree, t, level + 1, 2 * x + (i & 1), 2 * y + i / 2);
}

static void set_openings(tile *t, double alpha, int side)
{
    static const double WIDEST_LOBE = 0.25, TILE_RADIUS = 9; /* in radians, the second for a map of one texel */
    for (int level = 0; level < DEPTH; level++) {
        double reach = 2 * TR_PI / (TOP_COLUMNS << level) / OPENING;
        bool is_fine = level == DEPTH - 1 || reach <= tr_min(2 * alpha, WIDEST_LOBE);
        t->open_above[level] = is_fine ? 2 : (float)cos(tr_min(reach + TILE_RADIUS / side, TR_PI));
    }
}

static void filter_tile(const tr_light_tree *tree, tile t, float *map, int left, int top, int side)
{
    tr_vec3 centre = TR_ZERO;
    for (int row = 0; row < TILE; row++)
        for (int i = 0; i < TILE; i++) {
            tr_vec3 way =
                tr_octahedral_direction(left + i < side ? left + i : left, top + row < side ? top + row : top, side);
            t.x[row][i] = (float)way.x;
            t.y[row][i] = (float)way.y;
            t.z[row][i] = (float)way.z;
            centre = tr_add(centre, way);
        }
    tr_normalize(&centre);
    tr_to_floats(centre, t.centre);
    for (int i = 0; i < TOP_COLUMNS * TOP_COLUMNS / 2; i++)
        gather(tree, &t, 0, i % TOP_COLUMNS, i / TOP_COLUMNS);
    for (int row = 0; row < TILE && top + row < side; row++) {
        lanes red = t.red[row] / t.weight[row], green = t.green[row] / t.weight[row];
        lanes blue = t.blue[row] / t.weight[row];
        for (int i = 0; i < TILE && left + i < side; i++)
            store(map, left + i, top + row, side, (float[]){red[i], green[i], blue[i]});
    }
}

float *tr_prefilter_rough(const tr_light_tree *tree, double roughness, int side)
{
    float *map = tr_alloc((size_t)side * (size_t)side, 3 * sizeof(float));
    double alpha = roughness * roughness;
    tile empty = {.alpha_squared = (float)(alpha * alpha)};
    set_openings(&empty, alpha, side);
    for (int top = 0; top < side; top += TILE)
        for (int left = 0; left < side; left += TILE)
            filter_tile(tree, empty, map, left, top, side);
    return map;
}
