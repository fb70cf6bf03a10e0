/* Keeps the set of touching pairs up to date, and reports those that begin. */
#include "collision/contact_state.h"
#include "scene/outdoors/outdoors.h"
#include "scene/property.h"
#include "scene/query.h"

/* Hysteresis: a contact ends a little further out than it begins, so that rounding cannot begin it twice. */
static const double BEGIN_MARGIN = 1e-8, END_MARGIN = 1e-6;

/* Wide enough that a box which slides over rough ground keeps its contact. */
static const double GROUND_END_MARGIN = 0.02;

/* Neighbours in space are far apart in memory, so they are prefetched this many iterations ahead. */
static const size_t PREFETCH_DISTANCE = 4;

/* Scanning a list of up to this many pairs is quicker than looking in the hash table. */
static const size_t FEW_PAIRS = 4;

static void prefetch(const void *start, size_t size)
{
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + size - 1);
}

static void prefetch_drawable(const tr_world *world, tr_node drawable)
{
    prefetch(&world->records.items[tr_node_slot(drawable)], sizeof(tr_record));
    prefetch(tr_contact_row_of(world, drawable), sizeof(tr_contact_row));
}

static tr_node other_of(const tr_contact_pair *pair, tr_node drawable)
{
    return pair->drawables[pair->drawables[0] == drawable];
}

static size_t pair_count(const tr_world *world, tr_node drawable)
{
    return tr_contact_row_of(world, drawable)->pairs.count;
}

static uint64_t hash_of_pair(tr_node a, tr_node b)
{
    return tr_hash_number(a) + tr_hash_number(b);
}

static tr_contact_pair *look_up_pair(const tr_world *world, tr_node a, tr_node b)
{
    tr_contact_pair *pair = tr_table_find(&world->contacts->pairs, hash_of_pair(a, b));
    while (pair && !(other_of(pair, a) == b && other_of(pair, b) == a))
        pair = tr_table_find_next(&pair->link);
    return pair;
}

static tr_contact_pair *find_pair(const tr_world *world, tr_node a, tr_node b)
{
    if (!tr_node_exists(world, a) || !tr_node_exists(world, b))
        return NULL;
    tr_node near = pair_count(world, a) <= pair_count(world, b) ? a : b, far = near == a ? b : a;
    const tr_contact_row *row = tr_contact_row_of(world, near);
    if (row->pairs.count > FEW_PAIRS)
        return look_up_pair(world, a, b);
    TR_EACH (pair, row->pairs)
        if (other_of(*pair, near) == far)
            return *pair;
    return NULL;
}

static void add_pair(const tr_world *world, tr_node a, tr_node b)
{
    tr_contact_pair *pair = TR_NEW(tr_contact_pair);
    *pair = (tr_contact_pair){.drawables = {a, b}, .indices = {pair_count(world, a), pair_count(world, b)}};
    tr_table_add(&world->contacts->pairs, &pair->link, hash_of_pair(a, b));
    for (int end = 0; end < 2; end++) {
        tr_contact_row *row = tr_contact_row_of(world, pair->drawables[end]);
        TR_PUSH(row->pairs, pair);
    }
}

static void remove_pair(const tr_world *world, tr_contact_pair *pair)
{
    if (!pair)
        return;
    tr_table_remove(&world->contacts->pairs, &pair->link);
    for (int end = 0; end < 2; end++) {
        tr_contact_row *row = tr_contact_row_of(world, pair->drawables[end]);
        tr_contact_pair *last = row->pairs.items[--row->pairs.count];
        row->pairs.items[pair->indices[end]] = last;
        last->indices[last->drawables[1] == pair->drawables[end]] = pair->indices[end];
    }
    free(pair);
}

void tr_contacts_forget(tr_world *world, tr_node node)
{
    tr_contact_row *row = tr_contact_row_of(world, node);
    for (size_t i = row->pairs.count; i > 0; i--)
        remove_pair(world, row->pairs.items[i - 1]);
    free(row->pairs.items);
    *row = (tr_contact_row){0};
    tr_sparse_set_drop(&world->contacts->changed, node);
    tr_sparse_set_drop(&world->contacts->hidden_locally, node);
}

