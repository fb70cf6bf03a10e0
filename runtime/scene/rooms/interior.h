/* Rooms and what goes in them, made of ordinary objects. A size is a width, a height and a length along Z. */
#pragma once

#include "scene/property.h"

enum { TR_MAX_STEPS = 1000 };

/* Call it before each tr_add_ or tr_build_ function, since those cannot fail. */
bool tr_check_room_to_build(const tr_world *world, tr_error *err);

/* `name` may be NULL. It is changed to a valid name if need be, and numbered if it is taken. */
tr_node tr_add_group(tr_world *world, tr_node parent, const char *name, tr_vec3 at);
tr_node tr_add_block(tr_world *world, tr_node parent, const char *name, tr_box box);

/* Takes over the geometry, of which only the vertices and triangles need be filled in. */
tr_node tr_add_surface(tr_world *world, tr_node parent, const char *name, tr_geometry *geometry);

/* A block that openings cut, through its Z. */
void tr_add_slab(tr_world *world, tr_node parent, tr_box box);

void tr_paint(tr_world *world, tr_node node, tr_color color);

/* Each gives an empty group its parts. A room's origin is the middle of its floor, and the others' the middle of
 * their lowest edge. With 0 steps, stairs have as many as is comfortable. */
void tr_build_room(tr_world *world, tr_node room, tr_vec3 size, double thickness);
void tr_build_door(tr_world *world, tr_node door, tr_vec3 size);
void tr_build_window(tr_world *world, tr_node window, tr_vec3 size);
void tr_build_stairs(tr_world *world, tr_node stairs, tr_vec3 size, int steps);
void tr_build_ramp(tr_world *world, tr_node ramp, tr_vec3 size);

/* The leaf of the door that the object is, or is a part of; or TR_WORLD. */
tr_node tr_door_leaf(const tr_world *world, tr_node node);

/* Cuts the shown slabs in `within`, which may be TR_WORLD, that face the way that the opening does and reach into
 * its box. `cut` is how many. Past the limit on objects it cuts none. */
bool tr_cut_opening(tr_world *world, tr_node within, tr_node opening, tr_vec3 size, size_t *cut, tr_error *err);
