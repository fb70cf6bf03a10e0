/* Finds the nearest text that something translucent may cover. */
#include "render/effects/sharp_texts.h"

typedef struct {
    tr_pixel_box pixels;
    double distance;
} footprint;

typedef TR_ARRAY(footprint) footprints;

bool tr_is_sharp_text(const tr_quad_run *run, double reach)
{
    return run->distance < reach && run->shading & (TR_PICTURE_QUADS | TR_ROUNDED_RECTANGLE_QUADS | TR_PLAIN_QUADS);
}

static footprint footprint_of(const tr_projection *projection, tr_box box, double distance)
{
    tr_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] =
            (tr_vec3){i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y, i & 4 ? box.max.z : box.min.z};
    return (footprint){tr_box_is_empty(box) ? (tr_pixel_box){0} : tr_projected_box(projection, corners, 8, 0),
                       distance};
}

static tr_box bounds_of(const tr_overlay *quads, const tr_quad_run *run)
{
    tr_box bounds = TR_EMPTY_BOX;
    for (size_t i = run->first; i < run->first + run->count; i++)
        bounds = tr_box_join(bounds, tr_box_around(tr_from_floats(quads->sorted.items[i].position), TR_ZERO));
    return bounds;
}

static bool is_covered(const footprint *text, const footprints *covers)
{
    TR_EACH (cover, *covers)
        if (cover->distance < text->distance && tr_pixel_boxes_overlap(cover->pixels, text->pixels))
            return true;
    return false;
}

double tr_sharp_text_reach(const tr_projection *projection, const tr_draw_list *list, const tr_overlay *quads)
{
    footprints texts = {0}, covers = {0};
    TR_EACH (run, quads->runs) {
        footprints *kind = tr_is_sharp_text(run, INFINITY) ? &texts : &covers;
        TR_PUSH(*kind, footprint_of(projection, bounds_of(quads, run), run->distance));
    }
    TR_EACH (item, list->items) {
        tr_box bounds = tr_box_around(tr_from_floats(item->centre), tr_from_floats(item->half));
        if (item->translucent)
            TR_PUSH(covers, footprint_of(projection, bounds, tr_item_distance(list, item)));
    }
    double nearest_covered = INFINITY, furthest_clear = 0;
    TR_EACH (text, texts)
        if (text->distance < nearest_covered && is_covered(text, &covers))
            nearest_covered = text->distance;
    TR_EACH (text, texts)
        if (text->distance < nearest_covered)
            furthest_clear = tr_max(furthest_clear, text->distance);
    free(texts.items);
    free(covers.items);
    return (furthest_clear + nearest_covered) / 2;
}
