/* Random edits to a world, checked against the slow and obvious way of working things out. */
#include "unit.h"

#include "scene/components/material.h"
#include "scene/components/name.h"
#include "scene/components/ownership.h"
#include "scene/components/sign.h"
#include "scene/journal.h"
#include "scene/property.h"
#include "scene/query.h"
#include "scene/transform.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    tr_world *world;
    tr_nodes nodes; /* some may be dead */
    uint64_t seed;
    tr_vec3 middle;
} sandbox;

static tr_vec3 random_vector(uint64_t *seed, double size)
{
    tr_vec3 v;
    v.x = random_between(seed, -size, size);
    v.y = random_between(seed, -size, size);
    v.z = random_between(seed, -size, size);
    return v;
}

static tr_node any_node(sandbox *s)
{
    while (s->nodes.count) {
        size_t index = random_below(&s->seed, s->nodes.count);
        if (tr_node_exists(s->world, s->nodes.items[index]))
            return s->nodes.items[index];
        s->nodes.items[index] = s->nodes.items[--s->nodes.count];
    }
    return TR_WORLD;
}

static void add_piece(sandbox *s)
{
    tr_error err;
    double size = exp2(floor(random_between(&s->seed, -6, 5)));
    tr_mesh *mesh = tr_mesh_from_primitive(tr_world_meshes(s->world), &(tr_primitive){TR_CUBE, {size, size * 2, size}});
    tr_kind kind = random_below(&s->seed, 4) ? TR_SHAPE : random_below(&s->seed, 3) ? TR_TEXT_SIGN : TR_PICTURE_SIGN;
    tr_node node = tr_node_create(s->world, kind, kind == TR_SHAPE ? mesh : NULL, &err);
    tr_mesh_release(mesh);
    tr_node_set_position(s->world, node,
                         tr_add(s->middle, random_vector(&s->seed, exp2(random_between(&s->seed, -3, 9)))));
    TR_PUSH(s->nodes, node);
}

static void set_any_property(sandbox *s, tr_node node)
{
    tr_property_id id = (tr_property_id)(1 + random_below(&s->seed, TR_PROPERTY_END - 1));
    const tr_property *property = tr_property_by_id(id);
    char text[16];
    tr_value value = {.color = {0, 0, 0, 1}};
    for (int i = 0; i < 3; i++)
        (&value.color.r)[i] = random_between(&s->seed, 0.3, 1);
    if (property->type.kind == TR_FLAG)
        value = (tr_value){.flag = random_below(&s->seed, 4) > 0};
    if (property->type.kind == TR_CHOICE)
        value = (tr_value){.choice = (int)random_below(&s->seed, 2)};
    if (property->type.kind == TR_INTEGER)
        value = (tr_value){.number = (double)random_below(&s->seed, 3)};
    if (property->type.kind == TR_NODE)
        value = (tr_value){.node = TR_WORLD};
    if (property->type.kind == TR_TEXT || property->type.kind == TR_WORDS)
        value = (tr_value){.text = {text, (size_t)snprintf(text, sizeof text, "w%zu", random_below(&s->seed, 9))}};
    if (property->type.kind == TR_IMAGE || property->type.kind == TR_NUMBERS || property->type.kind == TR_LINE_POINTS)
        value = (tr_value){0};
    value.unset = property->access->inherited && random_below(&s->seed, 4) == 0;
    tr_node_set(s->world, node, id, value, &(tr_error){0});
}

static void reparent(sandbox *s, tr_node node)
{
    tr_node parent = any_node(s);
    bool is_cycle = false;
    for (tr_node above = parent; above; above = tr_node_parent(s->world, above))
        is_cycle |= above == node;
    assert_int_equal(tr_node_contains(s->world, node, parent), is_cycle);
    if (tr_node_set(s->world, node, TR_PROP_PARENT, (tr_value){.node = parent}, &(tr_error){0}))
        tr_node_set_position(s->world, node, random_vector(&s->seed, 10));
}

static void edit(sandbox *s)
{
    tr_node node = any_node(s);
    size_t choice = random_below(&s->seed, 20);
    if (!node || choice < 4) {
        add_piece(s);
    } else if (choice < 10) {
        tr_vec3 step = random_vector(&s->seed, exp2(random_between(&s->seed, -6, 7)));
        tr_node_set_position(s->world, node, tr_add(tr_node_pose(s->world, node)->position, step));
    } else if (choice < 15) {
        set_any_property(s, node);
    } else if (choice < 17) {
        reparent(s, node);
    } else if (choice < 18) {
        tr_node clone = tr_node_clone(s->world, node, &(tr_error){0});
        TR_EACH_IN_TREE (copy, s->world, clone)
            TR_PUSH(s->nodes, copy);
    } else if (choice < 19) {
        tr_node_delete(s->world, node);
    } else {
        tr_node_world_position(s->world, node); /* refreshes only part of what is stale */
    }
}

