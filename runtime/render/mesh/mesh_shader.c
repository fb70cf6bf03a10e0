/* The mesh shader's sources, samplers and switches. */
#include "render/mesh/mesh_shader.h"

static const char MATERIAL_SOURCE[] = {
#include "shaders/material.glsl.inc"
};
static const char BRDF_SOURCE[] = {
#include "shaders/brdf.glsl.inc"
};
static const char SURFACE_SOURCE[] = {
#include "shaders/surface.glsl.inc"
};
static const char VERTEX_SOURCE[] = {
#include "shaders/mesh.vert.glsl.inc"
};
static const char FRAGMENT_SOURCE[] = {
#include "shaders/mesh.frag.glsl.inc"
};

/* clang-format off */
const tr_shader TR_MESH_SHADER = {
    VERTEX_SOURCE, FRAGMENT_SOURCE,
    {"maps[0]", "maps[1]", "maps[2]", "maps[3]", "maps[4]", "maps[5]", "maps[6]", "maps[7]", "maps[8]", "maps[9]"},
    {"INSTANCED", "SKINNED", "VERTEX_COLORS", "TANGENTS", "TWO_SIDED", "MATERIAL", "MAPS", "MAPS_DIFFER", "CUTS_OUT",
     "SHADOW_CATCHER", "PHYSICAL", "GLOSSY", "REFRACTS", "DISPERSION", "BLENDED_GLASS", "CLEARCOAT", "SHEEN",
     "IRIDESCENCE", "ANISOTROPY", "SOLID_GLASS", "SIMPLE",
     "BASE_MAP", "NORMAL_MAP", "EMISSIVE_MAP", "METAL_MAP", "OCCLUSION_MAP", "TRANSMISSION_MAP", "THICKNESS_MAP",
     "CLEARCOAT_MAP", "CLEARCOAT_ROUGHNESS_MAP", "CLEARCOAT_NORMAL_MAP", "SHEEN_COLOR_MAP", "SHEEN_ROUGHNESS_MAP",
     "SPECULAR_MAP", "SPECULAR_COLOR_MAP", "IRIDESCENCE_MAP", "IRIDESCENCE_THICKNESS_MAP", "ANISOTROPY_MAP"},
    MATERIAL_SOURCE, {BRDF_SOURCE, SURFACE_SOURCE}};
/* clang-format on */
