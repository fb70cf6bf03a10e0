/* Frustum culling, the choice of levels of detail, and sorting. */
#include "render/mesh/draw_list.h"

#include "asset/deform.h"
#include "render/mesh/nesting.h"
#include "scene/node.h"

#include <float.h>
#include <string.h>

/* How far a coarser stand-in may stray from the true outline. */
static const double TOLERATED_PIXELS = 0.3;

static tr_geometry *level_for(tr_geometry *geometry, const tr_affine *frame, tr_vec3 centre, tr_vec3 half,
                              const tr_pass *pass)
{
    if (!geometry->coarser)
        return geometry;
    double stretch = sqrt(tr_max(tr_dot(frame->x, frame->x), tr_dot(frame->y, frame->y)));
    if (!geometry->straight_along_z)
        stretch = tr_max(stretch, tr_length(frame->z));
    double distance = tr_distance_to_box(centre, half);
    double tolerated = TOLERATED_PIXELS * tr_max(pass->pixel_size, pass->pixel_growth * distance);
    while (geometry->coarser && geometry->coarser->error * stretch <= tolerated)
        geometry = geometry->coarser;
    return geometry;
}

static void store_column(float rows[3][4], int index, tr_vec3 column)
{
    rows[0][index] = (float)column.x;
    rows[1][index] = (float)column.y;
    rows[2][index] = (float)column.z;
}

static bool is_small(const tr_geometry *geometry)
{
    return geometry->vertices.count <= TR_MOST_MERGED_VERTICES &&
           geometry->indices.count / 3 <= TR_MOST_MERGED_TRIANGLES && !geometry->colored && !geometry->two_sided &&
           !geometry->material && geometry->topology == TR_TRIANGLES && !tr_geometry_deforms(geometry);
}

/* With simple materials, what is neither metal nor polished does as well with a plain highlight. */
static bool needs_reflections(const tr_model_material *material, const tr_pass *pass)
{
    if (!material || !(material->values.flags & TR_MATERIAL_METALLIC))
        return false;
    return !pass->simple_materials || material->values.metalness > 0.25F || material->values.roughness < 0.25F ||
           (material->values.flags & TR_MATERIAL_GLOSSY);
}

static void choose_shading(const tr_pass *pass, tr_item *item)
{
    static const uint32_t FINISH = 1U << TR_METAL | 1U << TR_ROUGHNESS | 1U << TR_GLASS | 1U << TR_GLOW;
    const tr_model_material *model_material = item->geometry->material;
    const tr_material_values *given = &item->material->values;
    item->physical = item->glass = item->transmissive = item->catches_shadow = false;
    if (pass->casters_only ||
        !(model_material || pass->all_physical || (given->given & (FINISH | 1U << TR_SHADOW_ONLY))))
        return;
    bool is_lit = given->unlit < 1 && !tr_item_is_unlit(item);
    bool reflects = pass->all_physical || (given->given & FINISH) || needs_reflections(model_material, pass);
    item->catches_shadow = given->shadow_only != 0;
    item->glass = is_lit && !item->catches_shadow && tr_item_glass(item) > 0;
    item->physical = !item->catches_shadow && item->geometry->topology != TR_POINTS &&
                     (given->glow > 0 || item->glass || (is_lit && reflects));
    item->translucent |= item->catches_shadow || (item->glass && pass->simple_materials);
    item->transmissive = item->glass && !item->translucent;
}

/* False if it would not show in this pass. */
static bool choose_material(const tr_material *material, tr_geometry *geometry, const tr_pass *pass, tr_item *item)
{
    const tr_model_material *model_material = geometry->material;
    item->geometry = geometry;
    item->material = material;
    item->texture = item->material->values.texture;
    item->alpha_mode = item->texture ? item->texture->alpha_mode : TR_OPAQUE;
    if (model_material && !tr_material_gives(&item->material->values, TR_TEXTURE))
        item->texture = model_material->maps[TR_BASE_MAP];
    if (model_material && item->alpha_mode == TR_OPAQUE)
        item->alpha_mode = model_material->values.alpha_mode;

    float opacity = item->material->linear[TR_DIFFUSE][3];
    item->translucent = !pass->casters_only &&
                        (opacity < 1 || item->alpha_mode == TR_BLEND || (geometry->translucent && !model_material));
    choose_shading(pass, item);
    if (model_material && item->alpha_mode == TR_BLEND)
        opacity *= model_material->values.base[3];
    return pass->casters_only ? opacity >= 0.5F && geometry->topology == TR_TRIANGLES : opacity > 0;
}

