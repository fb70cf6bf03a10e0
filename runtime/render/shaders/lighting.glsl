// How a surface reflects light. The block matches mesh/material.h.

#if MATERIAL_MAPS
layout(std140) uniform MaterialMaps {
    vec4 materialBase;
    vec4 emissiveAndCutoff;
    vec4 materialMetal; // metalness, roughness, whether those apply, and whether alpha blends
    vec4 materialTile;
};
#endif

struct ShadingPoint {
    vec3 position, normal;
    vec4 diffuse;  // and opacity
    vec4 ambient;  // and whether it is unlit
    vec4 specular; // and shininess
};

// Leaves room for that fill under a full light.
const float DIRECT = 0.85;

// Lambert diffuse and Blinn-Phong specular.
vec3 reflected(ShadingPoint s, vec3 toEye, vec3 toSource, vec3 diffuse, vec3 specular)
{
    float facing = max(dot(s.normal, toSource), 0.0);
    float mirror = max(dot(s.normal, safeNormalize(toSource + toEye)), 1e-4);
    // A tighter highlight is brighter, since it holds the same light.
    float highlight = pow(mirror, s.specular.a) * min(0.25 + s.specular.a / 24.0, 6.0);
    return facing * (s.diffuse.rgb * diffuse + s.specular.rgb * specular * highlight);
}

vec3 shade(ShadingPoint s, float sunlight)
{
    vec3 toEye = safeNormalize(-sightTo(s.position));
    vec3 direct = sunlight * reflected(s, toEye, toSunAndFill.xyz, sunDiffuse.rgb, sunSpecular.rgb);
#if LOCAL_LIGHTS
    ivec2 lights = localLightsAt(s.position);
    for (int i = lights.x; i < lights.y; i++) {
        IncidentLight light = localLight(i, s.position, s.normal);
        if (light.strength > 0.0)
            direct += light.strength * reflected(s, toEye, light.toSource, light.diffuse, light.specular);
    }
#endif
    vec3 fill = diffuseEnvironment(s.normal) + ambientAndLightCount.rgb;
    return mix(toneMap(DIRECT * direct + fill * s.ambient.rgb), s.diffuse.rgb, s.ambient.a);
}
