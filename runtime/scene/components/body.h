/* A group with a -look is a body: it takes up a person's room, and is not itself drawn. Whoever draws the world gives
 * it render-only children. */
#pragma once

#include "base/volume.h"
#include "scene/world.h"

/* -look counts from 1; 0 is an object that is no body. */
enum { TR_LOOK_COUNT = 12 };

#define TR_BODY_BOX ((tr_box){{-0.3, 0, -0.3}, {0.3, 1.75, 0.3}})

typedef struct {
    double look;
} tr_body_settings;

int tr_node_body_look(const tr_world *world, tr_node node);
void tr_node_set_body_look(tr_world *world, tr_node group, int look);

/* Borrowed, in no particular order. */
const tr_nodes *tr_world_bodies(const tr_world *world);

/* A render-only object is never cloned, measured, hit or picked, so a script runs the same with or without it.
 * Mark each of its objects. */
void tr_node_make_render_only(tr_world *world, tr_node node);
bool tr_node_is_render_only(const tr_world *world, tr_node node);

/* Keeps it and its parts out of the picture, unknown to scripts and the journal. */
void tr_node_hide_locally(tr_world *world, tr_node node, bool hidden);