/* `stretch` takes the geometry to the frame of `own`. False if it is too far away to draw. */
static inline bool place_item(tr_geometry *geometry, tr_oriented_box own, tr_vec3 stretch, const tr_pass *pass,
                              tr_item *item)
{
    tr_affine frame = own.frame;
    frame.origin = tr_sub(frame.origin, pass->region.origin);
    tr_box box = tr_box_transformed(own.box, &frame);
    tr_vec3 centre = tr_box_centre(box), half = tr_box_half(box);
    if (!(tr_dot(centre, centre) + tr_dot(half, half) < 1e36))
        return false;
    frame.x = tr_scale(frame.x, stretch.x);
    frame.y = tr_scale(frame.y, stretch.y);
    frame.z = tr_scale(frame.z, stretch.z);

    store_column(item->rows, 0, frame.x);
    store_column(item->rows, 1, frame.y);
    store_column(item->rows, 2, frame.z);
    store_column(item->rows, 3, frame.origin);
    tr_to_floats(centre, item->centre);
    tr_to_floats(half, item->half);
    item->geometry = level_for(geometry, &frame, centre, half, pass);
    item->mirrored = tr_affine_determinant(&frame) < 0;
    bool is_sorted = item->translucent || item->transmissive;
    item->sorts_faces = is_sorted && !item->convex && geometry->topology == TR_TRIANGLES && geometry->indices.count > 6;
    if (is_sorted)
        item->distance =
            (float)(tr_same(pass->sight, TR_ZERO) ? tr_length(centre) : tr_max(tr_dot(centre, pass->sight), 0));
    /* A shadow on the ground lies under all else that is translucent. */
    if (item->catches_shadow)
        item->distance = FLT_MAX;
    item->merged = pass->merge_small && !item->sorts_faces && !item->texture && !item->glass && !item->catches_shadow &&
                   is_small(item->geometry);
    item->inside = tr_region_touches(&pass->region, centre, half);
    return true;
}

static bool make_item(const tr_world *world, tr_node drawable, const tr_pass *pass, tr_item *item)
{
    const tr_mesh *mesh = tr_node_mesh(world, drawable);
    item->node = drawable;
    item->convex = mesh && mesh->unit_shape && mesh->primitive.shape != TR_TORUS;
    return mesh && tr_node_is_for(world, drawable, pass->user) &&
           choose_material(tr_node_material(world, drawable), mesh->geometry, pass, item) &&
           place_item(mesh->geometry, tr_drawable_box(world, drawable), mesh->stretch, pass, item);
}

double tr_item_distance(const tr_draw_list *list, const tr_item *item)
{
    return item->distance;
}

static uint64_t key_for(const tr_item *item)
{
    /* Serials that wrap round only cost a few more draws. */
    uint64_t shape = item->geometry->serial & 0x3ffffff, texture = item->texture ? item->texture->serial & 0xfff : 0;
    uint64_t group = item->merged ? 0 : (shape << 12 | texture) << 1 | item->mirrored;
    group |= (uint64_t)item->physical << 39;
    if (item->translucent || item->transmissive) {
        /* Positive floats sort as their bits do. */
        uint32_t bits;
        memcpy(&bits, &item->distance, sizeof bits);
        group = (uint64_t)1 << (40 + item->translucent) | (UINT32_MAX - bits);
    }
    return group;
}

