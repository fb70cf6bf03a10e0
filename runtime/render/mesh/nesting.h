/* Puts translucent shapes that lie inside others before those. */
#pragma once

#include "render/mesh/draw_list.h"

/* Takes a list whose translucent items come last, sorted by distance. What is inside a shape moves to just before it,
 * and takes its distance. */
void tr_order_nested_items(tr_draw_list *list);
