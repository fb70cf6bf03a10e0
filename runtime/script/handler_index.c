#include "script/handler_index.h"

#include "scene/name.h"
#include "script/handler.h"

#include <string.h>

void tr_handler_free(tr_handler *handler)
{
    tr_closure_free(&handler->closure);
    tr_drop(handler->name);
    tr_drop(handler->object);
    tr_drop(handler->with);
    free(handler);
}

static uint64_t hash_of_name(const char *name)
{
    return tr_hash_bytes(name, strlen(name));
}

/* Handlers for objects that are gone would otherwise pile up in a script that gives each new object its own. */
static void sweep(tr_script *script, tr_event_handlers *handlers)
{
    if (handlers->all.count < handlers->sweep_at || handlers->dispatching)
        return;
    size_t kept = 0;
    TR_EACH (each, handlers->all) {
        tr_handler *handler = *each;
        if (handler->handle && !handler->runs && !tr_node_exists(script->stage->world, handler->handle)) {
            tr_table_remove(&handlers->by_object, &handler->link);
            tr_handler_free(handler);
        } else {
            handlers->all.items[kept++] = handler;
        }
    }
    handlers->all.count = kept;
    handlers->sweep_at = kept * 2 + 16;
}

void tr_handlers_add(tr_script *script, tr_handler *handler)
{
    tr_event_handlers *handlers = &script->handlers[handler->type];
    const char *path = handler->object ? tr_text_of(script, handler->object).bytes : "@";
    const char *slash = strrchr(path, '/');
    if (handler->handle)
        tr_table_add(&handlers->by_object, &handler->link, tr_hash_number(handler->handle));
    else if (*path != '@')
        tr_table_add(&handlers->by_object, &handler->link, hash_of_name(slash ? slash + 1 : path));
    else
        TR_PUSH(handlers->general, handler);
    handler->order = ++handlers->last_order;
    TR_PUSH(handlers->all, handler);
    sweep(script, handlers);
}

static void add_filed(const tr_table *table, uint64_t hash, tr_handler_list *found)
{
    for (tr_handler *handler = tr_table_find(table, hash); handler; handler = tr_table_find_next(&handler->link))
        TR_PUSH(*found, handler);
}

static int compare_order(const void *a, const void *b)
{
    const tr_handler *x = *(tr_handler *const *)a, *y = *(tr_handler *const *)b;
    return (x->order > y->order) - (x->order < y->order);
}

/* A part may have the same name as its whole, and so find the same handlers. */
static void put_in_order(tr_handler_list *list)
{
    qsort(list->items, list->count, sizeof(tr_handler *), compare_order);
    size_t kept = 0;
    TR_EACH (each, *list)
        if (!kept || list->items[kept - 1] != *each)
            list->items[kept++] = *each;
    list->count = kept;
}

void tr_handlers_find(const tr_script *script, tr_event_type type, const tr_nodes *objects, tr_handler_list *found)
{
    const tr_event_handlers *handlers = &script->handlers[type];
    TR_EACH (handler, handlers->general)
        TR_PUSH(*found, *handler);
    TR_EACH (object, *objects) {
        const char *name = tr_node_name(script->stage->world, *object);
        add_filed(&handlers->by_object, tr_hash_number(*object), found);
        if (name)
            add_filed(&handlers->by_object, hash_of_name(name), found);
    }
    if (found->count > handlers->general.count)
        put_in_order(found);
}

void tr_handlers_free(tr_script *script)
{
    for (tr_event_handlers *handlers = script->handlers; handlers < script->handlers + TR_EVENT_COUNT; handlers++) {
        TR_EACH (handler, handlers->all)
            tr_handler_free(*handler);
        free(handlers->all.items);
        free(handlers->general.items);
        tr_table_free(&handlers->by_object);
    }
}
