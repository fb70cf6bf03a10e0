// Reads a material's maps. Only those that are used take a texture unit, in the order of tr_map.

#if MAPS
const int BASE_SLOT = 0, NORMAL_SLOT = BASE_MAP, EMISSIVE_SLOT = NORMAL_SLOT + NORMAL_MAP;
const int METAL_SLOT = EMISSIVE_SLOT + EMISSIVE_MAP, OCCLUSION_SLOT = METAL_SLOT + METAL_MAP;
const int TRANSMISSION_SLOT = OCCLUSION_SLOT + OCCLUSION_MAP, THICKNESS_SLOT = TRANSMISSION_SLOT + TRANSMISSION_MAP;
const int CLEARCOAT_SLOT = THICKNESS_SLOT + THICKNESS_MAP, CLEARCOAT_ROUGHNESS_SLOT = CLEARCOAT_SLOT + CLEARCOAT_MAP;
const int CLEARCOAT_NORMAL_SLOT = CLEARCOAT_ROUGHNESS_SLOT + CLEARCOAT_ROUGHNESS_MAP;
const int SHEEN_COLOR_SLOT = CLEARCOAT_NORMAL_SLOT + CLEARCOAT_NORMAL_MAP;
const int SHEEN_ROUGHNESS_SLOT = SHEEN_COLOR_SLOT + SHEEN_COLOR_MAP, SPECULAR_SLOT = SHEEN_ROUGHNESS_SLOT + SHEEN_ROUGHNESS_MAP;
const int SPECULAR_COLOR_SLOT = SPECULAR_SLOT + SPECULAR_MAP, IRIDESCENCE_SLOT = SPECULAR_COLOR_SLOT + SPECULAR_COLOR_MAP;
const int IRIDESCENCE_THICKNESS_SLOT = IRIDESCENCE_SLOT + IRIDESCENCE_MAP;
const int ANISOTROPY_SLOT = IRIDESCENCE_THICKNESS_SLOT + IRIDESCENCE_THICKNESS_MAP;
uniform sampler2D maps[ANISOTROPY_SLOT + ANISOTROPY_MAP];
#endif

#if MAPS_DIFFER
#define UV(slot) placeInMap(slot, uvSets.xy, uvSets.zw)
#elif MAPS
#define UV(slot) uv
#endif
#define READ(slot) texture(maps[slot], UV(slot))

vec4 baseColor()
{
    vec4 color = vec4(1.0);
#if VERTEX_COLORS && PER_PIXEL
    color = tint;
#endif
#if MATERIAL
    color *= material.base;
#endif
#if BASE_MAP
    color *= READ(BASE_SLOT);
#endif
    return color;
}

// It may discard, after which the derivatives that `texture` and `dFdx` need are undefined: call it last.
float opacityOf(float alpha)
{
#if CUTS_OUT
    if (alpha < material.cutoff)
        discard;
#endif
#if MATERIAL
    return mix(1.0, alpha, material.blends);
#else
    return alpha;
#endif
}

#if PER_PIXEL
// -1 if the back shows. By the winding alone, a file whose normals disagree with it would be dark from both sides.
float sideShown()
{
#if TWO_SIDED
    return dot(safeNormalize(cross(dFdx(position), dFdy(position))), normal) < 0.0 ? -1.0 : 1.0;
#else
    return 1.0;
#endif
}

// The front's directions to the picture's right and top, and its normal. Without tangents, they come from how the
// place in the picture changes across the screen.
mat3 tangentFrame(vec2 place)
{
    vec3 n = safeNormalize(normal);
#if TANGENTS
    vec3 right = safeNormalize(tangent.xyz - n * dot(n, tangent.xyz));
    return mat3(right, cross(n, right) * (tangent.w < 0.0 ? -1.0 : 1.0), n);
#else
    vec3 acrossX = cross(dFdy(position), n), acrossY = cross(n, dFdx(position));
    vec2 uvX = dFdx(place), uvY = dFdy(place);
    float facing = dot(dFdx(position), acrossX) < 0.0 ? -1.0 : 1.0;
    return mat3(facing * safeNormalize(acrossX * uvX.x + acrossY * uvY.x),
                -facing * safeNormalize(acrossX * uvX.y + acrossY * uvY.y), n);
#endif
}

// The back of a bump is a dent, so the whole normal turns over with the side.
vec3 bumped(vec2 place, vec4 texel, float scale)
{
    return sideShown() * safeNormalize(tangentFrame(place) * ((texel.xyz * 2.0 - 1.0) * vec3(scale, scale, 1.0)));
}

vec3 shadingNormal(vec3 smoothNormal)
{
#if NORMAL_MAP
    return bumped(UV(NORMAL_SLOT), READ(NORMAL_SLOT), material.normalScale);
#else
    return smoothNormal;
#endif
}

vec3 emission()
{
#if EMISSIVE_MAP
    return material.emissive * diffuse.rgb * READ(EMISSIVE_SLOT).rgb;
#elif MATERIAL
    return material.emissive * diffuse.rgb;
#else
    return vec3(0.0);
#endif
}

