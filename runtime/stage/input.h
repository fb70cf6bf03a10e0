/* What the parts of stage/ share: the queue of what users have done since the last frame. */
#pragma once

#include "stage/stage.h"

void tr_input_note_arrival(tr_stage *stage, tr_user *user);

/* Also lets go of their keys. */
void tr_input_note_departure(tr_stage *stage, tr_user *user);

void tr_input_deliver(tr_stage *stage);
void tr_input_free(tr_stage *stage);

void tr_stage_raise(tr_stage *stage, const tr_event *event);
void tr_users_free(tr_stage *stage);
