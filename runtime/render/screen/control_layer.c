/* Keeps the painted controls in a texture. The stage's panel is opaque, so it is copied; the rest is blended. */
#include "render/screen/control_layer.h"

#include "render/lighting.h"

/* For quads in the picture's pixels, right and down from its top left. */
static size_t draw_quads(tr_control_layer *layer, const tr_screen_job *job, tr_draw_context *context)
{
    tr_pass_uniforms uniforms = {
        .to_clip = {[0] = 2.0F / (float)job->width, [5] = -2.0F / (float)job->height, [12] = -1, [13] = 1, [15] = 1}};
    tr_draw_context_set_block(context, TR_PASS_BLOCK, &uniforms, sizeof uniforms);
    tr_overlay_finish(&layer->quads);
    glDisable(GL_DEPTH_TEST);
    return tr_overlay_draw(&layer->quads, &context->programs, 0, 0, layer->quads.runs.count);
}

static size_t repaint(tr_control_layer *layer, const tr_screen_job *job, tr_draw_context *context)
{
    tr_painter painter = {job, &context->textures, &layer->quads,
                          .digest = (uint64_t)job->width << 32 | (uint64_t)job->height};
    tr_overlay_clear(&layer->quads);
    tr_paint_controls(&painter);
    layer->layout_digest = job->layout->digest;
    if (painter.digest == layer->paint_digest)
        return 0;
    layer->paint_digest = painter.digest;
    tr_texture_target_prepare(&layer->target, job->width, job->height);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    return layer->quads.runs.count ? draw_quads(layer, job, context) : 0;
}

static void add_part(tr_control_layer *layer, const tr_screen_job *job, tr_area area, double scale, double opacity)
{
    area = tr_area_common(tr_area_grown(area, TR_CARD_FRINGE * scale), job->layout->picture);
    area = tr_screen_pixels_of(job, area);
    if (area.width <= 0 || opacity <= 0)
        return;
    tr_rectangle edges = {area.x, area.y, area.x + area.width, area.y + area.height};
    tr_overlay_begin_run(&layer->quads, (tr_quad_run){TR_PICTURE_QUADS, layer->target.texture});
    tr_overlay_add_rectangle(&layer->quads, &TR_IDENTITY, edges, (tr_color){1, 1, 1, opacity},
                             (tr_rectangle){edges.left / job->width, 1 - edges.bottom / job->height,
                                            edges.right / job->width, 1 - edges.top / job->height},
                             0, 0);
}

size_t tr_control_layer_draw(tr_control_layer *layer, const tr_screen_job *job, tr_draw_context *context,
                             const tr_target *picture)
{
    const tr_screen_layout *layout = job->layout;
    if (!layout->cards.count)
        return 0;
    size_t draws = layer->layout_digest == layout->digest ? 0 : repaint(layer, job, context);
    tr_overlay_clear(&layer->quads);
    TR_EACH (card, layout->cards)
        if (card->stack != TR_STAGE_STACK)
            add_part(layer, job, card->area, card->scale, card->opacity);
    if (layout->stacks[TR_LIST_STACK].area.height > 0)
        add_part(layer, job, layout->stacks[TR_LIST_STACK].area, layout->scale, 1);
    if (layout->stage_panel.width > 0) {
        tr_area panel = tr_screen_pixels_of(job, layout->stage_panel);
        tr_pixel_box box = {(int)panel.x, 0, (int)panel.width, (int)panel.height};
        tr_blit(layer->target.framebuffer, box, picture->framebuffer, box);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffer);
    return draws + (layer->quads.runs.count ? draw_quads(layer, job, context) : 0);
}

void tr_control_layer_free(tr_control_layer *layer)
{
    tr_texture_target_free(&layer->target);
    tr_overlay_free(&layer->quads);
}
