// What the effects share with each other and with tone mapping.

// Between the values of the depth buffer, which are affine across a plane, and metres. See tr_use_effect.
uniform vec3 depthScale;

float distanceAt(float depth)
{
#if ORTHO
    return depthScale.x + depthScale.y * depth;
#else
    return depthScale.x / (depthScale.y + (1.0 - depth));
#endif
}

// How many metres a pixel covers at that distance.
float pixelSizeAt(float ahead)
{
#if ORTHO
    return depthScale.z;
#else
    return depthScale.z * ahead;
#endif
}

// The change of depth that is as long as a pixel is wide.
float depthOfPixelAt(float depth)
{
#if ORTHO
    return depthScale.z / depthScale.y;
#else
    return depthScale.z * (depthScale.y + (1.0 - depth));
#endif
}

const float DEPTH_STEP = 1.0 / 16777215.0;

// In three bytes, so that one read of any target gives a value and its depth.
vec3 packDepth(float depth)
{
    int bits = int(min(depth * 16777215.0, 16777215.0));
    return vec3(ivec3(bits >> 16, bits >> 8, bits) & 255) / 255.0;
}

float unpackDepth(vec3 bytes)
{
    return dot(bytes, vec3(65536.0, 256.0, 1.0) * 255.0 * DEPTH_STEP);
}

// From a pixel of an HDR frame.
vec4 lightAndLitShare(vec4 pixel)
{
    return vec4(mix(pixel.rgb, undoRollOff(pixel.rgb), pixel.a), pixel.a);
}

// What is bright enough to glow keeps its light.
vec4 occlude(vec4 light, float occlusion)
{
    float glow = clamp(max(max(light.r, light.g), light.b) * 2.0 - 2.0, 0.0, 1.0);
    return vec4(light.rgb * (1.0 - occlusion * light.a * (1.0 - glow)), light.a);
}

// The circle of confusion's radius, as a share of the largest: negative in front of the focus. It is affine in depth.
uniform vec2 blurScale;
uniform float largestBlur; // in texels
uniform int stride;        // the side of a texel, in pixels

float blurAt(float depth)
{
    return clamp(blurScale.x + blurScale.y * (1.0 - depth), -1.0, 1.0);
}

// Joint bilateral upsampling: of the four nearest texels, those count that are about as deep as the pixel.
uniform vec3 occlusionGrid; // from pixels to texels: scale and offsets

float occlusionAt(sampler2D occlusion, vec2 pixel, float depth)
{
    vec2 place = max(pixel * occlusionGrid.x + occlusionGrid.yz, 0.0), along = fract(place);
    ivec2 at = ivec2(place);
    vec4 a = texelFetch(occlusion, at, 0), b = texelFetch(occlusion, at + ivec2(1, 0), 0);
    vec4 c = texelFetch(occlusion, at + ivec2(0, 1), 0), d = texelFetch(occlusion, at + 1, 0);
    vec4 gaps = vec4(unpackDepth(a.gba), unpackDepth(b.gba), unpackDepth(c.gba), unpackDepth(d.gba)) - depth;
    gaps *= occlusionGrid.x / (4.0 * depthOfPixelAt(depth) + DEPTH_STEP);
    vec4 weights = vec4(1.0 - along.x, along.x, 1.0 - along.x, along.x) * vec4(1.0 - along.yy, along.yy);
    weights = (weights + 0.01) / (1.0 + gaps * gaps);
    // Something thin that no texel fell on takes none.
    return dot(weights, vec4(a.r, b.r, c.r, d.r)) / max(dot(weights, vec4(1.0)), 0.003);
}
