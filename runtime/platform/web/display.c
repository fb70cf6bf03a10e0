/* The canvas: its WebGL context, its size and its quality. */
#include "platform/web/display.h"

#include "base/clock.h"
#include "platform/web/job_slices.h"
#include "platform/web/typesetter.h"
#include "render/gpu/device.h"
#include "ui/auto_quality.h"

#include <emscripten/em_js.h>
#include <emscripten/html5.h>
#include <string.h>

/* Finer screens than this look no better for the pixels. */
static const double MOST_PIXEL_RATIO = 2, MOST_SIDE = 4096;

/* Scenery gets this share of the last frame's time, so that a slow machine does not wait for it the longer. */
static const double JOB_SHARE = 0.3, LEAST_JOB_SECONDS = 0.004, MOST_JOB_SECONDS = 0.5;

typedef struct {
    tr_quality quality;
    int width, height;       /* of the picture, in its own pixels */
    tr_render_counts counts; /* of the last drawing */
    bool is_lost;
} picture_status;

struct tr_display {
    char *selector;
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context;
    tr_renderer *renderer;
    tr_sliced_jobs job_system;
    tr_auto_quality pace;
    tr_extent size;
    picture_status status;
    double frame_start;
    bool is_stale;    /* the canvas does not show the last drawing as it should be */
    bool has_picture; /* drawn in this frame, and ready to present */
};

/* Metal and Direct3D take `flat` varyings from a triangle's first vertex. To give OpenGL's last one instead, ANGLE
 * rewrites the indices of every draw. The shaders work with either. */
// clang-format off
EM_JS(void, tr_js_use_first_vertex, (const char *selector), {
    const gl = document.querySelector(UTF8ToString(selector)).getContext("webgl2");
    const extension = gl.getExtension("WEBGL_provoking_vertex");
    if (extension) extension["provokingVertexWEBGL"](extension["FIRST_VERTEX_CONVENTION_WEBGL"]);
})

EM_JS(void, tr_js_tell_device, (const char *description), {
    const text = `Troupe draws with ${UTF8ToString(description)}.`;
    console.info(text);
    if (!new URLSearchParams(location.search).has("device")) return;
    const note = Object.assign(document.createElement("div"), { textContent: text, role: "note" });
    note.style.cssText = "position: fixed; inset: auto 0 0; z-index: 99; padding: 8px; font: 14px sans-serif; color: white; background: black";
    document.body.append(note);
})
// clang-format on

/* A context that is restored has lost them. */
static void enable_extensions(const tr_display *display)
{
    /* Without it, WebGL hides which driver it has. */
    emscripten_webgl_enable_extension(display->context, "WEBGL_debug_renderer_info");
    tr_js_use_first_vertex(display->selector);
}

/* Returning true asks the browser to restore it. */
static EM_BOOL lose_context(int event, const void *reserved, void *context)
{
    tr_display *display = context;
    display->status.is_lost = true;
    display->has_picture = false;
    tr_renderer_forget(display->renderer);
    return true;
}

static EM_BOOL restore_context(int event, const void *reserved, void *context)
{
    tr_display *display = context;
    display->status.is_lost = false;
    enable_extensions(display);
    display->is_stale = true;
    return true;
}

static void follow_canvas(tr_display *display)
{
    tr_extent size = {0};
    emscripten_get_element_css_size(display->selector, &size.width, &size.height);
    size = (tr_extent){tr_max(size.width, 1), tr_max(size.height, 1)};
    double ratio = tr_min(emscripten_get_device_pixel_ratio(), MOST_PIXEL_RATIO);
    ratio = tr_min(ratio, MOST_SIDE / tr_max(size.width, size.height)) * display->pace.sharpness;
    int width = (int)tr_max(round(size.width * ratio), 1), height = (int)tr_max(round(size.height * ratio), 1);
    picture_status *status = &display->status;
    display->is_stale |= width != status->width || height != status->height || display->pace.quality != status->quality;
    display->size = size;
    status->width = width;
    status->height = height;
    status->quality = display->pace.quality;
}

