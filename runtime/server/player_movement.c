#include "server/player_movement.h"

#include "net/protocol/walking.h"
#include "scene/components/solid.h"
#include "scene/transform.h"

/* In steps: how many may be taken at once after a stall, and how long a walker in motion waits for input. */
static const double ALLOWANCE = 30, PATIENCE = 30;

/* Time that the host itself lost beyond this is not made up. */
static const double LONGEST_ROUND = TR_WALK_STEPS_A_SECOND;

/* What lets a walker at rest be passed over. */
typedef struct {
    uint64_t solids_version;
    double floor;
    bool may_fly;
} circumstances;

struct tr_player_movement {
    tr_node avatar;
    tr_pose left_as;
    tr_walker walker;
    bool has_ground, has_news;

    tr_input_commands queue;
    tr_walk_input standing; /* what is done when no step has come */

    double clock;
    double credit; /* steps that real time permits */
    double owed;   /* steps by which a walker in motion is behind real time */
    bool is_idle;  /* no input is known to be on its way, so there is none to wait for */
    bool at_rest;  /* in these circumstances, the standing input changes nothing */
    circumstances circumstances;
};

tr_player_movement *tr_player_movement_create(void)
{
    return TR_NEW(tr_player_movement);
}

void tr_player_movement_destroy(tr_player_movement *player_movement)
{
    free(player_movement);
}

bool tr_player_movement_receive(tr_player_movement *player_movement, tr_reader *section)
{
    tr_input_commands sent, *queue = &player_movement->queue;
    if (!tr_get_input_commands(section, &sent))
        return false;
    if (!player_movement->avatar || sent.epoch != queue->epoch)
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

void tr_player_movement_hold(tr_player_movement *player_movement, const tr_walk_input *input)
{
    player_movement->at_rest &=
        tr_input_commands_equal(tr_step_from_input(input), tr_step_from_input(&player_movement->standing));
    player_movement->standing = *input;
}

static bool is_teleported(const tr_player_movement *player_movement, const tr_world *world, tr_node avatar)
{
    const tr_pose *pose = tr_node_pose(world, avatar);
    tr_quat now = pose->orientation, then = player_movement->left_as.orientation;
    return avatar != player_movement->avatar || !tr_same(pose->position, player_movement->left_as.position) ||
           now.x != then.x || now.y != then.y || now.z != then.z || now.w != then.w;
}

static void start_afresh(tr_player_movement *player_movement, const tr_world *world, tr_node avatar, double now)
{
    if (!player_movement->avatar) {
        player_movement->clock = now;
        player_movement->credit = 0;
    }
    player_movement->avatar = avatar;
    player_movement->walker = (tr_walker){.position = tr_node_world_position(world, avatar),
                                          .yaw = remainder(tr_node_angles(world, avatar).yaw, 360)};
    /* The clock makes it differ also from those of a player movement that served this visitor before. */
    uint32_t epoch = (uint32_t)llround(now * 1000);
    player_movement->queue.epoch = epoch == player_movement->queue.epoch ? epoch + 1U : epoch;
    player_movement->queue.first = player_movement->queue.count = 0;
    player_movement->standing.yaw = player_movement->walker.yaw;
    player_movement->owed = PATIENCE;
    player_movement->is_idle = true;
    player_movement->at_rest = false;
    player_movement->has_news = true;
}

static void notice_changes(tr_player_movement *player_movement, const tr_world *world, const tr_walk_rules *rules)
{
    circumstances now = {tr_world_solids_version(world), rules->spawn.y, rules->may_fly},
                  then = player_movement->circumstances;
    player_movement->at_rest &=
        now.solids_version == then.solids_version && now.floor == then.floor && now.may_fly == then.may_fly;
    player_movement->circumstances = now;
    player_movement->has_news |= player_movement->has_ground != tr_world_has_ground(world);
    player_movement->has_ground = tr_world_has_ground(world);
}

static bool is_an_effort(const tr_walk_input *input)
{
    return input->ahead != 0 || input->right != 0 || input->rise != 0 || input->jump;
}

/* Rounding must not turn one step a frame into none and then two. */
static size_t whole_steps(double steps)
{
    return steps > 0 ? (size_t)(steps + 1e-6) : 0;
}

static bool take_queued_steps(tr_player_movement *player_movement, const tr_world *world, const tr_walk_rules *rules)
{
    size_t count = whole_steps(tr_min(player_movement->credit, (double)player_movement->queue.count));
    bool tried = false;
    for (size_t i = 0; i < count; i++) {
        tr_walk_input input = tr_step_input(player_movement->queue.steps[i]);
        tr_walk_step(world, rules, &input, &player_movement->walker);
        player_movement->standing = (tr_walk_input){.yaw = input.yaw, .fly = input.fly};
        tried |= is_an_effort(&input);
    }
    if (!count)
        return false;
    tr_input_commands_drop(&player_movement->queue, count);
    player_movement->credit -= (double)count;
    player_movement->owed = player_movement->is_idle ? 0 : tr_max(player_movement->owed - (double)count, 0);
    player_movement->at_rest = player_movement->is_idle = false;
    player_movement->has_news = true;
    return tried;
}

static void take_standing_steps(tr_player_movement *player_movement, const tr_world *world, const tr_walk_rules *rules)
{
    size_t count = whole_steps(player_movement->owed - PATIENCE);
    player_movement->owed -= (double)count;
    for (; count && !player_movement->at_rest; count--) {
        tr_walker before = player_movement->walker;
        tr_walk_step(world, rules, &player_movement->standing, &player_movement->walker);
        player_movement->at_rest =
            tr_walkers_equal(&before, &player_movement->walker) && !is_an_effort(&player_movement->standing);
        player_movement->is_idle |= player_movement->at_rest;
    }
}

bool tr_player_movement_advance(tr_player_movement *player_movement, tr_world *world, tr_node avatar,
                                const tr_walk_rules *rules, double now)
{
    tr_walk_rules own = *rules;
    own.user = tr_node_owner(world, avatar);
    if (is_teleported(player_movement, world, avatar))
        start_afresh(player_movement, world, avatar, now);
    notice_changes(player_movement, world, rules);
    double passed = tr_clamp((now - player_movement->clock) * TR_WALK_STEPS_A_SECOND, 0, LONGEST_ROUND);
    player_movement->clock = now;
    player_movement->credit = tr_min(player_movement->credit, ALLOWANCE) + passed;
    player_movement->owed += passed;

    tr_walker before = player_movement->walker;
    uint64_t taken = player_movement->queue.first;
    bool tried = take_queued_steps(player_movement, world, &own) || is_an_effort(&player_movement->standing);
    take_standing_steps(player_movement, world, &own);
    if (!player_movement->at_rest && player_movement->queue.first == taken &&
        tr_walkers_equal(&before, &player_movement->walker))
        tr_walk_settle(world, &own, &player_movement->walker);

    player_movement->has_news |= !tr_walkers_equal(&before, &player_movement->walker);
    tr_walker_pose(world, avatar, player_movement->walker.position, player_movement->walker.yaw);
    player_movement->left_as = *tr_node_pose(world, avatar);
    return tried;
}

double tr_player_movement_heading(const tr_player_movement *player_movement)
{
    return player_movement->standing.yaw;
}

void tr_player_movement_write(tr_player_movement *player_movement, tr_buffer *packet)
{
    if (player_movement->has_news)
        tr_put_player_state(packet, &(tr_player_state){player_movement->queue.epoch, player_movement->queue.first,
                                                       player_movement->walker, player_movement->has_ground});
    player_movement->has_news = false;
}
