#include "render/renderer.h"

#include "render/depth_range.h"
#include "render/gpu/target.h"
#include "render/mesh/shadow.h"
#include "render/overlay/quad_batch.h"
#include "scene/components/sign.h"

#include <string.h>

enum { SAMPLES = 4 };

static const float EYE[] = {0, 0, 0, 1};

struct tr_renderer {
    tr_painter painter;
    tr_shadows shadows;
    tr_draw_list list, preview;
    tr_lighting lighting;
    tr_letterer letterer;
    tr_overlay in_world, on_screen;
    tr_target picture, draft; /* the second for a world that is antialiased or stretched */
    tr_scenery_states scenery;
    const tr_job_system *job_system;
    bool software, merge_small;
};

static bool driver_is_software(void)
{
    static const char *const marks[] = {"llvmpipe", "softpipe", "SwiftShader", "Software Rasterizer"};
    const char *name = (const char *)glGetString(TR_GL_DRIVER);
    for (size_t i = 0; name && i < TR_COUNT(marks); i++)
        if (strstr(name, marks[i]))
            return true;
    return false;
}

tr_renderer *tr_renderer_create(const tr_typesetter *typesetter)
{
    tr_renderer *renderer = TR_NEW(tr_renderer);
    renderer->software = renderer->merge_small = driver_is_software();
    renderer->letterer.typesetter = typesetter;
    return renderer;
}

void tr_renderer_forget(tr_renderer *renderer)
{
    tr_scenery_free(&renderer->scenery, renderer->job_system);
    tr_painter_free(&renderer->painter);
    tr_shadows_free(&renderer->shadows);
    tr_draw_list_free(&renderer->list);
    tr_draw_list_free(&renderer->preview);
    tr_letterer_free(&renderer->letterer);
    tr_overlay_free(&renderer->in_world);
    tr_overlay_free(&renderer->on_screen);
    tr_target_free(&renderer->picture);
    tr_target_free(&renderer->draft);
    *renderer = (tr_renderer){.letterer.typesetter = renderer->letterer.typesetter,
                              .job_system = renderer->job_system,
                              .software = renderer->software,
                              .merge_small = renderer->merge_small};
}

void tr_renderer_destroy(tr_renderer *renderer)
{
    if (!renderer)
        return;
    tr_renderer_forget(renderer);
    free(renderer);
}

void tr_renderer_set_job_system(tr_renderer *renderer, const tr_job_system *job_system)
{
    renderer->job_system = job_system;
}

bool tr_renderer_is_software(const tr_renderer *renderer)
{
    return renderer->software;
}
void tr_renderer_set_merging(tr_renderer *renderer, bool merge)
{
    renderer->merge_small = merge;
}
size_t tr_renderer_cached(const tr_renderer *renderer)
{
    return renderer->painter.cache.all.count + renderer->painter.textures.all.count + renderer->letterer.all.count +
           tr_scenery_cached(&renderer->scenery);
}

/* Sends the lights and the view to the shaders, after drawing any shadow maps. Returns the features they call for. */
static unsigned prepare_lighting(tr_renderer *renderer, tr_scenery_job *outdoors)
{
    const tr_world *world = outdoors->world;
    const tr_shot *shot = outdoors->shot;
    tr_lighting *lighting = &renderer->lighting;
    tr_pass_uniforms uniforms = {0};
    tr_lighting_gather(lighting, world, &shot->view, &outdoors->pass->region, &uniforms);
    unsigned features = shot->quality == TR_HIGH_QUALITY ? TR_PER_PIXEL : 0;
    if (lighting->lamp_count) {
        /* A lamp's pool of light may fall wholly between the corners of a floor. */
        features |= TR_LOCAL_LIGHTS | TR_PER_PIXEL;
        tr_painter_set_block(&renderer->painter, TR_LOCAL_LIGHT_BLOCK, lighting->lamps, sizeof lighting->lamps);
    }
    tr_shadow_job job = {
        world,           &shot->view,           shot->width,        shot->height, lighting->sun_forward,
        &renderer->list, renderer->merge_small, &renderer->scenery, outdoors};
    if (shot->quality == TR_HIGH_QUALITY && lighting->has_sun &&
        tr_shadows_draw(&renderer->shadows, &renderer->painter, &job, &uniforms.shadow))
        features |= TR_SHADOWS;
    tr_view_matrix(&shot->view, (double)shot->width / shot->height, uniforms.to_clip);
    tr_painter_set_block(&renderer->painter, TR_PASS_BLOCK, &uniforms, sizeof uniforms);
    return features;
}