static EMSCRIPTEN_WEBGL_CONTEXT_HANDLE create_context(const char *selector)
{
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    /* The renderer has targets of its own, and only copies to the canvas. */
    attributes.alpha = attributes.depth = attributes.antialias = false;
    attributes.powerPreference = EM_WEBGL_POWER_PREFERENCE_HIGH_PERFORMANCE;
    attributes.enableExtensionsByDefault = false;
    return emscripten_webgl_create_context(selector, &attributes);
}

static tr_auto_quality pace_named(const char *quality)
{
    bool is_low = quality && strcmp(quality, "low") == 0,
         is_high = quality && (strcmp(quality, "high") == 0 || strcmp(quality, "best") == 0);
    return is_low || is_high ? tr_auto_quality_fixed(is_low ? TR_LOW_QUALITY : TR_HIGH_QUALITY)
                             : tr_auto_quality_adapting();
}

tr_display *tr_display_open(const char *selector, const char *quality, tr_error *err)
{
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = create_context(selector);
    if (context <= 0) {
        tr_error_set(err, TR_DISPLAY, "this browser has no WebGL 2, or has it turned off");
        return NULL;
    }
    tr_display *display = TR_NEW(tr_display);
    *display = (tr_display){tr_copy_text(selector), context, .pace = pace_named(quality)};
    emscripten_webgl_make_context_current(context);
    enable_extensions(display);
    char *device = tr_device_describe(tr_device_name());
    tr_js_tell_device(device);
    free(device);
    display->renderer = tr_renderer_create(tr_browser_typesetter());
    tr_sliced_jobs_init(&display->job_system);
    tr_renderer_set_job_system(display->renderer, &display->job_system.job_system);
    /* Software would be too slow at high quality, and is spared compiling those shaders to find that out. */
    if (!display->pace.is_fixed && tr_renderer_is_software(display->renderer))
        display->pace.quality = TR_LOW_QUALITY;
    emscripten_set_webglcontextlost_callback(selector, display, false, lose_context);
    emscripten_set_webglcontextrestored_callback(selector, display, false, restore_context);
    follow_canvas(display);
    return display;
}

/* The browser says so only in a later task. */
static bool is_lost(const tr_display *display)
{
    return display->status.is_lost || emscripten_is_webgl_context_lost(display->context);
}

bool tr_display_begin(tr_display *display)
{
    /* The GPU works behind our back, so a drawing's cost shows only in when the next frame comes. */
    double now = tr_real_seconds(), seconds = now - display->frame_start;
    display->frame_start = now;
    if (!display->job_system.waiting.count)
        tr_auto_quality_note(&display->pace, display->has_picture ? seconds : 0);
    display->has_picture = false;
    follow_canvas(display);
    tr_sliced_jobs_work(&display->job_system, tr_clamp(seconds * JOB_SHARE, LEAST_JOB_SECONDS, MOST_JOB_SECONDS));
    return !is_lost(display) && (display->is_stale || display->status.counts.is_incomplete);
}

tr_extent tr_display_size(const tr_display *display)
{
    return display->size;
}

const tr_render_counts *tr_display_counts(const tr_display *display)
{
    return &display->status.counts;
}

bool tr_display_draw(tr_display *display, const tr_world *world, const tr_view *view, const tr_world *preview,
                     tr_error *err)
{
    if (is_lost(display))
        return true;
    picture_status *status = &display->status;
    tr_shot shot = {
        *view, status->width, status->height, status->quality, preview, .is_hurried = true, .page_size = display->size};
    display->has_picture = tr_renderer_draw(display->renderer, world, &shot, &status->counts, err);
    return display->has_picture || is_lost(display);
}

tr_panel tr_display_panel(tr_display *display)
{
    return tr_renderer_panel(display->renderer);
}

/* Resizing clears a canvas, so it waits until there is a picture to put there. */
static void fit_canvas(const tr_display *display)
{
    int width = 0, height = 0;
    emscripten_get_canvas_element_size(display->selector, &width, &height);
    if (width != display->status.width || height != display->status.height)
        emscripten_set_canvas_element_size(display->selector, display->status.width, display->status.height);
}

void tr_display_present(tr_display *display, const tr_panel *panel)
{
    if (!display->has_picture || is_lost(display))
        return;
    if (panel)
        tr_renderer_draw_panel(display->renderer, panel);
    fit_canvas(display);
    tr_renderer_present(display->renderer);
    display->is_stale = false;
}
