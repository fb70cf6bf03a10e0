// The steps of depth of field, at reduced resolution: scatter as gather, after Gustafsson's single-pass bokeh.

uniform sampler2D frame, depths, occlusion, blurs, reaches;
uniform int tileSide;

out vec4 result;

const float GOLDEN_ANGLE = 2.39996323;

// The signed radius in texels, from its byte.
float radiusOf(vec4 blur)
{
    return (blur.r * 255.0 - 127.0) / 127.0 * largestBlur;
}

void main()
{
    ivec2 texel = ivec2(gl_FragCoord.xy);
#if COLORS || BLURS
    // Averages a square of pixels.
    ivec2 last = textureSize(depths, 0) - 1;
    vec4 sum = vec4(0.0);
    float nearest = 1.0;
    for (int y = 0; y < stride; y++)
        for (int x = 0; x < stride; x++) {
            ivec2 pixel = min(texel * stride + ivec2(x, y), last);
            float depth = texelFetch(depths, pixel, 0).r;
            nearest = min(nearest, depth);
#if OCCLUSION
            sum += occlude(lightAndLitShare(texelFetch(frame, pixel, 0)), occlusionAt(occlusion, vec2(pixel), depth));
#else
            sum += lightAndLitShare(texelFetch(frame, pixel, 0));
#endif
        }
    result = sum / float(stride * stride);
#if BLURS
    // By its nearest pixel, so that nothing sharp lends its colour to the blur behind it.
    result.r = (blurAt(nearest) * 127.0 + 127.0) / 255.0;
#endif

#elif REACHES
    // The largest blur that may fall on a tile, which bounds the work of its texels.
    ivec2 last = textureSize(blurs, 0) - 1;
    int margin = int(ceil(largestBlur));
    float reach = 0.0;
    for (int y = -margin; y < tileSide + margin; y++)
        for (int x = -margin; x < tileSide + margin; x++) {
            float radius = radiusOf(texelFetch(blurs, clamp(texel * tileSide + ivec2(x, y), ivec2(0), last), 0));
            ivec2 outside = max(-ivec2(x, y), ivec2(x, y) + 1 - tileSide);
            reach = max(reach, abs(radius) + 1.0 > float(max(outside.x, outside.y)) ? abs(radius) : 0.0);
        }
    result = vec4(reach / largestBlur);

#else
    // Along a Vogel spiral, each tap counts if its own circle reaches this far. One that does not is replaced by the
    // mean so far. FOREGROUND averages the blur of what is in front of the focus in the same way, and puts the texel's
    // own beside it.
    vec2 size = vec2(textureSize(blurs, 0)), way = vec2(1.0, 0.0);
    float reach = texelFetch(reaches, texel / tileSide, 0).r * largestBlur + 0.5;
    float own = radiusOf(texelFetch(blurs, texel, 0));
#if FOREGROUND
    vec4 mean = vec4(max(-own, 0.0));
#else
    vec4 mean = texelFetch(frame, texel, 0);
#endif
    for (float count = 2.0, away = 0.8; away < reach; away = 0.8 * sqrt(count), count++) {
        vec2 place = clamp(gl_FragCoord.xy + way * away, vec2(0.5), size - 0.5);
        float blur = radiusOf(texelFetch(blurs, ivec2(place), 0));
        // What is behind can spread no further than what is in front of it is blurred.
        float radius = blur > own ? min(abs(blur), abs(own)) : abs(blur);
#if FOREGROUND
        vec4 tap = vec4(blur < 0.0 ? radius : 0.0);
#else
        vec4 tap = texelFetch(frame, ivec2(place), 0);
#endif
        mean += (tap - mean) * clamp(radius - away + 0.5, 0.0, 1.0) / count;
        way = mat2(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE)) * way;
    }
#if FOREGROUND
    mean.rg = vec2(2.0 * mean.r, abs(own)) / largestBlur;
#endif
    result = mean;
#endif
}
