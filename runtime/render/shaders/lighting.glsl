// Shared by both stages. Positions are relative to the eye, and colours are linear until toSrgb().
// The blocks match lighting.h, atmosphere.h and mesh/material.h.

layout(std140) uniform Pass {
    mat4 toClip;
    vec4 toSunAndFill, sunDiffuse, sunSpecular;
    vec4 ambientAndLightCount;
    vec4 stageBackground;
    vec4 sightAndSkySlope;
    mat4 toLight;
    mat4 cascadeWindow, cascadeDepth;
    vec4 cascadeEnds;
    vec4 viewForwardAndTexel;
};

#if LOCAL_LIGHTS
struct LocalLight {
    vec4 place, aim, diffuse, specular;
};
layout(std140) uniform LocalLights {
    LocalLight localLights[MAX_LOCAL_LIGHTS];
};
#endif

#if ATMOSPHERE
layout(std140) uniform Atmosphere {
    vec4 skyFill, groundFill;
    vec4 zenith, lowSky, sunwardLowSky, horizon, sunwardHorizon, halo;
    vec4 sunward, toHalo;
    vec4 haze, fogColor, fogLayer;
} atmosphere;
#endif

#if MATERIAL_MAPS
layout(std140) uniform MaterialMaps {
    vec4 materialBase;
    vec4 emissiveAndCutoff;
    vec4 materialMetal; // metalness, roughness, whether those apply, and whether alpha blends
    vec4 materialTile;
};
#endif

struct ShadingPoint {
    vec3 position, normal;
    vec4 diffuse;  // and opacity
    vec4 ambient;  // and whether it is unlit
    vec4 specular; // and shininess
};

// Hemisphere lighting: a soft fill from the sky, so that shaded sides keep their shape. It leans, so that no two sides are alike.
const vec3 TO_SKY = vec3(0.28, 0.94, 0.19);
#if ATMOSPHERE
#define SKY atmosphere.skyFill.rgb
#define GROUND atmosphere.groundFill.rgb
#else
const vec3 SKY = vec3(0.29, 0.32, 0.38), GROUND = vec3(0.11, 0.10, 0.09);
#endif
// Leaves room for that fill under a full light.
const float DIRECT = 0.85;

vec3 safeNormalize(vec3 v)
{
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

// The line of sight to a position. It starts at the eye, or in an orthographic view, on the eye's plane.
vec3 sightTo(vec3 position)
{
#if ORTHO
    return sightAndSkySlope.xyz * max(dot(position, sightAndSkySlope.xyz), 1e-6);
#else
    return position;
#endif
}

// Lambert diffuse and Blinn-Phong specular.
vec3 reflected(ShadingPoint s, vec3 toEye, vec3 toSource, vec3 diffuse, vec3 specular)
{
    float facing = max(dot(s.normal, toSource), 0.0);
    float mirror = max(dot(s.normal, safeNormalize(toSource + toEye)), 1e-4);
    // A tighter highlight is brighter, since it holds the same light.
    float highlight = pow(mirror, s.specular.a) * min(0.25 + s.specular.a / 24.0, 6.0);
    return facing * (s.diffuse.rgb * diffuse + s.specular.rgb * specular * highlight);
}

// Tone mapping: linear up to 0.8, above which bright light rolls off instead of clipping.
vec3 toneMap(vec3 color)
{
    vec3 excess = max(color - 0.8, 0.0);
    return color - excess + excess / (1.0 + excess * 5.0);
}

vec3 shade(ShadingPoint s, float sunlight)
{
    vec3 toEye = safeNormalize(-sightTo(s.position));
    vec3 direct = sunlight * reflected(s, toEye, toSunAndFill.xyz, sunDiffuse.rgb, sunSpecular.rgb);
#if LOCAL_LIGHTS
    for (int i = 0; i < int(ambientAndLightCount.w); i++) {
        vec3 offset = localLights[i].place.xyz - s.position * localLights[i].place.w;
        vec3 toLocalLight = safeNormalize(offset);
        float fade = max(1.0 - dot(offset, offset) * localLights[i].specular.w, 0.0);
        float beam = clamp((-dot(toLocalLight, localLights[i].aim.xyz) - localLights[i].aim.w) * localLights[i].diffuse.w, 0.0, 1.0);
        float strength = fade * fade * fade * beam * beam * (3.0 - 2.0 * beam);
        if (strength > 0.0)
            direct += strength * reflected(s, toEye, toLocalLight, localLights[i].diffuse.rgb, localLights[i].specular.rgb);
    }
#endif
    vec3 fill = toSunAndFill.w * mix(GROUND, SKY, dot(s.normal, TO_SKY) * 0.5 + 0.5) + ambientAndLightCount.rgb;
    return mix(toneMap(DIRECT * direct + fill * s.ambient.rgb), s.diffuse.rgb, s.ambient.a);
}

vec3 toSrgb(vec3 linear)
{
    return mix(linear * 12.92, 1.055 * pow(max(linear, 1e-6), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

// Within a quarter of a step of toSrgb() from 0 to 1, and far cheaper in software.
vec3 toSrgbQuickly(vec3 linear)
{
    vec3 root = sqrt(sqrt(clamp(linear, 0.0031308, 1.0)));
    return min(linear * 12.92, -0.07297 + root * (0.26172 + root * (0.94401 - 0.13308 * root)));
}

vec3 fromSrgb(vec3 srgb)
{
    return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}
