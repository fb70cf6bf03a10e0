/* Choosing an object with the mouse, to see its properties and to drag it. It changes the world only by giving the
 * script commands. */
#pragma once

#include "ui/authoring/messages.h"
#include "ui/pointer.h"
#include "ui/viewpoint.h"

/* Set `visitor`, `viewpoint` and `messages`; the rest starts zeroed. */
typedef struct {
    tr_visitor *visitor;
    tr_viewpoint *viewpoint;
    tr_messages *messages; /* NULL where the script runs elsewhere, and then nothing can be moved */

    tr_node chosen; /* may since have been deleted */
    tr_pointer pointer;
    bool holds, lifts; /* the button went down on the chosen object; Shift is making the drag go up and down */
    tr_vec3 grip;      /* the point of it that is held, in the world */
    tr_vec3 offset;    /* from there to its origin */
} tr_inspector;

/* A button or a drag. */
void tr_inspector_take(tr_inspector *inspector, const tr_hud *hud, const tr_input *input);

void tr_inspector_let_go(tr_inspector *inspector);

/* The command that puts the chosen object where it is, which the caller frees; or NULL. */
char *tr_inspector_command(const tr_inspector *inspector);

typedef struct {
    double ax, ay, bx, by;
} tr_outline_edge;

typedef struct {
    tr_outline_edge items[12];
    size_t count;
} tr_box_outline;

/* The edges of the chosen object's box, in the window. */
tr_box_outline tr_inspector_outline(const tr_inspector *inspector, const tr_hud *hud, const tr_view *view);

void tr_inspector_draw_outline(const tr_inspector *inspector, tr_hud *hud, const tr_view *view);

/* At the top right, and no lower than `foot`. */
void tr_inspector_draw_card(const tr_inspector *inspector, tr_hud *hud, double foot);