static bool can_touch(const tr_world *world, tr_node node)
{
    return tr_node_is_collidable(world, node) && tr_node_shown(world, node) &&
           !(tr_derived_traits(world, node) & TR_RENDER_ONLY);
}

void tr_contacts_note_change(const tr_world *world, tr_node drawable)
{
    tr_contact_row_of(world, drawable)->swept = false;
    tr_sparse_set_add(&world->contacts->changed, drawable);
    if ((tr_derived_traits(world, drawable) & (TR_HIDDEN_LOCALLY | TR_RENDER_ONLY)) == TR_HIDDEN_LOCALLY)
        tr_sparse_set_add(&world->contacts->hidden_locally, drawable);
    else
        tr_sparse_set_drop(&world->contacts->hidden_locally, drawable);
}

static tr_moving_box box_at_rest(const tr_world *world, tr_node drawable, unsigned roles)
{
    return (tr_moving_box){drawable, roles, tr_sweep_at_rest(tr_drawable_box(world, drawable))};
}

static unsigned active_roles(const tr_world *world, tr_node node)
{
    return can_touch(world, node) ? tr_contact_roles(world, node) : 0;
}

/* The terrain has contacts too, though it has no box and is never swept. */
static unsigned static_roles(const tr_world *world, tr_node node)
{
    return node == tr_world_terrain(world) ? tr_contact_roles(world, node) : active_roles(world, node);
}

static bool roles_match(unsigned a, unsigned b)
{
    return ((a & TR_SUBJECT) && (b & TR_PARTNER)) || ((a & TR_PARTNER) && (b & TR_SUBJECT));
}

static void collide_pair(const tr_world *world, const tr_moving_box *a, const tr_moving_box *b)
{
    double fraction;
    if (!roles_match(a->roles, b->roles) || find_pair(world, a->drawable, b->drawable) ||
        !tr_sweeps_time_of_impact(&a->sweep, &b->sweep, BEGIN_MARGIN, &fraction) ||
        tr_node_contains(world, a->drawable, b->drawable) || tr_node_contains(world, b->drawable, a->drawable))
        return;
    add_pair(world, a->drawable, b->drawable);
    tr_contacts *contacts = world->contacts;
    TR_PUSH(contacts->begun,
            (tr_contact){a->drawable, b->drawable, tr_sweeps_contact_point(&a->sweep, &b->sweep, fraction),
                         contacts->passes_this_frame + fraction});
}

void tr_continuous_add_contact(const tr_world *world, tr_node drawable, tr_node other, tr_vec3 point, double fraction)
{
    tr_contacts *contacts = world->contacts;
    if (!contacts || find_pair(world, drawable, other) ||
        !roles_match(active_roles(world, drawable), static_roles(world, other)))
        return;
    add_pair(world, drawable, other);
    TR_PUSH(contacts->begun, (tr_contact){drawable, other, point, contacts->passes_this_frame + fraction});
    tr_sparse_set_add(&contacts->changed, drawable);
}

static void collide_with_ground(const tr_world *world, const tr_moving_box *moving)
{
    tr_node terrain = tr_world_terrain(world);
    if (!terrain || !roles_match(moving->roles, tr_contact_roles(world, terrain)) ||
        find_pair(world, moving->drawable, terrain) || tr_node_contains(world, terrain, moving->drawable) ||
        tr_node_contains(world, moving->drawable, terrain))
        return;
    tr_land land = tr_world_land(world);
    tr_vec3 point;
    double fraction;
    if (!tr_sweep_land_time_of_impact(&land, &moving->sweep, TR_GROUND_GAP, &fraction, &point))
        return;
    add_pair(world, moving->drawable, terrain);
    TR_PUSH(world->contacts->begun,
            (tr_contact){moving->drawable, terrain, point, world->contacts->passes_this_frame + fraction});
}

