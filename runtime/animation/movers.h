/* The motions in progress, by object. */
#pragma once

#include "animation/trajectory.h"

/* Set `world`, `tracking` and `endings`; the rest starts zeroed. */
typedef struct {
    tr_world *world;
    tr_tracking *tracking;
    tr_endings *endings;
    tr_table by_node;
    TR_ARRAY(struct tr_mover *) all, dependent;
    tr_nodes behind;
    size_t motion_count, prune_at;
    uint64_t last_version;
} tr_movers;

/* The motions that one command starts share a ticket. */
typedef struct {
    uint64_t number;
    bool awaited; /* each motion then adds to the endings as it ends */
} tr_ticket;

/* Ends the object's motions that this one would clash with. */
void tr_movers_make_way(tr_movers *movers, tr_node node, const tr_motion *motion);

/* Applies the whole motion at once. */
void tr_movers_perform(tr_movers *movers, tr_node node, tr_motion *motion);

/* The start may be a little behind the world's clock; tr_movers_catch_up makes that up. */
void tr_movers_start(tr_movers *movers, tr_node node, const tr_motion *motion, const tr_timing *timing,
                     tr_ticket ticket);

/* One object's motions or every object's; one ticket's, or with 0 all. */
typedef struct {
    tr_node node;
    bool any_node;
    uint64_t ticket;
} tr_motion_filter;

bool tr_movers_has(const tr_movers *movers, tr_motion_filter filter);

/* Stops the motions where they are, or with `finish` where they would have ended. */
void tr_movers_stop(tr_movers *movers, tr_motion_filter filter, bool finish);

/* For an object that has just kept its place under a new parent: its motions keep their way through the world. */
void tr_movers_rebase(tr_movers *movers, tr_node node, const tr_rebasing *change);

/* The value that the object's property is being animated to, or else has. Borrowed. */
tr_value tr_movers_destination(const tr_movers *movers, tr_node node, const tr_property *property);

/* Changes whenever one of the object's motions starts or ends; 0 while it has none. */
uint64_t tr_movers_version(const tr_movers *movers, tr_node node);

/* Appends the trajectories of the object's motions, as if each were its only one. */
void tr_movers_get_trajectories(const tr_movers *movers, tr_node node, tr_trajectories *trajectories);

/* Advances every motion to the world's time. */
void tr_movers_advance(tr_movers *movers);
/* Advances only the motions that were started behind the world's clock. */
void tr_movers_catch_up(tr_movers *movers);

void tr_movers_free(tr_movers *movers);
