/* Reads a body's colliders, mass data and motion from the world, and writes its motion back. */
#include "asset/deform.h"
#include "physics/state.h"
#include "scene/components/material.h"
#include "scene/components/velocity.h"
#include "scene/node.h"
#include "scene/query.h"
#include "scene/transform.h"

/* No axis is easier to turn about than this share of the hardest, or a needle would upset the solver. */
static const double LEAST_INERTIA = 1e-3;

struct tr_cached_hull {
    tr_link link;
    tr_geometry *geometry;
    tr_hull hull;
};

static const tr_hull *hull_of(tr_physics *physics, tr_geometry *geometry)
{
    uint64_t hash = tr_hash_number((uintptr_t)geometry);
    struct tr_cached_hull *kept = tr_table_find(&physics->hulls_by_geometry, hash);
    if (!kept) {
        kept = TR_NEW(struct tr_cached_hull);
        kept->geometry = tr_geometry_retain(geometry);
        tr_hull_build(geometry, &kept->hull);
        tr_table_add(&physics->hulls_by_geometry, &kept->link, hash);
        TR_PUSH(physics->hulls, kept);
    }
    return &kept->hull;
}

void tr_physics_clear_hull_cache(tr_physics *physics)
{
    TR_EACH (kept, physics->hulls) {
        tr_table_remove(&physics->hulls_by_geometry, &(*kept)->link);
        tr_geometry_release((*kept)->geometry);
        free(*kept);
    }
    tr_table_free(&physics->hulls_by_geometry);
    physics->hulls_by_geometry = (tr_table){0};
    free(physics->hulls.items);
    physics->hulls = (tr_physics){0}.hulls;
}

void tr_colliders_free(tr_colliders *colliders)
{
    TR_EACH (collider, *colliders)
        free(collider->corners.items);
    free(colliders->items);
}

void tr_collider_add_triangle(tr_collider *collider, tr_vec3 a, tr_vec3 b, tr_vec3 c)
{
    double longest = tr_max(tr_distance(a, b), tr_max(tr_distance(b, c), tr_distance(c, a)));
    double height = tr_length(tr_cross(tr_sub(b, a), tr_sub(c, a))) / longest;
    /* ODE rounds corners to floats, which must not bring them into line. */
    double furthest = tr_max(tr_length(a), tr_max(tr_length(b), tr_length(c)));
    if (!(height > tr_max(1e-5, furthest * 1e-6)) || furthest > 1e8)
        return;
    TR_PUSH(collider->corners, a);
    TR_PUSH(collider->corners, b);
    TR_PUSH(collider->corners, c);
}

tr_rigid_transform tr_rigid_transform_of(const tr_world *world, tr_node node)
{
    if (!node)
        return (tr_rigid_transform){TR_ZERO, TR_NO_TURN};
    return (tr_rigid_transform){tr_node_world_position(world, node),
                                tr_quat_from_axes(tr_node_world_axes(world, node))};
}

static tr_vec3 thickened(tr_vec3 half)
{
    return (tr_vec3){tr_max(half.x, TR_MIN_HALF_EXTENT), tr_max(half.y, TR_MIN_HALF_EXTENT),
                     tr_max(half.z, TR_MIN_HALF_EXTENT)};
}

static double smallest(tr_vec3 v)
{
    return tr_min(v.x, tr_min(v.y, v.z));
}

static tr_collider box_collider(const tr_world *world, tr_node drawable, tr_vec3 origin)
{
    tr_oriented_box own = tr_drawable_box(world, drawable);
    tr_affine frame = own.frame;
    frame.origin = tr_sub(frame.origin, origin);
    tr_axes axes;
    bool has_axes = tr_axes_facing(frame.z, frame.y, frame.x, &axes) ||
                    tr_axes_facing(tr_cross(frame.x, frame.y), frame.y, frame.x, &axes);
    tr_vec3 stretch = {tr_length(frame.x), tr_length(frame.y), tr_length(frame.z)};
    return (tr_collider){
        .drawable = drawable,
        .transform = {tr_affine_point(&frame, tr_box_centre(own.box)), has_axes ? tr_quat_from_axes(axes) : TR_NO_TURN},
        .half = thickened(tr_mul(tr_box_half(own.box), stretch)),
        .material = tr_drawable_surface(world, drawable)};
}

