/* What the physics_*.c files share. ODE keeps nothing between slices of time: each island of neighbouring bodies is
 * built from the world, stepped and written back. That leaves one place where its input is made safe. */
#pragma once

#include "asset/hull.h"
#include "collision/broad_phase.h"
#include "collision/closest_point.h"
#include "physics/physics.h"
#include "scene/components/physics_material.h"
#include "scene/index.h"
#include "scene/sparse_set.h"

#include <ode/ode.h>

/* No collider is thinner than twice this. */
#define TR_MIN_HALF_EXTENT 5e-4

/* Resting bodies overlap by this much, which keeps their contacts from coming and going. */
#define TR_LINEAR_SLOP 2e-4

/* Metres a second: the speed below which a body counts as still, and that at which overlapping bodies are parted. */
#define TR_SLEEP_SPEED 0.02
#define TR_SEPARATION_SPEED 2.0

/* A frame with no scale. */
typedef struct {
    tr_vec3 position;
    tr_quat rotation;
} tr_rigid_transform;

static inline tr_vec3 tr_transform_point(tr_rigid_transform transform, tr_vec3 point)
{
    return tr_add(transform.position, tr_quat_rotate(transform.rotation, point));
}

static inline tr_vec3 tr_inverse_rotate(tr_quat rotation, tr_vec3 vector)
{
    return tr_quat_rotate(tr_quat_inverse(rotation), vector);
}

static inline tr_vec3 tr_from_ode(const dReal *v)
{
    return (tr_vec3){v[0], v[1], v[2]};
}

static inline tr_rigid_transform tr_geom_transform(dGeomID geom)
{
    dQuaternion rotation;
    dGeomGetQuaternion(geom, rotation);
    return (tr_rigid_transform){tr_from_ode(dGeomGetPosition(geom)),
                                {rotation[1], rotation[2], rotation[3], rotation[0]}};
}

typedef enum { TR_BOX_COLLIDER, TR_SPHERE_COLLIDER, TR_CYLINDER_COLLIDER, TR_MESH_COLLIDER } tr_collider_kind;

typedef struct {
    tr_node drawable;
    tr_collider_kind kind;
    tr_rigid_transform transform; /* in its figure's frame; for scenery, from the island's origin */
    tr_vec3 half;
    TR_ARRAY(tr_vec3) corners; /* three to a triangle */
    tr_physics_material material;
    tr_vec3 velocity; /* of scenery */
    dGeomID geom;
    dTriMeshDataID mesh;
    dTriIndex *indices;
} tr_collider;

typedef TR_ARRAY(tr_collider) tr_colliders;

/* The normal points into `own`, which is a body's. Against scenery's triangles, `where.side2` says which one. */
typedef struct {
    const tr_collider *own, *other;
    dContactGeom contact;
} tr_contact_point;

typedef TR_ARRAY(tr_contact_point) tr_contact_points;

/* A body as it stands. */
typedef struct {
    tr_node node;
    tr_rigid_transform transform; /* of its centre of mass */
    tr_vec3 origin;               /* the object's own, in that frame */
    tr_vec3 velocity, spin;       /* in the world; radians */
    double mass;
    tr_affine inertia;         /* for each kilogram, in its own frame */
    double min_extent, radius; /* half its thinnest side, and how far it reaches */
    tr_box bounds;
    tr_colliders colliders;
} tr_rigid_body;

/* The vectors and the placing are in the post's frame. */
typedef struct {
    bool exists;
    tr_hinge_def def;
    tr_rigid_transform rest;
    tr_hinge_drive drive;
} tr_hinge;

/* What is known of a body, of a hinge's post, or of scenery that a body has come near. */
typedef struct {
    tr_node node;
    tr_box box; /* whatever rests on it reaches into this */
    bool has_box;
    tr_nodes hinged; /* some may have come off since */

    tr_hinge hinge;
    tr_vec3 force, torque;
    double sleep_time;
    bool is_moving;         /* false at rest or out of play */
    uint64_t skipped_frame; /* one that it sits out, because it was set going at that frame's time */
    struct {
        bool needs_check; /* a script has placed it, and it has not been looked at since */
        bool is_ghost;    /* it meets no other body until it has drifted clear of them */
        bool climbs;      /* scenery is in its way, so it goes up */
        uint64_t number;  /* in the order of burial, from 1 */
        tr_vec3 centre;   /* of a sphere inside it */
        double radius;
        tr_box bounds;
    } crowding;
    uint64_t indexed_in; /* the last slice for which its box was worked out */
    uint64_t step;       /* the last in which it was a member of an island */
    size_t member;
    struct {
        tr_pose pose;
        tr_vec3 velocity, spin;
    } written; /* as physics last left it */

    struct {
        uint64_t frame;
        tr_affine now, before;
    } seen; /* as scenery */
} tr_physics_row;

