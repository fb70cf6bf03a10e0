// Morphs a ground tile's vertices towards the next level of detail.
layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNextPosition;
layout(location = 2) in vec4 inNormalAndCover;
layout(location = 3) in vec4 inNextNormalAndCover;

uniform vec4 tileCorner; // x and z from the anchor; the scale and offset into its map
uniform vec2 tileMorph;  // the range at which it begins to turn into the next level, and how fast

#if !DEPTH_ONLY && !SUNKEN
out vec3 spot; // in the tile's map, and how far it has turned
#endif
#if PER_PIXEL
out vec3 position;
out vec4 normalAndCover; // the cover is by trees
#elif SUNKEN
out vec3 shaded;
#elif !DEPTH_ONLY
flat out vec3 toSun;
out vec3 shaded, sunlit; // the squares of its encoded colours with no sun, and facing the sun
#if DETAILED
out vec3 grain;
#endif
#endif

// Detail fades out down to this depth of water, below which ground.c draws it without any.
const float SUNKEN_DEPTH = 0.7;

vec3 encodeSquared(vec3 linear)
{
    vec3 encoded = outputPixel(linear, 1.0, 0.0).rgb;
    return encoded * encoded;
}

// A texture's noise, blurred to suit the gaps between vertices at that range.
float noiseAt(vec3 point, float range, float along, float across)
{
    float level = log2(range * length(vec2(along, across)) / 700.0);
    return textureLod(turfMap, turned(point, along, across), level).r * 2.0 - 1.0;
}

void main()
{
    vec3 corner = vec3(tileCorner.x, 0.0, tileCorner.y);
    vec3 own = (corner + inPosition) - eyeAndAltitude.xyz, next = (corner + inNextPosition) - eyeAndAltitude.xyz;
    float morph = clamp((rangeTo(own.xz) - tileMorph.x) * tileMorph.y, 0.0, 1.0);
    vec3 point = morph < 1.0 ? mix(own, next, morph) : next;
    gl_Position = toClip * vec4(point, 1.0);
#if !DEPTH_ONLY
    vec4 bytes = mix(inNormalAndCover, inNextNormalAndCover, morph);
    vec3 normal = normalize(bytes.xyz * 255.0 - 128.0);
#if !SUNKEN
    spot = vec3(mix(inPosition.xz, inNextPosition.xz, morph) * tileCorner.z + tileCorner.w, morph);
#endif
#if PER_PIXEL
    position = point;
    normalAndCover = vec4(normal, bytes.w);
#else
    float range = rangeTo(point.xz);
    float broad = noiseAt(point, range, 4.0, 1.0) * broadShare(point), close = noiseAt(point, range, 53.0, -38.0);
    Layers layers = layersAt(point, normal, broad, close);
    vec3 color = layered(grassAt(point, broad, close, bytes.w), layers, broad, vec3(1.0 + 0.6 * close));
    ShadingPoint s = matte(point, normal, color);
    vec3 unsunned = shade(s, 0.0);
    vec3 darkest = encodeSquared(throughAtmosphere(unsunned, point));
    vec3 brightest = encodeSquared(throughAtmosphere(unsunned + DIRECT * s.diffuse.rgb * sunDiffuse.rgb, point));
    vec3 smoothed = mix(darkest, brightest, max(dot(normal, toSunAndFill.xyz), 0.0));
#if SUNKEN
    shaded = sqrt(smoothed);
#else
    float detail = smoothstep(-SUNKEN_DEPTH, 0.0, layers.aboveWater);
    shaded = mix(smoothed, darkest, detail);
    sunlit = mix(smoothed, brightest, detail);
    toSun = toSunAndFill.xyz;
#endif
#if DETAILED
    float strength = (1.0 - smoothstep(0.2 * fades.z, 0.7 * fades.z, range)) * (0.85 - 0.8 * color.b);
    grain = vec3(turned(point, 3300.0, -1200.0), strength * detail);
#endif
#endif
#endif
}
