/* Builds the tree top down, splitting each node at the midpoint of its centroids along their widest axis. */
#include "collision/broad_phase.h"

/* Nodes deeper than MIDPOINT_LEVELS are split by count, which ends within 32 more levels. */
enum { LEAF_SIZE = 24, MIDPOINT_LEVELS = 64, MAX_DEPTH = MIDPOINT_LEVELS + 34 };

static const double FURTHEST = 1e30;

typedef struct tr_broad_phase_proxy {
    tr_box box;
    uint32_t item;
} proxy;

typedef struct tr_broad_phase_node {
    tr_box box;
    uint32_t start, end; /* among the proxies */
    uint32_t children;   /* the first of two, or 0 for a leaf */
    uint32_t depth;
} tree_node;

void tr_broad_phase_add(tr_broad_phase *tree, uint32_t item, tr_box box)
{
    if (!tr_finite(tr_add(box.min, box.max)))
        box = tr_box_around(TR_ZERO, tr_scale(TR_ONES, FURTHEST));
    TR_PUSH(tree->proxies, (proxy){box, item});
}

static tr_vec3 doubled_centre(const proxy *one)
{
    return tr_add(one->box.min, one->box.max);
}

/* The box around the doubled centre of every `stride`th proxy. */
static tr_box centroid_bounds(const proxy *proxies, const tree_node *parent, uint32_t stride)
{
    tr_box centroids = TR_EMPTY_BOX;
    for (uint32_t i = parent->start; i < parent->end; i += stride)
        centroids = tr_box_join(centroids, (tr_box){doubled_centre(&proxies[i]), doubled_centre(&proxies[i])});
    return centroids;
}

/* Partitions the node's proxies, and returns where its second child starts. */
static uint32_t partition(proxy *proxies, const tree_node *parent)
{
    uint32_t count = parent->end - parent->start, middle = parent->start;
    tr_box centroids = centroid_bounds(proxies, parent, count / 16);
    if (tr_same(centroids.min, centroids.max))
        centroids = centroid_bounds(proxies, parent, 1);
    tr_vec3 half = tr_box_half(centroids);
    tr_vec3 axis = half.x == tr_largest(half) ? TR_AXIS_X : half.y == tr_largest(half) ? TR_AXIS_Y : TR_AXIS_Z;
    double split = tr_dot(tr_box_centre(centroids), axis);
    /* Always swapping is quicker than a branch that goes either way by chance. */
    for (uint32_t i = parent->start; i < parent->end && parent->depth < MIDPOINT_LEVELS; i++) {
        proxy next = proxies[i];
        proxies[i] = proxies[middle];
        proxies[middle] = next;
        middle += tr_dot(doubled_centre(&next), axis) < split;
    }
    return middle > parent->start && middle < parent->end ? middle : parent->start + count / 2;
}

static void refit(tr_broad_phase *tree)
{
    tree_node *nodes = tree->nodes.items;
    for (size_t i = tree->nodes.count; i-- > 0;) {
        tree_node *at = &nodes[i];
        at->box = at->children ? tr_box_join(nodes[at->children].box, nodes[at->children + 1].box) : TR_EMPTY_BOX;
        for (uint32_t k = at->start; !at->children && k < at->end; k++)
            at->box = tr_box_join(at->box, tree->proxies.items[k].box);
    }
}

/* Depth first, so that most of the work is on proxies that are still in the cache. */
void tr_broad_phase_build(tr_broad_phase *tree)
{
    TR_PUSH(tree->nodes, (tree_node){.end = (uint32_t)tree->proxies.count});
    uint32_t stack[MAX_DEPTH] = {0};
    for (size_t count = 1; count;) {
        uint32_t id = stack[--count], children = (uint32_t)tree->nodes.count;
        tree_node parent = tree->nodes.items[id];
        if (parent.end - parent.start <= LEAF_SIZE)
            continue;
        uint32_t middle = partition(tree->proxies.items, &parent);
        tree->nodes.items[id].children = children;
        TR_PUSH(tree->nodes, (tree_node){.start = parent.start, .end = middle, .depth = parent.depth + 1});
        TR_PUSH(tree->nodes, (tree_node){.start = middle, .end = parent.end, .depth = parent.depth + 1});
        stack[count++] = children + 1;
        stack[count++] = children;
    }
    refit(tree);
}

/* Visits the leaves that overlap a box and hold proxies from `start` on. */
typedef struct {
    tr_box box;
    uint32_t start;
    size_t count;
    uint32_t stack[MAX_DEPTH];
} traversal;

static const tree_node *next_leaf(const tr_broad_phase *tree, traversal *walk)
{
    while (walk->count) {
        const tree_node *at = &tree->nodes.items[walk->stack[--walk->count]];
        if (at->end <= walk->start || !tr_aabbs_overlap(at->box, walk->box))
            continue;
        if (!at->children)
            return at;
        walk->stack[walk->count++] = at->children + 1;
        walk->stack[walk->count++] = at->children;
    }
    return NULL;
}

static size_t proxies_in_box(const tr_broad_phase *tree, const tree_node *leaf, const tr_box *box,
                             uint32_t found[LEAF_SIZE])
{
    size_t count = 0;
    for (uint32_t i = leaf->start; i < leaf->end; i++) {
        found[count] = i;
        count += tr_aabbs_overlap(tree->proxies.items[i].box, *box);
    }
    return count;
}

static void pair_leaves(const tr_broad_phase *tree, const tree_node *one, const tree_node *other,
                        tr_broad_phase_callback *callback, void *context)
{
    const proxy *proxies = tree->proxies.items;
    uint32_t these[LEAF_SIZE] = {0}, those[LEAF_SIZE] = {0};
    size_t these_count = proxies_in_box(tree, one, &other->box, these);
    size_t those_count = these_count ? proxies_in_box(tree, other, &one->box, those) : 0;
    for (size_t i = 0; i < these_count; i++)
        for (size_t k = one == other ? i + 1 : 0; k < those_count; k++)
            if (tr_aabbs_overlap(proxies[these[i]].box, proxies[those[k]].box))
                callback(context, proxies[these[i]].item, proxies[those[k]].item);
}

void tr_broad_phase_find_pairs(const tr_broad_phase *tree, tr_broad_phase_callback *callback, void *context)
{
    TR_EACH (leaf, tree->nodes) {
        if (leaf->children)
            continue;
        traversal walk = {leaf->box, leaf->start, 1};
        for (const tree_node *other; (other = next_leaf(tree, &walk));)
            pair_leaves(tree, leaf, other, callback, context);
    }
}

void tr_broad_phase_query(const tr_broad_phase *tree, uint32_t query_item, tr_box box,
                          tr_broad_phase_callback *callback, void *context)
{
    traversal walk = {box, 0, 1};
    for (const tree_node *leaf; (leaf = next_leaf(tree, &walk));)
        for (uint32_t i = leaf->start; i < leaf->end; i++)
            if (tr_aabbs_overlap(tree->proxies.items[i].box, box))
                callback(context, tree->proxies.items[i].item, query_item);
}

void tr_broad_phase_clear(tr_broad_phase *tree)
{
    tree->proxies.count = tree->nodes.count = 0;
}

void tr_broad_phase_free(tr_broad_phase *tree)
{
    free(tree->proxies.items);
    free(tree->nodes.items);
}
