/* All that a publisher reads: a world, and the animations that move it. */
#pragma once

#include "animation/clips.h"
#include "animation/movers.h"

/* Borrowed for the publisher's life. The publisher changes nothing but the world's journal, which it clears. The
 * animations only save bytes: whatever moves by other means is found in the journal, and sent as values. */
typedef struct {
    tr_world *world;
    const tr_movers *movers;
    const tr_clip_players *clips;
} tr_publisher_source;
