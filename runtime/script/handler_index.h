/* Handlers, filed so that an event finds those for its object without looking at every other's. */
#pragma once

#include "script/closure.h"

struct tr_handler {
    tr_link link;
    uint64_t order;
    tr_event_type type;
    tr_closure closure;
    tr_field fields[TR_FIELD_COUNT];
    int field_count;
    tr_key key;
    Tcl_Obj *name, *object; /* filters, or NULL */
    tr_node handle;         /* if the object was given as one */
    Tcl_Obj *with;          /* the filter for the other of two objects, or NULL */
    tr_node with_handle;
    size_t runs;
};

/* Takes it over. */
void tr_handlers_add(tr_script *script, tr_handler *handler);
void tr_handler_free(tr_handler *handler);

/* Appends those that could want an event about these objects, in the order written. They stay valid while the event's
 * `dispatching` count is above zero. */
void tr_handlers_find(const tr_script *script, tr_event_type type, const tr_nodes *objects, tr_handler_list *found);
