// What every shader knows of the view. Positions are relative to the eye. The blocks match lighting.h and atmosphere.h.

layout(std140) uniform Pass {
    mat4 toClip;
    vec4 toSunAndFill, sunDiffuse, sunSpecular;
    vec4 ambientAndLightCount;
    vec4 stageBackground;
    vec4 sightAndSkySlope;
    vec4 sunSideAndPixel;
    mat4 cascadeWindow, cascadeDepth;
    vec4 cascadeEnds;
    vec4 viewForwardAndTexel;
};

#if ATMOSPHERE
layout(std140) uniform Atmosphere {
    vec4 skyFill, groundFill;
    vec4 zenith, lowSky, sunwardLowSky, horizon, sunwardHorizon, halo;
    vec4 sunward, toHalo;
    vec4 haze, fogColor, fogLayer;
} atmosphere;
#endif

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
