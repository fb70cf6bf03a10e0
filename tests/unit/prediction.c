/* A player movement and a prediction, each with a world of its own, joined by a slow and uneven link. */
#include "walk_world.h"

#include "character/avatar.h"
#include "net/protocol/walking.h"
#include "net/visitor/prediction.h"
#include "server/player_movement.h"

#include <string.h>

static const tr_walk_rules RULES = {.speed = 3, .may_fly = true};
static const tr_walk_input STILL = {0}, AHEAD = {.ahead = 1};

typedef struct {
    double due;
    tr_buffer packet;
} parcel;

typedef struct {
    TR_ARRAY(parcel) parcels;
    size_t delivered, bytes;
} lane;

typedef struct {
    tr_world *world;
    tr_node avatar;
} end;

typedef struct {
    end host, guest;
    tr_player_movement *player_movement;
    tr_prediction *prediction;
    lane up, down;
    double stalled_until;
    int frame;
    uint64_t seed;
    double least_move, most_move; /* along Z in a frame, as the guest sees it */
} rig;

static double now_of(const rig *r)
{
    return 100 + r->frame / 60.0;
}

static tr_vec3 place_of(end e)
{
    return tr_node_world_position(e.world, e.avatar);
}

static void post(rig *r, lane *l, tr_buffer packet)
{
    if (packet.count)
        TR_PUSH(l->parcels, (parcel){now_of(r) + random_between(&r->seed, 0.2, 0.28), packet});
    l->bytes += packet.count;
}

static bool take(const rig *r, lane *l, tr_reader *body)
{
    if (l->delivered == l->parcels.count || now_of(r) < tr_max(l->parcels.items[l->delivered].due, r->stalled_until))
        return false;
    const tr_buffer *packet = &l->parcels.items[l->delivered++].packet;
    tr_reader in = tr_reader_of(packet->items, packet->count);
    return tr_get_section(&in, &(uint64_t){0}, body);
}

static void run_host(rig *r)
{
    for (tr_reader body; take(r, &r->up, &body);)
        assert_true(tr_player_movement_receive(r->player_movement, &body));
    if (r->frame % 3)
        return;
    tr_buffer packet = {0};
    tr_player_movement_advance(r->player_movement, r->host.world, r->host.avatar, &RULES, now_of(r));
    tr_player_movement_write(r->player_movement, &packet);
    post(r, &r->down, packet);
}

static void run_guest(rig *r, const tr_walk_input *input)
{
    for (tr_reader body; take(r, &r->down, &body);)
        assert_true(tr_prediction_receive(r->prediction, &body));
    tr_buffer packet = {0};
    tr_prediction_advance(r->prediction, r->guest.world, r->guest.avatar, &RULES, input, now_of(r));
    tr_prediction_write(r->prediction, &packet, now_of(r));
    post(r, &r->up, packet);
}

static void run(rig *r, tr_walk_input input, int frames)
{
    r->least_move = INFINITY;
    r->most_move = -INFINITY;
    for (int i = 0; i < frames; i++, r->frame++) {
        double before = place_of(r->guest).z;
        run_host(r);
        run_guest(r, &input);
        r->least_move = tr_min(r->least_move, place_of(r->guest).z - before);
        r->most_move = tr_max(r->most_move, place_of(r->guest).z - before);
    }
}

static void assert_agreed(rig *r)
{
    run(r, STILL, 300);
    assert_near(tr_distance(place_of(r->host), place_of(r->guest)), 0, 1e-6);
}

static end new_end(void)
{
    tr_world *world = world_with_floor();
    return (end){world, tr_avatar_create(world, 1, NULL)};
}

static int connect_ends(void **state)
{
    rig *r = *state = TR_NEW(rig);
    *r = (rig){new_end(), new_end(), tr_player_movement_create(), tr_prediction_create()};
    run(r, STILL, 60);
    return 0;
}

static void free_lane(lane *l)
{
    TR_EACH (each, l->parcels)
        free(each->packet.items);
    free(l->parcels.items);
}

static int part_ends(void **state)
{
    rig *r = *state;
    free_lane(&r->up);
    free_lane(&r->down);
    tr_player_movement_destroy(r->player_movement);
    tr_prediction_destroy(r->prediction);
    tr_world_destroy(r->host.world);
    tr_world_destroy(r->guest.world);
    free(r);
    return 0;
}

