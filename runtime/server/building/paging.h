/* Reads in the cells of builds that someone is near, and drops them once nobody is. */
#pragma once

#include "server/building/placement.h"
#include "server/store/builds.h"

typedef TR_ARRAY(struct tr_cell *) tr_cells;

/* One person's hold on the cells around them. Zeroed, it holds none. */
typedef struct {
    tr_cells cells;
    tr_vec3 centre;
    double sight;
} tr_interest_area;

/* Set `store` and `placement`, and zero the rest. */
typedef struct {
    tr_store *store;
    tr_placement *placement;
    tr_table by_square;
    tr_cells unsettled; /* to be read or dropped */
    size_t readings;
    tr_interest_area camera; /* of a film */
    tr_squares occupied;     /* the cells that have builds, listed once for the camera */
} tr_paging;

void tr_interest_area_move(tr_paging *paging, tr_interest_area *area, tr_vec3 place, double sight);
void tr_interest_area_close(tr_paging *paging, tr_interest_area *area);

/* For a film's camera, which may see any distance, in a store whose builds do not change. True if there are then
 * builds to wait for. */
bool tr_paging_move_camera(tr_paging *paging, tr_vec3 place, double sight);

/* Whether all the builds in its cells are in the world. */
bool tr_interest_area_is_loaded(const tr_interest_area *area);

/* Shows an edit that has been stored. */
void tr_paging_apply(tr_paging *paging, const tr_stored_build *change);

void tr_paging_update(tr_paging *paging);

/* Once every interest area is closed, and the store is flushed. */
void tr_paging_free(tr_paging *paging);
