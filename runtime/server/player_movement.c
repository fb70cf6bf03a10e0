/* Server-authoritative movement: runs a visitor's input commands, which a token bucket holds to real time. */
#include "server/player_movement.h"

#include "net/protocol/walking.h"
#include "scene/components/solid.h"
#include "scene/transform.h"

/* In steps: how many may be taken at once after a stall, and how long a walker in motion waits for input. */
static const double BURST_STEPS = 30, INPUT_TIMEOUT_STEPS = 30;

/* Time that the host itself lost beyond this is not made up. */
static const double LONGEST_TICK = TR_WALK_STEPS_A_SECOND;

/* While these stay the same, a walker at rest needs no steps. */
typedef struct {
    uint64_t solids_version;
    double floor;
    bool may_fly;
} rest_conditions;

struct tr_player_movement {
    tr_node avatar;
    tr_pose last_pose;
    tr_walker walker;
    bool has_ground, is_dirty;

    tr_input_commands queue;
    tr_walk_input held; /* what is done when no input command has come */

    double clock;
    double tokens; /* steps that real time permits */
    double behind; /* steps by which a walker in motion is behind real time */
    bool is_idle;  /* no input is known to be on its way, so there is none to wait for */
    bool at_rest;  /* under `rest_conditions`, the held input changes nothing */
    rest_conditions rest_conditions;
};

tr_player_movement *tr_player_movement_create(void)
{
    return TR_NEW(tr_player_movement);
}

void tr_player_movement_destroy(tr_player_movement *movement)
{
    free(movement);
}

bool tr_player_movement_receive(tr_player_movement *movement, tr_reader *section)
{
    tr_input_commands sent, *queue = &movement->queue;
    if (!tr_get_input_commands(section, &sent))
        return false;
    if (!movement->avatar || sent.epoch != queue->epoch)
        return true;
    if (sent.first > queue->first + queue->count) {
        queue->first = sent.first;
        queue->count = 0;
    }
    for (uint64_t i = queue->first + queue->count - sent.first; i < sent.count; i++)
        if (queue->count < TR_MOST_PENDING_INPUT_COMMANDS)
            queue->steps[queue->count++] = sent.steps[i];
    return true;
}

void tr_player_movement_hold(tr_player_movement *movement, const tr_walk_input *input)
{
    movement->at_rest &= tr_input_commands_equal(tr_input_command_pack(input), tr_input_command_pack(&movement->held));
    movement->held = *input;
}

static bool is_teleported(const tr_player_movement *movement, const tr_world *world, tr_node avatar)
{
    const tr_pose *pose = tr_node_pose(world, avatar);
    tr_quat now = pose->orientation, then = movement->last_pose.orientation;
    return avatar != movement->avatar || !tr_same(pose->position, movement->last_pose.position) || now.x != then.x ||
           now.y != then.y || now.z != then.z || now.w != then.w;
}

static void begin_epoch(tr_player_movement *movement, const tr_world *world, tr_node avatar, double now)
{
    if (!movement->avatar) {
        movement->clock = now;
        movement->tokens = 0;
    }
    movement->avatar = avatar;
    movement->walker = (tr_walker){.position = tr_node_world_position(world, avatar),
                                   .yaw = remainder(tr_node_angles(world, avatar).yaw, 360)};
    /* The clock makes it differ also from those of a player movement that served this visitor before. */
    uint32_t epoch = (uint32_t)llround(now * 1000);
    movement->queue.epoch = epoch == movement->queue.epoch ? epoch + 1U : epoch;
    movement->queue.first = movement->queue.count = 0;
    movement->held.yaw = movement->walker.yaw;
    movement->behind = INPUT_TIMEOUT_STEPS;
    movement->is_idle = true;
    movement->at_rest = false;
    movement->is_dirty = true;
}