static void answers_at_once_and_needs_no_correction(void **state)
{
    rig *r = *state;
    run(r, AHEAD, 1);
    assert_near(place_of(r->guest).z, 0.5 / 60, 1e-6);
    run(r, AHEAD, 9);
    size_t before = r->up.bytes;
    run(r, AHEAD, 300);
    assert_near(r->least_move, 0.05, 1e-6);
    assert_near(r->most_move, 0.05, 1e-6);
    assert_in_range(r->up.bytes - before, 100 * 10, 100 * 16);
    assert_agreed(r);
    assert_near(place_of(r->host).z, 15.5, 1e-6);

    before = r->up.bytes + r->down.bytes;
    run(r, STILL, 600);
    assert_int_equal(r->up.bytes + r->down.bytes, before);
}

static void interpolations_through_stalls(void **state)
{
    rig *r = *state;
    run(r, AHEAD, 10);
    for (int i = 1; i <= 4; i++) {
        r->stalled_until = now_of(r) + 0.4 * i;
        run(r, AHEAD, 200);
        assert_near(r->least_move, 0.05, 0.02);
        assert_near(r->most_move, 0.05, 0.02);
    }
    assert_agreed(r);
    assert_near(place_of(r->host).z, 40.5, 0.01);
}

static void a_long_stall_stops_the_walker_and_loses_nothing(void **state)
{
    rig *r = *state;
    r->stalled_until = now_of(r) + 20;
    run(r, AHEAD, 1200);
    assert_near(place_of(r->guest).z, (TR_MOST_PENDING_INPUT_COMMANDS - 2.5) * 0.05, 1e-6);
    assert_agreed(r);
    assert_near(place_of(r->host).z, TR_MOST_PENDING_INPUT_COMMANDS * 0.05, 0.01);
}

static void a_wall_that_only_the_host_knows_is_eased_back_to(void **state)
{
    rig *r = *state;
    add_block(r->host.world, (tr_vec3){9, 9, 0}, (tr_vec3){0, 0, 2});
    run(r, AHEAD, 120);
    assert_true(r->least_move > -0.1);
    run(r, STILL, 120);
    assert_true(r->least_move > -0.1 && r->least_move < 0);
    assert_agreed(r);
    assert_near(place_of(r->guest).z, 1.7, 2e-4);
}

static void a_teleport_cancels_input_and_never_snaps_back(void **state)
{
    rig *r = *state;
    run(r, AHEAD, 120);
    tr_walker_pose(r->host.world, r->host.avatar, (tr_vec3){5, 0, 50}, 90);
    run(r, AHEAD, 10);
    run(r, STILL, 120);
    assert_true(r->least_move >= 0);
    assert_near(tr_distance(place_of(r->host), (tr_vec3){5, 0, 50}), 0, 1e-9);
    assert_agreed(r);
    double yaw = 0;
    assert_int_equal(tr_prediction_teleports(r->prediction, &yaw), 2);
    assert_near(yaw, 90, 0);
}

static void a_new_player_movement_serves_an_old_prediction(void **state)
{
    rig *r = *state;
    run(r, AHEAD, 120);
    tr_player_movement_destroy(r->player_movement);
    tr_world_destroy(r->host.world);
    r->player_movement = tr_player_movement_create();
    r->host = new_end();
    run(r, AHEAD, 10);
    assert_agreed(r);
    assert_near(place_of(r->host).z, 0, 0);
    run(r, AHEAD, 60);
    assert_agreed(r);
    assert_near(place_of(r->host).z, 3, 1e-6);
}

static void a_new_player_movement_hears_that_its_walker_hovers(void **state)
{
    rig *r = *state;
    tr_walk_input hover = {.fly = true};
    run(r, hover, 60);
    tr_player_movement_destroy(r->player_movement);
    r->player_movement = tr_player_movement_create();
    tr_node_set_position(r->host.world, r->host.avatar, (tr_vec3){0, 40, 0});
    run(r, hover, 300);
    assert_true(place_of(r->host).y > 25);
    assert_near(place_of(r->guest).y, place_of(r->host).y, 1e-6);
}

static void a_silent_visitor_falls_and_is_pushed(void **state)
{
    rig *r = *state;
    run(r, (tr_walk_input){.jump = true}, 10);
    double highest = 0;
    for (int i = 0; i < 120; i++, r->frame++) {
        run_host(r);
        highest = tr_max(highest, place_of(r->host).y);
    }
    assert_near(highest, 1.1, 0.02);
    assert_near(place_of(r->host).y, 0, 1e-6);
    add_block(r->host.world, (tr_vec3){9, 9, 0}, (tr_vec3){0, 0, -0.1});
    for (int i = 0; i < 3; i++, r->frame++)
        run_host(r);
    assert_near(place_of(r->host).z, 0.2, 2e-4);
}

