// A tree as a mesh, or as an impostor: a quad that faces the viewer, and shows pictures baked from that mesh.

layout(location = 0) in vec4 place;  // its foot, from the origin, and its height
layout(location = 1) in vec4 variation;  // bytes: variant, turn, tint and lean; in baking, the last is the view
layout(location = 3) in vec4 origin; // from the eye, and the forest's rank limit
#if IMPOSTOR
layout(location = 2) in float rank;
#else
layout(location = 4) in vec3 position;
layout(location = 5) in vec3 normal;
layout(location = 6) in vec4 foliage; // uv, openness and leafiness
#endif

const float VARIANTS = 8.0, VIEWS = 4.0, TURN = 6.2831853;

out vec2 uv;
flat out vec2 presenceAndBlend; // how far it has faded in, and how much of the next view it shows

bool isSpruce()
{
    return variation.x < VARIANTS / 2.0;
}

float crownReach()
{
    return isSpruce() ? 0.2 : 0.25;
}

// Half the size of the picture of a tree one unit tall, seen from a direction with this y.
vec2 frameFor(float rise)
{
    return vec2(crownReach() * 1.04, 0.56 * sqrt(1.0 - rise * rise) + crownReach() * rise * rise * 1.04);
}

#if BAKING
out vec3 facing;
out float openness;

void main()
{
    float rise = variation.w / (VIEWS - 1.0), run = sqrt(1.0 - rise * rise);
    mat3 toView = mat3(1.0, 0.0, 0.0, 0.0, run, rise, 0.0, -rise, run);
    vec3 seen = toView * vec3(position.x, max(position.y, -0.025) - 0.5, position.z);
    gl_Position = vec4(seen.xy / frameFor(rise), -seen.z, 1.0);
    uv = foliage.xy;
    facing = toView * normal;
    openness = foliage.z;
}
#else

// As in forest.c.
layout(std140) uniform Own {
    vec4 windAndTime;
    // Where meshes end, in heights of a tree; the rank shown from one metre; where all end; where the sorted end.
    vec4 detail;
};

#if DEPTH_ONLY
#elif PER_PIXEL
out vec3 at, facing, tint;
flat out vec4 acrossAndLift;
#else
// The square of what a black texel comes to, and what a white one adds.
flat out vec3 dark;
out vec3 light;
#endif

// How far the top of a tree one unit tall leans and sways. The clock wraps at a hundred turns.
vec3 bend()
{
    float heading = variation.w * 2.4, phase = variation.y + windAndTime.w * (0.9 + 0.1 * mod(variation.w, 5.0));
    float sway = 0.7 + 0.5 * sin(phase) * (0.7 + 0.3 * sin(0.23 * windAndTime.w + variation.z));
    return vec3(cos(heading), 0.0, sin(heading)) * variation.w / 255.0 * (isSpruce() ? 0.035 : 0.1) +
           windAndTime.xyz * sway * (isSpruce() ? 0.04 : 0.06);
}

vec3 foliageTint()
{
    float hue = variation.z / 255.0, brightness = 0.8 + 0.4 * fract(variation.z / 16.0);
    return brightness * mix(vec3(0.82, 0.96, 1.12), vec3(1.28, 1.08, 0.85), hue * hue);
}

// 0 where only the mesh shows, and 1 where only the impostor does. Between, one is whole while the other fades.
float handover(float distance)
{
    return clamp((distance / (detail.x * place.w) - 0.75) * 4.0, 0.0, 1.0);
}

// `lift` moves the point at which shadows are looked up towards the sun, clear of the impostor that casts its own.
void finish(vec3 point, vec3 direction, vec3 color, vec3 across, float lift)
{
    gl_Position = toClip * vec4(point, 1.0);
#if DEPTH_ONLY
#elif PER_PIXEL
    at = point;
    facing = direction;
    tint = color;
    acrossAndLift = vec4(across, lift);
#else
    // Lit as a dim surface, which most of a tree is, and scaled up.
    vec4 albedo = vec4(color * 0.1, 0.0);
    vec3 lit = shade(ShadingPoint(point, normalize(direction), albedo, albedo, vec4(0.0, 0.0, 0.0, 1.0)), 0.8);
    dark = outputPixel(throughAtmosphere(vec3(0.0), point), 1.0, 0.0).rgb;
    light = outputPixel(throughAtmosphere(lit, point), 1.0, 0.0).rgb;
    dark *= dark;
    light = (light * light - dark) * 10.0;
#endif
}