float bakedOcclusion()
{
#if OCCLUSION_MAP
    return mix(1.0, READ(OCCLUSION_SLOT).r, material.occlusionStrength);
#else
    return 1.0;
#endif
}
#endif

#if PHYSICAL
void readReflectance(inout Surface s)
{
    vec3 color = vec3(0.04);
    float strength = 1.0;
#if MATERIAL
    color = material.specularColor;
    strength = material.specularStrength;
#endif
#if METAL_MAP && GLOSSY
    vec4 texel = READ(METAL_SLOT);
    color *= texel.rgb;
    s.roughness = mix(s.roughness, 1.0 - (1.0 - s.roughness) * texel.a, material.mapsApply.y);
#elif METAL_MAP
    vec2 texel = mix(vec2(1.0), READ(METAL_SLOT).bg, material.mapsApply.xy);
    s.metal *= texel.x;
    s.roughness *= texel.y;
#endif
#if SPECULAR_MAP
    strength *= READ(SPECULAR_SLOT).a;
#endif
#if SPECULAR_COLOR_MAP
    color *= READ(SPECULAR_COLOR_SLOT).rgb;
#endif
    s.f0 = min(color * specular.rgb, 1.0) * strength;
    s.f90 = min(largest(specular.rgb), 1.0) * strength;
}

void readLayers(inout Surface s)
{
#if CLEARCOAT
    s.clearcoat = material.clearcoat;
    s.clearcoatRoughness = material.clearcoatRoughness;
#endif
#if CLEARCOAT_MAP
    s.clearcoat *= READ(CLEARCOAT_SLOT).r;
#endif
#if CLEARCOAT_ROUGHNESS_MAP
    s.clearcoatRoughness *= READ(CLEARCOAT_ROUGHNESS_SLOT).g;
#endif
#if CLEARCOAT_NORMAL_MAP
    s.clearcoatNormal = bumped(UV(CLEARCOAT_NORMAL_SLOT), READ(CLEARCOAT_NORMAL_SLOT), material.clearcoatNormalScale);
#endif
#if SHEEN
    s.sheenColor = material.sheenColor;
    s.sheenRoughness = material.sheenRoughness;
#endif
#if SHEEN_COLOR_MAP
    s.sheenColor *= READ(SHEEN_COLOR_SLOT).rgb;
#endif
#if SHEEN_ROUGHNESS_MAP
    s.sheenRoughness *= READ(SHEEN_ROUGHNESS_SLOT).a;
#endif
    s.sheenRoughness = clamp(s.sheenRoughness, 0.07, 1.0);
#if IRIDESCENCE
    s.iridescence = material.iridescence;
    s.filmThickness = material.iridescenceThickness.y;
#endif
#if IRIDESCENCE_MAP
    s.iridescence *= READ(IRIDESCENCE_SLOT).r;
#endif
#if IRIDESCENCE_THICKNESS_MAP
    s.filmThickness = mix(material.iridescenceThickness.x, s.filmThickness, READ(IRIDESCENCE_THICKNESS_SLOT).g);
#endif
}

#if ANISOTROPY
void readAnisotropy(inout Surface s)
{
    vec2 along = material.anisotropy;
#if ANISOTROPY_MAP
    vec3 texel = READ(ANISOTROPY_SLOT).rgb;
    along = mat2(along, -along.y, along.x) * safeNormalize(vec3(texel.rg * 2.0 - 1.0, 0.0)).xy * texel.b;
#endif
    s.anisotropy = min(length(along), 1.0);
    vec3 grain = tangentFrame(uvSets.xy) * vec3(along + vec2(1e-6, 0.0), 0.0);
    s.grain = safeNormalize(grain - s.normal * dot(s.normal, grain));
}
#endif

// Specular antialiasing: the spread of the normals within a pixel is as good as more roughness.
float widened(float roughness, vec3 smoothNormal)
{
    vec3 x = dFdx(smoothNormal), y = dFdy(smoothNormal);
    float alpha = roughness * roughness;
    return sqrt(sqrt(min(alpha * alpha + min(0.1 * (dot(x, x) + dot(y, y)), 0.1), 1.0)));
}

Surface surfaceOf(vec3 base)
{
    vec3 smoothNormal = safeNormalize(normal) * sideShown();
    Surface s = Surface(position, safeNormalize(-sightTo(position)), shadingNormal(smoothNormal), smoothNormal,
                        base * diffuse.rgb, base * ambient.rgb, vec3(0.0), 0.0, finish.x, finish.y, 0.0, bakedOcclusion(),
                        0.0, 0.0, smoothNormal, vec3(0.0), 0.0, 0.0, 0.0, 0.0, vec3(0.0));
    readReflectance(s);
    readLayers(s);
#if ANISOTROPY
    readAnisotropy(s);
#endif
#if REFRACTS || BLENDED_GLASS
    s.transmission = finish.z;
#endif
#if TRANSMISSION_MAP
    s.transmission *= mix(1.0, READ(TRANSMISSION_SLOT).r, material.mapsApply.z);
#endif
#if !SIMPLE
    s.roughness = widened(s.roughness, smoothNormal);
    s.clearcoatRoughness = widened(s.clearcoatRoughness, smoothNormal);
#endif
    return s;
}
#endif
