#include "../walk_world.h"

#include "character/avatar.h"
#include "character/figure.h"
#include "collision/picking.h"
#include "scene/components/label.h"
#include "scene/components/name.h"
#include "scene/journal.h"
#include "scene/property.h"
#include "scene/query.h"

static const double FRAME = 1.0 / 60;

static void pass_frames(tr_world *world, tr_avatar_dressing *dressing, tr_node moved, tr_vec3 velocity, int frames)
{
    for (int i = 0; i < frames; i++) {
        tr_journal_clear(world);
        tr_world_set_time(world, tr_world_time(world) + FRAME);
        if (moved)
            tr_node_set_position(world, moved, tr_add_scaled(tr_node_pose(world, moved)->position, velocity, FRAME));
        tr_avatar_dressing_update(dressing, TR_WORLD);
    }
}

static size_t shapes_drawn(const tr_world *world)
{
    tr_nodes pieces = {0};
    tr_find_drawables(world, &(tr_region){0}, &pieces);
    size_t count = 0;
    TR_EACH (piece, pieces)
        count += tr_node_mesh(world, *piece) != NULL;
    free(pieces.items);
    return count;
}

static const tr_mesh *trunk_of(const tr_world *world, tr_node body)
{
    return tr_node_mesh(world, tr_node_first_child(world, body));
}

static void a_figure_is_only_drawn(void **state)
{
    tr_world *world = tr_world_create();
    tr_avatar_dressing *dressing = tr_avatar_dressing_create(world);
    pass_frames(world, dressing, TR_WORLD, TR_ZERO, 1);
    assert_int_equal(tr_journal_changes(world)->count + tr_world_meshes(world)->mesh_count, 0);

    tr_node body = tr_avatar_create(world, 10, NULL); /* whose hat is wider than its body */
    tr_node_set_solid(world, body, true);
    pass_frames(world, dressing, TR_WORLD, TR_ZERO, 1);
    assert_int_equal(shapes_drawn(world), TR_FIGURE_JOINTS);
    assert_false(tr_world_has_ground(world));
    assert_true(tr_same(tr_node_bounds(world, body).max, (tr_vec3){0.3, 1.75, 0.3}));
    assert_int_equal(tr_pick(world, &(tr_ray){{0.33, 5, 0}, {0, -1, 0}, 10}).node, TR_WORLD);

    tr_node twin = tr_node_clone(world, body, NULL);
    assert_int_equal(tr_node_first_child(world, twin), TR_WORLD);
    pass_frames(world, dressing, TR_WORLD, TR_ZERO, 1);
    assert_ptr_equal(trunk_of(world, twin), trunk_of(world, body));
    tr_avatar_dressing_destroy(dressing);
    assert_int_equal(tr_world_object_count(world), 3);
    tr_world_destroy(world);
}

static void figures_follow_every_change_to_the_world(void **state)
{
    tr_world *world = tr_world_create();
    tr_avatar_dressing *dressing = tr_avatar_dressing_create(world);
    tr_node visitor = tr_avatar_create(world, 1, NULL), guide = tr_avatar_create(world, 1, NULL);
    tr_node_set_owner(world, visitor, 2, 0);
    pass_frames(world, dressing, TR_WORLD, TR_ZERO, 1);
    tr_node_set_body_look(world, guide, 2);
    tr_node_delete(world, tr_node_first_child(world, tr_node_first_child(world, visitor)));
    pass_frames(world, dressing, TR_WORLD, TR_ZERO, 1);
    assert_ptr_not_equal(trunk_of(world, guide), trunk_of(world, visitor));
    assert_int_equal(shapes_drawn(world), 2 * TR_FIGURE_JOINTS);

    tr_world_clear(world);
    tr_avatar_create(world, 3, NULL);
    tr_node_set_body_look(world, visitor, 0);
    pass_frames(world, dressing, TR_WORLD, TR_ZERO, 1);
    assert_int_equal(tr_world_object_count(world), 3 + TR_FIGURE_JOINTS);
    assert_int_equal(tr_node_first_child(world, visitor), TR_WORLD);
    tr_avatar_dressing_destroy(dressing);
    tr_world_destroy(world);
}

static void one_does_not_see_oneself(void **state)
{
    tr_world *world = tr_world_create();
    tr_avatar_dressing *dressing = tr_avatar_dressing_create(world);
    tr_model *model = flag_model();
    tr_node body = tr_avatar_create(world, 1, NULL);
    tr_node_set_label(world, body, (tr_text){"me", 2});
    for (size_t wears = 0; wears < 2; wears++) {
        assert_true(tr_avatar_wear(world, body, wears ? model : NULL, NULL));
        tr_avatar_dressing_update(dressing, body);
        assert_int_equal(shapes_drawn(world) + tr_world_labelled(world)->count, 0);
        assert_string_equal(tr_node_label(world, body).bytes, "me");
        tr_avatar_dressing_update(dressing, TR_WORLD);
        assert_int_equal(shapes_drawn(world), wears ? 1 : TR_FIGURE_JOINTS);
        assert_int_equal(tr_world_labelled(world)->count, 1);
    }
    tr_model_release(model);
    tr_avatar_dressing_destroy(dressing);
    tr_world_destroy(world);
}

