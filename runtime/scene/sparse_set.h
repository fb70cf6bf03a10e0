/* A list of the few objects that have something in common, which takes and drops one in constant time. */
#pragma once

#include "base/sparse.h"
#include "scene/world.h"

/* Zeroed is empty. Dropping an object moves the last into its place. */
typedef struct {
    tr_nodes nodes;
    tr_sparse places;
} tr_roster;

bool tr_roster_has(const tr_roster *roster, tr_node node);

/* Neither minds whether the object is on it already. */
void tr_roster_add(tr_roster *roster, tr_node node);
void tr_roster_drop(tr_roster *roster, tr_node node);

void tr_roster_free(tr_roster *roster);
