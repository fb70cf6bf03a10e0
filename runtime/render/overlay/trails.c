/* Trails, as ribbons that face the viewer and narrow as they fade. */
#include "render/overlay/quad_batch.h"

#include "scene/blend.h"
#include "scene/components/sign.h"
#include "scene/components/trail.h"

/* Of the object's middle dimension; and the least, so that it shows from afar, of the picture's height. */
static const double WIDTH = 0.6, LEAST_WIDTH = 0.005, LEAST_PIXELS = 2;

/* A ribbon is sorted among other translucent things in lengths of this many quads. */
enum { RUN_QUADS = 16 };

typedef struct {
    const tr_quad_batch *batch;
    tr_node node;
    tr_color color;
    double width, seconds, now;
    tr_vec3 across; /* at the last point */
    tr_overlay_vertex corners[4];
    size_t quads;
} ribbon;

static double width_for(const tr_quad_batch *batch, tr_node node)
{
    tr_oriented_box body = tr_body_of(batch, node);
    tr_vec3 size = tr_mul(tr_sub(body.box.max, body.box.min), tr_stretch_of(&body.frame));
    return WIDTH * tr_clamp(size.z, tr_min(size.x, size.y), tr_max(size.x, size.y));
}

/* Makes the points relative to the eye, and drops those where it stood still. False if there is nothing to draw. */
static bool tidy_path(const tr_quad_batch *batch, tr_trail_points *path, double width)
{
    size_t kept = 0;
    tr_box box = TR_EMPTY_BOX;
    TR_EACH (point, *path) {
        point->position = tr_sub(point->position, batch->view->eye);
        if (!(tr_length(point->position) + width < TR_DRAWABLE))
            return false;
        box = tr_box_join(box, (tr_box){point->position, point->position});
        if (!kept || !tr_same(point->position, path->items[kept - 1].position))
            path->items[kept++] = *point;
        else if (kept == 1)
            path->items[0].time = point->time;
    }
    path->count = kept;
    double reach = width + 0.05 * tr_view_height_at(batch->view, tr_length(tr_box_centre(box)));
    return kept > 1 &&
           tr_region_touches(batch->frustum, tr_box_centre(box), tr_add_scaled(tr_box_half(box), TR_ONES, reach));
}

static tr_vec3 heading_at(const tr_trail_points *path, size_t i)
{
    const tr_trail_point *point = &path->items[i];
    tr_vec3 in = i > 0 && !point->jumped ? tr_sub(point->position, point[-1].position) : TR_ZERO;
    tr_vec3 out = i + 1 < path->count && !point[1].jumped ? tr_sub(point[1].position, point->position) : TR_ZERO;
    tr_normalize(&in);
    tr_normalize(&out);
    return tr_add(in, out);
}

static void advance(ribbon *r, const tr_trail_point *point, tr_vec3 heading)
{
    const tr_quad_batch *batch = r->batch;
    tr_vec3 across = tr_cross(heading, tr_view_direction_to(batch->view, point->position));
    /* Seen end on, it may turn more tightly than it is wide and overlap itself, so there it is narrower. */
    double side_on = tr_length(across) / tr_max(tr_length(heading), 1e-300);
    /* Where it doubles back on the screen, the ribbon folds rather than twists. */
    if (tr_normalize(&across))
        r->across = tr_scale(across, tr_dot(across, r->across) < 0 ? -1 : 1);

    double life = tr_clamp(1 - (r->now - point->time) / r->seconds, 0, 1);
    double least_pixels = tr_max(LEAST_WIDTH * batch->world_rows, LEAST_PIXELS);
    double least = least_pixels / tr_pixels_per_metre(batch, tr_dot(point->position, batch->view->axes.forward));
    double half = tr_max(r->width * (0.2 + 0.8 * life) * (0.4 + 0.6 * side_on), least) / 2;
    tr_color color = r->color;
    /* It clears as the eye comes near, so that a camera can follow in it. */
    color.a *=
        0.8 * life * sqrt(life) * tr_clamp(tr_view_distance_to(batch->view, point->position) / (8 * half) - 0.25, 0, 1);
    for (int i = 0; i < 2; i++) {
        r->corners[i] = r->corners[i + 2];
        r->corners[i + 2] = tr_overlay_vertex_at(tr_add_scaled(point->position, r->across, i ? half : -half), color);
        r->corners[i + 2].uv[0] = i ? 1.0F : -1.0F;
    }
}

static void add_ribbon(ribbon *r, const tr_trail_points *path)
{
    for (size_t i = 0; i < path->count; i++) {
        advance(r, &path->items[i], heading_at(path, i));
        if (i == 0 || path->items[i].jumped)
            continue;
        if (r->quads++ % RUN_QUADS == 0)
            tr_overlay_begin_run(r->batch->in_world,
                                 tr_quad_run_at(r->batch, TR_RIBBON_QUADS, path->items[i].position, r->node));
        tr_overlay_add_quad(r->batch->in_world, r->corners);
    }
}

void tr_batch_trails(const tr_quad_batch *batch)
{
    const tr_world *world = batch->world;
    tr_trail_points path = {0};
    TR_EACH (node, *tr_world_trailing(world)) {
        if (tr_node_trail(world, *node) == 0 || !tr_view_shows(batch->view, world, *node) ||
            tr_node_is_on_screen(world, *node))
            continue;
        tr_trail_path(world, *node, &path);
        ribbon r = {batch,
                    *node,
                    tr_shown_color(world, *node),
                    width_for(batch, *node),
                    tr_node_trail(world, *node),
                    tr_blend_time(world),
                    batch->view->axes.up};
        if (r.color.a > 0 && tidy_path(batch, &path, r.width))
            add_ribbon(&r, &path);
    }
    free(path.items);
}
