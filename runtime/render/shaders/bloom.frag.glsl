// The steps of bloom, as in Bjorge's dual filter: take the light above white, halve it again and again, then add the
// levels together on the way back up.

uniform sampler2D source;
uniform vec2 texelSize; // of the source
uniform float falloff;  // how much a level counts beside the next finer

in vec2 uv;
out vec4 result;

// A little more than the sun and the sky together give a white thing.
const float WHITE = 1.5;

vec3 around(vec2 offset)
{
    vec2 a = offset * texelSize, b = vec2(-offset.y, offset.x) * texelSize;
    return textureLod(source, uv + a, 0.0).rgb + textureLod(source, uv - a, 0.0).rgb +
           textureLod(source, uv + b, 0.0).rgb + textureLod(source, uv - b, 0.0).rgb;
}

void main()
{
#if THRESHOLD
    // Each pixel is judged before any are mixed, or a thin glow would come and go as it moved. Reading only the
    // black squares of a chequerboard halves the work, and still finds a thin line.
    ivec2 last = textureSize(source, 0) - 1, corner = ivec2(gl_FragCoord.xy) * stride;
    vec3 sum = vec3(0.0);
    for (int y = 0; y < stride; y++)
        for (int x = y & 1; x < stride; x += 2) {
            vec4 pixel = texelFetch(source, min(corner + ivec2(x, y), last), 0);
            // In a pixel that is partly unlit, white would pass for a highlight.
            vec3 light = PLAIN_SOURCE == 1 ? pixel.rgb : undoRollOff(pixel.rgb) * step(0.99, pixel.a);
            sum += light * (1.0 - WHITE / max(max(light.r, light.g), max(light.b, WHITE)));
        }
    // So that a query can tell whether anything blooms.
    if (sum.r + sum.g + sum.b < 0.01)
        discard;
    result = vec4(sum / float((stride * stride + 1) / 2), 0.0);
#elif DOWNSAMPLE
    result = vec4((4.0 * textureLod(source, uv, 0.0).rgb + around(vec2(1.0)) + around(vec2(1.5, 0.0))) / 12.0, 0.0);
#else
    result = vec4((around(vec2(1.0, 0.0)) + 2.0 * around(vec2(0.5))) * (falloff / 12.0), 0.0);
#endif
}
