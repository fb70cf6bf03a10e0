#include "collision/broad_phase.h"

/* Below the uneven levels, branches are halved by count, which ends within 32 more. */
enum { LEAF_SIZE = 24, UNEVEN_LEVELS = 64, DEEPEST = UNEVEN_LEVELS + 34 };

static const double FURTHEST = 1e30;

typedef struct tr_broad_phase_proxy {
    tr_box box;
    uint32_t item;
} member;

typedef struct tr_broad_phase_branch {
    tr_box box;
    uint32_t start, end; /* among the members */
    uint32_t halves;     /* the first of two, or 0 for a leaf */
    uint32_t level;
} branch;

static inline bool touch(const tr_box *a, const tr_box *b)
{
    return (a->min.x <= b->max.x) & (b->min.x <= a->max.x) & (a->min.y <= b->max.y) & (b->min.y <= a->max.y) &
           (a->min.z <= b->max.z) & (b->min.z <= a->max.z);
}

void tr_broad_phase_add(tr_broad_phase *crowd, uint32_t item, tr_box box)
{
    if (!tr_finite(tr_add(box.min, box.max)))
        box = tr_box_around(TR_ZERO, tr_scale(TR_ONES, FURTHEST));
    TR_PUSH(crowd->members, (member){box, item});
}

static tr_vec3 doubled_centre(const member *one)
{
    return tr_add(one->box.min, one->box.max);
}

/* Around the doubled centres of every `stride`th. */
static tr_box spread_of(const member *members, const branch *whole, uint32_t stride)
{
    tr_box spread = TR_EMPTY_BOX;
    for (uint32_t i = whole->start; i < whole->end; i += stride)
        spread = tr_box_join(spread, (tr_box){doubled_centre(&members[i]), doubled_centre(&members[i])});
    return spread;
}

/* Parts them across their widest spread, and returns where the second half starts. */
static uint32_t part(member *members, const branch *whole)
{
    uint32_t count = whole->end - whole->start, middle = whole->start;
    tr_box spread = spread_of(members, whole, count / 16);
    if (tr_same(spread.min, spread.max))
        spread = spread_of(members, whole, 1);
    tr_vec3 half = tr_box_half(spread);
    tr_vec3 axis = half.x == tr_largest(half) ? TR_AXIS_X : half.y == tr_largest(half) ? TR_AXIS_Y : TR_AXIS_Z;
    double divide = tr_dot(tr_box_centre(spread), axis);
    /* Always swapping is quicker than a branch that goes either way by chance. */
    for (uint32_t i = whole->start; i < whole->end && whole->level < UNEVEN_LEVELS; i++) {
        member next = members[i];
        members[i] = members[middle];
        members[middle] = next;
        middle += tr_dot(doubled_centre(&next), axis) < divide;
    }
    return middle > whole->start && middle < whole->end ? middle : whole->start + count / 2;
}

static void fit_boxes(tr_broad_phase *crowd)
{
    branch *branches = crowd->branches.items;
    for (size_t i = crowd->branches.count; i-- > 0;) {
        branch *at = &branches[i];
        at->box = at->halves ? tr_box_join(branches[at->halves].box, branches[at->halves + 1].box) : TR_EMPTY_BOX;
        for (uint32_t k = at->start; !at->halves && k < at->end; k++)
            at->box = tr_box_join(at->box, crowd->members.items[k].box);
    }
}

/* Depth first, so that most of the work is on members that are still in the cache. */
void tr_broad_phase_build(tr_broad_phase *crowd)
{
    TR_PUSH(crowd->branches, (branch){.end = (uint32_t)crowd->members.count});
    uint32_t pending[DEEPEST] = {0};
    for (size_t count = 1; count;) {
        uint32_t id = pending[--count], halves = (uint32_t)crowd->branches.count;
        branch whole = crowd->branches.items[id];
        if (whole.end - whole.start <= LEAF_SIZE)
            continue;
        uint32_t middle = part(crowd->members.items, &whole);
        crowd->branches.items[id].halves = halves;
        TR_PUSH(crowd->branches, (branch){.start = whole.start, .end = middle, .level = whole.level + 1});
        TR_PUSH(crowd->branches, (branch){.start = middle, .end = whole.end, .level = whole.level + 1});
        pending[count++] = halves + 1;
        pending[count++] = halves;
    }
    fit_boxes(crowd);
}

/* A walk through the leaves that touch a box and hold members from `start` on. */
typedef struct {
    tr_box box;
    uint32_t start;
    size_t count;
    uint32_t pending[DEEPEST];
} search;

static const branch *next_leaf(const tr_broad_phase *crowd, search *walk)
{
    while (walk->count) {
        const branch *at = &crowd->branches.items[walk->pending[--walk->count]];
        if (at->end <= walk->start || !touch(&at->box, &walk->box))
            continue;
        if (!at->halves)
            return at;
        walk->pending[walk->count++] = at->halves + 1;
        walk->pending[walk->count++] = at->halves;
    }
    return NULL;
}

static size_t pick(const tr_broad_phase *crowd, const branch *leaf, const tr_box *box, uint32_t picked[LEAF_SIZE])
{
    size_t count = 0;
    for (uint32_t i = leaf->start; i < leaf->end; i++) {
        picked[count] = i;
        count += touch(&crowd->members.items[i].box, box);
    }
    return count;
}

static void pair_leaves(const tr_broad_phase *crowd, const branch *one, const branch *other,
                        tr_broad_phase_callback *meet, void *context)
{
    const member *members = crowd->members.items;
    uint32_t these[LEAF_SIZE] = {0}, those[LEAF_SIZE] = {0};
    size_t these_count = pick(crowd, one, &other->box, these);
    size_t those_count = these_count ? pick(crowd, other, &one->box, those) : 0;
    for (size_t i = 0; i < these_count; i++)
        for (size_t k = one == other ? i + 1 : 0; k < those_count; k++)
            if (touch(&members[these[i]].box, &members[those[k]].box))
                meet(context, members[these[i]].item, members[those[k]].item);
}

void tr_broad_phase_find_pairs(const tr_broad_phase *crowd, tr_broad_phase_callback *meet, void *context)
{
    TR_EACH (leaf, crowd->branches) {
        if (leaf->halves)
            continue;
        search walk = {leaf->box, leaf->start, 1};
        for (const branch *other; (other = next_leaf(crowd, &walk));)
            pair_leaves(crowd, leaf, other, meet, context);
    }
}

void tr_broad_phase_query(const tr_broad_phase *crowd, uint32_t stranger, tr_box box, tr_broad_phase_callback *meet,
                          void *context)
{
    search walk = {box, 0, 1};
    for (const branch *leaf; (leaf = next_leaf(crowd, &walk));)
        for (uint32_t i = leaf->start; i < leaf->end; i++)
            if (touch(&crowd->members.items[i].box, &box))
                meet(context, crowd->members.items[i].item, stranger);
}

void tr_broad_phase_empty(tr_broad_phase *crowd)
{
    crowd->members.count = crowd->branches.count = 0;
}

void tr_broad_phase_free(tr_broad_phase *crowd)
{
    free(crowd->members.items);
    free(crowd->branches.items);
}