static bool are_perpendicular(tr_vec3 a, tr_vec3 b)
{
    return fabs(tr_dot(a, b)) <= 1e-6 * tr_length(a) * tr_length(b);
}

static bool are_alike(double a, double b)
{
    return fabs(a - b) <= 0.01 * a;
}

bool tr_primitive_collider(const tr_world *world, tr_node drawable, tr_vec3 origin, tr_collider *collider)
{
    const tr_mesh *mesh = tr_node_mesh(world, drawable);
    tr_affine frame = tr_drawable_box(world, drawable).frame;
    *collider = box_collider(world, drawable, origin);
    if (!mesh->unit_shape || !are_perpendicular(frame.x, frame.y) || !are_perpendicular(frame.y, frame.z) ||
        !are_perpendicular(frame.z, frame.x))
        return false;
    const tr_primitive *made = &mesh->primitive;
    bool round = are_alike(collider->half.x, collider->half.y);
    if (made->shape == TR_SPHERE && round && are_alike(collider->half.x, collider->half.z))
        collider->kind = TR_SPHERE_COLLIDER;
    else if (made->shape == TR_CYLINDER && round && made->size[0] == made->size[1])
        collider->kind = TR_CYLINDER_COLLIDER;
    else
        return made->shape == TR_CUBE;
    return true;
}

/* A cylinder that is clear of the ground, so that it pushes bodies aside and not down. It is a little wider than the
 * walker's capsule, so that it also reaches bodies that are solid. */
tr_collider tr_walker_collider(const tr_world *world, tr_node walker, tr_vec3 origin)
{
    tr_collider collider = box_collider(world, walker, origin);
    collider.kind = TR_CYLINDER_COLLIDER;
    collider.transform.rotation = tr_quat_mul(collider.transform.rotation, tr_quat_about(TR_AXIS_X, 90));
    collider.half = thickened((tr_vec3){collider.half.x * 1.15, collider.half.x * 1.15, collider.half.y * 0.95});
    collider.material.friction = 0;
    return collider;
}

/* Makes the collider the mesh's convex hull. A flat or deforming mesh stays a box. */
static void wrap_in_hull(tr_physics *physics, tr_collider *collider, tr_vec3 origin)
{
    const tr_mesh *mesh = tr_node_mesh(physics->world, collider->drawable);
    const tr_hull *hull = hull_of(physics, mesh->geometry);
    if (!hull->face_count || tr_geometry_deforms(mesh->geometry) || smallest(collider->half) < 10 * TR_MIN_HALF_EXTENT)
        return;
    tr_affine frame = tr_drawable_box(physics->world, collider->drawable).frame;
    frame.origin = tr_sub(frame.origin, origin);
    tr_vec3 corners[TR_HULL_CORNERS], middle = TR_ZERO;
    for (int i = 0; i < hull->corner_count; i++) {
        corners[i] = tr_affine_point(&frame, tr_mul(hull->corners[i], mesh->stretch));
        middle = tr_add_scaled(middle, corners[i], 1.0 / hull->corner_count);
    }
    for (int i = 0; i < hull->corner_count; i++)
        corners[i] = tr_inverse_rotate(collider->transform.rotation, tr_sub(corners[i], middle));
    int mirrored = tr_affine_determinant(&frame) < 0;
    for (const tr_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++)
        tr_collider_add_triangle(collider, corners[face->corners[0]], corners[face->corners[1 + mirrored]],
                                 corners[face->corners[2 - mirrored]]);
    if (collider->corners.count) {
        collider->kind = TR_MESH_COLLIDER;
        collider->transform.position = middle;
    }
}

