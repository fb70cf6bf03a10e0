/* Decides which objects enter and leave each viewer's scope. They leave further off than they enter (hysteresis). */
#include "net/publish/interest.h"

#include "net/publish/replication_policy.h"
#include "scene/components/body.h"

/* As shares of the sight: how far the eye may stray from the anchor, and how far off an object in scope is dropped. */
static const double STRAY = 0.02, LEAVING = 1.1;
static const double LONGEST_SIGHT = 1e15;

static bool is_in_scope(const tr_interest *interest, tr_node node)
{
    return tr_scope_has_slot(&interest->scope, tr_node_slot(node));
}

static void add_to_scope(tr_interest *interest, tr_node node)
{
    tr_entity_table *table = interest->scope.table;
    tr_entity *entity = tr_entity_find(table, node);
    if (!entity) {
        entity = tr_entity_create(table, node);
        tr_replication_begin(table, entity);
    }
    tr_scope_add(&interest->scope, entity);
}

/* From a point to a box. It has no branches, because the processor could not predict them. */
static inline double squared_distance(const tr_root_extent *where, tr_vec3 point)
{
    tr_vec3 gap = tr_sub(tr_abs(tr_sub(where->centre, point)), where->half);
    tr_vec3 doubled = tr_add(gap, tr_abs(gap));
    return tr_dot(doubled, doubled) / 4;
}

static inline bool is_in_sight(const tr_interest *interest, const tr_root_extent *where, bool is_held)
{
    double reach = interest->sight * (double[]){1 + STRAY, LEAVING}[is_held];
    return squared_distance(where, interest->anchor) <= reach * reach;
}

/* True if a root has come into sight or gone out of it. Few have, so this is asked ahead of all else. */
static inline bool has_crossed(const tr_interest *interest, uint32_t slot, const tr_root_extent *where)
{
    bool is_held = tr_scope_has_slot(&interest->scope, slot);
    return is_in_sight(interest, where, is_held) != is_held;
}

static bool is_wanted(const tr_interest *interest, tr_node node, bool is_held)
{
    const tr_world *world = interest->roots->world;
    tr_user_id audience = tr_node_audience(world, node);
    if ((audience && audience != interest->user) || tr_node_is_render_only(world, node) ||
        (!is_held && tr_withhold_object(interest->concealment, node)))
        return false;
    tr_node parent = tr_node_parent(world, node);
    if (parent)
        return is_in_scope(interest, parent);
    tr_root_extent where = tr_root_bounds(interest->roots, tr_node_slot(node));
    return node == interest->scope.avatar || is_in_sight(interest, &where, is_held);
}

static bool is_due(const tr_interest *interest, tr_node node)
{
    return !is_in_scope(interest, node) && is_wanted(interest, node, false);
}

static void admit(tr_interest *interest, tr_node root)
{
    if (!is_due(interest, root))
        return;
    TR_EACH_IN_TREE (node, interest->roots->world, root)
        if (is_due(interest, node))
            add_to_scope(interest, node);
}

static void dismiss(tr_interest *interest, tr_node root)
{
    if (!is_in_scope(interest, root) || is_wanted(interest, root, true))
        return;
    TR_EACH_IN_TREE (node, interest->roots->world, root) {
        tr_replicated_entity *replicated = tr_scope_find(&interest->scope, node);
        if (replicated)
            tr_replicated_entity_drop(replicated);
    }
}

/* Admitting comes first, so that an object put into a new group is not sent afresh. */
static void review(tr_interest *interest, const tr_nodes *nodes)
{
    const tr_world *world = interest->roots->world;
    TR_EACH (node, *nodes)
        if (tr_node_exists(world, *node))
            admit(interest, *node);
    TR_EACH (node, *nodes)
        if (tr_node_exists(world, *node))
            dismiss(interest, *node);
}

/* An object under review. It is plain if nothing but distance decides who has it. */
typedef struct {
    tr_node node;
    bool is_plain;
    tr_root_extent where;
} subject;

static subject subject_of(const tr_root_index *roots, tr_node node)
{
    const tr_world *world = roots->world;
    if (!tr_node_exists(world, node) || tr_node_parent(world, node) || tr_node_audience(world, node) ||
        tr_node_is_render_only(world, node))
        return (subject){node};
    return (subject){node, true, tr_root_bounds(roots, tr_node_slot(node))};
}

