// The point lights, spot lights and further suns that reach a place, and their shadows. The block matches lighting.h.

// A loop whose body does no harm if it runs once too often. llvmpipe runs the body once more to learn that a test at the top
// has failed, so on the desktop the test is at the bottom. A browser cannot have that: SwiftShader then loses a pixel's last
// iteration if its neighbours go on.
#ifdef GL_ES
#define WHILE(test) while (test)
#define END_WHILE(test)
#else
#define WHILE(test) do
#define END_WHILE(test) while (test);
#endif

#if SHADOWS || LOCAL_SHADOWS
// Percentage-closer filtering. Each lookup blends four texels, and four are placed and weighed to make a tent over sixteen.
float filteredShadow(highp sampler2DShadow map, vec3 at, vec2 texel)
{
    vec2 inTexels = at.xy / texel + 0.5, corner = floor(inTexels), past = inTexels - corner;
    vec2 lowWeight = 3.0 - 2.0 * past, highWeight = 1.0 + 2.0 * past;
    vec2 low = (corner - 1.5 + (2.0 - past) / lowWeight) * texel, high = (corner + 0.5 + past / highWeight) * texel;
    vec4 lit = vec4(textureLod(map, vec3(low, at.z), 0.0), textureLod(map, vec3(high.x, low.y, at.z), 0.0),
                    textureLod(map, vec3(low.x, high.y, at.z), 0.0), textureLod(map, vec3(high, at.z), 0.0));
    return dot(lowWeight.x * lit.xz + highWeight.x * lit.yw, vec2(lowWeight.y, highWeight.y)) / 16.0;
}

// Normal offset: stepping off a surface keeps it from shading itself; the more so, the more it slopes away from the light.
// A round shape's facets lie up to a third of a pixel under the surface that its normals describe, so pixels count too.
float shadowLift(float facing, float texel, float pixel)
{
    return texel * (0.5 + 1.5 * sqrt(max(1.0 - facing * facing, 0.0))) + 0.5 * pixel;
}
#endif

#if LOCAL_LIGHTS
struct LocalLight {
    vec4 place, aim, diffuse, specular;
};
struct LocalShadow {
    vec4 sideAndStrength, upAndRadius, forwardAndFaces, tile, zoomAndTexel;
};
layout(std140) uniform LocalLights {
    LocalLight localLights[MAX_LOCAL_LIGHTS];
    LocalShadow localShadows[8];
    vec4 atlasTexelAndNear;
    uvec4 shadowedLights;
    vec4 gridRight, gridUp, gridForward, gridSlicing;
    uvec4 tileLights[24 * 16], sliceLights[64];
};

struct LocalLightList {
    uvec4 left; // a bit for each light
#if LOCAL_SHADOWS
    vec4 shade[2]; // of the first eight
#endif
};

struct IncidentLight {
    vec3 direction, diffuse, specular;
};

// Clears the lowest bit that is set, and returns its index, or 0. The exponent of a power of two is its logarithm.
int takeLowestBit(inout uint bits)
{
    uint lowest = bits & (0u - bits);
    bits ^= lowest;
    return max((floatBitsToInt(float(lowest)) >> 23) - 127, 0);
}

#if LOCAL_SHADOWS
uniform highp sampler2DShadow localShadowMap;
uniform highp sampler2D localShadowDepths; // the same atlas, read without comparing

// From the light's frame. A cube's six faces lie in three columns and two rows.
vec3 inAtlas(LocalShadow shadow, vec3 point)
{
    bool isCube = shadow.forwardAndFaces.w > 1.0;
    vec3 size = abs(point);
    float column = !isCube || size.z >= max(size.x, size.y) ? 0.0 : size.x >= size.y ? 1.0 : 2.0;
    vec3 inFace = column == 0.0 ? point : column == 1.0 ? point.yzx : point.zxy;
    float row = isCube && inFace.z < 0.0 ? 1.0 : 0.0;
    float perDepth = 1.0 / max(abs(inFace.z), atlasTexelAndNear.z);
    vec2 across = clamp(vec2(inFace.x * (2.0 * row - 1.0), inFace.y) * perDepth * shadow.zoomAndTexel.x, -0.5, 0.5);
    return vec3(shadow.tile.xy + (across + vec2(column, row) + 0.5) * shadow.tile.zw, 1.0 - atlasTexelAndNear.z * perDepth);
}

