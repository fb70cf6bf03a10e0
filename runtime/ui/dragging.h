/* Takes hold of an object and moves it over the screen, for a pointer or for the keyboard. */
#pragma once

#include "ui/console.h"
#include "ui/pointer.h"

/* Zeroed is none. */
typedef struct {
    uint64_t number; /* of the visitor's drag */
    tr_node drawable;
    tr_vec3 point, normal; /* of the view plane */
    double depth;          /* of that point, from the eye */
    double x, y;           /* the pixel that it was grabbed at */
    double dx, dy;         /* and how far it has been moved from there */
    bool is_on_screen, stays_in_window, has_moved;
} tr_grab;

/* Whether it, or anything that it is a part of, is -draggable or is the -object of a `drag` or `drop` handler. */
bool tr_is_grabbable(const tr_visitor *visitor, tr_node node);

/* For the keyboard: grabs the object's middle. False if it is not grabbable, or is behind the eye. */
bool tr_console_grab_object(tr_console *console, tr_node node);

/* By that many pixels right and down. */
void tr_console_nudge_object(tr_console *console, double dx, double dy);

/* `puts_back` first takes the drag back to where it began. */
void tr_console_drop_object(tr_console *console, bool puts_back);

/* TR_WORLD once the drag is over, whoever ended it. */
tr_node tr_console_grabbed_object(const tr_console *console);

/* Begins a drag if a press by the console's pointer is one. `hit` is what it is on. False if it is not. */
bool tr_console_grab_at_pointer(tr_console *console, tr_hit hit, double slop);

/* Whether a press there would begin a drag. */
bool tr_console_would_grab(const tr_console *console, tr_node drawable);

/* To that many pixels from where it began. */
void tr_console_drag_by(tr_console *console, double dx, double dy);

/* A walker carries what they hold as they walk and turn. */
void tr_console_carry_object(tr_console *console);

/* Where the line of sight meets the level plane through `grabbed`. It stays near, though the plane reaches the horizon.
 * `on_view_plane` is where that line meets the view plane. */
tr_vec3 tr_point_on_level_plane(const tr_view *view, tr_vec3 grabbed, tr_vec3 on_view_plane);

/* For a pointer that is on nothing: where that pixel is on the view plane through the world's origin. */
tr_vec3 tr_point_in_space(const tr_hud *hud, const tr_view *view, double x, double y);
