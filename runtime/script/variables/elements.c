/* Hooks Tcl's hash tables, to learn which elements of a dict or array were looked up. */
#include "script/variables/elements.h"

#include <tclInt.h>

#if TCL_MAJOR_VERSION != 8
#error "Tcl 9 looks elements up without a table's findProc"
#endif

typedef struct tr_table_hooks {
    Tcl_HashKeyType type; /* first, so that the table's `typePtr` leads here */
    Tcl_HashTable *table; /* NULL once its own functions are back */
    Tcl_HashTable original;
    size_t count;
    TR_ARRAY(tr_element_observer *) observers;
} table_hooks;

Tcl_HashTable *tr_elements_of_dict(const tr_script *script, Tcl_Obj *value)
{
    Tcl_DictSearch search;
    int is_empty;
    if (value->typePtr != script->dict_type ||
        Tcl_DictObjFirst(NULL, value, &search, NULL, NULL, &is_empty) != TCL_OK || is_empty)
        return NULL;
    Tcl_HashTable *table = (Tcl_HashTable *)search.dictionaryPtr; /* Tcl's Dict begins with it */
    Tcl_DictObjDone(&search);
    return table;
}

bool tr_is_traced_behind_another(const tr_script *script, Tcl_Obj *name, Tcl_VarTraceProc *own, const void *context)
{
    Var *holder, *variable = TclObjLookupVar(script->interp, name, NULL, TCL_GLOBAL_ONLY, "read", 0, 0, &holder);
    Tcl_HashEntry *traces = variable ? Tcl_FindHashEntry(&((Interp *)script->interp)->varTraces, variable) : NULL;
    for (VarTrace *trace = traces ? Tcl_GetHashValue(traces) : NULL; trace && trace->clientData != context;
         trace = trace->nextPtr)
        if (trace->traceProc != own && (trace->flags & TCL_TRACE_WRITES))
            return true;
    return false;
}

Tcl_HashTable *tr_elements_of_array(const tr_script *script, Tcl_Obj *name)
{
    Var *holder, *variable = TclObjLookupVar(script->interp, name, NULL, TCL_GLOBAL_ONLY, "read", 0, 0, &holder);
    return variable && TclIsVarArray(variable) && !TclIsVarUndefined(variable) ? &variable->value.tablePtr->table
                                                                               : NULL;
}

static VarInHash *variable_of(Tcl_HashEntry *element)
{
    return (VarInHash *)((char *)element - offsetof(VarInHash, entry));
}

Tcl_Obj *tr_element_value(Tcl_HashEntry *element, bool is_in_array)
{
    return is_in_array ? variable_of(element)->var.value.objPtr : Tcl_GetHashValue(element);
}

bool tr_element_is_linked(Tcl_HashEntry *element)
{
    return variable_of(element)->refCount > 1;
}

static table_hooks *hooks_of(const Tcl_HashTable *table)
{
    return (table_hooks *)table->typePtr;
}

static void tell_observers(const table_hooks *hooks, tr_element_event event, Tcl_HashEntry *element)
{
    TR_EACH (observer, hooks->observers)
        (*observer)->hear(*observer, event, element);
}

static Tcl_HashEntry *find_element(Tcl_HashTable *table, const char *key)
{
    Tcl_HashEntry *element = hooks_of(table)->original.findProc(table, key);
    if (element)
        tell_observers(hooks_of(table), TR_ELEMENT_LOOKED_UP, element);
    return element;
}

/* Without `is_new`, it only finds. */
static Tcl_HashEntry *find_or_add_element(Tcl_HashTable *table, const char *key, int *is_new)
{
    table_hooks *hooks = hooks_of(table);
    Tcl_HashEntry *element = hooks->original.createProc(table, key, is_new);
    bool is_added = is_new && *is_new;
    hooks->count += is_added;
    if (element)
        tell_observers(hooks, is_added ? TR_ELEMENT_ADDED : TR_ELEMENT_LOOKED_UP, element);
    return element;
}

static void unhook(table_hooks *hooks)
{
    if (!hooks->table)
        return;
    hooks->table->typePtr = hooks->original.typePtr;
    hooks->table->findProc = hooks->original.findProc;
    hooks->table->createProc = hooks->original.createProc;
    hooks->table = NULL;
}

/* Also for each element of a table that is being freed. */
static void free_element(Tcl_HashEntry *element)
{
    table_hooks *hooks = hooks_of(element->tablePtr);
    tell_observers(hooks, TR_ELEMENT_REMOVED, element);
    if (!--hooks->count)
        unhook(hooks);
    hooks->original.typePtr->freeEntryProc(element);
}

void tr_elements_observe(Tcl_HashTable *table, tr_element_observer *observer)
{
    if (table->findProc != find_element) {
        TR_REQUIRE(table->numEntries > 0 && table->typePtr && table->typePtr->freeEntryProc);
        table_hooks *hooks = TR_NEW(table_hooks);
        *hooks = (table_hooks){*table->typePtr, table, *table, (size_t)table->numEntries};
        hooks->type.freeEntryProc = free_element;
        table->typePtr = &hooks->type;
        table->findProc = find_element;
        table->createProc = find_or_add_element;
    }
    observer->hooks = hooks_of(table);
    TR_PUSH(observer->hooks->observers, observer);
}

void tr_elements_stop_observing(tr_element_observer *observer)
{
    table_hooks *hooks = observer->hooks;
    size_t place = 0;
    while (hooks->observers.items[place] != observer)
        place++;
    hooks->observers.items[place] = hooks->observers.items[--hooks->observers.count];
    if (hooks->observers.count)
        return;
    unhook(hooks);
    free(hooks->observers.items);
    free(hooks);
}

Tcl_HashTable *tr_elements_observed(const tr_element_observer *observer)
{
    return observer->hooks->table;
}
