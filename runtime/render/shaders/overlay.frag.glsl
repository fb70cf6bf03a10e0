// Colours are sRGB, and multiplied by their alpha. overlay.h says what `spot` means to each brush.

in vec4 color, spot;
out vec4 pixel;
uniform sampler2D baseMap;

void main()
{
    // Antialiasing may read values from a little beyond an edge.
    pixel = clamp(color, 0.0, 1.0);
#if PICTURE_BRUSH
    // The bias keeps letters sharp.
    pixel *= texture(baseMap, spot.xy, -0.7);
#elif PLATE_BRUSH
    float outside = length(max(abs(spot.xy) - spot.zw, 0.0)) - 1.0;
    float pixelSize = 0.5 * (length(dFdx(spot.xy)) + length(dFdy(spot.xy)));
    pixel *= clamp(-outside / max(pixelSize, 1e-6), 0.0, 1.0);
#elif RIBBON_BRUSH
    float across = max(1.0 - spot.x * spot.x, 0.0);
    pixel *= across * across;
#elif GLOW_BRUSH
    float radius = length(spot.xy), away = clamp((radius - 1.0) / (spot.z - 1.0), 0.0, 1.0);
    float rim = pow(min(radius, 1.0), spot.w);
    pixel *= rim * (1.0 - away) * (1.0 - away) * (0.45 * exp(-3.0 * away) + 0.55 * exp(-24.0 * away));
#elif PUFF_BRUSH
    float inside = max(1.0 - dot(spot.xy, spot.xy), 0.0);
    pixel *= inside * inside;
    pixel.a *= 1.0 - spot.z;
#endif
}
