/* Drags: who holds which object, and what follows from their moves. */
#pragma once

#include "stage/stage.h"

/* A drag in progress. */
typedef struct tr_hold {
    tr_user_id user;
    tr_node object;        /* that nobody else may take meanwhile; TR_WORLD if the handlers want only places */
    tr_drag_plane plane;   /* on which the object follows the pointer; TR_NO_PLANE leaves it to the handlers */
    tr_node body;          /* that is pulled in the object's stead; or TR_WORLD */
    tr_vec3 grabbed, from; /* the point, and the object's position as its user saw it then */
    tr_drag_points points;
    tr_vec3 put, kept; /* the object's position after the last move, and before the world moved in this frame */
    bool has_moved;
    tr_drag_listeners listeners;
} tr_hold;

/* Input, queued as that of users.h is. A user has one drag at a time, and its end is never dropped. `drawable` is
 * TR_WORLD for a press on nothing. `from` is tr_dragged_position, as the user saw it, of the draggable around that. */
void tr_stage_grab(tr_stage *stage, tr_user *user, tr_node drawable, tr_vec3 point, tr_vec3 from);
void tr_stage_drag(tr_stage *stage, tr_user *user, tr_drag_points points);
void tr_stage_drop(tr_stage *stage, tr_user *user);

/* Queues a drop for everyone who is dragging. True if a frame that is still to come will end a drag. */
bool tr_stage_drop_all(tr_stage *stage);

/* `drawable` may be TR_WORLD. `x` and `y` are in the screen's units. */
void tr_stage_mouse_move(tr_stage *stage, tr_user *user, tr_node drawable, tr_vec3 point, double x, double y);
void tr_stage_wheel(tr_stage *stage, tr_user *user, double amount);

/* Borrowed until the next frame. NULL if they hold nothing, which is so until their grab has been delivered. */
const tr_hold *tr_stage_hold_of(const tr_stage *stage, tr_user_id user);

/* Whether the object is just where the pointer put it, so that its user can predict its moves. */
bool tr_hold_follows_pointer(const tr_stage *stage, const tr_hold *hold);

/* The rest is for stage/. This one takes a TR_DRAG or TR_DROP from the input queue. */
void tr_holds_deliver(tr_stage *stage, const tr_event *event);

/* Ends the drags whose objects have gone or are hidden. */
void tr_holds_end_lost(tr_stage *stage);
void tr_holds_end_all(tr_stage *stage);

/* Call these before and after the world's own motions, which are not to take a draggable from under the pointer. */
void tr_holds_begin_motion(tr_stage *stage);
void tr_holds_end_motion(tr_stage *stage);

void tr_holds_free(tr_stage *stage);
