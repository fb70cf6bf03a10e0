/* A camera's view, and the directions and regions that follow from it. */
#include "scene/view.h"

#include "scene/components/material.h"
#include "scene/node.h"
#include "scene/transform.h"

tr_view tr_view_of(const tr_world *world)
{
    return tr_view_through(world, tr_world_get_settings(world)->camera);
}

tr_view tr_view_through(const tr_world *world, tr_node camera)
{
    const tr_lens *lens = tr_node_lens(world, camera);
    return (tr_view){tr_node_world_position(world, camera),
                     tr_node_world_axes(world, camera),
                     lens->fov,
                     lens->near,
                     lens->far,
                     .height = lens->projection == TR_ORTHOGRAPHIC ? lens->height : 0,
                     .focus = lens->focus,
                     .aperture = lens->aperture};
}

bool tr_view_shows(const tr_view *view, const tr_world *world, tr_node node)
{
    return tr_node_shown(world, node) && tr_node_is_for(world, node, view->user);
}

double tr_view_slope(const tr_view *view)
{
    return tan(tr_radians(view->fov / 2));
}

double tr_view_height_at(const tr_view *view, double depth)
{
    return view->height > 0 ? view->height : 2 * tr_view_slope(view) * depth;
}

double tr_view_distance_to(const tr_view *view, tr_vec3 point)
{
    return view->height > 0 ? tr_dot(point, view->axes.forward) : tr_length(point);
}

tr_vec3 tr_view_direction_to(const tr_view *view, tr_vec3 point)
{
    double distance = tr_length(point);
    return view->height > 0 || distance == 0 ? view->axes.forward : tr_scale(point, 1 / distance);
}

tr_region tr_view_frustum(const tr_view *view, double aspect)
{
    const tr_axes *axes = &view->axes;
    double half = view->height / 2;
    tr_vec3 tall = tr_scale(axes->forward, half > 0 ? 0 : tr_view_slope(view)), wide = tr_scale(tall, aspect);
    return (tr_region){view->eye,
                       {{tr_add(wide, axes->side), half * aspect},
                        {tr_sub(wide, axes->side), half * aspect},
                        {tr_add(tall, axes->up), half},
                        {tr_sub(tall, axes->up), half},
                        {axes->forward, -view->near},
                        {tr_scale(axes->forward, -1), view->far}},
                       6};
}

void tr_matrix_set_row(float matrix[16], int row, tr_vec3 direction, double offset)
{
    matrix[row] = (float)direction.x;
    matrix[row + 4] = (float)direction.y;
    matrix[row + 8] = (float)direction.z;
    matrix[row + 12] = (float)offset;
}

void tr_view_matrix(const tr_view *view, double aspect, float matrix[16])
{
    double focal = 2 / tr_view_height_at(view, 1), depth = view->far - view->near;
    tr_matrix_set_row(matrix, 0, tr_scale(view->axes.side, -focal / aspect), 0);
    tr_matrix_set_row(matrix, 1, tr_scale(view->axes.up, focal), 0);
    if (view->height > 0) {
        tr_matrix_set_row(matrix, 2, tr_scale(view->axes.forward, 2 / depth), -(view->far + view->near) / depth);
        tr_matrix_set_row(matrix, 3, TR_ZERO, 1);
        return;
    }
    tr_matrix_set_row(matrix, 2, tr_scale(view->axes.forward, (view->far + view->near) / depth),
                      -2 * view->far * view->near / depth);
    tr_matrix_set_row(matrix, 3, view->axes.forward, 0);
}

bool tr_view_looks_same(const tr_view *a, const tr_view *b)
{
    return tr_same(a->eye, b->eye) && tr_same(a->axes.forward, b->axes.forward) && tr_same(a->axes.up, b->axes.up) &&
           a->fov == b->fov && a->height == b->height;
}
