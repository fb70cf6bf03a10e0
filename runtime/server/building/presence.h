/* What users meet on the stage: the builds around them, teleports and links, and the models that they wear. */
#pragma once

#include "server/building/builder.h"

/* Moves each user's interest area to where they are, works the teleports that they have walked on to, and dresses
 * their avatars. The building must have a stage. */
void tr_presence_update(tr_building *building);

/* Puts what that user's stored edit has changed into the world. */
void tr_presence_show_outcome(tr_building *building, tr_user_id user, const tr_outcome *outcome);