static tr_box fat_bounds(const tr_moving_box *moving)
{
    tr_box box = tr_sweep_bounds(&moving->sweep);
    return tr_box_around(tr_box_centre(box), tr_add_scaled(tr_box_half(box), TR_ONES, END_MARGIN));
}

static bool is_moving(const tr_world *world, tr_node drawable)
{
    const tr_contact_row *row = tr_contact_row_of(world, drawable);
    return world->contacts->in_pass && row->pass == world->contacts->pass && row->moving;
}

static void collide_with_static(const tr_world *world, const tr_moving_box *moving, tr_node drawable)
{
    unsigned roles = drawable == moving->drawable || is_moving(world, drawable) ? 0 : active_roles(world, drawable);
    if (!roles_match(moving->roles, roles))
        return;
    tr_moving_box at_rest = box_at_rest(world, drawable, roles);
    collide_pair(world, moving, &at_rest);
}

static void query_statics(const tr_world *world, const tr_moving_box *moving)
{
    tr_contacts *contacts = world->contacts;
    contacts->found.count = 0;
    tr_index_search_box(world->derived->index, fat_bounds(moving), &contacts->found);
    TR_EACH (slot, contacts->found)
        collide_with_static(world, moving, tr_handle_at(world, *slot));
    TR_EACH (drawable, contacts->hidden_locally.nodes)
        collide_with_static(world, moving, *drawable);
}

void tr_continuous_begin(tr_world *world)
{
    if (!world->contacts)
        return;
    world->contacts->pass++;
    world->contacts->in_pass = true;
}

void tr_contacts_before_move(tr_world *world, tr_node root)
{
    tr_contacts *contacts = world->contacts;
    if (!contacts->in_pass || tr_contact_row_of(world, root)->pass == contacts->pass)
        return;
    TR_EACH_IN_TREE (node, world, root) {
        tr_contact_row *row = tr_contact_row_of(world, node);
        if (row->pass == contacts->pass)
            continue;
        unsigned roles = active_roles(world, node);
        if (roles)
            TR_PUSH(contacts->moved, box_at_rest(world, node, roles));
        row->pass = contacts->pass;
        row->moving = roles ? (uint32_t)contacts->moved.count : 0;
    }
}

bool tr_continuous_is_on(const tr_world *world)
{
    return world->contacts && world->contacts->in_pass;
}

void tr_continuous_teleport(tr_world *world, tr_node root)
{
    if (!tr_continuous_is_on(world))
        return;
    tr_contacts_before_move(world, root);
    TR_EACH_IN_TREE (node, world, root)
        if (is_moving(world, node))
            world->contacts->moved.items[tr_contact_row_of(world, node)->moving - 1].teleports = true;
}

/* Interleaves the bits of the point's coordinates, in whole metres. */
static uint64_t morton_code(tr_vec3 point)
{
    double coordinates[] = {point.x, point.y, point.z};
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t metres = (uint64_t)(tr_clamp(coordinates[axis], -TR_MAX_DISTANCE, TR_MAX_DISTANCE) + 0x1p40);
        for (int bit = 0; bit < 14; bit++)
            key |= (metres >> bit & 1) << (3 * bit + axis);
    }
    return key;
}

/* The pair is ordered by where the two started, so that events do not depend on the shape of the broad phase's tree. */
static void collide_movers(const tr_world *world, uint32_t one, uint32_t other)
{
    const tr_moving_box *a = &world->contacts->moved.items[one], *b = &world->contacts->moved.items[other];
    if (!roles_match(a->roles, b->roles) || find_pair(world, a->drawable, b->drawable))
        return;
    uint64_t a_code = morton_code(a->sweep.from.origin), b_code = morton_code(b->sweep.from.origin);
    bool in_order = a_code != b_code ? a_code < b_code : one < other;
    collide_pair(world, in_order ? a : b, in_order ? b : a);
}

static void note_pair(void *context, uint32_t one, uint32_t other)
{
    tr_index_items *indices = context;
    TR_PUSH(*indices, one);
    TR_PUSH(*indices, other);
}

