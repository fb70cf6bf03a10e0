/* Spatial queries. A drawable is a shape, an avatar's body, or a sign that stands in the world; only a shape has a
 * mesh. */
#pragma once

#include "asset/triangle_tree.h"
#include "scene/index.h"
#include "scene/world.h"

/* The drawable's own box, in the frame that takes its mesh to the world. */
tr_oriented_box tr_drawable_box(const tr_world *world, tr_node drawable);
tr_box tr_drawable_aabb(const tr_world *world, tr_node drawable);

/* Appends the shown drawables whose axis-aligned boxes touch the region, in no particular order. */
void tr_find_drawables(const tr_world *world, const tr_region *region, tr_nodes *found);

/* The box around the object's drawables, shown or not; with none, around its origin. */
tr_box tr_node_bounds(const tr_world *world, tr_node node);

/* The object's largest extent along its own axes, in its parent's units: of its own geometry if it has any, else of
 * its parts. Setting it changes the modelling scale or the scale, likewise. */
double tr_node_extent(const tr_world *world, tr_node node);
void tr_node_set_extent(tr_world *world, tr_node node, double extent);

/* Whether it is an avatar's body, or a shape that is not part of an avatar's generated figure. */
bool tr_node_is_collidable(const tr_world *world, tr_node node);

typedef struct {
    size_t triangles;      /* the most to try */
    size_t posed_vertices; /* a skin or morph with more is taken to be its box */
} tr_search_effort;

/* Runs the search over the shape's triangles as they are now posed, measured from `origin`. */
void tr_search_shape(const tr_world *world, tr_node shape, tr_vec3 origin, tr_search_effort effort,
                     tr_triangle_search *search);

/* For tests. */
const tr_index *tr_world_index(const tr_world *world);
