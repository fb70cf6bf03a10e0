/* A square of the ground at one level of detail: its making, which is a job, and its copy on the GPU. */
#pragma once

#include "base/jobs.h"
#include "land/forest.h"
#include "render/gpu/gl.h"
#include "scene/outdoors/outdoors.h"

/* How finely tiles are made. All three are powers of two. */
typedef struct {
    double spacing; /* of the vertices at level 0; each level doubles it */
    int cells;      /* along a tile's side */
    int texels;     /* the most along a side of its map of normals; 0 for no map */
} tr_ground_resolution;

typedef struct {
    int level;
    int64_t column, row;
} tr_tile_place;

/* With distance, a vertex slides from its first state to its second, which is that of a vertex of the next level. */
typedef struct {
    float position[2][3];           /* x and z are from the tile's north-west corner */
    uint8_t normal_and_cover[2][4]; /* the cover is by trees */
} tr_ground_vertex;

typedef TR_ARRAY(tr_placed_forest) tr_placed_forest_list;

typedef struct {
    tr_job job;
    tr_link link;
    tr_tile_place place;
    tr_ground_resolution resolution;
    uint64_t stamp, version; /* of what it was made from, and when that was last found to hold */

    /* Its quarters, row by row; those off a grid are empty. Each has a bit for each of its sides that is on the grid's
     * edge: west, east, north and south. */
    tr_box boxes[4];
    uint8_t edges[4];
    GLuint vertex_array, buffer, map;

    /* Until it is uploaded: */
    tr_land land;
    tr_placed_forest_list forests;
    tr_ground_vertex *vertices; /* row by row; on an edge, they are followed by a copy at the foot of the side */
    size_t vertex_count;
    uint8_t (*normals)[4]; /* x and z, and the same as the next level has them */
} tr_ground_tile;

double tr_tile_side(const tr_ground_resolution *resolution, int level);
tr_map_rect tr_tile_rect(const tr_ground_resolution *resolution, tr_tile_place place);

/* All that bears on it, which reaches a little beyond it. */
tr_map_rect tr_tile_surroundings(const tr_ground_resolution *resolution, tr_tile_place place);

/* The spaces between the texels along a side of its map. */
int tr_tile_texels(const tr_ground_resolution *resolution, int level);

/* Ready for its job to be given. Once that is done, upload it or destroy it. */
tr_ground_tile *tr_tile_create(const tr_ground_resolution *resolution, tr_tile_place place, const tr_land *land,
                               const tr_placed_forest_list *forests);
void tr_tile_upload(tr_ground_tile *tile, GLuint indices);
void tr_tile_destroy(tr_ground_tile *tile);

/* The 16-bit indices that all tiles share: each quarter's surface, and then each side of each quarter. */
GLuint tr_tile_make_indices(int cells);

static inline int tr_quarter_index_count(int cells)
{
    return cells * cells / 4 * 6;
}

static inline int tr_side_index_count(int cells)
{
    return cells / 2 * 6;
}
