/* Which objects a viewer knows: root objects within sight, less muted sounds and what is for someone else. */
#include "net/publish/entity.h"
#include "scene/components/body.h"

/* As shares of the sight: how far the eye may stray from the anchor, and how far off a known object is dropped. */
static const double STRAY = 0.02, LEAVING = 1.1;
static const double LONGEST_SIGHT = 1e15;

#define EVERYTHING ((tr_fields){TR_ALL_PROPERTIES, (1U << TR_EXTRA_COUNT) - 1})

tr_replicated_entity *tr_replicated_entity_find(const tr_viewer *viewer, tr_node node)
{
    const tr_entity *entity = tr_entity_find(viewer->publisher, node);
    return entity ? tr_table_find(&viewer->known, tr_hash_number(entity->id)) : NULL;
}

static inline bool knows_slot(const tr_viewer *viewer, uint32_t slot)
{
    const uint64_t *bits = tr_sparse_find(&viewer->slots_known, slot / 64);
    return bits && *bits >> slot % 64 & 1;
}

static bool knows(const tr_viewer *viewer, tr_node node)
{
    return knows_slot(viewer, tr_node_slot(node));
}

static void toggle_known(tr_viewer *viewer, tr_node node)
{
    *(uint64_t *)tr_sparse_make(&viewer->slots_known, tr_node_slot(node) / 64) ^= (uint64_t)1
                                                                                  << tr_node_slot(node) % 64;
}

void tr_replicated_entity_leave_queue(tr_replicated_entity *known)
{
    if (!known->turn.next)
        return;
    known->turn.next->previous = known->turn.previous;
    known->turn.previous->next = known->turn.next;
    known->turn = (tr_queue_link){0};
}

static void join_queue(tr_replicated_entity *known, tr_queue_link *head)
{
    tr_replicated_entity_leave_queue(known);
    known->turn = (tr_queue_link){head, head->previous};
    head->previous->next = &known->turn;
    head->previous = &known->turn;
}

void tr_replicated_entity_mark_dirty(tr_replicated_entity *known, tr_fields fields)
{
    tr_viewer *viewer = known->viewer;
    if (known->entity->node == viewer->avatar)
        fields.properties = tr_mask_without(fields.properties, TR_PREDICTED_PROPERTIES);
    if (!known->sent_in || tr_fields_are_empty(fields))
        return;
    bool newly_placed = fields.extras & ~known->dirty.extras & TR_EXTRA_BIT(TR_EXTRA_PLACE);
    known->dirty.properties = tr_mask_union(known->dirty.properties, fields.properties);
    known->dirty.extras |= fields.extras;
    bool repeats = viewer->publisher->tick - known->sent_in < TR_RESTING_TICKS && !known->entity->is_urgent;
    if (newly_placed || !known->turn.next)
        join_queue(known, repeats && !newly_placed ? &viewer->repeats : &viewer->news);
}

static void add_known(tr_viewer *viewer, tr_node node)
{
    tr_entity *entity = tr_entity_make(viewer->publisher, node);
    tr_replicated_entity *known = TR_NEW(tr_replicated_entity);
    *known = (tr_replicated_entity){
        .viewer = viewer, .entity = entity, .dirty = EVERYTHING, .watcher_place = (uint32_t)entity->watchers.count};
    TR_PUSH(entity->watchers, known);
    tr_table_add(&viewer->known, &known->link, tr_hash_number(entity->id));
    toggle_known(viewer, node);
    join_queue(known, &viewer->arrivals);
}

void tr_replicated_entity_drop(tr_replicated_entity *known)
{
    tr_viewer *viewer = known->viewer;
    tr_entity *entity = known->entity;
    if (known->sent_in)
        TR_PUSH(viewer->gone, entity->id);
    tr_replicated_entity_leave_queue(known);
    tr_sampler_leave(known);
    tr_table_remove(&viewer->known, &known->link);
    toggle_known(viewer, entity->node);
    tr_replicated_entity *last = entity->watchers.items[--entity->watchers.count];
    entity->watchers.items[last->watcher_place = known->watcher_place] = last;
    free(known);
    if (!entity->watchers.count)
        tr_entity_free(viewer->publisher, entity);
}

