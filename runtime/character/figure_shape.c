/* The generated figure's meshes: a table of ellipsoids, tessellated at several levels of detail. */
#include "character/figure.h"

#include "scene/components/body.h"

typedef enum { SKIN, HAIR, TOP, LEGS, SHOES, TRIM, SLEEVE, SOCK, CHEEK, DARK, WHITE, PAINTS } paint;

enum {
    ALL = 0,
    CROP = 1 << 0,
    FRINGE = 1 << 1,
    BOB = 1 << 2,
    BUN = 1 << 3,
    CURLS = 1 << 4,
    BUNCHES = 1 << 5,
    TAIL = 1 << 6,
    QUIFF = 1 << 7,
    CAP = 1 << 8,
    BEANIE = 1 << 9,
    SUN_HAT = 1 << 10,
    HEADPHONES = 1 << 11,
    BEARD = 1 << 12,
    GLASSES = 1 << 13,
    SCARF = 1 << 14,
    SKIRT = 1 << 15,
    PACK = 1 << 16,
    BUTTONS = 1 << 17,
    BOW_TIE = 1 << 18,
    STRIPE = 1 << 19,
    BARE_ARMS = 1 << 20,
    BARE_SHINS = 1 << 21,
};

typedef struct {
    uint32_t colors[TRIM + 1];
    unsigned features;
} outfit;

/* An ellipsoid that is drawn out upwards into a capsule by `length`, and then turned. */
typedef struct {
    tr_figure_segment segment;
    unsigned feature;
    paint paint;
    tr_vec3 centre, radii;
    double length, taper; /* `taper` narrows its top, and widens its foot as much */
    tr_angles turn;
    bool paired; /* with its mirror image */
} ellipsoid;

// clang-format off
static const outfit OUTFITS[TR_LOOK_COUNT] = {
    /* skin      hair      top       legs      shoes     trim */
    {{0xf2c29b, 0x6b4226, 0xe8553f, 0x34507a, 0xf4f1ea, 0xffe9c7}, CROP | QUIFF | STRIPE | BARE_ARMS},
    {{0x9a6240, 0x241a17, 0xffc53d, 0x2a8f8a, 0xe8553f, 0xe8553f}, CROP | CURLS | BUTTONS},
    {{0xf7d3b5, 0x2a2330, 0x39b5a8, 0xf4f1ea, 0x3b3547, 0xffd166}, CROP | FRINGE | BOB | SKIRT | BUTTONS | BARE_ARMS},
    {{0xd9a06f, 0x33241c, 0x4a86e0, 0xd9c49a, 0xf4f1ea, 0xe8453c}, CROP | CAP | PACK | BARE_ARMS | BARE_SHINS},
    {{0xfad6bd, 0xd9692b, 0x62b04f, 0x5a4636, 0x8a5230, 0xfff1c9}, CROP | FRINGE | BUNCHES | SCARF},
    {{0x7d4c31, 0x1f1715, 0xf4f1ea, 0x6f56b8, 0x3b3547, 0xe0457b}, CROP | GLASSES | BOW_TIE | BUTTONS},
    {{0xc98a5b, 0x2b1c18, 0xf27ba5, 0x4a3a6b, 0xffd166, 0xffd166}, CROP | FRINGE | BUN | SKIRT | STRIPE},
    {{0xf0be9c, 0xa8552b, 0x2f4a6d, 0x8c97a3, 0x8a5230, 0xf5a623}, CROP | BEANIE | BEARD | STRIPE},
    {{0xf5cfa8, 0xf0c75a, 0x9b6fe0, 0x2f3a56, 0xf4f1ea, 0x4fe0d0}, CROP | FRINGE | TAIL | HEADPHONES | BARE_ARMS},
    {{0xb87848, 0x30201a, 0xff8c3a, 0x5c7a45, 0x6b4226, 0xf3dc9c}, CROP | BOB | SUN_HAT | PACK | BARE_SHINS},
    {{0xeec4a6, 0xe3e3e8, 0xa8324a, 0x4b4f5c, 0x3b2c24, 0xf4e3b5}, CROP | FRINGE | BUN | GLASSES | SCARF},
    {{0xe3b183, 0x3f7fe0, 0x30323d, 0xc9ced6, 0xb6e83c, 0xb6e83c}, CROP | QUIFF | HEADPHONES | STRIPE},
};

