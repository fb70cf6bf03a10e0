// Coverage follows from the distance to a rounded rectangle, as in overlay.frag.glsl, which antialiases at any quality.
in vec4 color, uv;
#if ATMOSPHERE
in vec4 homogeneousPosition;
#endif
out vec4 pixel;

const float OPAQUE = 0.98;

void main()
{
    float outside = length(max(abs(uv.xy) - uv.zw, 0.0)) - 1.0;
    pixel = clamp(color, 0.0, 1.0) * clamp(-outside / max(length(dFdx(uv.xy)), 1e-6), 0.0, 1.0);
#if ATMOSPHERE
    pixel *= clarityAt(homogeneousPosition.xyz / homogeneousPosition.w);
#endif
#if BLENDED
    if (pixel.a <= 0.0 || pixel.a >= OPAQUE)
        discard;
#else
    if (pixel.a < OPAQUE)
        discard;
#endif
}
