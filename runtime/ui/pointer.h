/* The mouse in the world: tells a click from a drag that looks around, and tells the world what it does to objects. */
#pragma once

#include "collision/picking.h"
#include "net/visitor/visitor.h"
#include "ui/hit_testing.h"
#include "ui/hud.h"
#include "ui/input.h"

/* Zeroed is outside the window. */
typedef struct {
    double x, y;
    bool is_inside;
    int button; /* that is held, or 0 */
    double pressed_at, pressed_x, pressed_y, travel;
    bool is_dragging, is_announced;
    bool is_handled; /* a `mousedown` handler would run for what it was pressed on */
    tr_hit pressed_on;
    tr_node hovered;
    tr_vec3 hovered_point;
    bool has_grabbed; /* the press began a drag for the script */
    bool is_trigger;  /* the script hears of the press even if it is on nothing */
    tr_cursor cursor; /* for what it hovers over */

    /* What the script has yet to hear of, and when it may. */
    bool has_moved;
    double notches, report_due;
} tr_pointer;

/* What is seen under it in the world, or on the screen if the script hears one of `events` there (TR_HEARS_DOWN and so
 * on). The visitor's own avatar never is. */
tr_hit tr_pointer_pick(const tr_pointer *pointer, const tr_hud *hud, const tr_visitor *visitor, const tr_view *view,
                       unsigned events);

/* Through whatever is on the screen. */
tr_hit tr_pointer_pick_in_world(const tr_pointer *pointer, const tr_hud *hud, const tr_visitor *visitor,
                                const tr_view *view);

/* What is under it in the world, clear pixels included, so that no build is too clear to be taken in hand. */
tr_hit tr_pointer_pick_to_build(const tr_pointer *pointer, const tr_hud *hud, const tr_visitor *visitor,
                                const tr_view *view);

/* The world hears of a press only when it is announced, so that one that turns into a drag can go unheard. */
void tr_pointer_press(tr_pointer *pointer, int button, tr_hit hit, double now);
void tr_pointer_announce(tr_pointer *pointer, tr_visitor *visitor);

/* Whether it is scenery, or so large that people must drag on it to look around. */
bool tr_is_backdrop(const tr_world *world, const tr_view *view, tr_node drawable);

/* Whether the press is the script's from its start: a `mousedown` handler names the object, which is no backdrop. */
bool tr_pointer_is_captured(const tr_pointer *pointer, const tr_visitor *visitor, const tr_view *view);

/* Whether it has been held still for long enough to be meant as a press. */
bool tr_pointer_is_resting(const tr_pointer *pointer, double now);

/* By that many pixels, while a drag would look around. */
void tr_pointer_travel(tr_pointer *pointer, double pixels);

/* Unless it was a drag, the world hears `down` if it has not yet, and then `up` on what is hit now. */
void tr_pointer_release(tr_pointer *pointer, tr_visitor *visitor, tr_hit hit);

/* The world hears `leave` and `enter` if this is another drawable than at the previous call. */
void tr_pointer_hover(tr_pointer *pointer, tr_visitor *visitor, tr_hit hit);
