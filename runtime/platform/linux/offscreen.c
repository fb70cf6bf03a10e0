/* Makes an OpenGL context through EGL. */
#include "platform/linux/offscreen.h"

#include "base/memory.h"

#include <epoxy/egl.h>
#include <string.h>

enum { MOST_DEVICES = 32 };

struct tr_offscreen {
    EGLDisplay display;
    EGLContext context;
};

static bool try_display(tr_offscreen *offscreen, EGLenum platform, void *device)
{
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(platform, device, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;
    EGLContext context =
        eglBindAPI(EGL_OPENGL_API) ? eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version) : NULL;
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglTerminate(display);
        return false;
    }
    *offscreen = (tr_offscreen){display, context};
    return true;
}

static bool is_nvidia(EGLDeviceEXT device)
{
    const char *extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return extensions && epoxy_extension_in_string(extensions, "EGL_NV_device_cuda");
}

/* Drivers other than Mesa's may offer only this way in. */
static bool try_devices(tr_offscreen *offscreen, bool only_nvidia)
{
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(MOST_DEVICES, devices, &count))
        return false;
    for (EGLint i = 0; i < count; i++)
        if ((!only_nvidia || is_nvidia(devices[i])) && try_display(offscreen, EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return true;
    return false;
}

static bool try_surfaceless(tr_offscreen *offscreen)
{
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
           try_display(offscreen, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
}

/* Mesa's surfaceless platform picks the best device that Mesa drives, and heeds its settings. But it always answers, in
 * software if need be, so NVIDIA's own driver is asked first, unless the user has asked Mesa for software. */
static bool try_platforms(tr_offscreen *offscreen)
{
    const char *software = getenv("LIBGL_ALWAYS_SOFTWARE");
    bool wants_software = software && software[0] && strchr("1tTyY", software[0]);
    return (!wants_software && try_devices(offscreen, true)) || try_surfaceless(offscreen) ||
           try_devices(offscreen, false);
}

tr_offscreen *tr_offscreen_create(tr_error *err)
{
    tr_offscreen found;
    if (epoxy_has_egl() && try_platforms(&found))
        return tr_copy(&found, sizeof found);
    tr_error_set(err, TR_DISPLAY,
                 "cannot draw: no OpenGL 3.3 driver answers through EGL; on Debian or Ubuntu, install libegl1, "
                 "libegl-mesa0 and libgl1-mesa-dri");
    return NULL;
}

void tr_offscreen_use(const tr_offscreen *offscreen)
{
    if (offscreen)
        eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, offscreen->context);
}

void tr_offscreen_destroy(tr_offscreen *offscreen)
{
    if (!offscreen)
        return;
    eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(offscreen->display, offscreen->context);
    /* The display stays: it belongs to the process, and Mesa leaks if its driver is unloaded. */
    free(offscreen);
}
