/* Terrain, forests, water and sky are objects that hold only a few numbers, from which land/ works out the rest. They
 * are in no index, and every visitor is sent them. */
#pragma once

#include "land/land.h"
#include "land/scenery.h"
#include "scene/world.h"

/* Borrowed, in no particular order: every terrain, forest, body of water and sky, shown or not. */
const tr_nodes *tr_world_scenery(const tr_world *world);

/* The one that is shown, or TR_WORLD. */
tr_node tr_world_terrain(const tr_world *world);
tr_node tr_world_sky(const tr_world *world);

/* A world shows one terrain and one sky: any within this object that is -visible hides the others of its kind. */
void tr_scenery_supersede(tr_world *world, tr_node root);

/* Borrowed, or NULL for an object of another kind. */
const tr_forest *tr_node_forest(const tr_world *world, tr_node node);
const tr_water *tr_node_water(const tr_world *world, tr_node node);
const tr_sky *tr_node_sky(const tr_world *world, tr_node node);

/* Valid until the world next changes. */
tr_land tr_world_land(const tr_world *world);

/* The point, or if it is under the terrain, the ground above it. */
tr_vec3 tr_above_ground(const tr_world *world, tr_vec3 point);

/* A grid's box. For endless land, the part that lies within its breadth of its position. */
tr_box tr_terrain_bounds(const tr_world *world, tr_node terrain);

/* Changes whenever the ground or any tree does; 0 with no terrain or forest. */
uint64_t tr_world_landforms_version(const tr_world *world);

/* Zero with no sky. */
tr_vec3 tr_world_wind(const tr_world *world);

/* A terrain's grid, borrowed; or NULL. Giving one takes a reference. */
tr_elevation *tr_node_elevation(const tr_world *world, tr_node node);
void tr_node_give_elevation(tr_world *world, tr_node terrain, tr_elevation *elevation);

/* How an object keeps to the ground or the water. */
typedef struct {
    bool grounded, afloat;
    double clearance, lean, drift;
} tr_grounding;

tr_grounding tr_node_grounding(const tr_world *world, tr_node node);

/* Borrowed, in no particular order: those whose grounding is not the default. */
const tr_nodes *tr_world_grounded(const tr_world *world);
