/* The order of a frame's passes, and the targets that they draw into. */
#include "render/passes.h"

#include "asset/color.h"
#include "render/effects/sharp_texts.h"
#include "render/mesh/glass_layers.h"
#include "scene/outdoors/outdoors.h"

enum { SAMPLES = 4 };

/* On software OpenGL, this many quads of lines cost more to draw again than to keep the picture and compare. */
enum { MANY_QUADS = 100 };

/* All that unlit things need, to fade in haze. */
static const unsigned AIR_FEATURES = TR_ATMOSPHERE | TR_ORTHO;

/* How one drawing goes. */
typedef struct {
    tr_passes *passes;
    const tr_world_drawing *drawing;
    tr_scenery_job *job;
    tr_pixel_box whole;
    size_t first_transmissive, first_blended; /* in the list's order */
    bool antialiases, has_frame, is_kept, is_sample;
    const tr_target *finished; /* ends up with the world: the picture, or a target that is then copied there */
    float viewer[4];
} plan;

/* In homogeneous coordinates, where an orthographic view's eye is at infinity. */
static void find_viewer(const tr_pass *pass, float viewer[4])
{
    tr_to_floats(tr_scale(pass->sight, -1), viewer);
    viewer[3] = tr_same(pass->sight, TR_ZERO) ? 1 : 0;
}

static bool goes_before(const tr_draw_list *list, const tr_item *item, const tr_quad_run *run)
{
    return tr_item_distance(list, item) > run->distance;
}

static tr_pixel_grid pixel_grid_of(const tr_shot *shot)
{
    float to_clip[16];
    tr_view_matrix(&shot->view, (double)shot->width / shot->height, to_clip);
    GLint subpixel_bits = 0;
    glGetIntegerv(GL_SUBPIXEL_BITS, &subpixel_bits);
    return tr_pixel_grid_for(to_clip, shot->width, shot->height, subpixel_bits);
}

static size_t triangles_in(const tr_draw_list *list)
{
    size_t count = 0;
    TR_EACH (item, list->items)
        count += item->geometry->topology == TR_TRIANGLES ? item->geometry->indices.count / 3 : 0;
    return count;
}

static void draw_items_until(const plan *p, size_t end)
{
    tr_scenery_job *job = p->job;
    /* Haze cannot be worked out from the corners of a wide floor. */
    unsigned features = job->features | (job->features & TR_ATMOSPHERE ? TR_PER_PIXEL : 0U);
    job->counts.draws += tr_draw_context_draw_until(job->context, p->drawing->list, end, features, p->viewer);
}

/* Glass that overlaps leaves its depths until last, since the order of their middles may not be that of their surfaces.
 * Occlusion and depth of field need them, but they would hide whatever is blended afterwards. */
static void draw_transmissive(const plan *p)
{
    const tr_world_drawing *drawing = p->drawing;
    tr_draw_context *context = p->job->context;
    tr_glass_layers layers = tr_find_glass_layers(drawing->list, p->first_transmissive, p->first_blended,
                                                  &p->job->shot->view, p->whole.width, p->whole.height);
    bool blends = p->first_blended < drawing->list->order.count || drawing->quads->runs.count ||
                  drawing->lines->visible_quads || drawing->plots->raster_count || p->job->blends;
    context->glass_writes_depth = !blends && layers.count == 1;
    for (size_t i = layers.count; i > 0; i--) {
        tr_copy_frame(&p->passes->opaque_copy, true, TR_FRAME_UNIT);
        draw_items_until(p, layers.ends[i - 1]);
    }
    if (!blends && layers.count > 1)
        p->job->counts.draws += tr_draw_context_draw_glass_depths(context, drawing->list, p->first_transmissive);
}

/* The opaque shapes, the scenery, and then the shapes that they are seen through. */
static void draw_opaque(const plan *p)
{
    tr_draw_context_load(p->job->context, p->drawing->list);
    draw_items_until(p, p->first_transmissive);
    tr_scenery_draw(p->drawing->scenery, p->job);
    draw_transmissive(p);
}

/* Of those runs, either the texts that are drawn over the mean of a picture's samples, or the rest. */
static size_t draw_quads(const plan *p, size_t first, size_t end, bool of_sharp_texts)
{
    const tr_overlay *quads = p->drawing->quads;
    double reach = p->is_sample ? p->passes->sharp_text_reach : -INFINITY;
    size_t draws = 0;
    for (size_t next = first; first < end; first = ++next) {
        while (next < end && tr_is_sharp_text(&quads->runs.items[next], reach) == of_sharp_texts)
            next++;
        if (first < next)
            draws += tr_overlay_draw(quads, &p->job->context->programs, p->job->features & AIR_FEATURES, TR_DEPTH_TEST,
                                     first, next);
    }
    return draws;
}

