// Shades a raindrop or a snowflake.
in vec2 spot;
in vec4 color;
out vec4 pixel;

void main()
{
    float inside = max(1.0 - dot(spot, spot), 0.0);
    pixel = color * inside * inside * (3.0 - 2.0 * inside);
}
