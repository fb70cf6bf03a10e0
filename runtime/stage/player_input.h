/* Users' sticks and aims, and the keys that the script uses. */
#pragma once

#include "collision/picking.h"
#include "stage/stage.h"

/* The script has named that key, or with TR_NO_KEY handles every key. */
void tr_stage_want_key(tr_stage *stage, tr_key key);

/* Copies the text. An empty one takes the description away. */
void tr_stage_describe_key(tr_stage *stage, tr_key key, const char *text);

void tr_stage_want_stick(tr_stage *stage, tr_stick_side side);
void tr_stage_want_aim(tr_stage *stage);

/* Each records what a user has sent, and holds it until the next. Any numbers are safe to give. */
void tr_stage_tilt_stick(tr_stage *stage, tr_user *user, tr_stick_side side, tr_stick stick);
void tr_stage_aim(tr_stage *stage, tr_user *user, tr_aim aim);

/* With the keys that stand in for it. A NULL user gives the sum of everyone's, held to the unit circle. */
tr_stick tr_stage_stick(const tr_stage *stage, const tr_user *user, tr_stick_side side);

/* Through the middle of their view. For a walker who has sent no aim, it is from their eyes, the way that they face. */
tr_ray tr_user_aim(const tr_stage *stage, const tr_user *user);
