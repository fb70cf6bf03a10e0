/* Makes an OpenGL context through EGL. */
#include "platform/linux/offscreen.h"

#include "base/memory.h"
#include "render/gpu/device.h"

#include <epoxy/egl.h>
#include <string.h>

enum { MOST_DEVICES = 32 };

struct tr_offscreen {
    EGLDisplay display;
    EGLContext context;
};

typedef struct {
    EGLDeviceEXT all[MOST_DEVICES];
    EGLint count;
} device_list;

const char *tr_offscreen_device(void)
{
    PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)eglGetProcAddress("glGetString");
    const char *name = get_string ? (const char *)get_string(GL_RENDERER) : NULL;
    return name ? name : tr_device_name();
}

static void close_context(const tr_offscreen *offscreen)
{
    eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(offscreen->display, offscreen->context);
    /* The display stays: it belongs to the process, and Mesa leaks if its driver is unloaded. */
}

static bool try_display(tr_offscreen *offscreen, EGLenum platform, void *device, bool needs_gpu)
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
    if (!needs_gpu || !tr_device_is_software(tr_offscreen_device()))
        return true;
    close_context(offscreen);
    return false;
}

static device_list list_devices(void)
{
    device_list list = {0};
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(MOST_DEVICES, list.all, &list.count))
        list.count = 0;
    return list;
}

static bool has_extension(EGLDeviceEXT device, const char *name)
{
    const char *extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return extensions && epoxy_extension_in_string(extensions, name);
}

/* The GPUs that NVIDIA's own driver runs, or else the others. There are none if the user has asked for software. */
static device_list list_gpus(bool of_nvidia)
{
    const char *software = getenv("LIBGL_ALWAYS_SOFTWARE");
    device_list gpus = {0}, list = software && software[0] && strchr("1tTyY", software[0]) ? gpus : list_devices();
    for (EGLint i = 0; i < list.count; i++)
        if (!has_extension(list.all[i], "EGL_MESA_device_software") &&
            has_extension(list.all[i], "EGL_NV_device_cuda") == of_nvidia)
            gpus.all[gpus.count++] = list.all[i];
    return gpus;
}

bool tr_egl_offers_nvidia(void)
{
    return epoxy_has_egl() && list_gpus(true).count;
}

static bool try_devices(tr_offscreen *offscreen, device_list list, bool needs_gpu)
{
    for (EGLint i = 0; i < list.count; i++)
        if (try_display(offscreen, EGL_PLATFORM_DEVICE_EXT, list.all[i], needs_gpu))
            return true;
    return false;
}

static bool try_surfaceless(tr_offscreen *offscreen, bool needs_gpu)
{
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
           try_display(offscreen, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, needs_gpu);
}

/* Mesa's surfaceless platform picks the best device that Mesa drives, and heeds its settings. But it always answers, in
 * software if need be, which would hide a GPU that has another driver. */
static bool try_platforms(tr_offscreen *offscreen)
{
    device_list others = list_gpus(false);
    return try_devices(offscreen, list_gpus(true), true) ||
           (others.count && (try_surfaceless(offscreen, true) || try_devices(offscreen, others, true))) ||
           try_surfaceless(offscreen, false) || try_devices(offscreen, list_devices(), false);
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
    close_context(offscreen);
    free(offscreen);
}
