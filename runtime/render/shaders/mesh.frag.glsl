// Shades a mesh with its material and maps.
#if DEPTH_ONLY

void main()
{
    stippleShadow();
#if CUTS_OUT
    opacityOf(baseColor().a);
#endif
}

#else

out vec4 pixel;

#if !PER_PIXEL

void main()
{
    pixel = shaded;
#if BASE_MAP
    // Both are encoded, and a product of powers is a power of the product.
    vec4 texel = READ(BASE_SLOT);
    pixel *= vec4(texel.rgb, opacityOf(texel.a));
#endif
}

#elif SHADOW_CATCHER

void main()
{
    float darkness = shadowOpacity(position, safeNormalize(normal) * sideShown()) * clarityAt(position);
    pixel = vec4(vec3(0.0), darkness * diffuse.a * opacityOf(baseColor().a));
}

#elif !PHYSICAL

void main()
{
    vec3 smoothNormal = safeNormalize(normal) * sideShown();
    vec4 base = baseColor();
    ShadingPoint s = ShadingPoint(position, shadingNormal(smoothNormal), diffuse, ambient, specular);
    s.diffuse.rgb *= base.rgb;
    s.ambient.rgb *= base.rgb * bakedOcclusion();
    vec3 color = shade(s, sunlightOn(position, smoothNormal)) + emission();
    pixel = outputPixel(throughAtmosphere(color, position), diffuse.a * opacityOf(base.a), ambient.a);
}

#else

#if REFRACTS
uniform sampler2D opaqueFrame;

// Where a ray that bends at the surface comes to. A model's volume, as glTF has it, ends where the ray leaves it.
vec3 endOfRay(Surface s, float ior, float depth)
{
    vec3 inward = refract(-s.toEye, s.normal, 1.0 / ior);
#if SOLID_GLASS
    // The ray bends again at the far side, which is a ball's where the near side curves as much, and else a slab's.
    // What it then meets is taken to lie a little way on. That is how a ball turns its surroundings upside down.
    float curvature = (length(dFdx(s.smoothNormal)) + length(dFdy(s.smoothNormal))) /
                      max(length(dFdx(s.position)) + length(dFdy(s.position)), 1e-18);
    float roundness = min(1.5 * curvature * depth, 1.0), chord = mix(1.0, -dot(inward, s.normal), roundness);
    vec3 outward = refract(inward, safeNormalize(mix(s.normal, -s.normal - 2.0 * chord * inward, roundness)), ior);
    return s.position + depth * (chord * inward + 2.0 * roundness * outward);
#else
    return s.position + depth * inward;
#endif
}

// The frame there. Roughness scatters the ray over a coarser mipmap, whose texels four taps hide.
vec3 refracted(Surface s, float ior, float depth)
{
    vec4 leaves = toClip * vec4(endOfRay(s, ior, depth), 1.0);
    vec2 size = vec2(textureSize(opaqueFrame, 0)), place = 0.5 + 0.5 * leaves.xy / max(leaves.w, 1e-6);
    float level = log2(max(size.x, size.y)) * s.roughness * clamp(2.0 * ior - 2.0, 0.0, 1.0);
#if SOLID_GLASS
    // However rough it is, it takes its colour from what is round about, and not from the whole picture.
    level = min(level, log2(1.0 + 0.1 * s.roughness * s.roughness * max(size.x, size.y)));
#endif
    vec2 reach = 0.45 * (exp2(level) - 1.0) / size, turned = vec2(reach.x, -reach.y);
    return lightInFrame(0.25 * (textureLod(opaqueFrame, place + reach, level) + textureLod(opaqueFrame, place - reach, level) +
                                textureLod(opaqueFrame, place + turned, level) + textureLod(opaqueFrame, place - turned, level)));
}

vec3 seenThrough(Surface s)
{
    float depth = thickness;
#if THICKNESS_MAP
    depth *= READ(THICKNESS_SLOT).g;
#endif
    vec3 behind = refracted(s, material.ior, depth);
#if DISPERSION
    float spread = (material.ior - 1.0) * 0.025 * material.dispersion;
    behind.r = refracted(s, material.ior - spread, depth).r;
    behind.b = refracted(s, material.ior + spread, depth).b;
#endif
#if SOLID_GLASS
    // Frosting also gathers light from beyond the frame.
    behind = mix(behind, diffuseEnvironment(s.normal), 0.5 * s.roughness * s.roughness);
#endif
    // Beer's law.
    return behind * exp(-material.absorption * depth);
}
#endif

void main()
{
    vec4 base = baseColor();
    Surface s = surfaceOf(base.rgb);
    Response r = responseOf(s);
    vec3 emitted = emission() + finish.w * s.base;
    float alpha = 1.0;
#if REFRACTS
    vec3 color = leaving(s, r, seenThrough(s), emitted);
#elif BLENDED_GLASS
    // Blending lets through the part that all colours share. The environment stands in for the rest, and for what
    // frosting scatters. Edges, where real glass bends the most, are made more solid.
    vec3 filtered = exp(-material.absorption * thickness), tint = filtered * s.base;
    float clear = min(tint.r, min(tint.g, tint.b)) * (0.92 - 0.5 * s.roughness) * sqrt(r.facing);
    vec3 color = leaving(s, r, diffuseEnvironment(-s.toEye) * (filtered - clear / max(s.base, 1e-4)), emitted);
    alpha = clamp(max(1.0 - clear * s.transmission * r.entering, largest(color)), 1e-3, 1.0);
    color /= alpha;
#else
    vec3 color = leaving(s, r, vec3(0.0), emitted);
#endif
    color = mix(color, s.base + emitted, ambient.a);
    pixel = outputPixel(throughAtmosphere(color, position), alpha * diffuse.a * opacityOf(base.a), ambient.a);
}

#endif
#endif
