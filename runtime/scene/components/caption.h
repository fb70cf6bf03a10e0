/* The caption: a text on the screen that ends at a set time, of which a world shows one at most. */
#pragma once

#include "scene/value.h"

/* A new text in a caption's style, to last that long. TR_WORLD if the text or the world is past its limit. */
tr_node tr_caption_create(tr_world *world, tr_text text, double seconds, tr_error *err);

/* The one showing, or TR_WORLD. */
tr_node tr_world_caption(const tr_world *world);

/* Deletes the one showing, which must not hold the new one, and gives that its end. */
void tr_caption_show(tr_world *world, tr_node caption, double end_time);
