#include "server/player_movement.h"

#include "scene/components/solid.h"
#include "scene/transform.h"
#include "net/protocol/walking.h"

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

struct tr_pilot {
    tr_node avatar;
    tr_pose left_as;
    tr_walker walker;
    bool has_ground, has_news;

    tr_steps queue;
    tr_walk_input standing; /* what is done when no step has come */

    double clock;
    double credit; /* steps that real time permits */
    double owed;   /* steps by which a walker in motion is behind real time */
    bool is_idle;  /* no input is known to be on its way, so there is none to wait for */
    bool at_rest;  /* in these circumstances, the standing input changes nothing */
    circumstances circumstances;
};

tr_pilot *tr_pilot_create(void)
{
    return TR_NEW(tr_pilot);
}

void tr_pilot_destroy(tr_pilot *pilot)
{
    free(pilot);
}

bool tr_pilot_receive(tr_pilot *pilot, tr_reader *section)
{
    tr_steps sent, *queue = &pilot->queue;
    if (!tr_get_steps(section, &sent))
        return false;
    if (!pilot->avatar || sent.epoch != queue->epoch)
        return true;
    if (sent.first > queue->first + queue->count) {
        queue->first = sent.first;
        queue->count = 0;
    }
    for (uint64_t i = queue->first + queue->count - sent.first; i < sent.count; i++)
        if (queue->count < TR_MOST_PENDING_STEPS)
            queue->steps[queue->count++] = sent.steps[i];
    return true;
}

void tr_pilot_hold(tr_pilot *pilot, const tr_walk_input *input)
{
    pilot->at_rest &= tr_steps_equal(tr_step_from_input(input), tr_step_from_input(&pilot->standing));
    pilot->standing = *input;
}

static bool is_teleported(const tr_pilot *pilot, const tr_world *world, tr_node avatar)
{
    const tr_pose *pose = tr_node_pose(world, avatar);
    tr_quat now = pose->orientation, then = pilot->left_as.orientation;
    return avatar != pilot->avatar || !tr_same(pose->position, pilot->left_as.position) || now.x != then.x ||
           now.y != then.y || now.z != then.z || now.w != then.w;
}

static void start_afresh(tr_pilot *pilot, const tr_world *world, tr_node avatar, double now)
{
    if (!pilot->avatar) {
        pilot->clock = now;
        pilot->credit = 0;
    }
    pilot->avatar = avatar;
    pilot->walker = (tr_walker){.position = tr_node_world_position(world, avatar),
                                .yaw = remainder(tr_node_angles(world, avatar).yaw, 360)};
    /* The clock makes it differ also from those of a pilot that served this visitor before. */
    uint32_t epoch = (uint32_t)llround(now * 1000);
    pilot->queue.epoch = epoch == pilot->queue.epoch ? epoch + 1U : epoch;
    pilot->queue.first = pilot->queue.count = 0;
    pilot->standing.yaw = pilot->walker.yaw;
    pilot->owed = PATIENCE;
    pilot->is_idle = true;
    pilot->at_rest = false;
    pilot->has_news = true;
}

static void notice_changes(tr_pilot *pilot, const tr_world *world, const tr_walk_rules *rules)
{
    circumstances now = {tr_world_solids_version(world), rules->spawn.y, rules->may_fly}, then = pilot->circumstances;
    pilot->at_rest &=
        now.solids_version == then.solids_version && now.floor == then.floor && now.may_fly == then.may_fly;
    pilot->circumstances = now;
    pilot->has_news |= pilot->has_ground != tr_world_has_ground(world);
    pilot->has_ground = tr_world_has_ground(world);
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

static bool take_queued_steps(tr_pilot *pilot, const tr_world *world, const tr_walk_rules *rules)
{
    size_t count = whole_steps(tr_min(pilot->credit, (double)pilot->queue.count));
    bool tried = false;
    for (size_t i = 0; i < count; i++) {
        tr_walk_input input = tr_step_input(pilot->queue.steps[i]);
        tr_walk_step(world, rules, &input, &pilot->walker);
        pilot->standing = (tr_walk_input){.yaw = input.yaw, .fly = input.fly};
        tried |= is_an_effort(&input);
    }
    if (!count)
        return false;
    tr_steps_drop(&pilot->queue, count);
    pilot->credit -= (double)count;
    pilot->owed = pilot->is_idle ? 0 : tr_max(pilot->owed - (double)count, 0);
    pilot->at_rest = pilot->is_idle = false;
    pilot->has_news = true;
    return tried;
}

static void take_standing_steps(tr_pilot *pilot, const tr_world *world, const tr_walk_rules *rules)
{
    size_t count = whole_steps(pilot->owed - PATIENCE);
    pilot->owed -= (double)count;
    for (; count && !pilot->at_rest; count--) {
        tr_walker before = pilot->walker;
        tr_walk_step(world, rules, &pilot->standing, &pilot->walker);
        pilot->at_rest = tr_walkers_equal(&before, &pilot->walker) && !is_an_effort(&pilot->standing);
        pilot->is_idle |= pilot->at_rest;
    }
}

bool tr_pilot_advance(tr_pilot *pilot, tr_world *world, tr_node avatar, const tr_walk_rules *rules, double now)
{
    tr_walk_rules own = *rules;
    own.user = tr_node_owner(world, avatar);
    if (is_teleported(pilot, world, avatar))
        start_afresh(pilot, world, avatar, now);
    notice_changes(pilot, world, rules);
    double passed = tr_clamp((now - pilot->clock) * TR_WALK_STEPS_A_SECOND, 0, LONGEST_ROUND);
    pilot->clock = now;
    pilot->credit = tr_min(pilot->credit, ALLOWANCE) + passed;
    pilot->owed += passed;

    tr_walker before = pilot->walker;
    uint64_t taken = pilot->queue.first;
    bool tried = take_queued_steps(pilot, world, &own) || is_an_effort(&pilot->standing);
    take_standing_steps(pilot, world, &own);
    if (!pilot->at_rest && pilot->queue.first == taken && tr_walkers_equal(&before, &pilot->walker))
        tr_walk_settle(world, &own, &pilot->walker);

    pilot->has_news |= !tr_walkers_equal(&before, &pilot->walker);
    tr_walker_pose(world, avatar, pilot->walker.position, pilot->walker.yaw);
    pilot->left_as = *tr_node_pose(world, avatar);
    return tried;
}

double tr_pilot_heading(const tr_pilot *pilot)
{
    return pilot->standing.yaw;
}

void tr_pilot_write(tr_pilot *pilot, tr_buffer *packet)
{
    if (pilot->has_news)
        tr_put_stance(packet, &(tr_stance){pilot->queue.epoch, pilot->queue.first, pilot->walker, pilot->has_ground});
    pilot->has_news = false;
}
