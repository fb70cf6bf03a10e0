/* Cleans a reader's geometry, makes its normals, and welds its vertices. */
#include "import/shape.h"

#include <meshoptimizer.h>
#include <string.h>

void tr_add_face(tr_geometry *geometry, const uint32_t *corners, size_t count)
{
    enum { MOST_CLIPPED = 5000 };
    if (geometry->topology != TR_TRIANGLES)
        for (size_t i = 0; i < count; i++)
            TR_PUSH(geometry->indices, corners[i]);
    else if (count > 3 && count <= MOST_CLIPPED)
        tr_geometry_add_polygon(geometry, corners, count);
    else
        for (size_t i = 2; i < count; i++)
            tr_geometry_add_triangle(geometry, corners[0], corners[i - 1], corners[i]);
}

void tr_begin_influences(tr_geometry *geometry)
{
    geometry->influences.items = tr_alloc(geometry->vertices.count, sizeof(tr_influence));
    geometry->influences.count = geometry->influences.capacity = geometry->vertices.count;
}

void tr_add_influence(tr_influence *influence, size_t joint, double weight)
{
    int least = 0;
    for (int i = 1; i < 4; i++)
        if (influence->weights[i] < influence->weights[least])
            least = i;
    if (weight > influence->weights[least] && tr_is_sane(weight)) {
        influence->joints[least] = (uint16_t)joint;
        influence->weights[least] = (float)weight;
    }
}

void tr_finish_influences(tr_geometry *geometry)
{
    if (!geometry->joints.count)
        geometry->influences.count = 0;
    TR_EACH (influence, geometry->influences) {
        float *weights = influence->weights, total = weights[0] + weights[1] + weights[2] + weights[3];
        for (int i = 0; i < 4 && total > 0; i++)
            weights[i] /= total;
    }
}

static bool is_sane_point(const float point[3])
{
    return tr_is_sane(point[0]) && tr_is_sane(point[1]) && tr_is_sane(point[2]);
}

static bool has_normal(const tr_vertex *vertex)
{
    return vertex->normal[0] != 0 || vertex->normal[1] != 0 || vertex->normal[2] != 0;
}

/* True if every vertex has a normal. */
static bool clean_vertices(tr_geometry *geometry)
{
    bool all_have_normals = true;
    tr_vec3 fallback = geometry->topology == TR_TRIANGLES ? TR_ZERO : TR_AXIS_Y;
    TR_EACH (vertex, geometry->vertices) {
        tr_vec3 normal = tr_from_floats(vertex->normal);
        tr_to_floats(tr_normalize(&normal) ? normal : fallback, vertex->normal);
        all_have_normals &= has_normal(vertex);
        for (int i = 0; i < 3; i++)
            vertex->position[i] += 0.0F; /* so that -0 welds with 0 */
        for (int i = 0; i < 2; i++)
            vertex->uv[i] = tr_sane_or_zero(vertex->uv[i]);
    }
    return all_have_normals;
}

/* True if there were any. */
static bool drop_absurd_faces(tr_geometry *geometry)
{
    size_t corners = tr_corners_of(geometry->topology), kept = 0, count = geometry->indices.count;
    uint32_t *indices = geometry->indices.items;
    for (size_t at = 0; at + corners <= count; at += corners) {
        bool sane = true;
        for (size_t i = 0; i < corners; i++) {
            sane &= is_sane_point(geometry->vertices.items[indices[at + i]].position);
            indices[kept + i] = indices[at + i];
        }
        kept += sane ? corners : 0;
    }
    geometry->indices.count = kept;
    return kept < count;
}

static void *gather(void *items, size_t item_size, const uint32_t *sources, size_t count)
{
    char *gathered = tr_alloc(count, item_size);
    for (size_t i = 0; i < count; i++)
        memcpy(gathered + i * item_size, (char *)items + sources[i] * item_size, item_size);
    free(items);
    return gathered;
}

#define GATHER(array, sources, total)                                              \
    ((array).items = gather((array).items, sizeof *(array).items, sources, total), \
     (array).count = (array).capacity = total)

