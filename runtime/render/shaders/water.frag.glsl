// Shades water: ripples, wakes, reflection and refraction.
in vec3 position;
flat in vec4 sunAndMurkiness, depthScaleAndFrame, turnRoughnessAndGrowth;
#if !FINE
in vec3 mirrored, depthsSeen, skySeen, sunSeen;
in vec2 waveSlope, rippleSpot;
#if WAKE
flat in vec4 wakeCourse;
in vec2 wakeSpot;
#endif
#endif
out vec4 pixel;

// Rings about the hull, and two arms of short waves that spread behind it.
vec2 wakeSlope(vec4 course, vec2 spot, float spacing)
{
    vec2 ahead = course.xy, side = vec2(-ahead.y, ahead.x);
    float speed = course.z, behind = spot.x, across = spot.y;
    float outside = (abs(across) - 0.3 * behind) / (0.22 + 0.09 * abs(behind));
    float arm = max(1.0 - 0.3 * outside * outside, 0.0), left = clamp(1.0 - behind / (4.0 + 9.0 * speed), 0.0, 1.0);
    float strength = min(0.17 * speed, 0.3) * left * left * clamp(behind, 0.0, 1.0) * clamp(1.5 - 4.0 * spacing, 0.0, 1.0);
    float crest = abs(fract(1.1 * abs(across) - 1.0 * behind + course.w) - 0.5) * 4.0 - 1.0;
    return strength * arm * arm * crest * (1.5 - 0.5 * crest * crest) * (side * sign(across) + 0.6 * ahead);
}

vec2 rippleSlopeAt(vec2 spot, vec2 turn)
{
    vec2 slope = texture(rippleMap, spot, -0.8).rg - 0.5;
    return vec2(turn.x * slope.x - turn.y * slope.y, turn.y * slope.x + turn.x * slope.y);
}

vec2 rippleSlope(int layer)
{
    return rippleSlopeAt(rippleCoordinates(layer, position.xz), normalize(ripples[layer].xy));
}

// Facets too small to see spread the sun's image, so that far off it is a steady path.
float glitter(vec3 toward, vec2 slope, float spacing)
{
    vec3 halfway = sunAndMurkiness.xyz - toward;
    vec2 miss = halfway.xz / max(halfway.y, 1e-3) + slope;
    float spread = 0.0002 + turnRoughnessAndGrowth.z * turnRoughnessAndGrowth.z * (0.01 + 0.22 * spacing / (spacing + 0.6));
    float peak = 1.0 / (1.0 + 0.5 * dot(miss, miss) / spread);
    return peak * peak * peak * min(0.016 / spread, 9.0);
}

// At low quality, squares and roots stand in for the true encoding. The frame's colours are tone mapped already, and
// the vertex shader does that to the water's own.
vec3 fromFrame(vec4 seen)
{
#if FINE
    return lightInFrame(seen);
#else
    return seen.rgb * seen.rgb;
#endif
}

vec4 toFrame(vec3 color)
{
#if FINE
    return outputPixel(color, 1.0, 0.0);
#else
    return vec4(sqrt(color), 1.0);
#endif
}

// How much further than the surface the frame's pixel is. At a smoothed edge it may be nearer, and is no shore.
float waterBehind(ivec2 at, float distance)
{
    float ahead = aheadAt(texelFetch(frameDepths, at, 0).r, depthScaleAndFrame.xy);
    return ORTHO == 1 ? abs(ahead - distance) : abs(ahead * gl_FragCoord.w - 1.0) * distance;
}

vec3 murk(vec3 color, float distance)
{
    vec3 dimmed = 2.5 * glowOfDepths(-UP, 1.0) / (1.0 + 0.04 * max(middleAndRadius.y, 0.0));
    return mix(dimmed, color, clarityThrough(0.25 * distance + 0.2 * max(middleAndRadius.y, 0.0) + 0.5, sunAndMurkiness.w));
}

