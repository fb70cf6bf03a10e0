#include "character/avatar.h"
#include "net/protocol/state.h"
#include "replication.h"
#include "scene/components/name.h"

static int set_up(void **state)
{
    theatre t = open_theatre();
    *state = tr_copy(&t, sizeof t);
    return 0;
}

static int tear_down(void **state)
{
    close_theatre(*state);
    free(*state);
    return 0;
}

static void check_near(double actual, double expected, double tolerance, int line)
{
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("on line %d, %.12g is not %.12g", line, actual, expected);
}

#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, __LINE__)

static tr_vec3 seen_at(const theatre *t, const watcher *w, tr_node node)
{
    return tr_node_world_position(w->world, copy_of(t, w, node));
}

static tr_node add_avatar(theatre *t, tr_user_id user, tr_vec3 at)
{
    tr_node avatar = tr_avatar_create(t->world, 1, &(tr_error){0});
    tr_node_set_owner(t->world, avatar, user, 0);
    tr_node_set_position(t->world, avatar, at);
    return avatar;
}

static void interest_goes_by_boxes_with_hysteresis(void **state)
{
    theatre *t = *state;
    tr_node floor = add_cube(t->world, (tr_vec3){500, 0, 0}, 900), cube = add_cube(t->world, (tr_vec3){0, 0, 130}, 2);
    tr_node part = add_cube(t->world, (tr_vec3){0, 0, 5000}, 1);
    tr_node_place(t->world, part, cube, "far");
    watcher *w = add_watcher(t, 2, 100);
    const double eyes[] = {0, 31, 24, 0};
    const bool is_seen[] = {false, true, true, false};
    for (size_t i = 0; i < TR_COUNT(eyes); i++) {
        w->viewpoint.eye.z = eyes[i];
        run_frames(t, 15);
        assert_true(copy_of(t, w, floor));
        assert_int_equal(copy_of(t, w, cube) != 0, is_seen[i]);
        assert_int_equal(copy_of(t, w, part) != 0, is_seen[i]);
        assert_int_equal(tr_viewer_node(w->viewer, tr_publisher_id(t->publisher, part)), is_seen[i] ? part : 0);
    }
    tr_node_set_position(t->world, cube, TR_ZERO);
    run_frames(t, 15);
    assert_true(copy_of(t, w, part));
}

static void some_things_are_wanted_however_far(void **state)
{
    theatre *t = *state;
    tr_error err;
    tr_node rig = add_cube(t->world, TR_ZERO, 1), lamp = tr_node_create(t->world, TR_LIGHT, NULL, &err);
    tr_node_place(t->world, tr_node_create(t->world, TR_CAMERA, NULL, &err), rig, NULL);
    tr_node wanted[] = {rig, tr_node_create(t->world, TR_LIGHT, NULL, &err),
                        tr_node_create(t->world, TR_TEXT_SIGN, NULL, &err), add_sound(t->world, 1, true, false)};
    tr_node unwanted[] = {lamp, tr_node_create(t->world, TR_TEXT_SIGN, NULL, &err), add_sound(t->world, 1, true, true)};
    tr_node_set(t->world, wanted[2], TR_PROP_ANCHOR, (tr_value){.choice = TR_TOP}, &err);
    tr_node_set(t->world, lamp, TR_PROP_RANGE, (tr_value){.number = 50}, &err);
    watcher *w = add_watcher(t, 2, 100);
    w->viewpoint.eye.x = 1e7;
    run_frames(t, 3);
    for (size_t i = 0; i < TR_COUNT(wanted); i++)
        assert_true(copy_of(t, w, wanted[i]));
    for (size_t i = 0; i < TR_COUNT(unwanted); i++)
        assert_false(copy_of(t, w, unwanted[i]));
}

