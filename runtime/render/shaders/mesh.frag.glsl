// Shades a mesh with its material and maps.
#if MATERIAL_MAPS
in vec2 uv;
uniform sampler2D baseMap, normalMap, emissiveMap, metalMap;

// It may discard, after which the derivatives that `texture` and `dFdx` need are undefined: use those first.
vec4 baseColor(vec4 vertexColor)
{
    vec4 color = materialBase * vertexColor;
#if BASE_MAP
    color *= texture(baseMap, uv);
#endif
#if CUTS_OUT
    if (color.a < emissiveAndCutoff.w)
        discard;
#endif
    return vec4(color.rgb, mix(1.0, color.a, materialMetal.w));
}
#endif

#if DEPTH_ONLY

void main()
{
#if CUTS_OUT
    baseColor(vec4(1.0));
#endif
}

#elif !PER_PIXEL

in vec4 shaded;
out vec4 pixel;

void main()
{
    pixel = shaded;
}

#else

in vec3 position;
centroid in vec3 normal;
flat in vec4 diffuse, ambient, specular;
#if VERTEX_COLORS
centroid in vec4 tint;
#endif
out vec4 pixel;

#if NORMAL_MAP
// The picture's directions come from how uv changes across the screen, so meshes need no tangents.
vec3 bumped(vec3 n)
{
    vec3 acrossX = cross(dFdy(position), n), acrossY = cross(n, dFdx(position));
    vec2 uvX = dFdx(uv), uvY = dFdy(uv);
    float facing = dot(dFdx(position), acrossX) < 0.0 ? -1.0 : 1.0;
    vec3 right = safeNormalize(acrossX * uvX.x + acrossY * uvY.x), down = safeNormalize(acrossX * uvX.y + acrossY * uvY.y);
    vec3 bump = texture(normalMap, uv).xyz * 2.0 - 1.0;
    return safeNormalize(facing * (right * bump.x - down * bump.y) + n * bump.z);
}
#endif

#if MATERIAL_MAPS
vec2 metalAndRoughness()
{
#if METAL_MAP
    return materialMetal.xy * texture(metalMap, uv).bg;
#else
    return materialMetal.xy;
#endif
}

// Metal and roughness, in the terms of the one lighting model. With no surroundings to mirror, metal keeps some
// diffuse light and gets more of the sky's, or it would be black.
void applyMetal(inout ShadingPoint s, vec3 base, vec2 metalAndRough)
{
    float metal = clamp(metalAndRough.x, 0.0, 1.0) * materialMetal.z * (1.0 - s.ambient.a);
    float rough = clamp(metalAndRough.y, 0.2, 1.0);
    s.diffuse.rgb *= 1.0 - 0.6 * metal;
    s.ambient.rgb *= 1.0 + 0.5 * metal;
    s.specular.rgb *= mix(vec3(1.0), mix(vec3(0.1), base * 1.5, metal), materialMetal.z);
    s.specular.a = s.specular.a < 0.0 ? min(2.0 / pow(rough, 4.0) - 1.0, 1000.0) : s.specular.a;
}
#endif

void main()
{
    ShadingPoint s = ShadingPoint(position, safeNormalize(normal), diffuse, ambient, specular);
    vec4 base = vec4(1.0);
    vec3 glow = vec3(0.0);
#if VERTEX_COLORS
    base = tint;
#endif
#if TWO_SIDED
    // By the winding alone, a file whose normals disagree with it would be dark from both sides.
    vec3 face = cross(dFdx(position), dFdy(position));
    s.normal = dot(safeNormalize(face), s.normal) < 0.0 ? -s.normal : s.normal;
#endif
    float sunlight = sunlightOn(s);
#if NORMAL_MAP
    s.normal = bumped(s.normal);
#endif
#if MATERIAL_MAPS
    glow = emissiveAndCutoff.rgb * s.diffuse.rgb;
#if EMISSIVE_MAP
    glow *= texture(emissiveMap, uv).rgb;
#endif
    vec2 metalAndRough = metalAndRoughness();
    base = baseColor(base);
    applyMetal(s, base.rgb, metalAndRough);
#endif
    s.diffuse *= base;
    s.ambient.rgb *= base.rgb;
    pixel = vec4(toSrgb(throughAtmosphere(shade(s, sunlight) + glow, position)), s.diffuse.a);
}

#endif
