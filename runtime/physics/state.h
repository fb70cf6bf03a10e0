/* What the files of physics/ share. ODE keeps nothing between steps: each island of neighbouring bodies is built from
 * the world, stepped and written back. That leaves one place where ODE's input is made safe. */
#pragma once

#include "asset/hull.h"
#include "collision/broad_phase.h"
#include "collision/closest_point.h"
#include "physics/physics.h"
#include "scene/components/physics_material.h"
#include "scene/index.h"
#include "scene/sparse_set.h"

#include <ode/ode.h>

/* Flat shapes are thickened to twice this. */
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
    tr_rigid_transform transform; /* in its body's frame; for an obstacle, from the island's origin */
    tr_vec3 half;
    TR_ARRAY(tr_vec3) corners; /* three to a triangle */
    tr_physics_material material;
    tr_vec3 velocity; /* of an obstacle */
    dGeomID geom;
    dTriMeshDataID mesh;
    dTriIndex *indices;
} tr_collider;

typedef TR_ARRAY(tr_collider) tr_colliders;

/* The normal points into `own`, which is a body's. Against an obstacle's mesh, `contact.side2` is the triangle's
 * index. */
typedef struct {
    const tr_collider *own, *other;
    dContactGeom contact;
} tr_contact_point;

typedef TR_ARRAY(tr_contact_point) tr_contact_points;

/* A body as read from the world for one step. */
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

/* `def`'s vectors and `rest` are in the base's frame. */
typedef struct {
    bool exists;
    tr_hinge_def def;
    tr_rigid_transform rest;
    tr_hinge_drive drive;
} tr_hinge;

typedef struct {
    bool exists, is_level;
    tr_vec3 anchor; /* the point that is held, from the centre of mass and in the body's frame */
    tr_vec3 offset; /* from the target to where that point should be */
    tr_vec3 target;
} tr_pull;

/* What is kept between steps for a body, a hinge's base, or an obstacle that a body has come near. */
typedef struct {
    tr_node node;
    tr_box box; /* whatever rests on it reaches into this */
    bool has_box;
    tr_nodes hinged; /* the bodies hinged to it; some may have come off since */

    tr_hinge hinge;
    tr_pull pull;
    tr_vec3 force, torque;
    double sleep_time;
    bool is_moving;         /* false at rest or out of play */
    uint64_t skipped_frame; /* one that it sits out, because it was started at that frame's time */
    struct {
        bool needs_check; /* a script has placed it, and it has not been looked at since */
        bool is_ghost;    /* it collides with no other body until it has drifted clear */
        bool climbs;      /* an obstacle is in its way, so it goes up */
        uint64_t number;  /* in the order that bodies became ghosts, from 1 */
        tr_vec3 centre;   /* of a sphere inside it */
        double radius;
        tr_box bounds;
    } crowding;
    uint64_t indexed_in; /* the last step for which its box was worked out */
    uint64_t step;       /* the last in which it was a member of an island */
    size_t member;
    struct {
        tr_pose pose;
        tr_vec3 velocity, spin;
    } written; /* what physics last wrote, to tell a script's changes from its own */

    struct {
        uint64_t frame;
        tr_affine now, before;
    } seen; /* as an obstacle */
} tr_physics_row;

typedef struct {
    tr_rigid_body rigid;
    tr_physics_row *row;
    double max_translation; /* in this step, since its neighbours are known only so far out */
    tr_colliders obstacles;
    TR_ARRAY(size_t) neighbours;
    dBodyID body;
    dJointID hinge;         /* or NULL */
    tr_vec3 start_velocity; /* of the present substep, after its impacts */
    bool flies;             /* nothing acted on it in that substep but gravity and forces */
    double shifted;         /* how far overlaps have moved it in this step */
} tr_island_member;

typedef struct {
    TR_ARRAY(tr_island_member) members;
    tr_vec3 origin;
    double seconds;      /* of the step */
    double seconds_left; /* of the frame, as the step begins */
} tr_island;

