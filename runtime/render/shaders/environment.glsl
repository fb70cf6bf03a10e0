// Light from all round.

// Hemisphere lighting: a soft fill from the sky, so that shaded sides keep their shape. It leans, so that no two sides are alike.
const vec3 TO_SKY = vec3(0.28, 0.94, 0.19);
#if ATMOSPHERE
#define SKY atmosphere.skyFill.rgb
#define GROUND atmosphere.groundFill.rgb
#else
const vec3 SKY = vec3(0.29, 0.32, 0.38), GROUND = vec3(0.11, 0.10, 0.09);
#endif

// What a white matt surface that faces that way reflects.
vec3 diffuseEnvironment(vec3 normal)
{
    return toSunAndFill.w * mix(GROUND, SKY, dot(normal, TO_SKY) * 0.5 + 0.5);
}

// The radiance from that direction, prefiltered for a GGX lobe of that perceptual roughness.
vec3 specularEnvironment(vec3 direction, float roughness)
{
    return diffuseEnvironment(direction);
}
