// For both stages of the mesh shader: a model's material, or a shape's texture. The block matches mesh/material.c.

#if MATERIAL
layout(std140) uniform Material {
    vec4 base;
    vec3 emissive;
    float cutoff;
    vec3 mapsApply; // 1 for each of metal, roughness and glass that the script has left to the maps
    float blends;
    vec3 specularColor;
    float specularStrength;
    vec3 absorption; // for each metre
    float thickness;
    vec3 extent; // of the geometry, if it is as thick as it is narrow
    float dispersion;
    vec3 sheenColor;
    float sheenRoughness;
    float normalScale, occlusionStrength, clearcoatNormalScale, ior;
    float iridescence, iridescenceIor;
    vec2 iridescenceThickness;
    float clearcoat, clearcoatRoughness;
    vec2 anisotropy;   // its strength, along its direction
    vec4 uvRows[20];   // two for each map that is used; the fourth number chooses the UV set
} material;

vec2 placeInMap(int slot, vec2 first, vec2 second)
{
    vec4 u = material.uvRows[2 * slot], v = material.uvRows[2 * slot + 1];
    vec3 place = vec3(mix(first, second, u.w), 1.0);
    return vec2(dot(u.xyz, place), dot(v.xyz, place));
}
#endif

#if VERTEX_STAGE
#define VARYING out
#else
#define VARYING in
#endif

#if MAPS_DIFFER
VARYING vec4 uvSets;
#elif MAPS
VARYING vec2 uv;
#endif

#if PER_PIXEL
VARYING vec3 position;
// With antialiasing, a sliver's values would otherwise be read from beyond its edge, and sparkle.
centroid VARYING vec3 normal;
flat VARYING vec4 diffuse, ambient, specular;
#if PHYSICAL
flat VARYING vec4 finish; // metal, roughness, glass and glow
#endif
#if REFRACTS || BLENDED_GLASS
flat VARYING float thickness;
#endif
#if TANGENTS
centroid VARYING vec4 tangent;
#endif
#if VERTEX_COLORS
centroid VARYING vec4 tint;
#endif
#elif !DEPTH_ONLY
VARYING vec4 shaded;
#endif
