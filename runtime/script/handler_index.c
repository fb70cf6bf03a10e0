/* An inverted index. Each part of a handler's filters (a name, a key, a handle, a tag, a step of a path) is a term that
 * an event must have to pass them. The handler is listed under just one of its terms, the one with the shortest list,
 * and an event looks up all of its own. Terms are hashes: a collision only offers an event to one more handler. */
#include "script/handler_index.h"

#include "scene/components/name.h"
#include "scene/components/tag.h"
#include "script/handler.h"

#include <string.h>

typedef struct {
    tr_link link;
    tr_handler_list handlers;
} posting_list;

typedef TR_ARRAY(uint64_t) term_list;

/* Has an empty list once any handler names a path, so that events must then bring their objects' ancestors. */
static const uint64_t ANY_PATH = 1;

void tr_handler_free(tr_handler *handler)
{
    tr_closure_free(&handler->closure);
    tr_drop(handler->name);
    tr_drop(handler->object);
    tr_drop(handler->with);
    free(handler);
}

/* `kind` keeps a tag apart from a name that is spelt the same. */
static uint64_t term_of(char kind, const char *text, size_t size)
{
    return tr_hash_bytes(text, size) + (uint64_t)kind;
}

static uint64_t term_of_word(tr_script *script, Tcl_Obj *word)
{
    size_t scratch_count = script->scratch.count;
    const char *text = tr_text_of(script, word).bytes;
    uint64_t term = term_of('-', text, strlen(text));
    tr_scratch_release(script, scratch_count);
    return term;
}

static uint64_t term_of_key(tr_key key)
{
    return key == TR_NO_KEY ? 0 : tr_hash_number((uint64_t)key + 1);
}

static posting_list *list_for(tr_event_handlers *handlers, uint64_t term)
{
    posting_list *list = tr_table_find(&handlers->by_object, term);
    if (!list) {
        list = TR_NEW(posting_list);
        tr_table_add(&handlers->by_object, &list->link, term);
    }
    return list;
}

static size_t count_under(const tr_event_handlers *handlers, uint64_t term)
{
    const posting_list *list = tr_table_find(&handlers->by_object, term);
    return list ? list->handlers.count : 0;
}

static void free_lists(tr_event_handlers *handlers)
{
    tr_table *table = &handlers->by_object;
    for (size_t i = 0; i < table->bucket_count; i++)
        for (tr_link *link = table->buckets[i], *next; link; link = next) {
            next = link->next;
            free(((posting_list *)link)->handlers.items);
            free(link);
        }
    tr_table_free(table);
}

static void add_filter_terms(tr_script *script, tr_event_handlers *handlers, Tcl_Obj *filter, term_list *terms)
{
    const char *path = tr_text_of(script, filter).bytes;
    if (*path == '@') {
        TR_PUSH(*terms, term_of('@', path + 1, strlen(path + 1)));
        return;
    }
    if (strchr(path, '/'))
        list_for(handlers, ANY_PATH);
    for (const char *step = path;; step++) {
        size_t size = strcspn(step, "/");
        bool is_handle = step == path && size && strspn(step, "0123456789") == size;
        TR_PUSH(*terms, is_handle ? tr_hash_number(strtoull(step, NULL, 10)) : term_of('/', step, size));
        step += size;
        if (!*step)
            return;
    }
}

static void file(tr_script *script, tr_event_handlers *handlers, tr_handler *handler)
{
    size_t scratch_count = script->scratch.count;
    term_list terms = {0};
    if (handler->object)
        add_filter_terms(script, handlers, handler->object, &terms);
    if (handler->with)
        add_filter_terms(script, handlers, handler->with, &terms);
    tr_scratch_release(script, scratch_count);
    /* A name is added to the object's terms, so that many objects may each have many names. */
    uint64_t name = handler->name ? term_of_word(script, handler->name) : term_of_key(handler->key), rarest = name;
    TR_EACH (term, terms)
        if (term == terms.items || count_under(handlers, *term + name) < count_under(handlers, rarest))
            rarest = *term + name;
    tr_handler_list *list = rarest ? &list_for(handlers, rarest)->handlers : &handlers->general;
    TR_PUSH(*list, handler);
    free(terms.items);
}

static bool is_gone(const tr_script *script, tr_node handle)
{
    return handle && !tr_node_exists(script->stage->world, handle);
}

/* Handlers for objects that are gone would otherwise pile up in a script that gives each new object its own. */
static void sweep(tr_script *script, tr_event_handlers *handlers)
{
    if (handlers->all.count < handlers->sweep_at || handlers->dispatching)
        return;
    free_lists(handlers);
    size_t kept = handlers->general.count = 0;
    TR_EACH (each, handlers->all) {
        tr_handler *handler = *each;
        if (!handler->runs && (is_gone(script, handler->handle) || is_gone(script, handler->with_handle))) {
            tr_handler_free(handler);
        } else {
            handlers->all.items[kept++] = handler;
            file(script, handlers, handler);
        }
    }
    handlers->all.count = kept;
    handlers->sweep_at = kept * 2 + 16;
}

