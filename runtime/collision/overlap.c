/* Lists the drawables of the smaller selection, and tests each against its neighbours in the larger. */
#include "collision/overlap.h"

#include "collision/sweep.h"
#include "scene/components/material.h"
#include "scene/components/tag.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"
#include "scene/query.h"

/* So few objects are quicker to try one by one than to search for. */
enum { FEW = 16 };
/* So few steps up the tree are not worth saving. */
enum { FEW_STEPS = 1024 };

/* Tells whether a drawable is in a selection by climbing its ancestors. Once climbing has cost as much as listing the
 * selection would, it searches that list instead, so that deep trees do not take quadratic time. */
typedef struct {
    tr_selection selection;
    size_t steps, steps_at_next_listing;
    bool is_listed;
    tr_nodes sorted;
} membership;

/* Whether the node is a selected object, or a descendant of one. Counts the ancestors tried in `steps`. */
static bool is_selected(const tr_world *world, tr_selection selection, tr_node node, size_t *steps)
{
    for (; node; node = tr_node_parent(world, node), ++*steps)
        if (selection.tag ? tr_node_has_tag(world, node, selection.tag) : node == selection.node)
            return true;
    return !selection.tag && selection.node == TR_WORLD;
}

static bool can_collide(const tr_world *world, tr_node node)
{
    return tr_node_is_collidable(world, node) && tr_node_shown(world, node);
}

/* False, with the list unfinished, if that takes looking at more than `most` objects. */
static bool list_drawables(const tr_world *world, tr_selection selection, size_t most, tr_nodes *drawables)
{
    drawables->count = 0;
    if (selection.tag && tr_count_tagged(world, selection.tag) > most)
        return false;
    tr_nodes tagged = {0}, one = {&selection.node, 1, 0};
    if (selection.tag)
        tr_find_tagged(world, selection.tag, &tagged);
    const tr_nodes *roots = selection.tag ? &tagged : &one;
    size_t seen = 0;
    TR_EACH (root, *roots)
        TR_EACH_IN_TREE (node, world, *root) {
            if (++seen > most)
                break;
            if (can_collide(world, node))
                TR_PUSH(*drawables, node);
        }
    free(tagged.items);
    return seen <= most;
}

static int compare_nodes(const void *a, const void *b)
{
    tr_node x = *(const tr_node *)a, y = *(const tr_node *)b;
    return (x > y) - (x < y);
}

static bool is_member(const tr_world *world, membership *m, tr_node drawable)
{
    if (!m->is_listed && m->steps > m->steps_at_next_listing) {
        m->steps_at_next_listing = 4 * m->steps;
        m->is_listed = list_drawables(world, m->selection, m->steps, &m->sorted) && m->sorted.count;
        if (m->is_listed)
            qsort(m->sorted.items, m->sorted.count, sizeof drawable, compare_nodes);
    }
    if (m->is_listed)
        return bsearch(&drawable, m->sorted.items, m->sorted.count, sizeof drawable, compare_nodes) != NULL;
    return is_selected(world, m->selection, drawable, &m->steps);
}

static bool overlaps_any(const tr_world *world, tr_node drawable, const tr_nodes *others)
{
    tr_oriented_box box = tr_drawable_box(world, drawable);
    TR_EACH (other, *others) {
        tr_oriented_box other_box = tr_drawable_box(world, *other);
        if (tr_oriented_boxes_meet(&box, &other_box))
            return true;
    }
    return false;
}

static void list_near(const tr_world *world, tr_node drawable, membership *among, tr_nodes *near)
{
    tr_box box = tr_drawable_aabb(world, drawable);
    double rounding = 1e-9 * tr_largest(tr_box_half(box)) + 1e-14 * tr_largest(tr_abs(box.max));
    tr_region region =
        tr_region_from_box(tr_box_around(tr_box_centre(box), tr_add_scaled(tr_box_half(box), TR_ONES, rounding)));
    near->count = 0;
    tr_find_drawables(world, &region, near);
    size_t kept = 0;
    TR_EACH (candidate, *near)
        if (can_collide(world, *candidate) && is_member(world, among, *candidate))
            near->items[kept++] = *candidate;
    near->count = kept;
}

/* Whether `ground` includes the terrain, and a drawable of `others` touches that. */
static bool ground_overlaps(const tr_world *world, tr_selection ground, tr_selection others)
{
    if (!tr_world_terrain(world) || !is_selected(world, ground, tr_world_terrain(world), &(size_t){0}))
        return false;
    tr_nodes drawables = {0};
    list_drawables(world, others, SIZE_MAX, &drawables);
    tr_land land = tr_world_land(world);
    bool hit = false;
    for (size_t i = 0; i < drawables.count && !hit; i++) {
        tr_oriented_box box = tr_drawable_box(world, drawables.items[i]);
        hit = tr_box_touches_land(&land, &box, TR_GROUND_GAP, &(tr_vec3){0});
    }
    free(drawables.items);
    return hit;
}

bool tr_selections_overlap(const tr_world *world, tr_selection these, tr_selection those)
{
    tr_nodes drawables = {0}, others = {0};
    tr_selection larger = those;
    for (size_t most = FEW; !list_drawables(world, these, most, &drawables); most *= 4)
        if (list_drawables(world, those, most, &drawables)) {
            larger = these;
            break;
        }
    bool search = !list_drawables(world, larger, FEW, &others);
    membership among = {larger, .steps_at_next_listing = FEW_STEPS};
    bool hit = ground_overlaps(world, these, those) || ground_overlaps(world, those, these);
    for (size_t i = 0; i < drawables.count && !hit; i++) {
        if (search)
            list_near(world, drawables.items[i], &among, &others);
        hit = overlaps_any(world, drawables.items[i], &others);
    }
    free(drawables.items);
    free(others.items);
    free(among.sorted.items);
    return hit;
}
