/* Routes, which identify an object in another run of the script, and checksums, which compare two runs' worlds. Handles
 * cannot serve: they shift when a camera is added, or when avatars are dressed to be drawn. Recordings store both
 * routes and checksums, so how they are worked out must never change. */
#pragma once

#include "scene/world.h"

/* Steps from the top, with a slash between: a name, or a number that counts a nameless object among the nameless
 * children of its parent, from 1. Cameras, lights, sounds and render-only objects are counted apart, below 0. The
 * caller frees it.
 */
char *tr_route_to(const tr_world *world, tr_node node);

/* Takes any text. TR_WORLD if it leads nowhere. */
tr_node tr_follow_route(const tr_world *world, const char *route);

typedef struct {
    uint32_t objects; /* not counting cameras, lights and sounds */
    uint32_t story;   /* FNV-1a of those objects: their names, places, texts and whether they show */
    uint32_t looks;   /* FNV-1a of colours, and of the cameras, lights and sounds */
} tr_checksum;

tr_checksum tr_world_checksum(const tr_world *world);
