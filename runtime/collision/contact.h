/* Contact events: which drawables touch, by their oriented boxes. Nothing is done until tr_contacts_enable is first
 * called; after that, the cost follows the number of drawables that change. */
#pragma once

#include "scene/world.h"

/* Roles. A pair is tested only if one of the two has TR_SUBJECT and the other TR_PARTNER. */
enum { TR_SUBJECT = 1, TR_PARTNER = 2 };

/* Gives a role to objects and their descendants: to `node` if that is set, else to whatever has the tag or the name,
 * now or later, else to everything. */
typedef struct {
    unsigned role;
    tr_node node;
    const char *tag, *name;
} tr_contact_filter;

void tr_contacts_enable(tr_world *world, const tr_contact_filter *filter);
bool tr_contacts_are_enabled(const tr_world *world);

/* A pass of continuous collision detection. What moves between tr_continuous_begin and tr_continuous_end is swept, and
 * hits what lies on its path. A move outside a pass is a teleport, tested only where it lands. */
void tr_continuous_begin(tr_world *world);
void tr_continuous_end(tr_world *world);
bool tr_continuous_is_on(const tr_world *world);

/* Makes the object's move in the current pass a teleport. */
void tr_continuous_teleport(tr_world *world, tr_node root);

/* Records a contact in the current pass that the straight sweep might miss, such as a bounce. `fraction` is how far
 * through the pass it came. */
void tr_continuous_add_contact(const tr_world *world, tr_node drawable, tr_node other, tr_vec3 point, double fraction);

typedef struct {
    tr_node node, other; /* the first has moved or changed */
    tr_vec3 point;
    double time;
} tr_contact;

/* Ends a frame by reporting the pairs that have begun to touch, earliest first. `report` may change the world. */
void tr_contacts_report(tr_world *world, void (*report)(void *context, const tr_contact *contact), void *context);

/* For use within `report`: whether a drawable of one object touched a drawable of the other as the frame began, or has
 * already been reported to. */
bool tr_nodes_were_touching(const tr_world *world, tr_node one, tr_node other);
