/* Measures trees as they change, and keeps their boxes in a loose octree. */
#include "net/publish/root_index.h"

#include "net/protocol/state.h"
#include "scene/components/body.h"
#include "scene/components/line.h"
#include "scene/components/sign.h"
#include "scene/query.h"
#include "scene/transform.h"

/* In metres. The box of a root that has moved is padded by this much (a "fat" box), so that viewers need not look at it
 * again for a while. */
static const double PADDING = 2;

/* A large tree is measured less often: it waits one more tick for each so many objects in it. */
enum { OBJECTS_A_TICK = 2000 };

typedef struct {
    tr_node node, root;
} member;

static tr_root *row_of(tr_root_index *index, tr_node node)
{
    return tr_sparse_make(&index->roots, tr_node_slot(node));
}

static void remove_root(tr_root_index *index, tr_node node)
{
    tr_root *row = tr_sparse_find(&index->roots, tr_node_slot(node));
    if (row)
        *row = (tr_root){0};
    tr_index_remove(index->index, tr_node_slot(node));
}

/* For a root that is a member already. */
static void mark_stale(tr_root_index *index, tr_node root)
{
    if (!tr_node_exists(index->world, root))
        return;
    tr_root *row = row_of(index, root);
    if (!row->is_stale)
        TR_PUSH(index->stale, root);
    row->is_stale = true;
}

static void forget(tr_root_index *index, member *deleted)
{
    remove_root(index, deleted->node);
    mark_stale(index, deleted->root);
    *deleted = (member){0};
}

/* The journal is in no order, so a new object may come before the deletion of the one whose slot it took. */
static member *member_of(tr_root_index *index, tr_node node)
{
    member *found = tr_sparse_make(&index->members, tr_node_slot(node));
    if (found->node && found->node != node)
        forget(index, found);
    found->node = node;
    return found;
}

void tr_root_index_init(tr_root_index *index, const tr_world *world)
{
    *index = (tr_root_index){world, {sizeof(member)}, {sizeof(tr_root)}, .index = tr_index_create()};
    TR_EACH_CHILD (root, world, TR_WORLD)
        mark_stale(index, member_of(index, root)->node);
}

void tr_root_index_free(tr_root_index *index)
{
    tr_index_destroy(index->index);
    tr_sparse_free(&index->members);
    tr_sparse_free(&index->roots);
    free(index->stale.items);
    free(index->found.items);
}

void tr_root_index_note(tr_root_index *index, const tr_change *change)
{
    if (tr_mask_has(change->what, TR_DELETED_BIT)) {
        member *found = tr_sparse_find(&index->members, tr_node_slot(change->node));
        if (found && found->node == change->node)
            forget(index, found);
        return;
    }
    mark_stale(index, member_of(index, change->node)->root);
    if (!tr_masks_overlap(change->what, TR_CHANGED(TR_CREATED_BIT, TR_PROP_PARENT)))
        return;
    /* If the parent is itself new or moved, its own entry in the journal marks the right root. */
    tr_node parent = tr_node_parent(index->world, change->node);
    mark_stale(index, parent ? member_of(index, parent)->root : change->node);
}

static bool is_always_wanted(const tr_world *world, tr_node node)
{
    const tr_light *light = tr_node_light(world, node);
    const tr_voice *voice = tr_node_voice(world, node);
    /* A line that follows objects changes its bounds with no entry in the journal. */
    const tr_line *line = tr_node_line(world, node);
    if (line && line->following.count)
        return true;
    return (tr_kind_describe(tr_node_kind(world, node))->flags & TR_SENT_TO_ALL) || tr_node_is_on_screen(world, node) ||
           (voice && !voice->placed) || (light && (light->type == TR_SUN || light->range == 0));
}

static tr_box own_box(const tr_world *world, tr_node node)
{
    const tr_line *line = tr_node_line(world, node);
    if (line && line->points.count)
        return tr_line_bounds(world, node);
    if (tr_node_mesh(world, node) || tr_node_sign(world, node) || tr_node_body_look(world, node)) {
        tr_oriented_box drawable = tr_drawable_box(world, node);
        return tr_box_transformed(drawable.box, &drawable.frame);
    }
    const tr_light *light = tr_node_light(world, node);
    const tr_voice *voice = tr_node_voice(world, node);
    double range = light ? light->range : voice ? voice->range : 0;
    return tr_box_around(tr_node_world_position(world, node), tr_scale(TR_ONES, range));
}

static tr_box padded(tr_box box, double padding)
{
    return (tr_box){tr_add_scaled(box.min, TR_ONES, -padding), tr_add_scaled(box.max, TR_ONES, padding)};
}

static bool encloses(tr_box outer, tr_box inner)
{
    return tr_largest(tr_sub(outer.min, inner.min)) <= 0 && tr_largest(tr_sub(inner.max, outer.max)) <= 0;
}

/* True if its indexed box has changed. */
static bool measure(tr_root_index *index, tr_node root, tr_root *row, uint64_t tick)
{
    tr_box box = TR_EMPTY_BOX;
    bool always = false;
    size_t objects = 0;
    TR_EACH_IN_TREE (node, index->world, root) {
        member_of(index, node)->root = root;
        box = tr_box_join(box, own_box(index->world, node));
        always |= is_always_wanted(index->world, node);
        objects++;
    }
    always |= !tr_finite(box.min) || !tr_finite(box.max);
    row->is_stale = false;
    row->due = (uint32_t)(tick + (size_t)tr_min((double)objects / OBJECTS_A_TICK, TR_TICKS_A_SECOND));
    if (row->is_indexed && always == row->is_always_wanted &&
        (always || (encloses(row->box, box) && encloses(padded(box, 2 * PADDING), row->box))))
        return false;
    *row = (tr_root){row->is_indexed ? padded(box, PADDING) : box, row->due, false, true, always};
    tr_index_put(index->index, tr_node_slot(root), always ? padded((tr_box){0}, INFINITY) : row->box);
    return true;
}

void tr_root_index_update(tr_root_index *index, uint64_t tick, tr_nodes *moved)
{
    size_t kept = 0;
    for (size_t i = 0; i < index->stale.count; i++) {
        tr_node root = index->stale.items[i];
        if (!tr_node_exists(index->world, root))
            continue;
        tr_root *row = row_of(index, root);
        if (tr_node_parent(index->world, root))
            remove_root(index, root);
        else if (row->due > (uint32_t)tick)
            index->stale.items[kept++] = root;
        else if (measure(index, root, row, tick) && moved)
            TR_PUSH(*moved, root);
    }
    index->stale.count = kept;
}

const tr_index_items *tr_root_index_search(tr_root_index *index, tr_box box)
{
    tr_region region = tr_region_from_box(box);
    index->found.count = 0;
    tr_index_search(index->index, &region, &index->found);
    return &index->found;
}

tr_node tr_root_at(const tr_root_index *index, uint32_t slot)
{
    return ((const member *)tr_sparse_at(&index->members, slot))->node;
}
