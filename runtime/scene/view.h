/* A point of view. Drawing is relative to the eye, so that floats keep their precision anywhere in the world. */
#pragma once

#include "scene/components/ownership.h"

typedef struct {
    tr_vec3 eye;
    tr_axes axes; /* the viewer's right is minus `side` */
    double fov, near, far;
    tr_user_id user; /* whose it is, and so is spared what is meant for others; 0 sees all */
    double height;   /* in metres, if it is orthographic; else 0 */
    double focus;    /* the distance at which things are sharp */
    double aperture; /* an f-number; with 0, all is sharp */
} tr_view;

typedef struct {
    tr_vec3 start;     /* the eye, or in an orthographic view, a point on its plane */
    tr_vec3 direction; /* of unit length */
} tr_line_of_sight;

/* Through the camera in use. */
tr_view tr_view_of(const tr_world *world);
tr_view tr_view_through(const tr_world *world, tr_node camera);

/* From the same place, the same way, and as wide. */
bool tr_view_looks_same(const tr_view *a, const tr_view *b);

/* Whether the object is shown, and is not for someone else alone. */
bool tr_view_shows(const tr_view *view, const tr_world *world, tr_node node);

/* The tangent of half the field of view. An orthographic view uses that only for the sky and the weather. */
double tr_view_slope(const tr_view *view);

/* How many metres the picture's height covers, that far ahead of the eye. */
double tr_view_height_at(const tr_view *view, double depth);

/* How far the line of sight to that eye-relative point runs: from the eye, or if it is orthographic, from its plane. */
double tr_view_distance_to(const tr_view *view, tr_vec3 point);

/* The unit vector along which the view sees that eye-relative point. */
tr_vec3 tr_view_direction_to(const tr_view *view, tr_vec3 point);

tr_region tr_view_frustum(const tr_view *view, double aspect);

/* From eye-relative points to clip space, column by column. */
void tr_view_matrix(const tr_view *view, double aspect, float matrix[16]);

/* Sets one row of such a matrix, to give dot(direction, point) + offset. */
void tr_matrix_set_row(float matrix[16], int row, tr_vec3 direction, double offset);
