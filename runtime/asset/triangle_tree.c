/* A bounding volume hierarchy of a geometry's triangles, searched by branch and bound. */
#include "asset/triangle_tree.h"

/* Below DEEPEST_BY_PLACE, branches are halved by count, which 32 more levels always finish. */
enum { LEAF_SIZE = 6, DEEPEST_BY_PLACE = 48, DEEPEST = DEEPEST_BY_PLACE + 34 };

typedef struct tr_triangle_branch {
    float min[3], max[3];
    uint32_t first, count; /* of a leaf's triangles; with no count, the first of two branches */
} branch;

typedef struct {
    float centre[3];
    uint32_t triangle;
} entry;

static const float *corner_of(const tr_geometry *geometry, uint32_t triangle, int corner)
{
    return geometry->vertices.items[geometry->indices.items[(size_t)triangle * 3 + (size_t)corner]].position;
}

static const branch EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void extend(branch *box, const float point[3])
{
    for (int k = 0; k < 3; k++) {
        box->min[k] = point[k] < box->min[k] ? point[k] : box->min[k];
        box->max[k] = point[k] > box->max[k] ? point[k] : box->max[k];
    }
}

static entry *list_entries(const tr_geometry *geometry, uint32_t count)
{
    entry *entries = tr_alloc(count, sizeof *entries);
    for (uint32_t i = 0; i < count; i++) {
        entries[i].triangle = i;
        for (int corner = 0; corner < 3; corner++)
            for (int k = 0; k < 3; k++)
                entries[i].centre[k] += corner_of(geometry, i, corner)[k] / 4;
    }
    return entries;
}

/* About the middle of their longest side. Returns how many come first: some, and not all. */
static uint32_t divide(entry *entries, uint32_t count)
{
    enum { SAMPLES = 256 };
    branch box = EMPTY;
    for (uint32_t i = 0; i < count; i += count / SAMPLES + 1)
        extend(&box, entries[i].centre);
    int axis = 0;
    for (int k = 1; k < 3; k++)
        axis = box.max[k] - box.min[k] > box.max[axis] - box.min[axis] ? k : axis;
    float middle = box.min[axis] / 2 + box.max[axis] / 2;
    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        entry moved = entries[i];
        entries[i] = entries[low];
        entries[low] = moved;
        low += moved.centre[axis] < middle;
    }
    return low > 0 && low < count ? low : count / 2;
}

static void grow_branches(tr_geometry *geometry, entry *entries, uint32_t count)
{
    struct task {
        uint32_t branch, depth;
    } pending[DEEPEST + 1] = {{0, 0}};
    TR_PUSH(geometry->branches, (branch){.count = count});
    for (size_t left = 1; left;) {
        struct task task = pending[--left];
        branch parent = geometry->branches.items[task.branch];
        if (parent.count <= LEAF_SIZE)
            continue;
        uint32_t low = task.depth < DEEPEST_BY_PLACE ? divide(entries + parent.first, parent.count) : parent.count / 2;
        uint32_t first = (uint32_t)geometry->branches.count;
        geometry->branches.items[task.branch] = (branch){.first = first};
        TR_PUSH(geometry->branches, (branch){.first = parent.first, .count = low});
        TR_PUSH(geometry->branches, (branch){.first = parent.first + low, .count = parent.count - low});
        pending[left++] = (struct task){first + 1, task.depth + 1};
        pending[left++] = (struct task){first, task.depth + 1};
    }
}

static void fit_box(const tr_geometry *geometry, branch *fitted)
{
    branch box = EMPTY;
    box.first = fitted->first;
    box.count = fitted->count;
    for (uint32_t i = box.first; i < box.first + box.count; i++)
        for (int corner = 0; corner < 3; corner++)
            extend(&box, corner_of(geometry, geometry->leaves[i], corner));
    for (uint32_t i = box.first; !box.count && i < box.first + 2; i++) {
        extend(&box, geometry->branches.items[i].min);
        extend(&box, geometry->branches.items[i].max);
    }
    *fitted = box;
}

static void build(tr_geometry *geometry)
{
    uint32_t count = (uint32_t)(geometry->indices.count / 3);
    entry *entries = list_entries(geometry, count);
    grow_branches(geometry, entries, count);
    geometry->leaves = tr_alloc(count, sizeof *geometry->leaves);
    for (uint32_t i = 0; i < count; i++)
        geometry->leaves[i] = entries[i].triangle;
    free(entries);
    for (size_t i = geometry->branches.count; i-- > 0;)
        fit_box(geometry, &geometry->branches.items[i]);
}

typedef struct {
    const branch *branch;
    double bound;
} candidate;

static inline candidate candidate_of(const branch *at, const tr_affine *frame, const tr_triangle_search *search)
{
    tr_box box = {tr_from_floats(at->min), tr_from_floats(at->max)};
    return (candidate){at, search->bound(search, tr_box_transformed(box, frame))};
}

static void offer_leaf(const tr_geometry *geometry, candidate at, const tr_affine *frame, tr_triangle_search *search)
{
    const branch *leaf = at.branch;
    for (uint32_t i = leaf->first; i < leaf->first + leaf->count && at.bound < search->best; i++) {
        tr_vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = tr_affine_point(frame, tr_from_floats(corner_of(geometry, geometry->leaves[i], k)));
        search->vertices = &geometry->indices.items[(size_t)geometry->leaves[i] * 3];
        search->offer(search, corners);
    }
}

void tr_search_geometry(tr_geometry *geometry, const tr_affine *frame, size_t most, tr_triangle_search *search)
{
    if (geometry->topology != TR_TRIANGLES || geometry->indices.count < 3)
        return;
    if (!geometry->leaves)
        build(geometry);
    const branch *branches = geometry->branches.items;
    candidate pending[DEEPEST + 1];
    pending[0] = (candidate){branches, -INFINITY};
    for (size_t left = 1, tried = 0; left && tried < most;) {
        candidate at = pending[--left];
        if (!(at.bound < search->best))
            continue;
        tried += at.branch->count ? at.branch->count : 1;
        if (at.branch->count) {
            offer_leaf(geometry, at, frame, search);
            continue;
        }
        candidate a = candidate_of(&branches[at.branch->first], frame, search),
                  b = candidate_of(&branches[at.branch->first + 1], frame, search);
        pending[left++] = a.bound <= b.bound ? b : a;
        pending[left++] = a.bound <= b.bound ? a : b;
    }
}

void tr_search_posed(const tr_geometry *geometry, const tr_morph_vertex *vertices, const tr_affine *frame,
                     tr_triangle_search *search)
{
    for (size_t i = 0; geometry->topology == TR_TRIANGLES && i + 2 < geometry->indices.count; i += 3) {
        tr_vec3 corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] = tr_affine_point(frame, tr_from_floats(vertices[geometry->indices.items[i + k]].position));
        search->vertices = &geometry->indices.items[i];
        search->offer(search, corners);
    }
}

void tr_search_box(const tr_oriented_box *box, tr_triangle_search *search)
{
    static const uint8_t FACES[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    tr_vec3 at[8], min = box->box.min, max = box->box.max;
    search->vertices = NULL;
    for (int i = 0; i < 8; i++)
        at[i] = tr_affine_point(&box->frame,
                                (tr_vec3){i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z});
    for (int i = 0; i < 6; i++)
        for (int k = 1; k < 3; k++)
            search->offer(search, (tr_vec3[]){at[FACES[i][0]], at[FACES[i][k]], at[FACES[i][k + 1]]});
}
