// Builds the rings of the water's surface from vertex indices, and lifts them by the waves.
out vec3 position;
// Software reads these faster than uniforms, and need not work them out for each pixel.
flat out vec4 sunAndMurkiness, depthScaleAndFrame, turnRoughnessAndGrowth;
#if !FINE
out vec3 mirrored, depthsSeen, skySeen, sunSeen;
out vec2 waveSlope, rippleSpot;
#if WAKE
flat out vec4 wakeCourse;
out vec2 wakeSpot;
#endif
#endif

void main()
{
    sunAndMurkiness = vec4(toSunAndFill.xyz, depthsAndMurkiness.a);
    depthScaleAndFrame = vec4(depthScale(), textureSize(frameColors, 0));
    turnRoughnessAndGrowth = vec4(normalize(ripples[0].xy), roughness, pixelGrowth);
#if MURK
    position = vec3(0.0);
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
#else
    // The rings are about evenly spaced on the screen, and the last is on the horizon.
    int spoke = int(rings) + 1;
    float outward = float(gl_VertexID % spoke) / rings, left = max(1.0 - outward, 0.1 / rings);
    float radius = ringScale * outward / (left * sqrt(left));
    float bearing = mod(float(gl_VertexID / spoke) + firstSector, round(6.2831853 / sectorAngle)) * sectorAngle;
    vec2 place = fanCentre.xy + radius * vec2(cos(bearing), sin(bearing));
    vec3 waves = wavesAt(place, (ringScale + radius) / (left * rings));
    position = vec3(place.x, middleAndRadius.y + waves.z, place.y);
    gl_Position = toClip * vec4(position, 1.0);
#if !ORTHO
    gl_Position.z = min(gl_Position.z, gl_Position.w * 0.9999997);
#endif
#if !FINE
    vec3 toward = safeNormalize(sightTo(position)), veil = throughAtmosphere(vec3(0.0), position);
    vec3 clearness = throughAtmosphere(vec3(0.5), position) * 2.0 - veil * 2.0;
    vec3 ray = mirroredRay(toward, safeNormalize(vec3(-0.3 * waves.x, 1.0, -0.3 * waves.y)));
    waveSlope = waves.xy;
    rippleSpot = rippleCoordinates(0, place);
#if WAKE
    wakeCourse = courseOf(wakes[0]);
    wakeSpot = spotInWake(wakes[0], place);
#endif
    mirrored = findMirrored(position, ray, 6, 2, 0);
    skySeen = toneMap(exposure * (veil + clearness * skyToward(ray)));
    sunSeen = exposure * clearness * sunSpecular.rgb * opennessAt(mirrored);
    // The mesh is too coarse to outline something close by, so that is mirrored as a blur of its colour.
    float ahead = aheadAt(textureLod(frameDepths, mirrored.xy, 0.0).r, depthScale());
    if (ORTHO == 0 && mirrored.z > 0.0 && ahead < min(2.5 * gl_Position.w, 40.0)) {
        vec3 color = textureLod(frameColors, mirrored.xy, 0.0).rgb;
        skySeen = color * color;
        mirrored = vec3(onScreen(toClip * vec4(ray, 0.0)).xy, 0.0);
    }
    // Undoes the perspective that interpolation will give it.
    mirrored.xy *= gl_Position.w;
    depthsSeen = toneMap(exposure * (veil + clearness * glowOfDepths(position, 1.0)));
#endif
#endif
}
