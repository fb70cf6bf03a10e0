// Shades the ground.
#if !DEPTH_ONLY && !SUNKEN
in vec3 spot;
uniform sampler2D normalMap;

vec3 groundNormal()
{
    vec4 both = textureLod(normalMap, spot.xy, 0.0);
    vec2 level = mix(both.xy, both.zw, clamp(spot.z, 0.0, 1.0)) * (255.0 / 127.0) - 128.0 / 127.0;
    return vec3(level.x, sqrt(max(1.0 - dot(level, level), 1e-4)), level.y);
}
#endif

#if DEPTH_ONLY

void main()
{
}

#elif SUNKEN

in vec3 shaded;
out vec4 pixel;

void main()
{
    pixel = vec4(shaded, 1.0);
}

#elif !PER_PIXEL

flat in vec3 toSun;
in vec3 shaded, sunlit;
#if DETAILED
in vec3 grain;
uniform sampler2D detailMap; // the turf, with a cheaper filter
#endif
out vec4 pixel;

void main()
{
    pixel = vec4(sqrt(mix(shaded, sunlit, max(dot(groundNormal(), toSun), 0.0))), 1.0);
#if DETAILED
    pixel.rgb *= 1.0 + grain.z * (texture(detailMap, grain.xy).g - 0.5);
#endif
}

#else

in vec3 position;
in vec4 normalAndCover;
out vec4 pixel;
uniform sampler2D baseMap, stoneMap;
uniform vec3 outward;

vec4 signedTexture(sampler2D map, vec2 uv)
{
    return texture(map, uv, -0.5) * 2.0 - 1.0;
}

// Projected from two sides, so that cliffs are not streaked. Gives the slope, and the tone.
vec4 rockAt(vec3 normal, float repeats)
{
    vec3 at = (position + wrappedAndSnowLine.xyz) * (repeats / 8192.0);
    vec4 east = signedTexture(stoneMap, at.zy), south = signedTexture(stoneMap, at.xy);
    float share = smoothstep(0.35, 0.65, abs(normal.x) / (abs(normal.x) + abs(normal.z) + 1e-4));
    return mix(vec4(south.b, south.a, 0.0, south.r), vec4(0.0, east.a, east.b, east.r), share);
}

ShadingPoint naturalGround(vec3 normal)
{
    vec4 wide = signedTexture(turfMap, turned(position, 4.0, 1.0)) * broadShare(position);
    vec4 middle = signedTexture(turfMap, turned(position, 53.0, -38.0));
    vec4 near = signedTexture(turfMap, turned(position, 590.0, 410.0));
    float blades = signedTexture(turfMap, turned(position, 4300.0, -1500.0)).g;
    float pebbles = signedTexture(stoneMap, turned(position, 3100.0, 900.0)).g;
    vec4 crags = rockAt(normal, 37.0), cracks = rockAt(normal, 611.0);

    float close = middle.r + 0.45 * near.r + 0.1 * blades;
    Layers layers = layersAt(position, normal, wide.r, close + 0.5 * crags.w * smoothstep(0.05, 0.2, 1.0 - normal.y));
    layers.sand = smoothstep(0.3, 0.7, layers.sand - 0.28 * blades);
    vec3 grass = grassAt(position, wide.r, close, clamp(normalAndCover.w, 0.0, 1.0)) * (1.0 + 0.65 * blades + 0.3 * near.g);
    float shingle = 0.25 + 0.75 * smoothstep(-0.2, 0.2, close);
    vec3 tones = 1.0 + vec3(0.6 * pebbles + 0.4 * near.r, 0.8 * shingle * pebbles - 0.25 * shingle,
                            0.6 * crags.w + 0.55 * cracks.w + 0.15 * pebbles);

    vec2 lumps = mat2(0.81, 0.58, -0.58, 0.81) * middle.ba * 0.22 + mat2(0.82, -0.57, 0.57, 0.82) * near.ba * 0.22;
    vec3 slope = mix(vec3(lumps.x, 0.0, lumps.y), 0.7 * crags.xyz + 0.6 * cracks.xyz, layers.rock);
    slope *= 1.0 - 0.65 * max(layers.snow, layers.sand);
    return matte(position, normalize(normal - slope), layered(grass, layers, wide.r + 0.4 * crags.w, max(tones, 0.2)));
}

void main()
{
#if SIDE
    ShadingPoint s = matte(position, outward, mix(EARTH, GREY_ROCK, 0.5) * 0.7);
#elif DRAPED
    ShadingPoint s = matte(position, groundNormal(), texture(baseMap, drape.xy + position.xz * drape.zw).rgb);
#else
    ShadingPoint s = naturalGround(groundNormal());
#endif
    ShadingPoint smoothed = s;
#if !SIDE
    smoothed.normal = normalize(normalAndCover.xyz);
#endif
    pixel = outputPixel(throughAtmosphere(shade(s, sunlightOn(smoothed)), position), 1.0, 0.0);
}

#endif