static const ellipsoid ELLIPSOIDS[] = {
    {TR_TRUNK, ALL, LEGS, {0, 0.04, 0}, {0.178, 0.12, 0.132}},
    {TR_TRUNK, ALL, TOP, {0, 0.285, 0}, {0.185, 0.11, 0.142}, 0.28, 0.07},
    {TR_TRUNK, ALL, SKIN, {0, 0.54, 0}, {0.06, 0.06, 0.06}},
    {TR_TRUNK, STRIPE, TRIM, {0, 0.31, 0}, {0.189, 0.012, 0.147}, 0.06, 0.015},
    {TR_TRUNK, SKIRT, TOP, {0, 0.02, 0}, {0.235, 0.025, 0.195}, 0.24, 0.2},
    {TR_TRUNK, BUTTONS, TRIM, {0, 0.35, 0.135}, {0.018, 0.018, 0.012}},
    {TR_TRUNK, BUTTONS, TRIM, {0, 0.25, 0.142}, {0.018, 0.018, 0.012}},
    {TR_TRUNK, SCARF, TRIM, {0, 0.515, 0.005}, {0.15, 0.055, 0.14}},
    {TR_TRUNK, SCARF, TRIM, {0.06, 0.39, 0.13}, {0.042, 0.02, 0.022}, 0.18, 0.1, {0, -5, 6}},
    {TR_TRUNK, BOW_TIE, TRIM, {0.04, 0.46, 0.118}, {0.024, 0.014, 0.018}, 0.05, 0.5, {0, 0, 90}, true},
    {TR_TRUNK, PACK, TRIM, {0, 0.3, -0.18}, {0.14, 0.08, 0.09}, 0.17, 0.08},
    {TR_TRUNK, PACK, TRIM, {0.095, 0.39, 0}, {0.028, 0.14, 0.142}, 0, 0, {0}, true},

    {TR_HEAD, ALL, SKIN, {0, 0.215, 0}, {0.235, 0.215, 0.215}},
    {TR_HEAD, ALL, SKIN, {0.232, 0.19, 0}, {0.032, 0.046, 0.028}, 0, 0, {0}, true},
    {TR_HEAD, ALL, SKIN, {0, 0.172, 0.21}, {0.026, 0.021, 0.022}},
    {TR_HEAD, ALL, CHEEK, {0.13, 0.15, 0.16}, {0.038, 0.026, 0.012}, 0, 0, {36, 17, 0}, true},
    {TR_HEAD, ALL, HAIR, {0.085, 0.278, 0.19}, {0.008, 0.01, 0.008}, 0.036, 0, {22, -16, 84}, true},
    {TR_HEAD, ALL, DARK, {0, 0.112, 0.188}, {0.0065, 0.0065, 0.0065}, 0.032, 0, {0, 0, 90}},
    {TR_HEAD, ALL, DARK, {0.031, 0.1205, 0.1905}, {0.0065, 0.0065, 0.0065}, 0.034, 0, {0, 7, -60}, true},
    {TR_HEAD, CROP, HAIR, {0, 0.262, -0.04}, {0.245, 0.2, 0.225}, 0, 0, {0, -25, 0}},
    {TR_HEAD, FRINGE, HAIR, {0.06, 0.36, 0.115}, {0.15, 0.07, 0.095}, 0, 0, {10, 30, -20}},
    {TR_HEAD, FRINGE, HAIR, {-0.125, 0.345, 0.095}, {0.105, 0.06, 0.085}, 0, 0, {-15, 25, 42}},
    {TR_HEAD, QUIFF, HAIR, {0.02, 0.405, 0.115}, {0.13, 0.065, 0.115}, 0, 0, {12, -18, 8}},
    {TR_HEAD, BOB, HAIR, {0, 0.19, -0.065}, {0.265, 0.15, 0.195}, 0.1, 0.04},
    {TR_HEAD, BUN, HAIR, {0, 0.45, -0.13}, {0.095, 0.09, 0.095}},
    {TR_HEAD, BUNCHES, HAIR, {0.275, 0.17, -0.08}, {0.06, 0.07, 0.06}, 0.1, 0.2, {0, 0, 22}, true},
    {TR_HEAD, TAIL, HAIR, {0, 0.22, -0.3}, {0.065, 0.08, 0.06}, 0.17, -0.25, {0, 14, 0}},
    {TR_HEAD, CURLS, HAIR, {0, 0.41, 0.07}, {0.115, 0.1, 0.115}},
    {TR_HEAD, CURLS, HAIR, {0.13, 0.38, 0.04}, {0.11, 0.105, 0.11}, 0, 0, {0}, true},
    {TR_HEAD, CURLS, HAIR, {0.2, 0.29, -0.05}, {0.1, 0.1, 0.11}, 0, 0, {0}, true},
    {TR_HEAD, CURLS, HAIR, {0.085, 0.39, -0.11}, {0.125, 0.12, 0.125}, 0, 0, {0}, true},
    {TR_HEAD, CURLS, HAIR, {0.1, 0.23, -0.17}, {0.125, 0.125, 0.12}, 0, 0, {0}, true},
    {TR_HEAD, CAP, TRIM, {0, 0.345, -0.02}, {0.24, 0.145, 0.235}, 0, 0, {0, -10, 0}},
    {TR_HEAD, CAP, TRIM, {0, 0.345, 0.2}, {0.16, 0.016, 0.15}, 0, 0, {0, -6, 0}},
    {TR_HEAD, BEANIE, TRIM, {0, 0.36, -0.035}, {0.228, 0.145, 0.215}, 0, 0, {0, -14, 0}},
    {TR_HEAD, BEANIE, TRIM, {0, 0.325, -0.025}, {0.248, 0.025, 0.238}, 0.04, 0.02, {0, -14, 0}},
    {TR_HEAD, BEANIE, WHITE, {0, 0.515, -0.08}, {0.048, 0.048, 0.048}},
    {TR_HEAD, SUN_HAT, TRIM, {0, 0.365, -0.02}, {0.36, 0.022, 0.35}, 0, 0, {0, -12, 0}},
    {TR_HEAD, SUN_HAT, TRIM, {0, 0.39, -0.03}, {0.21, 0.115, 0.205}, 0, 0, {0, -12, 0}},
    {TR_HEAD, SUN_HAT, TOP, {0, 0.395, -0.03}, {0.214, 0.01, 0.209}, 0.025, 0.01, {0, -12, 0}},
    {TR_HEAD, HEADPHONES, TRIM, {0.25, 0.2, 0}, {0.045, 0.078, 0.07}, 0, 0, {0}, true},
    {TR_HEAD, HEADPHONES, TRIM, {0, 0.275, -0.01}, {0.262, 0.21, 0.045}},
    {TR_HEAD, BEARD, HAIR, {0, 0.085, 0.06}, {0.185, 0.105, 0.127}},
    {TR_HEAD, GLASSES, DARK, {0.083, 0.213, 0.199}, {0.066, 0.005, 0.062}, 0.004, 0, {19, 90, 0}, true},
    {TR_HEAD, GLASSES, SKIN, {0.0835, 0.213, 0.201}, {0.055, 0.005, 0.051}, 0.004, 0, {19, 90, 0}, true},
    {TR_HEAD, GLASSES, DARK, {0, 0.222, 0.217}, {0.006, 0.006, 0.006}, 0.04, 0, {0, 0, 90}},

    {TR_EYES, ALL, DARK, {0.082, 0, 0.202}, {0.023, 0.033, 0.014}, 0, 0, {20, 0, 0}, true},
    {TR_EYES, ALL, WHITE, {0.092, 0.012, 0.21}, {0.008, 0.009, 0.005}},
    {TR_EYES, ALL, WHITE, {-0.078, 0.012, 0.214}, {0.008, 0.009, 0.005}},

    {TR_UPPER_ARM, ALL, TOP, {0, -0.095, 0}, {0.062, 0.062, 0.064}, 0.19, -0.06},
    {TR_FOREARM, ALL, SLEEVE, {0, -0.08, 0}, {0.049, 0.049, 0.051}, 0.16, -0.05},
    {TR_FOREARM, ALL, SKIN, {0, -0.225, 0}, {0.05, 0.064, 0.058}},
    {TR_THIGH, ALL, LEGS, {0, -0.16, 0}, {0.082, 0.08, 0.086}, 0.32, -0.08},
    {TR_SHIN, ALL, SOCK, {0, -0.135, 0}, {0.066, 0.066, 0.068}, 0.27, -0.06},
    {TR_SHIN, ALL, SHOES, {0, -0.325, 0.04}, {0.078, 0.075, 0.06}, 0.1, 0, {0, 90, 0}},
    {TR_SHIN, ALL, WHITE, {0, -0.372, 0.04}, {0.08, 0.008, 0.13}, 0.02},
};
// clang-format on

