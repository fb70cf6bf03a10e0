/* Withholds what nobody can see or hear, or a visitor could read a quiz's answers in their packets. Words and pictures
 * are left out of records, and a sound is not sent at all. Each is listed here until it is revealed. */
#pragma once

#include "net/publish/entity.h"

typedef struct {
    tr_entity_table *entities;
    tr_sparse rows;           /* what is withheld of each object, by slot */
    tr_nodes nodes;           /* the objects that have something withheld */
    tr_change_mask revealing; /* the changes that can bring something into view */
    bool may_reveal;          /* there has been such a change */
} tr_concealment;

void tr_concealment_init(tr_concealment *concealment, tr_entity_table *entities);
void tr_concealment_free(tr_concealment *concealment);

/* Whether the property is flagged TR_SENT_IF_SEEN, and cannot be seen on this object. */
bool tr_is_concealed(const tr_world *world, tr_node node, tr_property_id id);

/* Without the start of a morph that is over, which may never have been seen. */
tr_outline_set tr_unconcealed_outlines(const tr_world *world, tr_node node);

/* Each is true if the thing must not be sent yet, and then lists it for tr_concealment_reveal. */
bool tr_withhold_property(tr_concealment *concealment, tr_node node, tr_property_id id);
bool tr_withhold_object(tr_concealment *concealment, tr_node node);

/* Takes an entry of the journal. */
static inline void tr_concealment_note(tr_concealment *concealment, const tr_change *change)
{
    concealment->may_reveal |= tr_masks_overlap(change->what, concealment->revealing);
}

/* Marks the withheld properties that can now be seen as dirty, and appends such objects to `revealed`. */
void tr_concealment_reveal(tr_concealment *concealment, tr_nodes *revealed);
