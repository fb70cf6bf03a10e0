/* Knowing an object, or a whole world, again in another run of the script. Handles will not do: they shift when a
 * camera is added, or when avatars are dressed to be drawn. Recordings keep what these give, so it must never change.
 */
#pragma once

#include "scene/world.h"

/* Steps from the top, with a slash between: a name, or a number that counts a nameless object among the nameless parts
 * of its parent, from 1. Cameras, lights, sounds and costumes are counted apart, below 0. The caller frees it. */
char *tr_route_to(const tr_world *world, tr_node node);

/* Takes any text. TR_WORLD if it leads nowhere. */
tr_node tr_follow_route(const tr_world *world, const char *route);

typedef struct {
    uint32_t objects; /* not counting cameras, lights and sounds */
    uint32_t story;   /* of those: their names, places, texts and whether they show */
    uint32_t looks;   /* colours, and the cameras, lights and sounds */
} tr_world_digest;

tr_world_digest tr_digest_world(const tr_world *world);
