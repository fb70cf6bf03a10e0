/* What one pass draws, in the order that it draws it. */
#pragma once

#include "scene/components/material.h"
#include "scene/components/ownership.h"
#include "scene/query.h"

/* Positions are relative to the pass's origin. */
typedef struct {
    float rows[3][4]; /* from the geometry's frame */
    float centre[3], half[3];
    tr_geometry *geometry;
    const tr_material *material;
    tr_image *texture; /* its own or its geometry's, or NULL */
    tr_node node;
    tr_alpha_mode alpha_mode;
    float distance; /* if it is translucent: see tr_item_distance */
    bool mirrored, translucent;
    bool convex;      /* it is known to be, so none of its faces covers another */
    bool sorts_faces; /* it goes out by itself, through tr_draw_sorted_faces */
    bool merged;      /* small enough to go out with others in one buffer */
    bool inside;      /* it touches the region, as all do unless culling is off */
} tr_item;

typedef struct {
    uint64_t key;
    const tr_item *item;
} tr_sorted_item;

/* Zeroed is empty. Keep one between frames, and it stops allocating. */
typedef struct {
    const tr_world *world;
    tr_vec3 sight; /* its pass's */
    TR_ARRAY(tr_item) items;
    TR_ARRAY(tr_sorted_item) order, spare;
    tr_nodes found, by_slot;
} tr_draw_list;

typedef struct {
    tr_region region;
    /* A pixel covers the larger of pixel_size and pixel_growth * distance. */
    double pixel_size, pixel_growth;
    bool merge_small, casters_only;
    tr_user_id user; /* the view's */
    tr_vec3 sight;   /* the direction of an orthographic view; else zero */
} tr_pass;

/* Opaque items come first, grouped so that equal geometry is together, then translucent ones from back to front,
 * each after those that are inside it. The order never depends on what was culled. */
void tr_draw_list_gather(tr_draw_list *list, const tr_world *world, const tr_pass *pass);

/* Geometry that the world does not hold, such as a plot's. It takes shadows, and casts none. */
typedef struct {
    tr_node node;
    tr_geometry *geometry;       /* borrowed until the list is next gathered */
    const tr_material *material; /* likewise */
    tr_affine frame;             /* to the world */
} tr_loose_shape;

/* After gathering, with the same pass. */
void tr_draw_list_add(tr_draw_list *list, const tr_pass *pass, const tr_loose_shape *shapes, size_t count);

void tr_draw_list_free(tr_draw_list *list);

/* Of a translucent item: along the line of sight to its middle, or to that of the outermost one that it is inside. */
double tr_item_distance(const tr_draw_list *list, const tr_item *item);

static inline tr_affine tr_item_frame(const tr_item *item)
{
    const float(*rows)[4] = item->rows;
    return (tr_affine){.x = {rows[0][0], rows[1][0], rows[2][0]},
                       .y = {rows[0][1], rows[1][1], rows[2][1]},
                       .z = {rows[0][2], rows[1][2], rows[2][2]},
                       .origin = {rows[0][3], rows[1][3], rows[2][3]}};
}

enum { TR_MOST_MERGED_VERTICES = 64, TR_MOST_MERGED_TRIANGLES = 64 };
