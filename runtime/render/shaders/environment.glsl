// Light from all round: a prefiltered panorama, or else the sky or a gradient, which need no preparing.

// Hemisphere lighting: a soft fill from the sky, so that shaded sides keep their shape. It leans, so that no two sides are alike.
const vec3 TO_SKY = vec3(0.28, 0.94, 0.19);
#if ATMOSPHERE
#define SKY atmosphere.skyFill.rgb
#define GROUND atmosphere.groundFill.rgb
#else
const vec3 SKY = vec3(0.29, 0.32, 0.38), GROUND = vec3(0.11, 0.10, 0.09);
#endif

vec3 hemisphereFill(vec3 normal)
{
    return mix(GROUND, SKY, dot(normal, TO_SKY) * 0.5 + 0.5);
}

#if ENVIRONMENT_MAP
// Octahedral maps, laid out by environment_map.c. Level 0 is the mirror's, and each further one is a tenth rougher.
uniform sampler2D environmentMap;
const float ROUGHEST_LEVEL = 10.0;

vec2 toOctahedral(vec3 direction)
{
    vec3 size = abs(direction);
    vec3 onFace = direction / max(size.x + size.y + size.z, 1e-20);
    float fold = max(-onFace.y, 0.0);
    return 0.5 + 0.5 * (onFace.xz + vec2(onFace.x < 0.0 ? -fold : fold, onFace.z < 0.0 ? -fold : fold));
}

vec3 environmentLevel(vec2 octahedral, float level)
{
    vec2 atlas = vec2(textureSize(environmentMap, 0));
    float side = level < 1.5 ? 256.0 : level < 2.5 ? 128.0 : level < 3.5 ? 64.0 : 32.0;
    vec3 place = level < 0.5 ? vec3(0.0, 256.0, atlas.y - 256.0) : vec3(512.0 - 2.0 * side + 32.0 * max(level - 4.0, 0.0), 0.0, side);
    return textureLod(environmentMap, (place.xy + 0.5 + octahedral * (place.z - 2.0)) / atlas, 0.0).rgb;
}

vec3 irradianceOver(vec3 normal)
{
#if ATMOSPHERE
    // A skybox is only mirrored.
    if (atmosphere.skyFill.w > 0.0)
        return hemisphereFill(normal);
#endif
    return environmentLevel(toOctahedral(normal), ROUGHEST_LEVEL);
}

vec3 radianceFrom(vec3 direction, float roughness)
{
    vec2 octahedral = toOctahedral(direction);
    float level = clamp(roughness, 0.0, 1.0) * ROUGHEST_LEVEL;
#if COARSE_ENVIRONMENT
    return environmentLevel(octahedral, floor(level + 0.4));
#else
    float finer = min(floor(level), ROUGHEST_LEVEL - 1.0), share = level - finer;
    // A lobe widens with the square of roughness, so that what is nearly polished is a mirror.
    share *= finer < 0.5 ? share : 1.0;
    return mix(environmentLevel(octahedral, finer), environmentLevel(octahedral, finer + 1.0), share);
#endif
}

#else
vec3 irradianceOver(vec3 normal)
{
    return hemisphereFill(normal);
}

vec3 skyToward(vec3 direction); // in atmosphere.glsl

// How far past an edge a direction lies, from 0 to 1, once the edge is blurred.
float pastEdge(float beyond, float blur)
{
    return 0.5 + 0.5 * beyond * inversesqrt(beyond * beyond + blur * blur);
}

vec3 radianceFrom(vec3 direction, float roughness)
{
    float alpha = roughness * roughness, blur = 0.012 + 1.5 * alpha, up = abs(direction.y);
#if ATMOSPHERE
    vec3 low = mix(atmosphere.lowSky.rgb, atmosphere.sunwardLowSky.rgb, 0.3 + 0.3 * dot(direction, atmosphere.sunward.xyz));
    // Roughness first melts the clouds into the sky's gradient.
    vec3 blurred = mix(mix(low, atmosphere.zenith.rgb, 0.7 * up), atmosphere.fogColor.rgb, atmosphere.groundFill.w);
    vec3 above = mix(skyToward(direction), blurred, min(12.0 * alpha, 1.0));
    const vec3 GRASS_TINT = vec3(0.42, 0.72, 0.2);
    vec3 below = mix(GROUND * mix(vec3(1.0), GRASS_TINT, atmosphere.zenith.w), atmosphere.fogColor.rgb, 0.008 / (0.01 + blur + up));
#else
    // Pale at the horizon, with one broad highlight where the first sun stands.
    float low = (1.0 - up) * (1.0 - up);
    vec3 above = mix(vec3(0.27, 0.31, 0.39), vec3(0.72, 0.73, 0.75), low);
    above += 0.75 * pastEdge(dot(direction, vec3(-0.56, 0.7, 0.4432)) - 0.86, 0.04 + alpha);
    vec3 below = mix(vec3(0.18, 0.18, 0.185), vec3(0.045, 0.047, 0.055), low);
#endif
    return mix(mix(below, above, pastEdge(direction.y, blur)), hemisphereFill(direction), alpha);
}
#endif

// What a white matt surface that faces that way reflects.
vec3 diffuseEnvironment(vec3 normal)
{
    return toSunAndFill.w * irradianceOver(normal);
}

// The radiance from that direction, prefiltered for a GGX lobe of that perceptual roughness.
vec3 specularEnvironment(vec3 direction, float roughness)
{
    return toSunAndFill.w * radianceFrom(direction, roughness);
}
