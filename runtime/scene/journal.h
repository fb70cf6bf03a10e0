/* What has changed since the journal was last cleared. Every change to a world is noted here, once for each object,
 * so a reader that copies these properties keeps a true copy of the world. */
#pragma once

#include "scene/world.h"

/* Properties past 61 share the bits of 37 to 46, which are signs' and which no reader treats specially. That at worst
 * has a reader copy one that did not change, so long as it never leaves out such a bit for one property's sake. */
#define TR_SHARES_BIT(property_id) ((property_id) > 61 || ((property_id) >= 37 && (property_id) <= 46))
#define TR_CHANGED(property_id) ((uint64_t)1 << ((property_id) <= 61 ? (property_id) : 37 + (property_id) % 10))
#define TR_CREATED ((uint64_t)1 << 63) /* a reader takes every property */
#define TR_DELETED ((uint64_t)1 << 62)
#define TR_SETTINGS_CHANGED ((uint64_t)1) /* on TR_WORLD; no property has id 0 */
#define TR_ALL_PROPERTIES (TR_DELETED - 2)

typedef struct {
    tr_node node;
    uint64_t what;
} tr_change;

typedef TR_ARRAY(tr_change) tr_changes;

/* Borrowed, in no particular order. An object that was made and deleted since the last clearing leaves no entry. */
const tr_changes *tr_journal_changes(const tr_world *world);

/* Ends a frame, once every reader has looked. */
void tr_journal_clear(tr_world *world);

/* Has `read` called before each clearing, whoever clears, for a reader that must miss nothing. There is one, or NULL.
 */
void tr_journal_set_last_reader(tr_world *world, void (*read)(void *context), void *context);
