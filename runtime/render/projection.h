/* Which of a picture's pixels something may cover. */
#pragma once

#include "render/gpu/target.h"
#include "scene/view.h"

typedef struct {
    tr_vec3 right, up, forward; /* the first two are as long as the pixels that a metre covers, a metre ahead */
    double near;
    int width, height;
} tr_projection;

static inline tr_projection tr_projection_of(const tr_view *view, int width, int height)
{
    double focal = height / (2 * tr_view_slope(view));
    return (tr_projection){tr_scale(view->axes.side, -focal),
                           tr_scale(view->axes.up, focal),
                           view->axes.forward,
                           view->near,
                           width,
                           height};
}

/* Holds all of the picture that is within `margin` pixels of the points' convex hull. They are relative to the eye. */
static inline tr_pixel_box tr_projected_box(const tr_projection *p, const tr_vec3 *points, size_t count, double margin)
{
    tr_box box = TR_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        double depth = tr_dot(points[i], p->forward);
        if (!(depth > p->near))
            return (tr_pixel_box){0, 0, p->width, p->height};
        tr_vec3 place = {p->width / 2.0 + tr_dot(points[i], p->right) / depth,
                         p->height / 2.0 + tr_dot(points[i], p->up) / depth, 0};
        box = tr_box_join(box, (tr_box){place, place});
    }
    int x = (int)tr_clamp(box.min.x - margin, 0, p->width), y = (int)tr_clamp(box.min.y - margin, 0, p->height);
    return (tr_pixel_box){x, y, (int)tr_clamp(box.max.x + margin + 1, 0, p->width) - x,
                          (int)tr_clamp(box.max.y + margin + 1, 0, p->height) - y};
}
