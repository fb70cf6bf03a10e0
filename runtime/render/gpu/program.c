/* Compiles, links and caches shader variants. */
#include "render/gpu/program.h"

#include "base/text.h"
#include "render/lighting.h"

static const char *const FEATURE_NAMES[] = {"DEPTH_ONLY",
                                            "PER_PIXEL",
                                            "SHADOWS",
                                            "LOCAL_LIGHTS",
                                            "ATMOSPHERE",
                                            "ORTHO",
                                            "HDR",
                                            "ENVIRONMENT_MAP",
                                            "LOCAL_SHADOWS",
                                            "SOFT_SHADOWS",
                                            "COARSE_ENVIRONMENT",
                                            "PLAIN_QUADS",
                                            "PICTURE_QUADS",
                                            "ROUNDED_RECTANGLE_QUADS",
                                            "RIBBON_QUADS",
                                            "GLOW_QUADS",
                                            "PUFF_QUADS"};

static const char PASS_SOURCE[] = {
#include "shaders/pass.glsl.inc"
};
static const char OUTPUT_SOURCE[] = {
#include "shaders/output.glsl.inc"
};
static const char ENVIRONMENT_SOURCE[] = {
#include "shaders/environment.glsl.inc"
};
static const char LOCAL_LIGHTS_SOURCE[] = {
#include "shaders/local_lights.glsl.inc"
};
static const char LIGHTING_SOURCE[] = {
#include "shaders/lighting.glsl.inc"
};
static const char ATMOSPHERE_SOURCE[] = {
#include "shaders/atmosphere.glsl.inc"
};
static const char SHADOW_SOURCE[] = {
#include "shaders/shadow.glsl.inc"
};
static const char OVERLAY_VERTEX_SOURCE[] = {
#include "shaders/overlay.vert.glsl.inc"
};
static const char OVERLAY_FRAGMENT_SOURCE[] = {
#include "shaders/overlay.frag.glsl.inc"
};

static const tr_shader OVERLAY = {OVERLAY_VERTEX_SOURCE, OVERLAY_FRAGMENT_SOURCE, {"baseMap"}};

static void attach_shader(GLuint program, GLenum stage, const tr_shader *source, uint64_t features, tr_output output,
                          tr_buffer *log)
{
    tr_buffer header = {0};
    tr_buffer_print(&header, TR_GLSL_PREAMBLE "#define MAX_LOCAL_LIGHTS %d\n", TR_MAX_LOCAL_LIGHTS);
    for (size_t i = 0; i < TR_COUNT(FEATURE_NAMES); i++)
        tr_buffer_print(&header, "#define %s %d\n", FEATURE_NAMES[i], (int)(features >> i & 1));
    for (size_t i = 0; i < TR_COUNT(source->switches) && source->switches[i]; i++)
        tr_buffer_print(&header, "#define %s %d\n", source->switches[i], (int)(features / TR_FIRST_SWITCH >> i & 1));
    tr_buffer_print(&header, "#define TONEMAP %d\n#define NEUTRAL_TONEMAP %d\n#define FILMIC_TONEMAP %d\n",
                    output.tonemap, TR_NEUTRAL_TONEMAP, TR_FILMIC_TONEMAP);
    bool is_vertex = stage == GL_VERTEX_SHADER;
    tr_buffer_print(&header, "#define VERTEX_STAGE %d\n", is_vertex);
    const char *sources[] = {header.items,
                             PASS_SOURCE,
                             OUTPUT_SOURCE,
                             ENVIRONMENT_SOURCE,
                             LOCAL_LIGHTS_SOURCE,
                             LIGHTING_SOURCE,
                             ATMOSPHERE_SOURCE,
                             is_vertex ? "" : SHADOW_SOURCE,
                             source->common ? source->common : "",
                             !is_vertex && source->before_fragment[0] ? source->before_fragment[0] : "",
                             !is_vertex && source->before_fragment[1] ? source->before_fragment[1] : "",
                             "\n#line 1\n",
                             is_vertex ? source->vertex : source->fragment};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, TR_COUNT(sources), sources, NULL);
    glCompileShader(shader);
    char message[400] = "";
    glGetShaderInfoLog(shader, sizeof message, NULL, message);
    tr_buffer_print(log, "%s", message);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    free(header.items);
}

static void bind_block(GLuint program, const char *name, GLuint binding)
{
    GLuint block = glGetUniformBlockIndex(program, name);
    if (block != GL_INVALID_INDEX)
        glUniformBlockBinding(program, block, binding);
}

static tr_program *build(tr_programs *programs, const tr_shader *shader, uint64_t features)
{
    tr_buffer log = {0};
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, shader, features, programs->output, &log);
    attach_shader(program, GL_FRAGMENT_SHADER, shader, features, programs->output, &log);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) {
        bind_block(program, "Pass", TR_PASS_BLOCK);
        bind_block(program, "LocalLights", TR_LOCAL_LIGHT_BLOCK);
        bind_block(program, "Material", TR_MATERIAL_BLOCK);
        bind_block(program, "Joints", TR_JOINTS_BLOCK);
        bind_block(program, "Atmosphere", TR_ATMOSPHERE_BLOCK);
        bind_block(program, "Own", TR_OWN_BLOCK);
        glUseProgram(program);
        glUniform1i(glGetUniformLocation(program, "shadowMap"), TR_SHADOW_UNIT);
        glUniform1i(glGetUniformLocation(program, "localShadowMap"), TR_LOCAL_SHADOW_UNIT);
        glUniform1i(glGetUniformLocation(program, "localShadowDepths"), TR_LOCAL_DEPTH_UNIT);
        glUniform1i(glGetUniformLocation(program, "skyMap"), TR_SKY_UNIT);
        glUniform1i(glGetUniformLocation(program, "environmentMap"), TR_ENVIRONMENT_UNIT);
        glUniform1i(glGetUniformLocation(program, "opaqueFrame"), TR_FRAME_UNIT);
        for (int map = 0; map < (int)TR_COUNT(shader->maps) && shader->maps[map]; map++)
            glUniform1i(glGetUniformLocation(program, shader->maps[map]), TR_FIRST_MAP_UNIT + map);
    } else {
        char message[200] = "";
        glGetProgramInfoLog(program, sizeof message, NULL, message);
        tr_error_set(&programs->failure, TR_DISPLAY, "the OpenGL driver refused a shader: %s%s", log.items, message);
        programs->failed = true;
    }
    free(log.items);
    TR_PUSH(programs->built, (tr_program){shader, features, program, programs->output});
    tr_program *built = &programs->built.items[programs->built.count - 1];
    built->output.exposure = 0; /* as its uniform starts */
    return built;
}

GLuint tr_use_shader(tr_programs *programs, const tr_shader *shader, uint64_t features)
{
    tr_output output = programs->output;
    tr_program *found = NULL;
    TR_EACH (program, programs->built)
        if (program->shader == shader && program->features == features && program->output.tonemap == output.tonemap)
            found = program;
    if (!found)
        found = build(programs, shader, features);
    if (found->id != programs->in_use)
        glUseProgram(found->id);
    if (found->output.exposure != output.exposure)
        glUniform1f(glGetUniformLocation(found->id, "exposure"), output.exposure);
    found->output = output;
    return programs->in_use = found->id;
}

void tr_use_program(tr_programs *programs, uint64_t features)
{
    tr_use_shader(programs, &OVERLAY, features);
}

void tr_programs_free(tr_programs *programs)
{
    TR_EACH (program, programs->built)
        glDeleteProgram(program->id);
    glDeleteVertexArrays(1, &programs->no_vertices);
    free(programs->built.items);
}