/* A ring of cylinders, since a hull would close its hole. False unless it is a torus that is not stretched. */
static bool add_torus_colliders(const tr_world *world, tr_node drawable, tr_rigid_body *rigid)
{
    enum { LINKS = 16 };
    const tr_mesh *mesh = tr_node_mesh(world, drawable);
    if (!mesh || !mesh->unit_shape || mesh->primitive.shape != TR_TORUS)
        return false;
    tr_affine frame = tr_drawable_box(world, drawable).frame;
    double scale = tr_length(frame.x);
    if (!(scale > 0) || !are_alike(scale, tr_length(frame.y)) || !are_alike(scale, tr_length(frame.z)))
        return false;
    double radius = mesh->primitive.size[0] * scale, thickness = mesh->primitive.size[1] * scale;
    tr_collider whole = box_collider(world, drawable, rigid->transform.position), link = whole;
    tr_axes axes = tr_quat_axes(whole.transform.rotation);
    link.kind = TR_CYLINDER_COLLIDER;
    link.half = thickened((tr_vec3){thickness, thickness, radius * tan(TR_PI / LINKS)});
    for (int i = 0; i < LINKS; i++) {
        double angle = 2 * TR_PI * i / LINKS;
        tr_vec3 out = tr_add_scaled(tr_scale(axes.side, cos(angle)), axes.up, sin(angle));
        link.transform.position = tr_add_scaled(whole.transform.position, out, radius);
        link.transform.rotation = tr_quat_from_axes((tr_axes){out, axes.forward, tr_cross(out, axes.forward)});
        TR_PUSH(rigid->colliders, link);
    }
    return true;
}

static void find_colliders(tr_physics *physics, tr_rigid_body *rigid)
{
    const tr_world *world = physics->world;
    TR_EACH_IN_TREE (drawable, world, rigid->node) {
        if (!tr_node_is_collidable(world, drawable) || !tr_node_shown(world, drawable) ||
            add_torus_colliders(world, drawable, rigid))
            continue;
        tr_collider collider;
        if (!tr_node_mesh(world, drawable))
            collider = box_collider(world, drawable, rigid->transform.position);
        else if (!tr_primitive_collider(world, drawable, rigid->transform.position, &collider))
            wrap_in_hull(physics, &collider, rigid->transform.position);
        TR_PUSH(rigid->colliders, collider);
    }
}

/* For each kind of collider, its volume and its second moment along each axis, as shares of its bounding box's. */
static const struct {
    double volume;
    tr_vec3 spread;
} MASS_FACTORS[] = {[TR_BOX_COLLIDER] = {1, {1, 1, 1}},
                    [TR_SPHERE_COLLIDER] = {TR_PI / 6, {0.6, 0.6, 0.6}},
                    [TR_CYLINDER_COLLIDER] = {TR_PI / 4, {0.75, 0.75, 1}},
                    [TR_MESH_COLLIDER] = {0.5, {0.7, 0.7, 0.7}}};

double tr_collider_volume(const tr_collider *collider)
{
    return 8 * MASS_FACTORS[collider->kind].volume * collider->half.x * collider->half.y * collider->half.z;
}

double tr_collider_inner_radius(const tr_collider *collider)
{
    return smallest(collider->half) * (collider->corners.count ? 0.3 : 1);
}

static void add_point_mass(tr_affine *inertia, tr_vec3 at, double mass)
{
    inertia->x = tr_add_scaled(inertia->x, tr_cross(at, tr_cross(TR_AXIS_X, at)), mass);
    inertia->y = tr_add_scaled(inertia->y, tr_cross(at, tr_cross(TR_AXIS_Y, at)), mass);
    inertia->z = tr_add_scaled(inertia->z, tr_cross(at, tr_cross(TR_AXIS_Z, at)), mass);
}

static void add_inertia(tr_affine *inertia, const tr_collider *collider, double share)
{
    tr_axes axes = tr_quat_axes(collider->transform.rotation);
    tr_vec3 spread = tr_scale(MASS_FACTORS[collider->kind].spread, share / 3);
    add_point_mass(inertia, collider->transform.position, share);
    add_point_mass(inertia, tr_scale(axes.side, collider->half.x), spread.x);
    add_point_mass(inertia, tr_scale(axes.up, collider->half.y), spread.y);
    add_point_mass(inertia, tr_scale(axes.forward, collider->half.z), spread.z);
}

static tr_box bounds_of(const tr_collider *collider)
{
    tr_affine frame =
        tr_affine_from_pose(&(tr_pose){collider->transform.position, collider->transform.rotation, TR_ONES});
    if (collider->kind == TR_SPHERE_COLLIDER)
        return tr_box_around(collider->transform.position, collider->half);
    tr_box own = collider->corners.count ? TR_EMPTY_BOX : tr_box_around(TR_ZERO, collider->half);
    TR_EACH (corner, collider->corners)
        own = tr_box_join(own, (tr_box){*corner, *corner});
    return tr_box_transformed(own, &frame);
}