static bool goes_before(const tr_item *item, const tr_stroke *stroke)
{
    return tr_length(tr_from_floats(item->centre)) > stroke->distance;
}

/* The opaque shapes, the scenery, and then the overlay's strokes in their places among the translucent shapes. Returns
 * the number of draws. */
static size_t draw_world(tr_renderer *renderer, tr_scenery_job *outdoors)
{
    /* Haze cannot be worked out from the corners of a wide floor. */
    unsigned features = outdoors->features | (outdoors->features & TR_ATMOSPHERE ? TR_PER_PIXEL : 0U);
    tr_painter *painter = &renderer->painter;
    const tr_draw_list *list = &renderer->list;
    const tr_stroke *strokes = renderer->in_world.strokes.items;
    size_t draws = 0, item = 0, stroke_count = renderer->in_world.strokes.count;
    tr_painter_load(painter, list);
    while (item < list->order.count && !list->order.items[item].item->translucent)
        item++;
    draws += tr_painter_draw_until(painter, list, item, features, EYE);
    tr_scenery_draw(&renderer->scenery, outdoors);
    for (size_t first = 0, end; first < stroke_count; first = end) {
        while (item < list->order.count && goes_before(list->order.items[item].item, &strokes[first]))
            item++;
        end = first + 1;
        while (end < stroke_count &&
               !(item < list->order.count && goes_before(list->order.items[item].item, &strokes[end])))
            end++;
        draws += tr_painter_draw_until(painter, list, item, features, EYE);
        draws += tr_overlay_draw(&renderer->in_world, &painter->programs, features & TR_ATMOSPHERE, first, end);
    }
    return draws + tr_painter_draw_until(painter, list, list->order.count, features, EYE);
}

static void draw_preview(tr_renderer *renderer, const tr_world *preview, const tr_pass *pass, unsigned features)
{
    tr_draw_list_gather(&renderer->preview, preview, pass);
    tr_painter_draw(&renderer->painter, &renderer->preview, features & ~(unsigned)TR_SHADOWS, EYE);
}

/* After antialiasing, which it has no need of. */
static size_t draw_screen(tr_renderer *renderer, tr_extent screen)
{
    if (!renderer->on_screen.strokes.count)
        return 0;
    tr_pass_uniforms uniforms = {
        .to_clip = {[0] = (float)(2 / screen.width), [5] = (float)(2 / screen.height), [15] = 1}};
    tr_painter_set_block(&renderer->painter, TR_PASS_BLOCK, &uniforms, sizeof uniforms);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->picture.framebuffer);
    glDisable(GL_DEPTH_TEST);
    return tr_overlay_draw(&renderer->on_screen, &renderer->painter.programs, 0, 0, renderer->on_screen.strokes.count);
}

static tr_pixel_grid pixel_grid_of(const tr_shot *shot)
{
    float to_clip[16];
    tr_view_matrix(&shot->view, (double)shot->width / shot->height, to_clip);
    GLint subpixel_bits = 0;
    glGetIntegerv(GL_SUBPIXEL_BITS, &subpixel_bits);
    return tr_pixel_grid_for(to_clip, shot->width, shot->height, subpixel_bits);
}

/* The shot at the size that its world is drawn. */
static tr_shot reduced(const tr_shot *shot)
{
    tr_shot small = *shot;
    if (shot->quality == TR_LOW_QUALITY && shot->sharpness > 0 && shot->sharpness < 1) {
        small.width = (int)ceil(shot->width * shot->sharpness);
        small.height = (int)ceil(shot->height * shot->sharpness);
    }
    return small;
}

