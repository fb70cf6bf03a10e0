/* How a world is laid out in memory. For scene/ alone. */
#pragma once

#include "asset/deform.h"
#include "asset/model.h"
#include "base/sparse.h"
#include "scene/components/emitter.h"
#include "scene/components/material.h"
#include "scene/components/ownership.h"
#include "scene/components/sign.h"
#include "scene/components/trail.h"
#include "scene/index.h"
#include "scene/journal.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"
#include "scene/sparse_set.h"
#include "scene/transform.h"

enum {
    TR_ALIVE = 1 << 0,
    TR_HIDDEN = 1 << 1,    /* by its own setting */
    TR_STALE = 1 << 2,     /* what it inherits needs working out; its parts are then stale too */
    TR_QUEUED = 1 << 3,    /* its slot is waiting for the index; this outlives the object */
    TR_POSE_KEPT = 1 << 4, /* the pose it began this frame with is on record */
    TR_IN_MODEL = 1 << 13, /* it counts as its parent's own geometry, and so takes its modelling transform */
    /* Which side tables have a row for it: */
    TR_HAS_NAME = 1 << 5,
    TR_HAS_TAGS = 1 << 6,
    TR_HAS_DATA = 1 << 7,
    TR_HAS_ANGLES = 1 << 8,
    TR_HAS_MODELLING = 1 << 9,
    TR_HAS_PACE = 1 << 10,
    TR_HAS_INHERITANCE = 1 << 11,
    TR_HAS_RIG = 1 << 12,
    TR_HAS_BELONGING = 1 << 14,
    TR_HAS_LABEL = 1 << 15,
    /* Traits, which hold for its parts too: */
    TR_SOLID = 1 << 16,
    TR_OWNED = 1 << 17,
    TR_BODY = 1 << 18,
    TR_COSTUME = 1 << 19,
    TR_VEILED = 1 << 20,
    TR_PRIVATE = 1 << 21,
    TR_TRAITS = TR_SOLID | TR_OWNED | TR_BODY | TR_COSTUME | TR_VEILED | TR_PRIVATE,

    TR_LABEL_WITHHELD = 1 << 22,
    TR_AMONG_SOLIDS = 1 << 23, /* it is in their index */
    TR_GROUND = 1 << 24,       /* and is counted as the script's own */
    TR_HAD_ANGLES = 1 << 25,   /* it has a row of angles, though it may have been turned since */
};

/* What every object has. Links are slots, and slot 0 is the world. */
typedef struct {
    tr_pose pose;
    tr_mesh *mesh;
    tr_material *material; /* only what it set itself, or NULL */
    uint32_t parent, first_part;
    uint32_t next, previous; /* the first part's `previous` is the last; a free slot's `next` is the next free one */
    uint32_t generation;
    uint32_t change; /* its place in the journal plus one, or 0 */
    uint32_t flags;
    uint16_t kind;
    uint8_t look;
} tr_record;

/* What a part gets from its parents. Top-level objects need none. */
typedef struct {
    tr_affine transform;
    tr_material *material;
    bool shown;
    uint32_t traits;
} tr_inheritance;

typedef struct {
    tr_user_id owner, audience;
    uint64_t build;
} tr_belonging_row;

typedef struct {
    tr_angles angles;
    tr_angles given;  /* as each was last set */
    unsigned derived; /* a bit for each that has been worked out from the orientation since */
} tr_angles_row;

typedef struct tr_name_group tr_name_group;

typedef struct {
    tr_link link; /* by parent and name */
    tr_name_group *group;
    uint32_t slot;
} tr_name_row;

typedef struct {
    char *text;
    TR_ARRAY(struct tr_membership) memberships;
} tr_tags_row;

typedef struct {
    char *bytes;
    size_t size;
} tr_data_row;

typedef struct tr_rig tr_rig;

typedef struct {
    tr_rig *rig;
    uint32_t index;  /* of its node in the model; TR_NONE for the whole */
    double *weights; /* of its geometry's morphs */
} tr_rig_row;

/* How far it moved in the last frame in which it moved. */
typedef struct {
    uint64_t frame;
    double distance, degrees, growth;
} tr_pace_row;

typedef struct {
    double seconds, moved_at;
    double last_steps[2]; /* how far it went in each of the last two frames */
    tr_trail_points points;
} tr_trail_row;

typedef struct {
    tr_vec3 velocity, spin, start, reached;
    double start_time;
    bool under_way;
} tr_flight_row;

typedef struct {
    union {
        tr_terrain terrain;
        tr_forest forest;
        tr_water water;
        tr_sky sky;
    };
    tr_elevation *elevation; /* a terrain's, or NULL */
} tr_scenery_row;

typedef struct tr_contacts tr_contacts;

