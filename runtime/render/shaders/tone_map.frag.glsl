// Turns an HDR frame and its effects into what is shown. The share of a pixel that is not lit passes through as it is.
// With ACCUMULATES it gives instead one sample's part of the mean, which is later tone mapped as a PLAIN_SOURCE.

uniform sampler2D frame, depths, occlusion, blurred, foreground, bloom, finished;
uniform vec3 bloomScale;
uniform float weight;

out vec4 pixel;

vec4 lightOfPixel()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec4 light = texelFetch(frame, at, 0);
#if !PLAIN_SOURCE
    light = lightAndLitShare(light);
#endif
#if OCCLUSION || DEPTH_OF_FIELD
    float depth = texelFetch(depths, at, 0).r;
#endif
#if OCCLUSION
    light = occlude(light, occlusionAt(occlusion, vec2(at), depth));
#endif
#if DEPTH_OF_FIELD
    vec2 place = gl_FragCoord.xy / vec2(textureSize(blurred, 0) * stride);
    float radius = max(abs(blurAt(depth)), textureLod(foreground, place, 0.0).r) * largestBlur;
    light = mix(light, textureLod(blurred, place, 0.0), smoothstep(0.3 / float(stride), 1.0, radius));
#endif
    return light;
}

vec3 shown(vec4 light)
{
#if BLOOM
    // Over what is not lit, it is screened.
    vec3 spread = textureLod(bloom, gl_FragCoord.xy * bloomScale.xy, 0.0).rgb * bloomScale.z;
    return mix(1.0 - (1.0 - min(light.rgb, 1.0)) * (1.0 - rollOff(spread)), toneMap(light.rgb + spread), light.a);
#else
    return mix(min(light.rgb, 1.0), toneMap(light.rgb), light.a);
#endif
}

void main()
{
#if ACCUMULATES
    // Where nothing has been blended over the frame, its light is still known, and highlights keep their strength.
    vec3 encoded = texelFetch(finished, ivec2(gl_FragCoord.xy), 0).rgb;
    pixel = vec4(fromSrgb(encoded), 0.0);
#if !HAS_NO_FRAME
    vec4 light = lightOfPixel();
    if (all(lessThan(abs(toSrgbQuickly(shown(light)) - encoded), vec3(1.0 / 255.0))))
        pixel = light;
#endif
    pixel *= weight;
#else
    pixel = vec4(toSrgbQuickly(shown(lightOfPixel())), 1.0);
#endif
}
