/* A page's canvas, and the renderer that draws on it. It follows the canvas's size on the page, which the page's style
 * must set, and outlives a lost WebGL context. Each frame: tr_display_begin, tr_display_draw, tr_display_present. */
#pragma once

#include "render/renderer.h"

typedef struct tr_display tr_display;

/* On the canvas that a CSS selector finds. `quality` is "low" or "high"; anything else starts high, and drops to low
 * and then to fewer pixels while frames are slow. NULL, with an error, where there is no WebGL 2. */
tr_display *tr_display_open(const char *selector, const char *quality, tr_error *err);

/* Call on every animation frame, drawn or not: it follows the canvas, and makes scenery for a few milliseconds. True if
 * the picture must be drawn again even though the world and the view have not changed. */
bool tr_display_begin(tr_display *display);

/* In CSS pixels, as pointer events are. Never less than 1 by 1. */
tr_extent tr_display_size(const tr_display *display);

/* Of the last drawing. */
const tr_render_counts *tr_display_counts(const tr_display *display);

/* Off screen, without waiting for scenery. `preview` may be NULL. While the context is lost, it draws nothing and gives
 * true. */
bool tr_display_draw(tr_display *display, const tr_world *world, const tr_view *view, const tr_world *preview,
                     tr_error *err);

/* An empty panel. Lay it out at tr_display_size. */
tr_panel tr_display_panel(tr_display *display);

/* Shows the last drawing, under a panel unless that is NULL. */
void tr_display_present(tr_display *display, const tr_panel *panel);
