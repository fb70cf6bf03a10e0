/* Components: the data that only some objects have, each in a table of its own. For scene/ alone.
 * A descriptor says how a component's rows start, are cloned and end, so no other code lists the components. */
#pragma once

#include "scene/property.h"
#include "scene/record.h"

/* The flags of a component. */
enum {
    TR_LISTED = 1 << 0,             /* tr_component_members lists every object that has it */
    TR_DROPPED_AT_DEFAULT = 1 << 1, /* an object loses it when all its properties are back at their defaults */
    TR_NOT_CLONED = 1 << 2,
};

typedef void tr_component_hook(tr_world *world, tr_node node, void *row);

/* Every hook may be NULL. Fields that are properties need none: they start at their property's default, and their texts
 * are copied and freed. */
typedef struct {
    size_t size;         /* of a row; 0 for a marker, which has none */
    const void *initial; /* the defaults of the fields that are not properties, or NULL for zeros */
    unsigned flags;
    tr_component_hook *added;   /* completes a row of defaults */
    tr_component_hook *copy;    /* completes a clone's row, which starts as the bytes of the original's */
    tr_component_hook *changed; /* brings up to date what follows from the row, after it is set or cloned */
    tr_component_hook *release; /* frees what the row holds */
} tr_component;

#define TR_COMPONENT_DECLARATION(id, descriptor) extern const tr_component descriptor;
TR_COMPONENTS(TR_COMPONENT_DECLARATION)

void tr_component_tables_init(tr_world *world);
void tr_component_tables_free(tr_world *world);

/* For a component that the object has. A row never moves. */
static inline void *tr_component_row(const tr_world *world, tr_node node, tr_component_id id)
{
    return tr_sparse_at(&world->components[id].rows, tr_node_slot(node));
}

/* NULL if the object does not have it. */
static inline void *tr_component_find(const tr_world *world, tr_node node, tr_component_id id)
{
    return tr_record_has(tr_record_of(world, node), id) ? tr_component_row(world, node, id) : NULL;
}

/* The object's row, or the defaults if it has none. */
static inline const void *tr_component_read(const tr_world *world, tr_node node, tr_component_id id)
{
    return tr_record_has(tr_record_of(world, node), id) ? tr_component_row(world, node, id)
                                                        : world->components[id].defaults;
}

/* For a component that the object does not have. Returns its new row. */
void *tr_component_add(tr_world *world, tr_node node, tr_component_id id);

/* The object's row, which is added if it has none. After writing a property's field, call tr_component_changed. */
static inline void *tr_component_edit(tr_world *world, tr_node node, tr_component_id id)
{
    return tr_record_has(tr_record_of(world, node), id) ? tr_component_row(world, node, id)
                                                        : tr_component_add(world, node, id);
}

/* Runs the `changed` hook, and may drop the row. The caller notes the change in the journal. */
void tr_component_changed(tr_world *world, tr_node node, tr_component_id id);

/* For a property that is a field of a component. The caller notes the change in the journal. */
tr_value tr_component_get_field(const tr_world *world, tr_node node, const tr_property *property);
void tr_component_set_field(tr_world *world, tr_node node, const tr_property *property, const tr_value *value);

/* Adding skips the components that the object has, and removing skips those that it lacks. */
void tr_components_add(tr_world *world, tr_node node, tr_component_mask components);
void tr_components_remove(tr_world *world, tr_node node, tr_component_mask components);

/* `copy` must have no components. */
void tr_components_copy(tr_world *world, tr_node original, tr_node copy);

/* Borrowed, in no particular order. */
static inline const tr_nodes *tr_component_members(const tr_world *world, tr_component_id id)
{
    return &world->components[id].members.nodes;
}

/* For a component that is not TR_LISTED, because only some of its objects are of interest. */
void tr_component_set_member(tr_world *world, tr_node node, tr_component_id id, bool is_member);