/* Weather, lines and plots, and then the runs of quads in their places among the translucent shapes. */
static void draw_blended(const plan *p, tr_pixel_box part)
{
    const tr_world_drawing *drawing = p->drawing;
    const tr_draw_list *list = drawing->list;
    tr_scenery_job *job = p->job;
    tr_programs *programs = &job->context->programs;
    tr_scenery_blend(drawing->scenery, job);
    tr_lines_choose(drawing->lines, &drawing->line_pass, part);
    size_t draws = tr_lines_draw(drawing->lines, programs, &drawing->line_pass, TR_OPAQUE_LINE_PIXELS);
    draws += tr_lines_draw(drawing->lines, programs, &drawing->line_pass, TR_BLENDED_LINE_PIXELS);
    draws += tr_plots_draw(drawing->plots, programs, drawing->line_pass.atmosphere);
    const tr_quad_run *runs = drawing->quads->runs.items;
    size_t item = p->first_blended, run_count = drawing->quads->runs.count;
    for (size_t first = 0, end; first < run_count; first = end) {
        while (item < list->order.count && goes_before(list, list->order.items[item].item, &runs[first]))
            item++;
        end = first + 1;
        while (end < run_count &&
               !(item < list->order.count && goes_before(list, list->order.items[item].item, &runs[end])))
            end++;
        draw_items_until(p, item);
        draws += draw_quads(p, first, end, false);
    }
    draw_items_until(p, list->order.count);
    job->counts.draws += draws;
    if (job->shot->preview) {
        tr_draw_list_gather(&p->passes->preview, job->shot->preview, job->pass);
        tr_draw_context_draw(job->context, &p->passes->preview, job->features & ~(unsigned)TR_SHADOWS, p->viewer);
    }
}

static bool is_whole(const plan *p, tr_pixel_box part)
{
    return part.width == p->whole.width && part.height == p->whole.height;
}

/* llvmpipe's scissor is half a pixel out among the samples of a pixel, so it keeps clear of what is resolved. */
static tr_render_pass pass_over(const plan *p, const tr_target *target, tr_pixel_box part)
{
    int border = target->format.samples ? 2 : 0;
    int x = (int)tr_max(part.x - border, 0), y = (int)tr_max(part.y - border, 0);
    tr_pixel_box scissor = {x, y, (int)tr_min(part.x + part.width + border, p->whole.width) - x,
                            (int)tr_min(part.y + part.height + border, p->whole.height) - y};
    return (tr_render_pass){target, p->whole, is_whole(p, scissor) ? (tr_pixel_box){0} : scissor};
}

static void begin_with_background(const plan *p, const tr_target *target, tr_pixel_box part)
{
    tr_render_pass pass = pass_over(p, target, part);
    tr_color background = p->drawing->background;
    /* It is rounded first, so that it is the same level with a frame as with none. */
    background =
        (tr_color){round(255 * background.r) / 255, round(255 * background.g) / 255, round(255 * background.b) / 255};
    tr_to_floats((tr_vec3){background.r, background.g, background.b}, pass.color);
    if (p->has_frame)
        tr_color_to_linear(background, pass.color);
    pass.color[3] = p->has_frame ? 0 : 1;
    pass.clears_color = pass.clears_depth = true;
    tr_begin_pass(&pass);
}

/* With nothing to tone map, or at `low`, where each shader does that. */
static void draw_directly(const plan *p, tr_pixel_box part)
{
    const tr_target *target = p->antialiases ? &p->passes->display : p->finished;
    tr_pixel_grid grid = pixel_grid_of(p->job->shot);
    p->job->context->batcher.grid = p->antialiases ? NULL : &grid;
    begin_with_background(p, target, part);
    draw_opaque(p);
    draw_blended(p, part);
    p->job->context->batcher.grid = NULL;
    if (p->antialiases)
        tr_resolve(target, p->finished, part, GL_COLOR_BUFFER_BIT);
}

static void draw_frame(const plan *p, tr_pixel_box part)
{
    p->job->features |= TR_HDR;
    begin_with_background(p, &p->passes->frame, part);
    draw_opaque(p);
    p->job->features &= ~(unsigned)TR_HDR;
    /* A kept frame's depths are saved before lines are drawn among them. */
    GLbitfield depths = p->is_kept ? GL_DEPTH_BUFFER_BIT : 0U;
    tr_resolve(&p->passes->frame, &p->passes->resolved_frame, part, GL_COLOR_BUFFER_BIT | depths);
}