static void a_large_world_arrives_nearest_first_as_the_backlog_allows(void **state)
{
    theatre *t = *state;
    tr_node farthest = add_cube(t->world, (tr_vec3){2001, 0, 0}, 0.1), nearest = TR_WORLD;
    for (int i = 20000; i > 0; i--)
        nearest = add_cube(t->world, (tr_vec3){i * 0.1, 0, 0}, 0.1);
    watcher *w = add_watcher(t, 2, 3000);
    w->viewpoint.backlog = 1 << 20;
    run_frames(t, 3);
    assert_in_range(w->bytes, 1, 200);
    w->viewpoint.backlog = 0;
    run_frames(t, 3);
    assert_true(copy_of(t, w, nearest) && !copy_of(t, w, farthest) && !tr_replica_has_arrived(w->replica));
    run_frames(t, 18);
    assert_true(copy_of(t, w, farthest) && tr_replica_has_arrived(w->replica));
    assert_in_range(w->largest, 250000, 263000);
}

static void timed_motions_cost_one_record_and_are_right_for_a_late_joiner(void **state)
{
    theatre *t = *state;
    tr_node cubes[6];
    for (size_t i = 0; i < TR_COUNT(cubes); i++)
        cubes[i] = add_cube(t->world, TR_AXIS_X, 1);
    tr_spline *line = tr_spline_create((tr_vec3[]){TR_ZERO, {10, 0, 0}}, 2, false);
    const tr_motion motions[] = {tween_of(TR_PROP_AT, (tr_value){.vector = {21, 0, 0}}),
                                 tween_of(TR_PROP_YAW, (tr_value){.number = 720}),
                                 {TR_MOVE_ALONG, .step = {TR_AXIS_Z, 30}},
                                 {TR_TURN, .step = {TR_AXIS_Y, 90}},
                                 {TR_FOLLOW_PATH, .path = {line, true}},
                                 {TR_ORBIT, .orbit = {.axis = TR_AXIS_Y, .degrees = 100, .radius = -1}}};
    for (size_t i = 0; i < TR_COUNT(cubes); i++)
        start_motion(t, cubes[i], motions[i], 10, 1);
    tr_spline_release(line);
    run_frames(t, 120);
    watcher *w = add_watcher(t, 2, 100);
    run_frames(t, 3);
    w->bytes = 0;
    run_frames(t, 120);
    assert_int_equal(w->bytes, 40 * 19); /* clocks alone */
    double time = tr_world_time(w->world);
    assert_near(time, 4.05 - 0.08, 0.03);
    assert_near(seen_at(t, w, cubes[0]).x, 1 + 2 * time, 1e-9);
    assert_near(tr_node_angles(w->world, copy_of(t, w, cubes[1])).yaw, 72 * time, 1e-9);
    assert_near(seen_at(t, w, cubes[2]).z, 3 * time, 1e-9);
    assert_near(tr_node_angles(w->world, copy_of(t, w, cubes[3])).yaw, 9 * time, 1e-9);
    assert_near(seen_at(t, w, cubes[4]).x, time, 1e-4);
    assert_near(tr_node_angles(w->world, copy_of(t, w, cubes[4])).yaw, 90, 1e-9);
    assert_near(seen_at(t, w, cubes[5]).z, -sin(tr_radians(10 * time)), 1e-9);
    run_frames(t, 420);
    assert_copied(t, w, 0);
}

static void a_trajectory_hides_no_change_to_another_property(void **state)
{
    theatre *t = *state;
    tr_node forest = tr_node_create(t->world, TR_FOREST, NULL, &(tr_error){0});
    watcher *w = add_watcher(t, 2, 100);
    start_motion(t, forest, tween_of(TR_PROP_SHORE_LINE, (tr_value){.number = 11}), 10, 1);
    run_frames(t, 60);
    const tr_property *seed = tr_property_by_id(TR_PROP_SEED);
    assert_true(tr_node_set(t->world, forest, TR_PROP_SEED, (tr_value){.number = 2}, &(tr_error){0}));
    run_frames(t, 60);
    tr_node copy = copy_of(t, w, forest);
    assert_near(tr_node_get(w->world, copy, seed).number, 2, 0);
    assert_near(tr_node_get(w->world, copy, tr_property_by_id(TR_PROP_SHORE_LINE)).number, 1 + tr_world_time(w->world),
                0.06);
}

