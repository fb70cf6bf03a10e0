// The classic material: a matt colour and a highlight. It is the cheap part of the model in brdf.glsl.

struct ShadingPoint {
    vec3 position, normal;
    vec4 diffuse;  // and opacity
    vec4 ambient;  // and whether it is unlit
    vec4 specular; // and shininess
};

// Leaves room for that fill under a full light.
const float DIRECT = 0.85;

// Lambert diffuse, and a GGX lobe without Fresnel or masking. Its alpha squared is 2 / (shininess + 2).
vec3 reflected(ShadingPoint s, vec3 toEye, vec3 toSource, vec3 diffuse, vec3 specular)
{
    float facing = max(dot(s.normal, toSource), 0.0);
    vec3 halfway = toSource + toEye;
    float along = dot(s.normal, halfway);
    float spread = 1.0 + 0.5 * s.specular.a * max(1.0 - along * along / max(dot(halfway, halfway), 1e-12), 0.0);
    // A tighter highlight is brighter, since it holds the same light.
    float highlight = min(0.25 + s.specular.a / 24.0, 6.0) / (spread * spread);
    return facing * (s.diffuse.rgb * diffuse + s.specular.rgb * specular * highlight);
}

vec3 shade(ShadingPoint s, float sunlight)
{
    vec3 toEye = safeNormalize(-sightTo(s.position));
    vec3 direct = sunlight * reflected(s, toEye, toSunAndFill.xyz, sunDiffuse.rgb, sunSpecular.rgb);
#if LOCAL_LIGHTS
    LocalLightList lights = localLightsAt(s.position, s.normal);
    WHILE(hasLocalLight(lights)) {
        IncidentLight light = nextLocalLight(lights, s.position);
        direct += reflected(s, toEye, light.direction, light.diffuse, light.specular);
    } END_WHILE(hasLocalLight(lights))
#endif
    vec3 fill = diffuseEnvironment(s.normal) + ambientAndLightCount.rgb;
    return mix(DIRECT * direct + fill * s.ambient.rgb, s.diffuse.rgb, s.ambient.a);
}
