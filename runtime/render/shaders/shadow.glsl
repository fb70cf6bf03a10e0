// For fragment shaders: how much of the sun reaches a surface.

#if SHADOWS
uniform highp sampler2DShadow shadowMap;

float lookUpRow(vec3 at, float y)
{
    vec3 across = vec3(viewForwardAndTexel.w * 1.25, 0.0, 0.0);
    at.y += y * across.x;
    return 0.3 * textureLod(shadowMap, at - across, 0.0) + 0.4 * textureLod(shadowMap, at, 0.0) +
           0.3 * textureLod(shadowMap, at + across, 0.0);
}

// Percentage-closer filtering. Each lookup already blends four texels, so three rows of three give an even edge about four texels wide.
float softLookup(vec3 at)
{
    return 0.3 * lookUpRow(at, -1.0) + 0.4 * lookUpRow(at, 0.0) + 0.3 * lookUpRow(at, 1.0);
}

float sunlightOn(ShadingPoint s)
{
    float depth = dot(s.position, viewForwardAndTexel.xyz);
    vec4 within = step(vec4(depth), cascadeEnds);
    vec4 chosen = within - vec4(0.0, within.xyz);
    vec4 window = cascadeWindow * chosen, range = cascadeDepth * chosen;

    // Normal offset: stepping off the surface keeps it from shading itself; the more so, the more it slopes away from the sun.
    float facing = clamp(dot(s.normal, toSunAndFill.xyz), 0.0, 1.0);
    vec3 lifted = s.position + s.normal * window.w * (0.5 + 1.5 * sqrt(1.0 - facing * facing));
    vec3 inLight = (toLight * vec4(lifted, 1.0)).xyz;
    float lit = softLookup(vec3(window.xy + inLight.xy * window.z, range.x + inLight.z * range.y));
    return mix(lit, 1.0, smoothstep(0.85 * cascadeEnds.w, cascadeEnds.w, depth));
}
#else
float sunlightOn(ShadingPoint s)
{
    return 1.0;
}
#endif
