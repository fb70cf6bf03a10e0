// Shared by both stages: the colours of the land. The block matches ground.c.

layout(std140) uniform Own {
    vec4 eyeAndAltitude, wrappedAndSnowLine, tintAndWaterCount, drape, fades, belts;
    vec4 waters[8];
};
uniform sampler2D turfMap;

const vec3 LUSH = vec3(0.045, 0.105, 0.020), DRY = vec3(0.150, 0.185, 0.045), HEATH = vec3(0.170, 0.145, 0.065);
const vec3 LITTER = vec3(0.050, 0.052, 0.020), CANOPY = vec3(0.018, 0.042, 0.018), EARTH = vec3(0.235, 0.175, 0.105);
const vec3 GREY_ROCK = vec3(0.175, 0.170, 0.170), BROWN_ROCK = vec3(0.290, 0.235, 0.175);
const vec3 SAND = vec3(0.400, 0.330, 0.215), SILT = vec3(0.085, 0.080, 0.050), SNOW = vec3(0.860, 0.880, 0.920);

// What covers the grass, each over those before it.
struct Layers {
    float earth, sand, rock, snow;
    float aboveWater;
};

// The distance that decides the level of detail.
float rangeTo(vec2 offset)
{
    return length(vec3(offset, eyeAndAltitude.w));
}

// Where a texture is read, turned so that no two scales line up. With whole numbers it repeats in ground.c's period.
vec2 turned(vec3 position, float along, float across)
{
    return mat2(along, across, -across, along) * (position.xz + wrappedAndSnowLine.xz) / 8192.0;
}

// The widest patches fade with distance, before they can be seen to repeat.
float broadShare(vec3 position)
{
    return 1.0 - smoothstep(2000.0, 14000.0, length(position));
}

// In metres, as it would be on hills of the usual size.
float heightAboveSnow(vec3 position)
{
    return (position.y - wrappedAndSnowLine.w) / belts.x;
}

float heightAboveWater(vec3 position)
{
    float least = 1e4;
    for (int i = 0; i < int(tintAndWaterCount.w); i++) {
        float beyond = max(distance(position.xz, waters[i].xz) - waters[i].w, 0.0);
        least = min(least, beyond > 0.0 ? abs(position.y - waters[i].y) + 0.3 * beyond : position.y - waters[i].y);
    }
    return least;
}

// `broad` and `close` are noises, from -1 to 1, that fray the edges.
Layers layersAt(vec3 position, vec3 normal, float broad, float close)
{
    float steepness = 1.0 - normal.y + 0.05 * broad + 0.06 * close;
    float aboveSnow = heightAboveSnow(position) + 45.0 * broad + 20.0 * close - 60.0 * normal.z;
    float aboveWater = heightAboveWater(position), alpine = smoothstep(-120.0, -10.0, aboveSnow);
    return Layers(smoothstep(0.13, 0.24, steepness + 0.18 * alpine),
                  1.0 - smoothstep(0.35, 0.85, aboveWater - 0.6 * broad - 0.6 * close),
                  smoothstep(0.21, 0.28, steepness + 0.17 * alpine),
                  smoothstep(-8.0, 8.0, aboveSnow - 90.0 * steepness + 15.0) * (1.0 - smoothstep(0.30, 0.40, steepness)),
                  aboveWater);
}

vec3 grassAt(vec3 position, float broad, float close, float cover)
{
    // A grid's own relief matters more than invented patches.
    float upland = (position.y - belts.y) * belts.z, dryness = 0.75 * broad + 0.5 * close;
    dryness = belts.z > 0.0 ? 0.1 + 1.5 * upland + 0.5 * dryness : 0.42 + dryness;
    vec3 grass = mix(mix(LUSH, DRY, clamp(dryness, 0.0, 1.0)), EARTH, 0.7 * smoothstep(0.4, 1.0, upland));
    grass = mix(grass, HEATH, 0.8 * smoothstep(-190.0, -40.0, heightAboveSnow(position) + 70.0 * broad));
    // A real mountain has dark woods at its foot, and bare scree far below its snow.
    if (belts.z > 0.0) {
        float bare = smoothstep(-290.0, -170.0, heightAboveSnow(position) + 50.0 * broad + 25.0 * close);
        vec3 slopes = mix(mix(CANOPY, grass, 0.35), mix(GREY_ROCK, BROWN_ROCK, 0.5 + 0.5 * close), bare);
        grass = mix(grass, slopes, smoothstep(1.5, 3.0, belts.x));
    }
    float far = smoothstep(fades.x, fades.y, length(position));
    return mix(grass, mix(LITTER, CANOPY, far) * (1.0 + 0.7 * close), smoothstep(0.0, 0.8, cover) * (0.65 + 0.33 * far));
}

// `tones` lighten or darken the earth, the sand and the rock.
vec3 layered(vec3 grass, Layers layers, float broad, vec3 tones)
{
    vec3 color = mix(grass, EARTH * tones.x, 0.6 * layers.earth);
    color = mix(color, SAND * tones.y, layers.sand);
    color = mix(color, mix(GREY_ROCK, BROWN_ROCK, clamp(0.45 + broad, 0.0, 1.0)) * tones.z, layers.rock);
    color = mix(color, SNOW, layers.snow * step(0.0, layers.aboveWater));
    color *= 0.6 + 0.4 * smoothstep(0.05, 0.3, layers.aboveWater);
    return mix(color, SILT, 0.9 * smoothstep(0.0, 4.0, -layers.aboveWater));
}

ShadingPoint matte(vec3 position, vec3 normal, vec3 color)
{
    color *= tintAndWaterCount.rgb;
    return ShadingPoint(position, normal, vec4(color, 1.0), vec4(color, 0.0), vec4(0.0, 0.0, 0.0, 1.0));
}