static bool hand_over(tr_player_movement *player_movement, const tr_input_commands *steps)
{
    tr_buffer packet = {0};
    tr_put_input_commands(&packet, steps, 0);
    tr_reader in = tr_reader_of(packet.items, packet.count), body;
    bool accepted = tr_get_section(&in, &(uint64_t){0}, &body) && tr_player_movement_receive(player_movement, &body);
    free(packet.items);
    return accepted;
}

static void a_flood_of_steps_is_no_faster(void **state)
{
    rig *r = *state;
    tr_input_commands steps = {.epoch = 100000, .count = TR_MOST_PENDING_INPUT_COMMANDS};
    for (size_t i = 0; i < steps.count; i++)
        steps.steps[i] = (tr_input_command){.flags = 0xf9, .ahead = -128};
    for (int i = 0; i < 600; i++, r->frame++) {
        assert_true(hand_over(r->player_movement, &steps));
        steps.first += steps.count;
        tr_player_movement_advance(r->player_movement, r->host.world, r->host.avatar, &RULES, now_of(r));
    }
    /* Ten seconds' run, and half a second's allowance less what it takes to start. */
    assert_near(place_of(r->host).z, -62.65, 0.15);
}

static void both_ends_survive_nonsense(void **state)
{
    rig *r = *state;
    static const uint8_t endless[] = {1, 0, 0xff, 0xff, 0x7f, 0, 0, 0, 0, 0, 0}, cut_short[] = {1, 0, 1, 0, 127};
    tr_reader in = tr_reader_of(endless, sizeof endless);
    assert_false(tr_player_movement_receive(r->player_movement, &in));
    in = tr_reader_of(cut_short, sizeof cut_short);
    assert_false(tr_player_movement_receive(r->player_movement, &in));

    run(r, AHEAD, 60);
    int refused = 0;
    for (int i = 0; i < 6000; i++, r->frame++) {
        const lane *l = i % 2 ? &r->up : &r->down;
        const tr_buffer *good = &l->parcels.items[random_below(&r->seed, l->parcels.count)].packet;
        uint8_t bytes[64];
        memcpy(bytes, good->items, good->count);
        bytes[random_below(&r->seed, good->count)] = (uint8_t)random_below(&r->seed, 256);
        in = tr_reader_of(bytes + 2, good->count - 2);
        refused +=
            !(i % 2 ? tr_player_movement_receive(r->player_movement, &in) : tr_prediction_receive(r->prediction, &in));
        tr_player_movement_advance(r->player_movement, r->host.world, r->host.avatar, &RULES, now_of(r));
        tr_prediction_advance(r->prediction, r->guest.world, r->guest.avatar, &RULES, &AHEAD, now_of(r));
        assert_true(tr_finite(place_of(r->host)) && tr_finite(place_of(r->guest)));
    }
    assert_in_range(refused, 100, 5900);
}

static void a_local_user_takes_one_step_a_frame(void **state)
{
    rig *r = *state;
    assert_false(tr_player_movement_advance(r->player_movement, r->host.world, r->host.avatar, &RULES, now_of(r)));
    tr_player_movement_hold(r->player_movement, &AHEAD);
    for (int i = 1; i <= 600; i++) {
        r->frame++;
        assert_true(tr_player_movement_advance(r->player_movement, r->host.world, r->host.avatar, &RULES, now_of(r)));
        if (i >= 6)
            assert_near(place_of(r->host).z, (i - 2.5) * 0.05, 1e-9);
    }
}

#define LINKED(test) cmocka_unit_test_setup_teardown(test, connect_ends, part_ends)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LINKED(answers_at_once_and_needs_no_correction),
        LINKED(interpolations_through_stalls),
        LINKED(a_long_stall_stops_the_walker_and_loses_nothing),
        LINKED(a_wall_that_only_the_host_knows_is_eased_back_to),
        LINKED(a_teleport_cancels_input_and_never_snaps_back),
        LINKED(a_new_player_movement_serves_an_old_prediction),
        LINKED(a_new_player_movement_hears_that_its_walker_hovers),
        LINKED(a_silent_visitor_falls_and_is_pushed),
        LINKED(a_flood_of_steps_is_no_faster),
        LINKED(both_ends_survive_nonsense),
        LINKED(a_local_user_takes_one_step_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