static void notice_changes(tr_player_movement *movement, const tr_world *world, const tr_walk_rules *rules)
{
    rest_conditions now = {tr_world_solids_version(world), rules->spawn.y, rules->may_fly},
                    then = movement->rest_conditions;
    movement->at_rest &=
        now.solids_version == then.solids_version && now.floor == then.floor && now.may_fly == then.may_fly;
    movement->rest_conditions = now;
    movement->is_dirty |= movement->has_ground != tr_world_has_ground(world);
    movement->has_ground = tr_world_has_ground(world);
}

static bool tries_to_move(const tr_walk_input *input)
{
    return input->ahead != 0 || input->right != 0 || input->rise != 0 || input->jump;
}

/* Rounding must not turn one step a frame into none and then two. */
static size_t whole_steps(double steps)
{
    return steps > 0 ? (size_t)(steps + 1e-6) : 0;
}

static bool take_queued_steps(tr_player_movement *movement, const tr_world *world, const tr_walk_rules *rules)
{
    size_t count = whole_steps(tr_min(movement->tokens, (double)movement->queue.count));
    bool tried = false;
    for (size_t i = 0; i < count; i++) {
        tr_walk_input input = tr_input_command_unpack(movement->queue.steps[i]);
        tr_walk_step(world, rules, &input, &movement->walker);
        movement->held = (tr_walk_input){.yaw = input.yaw, .fly = input.fly};
        tried |= tries_to_move(&input);
    }
    if (!count)
        return false;
    tr_input_commands_drop(&movement->queue, count);
    movement->tokens -= (double)count;
    movement->behind = movement->is_idle ? 0 : tr_max(movement->behind - (double)count, 0);
    movement->at_rest = movement->is_idle = false;
    movement->is_dirty = true;
    return tried;
}

static void take_held_steps(tr_player_movement *movement, const tr_world *world, const tr_walk_rules *rules)
{
    size_t count = whole_steps(movement->behind - INPUT_TIMEOUT_STEPS);
    movement->behind -= (double)count;
    for (; count && !movement->at_rest; count--) {
        tr_walker before = movement->walker;
        tr_walk_step(world, rules, &movement->held, &movement->walker);
        movement->at_rest = tr_walkers_equal(&before, &movement->walker) && !tries_to_move(&movement->held);
        movement->is_idle |= movement->at_rest;
    }
}

bool tr_player_movement_advance(tr_player_movement *movement, tr_world *world, tr_node avatar,
                                const tr_walk_rules *rules, double now)
{
    tr_walk_rules own = *rules;
    own.user = tr_node_owner(world, avatar);
    if (is_teleported(movement, world, avatar))
        begin_epoch(movement, world, avatar, now);
    notice_changes(movement, world, rules);
    double passed = tr_clamp((now - movement->clock) * TR_WALK_STEPS_A_SECOND, 0, LONGEST_TICK);
    movement->clock = now;
    movement->tokens = tr_min(movement->tokens, BURST_STEPS) + passed;
    movement->behind += passed;

    tr_walker before = movement->walker;
    uint64_t taken = movement->queue.first;
    bool tried = take_queued_steps(movement, world, &own) || tries_to_move(&movement->held);
    take_held_steps(movement, world, &own);
    if (!movement->at_rest && movement->queue.first == taken && tr_walkers_equal(&before, &movement->walker))
        tr_walk_settle(world, &own, &movement->walker);

    movement->is_dirty |= !tr_walkers_equal(&before, &movement->walker);
    tr_walker_pose(world, avatar, movement->walker.position, movement->walker.yaw);
    movement->last_pose = *tr_node_pose(world, avatar);
    return tried;
}

double tr_player_movement_heading(const tr_player_movement *movement)
{
    return movement->held.yaw;
}

void tr_player_movement_write(tr_player_movement *movement, tr_buffer *packet)
{
    if (movement->is_dirty)
        tr_put_player_state(packet, &(tr_player_state){movement->queue.epoch, movement->queue.first, movement->walker,
                                                       movement->has_ground});
    movement->is_dirty = false;
}
