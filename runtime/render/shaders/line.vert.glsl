// Clips a segment, and widens it on the screen into a quad that holds its round ends and its arrowheads.
// The attributes match overlay/lines.c.
layout(location = 0) in vec3 inStart;
layout(location = 1) in vec3 inStartLow;
layout(location = 2) in vec3 inEnd;
layout(location = 3) in vec3 inEndLow;
layout(location = 4) in vec3 inBefore;
layout(location = 5) in vec3 inAfter;
layout(location = 6) in vec4 inColor;
layout(location = 7) in vec3 inDash;
layout(location = 8) in vec3 inStyle;

uniform vec3 eye, eyeLow;
uniform vec4 sizeNearAndSlope;
uniform float widthShare;

// Places and sizes are in pixels.
flat out vec4 ends, neighbours, color;
flat out vec4 shape;  // half the width, the lengths of the two heads, and how strongly a hairline shows
flat out vec4 course; // at each end, the metres along the line; then the depths
flat out vec4 dashAndJoins;

const float HEAD_WIDTHS = 3.5, HEAD_EXTRA = 0.012, HEAD_SPREAD = 0.38, GUARD_BAND = 3.0;

// The shares of the way from a to b between which it is past the near plane and within the guard band (Liang-Barsky).
vec2 clipSpan(vec4 a, vec4 b)
{
    vec2 span = vec2(0.0, 1.0);
    vec4 sidesA = GUARD_BAND * a.w + vec4(a.xy, -a.xy), sidesB = GUARD_BAND * b.w + vec4(b.xy, -b.xy);
    for (int i = 0; i < 5; i++) {
        float from = i < 4 ? sidesA[i & 3] : a.w - sizeNearAndSlope.z;
        float to = i < 4 ? sidesB[i & 3] : b.w - sizeNearAndSlope.z;
        if (from < 0.0 && to < 0.0)
            span.y = -1.0;
        else if (from < 0.0)
            span.x = max(span.x, from / (from - to));
        else if (to < 0.0)
            span.y = min(span.y, from / (from - to));
    }
    return span;
}

vec2 toPixels(vec4 clip)
{
    return (clip.xy / max(clip.w, sizeNearAndSlope.z) * 0.5 + 0.5) * sizeNearAndSlope.xy;
}

vec2 neighbourAt(vec4 joint, vec3 offset)
{
    vec4 other = joint + toClip * vec4(offset, 0.0);
    return toPixels(mix(joint, other, max(clipSpan(joint, other).y, 0.0)));
}

void main()
{
    vec3 start = (inStart - eye) + (inStartLow - eyeLow), end = (inEnd - eye) + (inEndLow - eyeLow);
    vec4 wholeA = toClip * vec4(start, 1.0), wholeB = toClip * vec4(end, 1.0);
    vec2 span = clipSpan(wholeA, wholeB);
    vec4 a = mix(wholeA, wholeB, span.x), b = mix(wholeA, wholeB, span.y);
    vec2 depths = max(vec2(a.w, b.w), sizeNearAndSlope.z);
    bvec2 isWhole = bvec2(span.x == 0.0, span.y == 1.0);
    ends = vec4(toPixels(a), toPixels(b));
    neighbours = vec4(neighbourAt(a, inBefore), neighbourAt(b, inAfter));
    bvec2 joins = bvec2(isWhole.x && inBefore != vec3(0.0), isWhole.y && inAfter != vec3(0.0));
    dashAndJoins = vec4(inDash.xy, vec2(joins));
    course = vec4(inDash.z + span * distance(start, end), depths);

    float rows = sizeNearAndSlope.y, width = inStyle.x * widthShare * rows, halfWidth = max(width, 1.0) / 2.0;
    float extent = distance(ends.xy, ends.zw);
    vec2 heads = inStyle.yz * vec2(isWhole) * (HEAD_WIDTHS * width + HEAD_EXTRA * widthShare * rows);
    // The heads of a short arrow shrink to fit it.
    if (!any(joins))
        heads *= min(extent / max(heads.x + heads.y, 1e-6), 1.0);
    shape = vec4(halfWidth, heads, min(width, 1.0));

    bool isEnd = (gl_VertexID & 2) != 0;
    float side = (gl_VertexID & 1) != 0 ? 1.0 : -1.0;
    vec2 along = extent > 1e-4 ? (ends.zw - ends.xy) / extent : vec2(1.0, 0.0);
    float beyond = max(halfWidth, (isEnd ? heads.x : heads.y) - extent) + 1.0;
    float across = max(halfWidth, HEAD_SPREAD * max(heads.x, heads.y)) + 1.0;
    vec2 corner = (isEnd ? ends.zw + along * beyond : ends.xy - along * beyond) + vec2(-along.y, along.x) * side * across;

    // The reciprocal of depth is linear on the screen, so it carries on past the ends.
    vec2 nearness = isEnd ? 1.0 / depths.yx : 1.0 / depths;
    float reciprocal = nearness.x + (nearness.x - nearness.y) * min(beyond / max(extent, 1e-4), 0.5);
    // It comes forward by about its own width, so that a line that lies on a surface shows whole.
    reciprocal *= 1.0 + min(2.5 * halfWidth * 2.0 * sizeNearAndSlope.w / rows, 0.05);
    vec3 depthRow = vec3(toClip[0].z, toClip[1].z, toClip[2].z), forward = vec3(toClip[0].w, toClip[1].w, toClip[2].w);
    float z = dot(depthRow, forward) + toClip[3].z * reciprocal;
    gl_Position = span.x < span.y ? vec4(corner / sizeNearAndSlope.xy * 2.0 - 1.0, max(z, -1.0), 1.0)
                                  : vec4(2.0, 2.0, 2.0, 1.0);

    // Haze is taken at the point nearest the eye, which is most of what a long segment shows.
    vec3 run = end - start;
    float closest = clamp(-dot(start, run) / max(dot(run, run), 1e-30), span.x, max(span.x, span.y));
    color = vec4(inColor.rgb, inColor.a * clarityAt(start + run * closest));
}