/* It holds the flag that far along Z. */
static void add_clip(tr_model *model, const char *name, float z)
{
    tr_clip_track track = {0, TR_CHANNEL_POSITION};
    TR_PUSH(track.times, 0);
    for (int i = 0; i < 3; i++)
        TR_PUSH(track.values, i == 2 ? z : 0);
    tr_clip clip = {tr_copy_text(name), 1};
    TR_PUSH(clip.tracks, track);
    TR_PUSH(model->clips, clip);
}

static void a_worn_model_is_sized_and_plays_its_own_clips(void **state)
{
    tr_world *world = world_with_floor();
    tr_avatar_dressing *dressing = tr_avatar_dressing_create(world);
    tr_model *model = flag_model();
    add_clip(model, "Rig|WalkBackwards", 9);
    add_clip(model, "Rig|Walk", 2);
    add_clip(model, "IDLE", 1);
    add_clip(model, "jump", 3);
    tr_node body = tr_avatar_create(world, 1, NULL);
    assert_true(tr_avatar_wear(world, body, model, NULL));
    tr_node worn = tr_find_child(world, body, TR_WORN_MODEL), flag = tr_model_part(world, worn, 0);
    assert_near(tr_distance(tr_node_bounds(world, worn).max, (tr_vec3){0.4375, 1.75, 0}), 0, 1e-9);

    pass_frames(world, dressing, body, TR_ZERO, 30);
    assert_near(tr_node_pose(world, flag)->position.z, 1, 1e-9);
    pass_frames(world, dressing, body, (tr_vec3){0, 0, 6}, 30);
    assert_near(tr_node_pose(world, flag)->position.z, 2, 1e-9);
    pass_frames(world, dressing, body, (tr_vec3){0, 4, 0}, 30);
    assert_near(tr_node_pose(world, flag)->position.z, 3, 1e-9);

    assert_true(tr_avatar_wear(world, body, NULL, NULL));
    pass_frames(world, dressing, body, TR_ZERO, 1);
    assert_int_equal(shapes_drawn(world), 1 + TR_FIGURE_JOINTS);
    tr_model_release(model);
    tr_avatar_dressing_destroy(dressing);
    tr_world_destroy(world);
}

typedef struct {
    tr_world *world;
    tr_node body;
    tr_gait gait;
    tr_walker walker;
} watched;

/* A bit for each activity that was seen. */
static unsigned watch(watched *w, tr_walk_input input, int frames)
{
    unsigned seen = 0;
    for (int i = 0; i < frames; i++) {
        tr_walk_step(w->world, &(tr_walk_rules){.speed = 3, .may_fly = true}, &input, &w->walker);
        tr_walker_pose(w->world, w->body, w->walker.position, w->walker.yaw);
        tr_gait_watch(&w->gait, w->world, w->body, FRAME);
        seen |= 1U << w->gait.activity;
    }
    return seen;
}

static void the_gait_is_judged_from_the_motion(void **state)
{
    watched w = {world_with_floor()};
    add_block(w.world, (tr_vec3){9, 0.4, 2}, (tr_vec3){0, 0.2, 6});
    w.body = tr_avatar_create(w.world, 1, NULL);
    w.gait = tr_gait_begin(w.world, w.body);
    w.walker.position.z = 2;
    assert_int_equal(watch(&w, (tr_walk_input){0}, 30), 1 << TR_IDLE);

    watch(&w, (tr_walk_input){.ahead = 1}, 30);
    assert_int_equal(watch(&w, (tr_walk_input){.ahead = 1}, 120), 1 << TR_WALKING);
    double cycle = w.gait.cycle;
    watch(&w, (tr_walk_input){.ahead = 1}, 1);
    assert_near(fmod(w.gait.cycle - cycle + 1, 1), 0.05 / 1.83, 1e-6);

    watch(&w, (tr_walk_input){.jump = true}, 1);
    watch(&w, (tr_walk_input){0}, 3);
    assert_near(w.gait.weights[TR_JUMPING], 0.4, 0.3);
    assert_int_equal(watch(&w, (tr_walk_input){0}, 30), 1 << TR_JUMPING);
    assert_false(watch(&w, (tr_walk_input){0}, 60) & 1 << TR_FLYING);
    assert_int_equal(w.gait.activity, TR_IDLE);

    watch(&w, (tr_walk_input){.rise = 1, .fly = true}, 90);
    assert_int_equal(watch(&w, (tr_walk_input){.fly = true}, 120), 1 << TR_FLYING);
    tr_world_destroy(w.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_figure_is_only_drawn),
        cmocka_unit_test(figures_follow_every_change_to_the_world),
        cmocka_unit_test(one_does_not_see_oneself),
        cmocka_unit_test(a_worn_model_is_sized_and_plays_its_own_clips),
        cmocka_unit_test(the_gait_is_judged_from_the_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
