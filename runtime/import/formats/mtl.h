/* The lines of an MTL file that name pictures. Assimp ignores some of their options and miscounts the values of
 * others, so they are read here, and it is given a stand-in for each. */
#pragma once

#include "base/text.h"

typedef struct {
    char *written; /* the picture's name */
    char *library; /* where the MTL file was found */
    double scale[2], offset[2];
} tr_mtl_map;

typedef struct {
    tr_mtl_map *items;
    size_t count, capacity;
    char *typo; /* the error for a typo in some MTL file, or NULL */
} tr_mtl_maps;

/* Appends the lines, which tr_normalise_lines has tidied and which this cuts up, to `text` with stand-ins. */
void tr_mtl_take_maps(tr_mtl_maps *maps, const char *library, char *lines, tr_buffer *text);

/* Borrowed. NULL unless the name is a stand-in. `maps` may be NULL. */
const tr_mtl_map *tr_mtl_map_for(const tr_mtl_maps *maps, const char *name);

void tr_mtl_maps_free(tr_mtl_maps *maps);

/* Cuts off a remark after a file's name. */
void tr_mtl_drop_remark(char *name);
