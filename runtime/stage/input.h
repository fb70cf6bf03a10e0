/* What the parts of stage/ share: the queue of what users have done since the last frame. */
#pragma once

#include "stage/stage.h"

void tr_input_note_arrival(tr_stage *stage, tr_user *user);

/* Also lets go of their keys, and of what they hold. */
void tr_input_note_departure(tr_stage *stage, tr_user *user);

/* `user` may be NULL for both. Only the end of something is queued without room. */
bool tr_input_has_room(const tr_stage *stage, const tr_user *user);
void tr_input_queue(tr_stage *stage, tr_user *user, tr_event event);

/* The user's latest TR_DRAG move, TR_MOUSE_MOVE or TR_WHEEL, to be brought up to date. A new one is queued if they have
 * done anything else since. */
tr_event *tr_input_coalesce(tr_stage *stage, tr_user *user, tr_event_type type);

void tr_input_deliver(tr_stage *stage);
void tr_input_free(tr_stage *stage);

void tr_stage_raise(tr_stage *stage, const tr_event *event);
void tr_users_free(tr_stage *stage);
