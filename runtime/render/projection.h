/* Which of a picture's pixels something may cover. */
#pragma once

#include "render/gpu/target.h"
#include "scene/view.h"

typedef struct {
    tr_vec3 right, up, forward; /* the first two are `focal` long */
    double focal;               /* the pixels that a metre covers, a metre ahead */
    double near, far;
    int width, height;
    bool is_orthographic;
} tr_projection;

static inline tr_projection tr_projection_of(const tr_view *view, int width, int height)
{
    double focal = height / tr_view_height_at(view, 1);
    return (tr_projection){tr_scale(view->axes.side, -focal),
                           tr_scale(view->axes.up, focal),
                           view->axes.forward,
                           focal,
                           view->near,
                           view->far,
                           width,
                           height,
                           view->height > 0};
}

/* From -1 at the near plane to 1 at the far one, as tr_view_matrix has it. */
static inline double tr_clip_depth(const tr_projection *p, double depth)
{
    return (p->is_orthographic ? 2 * depth - p->far - p->near : p->far + p->near - 2 * p->far * p->near / depth) /
           (p->far - p->near);
}

/* How many times smaller something looks at that depth than a metre ahead: the w of clip space. */
static inline double tr_perspective_divisor(const tr_projection *p, double depth)
{
    return p->is_orthographic ? 1 : depth;
}

/* An eye-relative point's pixel, right and up from the bottom left, with its depth as z. The pixel means nothing
 * unless that depth is above 0. */
static inline tr_vec3 tr_project(const tr_projection *p, tr_vec3 point)
{
    double depth = tr_dot(point, p->forward), divisor = tr_perspective_divisor(p, depth);
    return (tr_vec3){p->width / 2.0 + tr_dot(point, p->right) / divisor,
                     p->height / 2.0 + tr_dot(point, p->up) / divisor, depth};
}

/* The pixels of a picture that are within `margin` of a box of them. */
static inline tr_pixel_box tr_pixels_around(tr_box box, double margin, int width, int height)
{
    int x = (int)tr_clamp(box.min.x - margin, 0, width), y = (int)tr_clamp(box.min.y - margin, 0, height);
    return (tr_pixel_box){x, y, (int)tr_clamp(box.max.x + margin + 1, 0, width) - x,
                          (int)tr_clamp(box.max.y + margin + 1, 0, height) - y};
}

/* Holds all of the picture that is within `margin` pixels of the points' convex hull. They are relative to the eye. */
static inline tr_pixel_box tr_projected_box(const tr_projection *p, const tr_vec3 *points, size_t count, double margin)
{
    tr_box box = TR_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        tr_vec3 place = tr_project(p, points[i]);
        if (!p->is_orthographic && !(place.z > p->near))
            return (tr_pixel_box){0, 0, p->width, p->height};
        box = tr_box_join(box, (tr_box){place, place});
    }
    return tr_pixels_around(box, margin, p->width, p->height);
}
