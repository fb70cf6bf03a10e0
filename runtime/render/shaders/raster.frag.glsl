// Copies a raster pixel for pixel, each at its own depth. Its depths are distances ahead of the eye.
uniform sampler2D colors, depths;
uniform vec4 box;
uniform vec3 forward;

#if ATMOSPHERE
in vec4 atDepthZero;
flat in vec4 perDepth;
#endif
out vec4 pixel;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy - box.xy);
    pixel = texelFetch(colors, at, 0);
    if (pixel.a <= 0.0)
        discard;
    vec4 clip = toClip * vec4(forward * texelFetch(depths, at, 0).r, 1.0);
    float depth = clamp(clip.z / clip.w, -1.0, 1.0);
    gl_FragDepth = 0.5 * depth + 0.5;
#if ATMOSPHERE
    vec4 position = atDepthZero + depth * perDepth;
    pixel *= clarityAt(position.xyz / position.w);
#endif
}
