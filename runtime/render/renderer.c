/* Gathers what a frame shows, lights it, and has passes.c draw it. */
#include "render/renderer.h"

#include "render/depth_range.h"
#include "render/effects/lens.h"
#include "render/environment/environment_map.h"
#include "render/gpu/device.h"
#include "render/gpu/state.h"
#include "render/lights/local_shadows.h"
#include "render/lights/sun_shadows.h"
#include "render/overlay/lines.h"
#include "render/overlay/quad_batch.h"
#include "render/passes.h"
#include "render/plots/plots.h"
#include "render/screen/control_layer.h"
#include "scene/outdoors/outdoors.h"

#include <string.h>

struct tr_renderer {
    tr_draw_context context;
    tr_sun_shadows shadows;
    tr_local_shadows local_shadows;
    tr_draw_list list;
    tr_lighting lighting;
    tr_environment_map environment;
    uint64_t lighting_digest;
    tr_text_cache text_cache;
    tr_overlay in_world, on_screen;
    tr_hit_regions regions;
    tr_screen_state screen;
    tr_screen_layout film_layout; /* for shots that are not hurried */
    tr_control_layer controls;
    tr_lines lines;
    tr_plot_cache plots;
    tr_passes passes;
    tr_target picture;
    tr_scenery_states scenery;
    const tr_job_system *job_system;
    tr_color backing;
    bool software, merge_small;
};

tr_renderer *tr_renderer_create(const tr_typesetter *typesetter)
{
    tr_renderer *renderer = TR_NEW(tr_renderer);
    renderer->software = renderer->merge_small = tr_device_is_software(tr_device_name());
    renderer->text_cache.typesetter = typesetter;
    return renderer;
}

