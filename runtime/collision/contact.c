#include "collision/contact_state.h"
#include "collision/ground_sweep.h"
#include "scene/outdoors/outdoors.h"
#include "scene/property.h"
#include "scene/query.h"

/* A contact ends a little further out than it begins, so that rounding cannot begin it twice. */
static const double MEETING_GAP = 1e-8, PARTING_GAP = 1e-6;

/* What slides over rough ground keeps its contact. */
static const double GROUND_PARTING_GAP = 0.02;

/* Neighbours in space are far apart in memory, so they are fetched this many turns before they are needed. */
static const size_t LEAD = 4;

/* A list of up to this many touches is quicker to read through than the table is to reach. */
static const size_t FEW_TOUCHES = 4;

static void fetch(const void *start, size_t size)
{
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + size - 1);
}

static void fetch_piece(const tr_world *world, tr_node piece)
{
    fetch(&world->records.items[tr_node_slot(piece)], sizeof(tr_record));
    fetch(tr_contact_row_of(world, piece), sizeof(tr_contact_row));
}

static tr_node far_end(const tr_touch *touch, tr_node piece)
{
    return touch->pieces[touch->pieces[0] == piece];
}

static size_t touch_count(const tr_world *world, tr_node piece)
{
    return tr_contact_row_of(world, piece)->touches.count;
}

static uint64_t hash_of_pair(tr_node a, tr_node b)
{
    return tr_hash_number(a) + tr_hash_number(b);
}

static tr_touch *look_up_touch(const tr_world *world, tr_node a, tr_node b)
{
    tr_touch *touch = tr_table_find(&world->contacts->touches, hash_of_pair(a, b));
    while (touch && !(far_end(touch, a) == b && far_end(touch, b) == a))
        touch = tr_table_find_next(&touch->link);
    return touch;
}

static tr_touch *touch_between(const tr_world *world, tr_node a, tr_node b)
{
    if (!tr_node_exists(world, a) || !tr_node_exists(world, b))
        return NULL;
    tr_node near = touch_count(world, a) <= touch_count(world, b) ? a : b, far = near == a ? b : a;
    const tr_contact_row *row = tr_contact_row_of(world, near);
    if (row->touches.count > FEW_TOUCHES)
        return look_up_touch(world, a, b);
    TR_EACH (touch, row->touches)
        if (far_end(*touch, near) == far)
            return *touch;
    return NULL;
}

static void add_touch(const tr_world *world, tr_node a, tr_node b)
{
    tr_touch *touch = TR_NEW(tr_touch);
    *touch = (tr_touch){.pieces = {a, b}, .places = {touch_count(world, a), touch_count(world, b)}};
    tr_table_add(&world->contacts->touches, &touch->link, hash_of_pair(a, b));
    for (int end = 0; end < 2; end++) {
        tr_contact_row *row = tr_contact_row_of(world, touch->pieces[end]);
        TR_PUSH(row->touches, touch);
    }
}

static void drop_touch(const tr_world *world, tr_touch *touch)
{
    if (!touch)
        return;
    tr_table_remove(&world->contacts->touches, &touch->link);
    for (int end = 0; end < 2; end++) {
        tr_contact_row *row = tr_contact_row_of(world, touch->pieces[end]);
        tr_touch *last = row->touches.items[--row->touches.count];
        row->touches.items[touch->places[end]] = last;
        last->places[last->pieces[1] == touch->pieces[end]] = touch->places[end];
    }
    free(touch);
}

void tr_contacts_forget(tr_world *world, tr_node node)
{
    tr_contact_row *row = tr_contact_row_of(world, node);
    for (size_t i = row->touches.count; i > 0; i--)
        drop_touch(world, row->touches.items[i - 1]);
    free(row->touches.items);
    *row = (tr_contact_row){0};
    tr_sparse_set_drop(&world->contacts->changed, node);
    tr_sparse_set_drop(&world->contacts->veiled, node);
}

static bool can_touch(const tr_world *world, tr_node node)
{
    return tr_node_is_collidable(world, node) && tr_node_shown(world, node) &&
           !(tr_derived_traits(world, node) & TR_COSTUME);
}

void tr_contacts_note_change(const tr_world *world, tr_node piece)
{
    tr_contact_row_of(world, piece)->swept = false;
    tr_sparse_set_add(&world->contacts->changed, piece);
    if ((tr_derived_traits(world, piece) & (TR_VEILED | TR_COSTUME)) == TR_VEILED)
        tr_sparse_set_add(&world->contacts->veiled, piece);
    else
        tr_sparse_set_drop(&world->contacts->veiled, piece);
}

