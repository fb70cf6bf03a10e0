/* A sparse set of objects: adding, dropping and testing take constant time, and the members are in one array. */
#pragma once

#include "base/sparse.h"
#include "scene/world.h"

/* Zeroed is empty. Dropping an object moves the last into its place. */
typedef struct {
    tr_nodes nodes;
    tr_sparse places;
} tr_sparse_set;

bool tr_sparse_set_has(const tr_sparse_set *set, tr_node node);

/* Adding a member, or dropping what is no member, does nothing. */
void tr_sparse_set_add(tr_sparse_set *set, tr_node node);
void tr_sparse_set_drop(tr_sparse_set *set, tr_node node);

void tr_sparse_set_free(tr_sparse_set *set);
