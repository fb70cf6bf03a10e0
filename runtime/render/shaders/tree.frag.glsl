// The maps hold the square roots of linear colours. An impostor's are multiplied by their opacity.

uniform sampler2D foliageMap, colorMap, normalMap;

in vec2 uv;
out vec4 pixel;

#if BAKING
in vec3 facing;
in float openness;

void main()
{
    vec4 texel = texture(foliageMap, uv);
    if (texel.a < 0.45)
        discard;
    pixel = vec4(BAKING_NORMALS == 1 ? normalize(facing) * 0.5 + 0.5 : texel.rgb * sqrt(openness), 1.0);
}
#else

flat in vec2 presenceAndBlend;
#if DEPTH_ONLY
#elif PER_PIXEL
in vec3 at, facing, tint;
flat in vec4 acrossAndLift;
#else
flat in vec3 dark;
in vec3 light;
#endif

const float CUTOFF = IMPOSTOR == 1 ? 0.36 : 0.45;
const vec2 NEXT_VIEW = vec2(0.0, 0.25);

float dither()
{
    return fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
}

vec4 bakedIn(sampler2D map)
{
#if PER_PIXEL || DEPTH_ONLY
    vec4 texel = mix(texture(map, uv), texture(map, uv + NEXT_VIEW), presenceAndBlend.y);
#else
    // The same for all four pixels of a block, which choose their level together.
    float chance = fract(dot(floor(gl_FragCoord.xy * 0.5), vec2(0.5698403, 0.7548777)));
    vec4 texel = texture(map, chance < presenceAndBlend.y ? uv + NEXT_VIEW : uv);
#endif
    return vec4(texel.rgb / max(texel.a, 0.01), texel.a);
}

void main()
{
#if IMPOSTOR
    vec4 texel = bakedIn(colorMap);
#else
    vec4 texel = texture(foliageMap, uv);
#endif

#if DEPTH_ONLY
    if (texel.a < 0.5)
        discard;
#elif PER_PIXEL
#if IMPOSTOR
    vec3 across = acrossAndLift.xyz, up = cross(facing, across), baked = bakedIn(normalMap).xyz * 2.0 - 1.0;
    up *= up.y < 0.0 ? -1.0 : 1.0;
    vec3 direction = safeNormalize(mat3(across, up, facing) * baked) + 0.3 * toSunAndFill.xyz;
#else
    vec3 direction = facing;
#endif
    // With antialiasing, opacity becomes the share of samples covered.
    float edge = clamp((texel.a - CUTOFF) / max(fwidth(texel.a), 0.05) + 0.5, 0.0, 1.0);
    float faded = floor(4.0 * presenceAndBlend.x + dither()) / 4.0;
    if (min(edge, faded) < 0.13)
        discard;
    vec4 albedo = vec4(texel.rgb * texel.rgb * tint, 0.0);
    ShadingPoint s = ShadingPoint(at, safeNormalize(direction), albedo, albedo, vec4(0.0, 0.0, 0.0, 1.0)), lifted = s;
    lifted.position += toSunAndFill.xyz * acrossAndLift.w;
    // Some sunlight is scattered into the deepest crown.
    pixel = outputPixel(throughAtmosphere(shade(s, 0.12 + 0.88 * sunlightOn(lifted)), at), min(edge, faded), 0.0);
#else
    if (texel.a < CUTOFF || dither() > presenceAndBlend.x)
        discard;
    pixel = vec4(sqrt(dark + light * texel.rgb * texel.rgb), 1.0);
#endif
}
#endif
