#include "render/renderer.h"

#include "render/shadow.h"
#include "render/target.h"

#include <string.h>

enum { SAMPLES = 4 };

struct tr_renderer {
    tr_painter painter;
    tr_shadows shadows;
    tr_draw_list list;
    tr_lighting lighting;
    tr_target picture, antialiased;
    bool software, merge_small;
};

static bool driver_is_software(void)
{
    static const char *const marks[] = {"llvmpipe", "softpipe", "SwiftShader", "Software Rasterizer"};
    const char *name = (const char *)glGetString(GL_RENDERER);
    for (size_t i = 0; name && i < TR_COUNT(marks); i++)
        if (strstr(name, marks[i]))
            return true;
    return false;
}

tr_renderer *tr_renderer_create(const tr_typesetter *typesetter)
{
    tr_renderer *renderer = TR_NEW(tr_renderer);
    renderer->software = renderer->merge_small = driver_is_software();
    return renderer;
}

void tr_renderer_destroy(tr_renderer *renderer)
{
    if (!renderer)
        return;
    tr_painter_free(&renderer->painter);
    tr_shadows_free(&renderer->shadows);
    tr_draw_list_free(&renderer->list);
    tr_target_free(&renderer->picture);
    tr_target_free(&renderer->antialiased);
    free(renderer);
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
    return renderer->painter.cache.all.count + renderer->painter.textures.all.count;
}

/* Sends the lights and the view to the shaders, after drawing any shadow maps. Returns the features they call for. */
static unsigned prepare_lighting(tr_renderer *renderer, const tr_world *world, const tr_shot *shot,
                                 const tr_region *frustum)
{
    tr_lighting *lighting = &renderer->lighting;
    tr_pass_uniforms uniforms = {0};
    tr_lighting_gather(lighting, world, frustum, &uniforms);
    unsigned features = shot->quality == TR_HIGH_QUALITY ? TR_PER_PIXEL : 0;
    if (lighting->lamp_count) {
        /* A lamp's pool of light may fall wholly between the corners of a floor. */
        features |= TR_LAMPS | TR_PER_PIXEL;
        tr_painter_set_block(&renderer->painter, TR_LAMP_BLOCK, lighting->lamps, sizeof lighting->lamps);
    }
    tr_shadow_job job = {world,           &shot->view,          shot->width, shot->height, lighting->sun_forward,
                         &renderer->list, renderer->merge_small};
    if (shot->quality == TR_HIGH_QUALITY && lighting->has_sun &&
        tr_shadows_draw(&renderer->shadows, &renderer->painter, &job, &uniforms.shadow))
        features |= TR_SHADOWS;
    tr_view_matrix(&shot->view, (double)shot->width / shot->height, uniforms.to_clip);
    tr_painter_set_block(&renderer->painter, TR_PASS_BLOCK, &uniforms, sizeof uniforms);
    return features;
}

bool tr_renderer_draw(tr_renderer *renderer, const tr_world *world, const tr_shot *shot, tr_render_counts *counts,
                      tr_error *err)
{
    tr_painter_begin(&renderer->painter);
    tr_pass pass = {tr_view_frustum(&shot->view, (double)shot->width / shot->height),
                    .pixel_growth = 2 * tr_view_slope(&shot->view) / shot->height,
                    .merge_small = renderer->merge_small};
    tr_draw_list_gather(&renderer->list, world, &pass);
    unsigned features = prepare_lighting(renderer, world, shot, &pass.region);

    bool antialias = shot->quality == TR_HIGH_QUALITY;
    if (!tr_target_prepare(&renderer->picture, shot->width, shot->height, 0, err) ||
        (antialias && !tr_target_prepare(&renderer->antialiased, shot->width, shot->height, SAMPLES, err)))
        return false;
    tr_color background = tr_world_get_settings(world)->background;
    glViewport(0, 0, shot->width, shot->height);
    glClearColor((float)background.r, (float)background.g, (float)background.b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    *counts = (tr_render_counts){.visible = renderer->list.items.count};
    counts->draws = tr_painter_draw(&renderer->painter, &renderer->list, features, (float[]){0, 0, 0, 1});
    TR_EACH (item, renderer->list.items)
        counts->triangles += item->geometry->topology == TR_TRIANGLES ? item->geometry->indices.count / 3 : 0;
    if (antialias)
        tr_target_copy(&renderer->antialiased, renderer->picture.framebuffer);

    if (renderer->painter.programs.failed)
        *err = renderer->painter.programs.failure;
    return !renderer->painter.programs.failed;
}

void tr_renderer_present(const tr_renderer *renderer)
{
    tr_target_copy(&renderer->picture, 0);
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
