/* An index of top-level objects, each by the box around all its parts. The world's own index will not do: it holds only
 * what is shown and has a shape. */
#include "net/publish/entity.h"
#include "scene/components/body.h"
#include "scene/components/sign.h"
#include "scene/query.h"
#include "scene/transform.h"

/* Metres. What has moved gets this much slack, so that viewers need not look at it again for a while. */
static const double PADDING = 2;

/* A root of many parts is measured a tick less often for each so many. */
enum { OBJECTS_A_TICK = 2000 };

static tr_root *row_of(tr_publisher *publisher, tr_node node)
{
    return tr_sparse_make(&publisher->roots, tr_node_slot(node));
}

void tr_root_mark(tr_publisher *publisher, tr_node root)
{
    if (!tr_node_exists(publisher->world, root))
        return;
    tr_listing_of(publisher, root); /* forgets whatever had its slot before */
    tr_root *row = row_of(publisher, root);
    if (!row->is_stale)
        TR_PUSH(publisher->stale, root);
    row->is_stale = true;
}

void tr_root_forget(tr_publisher *publisher, tr_node node)
{
    tr_root *row = tr_sparse_find(&publisher->roots, tr_node_slot(node));
    if (row)
        *row = (tr_root){0};
    tr_index_remove(publisher->index, tr_node_slot(node));
}

static bool is_always_wanted(const tr_world *world, tr_node node)
{
    const tr_light *light = tr_node_light(world, node);
    const tr_voice *voice = tr_node_voice(world, node);
    return (tr_node_kind(world, node) & (TR_CAMERA | TR_ANY_SCENERY)) || tr_node_is_on_screen(world, node) ||
           (voice && !voice->placed) || (light && (light->type == TR_SUN || light->range == 0));
}

static tr_box own_box(const tr_world *world, tr_node node)
{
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

static void measure(tr_publisher *publisher, tr_node root, tr_root *row)
{
    tr_box box = TR_EMPTY_BOX;
    bool always = false;
    size_t parts = 0;
    TR_EACH_IN_TREE (node, publisher->world, root) {
        tr_listing_of(publisher, node)->root = root;
        box = tr_box_join(box, own_box(publisher->world, node));
        always |= is_always_wanted(publisher->world, node);
        parts++;
    }
    always |= !tr_finite(box.min) || !tr_finite(box.max);
    row->is_stale = false;
    row->due = (uint32_t)(publisher->tick + (size_t)tr_min((double)parts / OBJECTS_A_TICK, TR_TICKS_A_SECOND));
    if (row->is_indexed && always == row->is_always_wanted &&
        (always || (encloses(row->box, box) && encloses(padded(box, 2 * PADDING), row->box))))
        return;
    *row = (tr_root){row->is_indexed ? padded(box, PADDING) : box, row->due, false, true, always};
    tr_index_put(publisher->index, tr_node_slot(root), always ? padded((tr_box){0}, INFINITY) : row->box);
    if (publisher->viewers.count)
        TR_PUSH(publisher->to_review, root);
}

void tr_roots_measure(tr_publisher *publisher)
{
    size_t kept = 0;
    for (size_t i = 0; i < publisher->stale.count; i++) {
        tr_node root = publisher->stale.items[i];
        if (!tr_node_exists(publisher->world, root))
            continue;
        tr_root *row = row_of(publisher, root);
        if (tr_node_parent(publisher->world, root))
            tr_root_forget(publisher, root);
        else if (row->due > (uint32_t)publisher->tick)
            publisher->stale.items[kept++] = root;
        else
            measure(publisher, root, row);
    }
    publisher->stale.count = kept;
}
