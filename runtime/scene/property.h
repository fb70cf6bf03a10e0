/* What can be set on an object. The rows of properties.def drive options, SetObject, defaults, the journal, replication
 * and the reference. */
#pragma once

#include "scene/node.h"
#include "scene/value.h"

typedef enum {
    TR_NO_PROPERTY = 0,
#define PROPERTY(id, number, ...) id = (number),
#include "scene/properties.def"
#undef PROPERTY
    TR_PROPERTY_END
} tr_property_id;

typedef struct tr_property tr_property;

typedef struct {
    tr_value (*get)(const tr_world *world, tr_node node, const tr_property *property);
    void (*set)(tr_world *world, tr_node node, const tr_property *property, const tr_value *value);
    bool inherited; /* parts take it from their parent until they set it */
    bool derived;   /* worked out from other properties, so a replica does without it */
    bool read_only; /* a number that tr_nodes_configure will not change; `set` is for a replica */
} tr_accessor;

/* How a property reaches a replica. With none of these flags, its value is sent when it changes, and an animation of it
 * is sent once, as a trajectory. A derived property is never sent. */
enum {
    TR_HOST_ONLY = 1 << 0,       /* never sent */
    TR_SENT_AS_EXTRA = 1 << 1,   /* one of a record's extra fields carries it, in another form */
    TR_SENT_IF_DEFAULT = 1 << 2, /* an object's first record has it even at its default */
    TR_SENT_IF_SEEN = 1 << 3,    /* it may hold a secret, so it is withheld while it cannot be seen */
    TR_MAY_REVEAL = 1 << 4,      /* changing it may bring something withheld into view */
    TR_NO_TRAJECTORY = 1 << 5,   /* clients skip a trajectory for it, so an animation is sent as values */
};

struct tr_property {
    const char *name; /* with its dash */
    tr_type type;
    unsigned kinds;
    const tr_accessor *access;
    size_t field, field_size;     /* its offset and size, if it is kept in a struct */
    tr_component_mask components; /* those that it is a field of */
    unsigned material_field;      /* its tr_material_field, if it is inherited */
    const char *default_text;     /* NULL if it starts from other properties */
    const char *help;
    unsigned replication; /* TR_HOST_ONLY and the other flags of its enum */
};

const tr_property *tr_property_by_id(tr_property_id id);
tr_property_id tr_property_id_of(const tr_property *property);

/* NULL if there is none. */
const tr_property *tr_property_by_name(const char *name);

/* Its `default_text` as a value, for a property that is a field. Text is static. */
tr_value tr_property_default(const tr_property *property);

bool tr_property_applies(const tr_world *world, tr_node node, const tr_property *property, tr_error *err);

/* What the object shows: for an inherited property, `unset` tells whether that came from elsewhere.
 * Text is borrowed until the world next changes. */
tr_value tr_node_get(const tr_world *world, tr_node node, const tr_property *property);

typedef struct {
    const tr_property *property;
    tr_value value;
} tr_setting;

/* Whether tr_nodes_configure would accept them. */
bool tr_nodes_check(const tr_world *world, const tr_nodes *nodes, const tr_setting *settings, size_t count,
                    tr_error *err);

/* Applies the settings in order to each object, or, if any is refused, changes nothing. */
bool tr_nodes_configure(tr_world *world, const tr_nodes *nodes, const tr_setting *settings, size_t count,
                        tr_error *err);
bool tr_node_set(tr_world *world, tr_node node, tr_property_id id, tr_value value, tr_error *err);
