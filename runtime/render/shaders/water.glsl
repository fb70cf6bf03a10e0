// Shared by both stages of water. The block matches water.c.

layout(std140) uniform Own {
    vec4 trains[8], bends[2]; // see land/water.h
    vec4 ripples[3];          // each a turn and a shift, from the map to the texture
    vec4 wakes[4];            // place and velocity
    float rings, sectorAngle, firstSector, ringScale;
    vec4 fanCentre;
    vec4 middleAndRadius;
    vec4 depthsAndMurkiness;
    float roughness, wakeCount, wakePhase, pixelGrowth;
};

uniform sampler2D frameColors, rippleMap;
uniform highp sampler2D frameDepths;

const float CREST_BEND = 1.7, BEND_RATE = 0.21;
const vec3 UP = vec3(0.0, 1.0, 0.0);

// The slopes along x and z, and the height. Waves too short for samples that far apart are left out.
vec3 wavesAt(vec2 place, float spacing)
{
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 8; i++) {
        vec2 number = trains[i].xy, across = vec2(-number.y, number.x);
        float amplitude = trains[i].z * clamp(1.5 - 0.6 * spacing * length(number), 0.0, 1.0);
        float bend = bends[i / 4][i % 4] + BEND_RATE * dot(across, place);
        float angle = trains[i].w + dot(number, place) + CREST_BEND * sin(bend);
        sum += amplitude * vec3(cos(angle) * (number + across * CREST_BEND * BEND_RATE * cos(bend)), sin(angle));
    }
    return sum;
}

vec2 rippleCoordinates(int layer, vec2 place)
{
    vec4 turn = ripples[layer];
    return turn.zw + vec2(dot(turn.xy, place), turn.x * place.y - turn.y * place.x);
}

// Its direction, its speed, and the phase of its waves in turns.
vec4 courseOf(vec4 wake)
{
    float speed = length(wake.zw);
    return vec4(wake.zw / max(speed, 1e-3), speed, wakePhase * 0.15915494);
}

// How far a place is behind the bow, and to one side.
vec2 spotInWake(vec4 wake, vec2 place)
{
    vec2 ahead = courseOf(wake).xy, offset = place - wake.xy;
    return vec2(2.0 - dot(offset, ahead), dot(offset, vec2(-ahead.y, ahead.x)));
}

// From 0 to 1 each way across the picture, and in depth.
vec3 onScreen(vec4 clip)
{
    return clip.xyz / clip.w * 0.5 + 0.5;
}

// What aheadAt() needs to know of the view.
vec2 depthScale()
{
#if ORTHO
    return vec2(toClip[3].z, (toClip * vec4(sightAndSkySlope.xyz, 0.0)).z);
#else
    return vec2(toClip[3].z, (toClip * vec4(transpose(toClip)[3].xyz, 0.0)).z);
#endif
}

// How far ahead of the eye a depth is.
float aheadAt(float depth, vec2 scale)
{
#if ORTHO
    return (2.0 * depth - 1.0 - scale.x) / scale.y;
#else
    return scale.x / min(2.0 * depth - 1.0 - scale.y, -1e-9);
#endif
}

// What lies behind something near is not in the frame, so what shows beside that stands in for it.
vec2 besideWhatHides(vec2 spot, float nearest, int peeks)
{
    vec2 beside = spot;
    float offset = 0.004;
    for (int i = 0; i < peeks && textureLod(frameDepths, beside, 0.0).r < nearest; i++) {
        beside.x = clamp(spot.x + offset, 0.0, 1.0);
        offset *= -1.5;
    }
    // A little further, since the edge's own pixels have some of its colour.
    return beside + 0.003 * sign(beside - spot);
}

// Screen-space reflection.
// Where the frame shows what a ray from the surface meets, and how far to believe it. The ray is followed across the
// screen to its vanishing point, where the sky is. What is nearer than its start cannot be in its way.
vec3 findMirrored(vec3 position, vec3 ray, int steps, int halvings, int peeks)
{
#if ORTHO
    // Nothing vanishes here, so the ray is followed for the height of the view.
    vec4 vanishing = toClip * vec4(position + ray * 2.0 / length(transpose(toClip)[1].xyz), 1.0);
#else
    vec4 vanishing = toClip * vec4(ray, 0.0);
#endif
    vec3 from = onScreen(toClip * vec4(position, 1.0));
    vec3 way = onScreen(vec4(vanishing.xyz, max(vanishing.w, 0.02))) - from;
    float end = min(1.0, (1.0 - from.y) / max(way.y, 1e-6)), clear = 0.0, met = 1.0;
    for (int i = 1; i <= steps && met == 1.0; i++) {
        float share = float(i) / float(steps);
        share *= end * (0.3 + 0.6999 * share);
        vec3 at = from + way * share;
        float depth = textureLod(frameDepths, at.xy, 0.0).r;
        if (depth < min(at.z, 1.0) && depth > from.z)
            met = share;
        else
            clear = share;
    }
    for (int i = 0; i < halvings && met < 1.0; i++) {
        float share = 0.5 * (clear + met);
        vec3 at = from + way * share;
        float depth = textureLod(frameDepths, at.xy, 0.0).r;
        if (depth < at.z && depth > from.z)
            met = share;
        else
            clear = share;
    }
    vec2 found = besideWhatHides(from.xy + way.xy * met, from.z, peeks);
    float trust = clamp((1.04 - found.y) * 10.0, 0.0, 1.0) * clamp((0.75 - abs(found.x - 0.5)) * 6.0, 0.0, 1.0);
    bool isHidden = textureLod(frameDepths, found, 0.0).r < from.z || (ORTHO == 1 && met == 1.0);
    return vec3(found, isHidden || vanishing.w < 0.02 ? 0.0 : trust);
}

// 0 where it mirrors a hill or a tree, which then hides the sun from it.
float opennessAt(vec3 mirrored)
{
    return textureLod(frameDepths, mirrored.xy, 0.0).r < 1.0 ? 1.0 - mirrored.z : 1.0;
}

// It never dips, since it would only meet the next wave.
vec3 mirroredRay(vec3 toward, vec3 normal)
{
    vec3 ray = reflect(toward, normal);
    return vec3(ray.x, max(ray.y, 0.35 * abs(toward.y)), ray.z);
}

// Somewhat more than life's, which the eye adapts to and a screen does not.
float fresnel(float facing)
{
    float grazing = 1.0 - clamp(facing, 0.0, 1.0), squared = grazing * grazing;
    return 0.03 + 0.9 * squared * squared;
}

// The light that comes back out of deep water.
vec3 glowOfDepths(vec3 position, float sunlight)
{
    vec3 color = depthsAndMurkiness.rgb;
    return shade(ShadingPoint(position, UP, vec4(color, 1.0), vec4(color, 0.0), vec4(0.0, 0.0, 0.0, 1.0)), sunlight);
}

// The share of each colour that is left after that many metres. Red goes first.
vec3 clarityThrough(float metres, float murkiness)
{
    vec3 left = 1.0 / (1.0 + vec3(0.16, 0.085, 0.075) * (metres * murkiness));
    left *= left;
    return left * left;
}
