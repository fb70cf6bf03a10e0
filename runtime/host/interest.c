/* Which objects a viewer knows: whole objects within sight, less the parts that are for someone else. */
#include "host/publication.h"
#include "scene/body.h"

/* As shares of the sight: how far the eye may stray from the anchor, and how far off a known object is dropped. */
static const double STRAY = 0.02, LEAVING = 1.1;
static const double LONGEST_SIGHT = 1e15;

static const tr_fields EVERYTHING = {TR_ALL_PROPERTIES, (1U << TR_EXTRA_COUNT) - 1};

tr_known *tr_known_find(const tr_viewer *viewer, tr_node node)
{
    const tr_entity *entity = tr_entity_find(viewer->publisher, node);
    return entity ? tr_table_find(&viewer->known, tr_hash_number(entity->id)) : NULL;
}

static bool knows(const tr_viewer *viewer, tr_node node)
{
    const uint64_t *bits = tr_sparse_find(&viewer->slots_known, tr_node_slot(node) / 64);
    return bits && *bits >> tr_node_slot(node) % 64 & 1;
}

static void toggle_known(tr_viewer *viewer, tr_node node)
{
    *(uint64_t *)tr_sparse_make(&viewer->slots_known, tr_node_slot(node) / 64) ^= (uint64_t)1
                                                                                  << tr_node_slot(node) % 64;
}

void tr_known_leave_queue(tr_known *known)
{
    if (!known->turn.next)
        return;
    known->turn.next->previous = known->turn.previous;
    known->turn.previous->next = known->turn.next;
    known->turn = (tr_turn_link){0};
}

static void join_queue(tr_known *known, tr_turn_link *head)
{
    tr_known_leave_queue(known);
    known->turn = (tr_turn_link){head, head->previous};
    head->previous->next = &known->turn;
    head->previous = &known->turn;
}

void tr_known_owe(tr_known *known, tr_fields fields)
{
    tr_viewer *viewer = known->viewer;
    if (known->entity->node == viewer->avatar)
        fields.properties &= ~(TR_CHANGED(TR_PROP_AT) | TR_ORIENTATION_PROPERTIES);
    if (!known->told_in || !(fields.properties || fields.extras))
        return;
    bool newly_placed = fields.extras & ~known->owed.extras & TR_EXTRA_BIT(TR_EXTRA_PLACE);
    known->owed.properties |= fields.properties;
    known->owed.extras |= fields.extras;
    bool repeats = viewer->publisher->round - known->told_in < TR_RESTING_ROUNDS && !known->entity->is_pressing;
    if (newly_placed || !known->turn.next)
        join_queue(known, repeats && !newly_placed ? &viewer->repeats : &viewer->news);
}

static void add_known(tr_viewer *viewer, tr_node node)
{
    tr_entity *entity = tr_entity_make(viewer->publisher, node);
    tr_known *known = TR_NEW(tr_known);
    *known = (tr_known){
        .viewer = viewer, .entity = entity, .owed = EVERYTHING, .watcher_place = (uint32_t)entity->watchers.count};
    TR_PUSH(entity->watchers, known);
    tr_table_add(&viewer->known, &known->link, tr_hash_number(entity->id));
    toggle_known(viewer, node);
    join_queue(known, &viewer->arrivals);
}

void tr_known_drop(tr_known *known)
{
    tr_viewer *viewer = known->viewer;
    tr_entity *entity = known->entity;
    if (known->told_in)
        TR_PUSH(viewer->gone, entity->id);
    tr_known_leave_queue(known);
    tr_sampler_leave(known);
    tr_table_remove(&viewer->known, &known->link);
    toggle_known(viewer, entity->node);
    tr_known *last = entity->watchers.items[--entity->watchers.count];
    entity->watchers.items[last->watcher_place = known->watcher_place] = last;
    free(known);
    if (!entity->watchers.count)
        tr_entity_free(viewer->publisher, entity);
}

static bool is_wanted(const tr_viewer *viewer, tr_node node, bool is_known)
{
    const tr_world *world = viewer->publisher->world;
    tr_user_id audience = tr_node_audience(world, node);
    if ((audience && audience != viewer->user) || tr_node_is_costume(world, node))
        return false;
    tr_node parent = tr_node_parent(world, node);
    if (parent)
        return knows(viewer, parent);
    return node == viewer->avatar || tr_whole_distance(viewer->publisher, node, viewer->anchor) <=
                                         viewer->sight * (is_known ? LEAVING : 1 + STRAY);
}

static bool is_due(const tr_viewer *viewer, tr_node node)
{
    return !knows(viewer, node) && is_wanted(viewer, node, false);
}

static void admit(tr_viewer *viewer, tr_node whole)
{
    if (!is_due(viewer, whole))
        return;
    TR_EACH_IN_TREE (node, viewer->publisher->world, whole)
        if (is_due(viewer, node))
            add_known(viewer, node);
}

static void dismiss(tr_viewer *viewer, tr_node whole)
{
    if (!knows(viewer, whole) || is_wanted(viewer, whole, true))
        return;
    TR_EACH_IN_TREE (node, viewer->publisher->world, whole) {
        tr_known *known = tr_known_find(viewer, node);
        if (known)
            tr_known_drop(known);
    }
}

/* Admitting comes first, so that an object put into a new group is not sent afresh. */
void tr_interest_review(tr_viewer *viewer, const tr_nodes *nodes)
{
    const tr_world *world = viewer->publisher->world;
    TR_EACH (node, *nodes)
        if (tr_node_exists(world, *node))
            admit(viewer, *node);
    TR_EACH (node, *nodes)
        if (tr_node_exists(world, *node))
            dismiss(viewer, *node);
}

static const tr_nodes *wholes_near(const tr_viewer *viewer, tr_vec3 point, double reach)
{
    tr_publisher *publisher = viewer->publisher;
    tr_region region = tr_region_from_box(tr_box_around(point, tr_scale(TR_ONES, reach)));
    publisher->found.count = publisher->nodes.count = 0;
    tr_index_search(publisher->index, &region, &publisher->found);
    TR_EACH (slot, publisher->found)
        TR_PUSH(publisher->nodes, ((const tr_listing *)tr_sparse_at(&publisher->listings, *slot))->node);
    return &publisher->nodes;
}

typedef struct {
    double distance;
    tr_node node;
} candidate;

static int nearest_first(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (tr_node_slot(a->node) > tr_node_slot(b->node)) - (tr_node_slot(a->node) < tr_node_slot(b->node));
}

static void admit_nearest_first(tr_viewer *viewer)
{
    TR_ARRAY(candidate) due = {0};
    const tr_nodes *near = wholes_near(viewer, viewer->anchor, viewer->sight * (1 + STRAY));
    TR_EACH (node, *near)
        if (is_due(viewer, *node))
            TR_PUSH(due, (candidate){tr_whole_distance(viewer->publisher, *node, viewer->anchor), *node});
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
    tr_interest_review(viewer, &(tr_nodes){both, TR_COUNT(both)});
    for (size_t i = 0; i < TR_COUNT(both); i++) {
        tr_known *known = tr_known_find(viewer, both[i]);
        if (known) {
            tr_known_owe(known, (tr_fields){TR_CHANGED(TR_PROP_AT) | TR_ORIENTATION_PROPERTIES});
            tr_sampler_update(known);
        }
    }
}

void tr_interest_move(tr_viewer *viewer, const tr_viewpoint *viewpoint)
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
    const tr_nodes *before = wholes_near(viewer, old_anchor, old_sight * LEAVING);
    TR_EACH (node, *before)
        dismiss(viewer, *node);
    admit_nearest_first(viewer);
}