static void draw_effects(const plan *p)
{
    tr_effects_draw(&p->passes->effects, p->job, p->drawing->list, p->is_kept ? NULL : &p->passes->frame,
                    &p->passes->resolved_frame);
}

static void tone_map(const plan *p, const tr_target *target, tr_pixel_box part)
{
    tr_render_pass pass = pass_over(p, target, part);
    tr_begin_pass(&pass);
    tr_effects_tone_map(&p->passes->effects, p->job);
}

/* Where something is drawn after tone mapping. Only those pixels need go through samples again. */
static tr_damaged_boxes blended_boxes(const plan *p, tr_pixel_box part)
{
    const tr_world_drawing *drawing = p->drawing;
    if (drawing->lines->visible_quads || drawing->plots->raster_count || p->job->blends || p->job->shot->preview)
        return (tr_damaged_boxes){{part}, 1};
    return tr_blended_boxes(&drawing->line_pass, drawing->list, p->first_blended, drawing->quads);
}

/* What blends is drawn after tone mapping, against the frame's depths. So it blends encoded colours, as `low` and the
 * web do, and texts, lines and plots stay exact. */
static void draw_through_frame(const plan *p, tr_pixel_box part)
{
    const tr_target *display = &p->passes->display;
    draw_frame(p, part);
    if (is_whole(p, part))
        draw_effects(p);
    tr_damaged_boxes blended = blended_boxes(p, part);
    if (blended.count != 1 || blended.boxes[0].width < part.width || blended.boxes[0].height < part.height)
        tone_map(p, p->finished, part);
    if (!blended.count)
        return;
    for (size_t i = 0; i < blended.count; i++)
        tone_map(p, display, blended.boxes[i]);
    tr_render_pass pass = pass_over(p, display, part);
    tr_begin_pass(&pass);
    draw_blended(p, part);
    for (size_t i = 0; i < blended.count; i++)
        tr_resolve(display, p->finished, blended.boxes[i], GL_COLOR_BUFFER_BIT);
}

/* The last sample is of the view itself, so its depths are those that the texts need. */
static bool accumulate(const plan *p, tr_error *err)
{
    const tr_shot *shot = p->job->shot;
    if (!tr_effects_accumulate(&p->passes->effects, p->job, p->finished, p->has_frame, err))
        return false;
    if (shot->sample < shot->sample_count - 1)
        return true;
    tone_map(p, &p->passes->display, p->whole);
    p->job->counts.draws += draw_quads(p, 0, p->drawing->quads->runs.count, true);
    tr_resolve(&p->passes->display, p->finished, p->whole, GL_COLOR_BUFFER_BIT);
    return true;
}

static bool gives_light(const tr_item *item)
{
    return item->material->values.unlit < 1 || item->material->values.glow > 0;
}

static plan plan_for(tr_passes *passes, const tr_world_drawing *drawing)
{
    tr_scenery_job *job = drawing->job;
    const tr_shot *shot = job->shot;
    plan p = {passes, drawing, job, {0, 0, shot->width, shot->height}, .antialiases = shot->quality != TR_LOW_QUALITY};
    bool has_scenery = tr_world_scenery(job->world)->count, has_light = has_scenery;
    TR_EACH (sorted, drawing->list->order) {
        if (sorted->item->translucent)
            break;
        has_light = has_light || gives_light(sorted->item);
        p.first_blended++;
        p.first_transmissive += !sorted->item->transmissive;
    }
    p.has_frame = p.antialiases && (has_light || tr_depth_of_field_may_show(shot));
    p.is_sample = p.antialiases && shot->sample_count > 1;
    p.is_kept = job->software && (drawing->lines->visible_quads >= MANY_QUADS || drawing->plots->raster_count) &&
                !shot->preview && !has_scenery && !p.is_sample && p.first_transmissive == p.first_blended;
    find_viewer(job->pass, p.viewer);
    return p;
}

static bool prepare_frame(tr_passes *passes, GLenum color, tr_error *err)
{
    tr_target_format format = passes->display.format;
    format.color = color;
    format.shared_depth = passes->display.depth;
    return tr_target_prepare(&passes->frame, format, err) &&
           tr_target_prepare(&passes->resolved_frame,
                             (tr_target_format){format.width, format.height, color, format.depth}, err);
}

