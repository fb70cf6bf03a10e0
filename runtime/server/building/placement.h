/* The stored builds that are in memory, and keeping an object in the world true to each. */
#pragma once

#include "server/building/stored_models.h"
#include "stage/input_event.h"

/* Those of one cell. */
typedef struct {
    TR_ARRAY(struct tr_placed *) builds;
    size_t unshown;
} tr_placed_group;

typedef struct tr_placed {
    tr_link link;
    uint64_t id;
    tr_user_id owner;
    char *spec;
    tr_stored_model *model;
    tr_placed_group *group;
    size_t place_in_group, place_in_all;

    bool is_shown; /* or else it waits its turn, or for its model */
    bool is_teleport;
    tr_node node;
    tr_pose pose;
    uint64_t shape; /* a hash of what cannot be adjusted */
} tr_placed;

typedef TR_ARRAY(uint64_t) tr_build_ids;

/* Set `models`, and zero the rest. */
typedef struct tr_placement {
    tr_stored_models *models;
    tr_stage *stage; /* or NULL */
    tr_world *world; /* the stage's, or NULL */
    tr_table by_id;
    TR_ARRAY(tr_placed *) all;
    tr_build_ids queue, awaiting_models;
    size_t queue_start, next_audit;
    uint64_t settlings_seen;
} tr_placement;

/* Once every build has been removed. */
void tr_placement_free(tr_placement *placement);

/* Any earlier stage is left alone, and may be gone. */
void tr_placement_attach(tr_placement *placement, tr_stage *stage);

tr_placed *tr_placement_find(const tr_placement *placement, uint64_t id);

/* The build that this drawable is part of, or NULL. */
tr_placed *tr_placement_of_drawable(const tr_placement *placement, tr_node drawable);

/* Adds or changes it. It appears in its turn, or with `at_once` as soon as its model allows. */
void tr_placement_put(tr_placement *placement, tr_placed_group *group, const tr_stored_build *build, bool at_once);
void tr_placement_remove(tr_placement *placement, tr_placed *placed);

/* A bounded amount: shows those that wait, and puts back those that the script has moved. */
void tr_placement_update(tr_placement *placement);

/* For an input event: empty if there is no model, or a box stands in for it. */
static inline tr_text tr_shown_hash(const tr_stored_model *stored)
{
    return tr_input_event_text(stored && stored->model ? stored->hash : NULL);
}

static inline size_t tr_placement_backlog(const tr_placement *placement)
{
    return placement->queue.count - placement->queue_start;
}
