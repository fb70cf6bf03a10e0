/* From a room file to objects. */
#pragma once

#include "asset/room_file.h"
#include "scene/property.h"

enum { TR_MAX_PLAN_OBJECTS = 200000 };

typedef struct {
    /* Leaves a borrowed image, or NULL to do without it. False ends the reading. */
    bool (*load)(void *context, const char *name, tr_image **image, tr_error *err);
    void *context;
} tr_texture_source;

/* A new top-level group, whose part `eye` is the first view. On failure it is TR_WORLD, and nothing is left. */
tr_node tr_node_from_room_file(tr_world *world, const char *name, const void *bytes, size_t size,
                               tr_texture_source textures, tr_error *err);

/* Errors start with `name:line:`. A record that is like none that Troupe knows is only a warning, on standard error. */
bool tr_check_room_file(const char *name, const tr_entry *file, tr_error *err);
