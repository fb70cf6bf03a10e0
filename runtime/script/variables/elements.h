/* The hash table in which Tcl keeps the elements of a dict or an array. Tcl has no call that says which element was
 * changed, but it changes none without looking it up, through functions that the table names and that can be replaced.
 * All that depends on Tcl's private structures is here. */
#pragma once

#include "script/state.h"

/* NULL unless the value is held as a dict at this moment, and is not empty. */
Tcl_HashTable *tr_elements_of_dict(const tr_script *script, Tcl_Obj *value);

/* Whether a write to that top-level variable calls some other procedure's trace before the one with this context. */
bool tr_is_traced_behind_another(const tr_script *script, Tcl_Obj *name, Tcl_VarTraceProc *own, const void *context);

/* NULL unless that top-level variable is an array. */
Tcl_HashTable *tr_elements_of_array(const tr_script *script, Tcl_Obj *name);

/* NULL for an array's element that has no value. */
Tcl_Obj *tr_element_value(Tcl_HashEntry *element, bool is_in_array);

/* Whether `upvar` reaches an array's element, which can then change without being looked up. */
bool tr_element_is_linked(Tcl_HashEntry *element);

typedef enum {
    TR_ELEMENT_ADDED, /* it has no value yet */
    TR_ELEMENT_LOOKED_UP,
    TR_ELEMENT_REMOVED,
} tr_element_event;

/* `hear` is called from inside Tcl, and must not call it. */
typedef struct tr_element_observer {
    void (*hear)(struct tr_element_observer *observer, tr_element_event event, Tcl_HashEntry *element);
    struct tr_table_hooks *hooks;
} tr_element_observer;

/* The table must not be empty, and the observer must stay where it is until it is stopped. */
void tr_elements_observe(Tcl_HashTable *table, tr_element_observer *observer);
void tr_elements_stop_observing(tr_element_observer *observer);

/* NULL once the table has been empty, since nothing tells when an empty one is freed. */
Tcl_HashTable *tr_elements_observed(const tr_element_observer *observer);
