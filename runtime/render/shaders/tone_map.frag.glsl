// Turns an HDR frame and its effects into what is shown. The share of a pixel that is not lit passes through as it is.
// With ACCUMULATES it gives instead one sample's part of the mean, which is later tone mapped as a PLAIN_SOURCE.

uniform sampler2D frame, depths, occlusion, blurred, foreground, bloom, finished;
uniform vec3 bloomScale;
uniform float weight;

out vec4 pixel;

// The pixel takes a texel's blur if both are out of focus, or if something in front has spread over them.
vec4 defocus(vec4 sharp, float own, ivec2 texel)
{
    texel = min(texel, textureSize(blurred, 0) - 1);
    vec2 blurs = texelFetch(foreground, texel, 0).rg;
    float radius = max(blurs.r, min(blurs.g, own)) * largestBlur;
    return mix(sharp, texelFetch(blurred, texel, 0), smoothstep(0.3 / float(stride), 1.0, radius));
}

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
    vec2 place = max(gl_FragCoord.xy / float(stride) - 0.5, 0.0), along = fract(place);
    ivec2 texel = ivec2(place);
    float own = abs(blurAt(depth));
    light = mix(mix(defocus(light, own, texel), defocus(light, own, texel + ivec2(1, 0)), along.x),
                mix(defocus(light, own, texel + ivec2(0, 1)), defocus(light, own, texel + 1), along.x), along.y);
#endif
    return light;
}

vec3 shown(vec4 light)
{
#if BLOOM
    // Its faintest reaches are cut off, so that a background far from any glow stays exact. What is not lit is screened.
    vec3 spread = textureLod(bloom, gl_FragCoord.xy * bloomScale.xy, 0.0).rgb * bloomScale.z;
    spread *= smoothstep(0.0005, 0.004, max(max(spread.r, spread.g), spread.b));
    return mix(1.0 - (1.0 - min(light.rgb, 1.0)) * (1.0 - rollOff(spread) * float(HALOS)), toneMap(light.rgb + spread), light.a);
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
