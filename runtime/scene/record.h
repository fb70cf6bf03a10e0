/* How a world is laid out in memory. For scene/ alone. */
#pragma once

#include "asset/deform.h"
#include "asset/model.h"
#include "base/sparse.h"
#include "scene/components/control.h"
#include "scene/components/material.h"
#include "scene/components/sign.h"
#include "scene/index.h"
#include "scene/journal.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"
#include "scene/property.h"
#include "scene/sparse_set.h"
#include "scene/transform.h"

/* The flags of a record. */
enum {
    TR_ALIVE = 1 << 0,
    TR_HIDDEN = 1 << 1,       /* by its own setting */
    TR_STALE = 1 << 2,        /* what it inherits needs working out; its parts are then stale too */
    TR_QUEUED = 1 << 3,       /* its slot is waiting for the index; this outlives the object */
    TR_POSE_KEPT = 1 << 4,    /* the pose it began this frame with is on record */
    TR_IN_MODEL = 1 << 5,     /* it counts as its parent's own geometry, and so takes its modelling transform */
    TR_KEEPS_ANGLES = 1 << 6, /* nothing has turned it since its yaw, pitch and roll were set */
    TR_HAS_INHERITANCE = 1 << 7,
    TR_LABEL_WITHHELD = 1 << 8,
    TR_AMONG_SOLIDS = 1 << 9, /* it is in the index of solids */
    TR_GROUND = 1 << 10,      /* it is a solid that no visitor built */

    /* Traits, which hold for its parts too: */
    TR_SOLID = 1 << 11,
    TR_OWNED = 1 << 12,
    TR_BODY = 1 << 13,
    TR_RENDER_ONLY = 1 << 14,
    TR_HIDDEN_LOCALLY = 1 << 15,
    TR_PRIVATE = 1 << 16,
    TR_TRAITS = TR_SOLID | TR_OWNED | TR_BODY | TR_RENDER_ONLY | TR_HIDDEN_LOCALLY | TR_PRIVATE,

    /* The flags that hold settings: a clone takes them, and a reset clears them. */
    TR_SETTING_FLAGS = TR_HIDDEN | TR_IN_MODEL | TR_KEEPS_ANGLES | TR_SOLID | TR_PRIVATE,
};

/* What every object has. Links are slots, and slot 0 is the world. */
typedef struct {
    tr_pose pose;
    tr_mesh *mesh;
    tr_material *material; /* only what it set itself, or NULL */
    uint32_t parent, first_child;
    uint32_t next, previous; /* the first part's `previous` is the last; a free slot's `next` is the next free one */
    uint32_t generation;
    uint32_t change; /* its place in the journal plus one, or 0 */
    tr_component_mask components : TR_COMPONENT_BITS;
    uint64_t flags : 18;
    uint64_t kind_number : 5; /* its kind's bit plus one; 0 for the world and for a free slot */
} tr_record;

_Static_assert(sizeof(tr_record) <= 128, "a record fills two cache lines at most");

/* What a part gets from its parents. Top-level objects need none. */
typedef struct {
    tr_affine transform;
    tr_material *material;
    bool shown;
    uint32_t traits;
} tr_inheritance;

typedef struct tr_rig tr_rig;
typedef struct tr_contacts tr_contacts;

/* How collision/, which lies above the scene, hears of the changes that contacts depend on. */
typedef struct {
    void (*before_move)(tr_world *world, tr_node root);
    void (*drawable_changed)(const tr_world *world, tr_node drawable);
    void (*node_deleted)(tr_world *world, tr_node node);
    void (*destroy)(tr_contacts *contacts); /* once every object is deleted */
} tr_contact_hooks;

/* A world's storage for one component. */
typedef struct {
    tr_sparse rows; /* by slot */
    tr_sparse_set members;
    void *defaults; /* a row; NULL for a marker */
    TR_ARRAY(const tr_property *) fields, text_fields;
} tr_component_table;

typedef struct {
    tr_node node;
    tr_pose pose;
} tr_kept_pose;

/* Behind a pointer, so that queries can refresh it through a const world. */
typedef struct {
    tr_sparse inheritance;
    tr_material_library materials;
    tr_index *index, *solids;
    size_t ground_count;
    uint64_t solids_version;
    tr_index_items queue, ancestry, found;
    tr_deformation deformation;
} tr_derived;

