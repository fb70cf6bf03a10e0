/* Keeps a copy of a Tcl value's text up to date, at a cost in proportion to what has changed. It holds no reference
 * to a large dict, list or string, since Tcl would then copy the whole of it for each change. */
#pragma once

#include "base/rope.h"
#include "script/state.h"

/* Zeroed, it holds an empty text. */
typedef struct {
    tr_rope text; /* in UTF-8; an array's is a list of its names and values */
    /* While this is set, each change is added to `splices`. It is unset once those outgrow the text. */
    bool keeps_splices;
    tr_splices splices;
    struct tr_tracker_node *root;
} tr_change_tracker;

void tr_tracker_free(tr_change_tracker *tracker);

/* Each returns whether the text has changed. A list or string is taken to be as it was unless `was_written`.
 * The value is NULL for none. */
bool tr_tracker_follow(tr_script *script, tr_change_tracker *tracker, Tcl_Obj *value, bool was_written);
bool tr_tracker_follow_array(tr_script *script, tr_change_tracker *tracker, Tcl_HashTable *elements);

/* False if following that array would find nothing. */
bool tr_tracker_is_behind(const tr_change_tracker *tracker, const Tcl_HashTable *elements);
