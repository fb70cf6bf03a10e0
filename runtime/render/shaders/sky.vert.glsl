// One triangle over the whole picture, or a square for each star. Neither needs any vertex data.

layout(std140) uniform Own {
    vec4 viewRight, viewUp, viewForward;
    vec4 toSunAndPixel, toMoonAndStars, sunDisc;
    vec4 litCloud, shadedCloud, cloudPlace, toCloudLight;
    mat4 starAxes;
};

out vec3 ray;

// Software reads these much faster than uniforms. The gradient is packed, since WebGL may pass on only 15 vectors.
flat out vec4 zenith, lowSky, sunwardLowSky, horizon, sunwardHorizon, halo;
flat out vec4 sunPlace, sunColor, cloudTop, cloudBase, cloudField;

void passOnConstants()
{
    SkyGradient sky = skyGradient();
    zenith = vec4(sky.zenith, sky.sunward.x);
    lowSky = vec4(sky.lowSky, sky.sunward.y);
    sunwardLowSky = vec4(sky.sunwardLowSky, sky.sunward.z);
    horizon = vec4(sky.horizon, sky.toHalo.x);
    sunwardHorizon = vec4(sky.sunwardHorizon, sky.toHalo.y);
    halo = vec4(sky.halo, sky.toHalo.z);
    sunPlace = toSunAndPixel;
    sunColor = vec4(sunDisc.rgb, toCloudLight.x);
    cloudTop = litCloud;
    cloudBase = vec4(shadedCloud.rgb, toCloudLight.z);
    cloudField = cloudPlace;
}

#if STARS
out vec2 spot;
out vec3 starlight;

void main()
{
    passOnConstants();
    int star = gl_VertexID / 6;
    vec4 random = spriteRandom(uint(star));
    // Half of them crowd into a band, as the Milky Way.
    float height = random.x * 2.0 - 1.0, angle = random.y * 6.2831853;
    bool isInBand = star % 2 == 0;
    height *= isInBand ? 0.06 + 0.2 * height * height : 1.0;
    ray = mat3(starAxes) * vec3(height, vec2(cos(angle), sin(angle)) * sqrt(1.0 - height * height));

    float brightness = 0.1 + 0.25 * random.z * random.z + (isInBand ? 0.0 : 1.1 * pow(random.z, 24.0));
    starlight = mix(vec3(0.7, 0.82, 1.0), vec3(1.0, 0.88, 0.72), random.w * random.w) * brightness;
    starlight *= toMoonAndStars.w * smoothstep(0.0, 0.3, ray.y) * step(dot(ray, toMoonAndStars.xyz), 0.9996);
    spot = spriteCorner(gl_VertexID);
    float radius = max(1.3 * toSunAndPixel.w, 0.002) * (0.9 + 0.5 * brightness) * step(0.0, ray.y);
    vec3 offset = normalize(viewRight.xyz) * spot.x + normalize(viewUp.xyz) * spot.y;
    float ahead = dot(ray, viewForward.xyz);
    vec3 corner = ray + offset * radius * ahead;
    gl_Position = vec4(dot(corner, viewRight.xyz) / dot(viewRight.xyz, viewRight.xyz),
                       dot(corner, viewUp.xyz) / dot(viewUp.xyz, viewUp.xyz), ahead, ahead);
}
#else
void main()
{
    passOnConstants();
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
#if INTO_MAP
    ray = vec3(corner * 0.5 / SKY_MAP_RIM, 0.0);
#else
    ray = viewForward.xyz + corner.x * viewRight.xyz + corner.y * viewUp.xyz;
#endif
    gl_Position = vec4(corner, 1.0, 1.0);
}
#endif
