// overlay/stroke.c has placed the corners: in pixels, and at their depth in clip space.
layout(location = 0) in vec3 inPosition;
layout(location = 2) in vec4 inColor;
layout(location = 9) in vec4 inUv;

uniform vec2 pictureSize;

out vec4 color, uv;
#if ATMOSPHERE
out vec4 homogeneousPosition;
#endif

void main()
{
    gl_Position = vec4(inPosition.xy / pictureSize * 2.0 - 1.0, inPosition.z, 1.0);
    color = inColor;
    uv = inUv;
#if ATMOSPHERE
    homogeneousPosition = inverse(toClip) * gl_Position;
#endif
}
