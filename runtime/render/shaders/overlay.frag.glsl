// Colours are sRGB, and multiplied by their alpha. overlay.h says what `uv` means to each kind of quad.

in vec4 color, uv;
out vec4 pixel;
uniform sampler2D baseMap;

void main()
{
    // Antialiasing may read values from a little beyond an edge.
    pixel = clamp(color, 0.0, 1.0);
#if PICTURE_QUADS
    // The bias keeps letters sharp.
    pixel *= texture(baseMap, uv.xy, -0.7);
#elif ROUNDED_RECTANGLE_QUADS
    float outside = length(max(abs(uv.xy) - uv.zw, 0.0)) - 1.0;
    float pixelSize = 0.5 * (length(dFdx(uv.xy)) + length(dFdy(uv.xy)));
    pixel *= clamp(-outside / max(pixelSize, 1e-6), 0.0, 1.0);
#elif RIBBON_QUADS
    float across = max(1.0 - uv.x * uv.x, 0.0);
    pixel *= across * across;
#elif GLOW_QUADS
    float radius = length(uv.xy), away = clamp((radius - 1.0) / (uv.z - 1.0), 0.0, 1.0);
    float rim = pow(min(radius, 1.0), uv.w);
    pixel *= rim * (1.0 - away) * (1.0 - away) * (0.45 * exp(-3.0 * away) + 0.55 * exp(-24.0 * away));
#elif PUFF_QUADS
    float inside = max(1.0 - dot(uv.xy, uv.xy), 0.0);
    pixel *= inside * inside;
    pixel.a *= 1.0 - uv.z;
#endif
}