static void one_motion_follows_another_without_a_hitch(void **state)
{
    theatre *t = *state;
    tr_node cube = add_cube(t->world, TR_ZERO, 1);
    watcher *w = add_watcher(t, 2, 100);
    run_frames(t, 60);
    for (int frame = 0; frame < 200; frame++) {
        if (frame % 20 == 0)
            start_motion(t, cube, (tr_motion){TR_MOVE_ALONG, .step = {TR_AXIS_X, 1}}, 20 * FRAME, 1);
        run_frames(t, 1);
        assert_near(seen_at(t, w, cube).x, 3 * tr_max(tr_world_time(w->world) - 1, 0), 1e-6);
    }
}

static void clips_are_played_by_the_replica(void **state)
{
    theatre *t = *state;
    tr_model *puppet = make_puppet();
    tr_node root = tr_node_from_model(t->world, puppet, NULL, &(tr_error){0});
    tr_model_release(puppet);
    tr_play_clip(&t->stage->clips, t->world, root, &(tr_playback){0, 1}, 0);
    run_frames(t, 30);
    watcher *w = add_watcher(t, 2, 100);
    w->withholds_assets = true;
    run_frames(t, 15);
    assert_false(tr_replica_has_arrived(w->replica));
    assert_int_equal(w->wanted.count, 1);
    w->withholds_assets = false;
    w->bytes = 0;
    run_frames(t, 30);
    assert_true(tr_replica_has_arrived(w->replica));
    assert_int_equal(w->bytes, 10 * 19);
    assert_near(seen_at(t, w, tr_model_part(t->world, root, 2)).y, tr_world_time(w->world), 1e-6);
    run_frames(t, 90);
    assert_copied(t, w, 0);
}

typedef struct {
    double slowest, fastest;
} speeds;

/* The walkers go along +Z at 4 m/s, and the last is watched. Three packets in each hundred are held up by `stall`. */
static speeds watch_walking(theatre *t, watcher *w, const tr_nodes *walkers, double jitter, double stall)
{
    uint64_t seed = 1;
    speeds seen = {INFINITY, -INFINITY};
    double before = 0;
    for (int frame = 0; frame < 1200; frame++) {
        TR_EACH (walker, *walkers)
            tr_node_set_position(t->world, *walker,
                                 tr_add_scaled(tr_node_pose(t->world, *walker)->position, TR_AXIS_Z, 4 * FRAME));
        w->viewpoint.eye.z += 4 * FRAME;
        w->latency = 0.2 + random_between(&seed, 0, jitter) + (frame % 300 >= 297 ? stall : 0);
        run_frames(t, 1);
        double now = frame > 60 ? seen_at(t, w, walkers->items[walkers->count - 1]).z : 0;
        if (frame > 240)
            seen = (speeds){tr_min(seen.slowest, (now - before) / FRAME), tr_max(seen.fastest, (now - before) / FRAME)};
        before = now;
    }
    return seen;
}

static void others_are_interpolated_through_jitter_while_the_world_stands_still(void **state)
{
    theatre *t = *state;
    tr_node avatar = add_avatar(t, 3, TR_ZERO);
    t->is_stalled = true;
    watcher *w = add_watcher(t, 2, 100);
    speeds seen = watch_walking(t, w, &(tr_nodes){&avatar, 1}, 0.08, 0);
    assert_near(seen.slowest, 4, 0.5);
    assert_near(seen.fastest, 4, 0.5);
    assert_near(seen_at(t, w, avatar).z, 80 - 4 * 0.37, 0.3);
    assert_true(tr_world_time(w->world) == 0);
}

static void a_stall_slows_others_and_never_snaps_them(void **state)
{
    theatre *t = *state;
    tr_node avatar = add_avatar(t, 3, TR_ZERO);
    speeds seen = watch_walking(t, add_watcher(t, 2, 100), &(tr_nodes){&avatar, 1}, 0.08, 0.8);
    assert_near(seen.slowest, 0.5, 0.5);
    assert_near(seen.fastest, 5, 1.1);
}

