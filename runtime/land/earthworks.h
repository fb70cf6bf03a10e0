/* Changes made to the land: a list of strokes, which apply in the order of their ids. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* A rectangle on the map, edges included. */
typedef struct {
    double min_x, min_z, max_x, max_z;
} tr_map_rect;

/* Permanent. */
typedef enum {
    TR_RAISING,    /* by `amount` at the middle, and less towards the rim */
    TR_FLATTENING, /* to the height `amount`, blending into the land at the rim */
    TR_FELLING,    /* of the trees whose trunks stand within it */
} tr_earthwork_kind;

enum {
    TR_MOST_EARTHWORKS = 250000, /* stored earthworks are counted apart from the others */
    TR_MOST_IN_A_PILE = 200,     /* also counted apart; see tr_pile */
    TR_WIDEST_EARTHWORK = 2048,  /* its radius */
    TR_HIGHEST_EARTHWORK = 100000,
};

/* Ids from here on are of stored strokes, which so lie over a script's scenery. */
#define TR_FIRST_STORED_EARTHWORK ((uint64_t)1 << 40)

typedef struct tr_earthwork {
    uint64_t id;
    tr_earthwork_kind kind;
    double x, z, radius, amount;
} tr_earthwork;

typedef TR_ARRAY(tr_earthwork) tr_earthwork_list;
typedef TR_ARRAY(uint64_t) tr_earthwork_ids;
typedef struct tr_earthworks tr_earthworks;

tr_earthworks *tr_earthworks_create(void);
void tr_earthworks_destroy(tr_earthworks *earthworks);

/* In place of any with its id. */
void tr_earthworks_add(tr_earthworks *earthworks, const tr_earthwork *work);
void tr_earthworks_remove(tr_earthworks *earthworks, uint64_t id);

/* Appends those that reach into the area, in order. */
void tr_earthworks_find(const tr_earthworks *earthworks, tr_map_rect area, tr_earthwork_list *found);

/* Borrowed until the next change; NULL if there is none. */
const tr_earthwork *tr_earthworks_get(const tr_earthworks *earthworks, uint64_t id);

/* Appends all, in order. */
void tr_earthworks_list(const tr_earthworks *earthworks, tr_earthwork_list *found);
size_t tr_earthworks_count(const tr_earthworks *earthworks, bool stored);

/* Past all of that sort that have been added or removed. */
uint64_t tr_earthworks_next_id(const tr_earthworks *earthworks, bool stored);

static inline bool tr_earthwork_is_stored(uint64_t id)
{
    return id >= TR_FIRST_STORED_EARTHWORK;
}

/* Whether its kind and its numbers make sense. Only such may be added. */
bool tr_earthwork_check(const tr_earthwork *work, tr_error *err);

/* Strokes of about one size, with their middles in a square about as wide as they are. Fellings have piles of their
 * own. Few piles reach any point, so a limit on each bounds what a height costs, in whatever order they came. */
typedef struct {
    double west, north, side;
    double least_radius; /* which theirs is above; it is at most half the side */
} tr_pile;

tr_pile tr_pile_of(const tr_earthwork *work);

/* Whether there is room for it, within so many times the limits. */
bool tr_earthworks_check_room(const tr_earthworks *earthworks, const tr_earthwork *work, size_t times, tr_error *err);
bool tr_check_earthwork_counts(size_t all, size_t in_pile, tr_error *err);

/* A digest of what it holds; 0 for nothing. */
uint64_t tr_earthworks_version(const tr_earthworks *earthworks);

/* What they make of ground of that height, and of a tree, at a point. */
double tr_earthworks_shape(const tr_earthwork_list *works, double x, double z, double height);
bool tr_earthworks_fell(const tr_earthwork_list *works, double x, double z);

/* The same bits as tr_earthworks_shape for each of a lattice's heights, row by row; but a stroke costs only the samples
 * that it covers. */
void tr_earthworks_shape_lattice(const tr_earthwork_list *works, double x, double z, double step, int columns, int rows,
                                 double *heights);

/* Among a world's stored variables, where no script's can have such a name: the generator that they were made on. */
#define TR_PINNED_GENERATOR "(generator)"
