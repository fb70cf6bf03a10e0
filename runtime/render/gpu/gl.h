/* OpenGL 3.3 core on the desktop and WebGL 2 in a browser. render/ uses only what both have. */
#pragma once

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#include <emscripten/html5.h>
#define TR_GLSL_PREAMBLE                                                                          \
    "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n" \
    "precision highp sampler2DArray;\nprecision highp sampler2DShadow;\n"                         \
    "precision highp sampler2DArrayShadow;\nprecision highp samplerCube;\n"
#define TR_GL_DRIVER 0x9246 /* UNMASKED_RENDERER_WEBGL */
#else
#include <epoxy/gl.h>
#define TR_GLSL_PREAMBLE "#version 330 core\n"
#define TR_GL_DRIVER GL_RENDERER
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In WebGL 2 it may be as little as 2048. */
static inline int tr_gl_largest_texture(void)
{
    GLint side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    return side > 2048 ? side : 2048;
}

/* Whether it can draw into half-float targets. In WebGL that is an extension, which this turns on. */
static inline bool tr_gl_draws_floats(void)
{
#ifdef __EMSCRIPTEN__
    return emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(), "EXT_color_buffer_float");
#else
    return true;
#endif
}

/* OpenGL takes offsets into buffers as pointers. */
static inline const void *tr_gl_offset(size_t bytes)
{
    return (const void *)(uintptr_t)bytes; // NOLINT(performance-no-int-to-ptr)
}

/* It is left bound. */
static inline GLuint tr_gl_static_buffer(GLenum target, const void *bytes, size_t size)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}
