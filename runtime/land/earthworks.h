/* Changes made to the land: a list of strokes, which apply in the order of their ids. */
#pragma once

#include "base/memory.h"

/* A rectangle on the map, edges included. */
typedef struct {
    double min_x, min_z, max_x, max_z;
} tr_tract;

/* Permanent. */
typedef enum {
    TR_RAISING,    /* by `amount` at the middle, and less towards the rim */
    TR_FLATTENING, /* to the height `amount`, blending into the land at the rim */
    TR_FELLING,    /* of the trees whose trunks stand within it */
} tr_earthwork_kind;

typedef struct {
    uint64_t id;
    tr_earthwork_kind kind;
    double x, z, radius, amount;
} tr_earthwork;

typedef TR_ARRAY(tr_earthwork) tr_earthwork_list;
typedef struct tr_earthworks tr_earthworks;

tr_earthworks *tr_earthworks_create(void);
void tr_earthworks_destroy(tr_earthworks *earthworks);

/* In place of any with its id. */
void tr_earthworks_add(tr_earthworks *earthworks, const tr_earthwork *work);
void tr_earthworks_remove(tr_earthworks *earthworks, uint64_t id);

/* Appends those that reach into the area, in order. */
void tr_earthworks_find(const tr_earthworks *earthworks, tr_tract area, tr_earthwork_list *found);

/* Grows with every change. */
uint64_t tr_earthworks_version(const tr_earthworks *earthworks);

/* What they make of ground of that height, and of a tree, at a point. */
double tr_earthworks_shape(const tr_earthwork_list *works, double x, double z, double height);
bool tr_earthworks_fell(const tr_earthwork_list *works, double x, double z);
