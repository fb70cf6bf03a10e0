/* Writes the running handler's hash and place into the heartbeat that the supervisor reads. */
#include "script/supervision.h"

#include "script/source.h"

#include <stdio.h>

/* A script can spawn any number of texts that it has put together. */
enum { MOST_PLACES = 1 << 16, HASHED_BYTES = 256 };

/* Finding a handler's line means searching the script's text, so it is done once for each. */
typedef struct tr_handler_place {
    tr_link link;
    char *text; /* file:line; NULL if the handler is not written in any file */
} handler_place;

/* NULL for the top level, and for a list that has never been text: spelling one out may be what crashes. */
static const Tcl_Obj *text_of(tr_origin origin)
{
    const Tcl_Obj *declaration = origin.declaration;
    const Tcl_Obj *text = declaration && declaration->bytes && declaration->length ? declaration : origin.body;
    return text && text->bytes ? text : NULL;
}

/* Of its two ends and its length, so that a long handler costs no more than a short one. */
static uint64_t hash_of(const Tcl_Obj *text)
{
    if (!text)
        return 0;
    size_t length = (size_t)text->length, part = length < HASHED_BYTES / 2 ? length : HASHED_BYTES / 2;
    return (tr_hash_bytes(text->bytes, part) ^
            tr_hash_number(tr_hash_bytes(text->bytes + length - part, part) + length)) |
           1;
}

static void forget_places(tr_supervision *supervision)
{
    TR_EACH (place, supervision->places) {
        free((*place)->text);
        free(*place);
    }
    supervision->places.count = 0;
    tr_table_free(&supervision->by_hash);
    supervision->by_hash = (tr_table){0};
}

static const char *place_of(tr_script *script, const Tcl_Obj *text, uint64_t hash)
{
    tr_supervision *supervision = &script->supervision;
    handler_place *place = tr_table_find(&supervision->by_hash, hash);
    if (place)
        return place->text;
    if (supervision->places.count == MOST_PLACES)
        forget_places(supervision);
    const char *at;
    const tr_source *source = tr_source_find(script, text->bytes, &at);
    place = TR_NEW(handler_place);
    place->text = source ? tr_format("%s:%zu", source->path, tr_source_line(source, at)) : NULL;
    tr_table_add(&supervision->by_hash, &place->link, hash);
    TR_PUSH(supervision->places, place);
    return place->text;
}

static void note_place(tr_script *script, const char *place)
{
    tr_heartbeat *heartbeat = script->supervision.heartbeat;
    place = place ? place : script->sources.items[0]->path;
    size_t size = strnlen(place, sizeof heartbeat->place - 1);
    memcpy(heartbeat->place, place, size);
    heartbeat->place[size] = '\0';
}

void tr_note_running(tr_script *script, tr_origin origin, double allowance)
{
    tr_heartbeat *heartbeat = script->supervision.heartbeat;
    if (!heartbeat)
        return;
    atomic_store_explicit(&heartbeat->allowance, (float)allowance, memory_order_relaxed);
    heartbeat->handler = 0;
    /* Tcl's own events are looked at in every frame, which would hide the handler that ran last. */
    if (allowance == 0 || origin.body == script->words[TR_WORD_CALLBACK])
        return;
    const Tcl_Obj *text = text_of(origin);
    heartbeat->handler = hash_of(text);
    note_place(script, text ? place_of(script, text, heartbeat->handler) : NULL);
}

uint64_t tr_running_handler(const tr_script *script)
{
    return script->supervision.heartbeat ? script->supervision.heartbeat->handler : 0;
}

void tr_blame_handler(tr_script *script, uint64_t handler)
{
    tr_supervision *supervision = &script->supervision;
    if (!supervision->heartbeat)
        return;
    supervision->heartbeat->handler = handler;
    const handler_place *place = handler ? tr_table_find(&supervision->by_hash, handler) : NULL;
    if (place)
        note_place(script, place->text);
}

bool tr_is_disabled(const tr_script *script, tr_origin origin)
{
    const tr_heartbeat *heartbeat = script->supervision.heartbeat;
    uint64_t hash = heartbeat && heartbeat->disabled_count ? hash_of(text_of(origin)) : 0;
    for (unsigned i = 0; hash && i < heartbeat->disabled_count; i++)
        if (heartbeat->disabled[i] == hash)
            return true;
    return false;
}

void tr_supervision_free(tr_script *script)
{
    forget_places(&script->supervision);
    free(script->supervision.places.items);
}