static tr_leg leg_at_rest(const tr_world *world, tr_node piece, unsigned roles)
{
    return (tr_leg){piece, roles, tr_sweep_at_rest(tr_drawable_box(world, piece))};
}

static unsigned active_roles(const tr_world *world, tr_node node)
{
    return can_touch(world, node) ? tr_contact_roles(world, node) : 0;
}

/* The terrain touches things, though it has no box and never travels. */
static unsigned standing_roles(const tr_world *world, tr_node node)
{
    return node == tr_world_terrain(world) ? tr_contact_roles(world, node) : active_roles(world, node);
}

static bool roles_suit(unsigned a, unsigned b)
{
    return ((a & TR_SUBJECT) && (b & TR_PARTNER)) || ((a & TR_PARTNER) && (b & TR_SUBJECT));
}

static void try_pair(const tr_world *world, const tr_leg *a, const tr_leg *b)
{
    double share;
    if (!roles_suit(a->roles, b->roles) || touch_between(world, a->piece, b->piece) ||
        !tr_sweeps_meet(&a->sweep, &b->sweep, MEETING_GAP, &share) || tr_node_contains(world, a->piece, b->piece) ||
        tr_node_contains(world, b->piece, a->piece))
        return;
    add_touch(world, a->piece, b->piece);
    tr_contacts *contacts = world->contacts;
    TR_PUSH(contacts->begun, (tr_contact){a->piece, b->piece, tr_sweeps_contact_point(&a->sweep, &b->sweep, share),
                                          contacts->travels_this_frame + share});
}

void tr_continuous_add_contact(const tr_world *world, tr_node piece, tr_node other, tr_vec3 point, double share)
{
    tr_contacts *contacts = world->contacts;
    if (!contacts || touch_between(world, piece, other) ||
        !roles_suit(active_roles(world, piece), standing_roles(world, other)))
        return;
    add_touch(world, piece, other);
    TR_PUSH(contacts->begun, (tr_contact){piece, other, point, contacts->travels_this_frame + share});
    tr_sparse_set_add(&contacts->changed, piece);
}

static void try_ground(const tr_world *world, const tr_leg *leg)
{
    tr_node terrain = tr_world_terrain(world);
    if (!terrain || !roles_suit(leg->roles, tr_contact_roles(world, terrain)) ||
        touch_between(world, leg->piece, terrain) || tr_node_contains(world, terrain, leg->piece) ||
        tr_node_contains(world, leg->piece, terrain))
        return;
    tr_land land = tr_world_land(world);
    tr_vec3 point;
    double share;
    if (!tr_sweep_meets_land(&land, &leg->sweep, TR_GROUND_GAP, &share, &point))
        return;
    add_touch(world, leg->piece, terrain);
    TR_PUSH(world->contacts->begun,
            (tr_contact){leg->piece, terrain, point, world->contacts->travels_this_frame + share});
}

static tr_box reach_of(const tr_leg *leg)
{
    tr_box box = tr_sweep_bounds(&leg->sweep);
    return tr_box_around(tr_box_centre(box), tr_add_scaled(tr_box_half(box), TR_ONES, PARTING_GAP));
}

static bool is_travelling(const tr_world *world, tr_node piece)
{
    const tr_contact_row *row = tr_contact_row_of(world, piece);
    return world->contacts->travelling && row->travel == world->contacts->travel && row->leg;
}

static void try_standing(const tr_world *world, const tr_leg *leg, tr_node piece)
{
    unsigned roles = piece == leg->piece || is_travelling(world, piece) ? 0 : active_roles(world, piece);
    if (!roles_suit(leg->roles, roles))
        return;
    tr_leg standing = leg_at_rest(world, piece, roles);
    try_pair(world, leg, &standing);
}

static void meet_the_standing(const tr_world *world, const tr_leg *leg)
{
    tr_contacts *contacts = world->contacts;
    contacts->found.count = 0;
    tr_index_search_box(world->derived->index, reach_of(leg), &contacts->found);
    TR_EACH (slot, contacts->found)
        try_standing(world, leg, tr_handle_at(world, *slot));
    TR_EACH (piece, contacts->veiled.nodes)
        try_standing(world, leg, *piece);
}

void tr_continuous_begin(tr_world *world)
{
    if (!world->contacts)
        return;
    world->contacts->travel++;
    world->contacts->travelling = true;
}

void tr_contacts_before_move(tr_world *world, tr_node whole)
{
    tr_contacts *contacts = world->contacts;
    if (!contacts->travelling || tr_contact_row_of(world, whole)->travel == contacts->travel)
        return;
    TR_EACH_IN_TREE (node, world, whole) {
        tr_contact_row *row = tr_contact_row_of(world, node);
        if (row->travel == contacts->travel)
            continue;
        unsigned roles = active_roles(world, node);
        if (roles)
            TR_PUSH(contacts->legs, leg_at_rest(world, node, roles));
        row->travel = contacts->travel;
        row->leg = roles ? (uint32_t)contacts->legs.count : 0;
    }
}