/* Finds the centre of mass and the inertia, moves the body's frame to that centre, and puts its colliders in that
 * frame. */
static void compute_mass_data(tr_rigid_body *rigid)
{
    double volume = 0;
    tr_vec3 centre = TR_ZERO;
    TR_EACH (collider, rigid->colliders)
        volume += tr_collider_volume(collider);
    TR_EACH (collider, rigid->colliders)
        centre = tr_add_scaled(centre, collider->transform.position, tr_collider_volume(collider) / volume);
    tr_quat rotation = rigid->transform.rotation;
    tr_box bounds = tr_box_around(centre, TR_ZERO);
    rigid->min_extent = rigid->colliders.count ? INFINITY : 1;
    TR_EACH (collider, rigid->colliders) {
        bounds = tr_box_join(bounds, bounds_of(collider));
        collider->transform =
            (tr_rigid_transform){tr_inverse_rotate(rotation, tr_sub(collider->transform.position, centre)),
                                 tr_quat_mul(tr_quat_inverse(rotation), collider->transform.rotation)};
        add_inertia(&rigid->inertia, collider, tr_collider_volume(collider) / volume);
        rigid->min_extent = tr_min(rigid->min_extent, tr_collider_inner_radius(collider));
        rigid->radius = tr_max(rigid->radius, tr_length(collider->transform.position) + tr_length(collider->half));
    }
    rigid->bounds =
        (tr_box){tr_add(rigid->transform.position, bounds.min), tr_add(rigid->transform.position, bounds.max)};
    rigid->origin = tr_inverse_rotate(rotation, tr_scale(centre, -1));
    rigid->transform.position = tr_add(rigid->transform.position, centre);
}

static void condition_inertia(tr_affine *inertia)
{
    double hardest = tr_max(inertia->x.x, tr_max(inertia->y.y, inertia->z.z));
    double extra = hardest > 0 ? hardest * LEAST_INERTIA : 1;
    inertia->x.x += extra;
    inertia->y.y += extra;
    inertia->z.z += extra;
}

bool tr_rigid_body_read(tr_physics *physics, tr_node node, tr_rigid_body *rigid)
{
    const tr_world *world = physics->world;
    if (!tr_node_exists(world, node) || tr_node_rigid_root(world, node) != node || !tr_node_shown(world, node))
        return false;
    tr_affine parent = tr_node_parent_frame(world, node);
    *rigid = (tr_rigid_body){.node = node,
                             .transform = tr_rigid_transform_of(world, node),
                             .velocity = tr_affine_vector(&parent, tr_node_velocity(world, node)),
                             .spin = tr_scale(tr_node_spin(world, node), tr_radians(1)),
                             .mass = tr_clamp(tr_node_physics_material(world, node).mass, TR_MIN_MASS, TR_MAX_MASS)};
    rigid->spin = tr_quat_rotate(tr_rigid_transform_of(world, tr_node_parent(world, node)).rotation, rigid->spin);
    find_colliders(physics, rigid);
    compute_mass_data(rigid);
    condition_inertia(&rigid->inertia);
    /* Every comparison fails for a number that has overflowed. */
    bool is_valid = rigid->radius <= 2 * TR_MAX_RIGID_SIZE &&
                    tr_length(rigid->transform.position) <= 2 * TR_MAX_DISTANCE &&
                    tr_affine_determinant(&rigid->inertia) > 0 && isfinite(tr_length(rigid->velocity)) &&
                    tr_finite(rigid->spin) && tr_node_localize_vector(world, node, TR_ONES, &(tr_vec3){0});
    if (!is_valid)
        tr_colliders_free(&rigid->colliders);
    return is_valid;
}

void tr_rigid_body_write_motion(tr_world *world, const tr_rigid_body *rigid)
{
    tr_vec3 velocity;
    if (!tr_node_localize_vector(world, rigid->node, rigid->velocity, &velocity) ||
        tr_length(velocity) > TR_MAX_DISTANCE)
        velocity = TR_ZERO;
    tr_node_set_velocity(world, rigid->node, velocity);
    tr_quat parent = tr_rigid_transform_of(world, tr_node_parent(world, rigid->node)).rotation;
    tr_node_set_spin(world, rigid->node, tr_scale(tr_inverse_rotate(parent, rigid->spin), tr_degrees(1)));
}
