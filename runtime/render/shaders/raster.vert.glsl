// Covers a box of the picture's pixels with a strip of two triangles.
uniform vec4 box;
uniform vec2 pictureSize;

#if ATMOSPHERE
out vec4 atDepthZero;
flat out vec4 perDepth;
#endif

void main()
{
    vec2 corner = box.xy + box.zw * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(corner / pictureSize * 2.0 - 1.0, 0.0, 1.0);
#if ATMOSPHERE
    mat4 fromClip = inverse(toClip);
    atDepthZero = fromClip * gl_Position;
    perDepth = fromClip[2];
#endif
}
