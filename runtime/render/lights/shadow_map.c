/* Finds the cells of a shadow map whose casters have changed, and draws the box round them again. */
#include "render/lights/shadow_map.h"

#include "scene/components/rig.h"

#include <string.h>

static const tr_depth_bias BIAS = {1.5F, 4};

bool tr_shadow_atlas_prepare(tr_target *atlas, int width, int height)
{
    if (atlas->format.width == width && atlas->format.height == height)
        return false;
    tr_target_prepare(atlas, (tr_target_format){width, height, .depth = GL_DEPTH_COMPONENT32F, .compares = true}, NULL);
    return true;
}

void tr_casters_gather(tr_draw_list *casters, const tr_world *world, const tr_pass *pass)
{
    tr_draw_list_gather(casters, world, pass);
    size_t kept = 0;
    TR_EACH (sorted, casters->order) {
        const tr_material_values *material = &sorted->item->material->values;
        if (sorted->item->inside && material->shadow > 0 && material->shadow_only == 0)
            casters->order.items[kept++] = *sorted;
    }
    casters->order.count = kept;
}

static bool is_glass(const tr_item *item)
{
    const tr_model_material *own = item->geometry->material;
    bool is_given = !own || tr_material_gives(&item->material->values, TR_GLASS);
    return (is_given ? item->material->values.glass : own->values.transmission) >= 0.5;
}

/* Of all that its depths follow from. Its colour is not among those. */
static uint64_t digest_of(const tr_world *world, const tr_item *item)
{
    const tr_geometry *geometry = item->geometry;
    const uint64_t ids[] = {(uintptr_t)geometry,
                            geometry->serial,
                            geometry->indices.count,
                            (uintptr_t)geometry->material,
                            (uintptr_t)item->texture,
                            item->alpha_mode,
                            item->merged,
                            is_glass(item)};
    uint64_t digest = tr_hash_more(tr_hash_bytes(ids, sizeof ids), item->rows, sizeof item->rows);
    if (item->texture)
        digest = tr_hash_more(digest, item->material->values.tile, sizeof item->material->values.tile);
    if (tr_geometry_deforms(geometry)) {
        const tr_deformation *pose = tr_drawable_deformation(world, item->node);
        digest = tr_hash_more(digest, pose->joints.items, pose->joints.count * sizeof(tr_affine));
        digest = tr_hash_more(digest, pose->weights, pose->weights ? geometry->morphs.count * sizeof(double) : 0);
    }
    return digest;
}

typedef struct {
    double low, high;
} interval;

static interval clip_interval(const float to_clip[16], int row, const tr_item *item)
{
    tr_vec3 direction = {to_clip[row], to_clip[4 + row], to_clip[8 + row]};
    double middle = tr_dot(direction, tr_from_floats(item->centre)) + to_clip[12 + row];
    double reach = tr_dot(tr_abs(direction), tr_from_floats(item->half));
    return (interval){middle - reach, middle + reach};
}

/* With a little to spare, for rounding. */
static interval in_cells(interval clip, interval w)
{
    if (w.low <= 0)
        return (interval){clip.low > 0 ? TR_SHADOW_CELLS / 2 - 1 : 0,
                          clip.high < 0 ? TR_SHADOW_CELLS / 2 + 1 : TR_SHADOW_CELLS};
    double low = clip.low / (clip.low < 0 ? w.low : w.high), high = clip.high / (clip.high > 0 ? w.low : w.high);
    return (interval){tr_clamp((low + 0.998) / 2 * TR_SHADOW_CELLS, 0, TR_SHADOW_CELLS),
                      tr_clamp((high + 1.002) / 2 * TR_SHADOW_CELLS + 1, 0, TR_SHADOW_CELLS)};
}

static tr_pixel_box cells_under(const tr_shadow_view *view, const tr_item *item)
{
    interval w = clip_interval(view->to_clip, 3, item);
    interval x = in_cells(clip_interval(view->to_clip, 0, item), w);
    interval y = in_cells(clip_interval(view->to_clip, 1, item), w);
    return (tr_pixel_box){(int)x.low, (int)y.low, (int)x.high - (int)x.low, (int)y.high - (int)y.low};
}

/* Notes what the map is about to hold, and returns the box of cells outside which it holds that already. */
static tr_pixel_box find_changes(tr_shadow_map *map, const tr_shadow_view *view, const tr_draw_list *casters)
{
    tr_shadow_map next = {.view_digest = tr_hash_bytes(view, sizeof *view)};
    TR_EACH (sorted, casters->order) {
        uint64_t digest = digest_of(casters->world, sorted->item);
        tr_pixel_box box = cells_under(view, sorted->item);
        for (int y = box.y; y < box.y + box.height; y++)
            for (int x = box.x; x < box.x + box.width; x++)
                next.cells[y][x] += digest;
    }
    tr_pixel_box changed = {0};
    for (int y = 0; y < TR_SHADOW_CELLS; y++)
        for (int x = 0; x < TR_SHADOW_CELLS; x++)
            if (next.cells[y][x] != map->cells[y][x] || next.view_digest != map->view_digest)
                changed = tr_pixel_box_join(changed, (tr_pixel_box){x, y, 1, 1});
    *map = next;
    return changed;
}

static void draw_casters(tr_draw_context *context, const tr_shadow_view *view, tr_draw_list *casters)
{
    tr_pass_uniforms uniforms = {0};
    memcpy(uniforms.to_clip, view->to_clip, sizeof uniforms.to_clip);
    tr_draw_context_set_block(context, TR_PASS_BLOCK, &uniforms, sizeof uniforms);

    tr_draw_list glass = *casters;
    glass.order = (__typeof__(glass.order)){0};
    size_t kept = 0;
    TR_EACH (sorted, casters->order) {
        if (is_glass(sorted->item))
            TR_PUSH(glass.order, *sorted);
        else
            casters->order.items[kept++] = *sorted;
    }
    casters->order.count = kept;
    tr_draw_context_draw(context, casters, TR_DEPTH_ONLY, view->viewer);
    if (glass.order.count)
        tr_draw_context_draw(context, &glass, TR_DEPTH_ONLY | TR_SOFT_SHADOWS, view->viewer);
    free(glass.order.items);
}

void tr_shadow_map_update(tr_shadow_map *map, const tr_target *atlas, tr_draw_context *context,
                          const tr_shadow_view *view, tr_draw_list *casters)
{
    tr_pixel_box changed = find_changes(map, view, casters);
    if (tr_pixel_box_is_empty(changed))
        return;
    size_t kept = 0;
    TR_EACH (sorted, casters->order)
        if (tr_pixel_boxes_overlap(cells_under(view, sorted->item), changed))
            casters->order.items[kept++] = *sorted;
    casters->order.count = kept;

    int cell = view->tile.width / TR_SHADOW_CELLS;
    tr_pixel_box part = {view->tile.x + changed.x * cell, view->tile.y + changed.y * cell, changed.width * cell,
                         changed.height * cell};
    tr_begin_pass(&(tr_render_pass){atlas, view->tile, part, .clears_depth = true, .bias = BIAS});
    draw_casters(context, view, casters);
}

void tr_shadow_map_draw(const tr_target *atlas, tr_draw_context *context, const tr_shadow_view *view,
                        tr_draw_list *casters)
{
    tr_begin_pass(&(tr_render_pass){atlas, view->tile, .bias = BIAS});
    draw_casters(context, view, casters);
}