/* Without a branch, since which way it would go cannot be foreseen. */
static inline double squared_distance(const tr_root_extent *where, tr_vec3 point)
{
    tr_vec3 gap = tr_sub(tr_abs(tr_sub(where->centre, point)), where->half);
    tr_vec3 doubled = tr_add(gap, tr_abs(gap));
    return tr_dot(doubled, doubled) / 4;
}

static inline bool is_in_sight(const tr_viewer *viewer, const tr_root_extent *where, bool is_known)
{
    double reach = viewer->sight * (double[]){1 + STRAY, LEAVING}[is_known];
    return squared_distance(where, viewer->anchor) <= reach * reach;
}

/* True if a root has come into sight or gone out of it. Few have, so this is asked ahead of all else. */
static inline bool has_crossed(const tr_viewer *viewer, uint32_t slot, const tr_root_extent *where)
{
    bool is_known = knows_slot(viewer, slot);
    return is_in_sight(viewer, where, is_known) != is_known;
}

static bool is_wanted(const tr_viewer *viewer, tr_node node, bool is_known)
{
    const tr_world *world = viewer->publisher->world;
    tr_user_id audience = tr_node_audience(world, node);
    if ((audience && audience != viewer->user) || tr_node_is_costume(world, node) ||
        (!is_known && tr_withhold_object(viewer->publisher, node)))
        return false;
    tr_node parent = tr_node_parent(world, node);
    if (parent)
        return knows(viewer, parent);
    tr_root_extent where = tr_root_bounds(viewer->publisher, tr_node_slot(node));
    return node == viewer->avatar || is_in_sight(viewer, &where, is_known);
}

static bool is_due(const tr_viewer *viewer, tr_node node)
{
    return !knows(viewer, node) && is_wanted(viewer, node, false);
}

static void admit(tr_viewer *viewer, tr_node root)
{
    if (!is_due(viewer, root))
        return;
    TR_EACH_IN_TREE (node, viewer->publisher->world, root)
        if (is_due(viewer, node))
            add_known(viewer, node);
}

static void dismiss(tr_viewer *viewer, tr_node root)
{
    if (!knows(viewer, root) || is_wanted(viewer, root, true))
        return;
    TR_EACH_IN_TREE (node, viewer->publisher->world, root) {
        tr_replicated_entity *known = tr_replicated_entity_find(viewer, node);
        if (known)
            tr_replicated_entity_drop(known);
    }
}

/* Admitting comes first, so that an object put into a new group is not sent afresh. */
static void review(tr_viewer *viewer, const tr_nodes *nodes)
{
    const tr_world *world = viewer->publisher->world;
    TR_EACH (node, *nodes)
        if (tr_node_exists(world, *node))
            admit(viewer, *node);
    TR_EACH (node, *nodes)
        if (tr_node_exists(world, *node))
            dismiss(viewer, *node);
}

/* An object under review. It is plain if nothing but distance decides who has it. */
typedef struct {
    tr_node node;
    bool is_plain;
    tr_root_extent where;
} subject;

static subject subject_of(const tr_publisher *publisher, tr_node node)
{
    const tr_world *world = publisher->world;
    if (!tr_node_exists(world, node) || tr_node_parent(world, node) || tr_node_audience(world, node) ||
        tr_node_is_costume(world, node))
        return (subject){node};
    return (subject){node, true, tr_root_bounds(publisher, tr_node_slot(node))};
}

static void review_subjects(tr_viewer *viewer, const subject *subjects, size_t count, tr_nodes *doubtful)
{
    doubtful->count = 0;
    for (const subject *each = subjects; each < subjects + count; each++)
        if (!each->is_plain || has_crossed(viewer, tr_node_slot(each->node), &each->where) ||
            each->node == viewer->avatar)
            TR_PUSH(*doubtful, each->node);
    review(viewer, doubtful);
}