static bool slow_box(const tr_world *world, tr_node piece, tr_box *box)
{
    tr_affine frame = tr_node_geometry_transform(world, piece);
    for (tr_node node = piece; node; node = tr_node_parent(world, node)) {
        if (!tr_node_get(world, node, tr_property_by_id(TR_PROP_VISIBLE)).flag)
            return false;
        tr_affine local = tr_affine_from_pose(tr_node_pose(world, node));
        frame = tr_affine_mul(&local, &frame);
    }
    const tr_mesh *mesh = tr_node_mesh(world, piece);
    *box = tr_box_transformed(mesh ? mesh->bounds : tr_sign_box(world, piece), &frame);
    return true;
}

static tr_region random_region(sandbox *s)
{
    double size = exp2(random_between(&s->seed, -2, 9));
    tr_region region = {tr_add(s->middle, random_vector(&s->seed, size)),
                        .plane_count = (int)random_below(&s->seed, 7)};
    for (int i = 0; i < region.plane_count; i++) {
        region.planes[i].normal = random_vector(&s->seed, 1);
        region.planes[i].offset = random_between(&s->seed, 0, size);
    }
    return region;
}

/* Returns how many pieces were rightly left out. */
static size_t compare_with_brute_force(sandbox *s)
{
    tr_region region = random_region(s);
    tr_nodes found = {0};
    tr_find_drawables(s->world, &region, &found);
    uint8_t *times_found = tr_alloc(1U << 16, 1);
    TR_EACH (node, found)
        times_found[tr_node_slot(*node)]++;
    size_t accounted = 0, left_out = 0;
    for (tr_node node = TR_WORLD; (node = tr_node_next_in_tree(s->world, TR_WORLD, node));) {
        tr_box box;
        if (node == tr_world_first_camera(s->world) || tr_node_is_on_screen(s->world, node) ||
            !slow_box(s->world, node, &box))
            continue;
        tr_vec3 centre = tr_sub(tr_box_centre(box), region.origin), half = tr_box_half(box);
        double hair = 1e-5 * (100 + tr_length(tr_box_centre(box)) + tr_length(half));
        uint8_t times = times_found[tr_node_slot(node)];
        assert_in_range(times, tr_region_touches(&region, centre, half),
                        tr_region_touches(&region, centre, tr_add_scaled(half, TR_ONES, hair)));
        accounted += times;
        left_out += !times;
    }
    assert_int_equal(accounted, found.count);
    assert_true(tr_index_is_sound(tr_world_index(s->world)));
    free(times_found);
    free(found.items);
    return left_out;
}

static void index_agrees_with_brute_force(void **state)
{
    for (uint64_t seed = 1; seed <= 4; seed++) {
        sandbox s = {tr_world_create(), .seed = seed << 32, .middle = tr_scale(TR_ONES, seed % 2 ? 0 : 1e7)};
        size_t left_out = 0;
        for (int round = 0; round < 200; round++) {
            for (size_t i = random_below(&s.seed, 150); i > 0; i--)
                edit(&s);
            left_out += compare_with_brute_force(&s);
        }
        assert_true(left_out > 1000);
        assert_true(tr_index_cell_count(tr_world_index(s.world)) > 30);
        tr_world_clear(s.world);
        assert_int_equal(tr_index_cell_count(tr_world_index(s.world)), 1);
        tr_world_destroy(s.world);
        free(s.nodes.items);
    }
}

static void index_takes_a_crowd_at_one_point_and_boxes_without_end(void **state)
{
    tr_index *index = tr_index_create();
    for (uint32_t i = 0; i < 5000; i++)
        tr_index_put(index, i, tr_box_around((tr_vec3){1e12, 0, 3}, TR_ZERO));
    tr_index_put(index, 5000, tr_box_around((tr_vec3){NAN, 0, 0}, TR_ONES));
    tr_index_put(index, 5001, tr_box_around((tr_vec3){1e20, 0, 0}, TR_ONES));
    tr_index_items found = {0};
    tr_region region = tr_region_from_box(tr_box_around((tr_vec3){1e12, 0, 3}, TR_ONES));
    tr_index_search(index, &region, &found);
    assert_int_equal(found.count, 5001);
    assert_true(tr_index_is_sound(index));
    free(found.items);
    tr_index_destroy(index);
}

/* What a reader of the journal would hold: for each slot, a digest of each property as last reported. */
typedef struct {
    tr_node node;
    uint64_t digests[TR_PROPERTY_END];
} mirrored_node;

