/* Interest management: a viewer's scope holds the trees within their sight, less muted sounds and what is for someone
 * else. */
#pragma once

#include "net/publish/concealment.h"
#include "net/publish/root_index.h"
#include "scene/components/ownership.h"

/* Set `roots`, `concealment` and `user`, and initialize the scope; the rest starts zeroed. */
typedef struct {
    tr_root_index *roots;
    tr_concealment *concealment;
    tr_user_id user;
    tr_scope scope;
    tr_vec3 anchor; /* distances are measured from here, and it follows the eye when that strays */
    double sight;
    bool is_placed; /* tr_interest_move has been called */
} tr_interest;

typedef TR_ARRAY(tr_interest *) tr_interests;

/* Adds these objects to each viewer's scope or drops them, after they have moved or changed their audience. */
void tr_interests_review(const tr_interests *interests, const tr_nodes *nodes);

/* Adds what has come into sight, nearest first, and drops what has left it. The avatar is always in scope. */
void tr_interest_move(tr_interest *interest, tr_vec3 eye, double sight, tr_node avatar);