void tr_interests_review(tr_publisher *publisher, const tr_nodes *nodes)
{
    if (!nodes->count)
        return;
    subject *subjects = tr_alloc(nodes->count, sizeof *subjects);
    for (size_t i = 0; i < nodes->count; i++)
        subjects[i] = subject_of(publisher, nodes->items[i]);
    tr_nodes doubtful = {0};
    TR_EACH (viewer, publisher->viewers)
        if ((*viewer)->has_begun)
            review_subjects(*viewer, subjects, nodes->count, &doubtful);
    free(doubtful.items);
    free(subjects);
}

/* Leaves in the publisher's `nodes` the roots in the box that have crossed the edge of sight. */
static void find_crossings(const tr_viewer *viewer, tr_box box)
{
    tr_publisher *publisher = viewer->publisher;
    tr_region region = tr_region_from_box(box);
    publisher->found.count = publisher->nodes.count = 0;
    tr_index_search(publisher->index, &region, &publisher->found);
    TR_EACH (slot, publisher->found) {
        tr_root_extent where = tr_root_bounds(publisher, *slot);
        if (has_crossed(viewer, *slot, &where))
            TR_PUSH(publisher->nodes, ((const tr_listing *)tr_sparse_at(&publisher->listings, *slot))->node);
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

static void admit_nearest_first(tr_viewer *viewer, const tr_nodes *roots)
{
    TR_ARRAY(candidate) due = {0};
    TR_EACH (node, *roots)
        if (is_due(viewer, *node)) {
            tr_root_extent where = tr_root_bounds(viewer->publisher, tr_node_slot(*node));
            TR_PUSH(due, (candidate){squared_distance(&where, viewer->anchor), *node});
        }
    if (due.count)
        qsort(due.items, due.count, sizeof *due.items, nearest_first);
    TR_EACH (each, due)
        admit(viewer, each->node);
    free(due.items);
}

static void change_avatar(tr_viewer *viewer, tr_node avatar)
{
    tr_node both[] = {viewer->avatar, avatar};
    viewer->avatar = avatar;
    review(viewer, &(tr_nodes){both, TR_COUNT(both)});
    for (size_t i = 0; i < TR_COUNT(both); i++) {
        tr_replicated_entity *known = tr_replicated_entity_find(viewer, both[i]);
        if (known) {
            tr_replicated_entity_mark_dirty(known, (tr_fields){TR_PREDICTED_PROPERTIES});
            tr_sampler_update(known);
        }
    }
}

void tr_interest_move(tr_viewer *viewer, const tr_viewer_position *viewpoint)
{
    tr_vec3 old_anchor = viewer->anchor, eye = tr_finite(viewpoint->eye) ? viewpoint->eye : old_anchor;
    double old_sight = viewer->sight, sight = tr_clamp(viewpoint->sight, 0, LONGEST_SIGHT);
    bool strayed = !viewer->has_begun || sight != old_sight || tr_distance(eye, old_anchor) > sight * STRAY;
    if (strayed) {
        viewer->anchor = eye;
        viewer->sight = sight;
    }
    if (viewpoint->avatar != viewer->avatar)
        change_avatar(viewer, viewpoint->avatar);
    if (!strayed)
        return;
    const tr_nodes *crossings = &viewer->publisher->nodes;
    double old_reach = old_sight * LEAVING, reach = sight * (1 + STRAY);
    find_crossings(viewer, tr_box_around(old_anchor, tr_scale(TR_ONES, old_reach)));
    TR_EACH (node, *crossings)
        dismiss(viewer, *node);
    /* After a short way, that search has covered all that is now in sight. */
    if (!viewer->has_begun || tr_distance(eye, old_anchor) + reach > old_reach)
        find_crossings(viewer, tr_box_around(eye, tr_scale(TR_ONES, reach)));
    admit_nearest_first(viewer, crossings);
}
