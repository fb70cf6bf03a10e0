// Horizon-based ambient occlusion (Bavoil and Sainz), for one pixel in each square of `stride`. Its radius is a share of
// the picture, so it suits a scene of any size. Each texel of a 3x3 block looks in three directions of its own, which
// the blur then joins without noise.

uniform sampler2D depths;
uniform ivec4 pictureSizeAndOffset;
uniform float radius, firstTurn;
uniform mat3 viewAxes;

out vec4 result;

const int STEPS = 4;
const float THIRD_TURN = 2.0943951;

// Anything lower over the surface than this sine counts for nothing, such as the next facet of a curved one.
const float BIAS = 0.15;

vec3 positionAt(ivec2 pixel, float depth)
{
    float ahead = distanceAt(depth);
    return vec3((vec2(pixel) + 0.5 - 0.5 * vec2(pictureSizeAndOffset.xy)) * pixelSizeAt(ahead), ahead);
}

// How far three pixels in a row are from lying in a plane, and the depth of the last.
vec2 bendToward(ivec2 pixel, float depth, ivec2 way)
{
    ivec2 end = clamp(pixel + 2 * way, ivec2(0), pictureSizeAndOffset.xy - 1);
    float next = texelFetch(depths, (pixel + end) / 2, 0).r, last = texelFetch(depths, end, 0).r;
    return vec2(end == pixel + 2 * way && last < 1.0 ? abs((next - depth) + (next - last)) : 2.0, last);
}

// From the flatter side, since the other may lie across an edge. With it comes that side's bend.
vec4 tangentAt(ivec2 pixel, float depth, vec3 position, ivec2 way)
{
    vec2 ahead = bendToward(pixel, depth, way), behind = bendToward(pixel, depth, -way);
    int side = ahead.x < behind.x ? 1 : -1;
    vec2 flatter = side > 0 ? ahead : behind;
    return vec4((positionAt(pixel + 2 * side * way, flatter.y) - position) * float(side), flatter.x);
}

void main()
{
    ivec2 texel = ivec2(gl_FragCoord.xy);
    ivec2 pixel = min(texel * stride + pictureSizeAndOffset.zw, pictureSizeAndOffset.xy - 1);
    float depth = texelFetch(depths, pixel, 0).r;
    vec3 position = positionAt(pixel, depth);
    float unit = 1.0 / pixelSizeAt(position.z);
    vec4 up = tangentAt(pixel, depth, position, ivec2(0, 1)), right = tangentAt(pixel, depth, position, ivec2(1, 0));
    vec3 normal = safeNormalize(cross(up.xyz * unit, right.xyz * unit));
    // The normal is in doubt where neither side is flat, and far away, where depths come in steps.
    float bias = BIAS + (0.7 * max(up.w, right.w) + 3.0 * DEPTH_STEP) / depthOfPixelAt(depth);

    vec2 cell = floor(gl_FragCoord.xy) - 3.0 * floor(gl_FragCoord.xy / 3.0);
    float rank = cell.x * 3.0 + cell.y, turn = rank * (THIRD_TURN / 9.0) + firstTurn;
    float start = rank * (4.0 / 9.0) + firstTurn * 0.618, sum = 0.0;
    vec2 way = vec2(cos(turn), sin(turn));
    for (int direction = 0; direction < 3; direction++) {
        float horizon = 0.0;
        for (int i = 0; i < STEPS; i++) {
            float share = (float(i) + fract(start + float(direction) * 0.37)) / float(STEPS);
            vec2 offset = way * (2.0 + radius * share * (0.2 + 0.8 * share));
            ivec2 tap = clamp(pixel + ivec2(offset), ivec2(0), pictureSizeAndOffset.xy - 1);
            float tapDepth = texelFetch(depths, tap, 0).r;
            vec3 toTap = (positionAt(tap, tapDepth) - position) * unit;
            float squared = dot(toTap, toTap) + 1e-3;
            // What is further off than twice the radius is across a gap, and would leave a halo.
            float nearness = tapDepth < 1.0 ? max(1.0 - squared / (4.0 * radius * radius), 0.0) : 0.0;
            horizon = max(horizon, max(dot(toTap, normal) * inversesqrt(squared) - bias, 0.0) * nearness * nearness);
        }
        sum += horizon;
        way = mat2(cos(THIRD_TURN), sin(THIRD_TURN), -sin(THIRD_TURN), cos(THIRD_TURN)) * way;
    }
    // A surface that is seen at a slant, as floors are, has much of what stands on it hidden from the taps.
    sum *= 1.7 - 0.9 * abs(normal.z);
    float occlusion = depth < 1.0 ? sum / 3.0 * clarityAt(viewAxes * position) : 0.0;
    result = vec4(occlusion, packDepth(depth));
}