// The sky is squeezed into a window overhead, and beyond that the surface mirrors the depths.
vec3 fromBeneath(vec3 toward, vec3 normal)
{
    vec3 ray = refract(toward, -normal, 1.33);
    float open = clamp(2.5 * dot(ray, normal), 0.0, 1.0);
    vec3 sky = skyToward(safeNormalize(ray + 1e-3 * UP)) + sunSpecular.rgb * pow(max(dot(ray, toSunAndFill.xyz), 0.0), 60.0);
    return mix(glowOfDepths(position, 1.0) * (1.0 + 7.0 * max(dot(toward, normal), 0.0)), sky, open);
}

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
#if MURK
    float ahead = aheadAt(texelFetch(frameDepths, at, 0).r, depthScaleAndFrame.xy);
    pixel = outputPixel(murk(lightInFrame(texelFetch(frameColors, at, 0)), ahead), 1.0, 0.0);
#else
    float distance = length(sightTo(position)), pixelSize = turnRoughnessAndGrowth.w * (ORTHO == 1 ? 1.0 : distance);
    vec3 toward = sightTo(position) / distance;
    float spacing = pixelSize / max(abs(toward.y), 0.02);
#if FINE
    // Gusts roughen it in patches.
    vec3 gust = texture(rippleMap, rippleCoordinates(2, position.xz)).rgb;
    vec2 slope = (rippleSlope(0) + 0.7 * rippleSlope(1)) * roughness * (0.25 + 1.4 * gust.b * gust.b + 0.3 * gust.r);
    slope += wavesAt(position.xz, 1.5 * spacing).xy + 0.12 * roughness * (gust.rg - 0.5);
    for (int i = 0; i < int(wakeCount); i++)
        slope += wakeSlope(courseOf(wakes[i]), spotInWake(wakes[i], position.xz), spacing);
#else
    vec2 fine = rippleSlopeAt(rippleSpot, turnRoughnessAndGrowth.xy) * turnRoughnessAndGrowth.z;
#if WAKE
    fine += wakeSlope(wakeCourse, wakeSpot, spacing);
#endif
    vec2 slope = fine + waveSlope;
#endif
#if DISC
    if (length(position.xz - middleAndRadius.xz) > middleAndRadius.w)
        discard;
#endif
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
#if BENEATH
    pixel = outputPixel(murk(fromBeneath(toward, normal), distance), 1.0, 0.0);
#else
    float behind = waterBehind(at, distance), depth = behind * abs(toward.y);
#if FINE
    vec3 ray = mirroredRay(toward, normalize(normal + UP)), mirrored = findMirrored(position, ray, 20, 5, 10);
    float sunlight = sunlightOn(ShadingPoint(position, UP, vec4(0.0), vec4(0.0), vec4(0.0)));
    vec3 veil = throughAtmosphere(vec3(0.0), position), clearness = throughAtmosphere(vec3(0.5), position) * 2.0 - veil * 2.0;
    vec3 depthsSeen = veil + clearness * glowOfDepths(position, sunlight);
    vec3 skySeen = veil + clearness * skyToward(mirroredRay(toward, normal)), sunSeen = clearness * sunSpecular.rgb;
    sunSeen *= sunlight * opennessAt(mirrored);
    vec4 found = textureLod(frameColors, mirrored.xy, 0.0);

    // Ripples bend the view of the bed, but never onto something that stands in front.
    ivec2 bent = at + ivec2(slope * min(depth, 1.0) * 0.5 / pixelSize);
    bent = clamp(bent, ivec2(0), textureSize(frameDepths, 0) - 1);
    if (texelFetch(frameDepths, bent, 0).r > gl_FragCoord.z) {
        at = bent;
        behind = waterBehind(at, distance);
    }
#else
    float waver = 0.7 * dot(fine, toward.xz) * min(0.15 + 4.0 * abs(toward.y), 1.0);
    vec2 share = clamp(mirrored.xy * gl_FragCoord.w + vec2(0.0, waver), 0.0, 0.9999);
    vec4 found = texelFetch(frameColors, ivec2(share * depthScaleAndFrame.zw), 0);
#endif
    vec3 mirror = mix(skySeen, fromFrame(found), mirrored.z);
    vec3 bed = fromFrame(texelFetch(frameColors, at, 0));
    vec3 within = mix(depthsSeen, bed, clarityThrough(0.35 * behind + 2.0 * depth, sunAndMurkiness.w));
    float shine = fresnel(-dot(toward, normal)), shore = min(depth * 12.0, 1.0);
    vec3 sun = sunSeen * glitter(toward, slope, spacing) * (0.2 + shine) * shore;
    pixel = toFrame(mix(within, mirror, shine * shore) + sun / (1.0 + 0.5 * sun.g));
#endif
#endif
}
