/* The narrow phase for the pairs that ODE handles badly, and the removal of contacts with internal edges. ODE's
 * contacts between two meshes are too sparse for anything to rest on, and it loses a small sphere against a large
 * triangle in the rounding of floats. */
#include "physics/state.h"

typedef struct {
    const tr_collider *hull;
    tr_rigid_transform transform;        /* the hull's; all else here is in its frame */
    tr_plane faces[2 * TR_HULL_CORNERS]; /* pointing in */
    size_t face_count;
    tr_box bounds;
    dContactGeom *contacts;
    int count, most;
    int triangle; /* of the other collider */
} manifold;

static tr_vec3 unit_normal_of(const tr_vec3 corners[3])
{
    tr_vec3 normal = tr_triangle_normal(corners);
    return tr_normalize(&normal) ? normal : TR_ZERO;
}

static void add(manifold *m, tr_vec3 point, tr_vec3 normal, double depth)
{
    point = tr_transform_point(m->transform, point);
    normal = tr_quat_rotate(m->transform.rotation, normal);
    for (int i = 0; i < m->count; i++)
        if (tr_distance(tr_from_ode(m->contacts[i].pos), point) < TR_MIN_HALF_EXTENT &&
            tr_dot(tr_from_ode(m->contacts[i].normal), normal) > 0.99)
            return;
    if (m->count < m->most)
        m->contacts[m->count++] = (dContactGeom){.pos = {point.x, point.y, point.z},
                                                 .normal = {normal.x, normal.y, normal.z},
                                                 .depth = depth,
                                                 .side2 = m->triangle};
}

/* A vertex of the hull has gone through the triangle if the segment to it from the hull's centre does. */
static void collide_vertices(manifold *m, const tr_vec3 triangle[3], tr_vec3 normal)
{
    double level = tr_dot(normal, triangle[0]);
    tr_vec3 sides[] = {tr_cross(triangle[1], triangle[0]), tr_cross(triangle[2], triangle[1]),
                       tr_cross(triangle[0], triangle[2])};
    TR_EACH (corner, m->hull->corners) {
        double depth = level - tr_dot(normal, *corner);
        if (level < 0 && depth >= 0 && tr_dot(sides[0], *corner) >= 0 && tr_dot(sides[1], *corner) >= 0 &&
            tr_dot(sides[2], *corner) >= 0)
            add(m, *corner, normal, depth);
    }
}

/* The normal is that of the nearest hull face that is turned to the triangle, so that the edges within a flat floor
 * catch nothing. */
static void add_inner_point(manifold *m, tr_vec3 point, tr_vec3 normal)
{
    double least = INFINITY, depth = INFINITY;
    tr_vec3 way_out = TR_ZERO;
    for (const tr_plane *face = m->faces; face < m->faces + m->face_count; face++) {
        double within = tr_dot(face->normal, point) + face->offset;
        least = tr_min(least, within);
        if (within < depth && tr_dot(face->normal, normal) > 0.3) {
            depth = within;
            way_out = face->normal;
        }
    }
    if (depth <= 2 * least + 4 * TR_MIN_HALF_EXTENT)
        add(m, point, way_out, tr_max(depth, 0));
}

/* Clips a triangle's edge to the hull's face planes (Cyrus-Beck), and makes a contact near each end of what is left. */
static void clip_edge(manifold *m, tr_vec3 from, tr_vec3 to, tr_vec3 normal)
{
    double enter = 0, leave = 1;
    for (const tr_plane *face = m->faces; face < m->faces + m->face_count && enter <= leave; face++) {
        double a = tr_dot(face->normal, from) + face->offset, b = tr_dot(face->normal, to) + face->offset;
        if (a < 0 && b < 0)
            return;
        if (a < 0)
            enter = tr_max(enter, a / (a - b));
        else if (b < 0)
            leave = tr_min(leave, a / (a - b));
    }
    if (enter > leave)
        return;
    add_inner_point(m, tr_mix(from, to, enter + (leave - enter) * 0.1), normal);
    add_inner_point(m, tr_mix(from, to, enter + (leave - enter) * 0.9), normal);
}

static void collide_triangle(manifold *m, tr_rigid_transform transform, const tr_vec3 corners[3])
{
    tr_vec3 triangle[3];
    for (int i = 0; i < 3; i++)
        triangle[i] = tr_inverse_rotate(m->transform.rotation,
                                        tr_sub(tr_transform_point(transform, corners[i]), m->transform.position));
    if (!tr_aabbs_overlap(tr_triangle_bounds(triangle), m->bounds))
        return;
    tr_vec3 normal = unit_normal_of(triangle);
    collide_vertices(m, triangle, normal);
    for (int i = 0; i < 3; i++)
        clip_edge(m, triangle[i], triangle[(i + 1) % 3], normal);
}

static void collide_box(manifold *m, tr_rigid_transform transform, tr_vec3 half)
{
    tr_vec3 axes[] = {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}};
    for (int side = 0; side < 6; side++) {
        double sign = side < 3 ? 1 : -1;
        tr_vec3 out = tr_scale(axes[side % 3], sign), u = tr_scale(axes[(side + 1) % 3], sign),
                v = axes[(side + 2) % 3];
        tr_vec3 low = tr_sub(out, tr_add(u, v)), high = tr_add(out, tr_add(u, v));
        collide_triangle(m, transform, (tr_vec3[]){low, tr_add(out, tr_sub(u, v)), high});
        collide_triangle(m, transform, (tr_vec3[]){low, high, tr_add(out, tr_sub(v, u))});
    }
}