static bool paint_world(tr_renderer *renderer, tr_scenery_job *job, const tr_shot *whole, tr_error *err)
{
    const tr_shot *shot = job->shot;
    bool antialias = shot->quality == TR_HIGH_QUALITY;
    bool drafts = antialias || shot->width != whole->width || shot->height != whole->height;
    if (!tr_target_prepare(&renderer->picture, whole->width, whole->height, 0, err) ||
        (drafts && !tr_target_prepare(&renderer->draft, shot->width, shot->height, antialias ? SAMPLES : 0, err)))
        return false;
    tr_color background = tr_world_get_settings(job->world)->background;
    glViewport(0, 0, shot->width, shot->height);
    glClearColor((float)background.r, (float)background.g, (float)background.b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    tr_pixel_grid grid = pixel_grid_of(shot);
    renderer->painter.merger.grid = antialias ? NULL : &grid;
    size_t draws = draw_world(renderer, job);
    renderer->painter.merger.grid = NULL;
    job->counts.draws += draws;
    if (shot->preview)
        draw_preview(renderer, shot->preview, job->pass, job->features);
    if (drafts)
        tr_target_copy(&renderer->draft, renderer->picture.framebuffer, whole->width, whole->height);
    glViewport(0, 0, whole->width, whole->height);
    return true;
}

bool tr_renderer_draw(tr_renderer *renderer, const tr_world *world, const tr_shot *shot, tr_render_counts *counts,
                      tr_error *err)
{
    tr_shot roomy = reduced(shot);
    double sharpness = (double)roomy.height / shot->height;
    tr_painter_begin(&renderer->painter, sharpness);
    tr_pass pass = {tr_view_frustum(&shot->view, (double)roomy.width / roomy.height),
                    .pixel_growth = 2 * tr_view_slope(&shot->view) / roomy.height, .merge_small = renderer->merge_small,
                    .user = shot->view.user};
    tr_draw_list_gather(&renderer->list, world, &pass);
    tr_extent screen = {TR_SCREEN_HEIGHT * shot->width / shot->height, TR_SCREEN_HEIGHT};
    tr_batch_all(&(tr_quad_batch){world, &shot->view, &pass.region, tr_view_slope(&shot->view), screen,
                                  shot->height / screen.height, roomy.height, &renderer->letterer,
                                  &renderer->painter.textures, &renderer->in_world, &renderer->on_screen,
                                  shot->preview});
    roomy.view.near = tr_roomy_near(world, shot, &renderer->list, &renderer->in_world);
    tr_scenery_job outdoors = {world, &roomy, &pass, &renderer->painter, renderer->job_system, renderer->software};
    tr_scenery_prepare(&renderer->scenery, &outdoors);
    outdoors.features |= prepare_lighting(renderer, &outdoors);
    if (!paint_world(renderer, &outdoors, shot, err))
        return false;

    *counts = outdoors.counts;
    counts->visible += renderer->list.items.count;
    TR_EACH (item, renderer->list.items)
        counts->triangles += item->geometry->topology == TR_TRIANGLES ? item->geometry->indices.count / 3 : 0;
    counts->draws += draw_screen(renderer, screen);
    if (renderer->painter.programs.failed)
        *err = renderer->painter.programs.failure;
    return !renderer->painter.programs.failed;
}

tr_panel tr_renderer_panel(tr_renderer *renderer)
{
    return (tr_panel){.letterer = &renderer->letterer};
}

void tr_renderer_draw_panel(tr_renderer *renderer, const tr_panel *panel)
{
    if (!panel->marks.count)
        return;
    tr_panel_batch(panel, renderer->picture.height / panel->height, &renderer->on_screen);
    draw_screen(renderer, (tr_extent){panel->width, panel->height});
}

void tr_renderer_present(const tr_renderer *renderer)
{
    tr_target_copy(&renderer->picture, 0, renderer->picture.width, renderer->picture.height);
}
void tr_renderer_finish(const tr_renderer *renderer)
{
    glFinish();
}

void tr_renderer_read(const tr_renderer *renderer, uint8_t *pixels)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer->picture.framebuffer);
    glReadPixels(0, 0, renderer->picture.width, renderer->picture.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}
