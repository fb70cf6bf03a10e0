/* Avatars. In the world that is sent, each is only a body with a -look and a -label. Whoever draws a world dresses
 * them there in jointed figures, which stand, walk and jump as they see the body move. */
#pragma once

#include "animation/clips.h"
#include "scene/components/body.h"

/* A part of this name is worn in place of the figure. */
#define TR_WORN_MODEL "model"

/* With its origin at its feet. TR_WORLD past the limit of objects. */
tr_node tr_avatar_create(tr_world *world, int look, tr_error *err);

/* Gives it this model, sized and set on its feet, in place of the figure; NULL takes it off. */
bool tr_avatar_wear(tr_world *world, tr_node avatar, tr_model *model, tr_error *err);

typedef struct tr_avatar_dressing tr_avatar_dressing;

/* For one world, which must outlive it. */
tr_avatar_dressing *tr_avatar_dressing_create(tr_world *world);
void tr_avatar_dressing_destroy(tr_avatar_dressing *dressing);

/* Once everything has moved in a frame. `unseen` is left undressed and unlabelled, for the one who looks out of it. */
void tr_avatar_dressing_update(tr_avatar_dressing *dressing, tr_node unseen);