static void collide_all_movers(const tr_world *world)
{
    const tr_moving_box *moved = world->contacts->moved.items;
    tr_index_items indices = {0};
    tr_broad_phase_find_pairs(&world->contacts->broad_phase, note_pair, &indices);
    for (size_t i = 0; i < indices.count; i++) {
        if (i + 2 * PREFETCH_DISTANCE < indices.count) {
            prefetch(&moved[indices.items[i + 2 * PREFETCH_DISTANCE]], sizeof *moved);
            prefetch_drawable(world, moved[indices.items[i + PREFETCH_DISTANCE]].drawable);
        }
        if (i % 2)
            collide_movers(world, indices.items[i - 1], indices.items[i]);
    }
    free(indices.items);
}

static void on_static_overlap(void *context, uint32_t index, uint32_t slot)
{
    const tr_world *world = context;
    collide_with_static(world, &world->contacts->moved.items[index], tr_handle_at(world, slot));
}

static void query_movers_from_statics(tr_world *world)
{
    for (uint32_t slot = 1; slot < world->records.count; slot++) {
        tr_node drawable = tr_handle_at(world, slot);
        if (!tr_node_exists(world, drawable) || is_moving(world, drawable) || !active_roles(world, drawable))
            continue;
        tr_moving_box at_rest = box_at_rest(world, drawable, 0);
        tr_broad_phase_query(&world->contacts->broad_phase, slot, fat_bounds(&at_rest), on_static_overlap, world);
    }
}

/* Sets the end of the sweep. False if the drawable has been deleted or hidden meanwhile. */
static bool finish_sweep(const tr_world *world, tr_moving_box *moving)
{
    if (!tr_node_exists(world, moving->drawable) || !can_touch(world, moving->drawable))
        return false;
    tr_oriented_box end = tr_drawable_box(world, moving->drawable);
    moving->sweep = (tr_sweep){end.box, moving->teleports ? end.frame : moving->sweep.from, end.frame};
    tr_contact_row_of(world, moving->drawable)->swept = true;
    return true;
}

static void sweep_moved(tr_world *world)
{
    tr_contacts *contacts = world->contacts;
    tr_derived_index(world);
    /* The smaller set, moving or static, is queried against the larger. */
    bool most_move = contacts->moved.count > world->records.count / 2;
    for (uint32_t index = 0; index < contacts->moved.count; index++) {
        tr_moving_box *moving = &contacts->moved.items[index];
        if (!finish_sweep(world, moving))
            continue;
        tr_broad_phase_add(&contacts->broad_phase, index, fat_bounds(moving));
        collide_with_ground(world, moving);
        if (!most_move)
            query_statics(world, moving);
    }
    tr_broad_phase_build(&contacts->broad_phase);
    collide_all_movers(world);
    if (most_move)
        query_movers_from_statics(world);
    tr_broad_phase_clear(&contacts->broad_phase);
    contacts->moved.count = 0;
    contacts->passes_this_frame++;
}

void tr_continuous_end(tr_world *world)
{
    if (!world->contacts)
        return;
    if (world->contacts->moved.count)
        sweep_moved(world);
    world->contacts->in_pass = false;
}

static bool is_still_on_ground(const tr_world *world, tr_node drawable)
{
    tr_land land = tr_world_land(world);
    tr_oriented_box box = tr_drawable_box(world, drawable);
    return tr_box_touches_land(&land, &box, GROUND_END_MARGIN, &(tr_vec3){0});
}

static bool still_touch(const tr_world *world, tr_node a, tr_node b)
{
    if (b == tr_world_terrain(world))
        return can_touch(world, a) && is_still_on_ground(world, a);
    if (!can_touch(world, a) || !can_touch(world, b))
        return false;
    tr_sweep one = tr_sweep_at_rest(tr_drawable_box(world, a)), other = tr_sweep_at_rest(tr_drawable_box(world, b));
    return tr_sweeps_time_of_impact(&one, &other, END_MARGIN, &(double){0});
}