bool tr_continuous_is_on(const tr_world *world)
{
    return world->contacts && world->contacts->travelling;
}

void tr_continuous_teleport(tr_world *world, tr_node whole)
{
    if (!tr_continuous_is_on(world))
        return;
    tr_contacts_before_move(world, whole);
    TR_EACH_IN_TREE (node, world, whole)
        if (is_travelling(world, node))
            world->contacts->legs.items[tr_contact_row_of(world, node)->leg - 1].jumps = true;
}

/* Interleaves the bits of a point's whole metres. */
static uint64_t key_of(tr_vec3 point)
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

/* Which of two travellers is named first goes by where they set out, and not by how the search came upon them. */
static void meet_travellers(const tr_world *world, uint32_t one, uint32_t other)
{
    const tr_leg *a = &world->contacts->legs.items[one], *b = &world->contacts->legs.items[other];
    if (!roles_suit(a->roles, b->roles) || touch_between(world, a->piece, b->piece))
        return;
    uint64_t a_key = key_of(a->sweep.from.origin), b_key = key_of(b->sweep.from.origin);
    bool in_order = a_key != b_key ? a_key < b_key : one < other;
    try_pair(world, in_order ? a : b, in_order ? b : a);
}

static void note_pair(void *context, uint32_t one, uint32_t other)
{
    tr_index_items *places = context;
    TR_PUSH(*places, one);
    TR_PUSH(*places, other);
}

static void pair_travellers(const tr_world *world)
{
    const tr_leg *legs = world->contacts->legs.items;
    tr_index_items places = {0};
    tr_broad_phase_find_pairs(&world->contacts->ways, note_pair, &places);
    for (size_t i = 0; i < places.count; i++) {
        if (i + 2 * LEAD < places.count) {
            fetch(&legs[places.items[i + 2 * LEAD]], sizeof *legs);
            fetch_piece(world, legs[places.items[i + LEAD]].piece);
        }
        if (i % 2)
            meet_travellers(world, places.items[i - 1], places.items[i]);
    }
    free(places.items);
}

static void meet_stander(void *context, uint32_t place, uint32_t slot)
{
    const tr_world *world = context;
    try_standing(world, &world->contacts->legs.items[place], tr_handle_at(world, slot));
}

static void let_the_standing_search(tr_world *world)
{
    for (uint32_t slot = 1; slot < world->records.count; slot++) {
        tr_node piece = tr_handle_at(world, slot);
        if (!tr_node_exists(world, piece) || is_travelling(world, piece) || !active_roles(world, piece))
            continue;
        tr_leg standing = leg_at_rest(world, piece, 0);
        tr_broad_phase_query(&world->contacts->ways, slot, reach_of(&standing), meet_stander, world);
    }
}

/* False if the piece has gone out of play on its way. */
static bool finish_leg(const tr_world *world, tr_leg *leg)
{
    if (!tr_node_exists(world, leg->piece) || !can_touch(world, leg->piece))
        return false;
    tr_oriented_box end = tr_drawable_box(world, leg->piece);
    leg->sweep = (tr_sweep){end.box, leg->jumps ? end.frame : leg->sweep.from, end.frame};
    tr_contact_row_of(world, leg->piece)->swept = true;
    return true;
}

static void sweep_legs(tr_world *world)
{
    tr_contacts *contacts = world->contacts;
    tr_derived_index(world);
    /* Whichever side is fewer does the searching. */
    bool most_travel = contacts->legs.count > world->records.count / 2;
    for (uint32_t place = 0; place < contacts->legs.count; place++) {
        tr_leg *leg = &contacts->legs.items[place];
        if (!finish_leg(world, leg))
            continue;
        tr_broad_phase_add(&contacts->ways, place, reach_of(leg));
        try_ground(world, leg);
        if (!most_travel)
            meet_the_standing(world, leg);
    }
    tr_broad_phase_build(&contacts->ways);
    pair_travellers(world);
    if (most_travel)
        let_the_standing_search(world);
    tr_broad_phase_empty(&contacts->ways);
    contacts->legs.count = 0;
    contacts->travels_this_frame++;
}

void tr_continuous_end(tr_world *world)
{
    if (!world->contacts)
        return;
    if (world->contacts->legs.count)
        sweep_legs(world);
    world->contacts->travelling = false;
}

static bool is_still_on_ground(const tr_world *world, tr_node piece)
{
    tr_land land = tr_world_land(world);
    tr_oriented_box box = tr_drawable_box(world, piece);
    return tr_box_meets_land(&land, &box, GROUND_PARTING_GAP, &(tr_vec3){0});
}