/* How far each level of detail strays from the true surface. */
static const double ERRORS[] = {0.0012, 0.005, 0.018, 0.05};

static uint32_t color_of(const outfit *worn, paint with)
{
    uint32_t skin = worn->colors[SKIN];
    switch (with) {
    case SLEEVE:
        return worn->features & BARE_ARMS ? skin : worn->colors[TOP];
    case SOCK:
        return worn->features & BARE_SHINS ? skin : worn->colors[LEGS];
    case CHEEK:
        return (skin & 0xff0000) | (skin >> 8 & 255) * 4 / 5 << 8 | (skin & 255) * 7 / 8;
    case DARK:
        return 0x2b1d1f;
    case WHITE:
        return 0xfaf7f2;
    default:
        return worn->colors[with];
    }
}

typedef struct {
    const ellipsoid *ellipsoid;
    tr_quat turn;
    double mirror;
    uint32_t color, sides;
} tessellation;

static void add_ring(tr_geometry *geometry, const tessellation *m, double latitude, double end)
{
    const ellipsoid *l = m->ellipsoid;
    double width = 1 - l->taper * end;
    for (uint32_t i = 0; i < m->sides; i++) {
        double angle = 2 * TR_PI * i / m->sides;
        tr_vec3 unit = {cos(latitude) * sin(angle) * m->mirror, sin(latitude), cos(latitude) * cos(angle)};
        tr_vec3 radii = {l->radii.x * width, l->radii.y, l->radii.z * width}, flip = {m->mirror, 1, 1};
        tr_vec3 point = tr_add_scaled(tr_mul(unit, radii), TR_AXIS_Y, end * l->length / 2);
        tr_vec3 normal = {unit.x / radii.x, unit.y / radii.y, unit.z / radii.z};
        uint32_t index =
            tr_geometry_add_vertex(geometry, tr_mul(tr_add(tr_quat_rotate(m->turn, point), l->centre), flip),
                                   tr_mul(tr_quat_rotate(m->turn, normal), flip), 0, 0);
        for (int k = 0; k < 3; k++)
            geometry->vertices.items[index].color[k] = (uint8_t)(m->color >> (16 - 8 * k));
    }
}

