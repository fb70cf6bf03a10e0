/* A visitor's drag, and their other uses of the pointer that are no click. */
#pragma once

#include "net/visitor/visitor.h"
#include "scene/draggable.h"

/* Ends any earlier drag. `drawable` is TR_WORLD for a press on nothing. */
void tr_visitor_grab(tr_visitor *visitor, tr_node drawable, tr_vec3 point);

/* Moves are coalesced, and the last is sent before the drop. */
void tr_visitor_drag(tr_visitor *visitor, tr_drag_points points);
void tr_visitor_drop(tr_visitor *visitor);

/* `drawable` may be TR_WORLD. `x` and `y` are in the screen's units. */
void tr_visitor_move_pointer(tr_visitor *visitor, tr_node drawable, tr_vec3 point, double x, double y);
void tr_visitor_turn_wheel(tr_visitor *visitor, double amount);

/* Of an object in a replica. */
typedef struct {
    tr_vec3 at, forward, up;
} tr_held_pose;

/* The latest drag. Zeroed is none. */
typedef struct {
    uint64_t number;
    bool is_pressed;  /* neither they nor the host have ended it */
    bool was_granted; /* the host has said that they hold it */
    bool is_over;     /* by the host's word */

    /* The rest is for net/visitor/. */
    tr_vec3 grabbed, from;
    tr_drag_points points;
    bool has_moved, is_unsent;
    double now, sent_at, ended_at;
    tr_node object;      /* that is shown ahead of the replica; or TR_WORLD */
    tr_drag_plane plane; /* on which its moves are predicted; with TR_NO_PLANE, `latest` is shown */
    bool has_latest, is_shown;
    tr_held_pose latest, smoothed; /* from the host */
    struct {
        tr_pose pose, shown;
        tr_angles angles;
        bool keeps_angles, is_kept;
    } replicated; /* what the replica gave the object, which it gets back before the replica goes on */
} tr_visitor_drag_state;

const tr_visitor_drag_state *tr_visitor_latest_drag(const tr_visitor *visitor);

/* For net/visitor/. */
void tr_visitor_hear_held(tr_visitor *visitor, const tr_held_message *message);
void tr_visitor_forget_drag(tr_visitor *visitor);

/* Call these before and after the replica advances; the second even with no replica. */
void tr_visitor_undo_drag_prediction(tr_visitor *visitor);
void tr_visitor_advance_drag(tr_visitor *visitor, double now);