static bool still_touch(const tr_world *world, tr_node a, tr_node b)
{
    if (b == tr_world_terrain(world))
        return can_touch(world, a) && is_still_on_ground(world, a);
    if (!can_touch(world, a) || !can_touch(world, b))
        return false;
    tr_sweep one = tr_sweep_at_rest(tr_drawable_box(world, a)), other = tr_sweep_at_rest(tr_drawable_box(world, b));
    return tr_sweeps_meet(&one, &other, PARTING_GAP, &(double){0});
}

static void settle(const tr_world *world, tr_node piece, tr_contact_list *ended)
{
    const tr_contact_row *row = tr_contact_row_of(world, piece);
    TR_EACH (touch, row->touches)
        if (!still_touch(world, piece, far_end(*touch, piece)))
            TR_PUSH(*ended, (tr_contact){piece, far_end(*touch, piece)});
    unsigned roles = row->swept ? 0 : active_roles(world, piece);
    if (!roles)
        return;
    tr_leg leg = leg_at_rest(world, piece, roles);
    meet_the_standing(world, &leg);
    try_ground(world, &leg);
}

/* Anything may have come to touch ground that has changed, or whose contacts are newly wanted. */
static void review_ground(tr_world *world)
{
    tr_node terrain = tr_world_terrain(world);
    unsigned roles = terrain ? tr_contact_roles(world, terrain) : 0;
    uint64_t version = roles ? tr_world_landforms_version(world) + roles : 0;
    if (version != world->contacts->landforms_version)
        TR_EACH_PART (whole, world, TR_WORLD)
            tr_contacts_review(world, whole);
    world->contacts->landforms_version = version;
}

static void settle_changed(tr_world *world, tr_contact_list *ended)
{
    review_ground(world);
    TR_EACH (change, world->journal)
        if (tr_masks_overlap(change->what, TR_CHANGED(TR_PROP_NAME, TR_PROP_TAG)) &&
            tr_node_exists(world, change->node))
            tr_contacts_review(world, change->node);
    tr_derived_index(world);
    TR_EACH (piece, world->contacts->changed.nodes)
        settle(world, *piece, ended);
    world->contacts->changed.nodes.count = 0;
}

static int compare_contacts(const void *a, const void *b)
{
    const tr_contact *x = a, *y = b;
    if (x->order != y->order)
        return x->order < y->order ? -1 : 1;
    if (x->node != y->node)
        return x->node < y->node ? -1 : 1;
    return (x->other > y->other) - (x->other < y->other);
}

void tr_contacts_report(tr_world *world, void (*report)(void *context, const tr_contact *contact), void *context)
{
    tr_contact_list ended = {0};
    settle_changed(world, &ended);
    tr_contact_list begun = world->contacts->begun;
    world->contacts->begun = (tr_contact_list){0};
    world->contacts->travels_this_frame = 0;
    if (begun.count)
        qsort(begun.items, begun.count, sizeof *begun.items, compare_contacts);
    TR_EACH (contact, begun) {
        if ((size_t)(contact - begun.items) + 1 < begun.count) {
            fetch_piece(world, contact[1].node);
            fetch_piece(world, contact[1].other);
        }
        if (touch_between(world, contact->node, contact->other))
            report(context, contact);
        tr_touch *touch = touch_between(world, contact->node, contact->other);
        if (touch)
            touch->reported = true;
    }
    /* Only now, so that passing from one part of an object to the next is one contact with it. */
    TR_EACH (contact, ended)
        drop_touch(world, touch_between(world, contact->node, contact->other));
    free(begun.items);
    free(ended.items);
}

/* Either the piece's touches or the whole's parts give the answer, so it reads both in step until the shorter ends. */
static bool piece_was_touching(const tr_world *world, tr_node piece, tr_node whole)
{
    size_t next = 0;
    TR_EACH_IN_TREE (part, world, whole) {
        if (next == touch_count(world, piece))
            break;
        const tr_touch *listed = tr_contact_row_of(world, piece)->touches.items[next++];
        const tr_touch *direct = touch_between(world, piece, part);
        if ((direct && direct->reported) ||
            (listed->reported && tr_node_contains(world, whole, far_end(listed, piece))))
            return true;
    }
    return false;
}

bool tr_nodes_were_touching(const tr_world *world, tr_node one, tr_node other)
{
    tr_node near = touch_count(world, one) <= touch_count(world, other) ? one : other, far = near == one ? other : one;
    TR_EACH_IN_TREE (piece, world, near)
        if (piece_was_touching(world, piece, far))
            return true;
    return false;
}
