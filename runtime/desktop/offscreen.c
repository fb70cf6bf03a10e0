#include "desktop/offscreen.h"

#include "base/memory.h"

#include <epoxy/egl.h>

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

/* Drivers other than Mesa's may offer only this way in. */
static bool try_devices(tr_offscreen *offscreen)
{
    EGLDeviceEXT devices[8];
    EGLint count = 0;
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(TR_COUNT(devices), devices, &count))
        return false;
    for (EGLint i = 0; i < count; i++)
        if (try_display(offscreen, EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return true;
    return false;
}

static bool try_surfaceless(tr_offscreen *offscreen)
{
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
           try_display(offscreen, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
}

tr_offscreen *tr_offscreen_create(tr_error *err)
{
    tr_offscreen found;
    if (epoxy_has_egl() && (try_surfaceless(&found) || try_devices(&found)))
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
