/* Builds geometry: polygons by ear clipping, normals and bounds. */
#include "asset/geometry.h"

#include <string.h>

tr_geometry *tr_geometry_create(void)
{
    tr_geometry *geometry = TR_NEW(tr_geometry);
    geometry->references = 1;
    return geometry;
}

tr_geometry *tr_geometry_retain(tr_geometry *geometry)
{
    geometry->references++;
    return geometry;
}

static void free_geometry(tr_geometry *geometry)
{
    TR_EACH (morph, geometry->morphs) {
        free(morph->shifts.items);
        free(morph->tangent_shifts.items);
    }
    free(geometry->tangents.items);
    free(geometry->second_uvs.items);
    free(geometry->branches.items);
    free(geometry->leaves);
    tr_model_material_free(geometry->material);
    free(geometry->morphs.items);
    free(geometry->joints.items);
    free(geometry->influences.items);
    free(geometry->vertices.items);
    free(geometry->indices.items);
    free(geometry);
}

void tr_geometry_release(tr_geometry *geometry)
{
    while (geometry && --geometry->references == 0) {
        tr_geometry *coarser = geometry->coarser;
        free_geometry(geometry);
        geometry = coarser;
    }
}

uint32_t tr_geometry_add_vertex(tr_geometry *geometry, tr_vec3 position, tr_vec3 normal, double u, double v)
{
    tr_vertex vertex = {.uv = {(float)u, (float)v}, .color = {255, 255, 255, 255}};
    tr_normalize(&normal);
    tr_to_floats(position, vertex.position);
    tr_to_floats(normal, vertex.normal);
    TR_PUSH(geometry->vertices, vertex);
    return (uint32_t)geometry->vertices.count - 1;
}

void tr_geometry_add_triangle(tr_geometry *geometry, uint32_t a, uint32_t b, uint32_t c)
{
    TR_PUSH(geometry->indices, a);
    TR_PUSH(geometry->indices, b);
    TR_PUSH(geometry->indices, c);
}

static tr_vec3 point_at(const tr_geometry *geometry, uint32_t index)
{
    return tr_from_floats(geometry->vertices.items[index].position);
}

tr_vec3 tr_geometry_face_vector(const tr_geometry *geometry, const uint32_t triangle[3])
{
    tr_vec3 first = point_at(geometry, triangle[0]);
    return tr_cross(tr_sub(point_at(geometry, triangle[1]), first), tr_sub(point_at(geometry, triangle[2]), first));
}

static double turn_of(const tr_geometry *geometry, uint32_t a, uint32_t b, uint32_t c, tr_vec3 normal)
{
    return tr_dot(tr_geometry_face_vector(geometry, (uint32_t[]){a, b, c}), normal);
}

/* An ear is a convex corner whose triangle holds no other corner. */
static bool is_ear(const tr_geometry *geometry, const uint32_t *ring, size_t count, size_t tip, tr_vec3 normal)
{
    uint32_t a = ring[(tip + count - 1) % count], b = ring[tip], c = ring[(tip + 1) % count];
    if (turn_of(geometry, a, b, c, normal) <= 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        tr_vec3 point = point_at(geometry, ring[i]);
        if (tr_same(point, point_at(geometry, a)) || tr_same(point, point_at(geometry, b)) ||
            tr_same(point, point_at(geometry, c)))
            continue;
        if (turn_of(geometry, a, b, ring[i], normal) >= 0 && turn_of(geometry, b, c, ring[i], normal) >= 0 &&
            turn_of(geometry, c, a, ring[i], normal) >= 0)
            return false;
    }
    return true;
}

void tr_geometry_add_polygon(tr_geometry *geometry, const uint32_t *corners, size_t count)
{
    tr_vec3 normal = TR_ZERO;
    for (size_t i = 2; i < count; i++)
        normal =
            tr_add(normal, tr_geometry_face_vector(geometry, (uint32_t[]){corners[0], corners[i - 1], corners[i]}));

    uint32_t *ring = tr_copy(corners, count * sizeof *ring);
    bool tangled = false; /* with no ear to be found, the rest becomes a fan */
    for (size_t tip = 1; count >= 3; count--) {
        tip %= count;
        for (size_t tried = 0; count > 3 && !tangled && !is_ear(geometry, ring, count, tip, normal);) {
            tip = (tip + 1) % count;
            tangled = ++tried == count;
        }
        tr_geometry_add_triangle(geometry, ring[(tip + count - 1) % count], ring[tip], ring[(tip + 1) % count]);
        memmove(ring + tip, ring + tip + 1, (count - tip - 1) * sizeof *ring);
    }
    free(ring);
}

