/* Which pieces touch, by their oriented boxes. Until some contact is wanted, all of this does nothing; after that its
 * cost follows the pieces that change. */
#pragma once

#include "scene/world.h"

/* Two pieces are of interest if one can be the subject and the other the partner. */
enum { TR_SUBJECT = 1, TR_PARTNER = 2 };

/* Gives the role to an object, with its parts: `node`, or else whatever has the tag or the name now or later, or with
 * none of them everything. */
typedef struct {
    unsigned role;
    tr_node node;
    const char *tag, *name;
} tr_contact_filter;

void tr_contacts_enable(tr_world *world, const tr_contact_filter *filter);
bool tr_contacts_are_enabled(const tr_world *world);

/* What moves between these two travels, and meets what lies on its way. Any other move is a jump. */
void tr_continuous_begin(tr_world *world);
void tr_continuous_end(tr_world *world);
bool tr_continuous_is_on(const tr_world *world);

/* Makes the object's move in this travel a jump. */
void tr_continuous_teleport(tr_world *world, tr_node root);

/* During a travel: the two have touched, though the straight way from its start to its end may not show it. */
void tr_continuous_add_contact(const tr_world *world, tr_node drawable, tr_node other, tr_vec3 point, double fraction);

typedef struct {
    tr_node node, other; /* the first has moved or changed */
    tr_vec3 point;
    double time;
} tr_contact;

/* Ends a frame by reporting the pieces that have come to touch, earliest first. `report` may change the world. */
void tr_contacts_report(tr_world *world, void (*report)(void *context, const tr_contact *contact), void *context);

/* During a report: whether a piece of one touched a piece of the other as the frame began, or has been reported to. */
bool tr_nodes_were_touching(const tr_world *world, tr_node one, tr_node other);