// A blocker that far to the side hides none of the light unless it also is well towards it. Asking half of that keeps
// a floor and a wall from shading each other where they meet. Returns a share of the distance from the light.
float blockersWithin(float aside, float radius)
{
    return 1.0 - 0.5 * aside / (radius + aside + 1e-9);
}

// Percentage-closer soft shadows: a search for blockers gives the penumbra's width, over which the map is then filtered.
// The taps lie on a Vogel disc in the surface's own plane, so a wide filter needs no more bias than a narrow one.
float softShadow(LocalShadow shadow, vec3 point, vec3 normal, float noise, float sharp)
{
    const mat2 GOLDEN_TURN = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
    float radius = shadow.upAndRadius.w, span = length(point);
    vec3 ray = point / span, u = normalize(cross(ray, abs(ray.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0))), v = cross(ray, u);
    float facing = min(dot(normal, ray), -0.15);
    u -= ray * (dot(normal, u) / facing);
    v -= ray * (dot(normal, v) / facing);
    vec2 spoke = vec2(cos(6.2831853 * noise), sin(6.2831853 * noise));

    float widest = min(1.5 * radius, 0.12 * span), taps = radius > 0.0 ? 12.0 : 1.0, tap = 0.0;
    vec2 gaps = vec2(0.0); // their sum, each over its blocker's distance from the light; and their number
    WHILE(tap < taps) {
        float aside = widest * tap / taps, share = blockersWithin(aside, radius);
        vec3 at = inAtlas(shadow, share * (point + (u * spoke.x + v * spoke.y) * aside));
        float blocker = textureLod(localShadowDepths, at.xy, 0.0).r;
        gaps += blocker < at.z ? vec2((1.0 - blocker) / ((1.0 - at.z) * share) - 1.0, 1.0) : vec2(0.0);
        spoke = GOLDEN_TURN * spoke;
        tap++;
    } END_WHILE(tap < taps)

    float penumbra = min(radius * gaps.x / max(gaps.y, 1.0), widest), lit = 0.0;
    float softness = clamp(penumbra / (shadow.zoomAndTexel.y * span) - 1.0, 0.0, 1.0);
    taps = softness > 0.0 ? 20.0 : 1.0;
    tap = 0.0;
    WHILE(tap < taps) {
        float aside = penumbra * sqrt((tap + 0.5) / taps), share = blockersWithin(aside, radius);
        vec3 at = inAtlas(shadow, share * (point + (u * spoke.x + v * spoke.y) * aside));
        // At a corner, four texels count alike, so the stipple of glass adds no grain.
        at.xy = floor(at.xy / atlasTexelAndNear.xy + 0.5) * atlasTexelAndNear.xy;
        lit += textureLod(localShadowMap, at, 0.0);
        spoke = GOLDEN_TURN * spoke;
        tap++;
    } END_WHILE(tap < taps)
    return mix(sharp, lit / taps, softness);
}

// How much of a light is kept from a surface, from 0 to 1.
float localShade(int index, vec3 position, vec3 normal, float pixel, float noise)
{
    LocalShadow shadow = localShadows[index];
    mat3 axes = mat3(shadow.sideAndStrength.xyz, shadow.upAndRadius.xyz, shadow.forwardAndFaces.xyz);
    vec3 point = (position - localLights[index].place.xyz) * axes, turned = normal * axes;
    float span = max(length(point), 1e-6);
    point += turned * shadowLift(dot(turned, point) / span, shadow.zoomAndTexel.y * span, pixel);
    float lit = filteredShadow(localShadowMap, inAtlas(shadow, point), atlasTexelAndNear.xy);
#if SOFT_SHADOWS
    lit = softShadow(shadow, point, turned, noise, lit);
#endif
    return (1.0 - lit) * shadow.sideAndStrength.w;
}
#endif