static uint64_t digest_of(const tr_world *world, tr_node node, tr_property_id id)
{
    static const size_t sizes[] = {
        [TR_FLAG] = 1,   [TR_NUMBER] = 8, [TR_CHOICE] = 4, [TR_VECTOR] = 24,  [TR_SCALE] = 24, [TR_QUATERNION] = 32,
        [TR_COLOR] = 32, [TR_NODE] = 8,   [TR_PAIR] = 16,  [TR_NUMBERS] = 16, [TR_IMAGE] = 8,  [TR_INTEGER] = 8};
    const tr_property *property = tr_property_by_id(id);
    if (!(property->kinds & tr_node_kind(world, node)) || property->access->derived)
        return 0;
    tr_value value = tr_node_get(world, node, property);
    if (property->type.kind == TR_TEXT || property->type.kind == TR_WORDS)
        return tr_hash_bytes(value.text.bytes, value.text.size);
    return value.unset ? 0 : tr_hash_bytes(&value, sizes[property->type.kind]);
}

static void read_journal(tr_world *world, mirrored_node *mirror)
{
    TR_EACH (change, *tr_journal_changes(world)) {
        mirrored_node *copy = &mirror[tr_node_slot(change->node)];
        if (tr_mask_has(change->what, TR_DELETED_BIT) && copy->node == change->node)
            copy->node = TR_WORLD;
        if (tr_mask_has(change->what, TR_DELETED_BIT) || change->node == TR_WORLD)
            continue;
        copy->node = change->node;
        for (tr_property_id id = 1; id < TR_PROPERTY_END; id++)
            if (tr_masks_overlap(change->what, TR_CHANGED(id, TR_CREATED_BIT)))
                copy->digests[id] = digest_of(world, change->node, id);
    }
    tr_journal_clear(world);
}

static void journal_misses_no_change(void **state)
{
    enum { SLOTS = 4096 };
    sandbox s = {tr_world_create(), .seed = 77};
    mirrored_node *mirror = tr_alloc(SLOTS, sizeof *mirror);
    for (int round = 0; round < 150; round++) {
        for (int i = 0; i < 30; i++)
            edit(&s);
        set_any_property(&s, tr_world_first_camera(s.world));
        if (round % 50 == 49)
            tr_world_clear(s.world);
        read_journal(s.world, mirror);
        size_t count = 0;
        for (const mirrored_node *copy = mirror; copy < mirror + SLOTS; copy++) {
            count += copy->node != TR_WORLD;
            for (tr_property_id id = 1; copy->node && id < TR_PROPERTY_END; id++)
                if (copy->digests[id] != digest_of(s.world, copy->node, id))
                    fail_msg("the journal missed %s", tr_property_by_id(id)->name);
        }
        assert_int_equal(count, tr_world_object_count(s.world));
    }
    free(mirror);
    free(s.nodes.items);
    tr_world_destroy(s.world);
}

static bool give_parent(tr_world *world, tr_node node, tr_node parent)
{
    return tr_node_set(world, node, TR_PROP_PARENT, (tr_value){.node = parent}, &(tr_error){0});
}

static void what_a_visitor_owns_is_not_the_scripts(void **state)
{
    tr_world *world = tr_world_create();
    tr_error err;
    tr_node build = tr_node_create(world, TR_GROUP, NULL, &err), part = tr_node_create(world, TR_GROUP, NULL, &err),
            other = tr_node_create(world, TR_GROUP, NULL, &err), camera = tr_world_first_camera(world);
    tr_node_set_owner(world, build, 5, 9);
    assert_true(give_parent(world, part, build) && give_parent(world, camera, part));
    assert_int_equal(tr_node_owned_root(world, part), build);
    assert_int_equal(tr_node_owned_root(world, other), TR_WORLD);
    assert_int_equal(tr_node_owned_root(world, tr_node_clone(world, build, &err)), TR_WORLD);
    assert_false(give_parent(world, build, other) || give_parent(world, part, TR_WORLD));
    assert_false(tr_node_set(world, part, TR_PROP_LIFETIME, (tr_value){.number = 1}, &err));
    assert_false(tr_node_set(world, build, TR_PROP_OWNER, (tr_value){.number = 0}, &err));
    assert_true(give_parent(world, camera, other));

    assert_true(tr_node_set(world, build, TR_PROP_NAME, (tr_value){.text = {"camera", 6}}, &err));
    tr_world_clear(world);
    assert_int_equal(tr_world_object_count(world), 3);
    assert_int_equal(tr_find_child(world, TR_WORLD, "camera"), build);
    assert_int_equal(tr_node_owner(world, build) * 10 + tr_node_build(world, build), 59);
    tr_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(index_agrees_with_brute_force),
        cmocka_unit_test(index_takes_a_crowd_at_one_point_and_boxes_without_end),
        cmocka_unit_test(journal_misses_no_change),
        cmocka_unit_test(what_a_visitor_owns_is_not_the_scripts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