void tr_handlers_add(tr_script *script, tr_handler *handler)
{
    tr_event_handlers *handlers = &script->handlers[handler->type];
    file(script, handlers, handler);
    handler->order = ++handlers->last_order;
    TR_PUSH(handlers->all, handler);
    sweep(script, handlers);
}

static int compare_order(const void *a, const void *b)
{
    const tr_handler *x = *(tr_handler *const *)a, *y = *(tr_handler *const *)b;
    return (x->order > y->order) - (x->order < y->order);
}

static void add_listed(tr_handler_search *search, uint64_t term)
{
    const posting_list *list = tr_table_find(&search->handlers->by_object, term);
    if (list)
        TR_EACH (handler, list->handlers)
            TR_PUSH(search->found, *handler);
}

static void look_up(tr_handler_search *search, uint64_t term)
{
    add_listed(search, term);
    if (search->name)
        add_listed(search, term + search->name);
}

static void look_up_handle_and_name(tr_handler_search *search, tr_node object)
{
    const char *name = tr_node_exists(search->world, object) ? tr_node_name(search->world, object) : NULL;
    look_up(search, tr_hash_number(object));
    if (name)
        look_up(search, term_of('/', name, strlen(name)));
}

static const char *tags_of(const tr_world *world, tr_node object)
{
    return tr_node_exists(world, object) ? tr_node_tags(world, object) : "";
}

static void look_up_objects(tr_handler_search *search)
{
    const tr_world *world = search->world;
    const tr_node *end = search->objects->items + search->objects->count;
    bool any_path = tr_table_find(&search->handlers->by_object, ANY_PATH);
    for (const tr_node *object = search->objects->items; object < end; object++) {
        look_up_handle_and_name(search, *object);
        size_t size;
        for (const char *tag = tags_of(world, *object); (size = strcspn(tag, " ")); tag += size + (tag[size] == ' '))
            look_up(search, term_of('@', tag, size));
        tr_node above = any_path && tr_node_exists(world, *object) ? tr_node_parent(world, *object) : TR_WORLD;
        /* An object's parent often comes next, and then brings the rest. */
        for (; above && !(object + 1 < end && object[1] == above); above = tr_node_parent(world, above))
            look_up_handle_and_name(search, above);
    }
}

static uint64_t digest_of_tags(const tr_handler_search *search)
{
    uint64_t digest = 0;
    TR_EACH (object, *search->objects) {
        const char *tags = tags_of(search->world, *object);
        digest = tr_hash_number(digest) + tr_hash_bytes(tags, strlen(tags));
    }
    return digest;
}

static void find(tr_handler_search *search)
{
    search->found.count = search->next = 0;
    search->tags = digest_of_tags(search);
    TR_EACH (handler, search->handlers->general)
        TR_PUSH(search->found, *handler);
    if (search->name)
        add_listed(search, search->name);
    if (search->handlers->by_object.count && search->objects->count)
        look_up_objects(search);
    if (search->found.count > search->handlers->general.count)
        qsort(search->found.items, search->found.count, sizeof(tr_handler *), compare_order);
}

tr_handler_search tr_handlers_search(tr_script *script, const tr_event *event, const tr_nodes *objects)
{
    tr_event_handlers *handlers = &script->handlers[event->type];
    tr_handler_search search = {handlers, script->stage->world, objects, .last_order = handlers->last_order};
    if (event->type == TR_KEY_DOWN || event->type == TR_KEY_UP)
        search.name = term_of_key(event->key);
    else if (event->message)
        search.name = term_of_word(script, event->message);
    else if (event->name)
        search.name = term_of('-', event->name, strlen(event->name));
    handlers->dispatching++;
    find(&search);
    return search;
}

tr_handler *tr_handlers_next(tr_handler_search *search)
{
    /* One handler may give an object the tag that a later one asks for. */
    if (search->next && search->tags != digest_of_tags(search))
        find(search);
    while (search->next < search->found.count) {
        tr_handler *handler = search->found.items[search->next++];
        /* A part may have the same name as its parent, and so find a handler twice. */
        if (handler->order > search->order && handler->order <= search->last_order) {
            search->order = handler->order;
            return handler;
        }
    }
    return NULL;
}

void tr_handlers_end_search(tr_handler_search *search)
{
    search->handlers->dispatching--;
    free(search->found.items);
}

void tr_handlers_free(tr_script *script)
{
    for (tr_event_handlers *handlers = script->handlers; handlers < script->handlers + TR_EVENT_COUNT; handlers++) {
        TR_EACH (handler, handlers->all)
            tr_handler_free(*handler);
        free(handlers->all.items);
        free(handlers->general.items);
        free_lists(handlers);
    }
}