// Tiled shading with depth bins: the lights that touch both a place's tile of the picture and its slice of depths.
// `normal` is the surface's own, without its normal map.
LocalLightList localLightsAt(vec3 position, vec3 normal)
{
    float depth = dot(position, gridForward.xyz), divisor = mix(max(depth, 1e-9), 1.0, gridForward.w);
    vec2 inPicture = vec2(dot(position, gridRight.xyz), dot(position, gridUp.xyz)) / divisor + 0.5;
    ivec2 tile = ivec2(clamp(inPicture * vec2(24, 16), vec2(0.0), vec2(23, 15)));
    int slice = int(clamp((sqrt(max(depth, 0.0)) - gridSlicing.x) * gridSlicing.y, 0.0, 63.0));
    LocalLightList list;
    // A vertex behind the eye is in no tile.
    list.left = sliceLights[slice] & (tileLights[tile.y * 24 + tile.x] | (depth > 0.0 ? 0u : ~0u));
#if LOCAL_SHADOWS
    // Shadows have a loop of their own, or lights without any would pay for them.
    vec2 pixel = floor(inPicture * vec2(gridRight.w, gridUp.w)) + atlasTexelAndNear.w;
    float noise = fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))); // interleaved gradient noise
    // With antialiasing, a pixel's middle may lie beyond a corner, inside the wall. A step towards the eye brings it out.
    float pixelSize = gridSlicing.z * divisor;
    vec3 seen = position - safeNormalize(sightTo(position)) * pixelSize;
    uint shadowed = list.left.x & shadowedLights.x;
    list.shade[0] = list.shade[1] = vec4(0.0);
    WHILE(shadowed != 0u) {
        float isAny = float(shadowed != 0u);
        int index = takeLowestBit(shadowed);
        float shade = isAny * localShade(index, seen, normal, 0.5 * pixelSize, noise);
        list.shade[0] += shade * vec4(equal(ivec4(index), ivec4(0, 1, 2, 3)));
        list.shade[1] += shade * vec4(equal(ivec4(index), ivec4(4, 5, 6, 7)));
    } END_WHILE(shadowed != 0u)
#endif
    return list;
}

bool hasLocalLight(LocalLightList list)
{
    return (list.left.x | list.left.y | list.left.z | list.left.w) != 0u;
}

// Takes a light off the list, as it arrives at `position`. From an empty list it is black.
IncidentLight nextLocalLight(inout LocalLightList list, vec3 position)
{
    uvec4 left = list.left;
    int word = left.x != 0u ? 0 : left.y != 0u ? 1 : left.z != 0u ? 2 : 3;
    uint bits = word == 0 ? left.x : word == 1 ? left.y : word == 2 ? left.z : left.w, after = bits;
    int index = word * 32 + takeLowestBit(after);
    list.left ^= uvec4(equal(ivec4(word), ivec4(0, 1, 2, 3))) * (bits ^ after);

    LocalLight light = localLights[index];
    vec3 offset = light.place.xyz - position * min(light.place.w, 1.0);
    float squared = dot(offset, offset), ofRange = squared * light.specular.w, fade = max(1.0 - ofRange, 0.0);
    vec3 direction = offset * inversesqrt(max(squared, 1e-36));
    float beam = clamp((-dot(direction, light.aim.xyz) - light.aim.w) * light.diffuse.w, 0.0, 1.0);
    float strength = light.place.w > 1.0 ? fade * (1.0 + ofRange) / max(squared, 1e-4) : fade * fade * fade;
    strength *= beam * beam * (3.0 - 2.0 * beam);
#if LOCAL_SHADOWS
    strength *= 1.0 - dot(list.shade[0], vec4(equal(ivec4(index), ivec4(0, 1, 2, 3)))) -
                dot(list.shade[1], vec4(equal(ivec4(index), ivec4(4, 5, 6, 7))));
#endif
    strength = bits != 0u ? strength : 0.0;
    return IncidentLight(direction, strength * light.diffuse.rgb, strength * light.specular.rgb);
}
#endif
