/* Tells GPUs from software by the names that drivers give. */
#include "render/gpu/device.h"

#include "base/memory.h"
#include "base/text.h"
#include "render/gpu/gl.h"

#include <string.h>

const char *tr_device_name(void)
{
    const char *name = (const char *)glGetString(TR_GL_DRIVER);
    return name ? name : "an unnamed device";
}

bool tr_device_is_software(const char *name)
{
    static const char *const marks[] = {"llvmpipe", "softpipe", "SwiftShader", "Software Rasterizer",
                                        "Microsoft Basic Render"};
    for (size_t i = 0; i < TR_COUNT(marks); i++)
        if (strstr(name, marks[i]))
            return true;
    return false;
}

char *tr_device_describe(const char *name)
{
    return tr_format("%s, %s", name, tr_device_is_software(name) ? "in software" : "a GPU");
}