static void the_far_side_of_a_crowd_is_interpolated_from_few_samples(void **state)
{
    theatre *t = *state;
    tr_nodes walkers = {0};
    for (int i = 0; i < 400; i++)
        TR_PUSH(walkers, add_avatar(t, 3, (tr_vec3){i * 0.25, 0, 0}));
    watcher *w = add_watcher(t, 2, 150);
    speeds seen = watch_walking(t, w, &walkers, 0.08, 0);
    assert_near(seen.slowest, 4, 1.5);
    assert_near(seen.fastest, 4, 1.5);
    assert_in_range(w->bytes / 20, 10000, 20000);
    free(walkers.items);
}

/* Plays a tick in which all take a step along +Z, and gives one section of its packet, which must not be delivered. */
static tr_reader walk_a_round(theatre *t, const watcher *w, const tr_nodes *walkers, uint64_t wanted)
{
    TR_EACH (walker, *walkers)
        tr_node_set_position(t->world, *walker,
                             tr_add_scaled(tr_node_pose(t->world, *walker)->position, TR_AXIS_Z, 0.01));
    run_frames(t, FRAMES_A_TICK);
    TR_REQUIRE(w->in_flight.items);
    const tr_buffer *sent = &w->in_flight.items[w->in_flight.count - 1].bytes;
    tr_reader in = tr_reader_of(sent->items, sent->count), body;
    for (uint64_t type; tr_get_section(&in, &type, &body);)
        if (type == wanted)
            return body;
    return (tr_reader){0};
}

static void the_nearest_are_in_every_packet_wherever_the_eye_jumps(void **state)
{
    theatre *t = *state;
    tr_nodes walkers = {0};
    /* They thin out along +X, so that the nearest 34 reach much further from one place than from another. */
    for (int i = 0; i < 301; i++)
        TR_PUSH(walkers, add_avatar(t, 3, (tr_vec3){i * i * 0.01, 0, 0}));
    watcher *w = add_watcher(t, 2, 1e4);
    w->latency = INFINITY;
    for (int tick = 0; tick < 40; tick++) {
        bool is_at_far_end = tick / 3 % 2;
        w->viewpoint.eye.x = is_at_far_end ? 900 : 0;
        tr_reader samples = walk_a_round(t, w, &walkers, TR_SECTION_AVATARS);
        size_t nearest = 0, all = 0;
        for (tr_sample sample; tr_get_sample(&samples, &sample); all++)
            nearest += is_at_far_end ? sample.pose.position.x > 710 : sample.pose.position.x < 11;
        if (tick > 2) {
            assert_int_equal(nearest, 34);
            assert_in_range(all, 34, 200);
        }
    }
    free(walkers.items);
}

static void a_walkers_turns_cost_no_records_until_they_stop(void **state)
{
    theatre *t = *state;
    tr_node avatar = add_avatar(t, 3, TR_ZERO);
    watcher *w = add_watcher(t, 2, 100);
    w->latency = 0.2;
    run_frames(t, 30);
    for (int tick = 0; tick < 60; tick++) {
        if (tick % 20 == 0)
            tr_node_set_angles(t->world, avatar, (tr_angles){10.001 + tick});
        tr_reader records = walk_a_round(t, w, &(tr_nodes){&avatar, 1}, TR_SECTION_OBJECTS);
        assert_int_equal(tr_reader_left(&records), 0);
    }
    assert_near(tr_node_angles(w->world, copy_of(t, w, avatar)).yaw, 50, 0.01);
    run_frames(t, 90);
    assert_near(tr_node_angles(w->world, copy_of(t, w, avatar)).yaw, 50.001, 1e-9);
}