#if IMPOSTOR
// With distance, trees shrink away in order of rank, and the rest grow to fill their places.
vec2 thinnedSize(float distance)
{
    float shown = detail.y / (distance * distance), ending = min(4.0 - 4.0 * distance / detail.z, 1.0);
    float stays = clamp((shown * ending / max(rank, 1e-3) - 1.0) * 2.0, 0.0, 1.0);
    float widening = clamp(sqrt(sqrt(origin.w / shown)), 1.0, 2.0);
    return stays * vec2(widening, 0.8 + 0.2 * widening);
}

void main()
{
    vec3 foot = origin.xyz + place.xyz, middle = foot + vec3(0.0, 0.5 * place.w, 0.0);
    float distance = length(middle);
    vec2 size = place.w * thinnedSize(distance);
#if DEPTH_ONLY
    vec3 toViewer = -normalize(vec3(toClip[0].z, toClip[1].z, toClip[2].z));
    float presence = 1.0;
#else
    vec3 toViewer = -safeNormalize(sightTo(middle));
    float presence = min(2.0 * handover(distance), 1.0);
    size *= origin.w > 0.0 && distance < detail.w ? 0.0 : sign(presence);
#endif
    float rise = clamp(toViewer.y, 0.0, 1.0), run = sqrt(1.0 - rise * rise);
    vec2 level = normalize(toViewer.xz + vec2(0.0, 1e-6));
    vec3 toward = vec3(level.x * run, rise, level.y * run), up = vec3(-level.x * rise, run, -level.y * rise);
    vec3 across = vec3(level.y, 0.0, -level.x) * (variation.y < 128.0 ? 1.0 : -1.0);

    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) * 2.0 - 1.0;
    vec3 direction = across * corner.x * 0.9 + vec3(level.x, 0.0, level.y) * 0.6 * run + up * corner.y * rise * 0.7;
    // A spruce leaves the upper corners empty and a birch the lower, and they would cost as much as the rest.
    corner.x *= mix(isSpruce() ? (corner.y > 0.0 ? 0.1 : 1.0) : (corner.y > 0.0 ? 1.0 : 0.6), 1.0, rise);
    corner.y *= mix(0.93, 1.0, rise);
    vec2 offset = corner * frameFor(rise) * vec2(size.x, mix(size.y, size.x, rise * rise));
    vec3 point = foot + vec3(0.0, 0.5 * size.y, 0.0) + across * offset.x + up * offset.y +
                 bend() * size.y * (0.5 + 0.5 * corner.y * run);

    float view = min(rise * (VIEWS - 1.0), VIEWS - 1.001);
    uv = (vec2(variation.x, floor(view)) + 0.5 + 0.5 * corner) / vec2(VARIANTS, VIEWS);
    presenceAndBlend = vec2(presence, smoothstep(0.3, 0.7, fract(view)));
#if PER_PIXEL
    direction = toward;
#else
    direction += vec3(0.0, 0.7, 0.0) + 0.3 * toSunAndFill.xyz;
#endif
    // A lone survivor stands for a whole grove, shade and all, and must not show as a pale speck.
    float alone = clamp(size.x / max(size.y, 1e-3) - 1.0, 0.0, 0.5);
    vec3 dimming = isSpruce() ? vec3(1.0) : 1.0 - alone * vec3(1.3, 1.1, 1.3);
    finish(point, direction, foliageTint() * dimming, across, crownReach() * size.x);
}
#else
void main()
{
    float angle = variation.y * TURN / 256.0, leafy = sign(foliage.w);
    mat3 turn = mat3(cos(angle), 0.0, -sin(angle), 0.0, 1.0, 0.0, sin(angle), 0.0, cos(angle));
    vec3 foot = origin.xyz + place.xyz;
    float gone = handover(length(foot + vec3(0.0, 0.5 * place.w, 0.0)));
    float flutter = foliage.w * length(windAndTime.xyz) * 0.014 * sin(3.7 * windAndTime.w + dot(position, vec3(70.0)));
    // Near by it curves, so that the trunk is where walkers meet it; an impostor can only slant.
    vec3 bent = bend() * position.y * mix(position.y, 1.0, gone) + flutter * vec3(0.7, 0.5, 0.5);
    uv = foliage.xy;
    presenceAndBlend = vec2(min(2.0 - 2.0 * gone, 1.0), 0.0);
    // Light comes through foliage as well as off it.
    vec3 direction = turn * normal + 0.3 * leafy * toSunAndFill.xyz;
    finish(foot + (turn * position + bent) * place.w, direction, foliage.z * mix(vec3(1.0), foliageTint(), leafy),
           vec3(0.0), place.w * mix(0.025, crownReach() * mix(0.35, 1.0, gone), leafy));
}
#endif
#endif
