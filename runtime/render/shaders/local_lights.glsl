// Point lights, spot lights and further suns. The block matches lighting.h.

#if LOCAL_LIGHTS
struct LocalLight {
    vec4 place, aim, diffuse, specular;
};
layout(std140) uniform LocalLights {
    LocalLight localLights[MAX_LOCAL_LIGHTS];
};

struct IncidentLight {
    vec3 toSource, diffuse, specular;
    float strength;
};

// The first index for localLight() of the lights that may reach that point, and one past the last.
ivec2 localLightsAt(vec3 position)
{
    return ivec2(0, int(ambientAndLightCount.w));
}

IncidentLight localLight(int index, vec3 position, vec3 normal)
{
    LocalLight light = localLights[index];
    vec3 offset = light.place.xyz - position * light.place.w, toSource = safeNormalize(offset);
    float fade = max(1.0 - dot(offset, offset) * light.specular.w, 0.0);
    float beam = clamp((-dot(toSource, light.aim.xyz) - light.aim.w) * light.diffuse.w, 0.0, 1.0);
    return IncidentLight(toSource, light.diffuse.rgb, light.specular.rgb, fade * fade * fade * beam * beam * (3.0 - 2.0 * beam));
}
#endif
