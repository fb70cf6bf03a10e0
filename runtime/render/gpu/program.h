/* Shader programs, compiled for each set of features when first needed. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "render/gpu/gl.h"
#include "scene/world.h"

/* Each is also a macro of that name, less TR_, in the shaders. */
enum {
    TR_DEPTH_ONLY = 1 << 0,
    TR_PER_PIXEL = 1 << 1,
    TR_SHADOWS = 1 << 2,
    TR_LOCAL_LIGHTS = 1 << 3,
    TR_ATMOSPHERE = 1 << 4,
    TR_ORTHO = 1 << 5, /* the view is orthographic */
    TR_HDR = 1 << 6,   /* the target holds linear light */
    TR_ENVIRONMENT_MAP = 1 << 7,
    TR_LOCAL_SHADOWS = 1 << 8,
    TR_SOFT_SHADOWS = 1 << 9,        /* local shadows have penumbras; with TR_DEPTH_ONLY, it casts a faint shadow */
    TR_COARSE_ENVIRONMENT = 1 << 10, /* the map is read at the nearest roughness alone */
    /* One of these gives an overlay's program. */
    TR_PLAIN_QUADS = 1 << 11,
    TR_PICTURE_QUADS = 1 << 12,
    TR_ROUNDED_RECTANGLE_QUADS = 1 << 13,
    TR_RIBBON_QUADS = 1 << 14,
    TR_GLOW_QUADS = 1 << 15,
    TR_PUFF_QUADS = 1 << 16,
    TR_FIRST_SWITCH = 1 << 17, /* and one for each further switch of a tr_shader */
};

/* Attribute locations, as in mesh.vert.glsl. */
enum {
    TR_IN_POSITION,
    TR_IN_NORMAL,
    TR_IN_COLOR,
    TR_IN_DIFFUSE,
    TR_IN_AMBIENT,
    TR_IN_SPECULAR,
    TR_IN_FINISH,
    TR_IN_TANGENT,
    TR_IN_SECOND_UV,
    TR_IN_UV,
    TR_IN_ROWS,
    TR_IN_JOINTS = TR_IN_ROWS + 3,
    TR_IN_WEIGHTS
};

/* Binding points of uniform blocks, and texture units. */
enum {
    TR_PASS_BLOCK,
    TR_LOCAL_LIGHT_BLOCK,
    TR_MATERIAL_BLOCK,
    TR_JOINTS_BLOCK,
    TR_ATMOSPHERE_BLOCK,
    TR_OWN_BLOCK,
    TR_BLOCK_COUNT
};
enum {
    TR_SHADOW_UNIT,
    TR_LOCAL_SHADOW_UNIT,
    TR_LOCAL_DEPTH_UNIT,
    TR_SKY_UNIT,
    TR_ENVIRONMENT_UNIT,
    TR_FRAME_UNIT,
    TR_FIRST_MAP_UNIT
};

/* The shared GLSL that program.c lists goes before each source. They may have a block named Own. */
typedef struct {
    const char *vertex, *fragment;
    const char *maps[12];           /* samplers, on the units from TR_FIRST_MAP_UNIT */
    const char *switches[40];       /* macros, for the features from TR_FIRST_SWITCH */
    const char *common;             /* goes before both sources; or NULL */
    const char *before_fragment[2]; /* go between that and the fragment source; or NULL */
} tr_shader;

/* How outputPixel() in output.glsl writes, for every program. */
typedef struct {
    tr_tonemap tonemap;
    float exposure;
} tr_output;

typedef struct {
    const tr_shader *shader;
    uint64_t features;
    GLuint id;
    tr_output output;
} tr_program;

/* Zeroed is empty. */
typedef struct {
    TR_ARRAY(tr_program) built;
    GLuint in_use, no_vertices;
    tr_output output;
    bool failed;
    tr_error failure;
} tr_programs;

/* If the driver refuses the program, this sets `failed`, and drawing does nothing. */
GLuint tr_use_shader(tr_programs *programs, const tr_shader *shader, uint64_t features);

/* Uses the overlay shader. The features name a kind of quad. */
void tr_use_program(tr_programs *programs, uint64_t features);
void tr_programs_free(tr_programs *programs);