typedef struct {
    tr_rigid_body rigid;
    tr_physics_row *row;
    double max_translation; /* how far it may go in this slice, which is how far out its neighbours are known */
    tr_colliders obstacles;
    TR_ARRAY(size_t) neighbours;
    dBodyID body;
    dJointID hinge;         /* or NULL */
    tr_vec3 start_velocity; /* of the present step, after its impacts */
    bool flies;             /* nothing held or pushed it in that step but gravity and forces */
    double shifted;         /* how far overlaps have moved it in this slice */
} tr_island_member;

typedef struct {
    TR_ARRAY(tr_island_member) members;
    tr_vec3 origin;
    double seconds;      /* of the slice */
    double seconds_left; /* of the frame, as the slice begins */
} tr_island;

struct tr_physics {
    tr_world *world;
    tr_vec3 gravity;
    tr_sparse rows;
    tr_sparse_set awake;
    tr_index *bodies, *walkers;
    tr_index_items found;
    struct {
        tr_box box;         /* around the buried bodies of this slice */
        tr_nodes drawables; /* the solids in it */
        tr_index *index;    /* by place in that list, of those that are no bodies */
    } near_ghosts;
    uint64_t frame, step, ghost_count, landforms_version;
    double frame_seconds;
    tr_table hulls_by_geometry;
    TR_ARRAY(struct tr_cached_hull *) hulls;
    dWorldID solver; /* NULL until first needed */
    dJointGroupID contacts;
    tr_contact_points points; /* of the present step */
    dGeomID ray;
};

/* physics.c */
tr_physics_row *tr_physics_row_of(tr_physics *physics, tr_node node);
tr_physics_row *tr_physics_find_row(const tr_physics *physics, tr_node node);
void tr_physics_wake(tr_physics *physics, tr_node body);

/* physics_island.c */
void tr_physics_step(tr_physics *physics, double seconds, double seconds_left);

/* physics_figure.c */
tr_rigid_transform tr_rigid_transform_of(const tr_world *world, tr_node node);

/* False for what is no body, or is hidden, scaled to nothing or too large. Else free its colliders. */
bool tr_rigid_body_read(tr_physics *physics, tr_node node, tr_rigid_body *rigid);
void tr_rigid_body_write_motion(tr_world *world, const tr_rigid_body *rigid);

/* False unless it is a true box, ball or cylinder. */
bool tr_primitive_collider(const tr_world *world, tr_node drawable, tr_vec3 origin, tr_collider *collider);
tr_collider tr_walker_collider(const tr_world *world, tr_node walker, tr_vec3 origin);

/* Of a sphere about its middle that is inside it. */
double tr_collider_inner_radius(const tr_collider *collider);

/* Leaves out a sliver. */
void tr_collider_add_triangle(tr_collider *collider, tr_vec3 a, tr_vec3 b, tr_vec3 c);
void tr_colliders_free(tr_colliders *colliders);
void tr_physics_clear_hull_cache(tr_physics *physics);

/* physics_scenery.c */
void tr_physics_index_walkers(tr_physics *physics);
void tr_physics_index_solids_near_ghosts(tr_physics *physics);
void tr_gather_obstacles(tr_physics *physics, const tr_island *island, tr_island_member *member);

/* physics_meeting.c. Each fills in at most that many contacts, whose normals point into the first, and returns how
 * many. */
int tr_collide_sphere_mesh(const tr_collider *sphere, const tr_collider *triangles, int most, dContactGeom *contacts);
int tr_collide_hull(const tr_collider *hull, const tr_collider *other, int most, dContactGeom *contacts);

/* physics_seams.c. Of one collider's contacts with scenery, from `first` on, drops those with internal edges. */
void tr_remove_internal_edges(tr_contact_points *points, size_t first);

/* physics_response.c. Bounces and parts the bodies, then makes the joints for a step of that length. */
void tr_respond_to_contacts(tr_physics *physics, tr_island *island, double seconds);

/* physics_overlap.c. The first notes where the body is, and tells whether it is buried among others. */
bool tr_update_ghost(tr_physics *physics, tr_physics_row *row, const tr_rigid_body *rigid);
void tr_move_ghost(const tr_physics *physics, tr_island_member *member, double seconds);

/* physics_solver.c */
void tr_island_solve(tr_physics *physics, tr_island *island);
void tr_solver_close(tr_physics *physics);

/* physics_controls.c. NULL if it has none. */
const tr_hinge *tr_hinge_of(const tr_physics *physics, tr_node body);

/* Before each step of the solver. */
void tr_physics_add_fluid_forces(const tr_physics *physics, const tr_island *island, const tr_island_member *member);

/* Whether it is at the surface of water that moves, and so must not fall asleep. */
bool tr_physics_is_in_moving_water(const tr_physics *physics, const tr_rigid_body *rigid);

/* physics_figure.c. In cubic metres; a hull's is a guess from its box. */
double tr_collider_volume(const tr_collider *collider);
