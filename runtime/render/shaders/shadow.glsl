// For fragment shaders: how much of the sun reaches a surface, and how dark all the shadows on it are.

#if SHADOWS
uniform highp sampler2DShadow shadowMap;

// `normal` is the surface's own, without its normal map. On llvmpipe a uniform costs more to read than to work out.
float sunlightOn(vec3 position, vec3 normal)
{
#if ORTHO
    float depth = dot(position, viewForwardAndTexel.xyz), pixel = sunSideAndPixel.w;
#else
    float depth = 1.0 / gl_FragCoord.w, pixel = sunSideAndPixel.w * depth;
#endif
    vec3 window = cascadeWindow[0].xyz;
    vec2 range = cascadeDepth[0].xy;
    for (int i = 1; i < 4; i++) {
        bool isPast = depth > cascadeEnds[i - 1];
        window = mix(window, cascadeWindow[i].xyz, bvec3(isPast));
        range = mix(range, cascadeDepth[i].xy, bvec2(isPast));
    }

    vec3 toSun = toSunAndFill.xyz, side = sunSideAndPixel.xyz;
    vec3 lifted = position + normal * shadowLift(dot(normal, toSun), viewForwardAndTexel.w / window.z, pixel);
    vec3 at = vec3(window.xy + vec2(-dot(lifted, side), dot(lifted, cross(side, toSun))) * window.z,
                   range.x - dot(lifted, toSun) * range.y);
    float faded = clamp((depth / cascadeEnds.w - 0.85) / 0.15, 0.0, 1.0);
    return mix(filteredShadow(shadowMap, at, viewForwardAndTexel.ww), 1.0, faded);
}
#else
float sunlightOn(vec3 position, vec3 normal)
{
    return 1.0;
}
#endif

float sunlightOn(ShadingPoint s)
{
    return sunlightOn(s.position, s.normal);
}

#if LOCAL_LIGHTS && LOCAL_SHADOWS
float localLightOn(LocalLightList lights, vec3 position, vec3 normal)
{
    float sum = 0.0;
    WHILE(hasLocalLight(lights)) {
        IncidentLight light = nextLocalLight(lights, position);
        sum += max(dot(normal, light.direction), 0.0) * dot(light.diffuse, vec3(1.0 / 3.0));
    } END_WHILE(hasLocalLight(lights))
    return sum;
}
#endif

// For a surface that shows only shadows: the opacity of black that darkens an sRGB picture as they would a matt surface.
float shadowOpacity(vec3 position, vec3 normal)
{
    float fill = 0.3 * toSunAndFill.w + 1e-3;
    float sun = max(dot(normal, toSunAndFill.xyz), 0.0) * dot(sunDiffuse.rgb, vec3(1.0 / 3.0));
    float shaded = fill + sun * sunlightOn(position, normal), open = fill + sun;
#if LOCAL_LIGHTS && LOCAL_SHADOWS
    LocalLightList lights = localLightsAt(position, normal);
    shaded += localLightOn(lights, position, normal);
    lights.shade[0] = lights.shade[1] = vec4(0.0);
    open += localLightOn(lights, position, normal);
#endif
    return 1.0 - pow(min(shaded / open, 1.0), 1.0 / 2.2);
}

// Glass is drawn into one texel of every four, which filteredShadow() averages to an even, faint shadow.
void stippleShadow()
{
#if DEPTH_ONLY && SOFT_SHADOWS
    if (((int(gl_FragCoord.x) | int(gl_FragCoord.y)) & 1) != 0)
        discard;
#endif
}
