/* OpenGL 3.3 core, of which render/ uses only what OpenGL ES 3.0 also has. */
#pragma once

#include <epoxy/gl.h>
#include <stdint.h>

/* OpenGL takes offsets into buffers as pointers. */
static inline const void *tr_gl_offset(size_t bytes)
{
    return (const void *)(uintptr_t)bytes; // NOLINT(performance-no-int-to-ptr)
}
