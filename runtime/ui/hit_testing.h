/* Which objects the script hears the mouse on, and which sign or label on the screen is under the pointer. */
#pragma once

#include "collision/picking.h"
#include "net/visitor/visitor.h"
#include "render/overlay/panel.h"

enum { TR_HEARS_DOWN = 1 << 0, TR_HEARS_UP = 1 << 1, TR_HEARS_HOVER = 1 << 2, TR_HEARS_DRAG = 1 << 3 };

/* Whether a handler of one of those events would run for the object. */
bool tr_script_hears(const tr_visitor *visitor, unsigned events, tr_node node);

/* Whether such a handler's `-object` matches it. */
bool tr_script_names(const tr_visitor *visitor, unsigned events, tr_node node);

/* Whether one with no `-object` would run for it, and is not for places alone. */
bool tr_script_hears_any(const tr_visitor *visitor, unsigned events, tr_node node);

/* Whether there is one with no `-object` that wants only places. */
bool tr_script_hears_places(const tr_visitor *visitor, unsigned events);

/* The topmost screen sign or labelled object at that pixel on which the script hears one of the events; a build's label
 * always counts, and for a drag so does what is draggable. A sign's point is in the screen's units, and a label's is
 * the middle of its object. */
tr_hit tr_pick_on_screen(const tr_panel *panel, const tr_visitor *visitor, unsigned events, double x, double y);