static void what_a_script_moves_keeps_to_the_world_clock(void **state)
{
    theatre *t = *state;
    tr_node cube = add_cube(t->world, TR_ZERO, 1e-4);
    watcher *w = add_watcher(t, 2, 100);
    for (int frame = 0; frame < 300; frame++) {
        tr_node_set_position(t->world, cube, (tr_vec3){1e-3 * (tr_world_time(t->world) + FRAME), 0, 0});
        run_frames(t, 1);
        if (frame > 60)
            assert_near(seen_at(t, w, cube).x, 1e-3 * tr_world_time(w->world), 1e-7);
    }
}

static void a_teleport_stays_a_jump(void **state)
{
    theatre *t = *state;
    tr_node movers[] = {add_avatar(t, 3, TR_ZERO), add_cube(t->world, TR_ZERO, 1)};
    watcher *w = add_watcher(t, 2, 100);
    run_frames(t, 3);
    for (int frame = 0; frame < 150; frame++) {
        for (size_t i = 0; i < TR_COUNT(movers); i++) {
            tr_node_set_position(t->world, movers[i], (tr_vec3){frame < 100 ? 0 : 50, 0, frame * 0.05});
            assert_true(seen_at(t, w, movers[i]).x == 0 || seen_at(t, w, movers[i]).x == 50);
        }
        run_frames(t, 1);
    }
    assert_true(seen_at(t, w, movers[0]).x == 50 && seen_at(t, w, movers[1]).x == 50);
}

static void the_viewers_own_pose_is_left_to_prediction(void **state)
{
    theatre *t = *state;
    watcher *w = add_watcher(t, 2, 100);
    tr_node avatar = w->viewpoint.avatar = add_avatar(t, 2, TR_AXIS_X);
    run_frames(t, 3);
    tr_node_set_pose(t->world, avatar, &(tr_pose){TR_AXIS_Z, TR_NO_TURN, {2, 2, 2}});
    run_frames(t, 60);
    assert_true(tr_same(seen_at(t, w, avatar), TR_AXIS_X));
    assert_true(tr_node_pose(w->world, copy_of(t, w, avatar))->scale.y == 2);
    w->viewpoint.avatar = TR_WORLD;
    run_frames(t, 15);
    assert_copied(t, w, 0);
}

static void short_sounds_are_heard_whole_though_their_recording_is_late(void **state)
{
    theatre *t = *state;
    watcher *w = add_watcher(t, 2, 100);
    run_frames(t, 30);
    w->withholds_assets = true;
    add_sound(t->world, 0.02, false, false); /* between two ticks */
    add_sound(t->world, 0.1, false, false);
    run_frames(t, 30);
    assert_int_equal(tr_world_sounds(t->world)->count + tr_world_sounds(w->world)->count, 0);
    w->withholds_assets = false;
    run_frames(t, 1);
    assert_int_equal(tr_world_sounds(w->world)->count, 2);
    TR_EACH (sound, *tr_world_sounds(w->world))
        assert_true(tr_node_voice(w->world, *sound)->start == tr_world_time(w->world));
    run_frames(t, 12);
    assert_int_equal(tr_world_object_count(w->world), 1);
}

static void an_asset_is_offered_until_well_after_its_last_use(void **state)
{
    theatre *t = *state;
    tr_node sound = add_sound(t->world, 5, true, false);
    run_frames(t, 60);
    watcher *w = add_watcher(t, 2, 100);
    w->withholds_assets = true;
    run_frames(t, 3);
    TR_REQUIRE(w->wanted.items);
    char *hash = tr_copy_text(w->wanted.items[0]);
    w->withholds_assets = false;
    run_frames(t, 3);
    assert_true(tr_node_voice(w->world, copy_of(t, w, sound))->start == 0);
    tr_node_delete(t->world, sound);
    run_frames(t, 60 * 29);
    assert_non_null(tr_publisher_asset(t->publisher, hash));
    run_frames(t, 60 * 2);
    assert_null(tr_publisher_asset(t->publisher, hash));
    free(hash);
}

