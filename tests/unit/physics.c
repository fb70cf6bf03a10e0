#include "unit.h"

#include "scene/journal.h"
#include "scene/property.h"
#include "scene/transform.h"
#include "stage/stage.h"

enum { BOXES = 8, FRAMES = 120 };

static tr_node add_cube(tr_world *world, tr_vec3 size, tr_vec3 at)
{
    tr_mesh *mesh = tr_mesh_from_primitive(tr_world_meshes(world), &(tr_primitive){TR_CUBE, {size.x, size.y, size.z}});
    tr_node cube = tr_node_create(world, TR_SHAPE, mesh, &(tr_error){0});
    tr_mesh_release(mesh);
    tr_node_set_position(world, cube, at);
    return cube;
}

/* A leaning pile, whose fall turns on the order in which contacts are solved. */
static tr_stage *make_pile(tr_node *top)
{
    tr_stage *stage = tr_stage_create("");
    tr_error err;
    tr_node floor = add_cube(stage->world, (tr_vec3){50, 1, 50}, TR_ZERO);
    assert_true(tr_node_set(stage->world, floor, TR_PROP_SOLID, (tr_value){.flag = true}, &err));
    for (int i = 0; i < BOXES; i++) {
        *top = add_cube(stage->world, TR_ONES, (tr_vec3){0.3 * i, 1 + i, 0.1 * i});
        assert_true(tr_node_set(stage->world, *top, TR_PROP_MASS, (tr_value){.number = 1}, &err));
    }
    tr_stage_start(stage);
    return stage;
}

static void two_worlds_do_not_disturb_each_other(void **state)
{
    tr_node top;
    tr_stage *alone = make_pile(&top);
    for (int i = 0; i < FRAMES; i++)
        tr_stage_step(alone);
    tr_stage *one = make_pile(&top), *other = make_pile(&top);
    tr_stage_step(other);
    tr_vec3 expected = tr_node_world_position(alone->world, top);
    tr_stage_destroy(alone);
    for (int i = 0; i < FRAMES; i++) {
        tr_stage_step(one);
        tr_stage_step(other);
    }
    assert_true(expected.y < 3);
    assert_true(tr_same(tr_node_world_position(one->world, top), expected));
    tr_stage_destroy(one);
    tr_stage_destroy(other);
}

static void a_change_between_frames_wakes_a_body_though_the_journal_is_cleared(void **state)
{
    tr_node top;
    tr_stage *stage = make_pile(&top);
    for (int i = 0; i < 30 * FRAMES && !tr_stage_is_idle(stage); i++)
        tr_stage_step(stage);
    assert_true(tr_stage_is_idle(stage));
    tr_node_set_position(stage->world, top, (tr_vec3){0, 20, 0});
    tr_journal_clear(stage->world);
    tr_stage_step(stage);
    assert_true(tr_node_world_position(stage->world, top).y < 20);
    tr_stage_destroy(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_worlds_do_not_disturb_each_other),
        cmocka_unit_test(a_change_between_frames_wakes_a_body_though_the_journal_is_cleared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
