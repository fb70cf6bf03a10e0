/* Rounded rectangles and texts to lay over a drawing: the viewer's own controls, which are no part of any world. Places
 * are in pixels from the top left, and later marks cover earlier ones. */
#pragma once

#include "base/text.h"
#include "render/screen/layout.h"

typedef struct {
    double size; /* of an em */
    double wrap; /* the greatest width; 0 for none */
    tr_color color;
    bool bold, centred, monospaced;
} tr_pen;

typedef struct {
    tr_area area;
    double corner, turn; /* a rectangle's */
    tr_pen pen;          /* a rectangle has only its colour */
    size_t start, size;  /* of its text, among the panel's */
} tr_mark;

typedef struct {
    struct tr_text_cache *text_cache;
    const struct tr_hit_regions *regions; /* of the drawing that it lies over; or NULL */
    tr_screen_state *screen;              /* that drawing's layout, and the viewer for the next; or NULL */
    double width, height;
    TR_ARRAY(tr_mark) marks;
    tr_buffer texts;
} tr_panel;

void tr_panel_clear(tr_panel *panel, double width, double height);
void tr_panel_free(tr_panel *panel);

/* With corners of that radius, and turned clockwise about its middle by that many degrees. */
void tr_panel_rounded_rectangle(tr_panel *panel, tr_area area, double corner, double turn, tr_color color);

/* Texts are never markup. Writing and measuring return the text's box. */
tr_extent tr_panel_write(tr_panel *panel, double x, double y, const char *text, tr_pen pen);
tr_extent tr_panel_measure(const tr_panel *panel, const char *text, tr_pen pen);

/* From the top left of a printable text's box to the top of a caret before that byte. */
tr_extent tr_panel_locate(const tr_panel *panel, const char *text, tr_pen pen, size_t offset);

/* The layout of the drawing that it lies over. Before there is one, that of a picture which fills the panel. */
tr_screen_layout tr_panel_layout(const tr_panel *panel);

/* The byte of `text`, which a field on the screen shows, whose caret is nearest to `x`. */
size_t tr_panel_caret_at(const tr_panel *panel, tr_node field, const char *text, double x);

/* Differs between panels that look different, or whose viewers see different things. */
uint64_t tr_panel_digest(const tr_panel *panel);

/* For the renderer: fills the overlay afresh, in pixels right and up from the middle. `scale` is the picture's pixels
 * to one of the panel's. */
struct tr_overlay;
void tr_panel_batch(const tr_panel *panel, double scale, struct tr_overlay *overlay);