/* A radix sort on the keys' low bits, which keeps equals in order, and skips the bytes that all keys share. */
static void sort_by_key(tr_draw_list *list, int bits)
{
    size_t count = list->order.count;
    TR_RESERVE(list->spare, count);
    uint64_t differing = 0;
    TR_EACH (each, list->order)
        differing |= each->key ^ list->order.items[0].key;
    for (int shift = 0; shift < bits; shift += 8) {
        if (!(differing >> shift & 255))
            continue;
        size_t starts[257] = {0};
        TR_EACH (each, list->order)
            starts[(each->key >> shift & 255) + 1]++;
        for (int i = 1; i < 256; i++)
            starts[i] += starts[i - 1];
        TR_EACH (each, list->order)
            list->spare.items[starts[each->key >> shift & 255]++] = *each;
        __typeof__(list->order) sorted = list->spare;
        list->spare = list->order;
        list->order = sorted;
        list->order.count = count;
    }
}

/* Where the slots lie close together, filing each drawable under its own is quicker than sorting. */
static bool file_found_by_slot(tr_draw_list *list)
{
    enum { SPARSEST = 4 };
    uint32_t first = UINT32_MAX, last = 0;
    TR_EACH (drawable, list->found) {
        uint32_t slot = tr_node_slot(*drawable);
        first = slot < first ? slot : first;
        last = slot > last ? slot : last;
    }
    size_t span = (size_t)(last - first) + 1, count = 0;
    if (span > list->found.count * SPARSEST)
        return false;
    TR_RESERVE(list->by_slot, span);
    memset(list->by_slot.items, 0, span * sizeof(tr_node));
    TR_EACH (drawable, list->found)
        list->by_slot.items[tr_node_slot(*drawable) - first] = *drawable;
    for (size_t i = 0; i < span; i++) {
        list->found.items[count] = list->by_slot.items[i];
        count += list->by_slot.items[i] != TR_WORLD;
    }
    return true;
}

/* Slots settle the order of items that are otherwise alike. Sorting first lets memory be read forwards from here on. */
static void sort_found_by_slot(tr_draw_list *list)
{
    _Static_assert(TR_SLOT_BITS % 8 == 0, "the sort takes whole bytes");
    if (file_found_by_slot(list))
        return;
    TR_EACH (drawable, list->found)
        list->order.items[list->order.count++].key = *drawable;
    sort_by_key(list, TR_SLOT_BITS);
    for (size_t i = 0; i < list->found.count; i++)
        list->found.items[i] = list->order.items[i].key;
    list->order.count = 0;
}

void tr_draw_list_gather(tr_draw_list *list, const tr_world *world, const tr_pass *pass)
{
    bool culling = tr_world_get_settings(world)->culling;
    list->world = world;
    list->sight = pass->sight;
    list->simple_materials = pass->simple_materials;
    list->skins_on_gpu = !pass->merge_small;
    list->found.count = list->items.count = list->order.count = 0;
    tr_find_drawables(world, culling ? &pass->region : &(tr_region){0}, &list->found);
    TR_RESERVE(list->items, list->found.count);
    TR_RESERVE(list->order, list->found.count);
    sort_found_by_slot(list);
    TR_EACH (drawable, list->found) {
        tr_item *item = &list->items.items[list->items.count];
        if (!make_item(world, *drawable, pass, item) || (culling && !item->inside))
            continue;
        list->items.count++;
        list->order.items[list->order.count++] = (tr_sorted_item){key_for(item), item};
    }
    sort_by_key(list, 64);
    tr_order_nested_items(list);
}

void tr_draw_list_add(tr_draw_list *list, const tr_pass *pass, const tr_loose_shape *shapes, size_t count)
{
    if (!count)
        return;
    for (const tr_loose_shape *shape = shapes; shape < shapes + count; shape++) {
        tr_item item = {.node = shape->node};
        if (choose_material(shape->material, shape->geometry, pass, &item) &&
            place_item(shape->geometry, (tr_oriented_box){shape->geometry->bounds, shape->frame}, TR_ONES, pass,
                       &item) &&
            item.inside)
            TR_PUSH(list->items, item);
    }
    list->order.count = 0; /* the items may have moved */
    TR_EACH (item, list->items)
        TR_PUSH(list->order, (tr_sorted_item){key_for(item), item});
    sort_by_key(list, 64);
    tr_order_nested_items(list);
}

void tr_draw_list_free(tr_draw_list *list)
{
    free(list->items.items);
    free(list->order.items);
    free(list->spare.items);
    free(list->found.items);
    free(list->by_slot.items);
}