static bool prepare_targets(plan *p, tr_error *err)
{
    tr_passes *passes = p->passes;
    tr_pixel_box place = p->drawing->place;
    int width = p->whole.width, height = p->whole.height, samples = p->antialiases ? SAMPLES : 0;
    bool is_apart = p->is_kept || place.y || width != place.width || height != place.height;
    p->finished = !is_apart ? p->drawing->picture : p->antialiases ? &passes->resolved_display : &passes->display;
    if (!is_apart && !p->antialiases)
        return true;
    /* The frame shares the display's depths, so it goes when they do. */
    const tr_target_format *was = &passes->display.format;
    if (was->width != width || was->height != height || was->samples != samples)
        tr_target_free(&passes->frame);
    if (!tr_target_prepare(&passes->display, (tr_target_format){width, height, GL_RGBA8, GL_DEPTH_COMPONENT24, samples},
                           err))
        return false;
    if (is_apart && p->antialiases &&
        !tr_target_prepare(&passes->resolved_display, (tr_target_format){width, height, GL_RGBA8}, err))
        return false;
    if (!p->has_frame)
        return true;
    /* Some drivers draw into floats, but will not multisample them. */
    GLenum color = passes->frame.framebuffer ? passes->frame.format.color : tr_linear_format();
    return prepare_frame(passes, color, NULL) || prepare_frame(passes, GL_SRGB8_ALPHA8, err);
}

static tr_damaged_boxes find_damage(const plan *p)
{
    const tr_world_drawing *drawing = p->drawing;
    const tr_scenery_job *job = p->job;
    const double options[] = {job->shot->quality,      job->features,         job->pass->merge_small,
                              job->context->sharpness, drawing->background.r, drawing->background.g,
                              drawing->background.b,   p->has_frame,          job->shot->view.focus,
                              job->shot->view.aperture};
    /* All of the settings, so that one that is added counts too. At worst, their padding costs a needless drawing. */
    uint64_t settings = tr_hash_more(tr_hash_bytes(options, sizeof options), tr_world_get_settings(job->world),
                                     sizeof(tr_world_settings));
    settings ^= drawing->plots->raster_digest;
    /* Every shape is sent again for each box, which must cost less than the segments that it spares. */
    bool wants_one_box = triangles_in(drawing->list) > drawing->lines->visible_quads;
    return tr_damage_find(&p->passes->damage,
                          &(tr_damage_job){drawing->line_pass, settings, drawing->lighting_digest,
                                           job->features & (TR_SHADOWS | TR_LOCAL_SHADOWS), drawing->list,
                                           drawing->lines, drawing->quads, wants_one_box, job->context->textures.freed,
                                           p->has_frame});
}

/* Brings the effects up to date with the damage to a kept frame. False if they reach beyond it, or did before. */
static bool update_effects(const plan *p, const tr_damaged_boxes *damaged)
{
    if (!p->has_frame || !p->passes->damage.is_frame_damaged || !damaged->count)
        return true;
    if (is_whole(p, damaged->boxes[0]) || tr_effects_spread(&p->passes->effects))
        return false;
    for (size_t i = 0; i < damaged->count; i++)
        draw_frame(p, damaged->boxes[i]);
    draw_effects(p);
    return !tr_effects_spread(&p->passes->effects);
}

bool tr_passes_draw(tr_passes *passes, const tr_world_drawing *drawing, tr_error *err)
{
    tr_lines_stroke(drawing->lines, &drawing->line_pass);
    plan p = plan_for(passes, drawing);
    bool is_ready = prepare_targets(&p, err);
    if (!is_ready || !p.is_kept)
        tr_damage_forget(&passes->damage);
    if (!is_ready)
        return false;
    const tr_shot *shot = drawing->job->shot;
    if (p.is_sample && shot->sample == 0) {
        tr_projection projection = tr_projection_of(&shot->view, shot->width, shot->height);
        passes->sharp_text_reach = tr_sharp_text_reach(&projection, drawing->list, drawing->quads);
    }
    tr_damaged_boxes damaged = p.is_kept ? find_damage(&p) : (tr_damaged_boxes){0};
    if (!p.is_kept || !update_effects(&p, &damaged))
        damaged = (tr_damaged_boxes){{p.whole}, 1};
    for (size_t i = 0; i < damaged.count; i++)
        (p.has_frame ? draw_through_frame : draw_directly)(&p, damaged.boxes[i]);
    if (p.is_sample && !accumulate(&p, err))
        return false;
    tr_begin_pass(&(tr_render_pass){drawing->picture});
    if (p.finished != drawing->picture)
        tr_blit(p.finished, p.whole, drawing->picture, drawing->place);
    drawing->job->counts.triangles += triangles_in(drawing->list);
    return true;
}

void tr_passes_free(tr_passes *passes)
{
    tr_target_free(&passes->frame);
    tr_target_free(&passes->resolved_frame);
    tr_target_free(&passes->opaque_copy);
    tr_target_free(&passes->display);
    tr_target_free(&passes->resolved_display);
    tr_effects_free(&passes->effects);
    tr_damage_free(&passes->damage);
    tr_draw_list_free(&passes->preview);
}
