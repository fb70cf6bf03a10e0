/* Tries GLX drivers on connections of their own, since libglvnd chooses one for each connection. Mesa needs no help: it
 * takes the display's GPU wherever it can. */
#include "platform/linux/glx_vendor.h"

#include "platform/linux/offscreen.h"
#include "render/gpu/device.h"

#include <epoxy/glx.h>
#include <stdlib.h>

static const char VENDOR[] = "__GLX_VENDOR_LIBRARY_NAME", OFFLOAD[] = "__NV_PRIME_RENDER_OFFLOAD";

static int ignore_error(Display *display, XErrorEvent *error)
{
    return 0;
}

static bool is_on_gpu(Display *display, GLXFBConfig config)
{
    GLXContext context = glXCreateNewContext(display, config, GLX_RGBA_TYPE, NULL, True);
    if (!context)
        return false;
    GLXPbuffer buffer = glXCreatePbuffer(display, config, (int[]){GLX_PBUFFER_WIDTH, 1, GLX_PBUFFER_HEIGHT, 1, None});
    bool is_gpu = glXMakeContextCurrent(display, buffer, buffer, context) && !tr_device_is_software(tr_device_name());
    glXMakeContextCurrent(display, None, None, NULL);
    glXDestroyPbuffer(display, buffer);
    glXDestroyContext(display, context);
    return is_gpu;
}

static bool display_has_gpu(void)
{
    static const int wanted[] = {GLX_DRAWABLE_TYPE, GLX_WINDOW_BIT | GLX_PBUFFER_BIT, GLX_DOUBLEBUFFER, True, None};
    Display *display = XOpenDisplay(NULL);
    if (!display)
        return false;
    XErrorHandler handler = XSetErrorHandler(ignore_error);
    int count = 0;
    GLXFBConfig *configs = glXChooseFBConfig(display, DefaultScreen(display), wanted, &count);
    bool has_gpu = configs && count > 0 && is_on_gpu(display, configs[0]);
    if (configs)
        XFree(configs);
    XCloseDisplay(display);
    XSetErrorHandler(handler);
    return has_gpu;
}

void tr_glx_prefer_gpu(void)
{
    if (getenv(VENDOR) || getenv(OFFLOAD) || !tr_egl_offers_nvidia() || display_has_gpu())
        return;
    setenv(VENDOR, "nvidia", 1);
    setenv(OFFLOAD, "1", 1);
    if (display_has_gpu())
        return;
    unsetenv(VENDOR);
    unsetenv(OFFLOAD);
}