void tr_renderer_forget(tr_renderer *renderer)
{
    tr_scenery_free(&renderer->scenery, renderer->job_system);
    tr_draw_context_free(&renderer->context);
    tr_environment_map_free(&renderer->environment);
    tr_sun_shadows_free(&renderer->shadows);
    tr_local_shadows_free(&renderer->local_shadows);
    tr_draw_list_free(&renderer->list);
    tr_text_cache_free(&renderer->text_cache);
    tr_overlay_free(&renderer->in_world);
    tr_overlay_free(&renderer->on_screen);
    free(renderer->regions.all.items);
    tr_screen_layout_free(&renderer->screen.layout);
    tr_screen_layout_free(&renderer->film_layout);
    tr_control_layer_free(&renderer->controls);
    tr_lines_free(&renderer->lines);
    tr_plot_cache_free(&renderer->plots);
    tr_passes_free(&renderer->passes);
    tr_target_free(&renderer->picture);
    *renderer = (tr_renderer){.text_cache.typesetter = renderer->text_cache.typesetter,
                              .screen.viewer = renderer->screen.viewer,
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
void tr_renderer_set_backing(tr_renderer *renderer, tr_color color)
{
    renderer->backing = color;
}
size_t tr_renderer_cached(const tr_renderer *renderer)
{
    return renderer->context.cache.all.count + renderer->context.textures.all.count + renderer->text_cache.all.count +
           tr_scenery_cached(&renderer->scenery);
}

/* Sends the lights and the view to the shaders, after drawing any shadow maps. Returns the features they call for. */
static unsigned prepare_lighting(tr_renderer *renderer, tr_scenery_job *scenery_job)
{
    const tr_world *world = scenery_job->world;
    const tr_shot *shot = scenery_job->shot;
    tr_lighting *lighting = &renderer->lighting;
    tr_pass_uniforms uniforms = {0};
    tr_lighting_gather(lighting, world, shot, &scenery_job->pass->region, &uniforms);
    unsigned features = shot->quality == TR_HIGH_QUALITY ? TR_PER_PIXEL : 0;
    features |=
        tr_environment_map_prepare(&renderer->environment, world, &renderer->list, shot->quality == TR_LOW_QUALITY);
    uniforms.to_sun[3] = tr_environment_strength(world, uniforms.to_sun[3]);
    features |= tr_local_shadows_draw(&renderer->local_shadows, &renderer->context, world, scenery_job->pass, lighting);
    if (lighting->local_light_count) {
        /* Lit per vertex, a floor could miss a local light that falls between its corners. */
        features |= TR_LOCAL_LIGHTS | TR_PER_PIXEL;
        tr_draw_context_set_block(&renderer->context, TR_LOCAL_LIGHT_BLOCK, &lighting->uniforms,
                                  sizeof lighting->uniforms);
    }
    tr_shadow_job job = {
        world,           &shot->view,           shot->width,        shot->height, lighting->sun_forward,
        &renderer->list, renderer->merge_small, &renderer->scenery, scenery_job};
    if (shot->quality == TR_HIGH_QUALITY && lighting->sun_casts_shadows &&
        tr_sun_shadows_draw(&renderer->shadows, &renderer->context, &job, &uniforms.shadow))
        features |= TR_SHADOWS;
    if (shot->view.height > 0) {
        features |= TR_ORTHO;
        tr_to_floats(shot->view.axes.forward, uniforms.sight);
        uniforms.sight[3] = (float)(2 * tr_view_slope(&shot->view) / shot->view.height);
    }
    tr_view_matrix(&shot->view, (double)shot->width / shot->height, uniforms.to_clip);
    tr_draw_context_set_block(&renderer->context, TR_PASS_BLOCK, &uniforms, sizeof uniforms);
    renderer->lighting_digest = tr_hash_more(tr_hash_bytes(&uniforms, sizeof uniforms), &lighting->uniforms,
                                             lighting->local_light_count ? sizeof lighting->uniforms : 0);
    return features;
}

/* Draws the screen overlay, whose coordinates are `top_left` and `bottom_right` at the picture's corners. It needs no
 * antialiasing, and so goes straight into the final picture. */
static size_t draw_screen(tr_renderer *renderer, tr_vec3 top_left, tr_vec3 bottom_right)
{
    if (!renderer->on_screen.runs.count)
        return 0;
    double width = bottom_right.x - top_left.x, height = top_left.y - bottom_right.y;
    tr_pass_uniforms uniforms = {.to_clip = {[0] = (float)(2 / width),
                                             [5] = (float)(2 / height),
                                             [12] = (float)(-(top_left.x + bottom_right.x) / width),
                                             [13] = (float)(-(top_left.y + bottom_right.y) / height),
                                             [15] = 1}};
    tr_draw_context_set_block(&renderer->context, TR_PASS_BLOCK, &uniforms, sizeof uniforms);
    tr_begin_pass(&(tr_render_pass){&renderer->picture});
    return tr_overlay_draw(&renderer->on_screen, &renderer->context.programs, 0, TR_DEPTH_OFF, 0,
                           renderer->on_screen.runs.count);
}

/* The shot as its world is drawn: fitted to its place in the picture, and perhaps at a lower resolution. */
static tr_shot world_shot_of(const tr_shot *shot, const tr_screen_layout *layout, tr_pixel_box place)
{
    tr_shot fitted = *shot;
    bool is_reduced = shot->quality == TR_LOW_QUALITY && shot->sharpness > 0 && shot->sharpness < 1;
    fitted.view = tr_screen_fit_view(layout, &shot->view);
    fitted.width = is_reduced ? (int)ceil(place.width * shot->sharpness) : place.width;
    fitted.height = is_reduced ? (int)ceil(place.height * shot->sharpness) : place.height;
    fitted.view = tr_sample_view(&fitted.view, fitted.height, shot->sample, shot->sample_count);
    return fitted;
}

/* Where the world goes in the final picture. */
static tr_pixel_box place_of_world(const tr_screen_job *job)
{
    tr_area area = tr_screen_pixels_of(job, job->layout->picture);
    int width = (int)tr_max(area.width, 1), height = (int)tr_max(area.height, 1);
    return (tr_pixel_box){0, job->height - height, width, height};
}

static tr_line_pass line_pass_of(const tr_shot *shot, const tr_screen_layout *layout, unsigned features)
{
    /* A line thinner than this would all but vanish from a stage that is fitted to a phone. */
    double width_unit = tr_max(layout->unit * TR_SCREEN_HEIGHT, tr_min(layout->safe.width, layout->safe.height));
    return (tr_line_pass){&shot->view, shot->width, shot->height, width_unit / layout->picture.height,
                          features & TR_ATMOSPHERE};
}

static tr_pass pass_of(const tr_renderer *renderer, const tr_world *world, const tr_shot *shot)
{
    const tr_view *view = &shot->view;
    return (tr_pass){tr_view_frustum(view, (double)shot->width / shot->height),
                     .pixel_size = view->height / shot->height,
                     .pixel_growth = view->height > 0 ? 0 : 2 * tr_view_slope(view) / shot->height,
                     .merge_small = renderer->merge_small,
                     .user = view->user,
                     .sight = view->height > 0 ? view->axes.forward : TR_ZERO,
                     .all_physical = shot->quality != TR_LOW_QUALITY && tr_gives_environment(world),
                     .simple_materials = shot->quality == TR_LOW_QUALITY};
}

bool tr_renderer_draw(tr_renderer *renderer, const tr_world *world, const tr_shot *shot, tr_render_counts *counts,
                      tr_error *err)
{
    static const tr_screen_viewer nobody = {0};
    /* Only a hurried shot is for a window: a screenshot may have another size and view. */
    tr_screen_layout *layout = shot->is_hurried ? &renderer->screen.layout : &renderer->film_layout;
    tr_hit_regions *regions = shot->is_hurried ? &renderer->regions : NULL;
    if (shot->is_hurried)
        renderer->regions.all.count = 0;
    const tr_screen_viewer *viewer = shot->is_hurried ? &renderer->screen.viewer : &nobody;
    tr_screen_job screen = {world,       shot->view.user, viewer,          &renderer->text_cache,
                            shot->width, shot->height,    shot->page_size, layout};
    tr_text_cache_begin(&renderer->text_cache);
    tr_screen_lay_out(&screen);

    tr_pixel_box place = place_of_world(&screen);
    tr_shot world_shot = world_shot_of(shot, layout, place);
    const tr_view view = world_shot.view;
    tr_draw_context_begin(&renderer->context, (double)world_shot.height / place.height);
    const tr_world_settings *settings = tr_world_get_settings(world);
    renderer->context.programs.output = (tr_output){settings->tonemap, (float)settings->exposure};
    tr_pass pass = pass_of(renderer, world, &world_shot);
    tr_draw_list_gather(&renderer->list, world, &pass);
    renderer->plots.pass = line_pass_of(&world_shot, layout, 0);
    tr_batch_all(&(tr_quad_batch){world, &view, &pass.region, tr_view_slope(&view), layout, world_shot.height,
                                  &renderer->text_cache, &renderer->context.textures, &renderer->in_world,
                                  &renderer->on_screen, shot->preview, regions, &renderer->lines, &renderer->plots});
    tr_draw_list_add(&renderer->list, &pass, renderer->plots.shapes.items, renderer->plots.shapes.count);
    tr_lines_gather(&renderer->lines, world, &view, &pass.region);
    double near = tr_furthest_near_plane(world, &world_shot, &renderer->list, &renderer->in_world);
    if (near < renderer->lines.nearest)
        world_shot.view.near = near;
    tr_scenery_job scenery_job = {
        world, &world_shot, &pass, &renderer->context, renderer->job_system, renderer->software};
    tr_scenery_prepare(&renderer->scenery, &scenery_job);
    scenery_job.features |= prepare_lighting(renderer, &scenery_job);
    tr_world_drawing drawing = {&scenery_job,
                                &renderer->scenery,
                                &renderer->list,
                                &renderer->lines,
                                &renderer->in_world,
                                &renderer->plots,
                                line_pass_of(&world_shot, layout, scenery_job.features),
                                renderer->backing.a > 0 ? renderer->backing : settings->background,
                                renderer->lighting_digest,
                                &renderer->picture,
                                place};
    tr_target_format format = {shot->width, shot->height, GL_RGBA8, GL_DEPTH_COMPONENT24};
    if (!tr_target_prepare(&renderer->picture, format, err) || !tr_passes_draw(&renderer->passes, &drawing, err))
        return false;

    *counts = scenery_job.counts;
    counts->visible += renderer->list.items.count + renderer->lines.visible + renderer->plots.raster_count;
    counts->draws += draw_screen(renderer, tr_screen_point(layout, 0, 0),
                                 tr_screen_point(layout, layout->size.width, layout->size.height));
    counts->draws += tr_control_layer_draw(&renderer->controls, &screen, &renderer->context, &renderer->picture);
    if (renderer->context.programs.failed)
        *err = renderer->context.programs.failure;
    return !renderer->context.programs.failed;
}

tr_panel tr_renderer_panel(tr_renderer *renderer)
{
    return (tr_panel){.text_cache = &renderer->text_cache, .regions = &renderer->regions, .screen = &renderer->screen};
}

void tr_renderer_draw_panel(tr_renderer *renderer, const tr_panel *panel)
{
    if (!panel->marks.count)
        return;
    tr_panel_batch(panel, renderer->picture.format.height / panel->height, &renderer->on_screen);
    tr_vec3 top_left = {-panel->width / 2, panel->height / 2, 0};
    draw_screen(renderer, top_left, tr_scale(top_left, -1));
}

void tr_renderer_present(const tr_renderer *renderer)
{
    tr_present(&renderer->picture);
}
void tr_renderer_finish(const tr_renderer *renderer)
{
    glFinish();
}

void tr_renderer_read(const tr_renderer *renderer, uint8_t *pixels)
{
    tr_read_pixels(&renderer->picture, pixels);
}