/* Vertex i becomes a copy of the old vertex sources[i], with all that it has. */
static void gather_vertices(tr_geometry *geometry, const uint32_t *sources, size_t total)
{
    GATHER(geometry->vertices, sources, total);
    if (geometry->tangents.count)
        GATHER(geometry->tangents, sources, total);
    if (geometry->second_uvs.count)
        GATHER(geometry->second_uvs, sources, total);
    if (geometry->influences.count)
        GATHER(geometry->influences, sources, total);
    TR_EACH (morph, geometry->morphs) {
        GATHER(morph->shifts, sources, total);
        if (morph->tangent_shifts.count)
            GATHER(morph->tangent_shifts, sources, total);
    }
}

/* The triangles round each place where there are vertices. */
typedef struct {
    uint32_t *place_of; /* by corner */
    uint32_t *starts;   /* by place, into `faces` */
    uint32_t *faces;
    float (*normals)[4]; /* by triangle: a unit vector, and a weight */
} neighbourhood;

static neighbourhood find_neighbours(const tr_geometry *geometry)
{
    size_t count = geometry->indices.count;
    neighbourhood n = {tr_alloc(count, sizeof *n.place_of), NULL, tr_alloc(count, sizeof *n.faces),
                       tr_alloc(count / 3, sizeof *n.normals)};
    struct meshopt_Stream positions = {geometry->vertices.items, sizeof(float[3]), sizeof(tr_vertex)};
    size_t places = meshopt_generateVertexRemapMulti(n.place_of, NULL, count, count, &positions, 1);
    n.starts = tr_alloc(places + 1, sizeof *n.starts);
    for (size_t i = 0; i < count; i++)
        n.starts[n.place_of[i]]++;
    for (size_t i = 1; i <= places; i++)
        n.starts[i] += n.starts[i - 1];
    for (size_t i = 0; i < count; i++)
        n.faces[--n.starts[n.place_of[i]]] = (uint32_t)(i / 3);
    for (size_t i = 0; i < count / 3; i++) {
        tr_vec3 face = tr_geometry_face_vector(geometry, geometry->indices.items + i * 3);
        n.normals[i][3] = (float)tr_length(face);
        tr_to_floats(tr_normalize(&face) ? face : TR_ZERO, n.normals[i]);
    }
    return n;
}

static tr_vec3 corner_normal(const neighbourhood *n, size_t corner, double least_cosine, const uint32_t *groups)
{
    enum { MOST_NEIGHBOURS = 128 }; /* or the hub of a large fan would take quadratic time */
    size_t face = corner / 3, start = n->starts[n->place_of[corner]], end = n->starts[n->place_of[corner] + 1];
    tr_vec3 own = tr_from_floats(n->normals[face]), sum = TR_ZERO;
    for (size_t i = start; i < end && end - start <= MOST_NEIGHBOURS; i++) {
        uint32_t other = n->faces[i];
        tr_vec3 normal = tr_from_floats(n->normals[other]);
        if (tr_dot(own, normal) >= least_cosine && (!groups || groups[face] & groups[other]))
            sum = tr_add_scaled(sum, normal, n->normals[other][3]);
    }
    return tr_normalize(&sum) ? sum : tr_normalize(&own) ? own : TR_AXIS_Y;
}

static tr_vec3 morphed_face_normal(const tr_geometry *geometry, const tr_morph *morph, size_t first)
{
    tr_vec3 corners[3];
    for (size_t i = 0; i < 3; i++)
        corners[i] = tr_add(tr_from_floats(geometry->vertices.items[first + i].position),
                            morph ? tr_from_floats(morph->shifts.items[first + i].position) : TR_ZERO);
    tr_vec3 normal = tr_cross(tr_sub(corners[1], corners[0]), tr_sub(corners[2], corners[0]));
    return tr_normalize(&normal) ? normal : TR_ZERO;
}

/* A flat face's normal turns with it. Each triangle must have three vertices of its own, in order. */
static void morph_flat_normals(tr_geometry *geometry)
{
    for (size_t first = 0; geometry->morphs.count && first < geometry->vertices.count; first += 3) {
        tr_vec3 rest = morphed_face_normal(geometry, NULL, first);
        TR_EACH (morph, geometry->morphs) {
            tr_vec3 turned = morphed_face_normal(geometry, morph, first);
            for (size_t i = first; i < first + 3 && !tr_same(turned, TR_ZERO); i++)
                if (!has_normal(&geometry->vertices.items[i]))
                    tr_to_floats(tr_sub(turned, rest), morph->shifts.items[i].normal);
        }
    }
}

