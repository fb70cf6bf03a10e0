/* The ground, in the world's coordinates: a terrain or a grid, with the earthworks on it. With neither it is level, at
 * y = 0. Its true surface is the triangles between samples on a square lattice, whatever is drawn. */
#pragma once

#include "asset/elevation.h"
#include "base/volume.h"
#include "land/earthworks.h"
#include "land/terrain.h"

typedef enum { TR_LEVEL_LAND, TR_PROCEDURAL_LAND, TR_GRID_LAND } tr_land_source;

/* All borrowed, but in a snapshot. */
typedef struct {
    tr_land_source source;
    tr_terrain terrain;
    tr_elevation *elevation;
    tr_vec3 origin, scale;
    tr_earthworks *earthworks;
} tr_land;

/* Of the lattice: a power of two, and 1 m unless a grid is finer. Each square is cut from its north-west corner (least
 * x and z) to its south-east. */
double tr_land_spacing(const tr_land *land);

/* A grid's box, without the earthworks; endless land's is infinite on the level. */
tr_box tr_land_extent(const tr_land *land);

/* Before the earthworks, and not cut into triangles. */
double tr_land_base_height(const tr_land *land, double x, double z);

/* Row by row from that north-west corner. A sample has the same bits however it is reached. */
void tr_land_sample(const tr_land *land, double x, double z, double step, int columns, int rows, double *heights);

/* Of the true surface. `normal` may be NULL. */
double tr_land_height(const tr_land *land, double x, double z, tr_vec3 *normal);

/* Digests for a cache's key, valid in any world. The version changes with any change to the land, and the stamp only
 * with a change that affects the area.
 */
uint64_t tr_land_version(const tr_land *land);
uint64_t tr_land_stamp(const tr_land *land, tr_map_rect area);

/* A copy that holds for the area, and that another thread may read. Make and free it on the world's thread. */
tr_land tr_land_snapshot(const tr_land *land, tr_map_rect area);
void tr_land_free_snapshot(tr_land *snapshot);
