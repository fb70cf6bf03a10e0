/* A list of the few objects that have something in common, which takes and drops one in constant time. */
#pragma once

#include "base/sparse.h"
#include "scene/world.h"

/* Zeroed is empty. Dropping an object moves the last into its place. */
typedef struct {
    tr_nodes nodes;
    tr_sparse places;
} tr_sparse_set;

bool tr_sparse_set_has(const tr_sparse_set *roster, tr_node node);

/* Neither minds whether the object is on it already. */
void tr_sparse_set_add(tr_sparse_set *roster, tr_node node);
void tr_sparse_set_drop(tr_sparse_set *roster, tr_node node);

void tr_sparse_set_free(tr_sparse_set *roster);