static void make_normals(tr_geometry *geometry, tr_smoothing smoothing)
{
    size_t count = geometry->indices.count;
    gather_vertices(geometry, geometry->indices.items, count);
    for (size_t i = 0; i < count; i++)
        geometry->indices.items[i] = (uint32_t)i;
    if (smoothing.crease <= 0)
        morph_flat_normals(geometry);
    neighbourhood n = find_neighbours(geometry);
    double least_cosine = cos(tr_radians(tr_clamp(smoothing.crease, 0, 180))) - 1e-6;
    for (size_t i = 0; i < count; i++)
        if (!has_normal(&geometry->vertices.items[i]))
            tr_to_floats(corner_normal(&n, i, least_cosine, smoothing.groups), geometry->vertices.items[i].normal);
    free(n.place_of);
    free(n.starts);
    free(n.faces);
    free(n.normals);
}

static void mix_in(uint64_t *hashes, const void *items, size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++)
        hashes[i] = tr_hash_number(hashes[i]) ^ tr_hash_bytes((const char *)items + i * size, size);
}

#define MIX_IN(hashes, array) mix_in(hashes, (array).items, (array).count, sizeof *(array).items)

/* One number for all else that each vertex has, since vertices that differ in it must not be welded; or NULL. */
static uint64_t *hash_other_attributes(const tr_geometry *geometry)
{
    if (!geometry->tangents.count && !geometry->second_uvs.count && !geometry->influences.count &&
        !geometry->morphs.count)
        return NULL;
    uint64_t *hashes = tr_alloc(geometry->vertices.count, sizeof *hashes);
    MIX_IN(hashes, geometry->tangents);
    MIX_IN(hashes, geometry->second_uvs);
    MIX_IN(hashes, geometry->influences);
    TR_EACH (morph, geometry->morphs) {
        MIX_IN(hashes, morph->shifts);
        MIX_IN(hashes, morph->tangent_shifts);
    }
    return hashes;
}

static void weld(tr_geometry *geometry)
{
    size_t count = geometry->vertices.count;
    uint64_t *others = hash_other_attributes(geometry);
    struct meshopt_Stream streams[] = {{geometry->vertices.items, sizeof(tr_vertex), sizeof(tr_vertex)},
                                       {others, sizeof *others, sizeof *others}};
    /* The library takes indices only in threes. */
    size_t corners = geometry->indices.count;
    while (geometry->indices.count % 3) {
        uint32_t first = geometry->indices.items[0];
        TR_PUSH(geometry->indices, first);
    }
    uint32_t *remap = tr_alloc(count, sizeof *remap);
    size_t unique = meshopt_generateVertexRemapMulti(remap, geometry->indices.items, geometry->indices.count, count,
                                                     streams, others ? 2 : 1);
    geometry->indices.count = corners;
    uint32_t *sources = tr_alloc(unique, sizeof *sources);
    TR_EACH (index, geometry->indices) {
        sources[remap[*index]] = *index;
        *index = remap[*index];
    }
    gather_vertices(geometry, sources, unique);
    free(sources);
    free(remap);
    free(others);
}

uint32_t tr_add_shape(tr_import_job *job, tr_geometry *geometry, tr_vec3 origin, tr_smoothing smoothing)
{
    if (drop_absurd_faces(geometry)) {
        tr_import_job_warn(job,
                           tr_copy_text("some faces are left out, because their corners are absurd or not numbers"));
        smoothing = TR_USUAL_SMOOTHING;
    }
    if (!geometry->indices.count) {
        tr_geometry_release(geometry);
        return TR_NONE;
    }
    if (!clean_vertices(geometry))
        make_normals(geometry, smoothing);
    weld(geometry);
    tr_geometry_finish(geometry);
    TR_PUSH(job->model->geometries, geometry);
    TR_PUSH(job->origins, origin);
    return (uint32_t)job->model->geometries.count - 1;
}