struct tr_world {
    TR_ARRAY(tr_record) records;
    uint32_t first_free;
    size_t object_count;
    uint64_t structure_version;
    tr_component_table components[TR_COMPONENT_COUNT];
    tr_table name_groups, names, tags;
    double time, time_before; /* of this frame and the last */
    double time_behind;       /* how far blending has put the picture back */
    uint64_t signs_made;
    tr_node first_camera, caption;
    tr_world_settings settings;
    tr_mesh_library meshes;
    tr_derived *derived;
    tr_earthworks *earthworks;
    tr_earthwork_ids changed_earthworks;
    tr_contacts *contacts;                 /* NULL until some are wanted */
    const tr_contact_hooks *contact_hooks; /* set together with `contacts` */

    tr_changes journal;
    struct {
        void (*read)(void *context);
        void *context;
    } last_reader;
    struct {
        tr_control_observer *call;
        void *context;
    } control_observer;
    bool keeps_poses;
    uint64_t frame;
    TR_ARRAY(tr_kept_pose) poses_before, poses_set_aside;
};

static inline tr_node tr_handle_at(const tr_world *world, uint32_t slot)
{
    return (tr_node)world->records.items[slot].generation << TR_SLOT_BITS | slot;
}

/* Accepts TR_WORLD. Valid until the next object is made. */
static inline tr_record *tr_record_of(const tr_world *world, tr_node node)
{
    uint32_t slot = tr_node_slot(node);
    TR_REQUIRE(slot < world->records.count && world->records.items[slot].generation == node >> TR_SLOT_BITS);
    return &world->records.items[slot];
}

static inline bool tr_record_has(const tr_record *record, tr_component_id component)
{
    return record->components & TR_WITH(component);
}

static inline tr_kind tr_record_kind(const tr_record *record)
{
    return (tr_kind)(1U << record->kind_number >> 1);
}

static inline void tr_record_set_kind(tr_record *record, tr_kind kind)
{
    record->kind_number = __builtin_ffs(kind);
}

static inline void tr_set_flag(tr_record *record, unsigned flag, bool on)
{
    record->flags = on ? record->flags | flag : record->flags & ~flag;
}

/* Whether it takes up room in the world. */
static inline bool tr_is_drawable(const tr_world *world, tr_node node)
{
    const tr_record *record = tr_record_of(world, node);
    return record->mesh || tr_record_has(record, TR_BODY_COMPONENT) ||
           (tr_record_has(record, TR_SIGN_COMPONENT) && !tr_record_has(record, TR_AXES_COMPONENT) &&
            !tr_node_is_on_screen(world, node));
}

/* derived.c */

/* Call after any change to an object's pose, material, visibility, shape or parent. */
void tr_derived_invalidate(tr_world *world, tr_node node);
/* For a change to a drawable's box alone. */
void tr_derived_queue(tr_world *world, uint32_t slot);
void tr_derived_forget(tr_world *world, tr_node node);
const tr_inheritance *tr_derived_inheritance(const tr_world *world, tr_node part);
const tr_index *tr_derived_index(const tr_world *world);
uint32_t tr_derived_traits(const tr_world *world, tr_node node);
void tr_derived_set_trait(tr_world *world, tr_node node, uint32_t trait, bool on);

/* journal.c */
void tr_journal_note(tr_world *world, tr_node node, tr_change_mask what);

/* blend.c */
void tr_blend_keep_pose(tr_world *world, tr_node node);
void tr_blend_next_frame(tr_world *world);

/* name.c: for an object with no name, under its present parent. */
void tr_name_add(tr_world *world, tr_node node, const char *name);

/* tree.c: the links alone. */
void tr_tree_link(tr_world *world, uint32_t slot, uint32_t parent);
void tr_tree_unlink(tr_world *world, uint32_t slot);

/* node.c */

/* Puts everything but its name and parent back as it was made. */
void tr_node_reset(tr_world *world, tr_node node);
void tr_node_set_voice(tr_world *world, tr_node node, const tr_voice *voice);
bool tr_check_room(const tr_world *world, size_t wanted, tr_error *err);

/* sign.c */
bool tr_signs_are_fading(const tr_world *world);

/* outdoors.c */
bool tr_scenery_is_moving(const tr_world *world);

/* trail.c */
void tr_trails_record(tr_world *world);
bool tr_trails_are_changing(const tr_world *world);

/* rig.c. A rig lives as long as any object that has joined it. */
tr_rig *tr_rig_create(tr_model *model);
void tr_rig_join(tr_world *world, tr_rig *rig, tr_node node, uint32_t index);

/* The clones of objects that share a rig join a new one, which this completes. */
void tr_rig_end_copying(tr_world *world, tr_node original);

/* A skin's box follows its bones. */
void tr_rig_queue_skins(tr_world *world, uint32_t slot);
void tr_rig_note_indexed(const tr_world *world, tr_node drawable);