static void a_fresh_start_clears_the_same_world(void **state)
{
    theatre *t = *state;
    tr_node avatar = add_avatar(t, 3, TR_ZERO);
    watcher *w = add_watcher(t, 2, 100);
    run_frames(t, 30);
    add_cube(w->world, TR_ZERO, 1);
    tr_viewer_destroy(w->viewer);
    tr_node_delete(t->world, avatar);
    w->viewer = tr_viewer_create(t->publisher, 2);
    run_frames(t, 3);
    assert_copied(t, w, 0);
}

static void put_placed(tr_buffer *out, unsigned id, uint64_t kind, uint64_t parent, const char *name)
{
    size_t record = tr_section_begin(out, id);
    if (kind)
        tr_put_count_field(out, TR_EXTRA_KEY(TR_EXTRA_KIND), kind);
    tr_put_bytes_field(out, TR_PROPERTY_KEY(9999), "future", 6);
    tr_put_numbers_field(out, TR_PROPERTY_KEY(TR_PROP_FOV), &(double){30}, 1);
    tr_put_numbers_field(out, TR_PROPERTY_KEY(TR_PROP_OPACITY), &(double){7}, 1);
    size_t place = tr_field_begin(out, TR_EXTRA_KEY(TR_EXTRA_PLACE));
    tr_put_count(out, parent);
    tr_put_byte(out, 0);
    tr_put_sized(out, name, strlen(name));
    tr_section_end(out, place);
    tr_section_end(out, record);
}

static void nonsense_is_skipped_and_a_broken_message_refused(void **state)
{
    tr_replica *replica = add_watcher(*state, 2, 100)->replica;
    tr_world *world = tr_replica_world(replica);
    tr_buffer out = {0};
    tr_put_clock(&out, (tr_moment){1, 1}, true);
    tr_section_end(&out, tr_section_begin(&out, 99));
    size_t section = tr_section_begin(&out, TR_SECTION_OBJECTS);
    put_placed(&out, 1, TR_GROUP, 0, "a");
    put_placed(&out, 2, TR_SHAPE, 1, "b");
    put_placed(&out, 1, 0, 2, "cycle");
    put_placed(&out, 3, 77, 1, "b");
    tr_section_end(&out, section);
    tr_error err;
    assert_false(tr_replica_receive(replica, out.items, out.count - 1, 0, &err));
    assert_int_equal(tr_world_object_count(world), 1);
    assert_true(tr_replica_receive(replica, out.items, out.count, 0, &err));
    assert_int_equal(tr_find_path(world, "a/b", NULL), tr_replica_node(replica, 3));
    assert_int_equal(tr_node_parent(world, tr_replica_node(replica, 2)), tr_replica_node(replica, 1));
    assert_true(tr_node_get(world, tr_replica_node(replica, 1), tr_property_by_id(TR_PROP_OPACITY)).unset);
    free(out.items);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(interest_goes_by_boxes_with_hysteresis),
        TEST(some_things_are_wanted_however_far),
        TEST(a_large_world_arrives_nearest_first_as_the_backlog_allows),
        TEST(timed_motions_cost_one_record_and_are_right_for_a_late_joiner),
        TEST(a_trajectory_hides_no_change_to_another_property),
        TEST(one_motion_follows_another_without_a_hitch),
        TEST(clips_are_played_by_the_replica),
        TEST(others_are_interpolated_through_jitter_while_the_world_stands_still),
        TEST(a_stall_slows_others_and_never_snaps_them),
        TEST(the_far_side_of_a_crowd_is_interpolated_from_few_samples),
        TEST(the_nearest_are_in_every_packet_wherever_the_eye_jumps),
        TEST(a_walkers_turns_cost_no_records_until_they_stop),
        TEST(what_a_script_moves_keeps_to_the_world_clock),
        TEST(a_teleport_stays_a_jump),
        TEST(the_viewers_own_pose_is_left_to_prediction),
        TEST(short_sounds_are_heard_whole_though_their_recording_is_late),
        TEST(an_asset_is_offered_until_well_after_its_last_use),
        TEST(a_fresh_start_clears_the_same_world),
        TEST(nonsense_is_skipped_and_a_broken_message_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
