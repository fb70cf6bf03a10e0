/* Objects that delete themselves at a set time on the world's clock. */
#pragma once

#include "scene/world.h"

/* INFINITY for never. */
double tr_node_end_time(const tr_world *world, tr_node node);
void tr_node_set_end_time(tr_world *world, tr_node node, double time);

void tr_world_delete_ended(tr_world *world);

/* Whether anything but a sound has an end to come. */
bool tr_world_awaits_an_end(const tr_world *world);
