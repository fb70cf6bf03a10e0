/* Compares each drawing's shapes and quads with the last one's, by their digests. */
#include "render/damage.h"

#include "asset/deform.h"

/* For rounding, and for the samples that antialias an edge. */
static const double MARGIN = 2;

static tr_drawn_thing place_of_item(const tr_item *item)
{
    double point_size = item->geometry->topology == TR_POINTS ? item->material->values.point_size : 0;
    return (tr_drawn_thing){0, tr_box_around(tr_from_floats(item->centre), tr_from_floats(item->half)),
                            MARGIN + point_size};
}

static tr_drawn_thing place_of_run(const tr_overlay *quads, const tr_quad_run *run)
{
    const tr_overlay_vertex *vertices = quads->sorted.items + run->first;
    tr_drawn_thing thing = {0, TR_EMPTY_BOX, MARGIN};
    for (size_t i = 0; i < run->count; i++)
        thing.bounds = tr_box_join(thing.bounds, tr_box_around(tr_from_floats(vertices[i].position), TR_ZERO));
    return thing;
}

static tr_drawn_thing thing_for_item(const tr_damage *damage, const tr_damage_job *job, const tr_item *item)
{
    const tr_material_values *material = &item->material->values;
    bool is_unknown = job->has_shadows || tr_geometry_deforms(item->geometry);
    const uint64_t ids[] = {item->node,    (uintptr_t)item->geometry,        (uintptr_t)item->texture, item->alpha_mode,
                            job->lighting, is_unknown ? damage->drawings : 0};
    /* The whole material, so that a field that is added to it counts too. */
    uint64_t digest = tr_hash_more(tr_hash_bytes(ids, sizeof ids), material, sizeof *material);
    tr_drawn_thing thing = place_of_item(item);
    thing.digest = tr_hash_more(digest, item->rows, sizeof item->rows);
    return thing;
}

static tr_drawn_thing thing_for_run(const tr_damage_job *job, const tr_quad_run *run)
{
    const tr_overlay_vertex *vertices = job->quads->sorted.items + run->first;
    const uint64_t ids[] = {run->shading, run->texture, run->texture ? job->freed_textures : 0, run->rank};
    const double order[] = {run->depth, run->distance};
    uint64_t digest = tr_hash_more(tr_hash_bytes(ids, sizeof ids), order, sizeof order);
    tr_drawn_thing thing = place_of_run(job->quads, run);
    thing.digest = tr_hash_more(digest, vertices, run->count * sizeof *vertices);
    return thing;
}

static int compare_digests(const void *first, const void *second)
{
    const tr_drawn_thing *a = first, *b = second;
    return (a->digest > b->digest) - (a->digest < b->digest);
}

static tr_pixel_box pixels_of(const tr_line_pass *pass, const tr_drawn_thing *thing)
{
    if (tr_box_is_empty(thing->bounds))
        return (tr_pixel_box){0};
    tr_vec3 corners[8], low = thing->bounds.min, high = thing->bounds.max;
    for (int i = 0; i < 8; i++)
        corners[i] = (tr_vec3){i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
    tr_projection projection = tr_projection_of(pass->view, pass->width, pass->height);
    return tr_projected_box(&projection, corners, TR_COUNT(corners), thing->margin);
}

static double area_of(tr_pixel_box box)
{
    return (double)box.width * box.height;
}

/* Joins it to the box that grows least by it, if that saves pixels or there is no room for another. */
static void add_box(tr_damaged_boxes *all, const tr_damage_job *job, tr_pixel_box box)
{
    while (!tr_pixel_box_is_empty(box)) {
        size_t best = 0;
        double least = INFINITY;
        for (size_t i = 0; i < all->count; i++) {
            double growth = area_of(tr_pixel_box_join(all->boxes[i], box)) - area_of(all->boxes[i]);
            if (growth < least) {
                least = growth;
                best = i;
            }
        }
        if (least > area_of(box) && all->count < (job->wants_one_box ? 1 : TR_MOST_DAMAGED_BOXES)) {
            all->boxes[all->count++] = box;
            return;
        }
        /* The larger box may now take in others. */
        box = tr_pixel_box_join(all->boxes[best], box);
        all->boxes[best] = all->boxes[--all->count];
    }
}

/* Adds the things that are in only one of the two lists. */
static void add_difference(tr_damaged_boxes *all, const tr_damage_job *job, const tr_drawn_things *a,
                           const tr_drawn_things *b)
{
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        int order = i == a->count ? 1 : j == b->count ? -1 : compare_digests(&a->items[i], &b->items[j]);
        if (order)
            add_box(all, job, pixels_of(&job->pass, order < 0 ? &a->items[i] : &b->items[j]));
        i += order <= 0;
        j += order >= 0;
    }
}

tr_damaged_boxes tr_damage_find(tr_damage *damage, const tr_damage_job *job)
{
    const tr_line_pass *pass = &job->pass;
    tr_drawn_things last = damage->last, next = damage->next;
    damage->drawings++;
    next.count = 0;
    uint64_t in_frame = 0;
    TR_EACH (item, job->list->items) {
        tr_drawn_thing thing = thing_for_item(damage, job, item);
        TR_PUSH(next, thing);
        in_frame += job->has_effects && !item->translucent ? thing.digest : 0;
    }
    for (size_t i = 0; i < next.count; i++)
        next.items[i].digest += job->list->items.items[i].translucent ? 0 : tr_hash_number(in_frame);
    TR_EACH (run, job->quads->runs)
        TR_PUSH(next, thing_for_run(job, run));
    if (next.count)
        qsort(next.items, next.count, sizeof *next.items, compare_digests);
    uint64_t view_digest = tr_hash_number(tr_line_pass_digest(pass) ^ job->settings);
    bool is_comparable = view_digest == damage->view_digest;
    *damage = (tr_damage){view_digest, damage->drawings, next,
                          last,        in_frame,         !is_comparable || in_frame != damage->frame_digest};
    if (!is_comparable)
        return (tr_damaged_boxes){{{0, 0, pass->width, pass->height}}, 1};
    tr_damaged_boxes all = {0};
    add_box(&all, job, job->lines->changed);
    add_difference(&all, job, &last, &next);
    return all;
}

tr_damaged_boxes tr_blended_boxes(const tr_line_pass *pass, const tr_draw_list *list, size_t first_item,
                                  const tr_overlay *quads)
{
    tr_damage_job job = {*pass};
    tr_damaged_boxes all = {0};
    for (size_t i = first_item; i < list->order.count; i++) {
        tr_drawn_thing thing = place_of_item(list->order.items[i].item);
        add_box(&all, &job, pixels_of(pass, &thing));
    }
    TR_EACH (run, quads->runs) {
        tr_drawn_thing thing = place_of_run(quads, run);
        add_box(&all, &job, pixels_of(pass, &thing));
    }
    return all;
}

void tr_damage_forget(tr_damage *damage)
{
    damage->view_digest = 0;
}

void tr_damage_free(tr_damage *damage)
{
    free(damage->last.items);
    free(damage->next.items);
    *damage = (tr_damage){0};
}
