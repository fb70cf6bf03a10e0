/* The look that the window's overlays share, and the few widgets that they are made of. Everything is laid out afresh
 * for each drawing, in ems that follow the window's size. */
#pragma once

#include "render/overlay/panel.h"
#include "scene/view.h"
#include "ui/line.h"

#define TR_INK ((tr_color){0.96, 0.97, 0.98, 1})
#define TR_QUIET_INK ((tr_color){0.72, 0.76, 0.82, 1})
#define TR_DARK_INK ((tr_color){0.08, 0.09, 0.12, 1})
#define TR_ACCENT ((tr_color){1, 0.8, 0.36, 1})
#define TR_GOOD ((tr_color){0.55, 0.9, 0.62, 1})
#define TR_BAD ((tr_color){1, 0.6, 0.55, 1})

enum { TR_MORE_CHOICES = -1 };

/* A click there does the action with that id, or gives that choice, or with neither chooses that item of a list. */
typedef struct {
    tr_area area;
    const char *action;
    int item;
    int choice; /* among a question's, from 1; or TR_MORE_CHOICES */
} tr_button;

typedef struct {
    tr_panel panel;
    double em, margin;
    TR_ARRAY(tr_button) buttons;
    double caret_x, caret_y; /* the foot of the last one drawn */
} tr_hud;

void tr_hud_begin(tr_hud *hud, double width, double height);
void tr_hud_free(tr_hud *hud);

/* The topmost, or NULL. */
const tr_button *tr_hud_button_at(const tr_hud *hud, double x, double y);

static inline tr_color tr_faded(tr_color color, double opacity)
{
    return (tr_color){color.r, color.g, color.b, color.a * opacity};
}

/* The same wherever that user is shown. */
tr_color tr_color_of_user(tr_user_id user);

/* A user's words, to stand among ours: they keep their own direction and cannot turn the rest round. The caller frees
 * it. */
char *tr_isolated(const char *text);

/* At most `size` bytes and an ellipsis, on one line. The caller frees it. */
char *tr_shortened(const char *text, size_t size);

/* The dark background that text is read against. */
void tr_hud_shade(tr_hud *hud, tr_area area, double opacity);
void tr_hud_dot(tr_hud *hud, double x, double y, double radius, tr_color color);

/* A card is as tall as what is put on it between opening and closing it. It takes the clicks that land on it. */
typedef struct {
    size_t mark, button;
    double x, y, width; /* of the room inside it; move `y` down past each thing */
} tr_card;

tr_card tr_hud_open_card(tr_hud *hud, double x, double y, double width);
tr_area tr_hud_close_card(tr_hud *hud, const tr_card *card);

/* Moves the card last closed, with all that is on it. */
void tr_hud_move_card(tr_hud *hud, const tr_card *card, double dx, double dy);

/* Takes away the card last closed, with all that is on it. */
void tr_hud_drop_card(tr_hud *hud, const tr_card *card);

/* The largest up to `size` at which the text, wrapped, fits the room. */
double tr_hud_size_to_fit(const tr_hud *hud, const char *text, double size, tr_extent room);

void tr_card_write(tr_hud *hud, tr_card *card, const char *text, tr_pen pen);

/* A box with the line in it, or with the placeholder while that is empty. */
void tr_card_line(tr_hud *hud, tr_card *card, const tr_line_editor *line, const char *placeholder);

/* `cap` is what is printed on the key, and `action` is the id of what a click on the hint does, or NULL. */
typedef struct {
    const char *cap, *meaning, *action;
} tr_hint;

/* In rows, or in even columns if more than one is asked for. They end with one that has no cap; those with no meaning
 * are left out. */
void tr_card_hints(tr_hud *hud, tr_card *card, const tr_hint *hints, int columns);
double tr_hints_width(const tr_hud *hud, const tr_hint *hints);

/* A short text on a background of its own, centred on `x` and kept inside the window. */
tr_area tr_hud_tag(tr_hud *hud, double x, double y, const char *text, tr_color ink, double opacity);
tr_extent tr_hud_tag_size(const tr_hud *hud, const char *text);

/* Where a point of the world is in the window. False if it is behind the eye. */
bool tr_hud_project(const tr_hud *hud, const tr_view *view, tr_vec3 point, double *x, double *y);

/* Through that pixel. */
tr_line_of_sight tr_hud_unproject(const tr_hud *hud, const tr_view *view, double x, double y);