/* Replaces an array that has an item for each vertex by one that has an item for each index. Others stay. */
static void *unshared(const tr_geometry *geometry, void *items, size_t *count, size_t *capacity, size_t item_size)
{
    if (*count != geometry->vertices.count)
        return items;
    char *own = tr_alloc(geometry->indices.count, item_size);
    for (size_t i = 0; i < geometry->indices.count; i++)
        memcpy(own + i * item_size, (char *)items + geometry->indices.items[i] * item_size, item_size);
    free(items);
    *count = *capacity = geometry->indices.count;
    return own;
}

#define UNSHARE(geometry, array) \
    ((array).items = unshared(geometry, (array).items, &(array).count, &(array).capacity, sizeof *(array).items))

static void unshare_vertices(tr_geometry *geometry)
{
    TR_EACH (morph, geometry->morphs) {
        UNSHARE(geometry, morph->shifts);
        UNSHARE(geometry, morph->tangent_shifts);
    }
    UNSHARE(geometry, geometry->tangents);
    UNSHARE(geometry, geometry->second_uvs);
    UNSHARE(geometry, geometry->influences);
    UNSHARE(geometry, geometry->vertices); /* last, since the others are measured against it */
    for (size_t i = 0; i < geometry->indices.count; i++)
        geometry->indices.items[i] = (uint32_t)i;
}

void tr_geometry_shade(tr_geometry *geometry, bool smooth)
{
    if (!smooth)
        unshare_vertices(geometry);
    tr_vec3 *sums = tr_alloc(geometry->vertices.count, sizeof *sums);
    for (size_t i = 0; i < geometry->indices.count; i += 3) {
        const uint32_t *triangle = geometry->indices.items + i;
        tr_vec3 face = tr_geometry_face_vector(geometry, triangle);
        for (int k = 0; k < 3; k++)
            sums[triangle[k]] = tr_add(sums[triangle[k]], face);
    }
    for (size_t i = 0; i < geometry->vertices.count; i++)
        tr_to_floats(tr_normalize(&sums[i]) ? sums[i] : TR_AXIS_Y, geometry->vertices.items[i].normal);
    free(sums);
}

static void extend(tr_box *box, const float position[3])
{
    tr_vec3 point = tr_from_floats(position);
    *box = tr_box_join(*box, (tr_box){point, point});
}

static void add_vertex_to_bounds(tr_geometry *geometry, size_t index)
{
    const tr_vertex *vertex = &geometry->vertices.items[index];
    extend(&geometry->bounds, vertex->position);
    geometry->colored |= memcmp(vertex->color, "\xff\xff\xff\xff", 4) != 0;
    geometry->translucent |= vertex->color[3] < 255;
    TR_EACH (morph, geometry->morphs)
        extend(&morph->bounds, morph->shifts.items[index].position);
    if (!geometry->joints.count)
        return;
    const tr_influence *influence = &geometry->influences.items[index];
    float total = 0;
    for (int i = 0; i < 4; i++) {
        total += influence->weights[i];
        if (influence->weights[i] > 0)
            extend(&geometry->joints.items[influence->joints[i]].bounds, vertex->position);
    }
    if (total < 0.999F)
        extend(&geometry->unskinned_bounds, vertex->position);
}

void tr_geometry_finish(tr_geometry *geometry)
{
    geometry->bounds = geometry->unskinned_bounds = TR_EMPTY_BOX;
    TR_EACH (joint, geometry->joints)
        joint->bounds = TR_EMPTY_BOX;
    TR_EACH (morph, geometry->morphs)
        morph->bounds = TR_EMPTY_BOX;
    bool *used = tr_alloc(geometry->vertices.count, sizeof *used);
    TR_EACH (index, geometry->indices)
        used[*index] = true;
    for (size_t i = 0; i < geometry->vertices.count; i++)
        if (used[i])
            add_vertex_to_bounds(geometry, i);
    free(used);
}
