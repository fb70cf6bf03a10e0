/* The shader that draws shapes and models. */
#pragma once

#include "asset/model_material.h"
#include "render/gpu/program.h"

#define TR_MESH_SWITCH(index) ((uint64_t)TR_FIRST_SWITCH << (index))

/* Each is also a macro of that name, less TR_, in the shader. So is each tr_map. */
#define TR_INSTANCED TR_MESH_SWITCH(0) /* else vertices arrive already placed */
#define TR_SKINNED TR_MESH_SWITCH(1)
#define TR_VERTEX_COLORS TR_MESH_SWITCH(2)
#define TR_TANGENTS TR_MESH_SWITCH(3)
#define TR_TWO_SIDED TR_MESH_SWITCH(4)
#define TR_MATERIAL TR_MESH_SWITCH(5) /* it has the block of that name */
#define TR_MAPS TR_MESH_SWITCH(6)
#define TR_MAPS_DIFFER TR_MESH_SWITCH(7) /* in UV set or transform, so each pixel works out its place in each */
#define TR_CUTS_OUT TR_MESH_SWITCH(8)
#define TR_SHADOW_CATCHER TR_MESH_SWITCH(9)
#define TR_PHYSICAL TR_MESH_SWITCH(10) /* all of brdf.glsl, in place of the cheaper shade() */
#define TR_GLOSSY TR_MESH_SWITCH(11)
#define TR_REFRACTS TR_MESH_SWITCH(12)
#define TR_DISPERSION TR_MESH_SWITCH(13)
#define TR_BLENDED_GLASS TR_MESH_SWITCH(14)
#define TR_CLEARCOAT TR_MESH_SWITCH(15)
#define TR_SHEEN TR_MESH_SWITCH(16)
#define TR_IRIDESCENCE TR_MESH_SWITCH(17)
#define TR_ANISOTROPY TR_MESH_SWITCH(18)
#define TR_SOLID_GLASS TR_MESH_SWITCH(19)
#define TR_SIMPLE TR_MESH_SWITCH(20) /* the environment is reflected by Fresnel's term alone */
#define TR_MAP_SWITCH(map) TR_MESH_SWITCH(21 + (map))

/* WebGL's sixteen texture units leave this many for a material. */
enum { TR_MOST_MAPS_AT_ONCE = 10 };

extern const tr_shader TR_MESH_SHADER;