/* How collision/, which lies above the scene, hears of the changes that contacts depend on. */
typedef struct {
    void (*before_move)(tr_world *world, tr_node root);
    void (*drawable_changed)(const tr_world *world, tr_node drawable);
    void (*node_deleted)(tr_world *world, tr_node node);
    void (*destroy)(tr_contacts *contacts); /* once every object is deleted */
} tr_contact_hooks;

typedef enum {
    TR_NAMES,
    TR_TAGS,
    TR_DATA,
    TR_ANGLES,
    TR_MODELLING,
    TR_LENSES,
    TR_LIGHTS,
    TR_PACES,
    TR_RIGS,
    TR_VOICES,
    TR_END_TIMES,
    TR_SIGNS,
    TR_LABELS,
    TR_TRAILS,
    TR_OWNERSHIPS,
    TR_FLIGHTS,
    TR_EMITTERS,
    TR_PHYSICS_MATERIALS,
    TR_SCENERY,
    TR_FOOTINGS,
    TR_SIDE_TABLE_COUNT
} tr_side_table;

typedef enum {
    TR_LIGHT_SET,
    TR_SOUND_SET,
    TR_MORTAL_SET,
    TR_SIGN_SET,
    TR_FADING_SET,
    TR_LABEL_SET,
    TR_TRAIL_SET,
    TR_BODY_SET,
    TR_FLYING_SET,
    TR_EMITTER_SET,
    TR_PHYSICS_MATERIAL_SET,
    TR_MASS_SET,
    TR_SCENERY_SET,
    TR_FOOTING_SET,
    TR_SPARSE_SET_COUNT
} tr_sparse_set_id;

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
    tr_sparse side[TR_SIDE_TABLE_COUNT];
    tr_table name_groups, names, tags;
    tr_sparse_set rosters[TR_SPARSE_SET_COUNT];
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

static inline void *tr_side_row(const tr_world *world, tr_side_table table, tr_node node)
{
    return tr_sparse_at(&world->side[table], tr_node_slot(node));
}

static inline void *tr_side_make(tr_world *world, tr_side_table table, tr_node node)
{
    return tr_sparse_make(&world->side[table], tr_node_slot(node));
}

static inline void tr_set_flag(tr_record *record, unsigned flag, bool on)
{
    record->flags = on ? record->flags | flag : record->flags & ~flag;
}

/* Whether it takes up room in the world. */
static inline bool tr_is_drawable(const tr_world *world, tr_node node)
{
    const tr_record *record = tr_record_of(world, node);
    return record->mesh || record->look || ((record->kind & TR_ANY_SIGN) && !tr_node_is_on_screen(world, node));
}

/* derived.c */

/* Call after any change to an object's pose, look, visibility, shape or parent. */
void tr_derived_invalidate(tr_world *world, tr_node node);
/* For a change to a piece's box alone. */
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

/* name.c: both go by the object's present parent. */
void tr_name_add(tr_world *world, tr_node node, const char *name);
void tr_name_drop(tr_world *world, tr_node node);

/* tree.c: the links alone. */
void tr_tree_link(tr_world *world, uint32_t slot, uint32_t parent);
void tr_tree_unlink(tr_world *world, uint32_t slot);

/* node.c: everything but its name and parent, as it was made. */
void tr_node_reset(tr_world *world, tr_node node);
void tr_node_set_data(tr_world *world, tr_node node, const char *bytes, size_t size);
bool tr_check_room(const tr_world *world, size_t wanted, tr_error *err);

/* sign.c. Refresh a sign after any change to its row. */
void tr_sign_add(tr_world *world, tr_node node);
void tr_sign_copy(tr_world *world, tr_node original, tr_node copy);
void tr_sign_refresh(tr_world *world, tr_node node);
void tr_sign_drop(tr_world *world, tr_node node);
bool tr_signs_are_fading(const tr_world *world);

/* outdoors.c */
void tr_scenery_add(tr_world *world, tr_node node);
bool tr_scenery_is_moving(const tr_world *world);

/* trail.c */
void tr_trails_record(tr_world *world);
bool tr_trails_are_changing(const tr_world *world);

/* rig.c. A rig lives as long as any object that has joined it. */
tr_rig *tr_rig_create(tr_model *model);
void tr_rig_join(tr_world *world, tr_rig *rig, tr_node node, uint32_t index);
void tr_rig_leave(tr_world *world, tr_node node);

/* Copies join a new rig. */
void tr_rig_copy(tr_world *world, tr_node original, tr_node copy);
void tr_rig_end_copying(tr_world *world, tr_node original);

/* A skin's box follows its bones. */
void tr_rig_queue_skins(tr_world *world, uint32_t slot);
void tr_rig_note_indexed(const tr_world *world, tr_node piece);
