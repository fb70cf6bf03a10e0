// Shared by both stages: what the sky and the air do to a colour. All are linear, and directions are unit vectors.

#if ATMOSPHERE
// The upper half of the sky, as a disc with the horizon at its rim. It holds square roots.
uniform sampler2D skyMap;
const float SKY_MAP_RIM = 0.49;

// With its clouds or its picture, but with no sun or stars: for reflections. It costs one texture read.
vec3 skyToward(vec3 direction)
{
    vec3 root = textureLod(skyMap, 0.5 + SKY_MAP_RIM * direction.xz / (1.0 + abs(direction.y)), 0.0).rgb;
    return root * root;
}

struct SkyGradient {
    vec3 zenith, lowSky, sunwardLowSky, horizon, sunwardHorizon, halo, sunward, toHalo;
};

SkyGradient skyGradient()
{
    return SkyGradient(atmosphere.zenith.rgb, atmosphere.lowSky.rgb, atmosphere.sunwardLowSky.rgb, atmosphere.horizon.rgb,
                   atmosphere.sunwardHorizon.rgb, atmosphere.halo.rgb, atmosphere.sunward.xyz, atmosphere.toHalo.xyz);
}

float haloOf(SkyGradient sky, vec3 direction)
{
    float away = 1.0 - dot(direction, sky.toHalo);
    return 0.42 / (1.0 + 22.0 * away) + 0.6 / (1.0 + 420.0 * away);
}

// With no clouds. Below the horizon, it darkens as far-off land would.
vec3 clearSkyOf(SkyGradient sky, vec3 direction)
{
    float up = max(direction.y, 0.0), side = dot(direction, sky.sunward) * 0.5 + 0.5;
    side *= side * side;
    float low = (1.0 - up) * (1.0 - up), lowest = low * low * low;
    vec3 color = mix(sky.zenith, mix(sky.lowSky, sky.sunwardLowSky, side), low * (1.0 - 0.6 * up));
    color = mix(color, mix(sky.horizon, sky.sunwardHorizon, side), lowest * lowest);
    float down = min(direction.y, 0.0) * min(direction.y, 0.0);
    return (color + sky.halo * haloOf(sky, direction)) * (1.0 - vec3(0.68, 0.6, 0.54) * (down / (down + 0.02)));
}

// Close to exp(-thickness), and cheaper.
vec4 transmittance(vec4 thickness)
{
    vec4 root = 1.0 / (1.0 + thickness * (0.5 + thickness * 0.15));
    return root * root;
}

// How much of each colour gets through the haze, and how much of all through the fog.
vec4 atmosphereTransmittance(vec3 position, float range)
{
    // Fog thins with the cube of height, which has this mean between two heights.
    float from = 1.0 + max(atmosphere.fogLayer.x + (position.y - sightTo(position).y) * atmosphere.fogLayer.y, 0.0);
    float to = 1.0 + max(atmosphere.fogLayer.x + position.y * atmosphere.fogLayer.y, 0.0);
    float thinning = 1.0 / (from * to);
    // Haze sets in gently, since the least of it would grey the shadows close by. It too thins with height.
    vec3 haze = atmosphere.haze.rgb * (1.3 * range / ((range + atmosphere.fogLayer.z) * (1.0 + (from + to - 2.0) * atmosphere.fogLayer.w)));
    vec4 clear = transmittance(range * vec4(haze, atmosphere.fogColor.w * 0.5 * (from + to) * thinning * thinning));
    return vec4(clear.rgb * (1.0 - smoothstep(0.6, 0.98, range * atmosphere.haze.w)), clear.a);
}

vec3 fogToward(vec3 direction)
{
    return atmosphere.fogColor.rgb + 0.5 * atmosphere.halo.rgb * haloOf(skyGradient(), direction);
}

// The colour at an eye-relative position, as it reaches the eye.
vec3 throughAtmosphere(vec3 color, vec3 position)
{
    float range = max(length(sightTo(position)), 1e-6);
#if ORTHO
    // The sky keeps its perspective, and what is far off must fade into the part of it that is behind.
    vec3 direction = normalize(sightAndSkySlope.xyz + (position - sightTo(position)) * sightAndSkySlope.w);
#else
    vec3 direction = position / range;
#endif
    vec4 clear = atmosphereTransmittance(position, range);
    return mix(fogToward(direction), mix(clearSkyOf(skyGradient(), direction), color, clear.rgb), clear.a);
}

// How much of something there is left to see, from 0 to 1.
float clarityAt(vec3 position)
{
    vec4 clear = atmosphereTransmittance(position, length(sightTo(position)));
    return clear.g * clear.a;
}

// Stars, drops and flakes are sprites: squares of six vertices, each with four random numbers from 0 to 1.
vec4 spriteRandom(uint number)
{
    uvec4 bits = (number * 4u + uvec4(1u, 2u, 3u, 4u)) * 0x9e3779b9u;
    bits = (bits ^ bits >> 16u) * 0x7feb352du;
    bits = (bits ^ bits >> 15u) * 0x846ca68bu;
    return vec4(bits >> 8u) / 16777216.0;
}

vec2 spriteCorner(int vertex)
{
    int corner = vertex % 6;
    return vec2(corner == 1 || corner > 3 ? 1.0 : -1.0, corner == 2 || corner == 3 || corner == 5 ? 1.0 : -1.0);
}
#else
vec3 skyToward(vec3 direction)
{
    return fromSrgb(stageBackground.rgb);
}

vec3 throughAtmosphere(vec3 color, vec3 position)
{
    return color;
}

float clarityAt(vec3 position)
{
    return 1.0;
}
#endif