struct tr_physics {
    tr_world *world;
    tr_vec3 gravity;
    tr_sparse rows;
    tr_sparse_set awake;
    tr_index *bodies, *walkers;
    tr_index_items found;
    struct {
        tr_box box;         /* around the ghosts of this step */
        tr_nodes drawables; /* the solids in it */
        tr_index *index;    /* by index in `drawables`, of those that are no bodies */
    } near_ghosts;
    uint64_t frame, step, ghost_count, landforms_version;
    double frame_seconds;
    tr_table hulls_by_geometry;
    TR_ARRAY(struct tr_cached_hull *) hulls;
    dWorldID solver; /* NULL until first needed */
    dJointGroupID contacts;
    tr_contact_points points; /* of the present substep */
    dGeomID ray;
};

/* physics.c */
tr_physics_row *tr_physics_row_of(tr_physics *physics, tr_node node);
tr_physics_row *tr_physics_find_row(const tr_physics *physics, tr_node node);
void tr_physics_wake(tr_physics *physics, tr_node body);

/* island.c */
void tr_physics_step(tr_physics *physics, double seconds, double seconds_left);

/* rigid_body.c */
tr_rigid_transform tr_rigid_transform_of(const tr_world *world, tr_node node);

/* False for what is no body, or is hidden, scaled to nothing or too large. On success the caller frees the
 * colliders. */
bool tr_rigid_body_read(tr_physics *physics, tr_node node, tr_rigid_body *rigid);
void tr_rigid_body_write_motion(tr_world *world, const tr_rigid_body *rigid);

/* False unless it is a true box, ball or cylinder. */
bool tr_primitive_collider(const tr_world *world, tr_node drawable, tr_vec3 origin, tr_collider *collider);
tr_collider tr_walker_collider(const tr_world *world, tr_node walker, tr_vec3 origin);

/* In cubic metres; a hull's is a guess from its box. */
double tr_collider_volume(const tr_collider *collider);

/* The radius of a sphere about the collider's centre that is inside it. */
double tr_collider_inner_radius(const tr_collider *collider);

/* Skips a degenerate triangle. */
void tr_collider_add_triangle(tr_collider *collider, tr_vec3 a, tr_vec3 b, tr_vec3 c);
void tr_colliders_free(tr_colliders *colliders);
void tr_physics_clear_hull_cache(tr_physics *physics);

/* environment.c */
void tr_physics_index_walkers(tr_physics *physics);
void tr_physics_index_solids_near_ghosts(tr_physics *physics);
void tr_gather_obstacles(tr_physics *physics, const tr_island *island, tr_island_member *member);

/* narrow_phase.c. Each fills in at most `most` contacts, whose normals point into the first collider, and returns how
 * many. */
int tr_collide_sphere_mesh(const tr_collider *sphere, const tr_collider *triangles, int most, dContactGeom *contacts);
int tr_collide_hull(const tr_collider *hull, const tr_collider *other, int most, dContactGeom *contacts);

/* Of one collider's contacts with obstacles, from `first` on, drops those with internal edges. */
void tr_remove_internal_edges(tr_contact_points *points, size_t first);

/* response.c. Bounces and separates the bodies, then makes the contact joints for a substep of that length. */
void tr_respond_to_contacts(tr_physics *physics, tr_island *island, double seconds);

/* crowding.c. Notes where the body is, and tells whether it is a ghost. */
bool tr_update_ghost(tr_physics *physics, tr_physics_row *row, const tr_rigid_body *rigid);
void tr_move_ghost(const tr_physics *physics, tr_island_member *member, double seconds);

/* solver.c */
void tr_island_solve(tr_physics *physics, tr_island *island);
void tr_solver_close(tr_physics *physics);

/* controls.c. NULL if the body has no hinge. */
const tr_hinge *tr_hinge_of(const tr_physics *physics, tr_node body);

/* pulling.c. The most that a pull can accelerate the body by; 0 if it has none. */
double tr_strongest_pull(const tr_physics_row *row, const tr_rigid_body *rigid);

/* Call it before each substep. */
void tr_physics_add_pull(const tr_physics *physics, const tr_island *island, const tr_island_member *member,
                         double seconds);

/* buoyancy.c. Call it before each substep. */
void tr_physics_add_fluid_forces(const tr_physics *physics, const tr_island *island, const tr_island_member *member);

/* Whether it is at the surface of water that moves, and so must not fall asleep. */
bool tr_physics_is_in_moving_water(const tr_physics *physics, const tr_rigid_body *rigid);
