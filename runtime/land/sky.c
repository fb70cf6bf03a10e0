/* The paths of the sun and the moon, and the palettes that give the sky its colours. */
#include "land/sky.h"

#include "base/memory.h"

/* How high the sun stands at noon, in degrees. */
static const double NOON_HEIGHT = 55;

/* With the sun this low, neither it nor the moon lights the land, so one can take over from the other unseen. */
static const double CHANGEOVER = -0.07;
static const double LOWEST_LIGHT = 0.06;

typedef struct {
    double sun_height;
    uint32_t colors[TR_SKY_COLOR_COUNT]; /* sRGB */
    double brightness;                   /* of the direct light */
} palette;

// clang-format off
static const palette PALETTES[] = {
    /*        zenith    low sky   sunward   horizon   sunward   halo      lit cloud shaded    direct    fill */
    {-0.34, {0x060d24, 0x101f44, 0x101f44, 0x263c66, 0x263c66, 0x3c4a66, 0x506288, 0x15203a, 0x8ca6e8, 0x5064a4}, 0.70},
    {-0.18, {0x0a1634, 0x182a56, 0x223464, 0x2c3c6a, 0x645070, 0x20283c, 0x444c74, 0x19223e, 0x8ca6e8, 0x56649c}, 0.42},
    {-0.07, {0x12285a, 0x30447e, 0x4c5c90, 0x505484, 0xf08848, 0x000000, 0xd06c70, 0x30345c, 0xc07060, 0x686c9c}, 0.00},
    { 0.00, {0x1e4482, 0x6074a8, 0x9c94a4, 0xa888a4, 0xffa040, 0xd07014, 0xffa068, 0x504c74, 0xff7c3c, 0x8480a4}, 0.85},
    { 0.08, {0x285aa0, 0x7498c4, 0xacb4b8, 0xd4b0ac, 0xffc068, 0xdc962c, 0xffd49c, 0x707090, 0xffb070, 0x8c90ac}, 1.55},
    { 0.22, {0x2e6ab8, 0x74a6d8, 0x94b8d4, 0xc8d0dc, 0xf0dcb8, 0xbca460, 0xfff0dc, 0x8c98b4, 0xffe0b8, 0x8c98b0}, 1.35},
    { 0.50, {0x2c68c4, 0x6ca4e4, 0x80b0e8, 0xbcd6ee, 0xd0e0f0, 0xa09c90, 0xffffff, 0xa0b0cc, 0xfff8ec, 0x909eb8}, 1.10},
};
// clang-format on

static double ease_between(double from, double to, double value)
{
    double share = tr_clamp((value - from) / (to - from), 0, 1);
    return tr_smooth(share);
}

static tr_vec3 unpack(uint32_t color)
{
    return tr_scale((tr_vec3){color >> 16, color >> 8 & 255, color & 255}, 1.0 / 255);
}

/* Colours mix as they are seen, so that dusk dims evenly. */
static void mix_palettes(double sun_height, tr_vec3 colors[TR_SKY_COLOR_COUNT])
{
    const palette *below = PALETTES;
    while (below + 2 < PALETTES + TR_COUNT(PALETTES) && below[1].sun_height < sun_height)
        below++;
    const palette *above = below + 1;
    double share = tr_clamp((sun_height - below->sun_height) / (above->sun_height - below->sun_height), 0, 1);
    for (int i = 0; i < TR_SKY_COLOR_COUNT; i++) {
        tr_vec3 seen = tr_mix(unpack(below->colors[i]), unpack(above->colors[i]), share);
        colors[i] = (tr_vec3){pow(seen.x, 2.2), pow(seen.y, 2.2), pow(seen.z, 2.2)};
    }
    colors[TR_DIRECT_LIGHT] =
        tr_scale(colors[TR_DIRECT_LIGHT], below->brightness + (above->brightness - below->brightness) * share);
}

/* Under cloud all of the sky is one grey, with a trace of the hour's colour. */
static void make_overcast(tr_daylight *day, double rain)
{
    static const double SHADES[TR_SKY_COLOR_COUNT] = {
        [TR_ZENITH] = 0.9,           [TR_LOW_SKY] = 1,     [TR_SUNWARD_LOW_SKY] = 1.1, [TR_HORIZON] = 1.1,
        [TR_SUNWARD_HORIZON] = 1.25, [TR_LIT_CLOUD] = 1.3, [TR_SHADED_CLOUD] = 0.62,   [TR_FILL_LIGHT] = 1.3};
    tr_vec3 *colors = day->colors, mean = tr_mix(colors[TR_SHADED_CLOUD], colors[TR_HORIZON], 0.35);
    tr_vec3 grey = tr_mix(mean, tr_scale(TR_ONES, tr_dot(mean, (tr_vec3){0.25, 0.65, 0.1})), 0.7);
    for (int i = 0; i < TR_SKY_COLOR_COUNT; i++) {
        tr_vec3 dull = tr_scale(grey, SHADES[i] * (1 - 0.5 * rain));
        if (i == TR_FILL_LIGHT)
            dull = tr_add_scaled(tr_scale(dull, 0.6), colors[i], 0.8);
        else if (i == TR_DIRECT_LIGHT || i == TR_HALO)
            dull = tr_scale(colors[i], 0.08);
        colors[i] = tr_mix(colors[i], dull, day->gloom);
    }
}

tr_vec3 tr_sun_direction(double hour)
{
    double angle = (hour - 6) * TR_PI / 12, noon = tr_radians(NOON_HEIGHT);
    return (tr_vec3){cos(angle), sin(angle) * sin(noon), sin(angle) * cos(noon)};
}

tr_vec3 tr_sky_pole(void)
{
    return tr_cross(tr_sun_direction(12), tr_sun_direction(6));
}

tr_daylight tr_sky_daylight(const tr_sky *sky, double time)
{
    double hour = tr_sky_hour(sky, time), falling = ease_between(0, 0.4, tr_max(sky->rain, sky->snow));
    tr_daylight day = {tr_sun_direction(hour), tr_sun_direction(hour + 12)};
    day.is_moonlit = day.to_sun.y < CHANGEOVER;
    day.to_light = day.is_moonlit ? day.to_moon : day.to_sun;
    day.to_light.y = hypot(tr_max(day.to_light.y, 0), LOWEST_LIGHT);
    tr_normalize(&day.to_light);
    day.cover = sky->clouds + (1 - sky->clouds) * falling;
    day.gloom = tr_max(ease_between(0.55, 1, day.cover), 0.9 * ease_between(0.35, 0.9, sky->fog));
    day.stars = ease_between(-0.05, -0.3, day.to_sun.y) * (1 - day.gloom);
    mix_palettes(day.to_sun.y, day.colors);
    make_overcast(&day, sky->rain);
    return day;
}

bool tr_sky_is_moving(const tr_sky *sky)
{
    bool clouds_drift = sky->clouds > 0 && (sky->wind.x != 0 || sky->wind.z != 0);
    return sky->day_length > 0 || sky->rain > 0 || sky->snow > 0 || clouds_drift;
}
