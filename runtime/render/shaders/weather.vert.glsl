// A square for each drop or flake, with no vertex data. They fill a box that repeats through the world, of which the
// copy around the eye is drawn. The block matches weather.c.

layout(std140) uniform Own {
    vec4 eyeInBoxAndSide, blownAndFallen, streakAndRadius;
    vec4 roofWindow;
    vec4 pixelAndSeed;
};

uniform highp sampler2D roofMap;
out vec2 spot;
out vec4 color;

bool isSheltered(vec3 position)
{
    float roof = textureLod(roofMap, roofWindow.xy + vec2(position.x, -position.z) / roofWindow.z, 0.0).r;
    return roof < 1.0 - (position.y + 0.5 * roofWindow.z) / roofWindow.w;
}

void main()
{
    vec4 random = spriteRandom(uint(gl_VertexID / 6) + uint(pixelAndSeed.y));
    float side = eyeInBoxAndSide.w;
    // Each falls through the box a whole number of times in a cycle, and the wind counts from the start of that fall.
    float speed = 7.0 + floor(random.w * 3.0), fallen = fract(random.y + blownAndFallen.w * speed);
    vec3 inBox = vec3(random.x, random.w * 61.0 - fallen, random.z) + blownAndFallen.xyz * (fallen - 0.5);
#if SNOW
    inBox.xz += sin(fallen * side * vec2(1.7, 1.3) + random.xw * 40.0) * 0.16 / side;
#endif
    vec3 position = (fract(inBox - eyeInBoxAndSide.xyz) - 0.5) * side;
    float range = length(position);

    // One too thin to draw is drawn wider, and fainter.
    float radius = streakAndRadius.w * (0.6 + 0.8 * random.w), drawn = max(radius, range * pixelAndSeed.x * 0.9);
    float opacity = pixelAndSeed.z * sqrt(radius / drawn) * (1.0 - smoothstep(0.36, 0.5, range / side)) * smoothstep(0.3, 0.9, range);
    opacity *= smoothstep(0.0, 0.04, min(fallen, 1.0 - fallen));
    color = outputPixel(atmosphere.fogColor.rgb * pixelAndSeed.w + 0.5 * SKY, 1.0, 0.0) * opacity;

    spot = spriteCorner(gl_VertexID);
    vec3 across = safeNormalize(cross(streakAndRadius.xyz, position)), along = safeNormalize(cross(position, across));
    vec3 offset = (across * spot.x + along * spot.y) * drawn + streakAndRadius.xyz * spot.y;
    gl_Position = opacity > 0.004 && !isSheltered(position) ? toClip * vec4(position + offset, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
#if ORTHO
    // It keeps its perspective, as the sky does, so that the box fills a view of any height.
    float divisor = dot(position + offset, sightAndSkySlope.xyz) * sightAndSkySlope.w;
    gl_Position.zw *= divisor;
#endif
}