static void add_ellipsoid(tr_geometry *geometry, const tessellation *m)
{
    uint32_t first = (uint32_t)geometry->vertices.count, bands = m->sides / 4 + (m->sides % 4 > 0);
    for (uint32_t i = 0; i <= bands; i++)
        add_ring(geometry, m, TR_PI / 2 * ((double)i / bands - 1), -1);
    for (uint32_t i = m->ellipsoid->length > 0 ? 0 : 1; i <= bands; i++)
        add_ring(geometry, m, TR_PI / 2 * i / bands, 1);
    uint32_t last = (uint32_t)geometry->vertices.count - 2 * m->sides;
    for (uint32_t ring = first; ring <= last; ring += m->sides)
        for (uint32_t i = 0; i < m->sides; i++) {
            uint32_t here = ring + i, next = ring + (i + 1) % m->sides;
            if (ring > first)
                tr_geometry_add_triangle(geometry, here, next, next + m->sides);
            if (ring < last)
                tr_geometry_add_triangle(geometry, here, next + m->sides, here + m->sides);
        }
}

static tr_geometry *build_level(const outfit *worn, tr_figure_segment segment, double error)
{
    tr_geometry *geometry = tr_geometry_create();
    for (const ellipsoid *l = ELLIPSOIDS; l < ELLIPSOIDS + TR_COUNT(ELLIPSOIDS); l++) {
        double radius = tr_max(l->radii.x, l->radii.z);
        if (l->segment != segment || (l->feature & ~worn->features) || tr_largest(l->radii) < error)
            continue;
        uint32_t sides = (uint32_t)tr_max(2 * ceil(TR_PI / 2 * sqrt(radius / (2 * error))), 4);
        tessellation m = {l, tr_quat_from_angles(l->turn), 1, color_of(worn, l->paint), sides};
        add_ellipsoid(geometry, &m);
        m.mirror = -1;
        if (l->paired)
            add_ellipsoid(geometry, &m);
    }
    geometry->material = TR_NEW(tr_model_material);
    geometry->material->values = TR_PLAIN_MODEL_MATERIAL;
    geometry->error = error / 3; /* a soft figure's outline forgives more than a true sphere's */
    tr_geometry_finish(geometry);
    return geometry;
}

tr_geometry *tr_figure_geometry(int look, tr_figure_segment segment)
{
    tr_geometry *finest = NULL, **next = &finest;
    for (size_t i = 0; i < TR_COUNT(ERRORS); i++) {
        *next = build_level(&OUTFITS[look - 1], segment, ERRORS[i]);
        next = &(*next)->coarser;
    }
    return finest;
}
