/* Internal edge removal. Each tile or triangle is tested alone, so a body that has sunk a hair into one sees the edge
 * of the next as a kerb. A contact's plane separates a convex collider from all that lies behind it, so a piece that is
 * wholly behind another contact's plane has no business pushing in a direction of its own. */
#include "physics/state.h"

/* Cosines of the angles within which two contacts count as being on one surface. A round body's contact must lie right
 * under its axis, or its spin would throw it up. A flat one needs support from both sides of a seam. */
static const double SAME_PLANE[] = {[TR_BOX_COLLIDER] = 1 - 2e-4,
                                    [TR_SPHERE_COLLIDER] = 1 - 1e-12,
                                    [TR_CYLINDER_COLLIDER] = 1 - 1e-6,
                                    [TR_MESH_COLLIDER] = 1 - 2e-4};

/* NULL for a piece that has none. */
static const tr_vec3 *triangle_of(const tr_contact_point *point)
{
    size_t index = (size_t)point->contact.side2;
    return index < point->other->corners.count / 3 ? &point->other->corners.items[index * 3] : NULL;
}

/* Where two faces lie together, either may have given the normal. The scenery's does not wobble with the body. */
static void snap_to_face(tr_contact_point *point)
{
    const tr_collider *obstacle = point->other;
    const tr_vec3 *corners = triangle_of(point);
    tr_vec3 normal = tr_inverse_rotate(obstacle->transform.rotation, tr_from_ode(point->contact.normal)),
            face = TR_ZERO;
    if (corners)
        face = tr_cross(tr_sub(corners[1], corners[0]), tr_sub(corners[2], corners[0]));
    else if (obstacle->kind == TR_BOX_COLLIDER)
        face = (tr_vec3){round(normal.x), round(normal.y), round(normal.z)};
    if (!tr_normalize(&face) || tr_dot(face, normal) < SAME_PLANE[point->own->kind])
        return;
    face = tr_quat_rotate(obstacle->transform.rotation, face);
    dAssignVector3(point->contact.normal, face.x, face.y, face.z);
}

/* The support function of the convex piece of scenery that is touched: how far it reaches in that direction. */
static double support(const tr_contact_point *point, tr_vec3 direction)
{
    const tr_collider *obstacle = point->other;
    tr_vec3 own = tr_inverse_rotate(obstacle->transform.rotation, direction);
    double middle = tr_dot(tr_from_ode(dGeomGetPosition(obstacle->geom)), direction);
    if (obstacle->kind == TR_BOX_COLLIDER)
        return middle + tr_dot(tr_abs(own), obstacle->half);
    if (obstacle->kind == TR_SPHERE_COLLIDER)
        return middle + obstacle->half.y;
    if (obstacle->kind == TR_CYLINDER_COLLIDER)
        return middle + hypot(own.x, own.y) * obstacle->half.x + fabs(own.z) * obstacle->half.z;
    const tr_vec3 *corners = triangle_of(point);
    if (!corners)
        return NAN;
    return middle + tr_max(tr_dot(corners[0], own), tr_max(tr_dot(corners[1], own), tr_dot(corners[2], own)));
}

static bool is_behind(const tr_contact_point *point, const tr_contact_point *plane)
{
    tr_vec3 normal = tr_from_ode(plane->contact.normal);
    return support(point, normal) <= support(plane, normal) + TR_MIN_HALF_EXTENT;
}

/* The two sides of a ridge are each behind the other, and both are real. */
static bool is_hidden(const tr_contact_point *point, const tr_contact_point *all, size_t count)
{
    for (const tr_contact_point *other = all; other < all + count; other++)
        if (tr_dot(tr_from_ode(point->contact.normal), tr_from_ode(other->contact.normal)) <
                SAME_PLANE[point->own->kind] &&
            is_behind(point, other) &&
            (!is_behind(other, point) ||
             (point->own->kind == TR_SPHERE_COLLIDER && other->contact.depth > point->contact.depth)))
            return true;
    return false;
}

void tr_remove_internal_edges(tr_contact_points *points, size_t first)
{
    for (size_t i = first; i < points->count; i++)
        snap_to_face(&points->items[i]);
    for (size_t i = first; i < points->count;)
        if (is_hidden(&points->items[i], &points->items[first], points->count - first))
            points->items[i] = points->items[--points->count];
        else
            i++;
}