int tr_collide_hull(const tr_collider *hull, const tr_collider *other, int most, dContactGeom *contacts)
{
    manifold m = {hull, tr_geom_transform(hull->geom), .bounds = TR_EMPTY_BOX, .contacts = contacts, .most = most};
    TR_EACH (corner, hull->corners)
        m.bounds = tr_box_join(m.bounds, (tr_box){*corner, *corner});
    for (size_t i = 0; i < hull->corners.count; i += 3) {
        tr_vec3 inward = tr_scale(unit_normal_of(&hull->corners.items[i]), -1);
        m.faces[m.face_count++] = (tr_plane){inward, -tr_dot(inward, hull->corners.items[i])};
    }
    tr_rigid_transform transform = tr_geom_transform(other->geom);
    if (other->kind == TR_BOX_COLLIDER)
        collide_box(&m, transform, other->half);
    for (size_t i = 0; i < other->corners.count; i += 3, m.triangle++)
        collide_triangle(&m, transform, &other->corners.items[i]);
    return m.count;
}

/* A contact that lies in the plane of a deeper one comes from an internal edge of the same surface. */
static bool hides(const dContactGeom *deeper, const dContactGeom *other)
{
    tr_vec3 apart = tr_sub(tr_from_ode(other->pos), tr_from_ode(deeper->pos));
    return deeper->depth >= other->depth && tr_dot(apart, tr_from_ode(deeper->normal)) < 1e-6;
}

static int keep_unhidden(dContactGeom *contacts, int count, int most, const dContactGeom *found)
{
    for (int i = 0; i < count; i++)
        if (hides(&contacts[i], found))
            return count;
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (!hides(found, &contacts[i]))
            contacts[kept++] = contacts[i];
    if (kept < most)
        contacts[kept++] = *found;
    return kept;
}

int tr_collide_sphere_mesh(const tr_collider *sphere, const tr_collider *triangles, int most, dContactGeom *contacts)
{
    tr_rigid_transform transform = tr_geom_transform(triangles->geom);
    tr_vec3 centre =
        tr_inverse_rotate(transform.rotation, tr_sub(tr_from_ode(dGeomGetPosition(sphere->geom)), transform.position));
    int count = 0;
    for (size_t i = 0; i < triangles->corners.count; i += 3) {
        const tr_vec3 *corners = &triangles->corners.items[i];
        tr_vec3 normal = unit_normal_of(corners);
        double height = tr_dot(tr_sub(centre, corners[0]), normal);
        if (height <= 0 || height > sphere->half.y)
            continue;
        tr_vec3 nearest = tr_closest_point_on_triangle(corners, normal, centre),
                point = tr_transform_point(transform, nearest);
        tr_vec3 out = tr_quat_rotate(transform.rotation, tr_sub(centre, nearest));
        double depth = sphere->half.y - tr_length(out);
        if (depth >= 0 && tr_normalize(&out))
            count = keep_unhidden(contacts, count, most,
                                  &(dContactGeom){.pos = {point.x, point.y, point.z},
                                                  .normal = {out.x, out.y, out.z},
                                                  .depth = depth,
                                                  .side2 = (int)(i / 3)});
    }
    return count;
}

/* Cosines of the angles within which two contacts count as being on one surface. A round body's contact must lie right
 * under its axis, or its spin would throw it up. A flat one needs support from both sides of a seam. */
static const double SAME_PLANE[] = {[TR_BOX_COLLIDER] = 1 - 2e-4,
                                    [TR_SPHERE_COLLIDER] = 1 - 1e-12,
                                    [TR_CYLINDER_COLLIDER] = 1 - 1e-6,
                                    [TR_MESH_COLLIDER] = 1 - 2e-4};

/* The obstacle's triangle that was touched; NULL if the obstacle is no mesh. */
static const tr_vec3 *triangle_of(const tr_contact_point *point)
{
    size_t index = (size_t)point->contact.side2;
    return index < point->other->corners.count / 3 ? &point->other->corners.items[index * 3] : NULL;
}

/* Where two faces lie together, either may have given the normal. The obstacle's is used, since it does not wobble with
 * the body. */
static void snap_to_face(tr_contact_point *point)
{
    const tr_collider *obstacle = point->other;
    const tr_vec3 *corners = triangle_of(point);
    tr_vec3 normal = tr_inverse_rotate(obstacle->transform.rotation, tr_from_ode(point->contact.normal)),
            face = TR_ZERO;
    if (corners)
        face = tr_triangle_normal(corners);
    else if (obstacle->kind == TR_BOX_COLLIDER)
        face = (tr_vec3){round(normal.x), round(normal.y), round(normal.z)};
    if (!tr_normalize(&face) || tr_dot(face, normal) < SAME_PLANE[point->own->kind])
        return;
    face = tr_quat_rotate(obstacle->transform.rotation, face);
    dAssignVector3(point->contact.normal, face.x, face.y, face.z);
}

/* The support function of the box, sphere, cylinder or triangle that is touched: how far it reaches in that
 * direction. */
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

/* Each tile or triangle is tested alone, so a body that has sunk slightly into one catches on the edge of the next. A
 * contact's plane separates a convex collider from all that lies behind it, so the contact of an obstacle that is
 * wholly behind another contact's plane is dropped. */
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
