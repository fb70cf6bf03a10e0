#include "scene/plots/colormap.h"

#include "base/vector.h"

const char *const TR_COLORMAP_NAMES[] = {"none", "viridis", "plasma", "magma", "cividis", "coolwarm", "gray", NULL};

enum { STOP_COUNT = 9 };

/* Evenly spaced stops. The first four maps are perceptually uniform, and in the public domain; coolwarm is Moreland's
 * diverging map. */
static const uint32_t STOPS[][STOP_COUNT] = {
    [TR_VIRIDIS] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725},
    [TR_PLASMA] = {0x0d0887, 0x4c02a1, 0x7e03a8, 0xaa2395, 0xcc4778, 0xe66c5c, 0xf89540, 0xfdc527, 0xf0f921},
    [TR_MAGMA] = {0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961, 0xfec488, 0xfcfdbf},
    [TR_CIVIDIS] = {0x00224e, 0x1a386f, 0x434e6c, 0x61656f, 0x7d7c78, 0x9b9476, 0xbcae6c, 0xdec958, 0xfee838},
    [TR_COOLWARM] = {0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb8d0f9, 0xdddddd, 0xf5c4ad, 0xf49a7b, 0xde604d, 0xb40426},
    [TR_GRAY] = {0x202020, 0x3a3a3a, 0x545454, 0x6e6e6e, 0x888888, 0xa2a2a2, 0xbcbcbc, 0xd6d6d6, 0xf0f0f0},
};

/* Okabe and Ito's palette. On a light background the darker colours come first, and its yellow is darkened. */
static const uint32_t ON_DARK[TR_PALETTE_SIZE] = {0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7,
                                                  0xf0e442, 0xd55e00, 0x0072b2, 0xdddddd};
static const uint32_t ON_LIGHT[TR_PALETTE_SIZE] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                                   0xe69f00, 0x56b4e9, 0x222222, 0x8f8500};

static tr_vec3 unpack(uint32_t rgb)
{
    return (tr_vec3){(rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0};
}

tr_color tr_colormap_color(tr_colormap map, double share)
{
    double position = (share > 0 ? tr_min(share, 1) : 0) * (STOP_COUNT - 1);
    int stop = (int)tr_min(position, STOP_COUNT - 2);
    tr_vec3 rgb = tr_mix(unpack(STOPS[map][stop]), unpack(STOPS[map][stop + 1]), position - stop);
    return (tr_color){rgb.x, rgb.y, rgb.z, 1};
}

static double luma(tr_color color)
{
    return 0.2126 * color.r + 0.7152 * color.g + 0.0722 * color.b;
}

tr_interval tr_colormap_part_on(tr_colormap map, tr_color background)
{
    const double LEAST_CONTRAST = 0.22, STEP = 1.0 / 32, MOST_CUT = 0.3;
    double cuts[2] = {0}, behind = luma(background);
    /* A diverging map must keep its middle where it is, and on a middling background no end is the one at fault. */
    for (int end = 0; end < 2 && map != TR_COOLWARM && fabs(behind - 0.5) > 0.3; end++)
        while (cuts[end] < MOST_CUT &&
               fabs(luma(tr_colormap_color(map, end ? 1 - cuts[end] : cuts[end])) - behind) < LEAST_CONTRAST)
            cuts[end] += STEP;
    return (tr_interval){cuts[0], 1 - cuts[1]};
}

tr_color tr_palette_color(size_t index, tr_color background)
{
    bool is_light = luma(background) > 0.5;
    tr_vec3 rgb = unpack((is_light ? ON_LIGHT : ON_DARK)[index % TR_PALETTE_SIZE]);
    return (tr_color){rgb.x, rgb.y, rgb.z, 1};
}
