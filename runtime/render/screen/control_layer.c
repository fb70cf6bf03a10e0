/* Keeps the painted controls in a texture. What is opaque is copied, which software OpenGL does far faster than
 * it blends. */
#include "render/screen/control_layer.h"

#include "render/gpu/state.h"
#include "render/lighting.h"

/* For quads in the picture's pixels, right and down from its top left. */
static size_t draw_quads(tr_control_layer *layer, const tr_screen_job *job, tr_draw_context *context)
{
    tr_pass_uniforms uniforms = {
        .to_clip = {[0] = 2.0F / (float)job->width, [5] = -2.0F / (float)job->height, [12] = -1, [13] = 1, [15] = 1}};
    tr_draw_context_set_block(context, TR_PASS_BLOCK, &uniforms, sizeof uniforms);
    tr_overlay_finish(&layer->quads);
    return tr_overlay_draw(&layer->quads, &context->programs, 0, TR_DEPTH_OFF, 0, layer->quads.runs.count);
}

/* Holds the quads of both paintings, but for those that they start and end with alike. */
static tr_area damage_between(tr_painted_quads before, tr_painted_quads after)
{
    while (before.count && after.count && before.items[before.count - 1].digest == after.items[after.count - 1].digest)
        before.count--, after.count--;
    size_t first = 0;
    while (first < before.count && first < after.count && before.items[first].digest == after.items[first].digest)
        first++;
    tr_area damage = {0};
    for (size_t i = first; i < before.count; i++)
        damage = tr_area_join(damage, before.items[i].bounds);
    for (size_t i = first; i < after.count; i++)
        damage = tr_area_join(damage, after.items[i].bounds);
    return damage;
}

/* `area` is in the picture's pixels, from here on. */
static tr_pixel_box box_of(const tr_screen_job *job, tr_area area)
{
    return (tr_pixel_box){(int)area.x, job->height - (int)(area.y + area.height), (int)area.width, (int)area.height};
}

static size_t repaint(tr_control_layer *layer, const tr_screen_job *job, tr_draw_context *context)
{
    tr_painter painter = {job, &context->textures, &layer->quads};
    tr_overlay_clear(&layer->quads);
    tr_paint_controls(&painter);
    tr_area whole = {0, 0, job->width, job->height};
    bool is_resized = layer->target.format.width != job->width || layer->target.format.height != job->height;
    tr_area damage =
        is_resized ? whole : tr_area_common(tr_area_rounded_out(damage_between(layer->painted, painter.quads)), whole);
    free(layer->painted.items);
    layer->painted = painter.quads;
    layer->layout_digest = job->layout->digest;
    if (damage.width <= 0)
        return 0;
    size_t kept = 0;
    for (size_t i = 0; i < layer->painted.count; i++)
        if (tr_area_common(layer->painted.items[i].bounds, damage).width > 0)
            layer->quads.runs.items[kept++] = layer->quads.runs.items[i];
    layer->quads.runs.count = kept;
    if (!tr_target_prepare(&layer->target, (tr_target_format){job->width, job->height, GL_RGBA8}, NULL))
        return 0;
    tr_begin_pass(&(tr_render_pass){&layer->target, .scissor = box_of(job, damage), .clears_color = true});
    return kept ? draw_quads(layer, job, context) : 0;
}

static void blend_part(tr_control_layer *layer, const tr_screen_job *job, tr_area area, double opacity)
{
    if (area.width <= 0 || area.height <= 0 || opacity <= 0)
        return;
    tr_rectangle edges = {area.x, area.y, area.x + area.width, area.y + area.height};
    tr_overlay_begin_run(&layer->quads, (tr_quad_run){TR_PICTURE_QUADS, layer->target.color});
    tr_overlay_add_rectangle(&layer->quads, &TR_IDENTITY, edges, (tr_color){1, 1, 1, opacity},
                             (tr_rectangle){edges.left / job->width, 1 - edges.bottom / job->height,
                                            edges.right / job->width, 1 - edges.top / job->height},
                             0, 0);
}

static void copy_part(const tr_control_layer *layer, const tr_screen_job *job, const tr_target *picture, tr_area area)
{
    tr_pixel_box box = box_of(job, area);
    if (!tr_pixel_box_is_empty(box))
        tr_blit(&layer->target, box, picture, box);
}

static tr_area pixels_over_world(const tr_screen_job *job, tr_area area)
{
    return tr_screen_pixels_of(job, tr_area_common(area, job->layout->picture));
}

static void add_card(tr_control_layer *layer, const tr_screen_job *job, const tr_target *picture,
                     const tr_screen_card *card)
{
    tr_area all = pixels_over_world(job, tr_area_grown(card->area, TR_CARD_FRINGE * card->scale));
    tr_area solid = pixels_over_world(job, tr_area_grown(card->area, -TR_CARD_CORNER * card->scale / 3 - 2));
    if (!card->has_plate || card->opacity < 1 || solid.width <= 0) {
        blend_part(layer, job, all, card->opacity);
        return;
    }
    copy_part(layer, job, picture, solid);
    double right = solid.x + solid.width, bottom = solid.y + solid.height;
    blend_part(layer, job, (tr_area){all.x, all.y, all.width, solid.y - all.y}, 1);
    blend_part(layer, job, (tr_area){all.x, solid.y, solid.x - all.x, solid.height}, 1);
    blend_part(layer, job, (tr_area){right, solid.y, all.x + all.width - right, solid.height}, 1);
    blend_part(layer, job, (tr_area){all.x, bottom, all.width, all.y + all.height - bottom}, 1);
}

size_t tr_control_layer_draw(tr_control_layer *layer, const tr_screen_job *job, tr_draw_context *context,
                             const tr_target *picture)
{
    const tr_screen_layout *layout = job->layout;
    if (!layout->cards.count) {
        /* The digest holds images' addresses, which others may take before there are cards again. */
        layer->layout_digest = 0;
        return 0;
    }
    size_t draws = layer->layout_digest == layout->digest ? 0 : repaint(layer, job, context);
    tr_begin_pass(&(tr_render_pass){picture});
    tr_overlay_clear(&layer->quads);
    copy_part(layer, job, picture, tr_screen_pixels_of(job, layout->stage_panel));
    TR_EACH (card, layout->cards)
        if (card->stack != TR_STAGE_STACK)
            add_card(layer, job, picture, card);
    tr_area list = layout->stacks[TR_LIST_STACK].area;
    if (list.height > 0)
        blend_part(layer, job, pixels_over_world(job, tr_area_grown(list, TR_CARD_FRINGE * layout->scale)), 1);
    return draws + (layer->quads.runs.count ? draw_quads(layer, job, context) : 0);
}

void tr_control_layer_free(tr_control_layer *layer)
{
    tr_target_free(&layer->target);
    tr_overlay_free(&layer->quads);
    free(layer->painted.items);
}