static void review_subjects(tr_interest *interest, const subject *subjects, size_t count, tr_nodes *doubtful)
{
    doubtful->count = 0;
    for (const subject *each = subjects; each < subjects + count; each++)
        if (!each->is_plain || has_crossed(interest, tr_node_slot(each->node), &each->where) ||
            each->node == interest->scope.avatar)
            TR_PUSH(*doubtful, each->node);
    review(interest, doubtful);
}

void tr_interests_review(const tr_interests *interests, const tr_nodes *nodes)
{
    if (!nodes->count || !interests->count)
        return;
    subject *subjects = tr_alloc(nodes->count, sizeof *subjects);
    for (size_t i = 0; i < nodes->count; i++)
        subjects[i] = subject_of(interests->items[0]->roots, nodes->items[i]);
    tr_nodes doubtful = {0};
    TR_EACH (interest, *interests)
        if ((*interest)->is_placed)
            review_subjects(*interest, subjects, nodes->count, &doubtful);
    free(doubtful.items);
    free(subjects);
}

/* Lists the roots in the box that have crossed the edge of sight. */
static void find_crossings(const tr_interest *interest, tr_box box, tr_nodes *crossings)
{
    crossings->count = 0;
    const tr_index_items *found = tr_root_index_search(interest->roots, box);
    TR_EACH (slot, *found) {
        tr_root_extent where = tr_root_bounds(interest->roots, *slot);
        if (has_crossed(interest, *slot, &where))
            TR_PUSH(*crossings, tr_root_at(interest->roots, *slot));
    }
}

typedef struct {
    double square; /* of its distance */
    tr_node node;
} candidate;

static int nearest_first(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    if (a->square != b->square)
        return a->square < b->square ? -1 : 1;
    return (tr_node_slot(a->node) > tr_node_slot(b->node)) - (tr_node_slot(a->node) < tr_node_slot(b->node));
}

static void admit_nearest_first(tr_interest *interest, const tr_nodes *roots)
{
    TR_ARRAY(candidate) due = {0};
    TR_EACH (node, *roots)
        if (is_due(interest, *node)) {
            tr_root_extent where = tr_root_bounds(interest->roots, tr_node_slot(*node));
            TR_PUSH(due, (candidate){squared_distance(&where, interest->anchor), *node});
        }
    if (due.count)
        qsort(due.items, due.count, sizeof *due.items, nearest_first);
    TR_EACH (each, due)
        admit(interest, each->node);
    free(due.items);
}

static void change_avatar(tr_interest *interest, tr_node avatar)
{
    tr_node both[] = {interest->scope.avatar, avatar};
    interest->scope.avatar = avatar;
    review(interest, &(tr_nodes){both, TR_COUNT(both)});
    for (size_t i = 0; i < TR_COUNT(both); i++) {
        tr_replicated_entity *replicated = tr_scope_find(&interest->scope, both[i]);
        if (replicated) {
            tr_replicated_entity_mark_dirty(replicated, (tr_fields){TR_PREDICTED_PROPERTIES});
            tr_replicated_entity_update_sampling(replicated);
        }
    }
}

void tr_interest_move(tr_interest *interest, tr_vec3 eye, double sight, tr_node avatar)
{
    tr_vec3 old_anchor = interest->anchor;
    double old_sight = interest->sight;
    eye = tr_finite(eye) ? eye : old_anchor;
    sight = tr_clamp(sight, 0, LONGEST_SIGHT);
    bool strayed = !interest->is_placed || sight != old_sight || tr_distance(eye, old_anchor) > sight * STRAY;
    if (strayed) {
        interest->anchor = eye;
        interest->sight = sight;
    }
    if (avatar != interest->scope.avatar)
        change_avatar(interest, avatar);
    if (!strayed)
        return;
    tr_nodes crossings = {0};
    double old_reach = old_sight * LEAVING, reach = sight * (1 + STRAY);
    find_crossings(interest, tr_box_around(old_anchor, tr_scale(TR_ONES, old_reach)), &crossings);
    TR_EACH (node, crossings)
        dismiss(interest, *node);
    /* After a short move, the search around the old anchor has covered all that is in sight of the new one. */
    if (!interest->is_placed || tr_distance(eye, old_anchor) + reach > old_reach)
        find_crossings(interest, tr_box_around(eye, tr_scale(TR_ONES, reach)), &crossings);
    admit_nearest_first(interest, &crossings);
    free(crossings.items);
    interest->is_placed = true;
}
