/* Handlers, filed so that an event finds its own without looking at all the others. */
#pragma once

#include "script/variables/closure.h"

struct tr_handler {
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
    tr_drag_plane plane;
    size_t runs;
};

/* The script then owns the handler. */
void tr_handlers_add(tr_script *script, tr_handler *handler);
void tr_handler_free(tr_handler *handler);

typedef struct {
    tr_event_handlers *handlers;
    const tr_world *world;
    const tr_nodes *objects;
    uint64_t name, tags;        /* hashes: of the event's name or key, or 0; and of the objects' tags */
    uint64_t order, last_order; /* of the handler last given, and of the newest when the search began */
    tr_handler_list found;
    size_t next;
} tr_handler_search;

/* Goes through the handlers that could want an event about these objects, in the order written. No handler is freed
 * until the search is ended. */
tr_handler_search tr_handlers_search(tr_script *script, const tr_event *event, const tr_nodes *objects);
tr_handler *tr_handlers_next(tr_handler_search *search);
void tr_handlers_end_search(tr_handler_search *search);
