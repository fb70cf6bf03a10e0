// The block matches sky.c.

layout(std140) uniform Own {
    vec4 viewRight, viewUp, viewForward;
    vec4 toSunAndPixel, toMoonAndStars, sunDisc;
    vec4 litCloud, shadedCloud, cloudPlace, toCloudLight;
    mat4 starAxes;
};

uniform sampler2D cloudMap, panorama;
in vec3 ray;
out vec4 pixel;

flat in vec4 zenith, lowSky, sunwardLowSky, horizon, sunwardHorizon, halo;
flat in vec4 sunPlace, sunColor, cloudTop, cloudBase, cloudField;

const float SUN_RADIUS = 0.016, MOON_RADIUS = 0.024;

SkyGradient unpackGradient()
{
    return SkyGradient(zenith.rgb, lowSky.rgb, sunwardLowSky.rgb, horizon.rgb, sunwardHorizon.rgb, halo.rgb,
                   vec3(zenith.w, lowSky.w, sunwardLowSky.w), vec3(horizon.w, sunwardHorizon.w, halo.w));
}

// Their colour and opacity. The map holds a height, its slope, and finer detail.
vec4 cloudsToward(vec3 direction)
{
#if CLOUDS
    // The layer curves down to the horizon, where a flat one would be too fine to draw.
    vec2 at = cloudField.xy + direction.xz * (0.13 / (max(direction.y, 0.0) + 0.13));
    vec4 broad = textureLod(cloudMap, at, 0.0), fine = textureLod(cloudMap, at.yx * 5.0, 0.0);
    float depth = broad.r + (fine.a - 0.5) * 0.2 - cloudField.z;
    vec2 slope = broad.gb - 0.5 + (fine.bg - 0.5) * 0.3;
    // From below, a cloud's nearer edge shows its lit top.
    float lit = 0.85 - depth * cloudField.w - dot(slope, vec2(sunColor.w, cloudBase.w) * 1.5 - direction.xz * 0.8);
    float side = dot(direction, unpackGradient().sunward) * 0.5 + 0.5;
    vec3 color = mix(cloudBase.rgb, cloudTop.rgb, clamp(lit, 0.0, 1.0) * mix(cloudTop.w, 1.0, side));
    color += halo.rgb * haloOf(unpackGradient(), direction) * clamp(1.6 - depth * 6.0, 0.3, 1.6);
    return vec4(color, smoothstep(0.0, 0.15, depth) * smoothstep(0.0, 0.16, direction.y));
#else
    return vec4(0.0);
#endif
}

vec3 withSun(vec3 color, vec3 direction)
{
    float away = length(direction - sunPlace.xyz), glare = SUN_RADIUS / max(away, SUN_RADIUS);
    float disc = clamp((SUN_RADIUS - away) / (sunPlace.w * 1.5) + 0.5, 0.0, 1.0);
    return color + sunColor.rgb * (6.0 * disc + 0.55 * glare * glare * glare) * smoothstep(-0.004, 0.008, direction.y);
}

vec3 withMoon(vec3 color, vec3 direction)
{
    vec3 offset = direction - toMoonAndStars.xyz;
    float disc = clamp((MOON_RADIUS - length(offset)) / sunPlace.w + 0.5, 0.0, 1.0);
    float seas = smoothstep(0.35, 0.65, textureLod(cloudMap, 0.3 + (offset * mat3(starAxes)).xy * 7.0, 0.0).r);
    return color + vec3(0.9, 0.88, 0.78) * (1.0 - 0.45 * seas) * disc * sunDisc.w * smoothstep(0.0, 0.06, direction.y);
}

vec3 skyAlong(vec3 direction)
{
    vec3 color = clearSkyOf(unpackGradient(), direction);
#if PANORAMA
    vec2 at = vec2(atan(direction.x, -direction.z) / 6.2831853 + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / 3.14159265);
    vec3 picture = fromSrgb(textureLod(panorama, at, viewUp.w).rgb);
    color = mix(color, picture, clamp(1.0 - viewRight.w * (1.0 - smoothstep(0.0, 0.08, direction.y)), 0.0, 1.0));
#else
#if !INTO_MAP
    color = withSun(color, direction);
#endif
#if MOON
    color = withMoon(color, direction);
#endif
    vec4 clouds = cloudsToward(direction);
    color = mix(color, clouds.rgb, clouds.a);
#endif
    return color;
}

float seenThroughFog(vec3 direction)
{
    return atmosphereTransmittance(direction / atmosphere.haze.w, 1.0 / atmosphere.haze.w).a;
}

#if STARS
in vec2 spot;
in vec3 starlight;

void main()
{
    float inside = max(1.0 - dot(spot, spot), 0.0);
    pixel = vec4(starlight * inside * inside * (1.0 - cloudsToward(ray).a) * seenThroughFog(ray), 0.0);
#if HDR
    // Their brightness is in encoded levels, over a night sky of about a tenth. Near 1, the frame would take it for a glare.
    pixel.rgb = min(pixel.rgb * (pixel.rgb + 0.2), 0.85);
#endif
}
#else
void main()
{
#if INTO_MAP
    float square = dot(ray, ray);
    vec3 direction = normalize(vec3(2.0 * ray.x, max(1.0 - square, 0.0), 2.0 * ray.y));
#else
    vec3 direction = normalize(ray);
#endif
    vec3 color = skyAlong(direction);
#if FOG
    color = mix(fogToward(direction), color, seenThroughFog(direction));
#endif
#if INTO_MAP
    pixel = vec4(sqrt(color), 1.0);
#else
    // Dithering breaks up the bands of a slow gradient.
    float grain = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    // A panorama is a picture, and is shown as it is.
    pixel = outputPixel(color, 1.0, float(PANORAMA));
    pixel.rgb += grain / 260.0 * (HDR == 1 ? 2.0 * sqrt(pixel.rgb) : vec3(1.0));
#endif
}
#endif
