// A bilateral blur over a block of nine texels, which between them look all round.
// A second, WIDE one smooths the steps between their taps, and gives the share of light that is lost.

uniform sampler2D occlusion;
uniform ivec2 lastTexel;
uniform float tolerance, strength;

out vec4 result;

vec2 occlusionAndDepthAt(ivec2 texel)
{
    vec4 value = texelFetch(occlusion, clamp(texel, ivec2(0), lastTexel), 0);
    return vec2(value.r, unpackDepth(value.gba));
}

// Two opposite neighbours count if they are about as deep as the middle, or in line with it, as on a slanting floor.
vec2 sumAndWeightOfPair(ivec2 texel, ivec2 way, float depth, float scale)
{
    way *= 1 + WIDE;
    vec2 a = occlusionAndDepthAt(texel + way), b = occlusionAndDepthAt(texel - way);
    vec2 gaps = vec2(a.y, b.y) - depth;
    vec2 weights = clamp(2.0 - min(abs(gaps), abs(gaps.x + gaps.y)) * scale, 0.0, 1.0);
    return vec2(dot(weights, vec2(a.x, b.x)), weights.x + weights.y);
}

void main()
{
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec4 middle = texelFetch(occlusion, texel, 0);
    float depth = unpackDepth(middle.gba), scale = 1.0 / (tolerance * depthOfPixelAt(depth) + 4.0 * DEPTH_STEP);
    vec2 total = vec2(middle.r, 1.0) * float(1 + 2 * WIDE) + sumAndWeightOfPair(texel, ivec2(1, 0), depth, scale) +
                 sumAndWeightOfPair(texel, ivec2(0, 1), depth, scale) +
                 sumAndWeightOfPair(texel, ivec2(1, 1), depth, scale) +
                 sumAndWeightOfPair(texel, ivec2(1, -1), depth, scale);
    float mean = total.x / total.y;
    result = vec4(WIDE == 1 ? 1.0 - exp(-strength * mean) : mean, middle.gba);
}
