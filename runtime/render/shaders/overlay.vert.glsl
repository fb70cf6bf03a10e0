layout(location = 0) in vec3 inPosition;
layout(location = 2) in vec4 inColor;
layout(location = 9) in vec4 inSpot;

out vec4 color, spot;

void main()
{
    gl_Position = toClip * vec4(inPosition, 1.0);
    color = inColor;
    spot = inSpot;
}