static void update_pairs(const tr_world *world, tr_node drawable, tr_contact_list *ended)
{
    const tr_contact_row *row = tr_contact_row_of(world, drawable);
    TR_EACH (pair, row->pairs)
        if (!still_touch(world, drawable, other_of(*pair, drawable)))
            TR_PUSH(*ended, (tr_contact){drawable, other_of(*pair, drawable)});
    unsigned roles = row->swept ? 0 : active_roles(world, drawable);
    if (!roles)
        return;
    tr_moving_box moving = box_at_rest(world, drawable, roles);
    query_statics(world, &moving);
    collide_with_ground(world, &moving);
}

/* Anything may have come to touch ground that has changed, or whose contacts are newly wanted. */
static void refilter_ground(tr_world *world)
{
    tr_node terrain = tr_world_terrain(world);
    unsigned roles = terrain ? tr_contact_roles(world, terrain) : 0;
    uint64_t version = roles ? tr_world_landforms_version(world) + roles : 0;
    if (version != world->contacts->landforms_version)
        TR_EACH_CHILD (root, world, TR_WORLD)
            tr_contacts_refilter(world, root);
    world->contacts->landforms_version = version;
}

static void update_changed(tr_world *world, tr_contact_list *ended)
{
    refilter_ground(world);
    TR_EACH (change, world->journal)
        if (tr_masks_overlap(change->what, TR_CHANGED(TR_PROP_NAME, TR_PROP_TAG)) &&
            tr_node_exists(world, change->node))
            tr_contacts_refilter(world, change->node);
    tr_derived_index(world);
    TR_EACH (drawable, world->contacts->changed.nodes)
        update_pairs(world, *drawable, ended);
    world->contacts->changed.nodes.count = 0;
}

static int compare_contacts(const void *a, const void *b)
{
    const tr_contact *x = a, *y = b;
    if (x->time != y->time)
        return x->time < y->time ? -1 : 1;
    if (x->node != y->node)
        return x->node < y->node ? -1 : 1;
    return (x->other > y->other) - (x->other < y->other);
}

void tr_contacts_report(tr_world *world, void (*report)(void *context, const tr_contact *contact), void *context)
{
    tr_contact_list ended = {0};
    update_changed(world, &ended);
    tr_contact_list begun = world->contacts->begun;
    world->contacts->begun = (tr_contact_list){0};
    world->contacts->passes_this_frame = 0;
    if (begun.count)
        qsort(begun.items, begun.count, sizeof *begun.items, compare_contacts);
    TR_EACH (contact, begun) {
        if ((size_t)(contact - begun.items) + 1 < begun.count) {
            prefetch_drawable(world, contact[1].node);
            prefetch_drawable(world, contact[1].other);
        }
        if (find_pair(world, contact->node, contact->other))
            report(context, contact);
        tr_contact_pair *pair = find_pair(world, contact->node, contact->other);
        if (pair)
            pair->reported = true;
    }
    /* Ended pairs are removed after the reports, so that sliding from one child of an object to the next is one contact
     * with that object. */
    TR_EACH (contact, ended)
        remove_pair(world, find_pair(world, contact->node, contact->other));
    free(begun.items);
    free(ended.items);
}

/* Scanning either the drawable's pairs or the root's subtree would give the answer. Both are scanned in step, so the
 * cost is that of the shorter. */
static bool drawable_was_touching(const tr_world *world, tr_node drawable, tr_node root)
{
    size_t next = 0;
    TR_EACH_IN_TREE (child, world, root) {
        if (next == pair_count(world, drawable))
            break;
        const tr_contact_pair *listed = tr_contact_row_of(world, drawable)->pairs.items[next++];
        const tr_contact_pair *direct = find_pair(world, drawable, child);
        if ((direct && direct->reported) ||
            (listed->reported && tr_node_contains(world, root, other_of(listed, drawable))))
            return true;
    }
    return false;
}

bool tr_nodes_were_touching(const tr_world *world, tr_node one, tr_node other)
{
    tr_node near = pair_count(world, one) <= pair_count(world, other) ? one : other, far = near == one ? other : one;
    TR_EACH_IN_TREE (drawable, world, near)
        if (drawable_was_touching(world, drawable, far))
            return true;
    return false;
}
