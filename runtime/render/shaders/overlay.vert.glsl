// Places an overlay's quads, and fades them in haze.
layout(location = 0) in vec3 inPosition;
layout(location = 2) in vec4 inColor;
layout(location = 9) in vec4 inUv;

out vec4 color, uv;

void main()
{
    gl_Position = toClip * vec4(inPosition, 1.0);
    // What is behind is as deep in the haze, so to fade is to take its colour.
    color = inColor * clarityAt(inPosition);
    uv = inUv;
}
