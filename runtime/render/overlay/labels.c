/* Labels: where each belongs on the screen, and its texture. */
#include "render/overlay/label_layout.h"
#include "render/overlay/quad_batch.h"

#include "render/screen/arranging.h"
#include "scene/components/label.h"
#include "scene/components/line.h"
#include "scene/components/sign.h"

/* The font's size in the screen's units, unless that would be too few pixels to read. */
static const double SIZE = 0.3, LEAST_PIXELS = 9;

/* In ems. */
static const double WRAP = 16, ABOVE = 0.2;

typedef struct {
    tr_node node;
    double x, y; /* just above its object, in ems */
    double opacity;
} candidate;

typedef TR_ARRAY(candidate) candidates;

/* From the middle of the picture, in halves of its height. */
static double offset_along(const tr_quad_batch *batch, tr_vec3 point, tr_vec3 axis)
{
    return 2 * tr_dot(point, axis) * tr_pixels_per_metre(batch, tr_dot(point, batch->view->axes.forward)) /
           batch->world_rows;
}

/* A sphere goes by its outline, since its box would bob as it spins. */
static double top_of(const tr_quad_batch *batch, const tr_oriented_box *body, bool is_sphere)
{
    const tr_affine *frame = &body->frame;
    tr_vec3 up = batch->view->axes.up;
    if (is_sphere) {
        tr_vec3 reach = {tr_dot(frame->x, up), tr_dot(frame->y, up), tr_dot(frame->z, up)};
        double radius = body->box.max.y * tr_length(reach);
        if (batch->view->height > 0)
            return offset_along(batch, tr_add_scaled(frame->origin, up, radius), up);
        /* The plane through the eye that touches its top leans further up, the nearer it is. */
        double height = tr_dot(frame->origin, up), depth = tr_dot(frame->origin, batch->view->axes.forward);
        double angle = atan2(height, depth) + asin(tr_min(radius / hypot(height, depth), 1));
        return tan(tr_min(angle, 1.57)) / batch->slope;
    }
    double top = -INFINITY;
    for (int i = 0; i < 8; i++) {
        const tr_box *box = &body->box;
        tr_vec3 corner = {i & 1 ? box->max.x : box->min.x, i & 2 ? box->max.y : box->min.y,
                          i & 4 ? box->max.z : box->min.z};
        top = tr_max(top, offset_along(batch, tr_affine_point(frame, corner), up));
    }
    return top;
}

/* False if its object is not in view. */
static bool make_candidate(const tr_quad_batch *batch, tr_node node, tr_extent screen, candidate *w)
{
    const tr_view *view = batch->view;
    /* A plot's label is in its legend. */
    if (!tr_view_shows(batch->view, batch->world, node) || tr_node_is_on_screen(batch->world, node) ||
        tr_node_kind(batch->world, node) == TR_PLOT)
        return false;
    tr_oriented_box body = tr_body_of(batch, node);
    tr_vec3 middle = tr_affine_point(&body.frame, tr_box_centre(body.box));
    double depth = tr_dot(middle, view->axes.forward), ems = screen.height / 2;
    if (!(depth > view->near && depth < view->far))
        return false;
    double x = -offset_along(batch, middle, view->axes.side) * ems,
           y = offset_along(batch, middle, view->axes.up) * ems;
    /* It fades as the object's middle goes an em out of the picture. */
    double outside = tr_max(fabs(x) - screen.width / 2, fabs(y) - screen.height / 2);
    if (!(outside < 1))
        return false;
    *w = (candidate){node, x, top_of(batch, &body, tr_is_sphere(batch->world, node)) * ems + ABOVE,
                     tr_node_material(batch->world, node)->values.opacity * tr_node_drawn(batch->world, node) *
                         tr_min(1 - outside, 1)};
    return w->opacity > 0 && isfinite(w->y);
}

/* By nothing that motion changes, or labels would trade places. */
static int compare_candidates(const void *a, const void *b)
{
    uint32_t x = tr_node_slot(((const candidate *)a)->node), y = tr_node_slot(((const candidate *)b)->node);
    return (x > y) - (x < y);
}

static void add_label(const tr_quad_batch *batch, tr_label_layout *layout, const candidate *w, double size)
{
    if (tr_label_layout_is_hopeless(layout, w->x, w->y))
        return;
    tr_styled_text styled = {tr_node_label(batch->world, w->node), TR_NO_TEXT, WRAP, 0.5, {1, 1, 1, 1}, 1};
    tr_extent extent = tr_text_cache_measure(batch->text_cache, &styled);
    if (extent.width <= 0)
        return;
    tr_label_box box = tr_label_layout_place(layout, w->x, w->y, extent, tr_min(w->opacity * 10, 1));
    double opacity = w->opacity * tr_label_opacity(&box);
    if (opacity <= 0)
        return;
    const tr_screen_layout *screen = batch->layout;
    tr_vec3 middle = tr_add_scaled(tr_middle_of(screen, screen->picture), (tr_vec3){box.x, box.y, 0}, size);
    tr_affine frame = {{size, 0, 0}, {0, size, 0}, TR_ZERO, middle};
    tr_hit_regions_add(batch->regions, (tr_hit_region){w->node, frame, extent, TR_LABEL_DEPTH});
    tr_add_text_quad(
        batch->on_screen, (tr_quad_run){.depth = TR_LABEL_DEPTH}, &frame, extent,
        tr_text_cache_texture(batch->text_cache, &styled, size * screen->unit * screen->pixel_ratio, false), opacity);
}

void tr_batch_labels(const tr_quad_batch *batch)
{
    const tr_screen_layout *laid = batch->layout;
    double em = tr_max(tr_screen_text_size(laid, SIZE), LEAST_PIXELS / laid->pixel_ratio), size = em / laid->unit;
    tr_extent screen = {laid->picture.width / em, laid->picture.height / em};
    candidates all = {0};
    TR_EACH (node, *tr_world_labelled(batch->world)) {
        candidate w;
        if (make_candidate(batch, *node, screen, &w))
            TR_PUSH(all, w);
    }
    if (!all.items)
        return;
    qsort(all.items, all.count, sizeof *all.items, compare_candidates);
    tr_label_layout layout = tr_label_layout_create(screen);
    TR_EACH (w, all)
        tr_label_layout_expect(&layout, w->x, w->y);
    TR_EACH (w, all)
        add_label(batch, &layout, w, size);
    tr_label_layout_free(&layout);
    free(all.items);
}
