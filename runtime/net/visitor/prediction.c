/* Client-side prediction with server reconciliation: each player state from the host replaces the walker, and the input
 * commands that it has not acknowledged are run again. */
#include "net/visitor/prediction.h"

#include "scene/outdoors/outdoors.h"

#include "net/protocol/walking.h"

static const double SENDING_INTERVAL = 0.05;

/* A correction halves in this many seconds. One larger than a run of a second is shown at once. */
static const double HALF_LIFE = 0.07, LEAST_JUMP = 3;

/* In steps. Time lost to a stall of the visitor's own beyond this is not made up. */
static const double LONGEST_FRAME = 30;

struct tr_prediction {
    tr_player_state player_state;
    bool player_state_is_new;
    uint64_t teleports;
    double teleport_yaw;

    tr_input_commands pending; /* taken here, and not yet by the host */
    size_t sent;               /* of those */
    double next_sending;
    tr_input_command last_step;
    bool jump_is_waiting;

    tr_walker before, walker; /* on either side of the latest step, which is shown as its time passes */
    tr_vec3 error;            /* of what is shown, still to be eased away */
    double clock, unshown;    /* the share of that step that is still to come */
    bool has_clock;
};

tr_prediction *tr_prediction_create(void)
{
    return TR_NEW(tr_prediction);
}

void tr_prediction_destroy(tr_prediction *prediction)
{
    free(prediction);
}

static void begin_epoch(tr_prediction *p, const tr_player_state *player_state)
{
    p->teleports++;
    p->teleport_yaw = player_state->walker.yaw;
    p->pending.epoch = player_state->epoch;
    p->pending.first = player_state->taken;
    p->pending.count = p->sent = 0;
    p->before = p->walker = player_state->walker;
    p->error = TR_ZERO;
    p->last_step = (tr_input_command){.flags = UINT8_MAX}; /* equal to none, so the next command is sent */
}

bool tr_prediction_receive(tr_prediction *p, tr_reader *section)
{
    tr_player_state player_state;
    if (!tr_get_player_state(section, &player_state))
        return false;
    if (!p->teleports || player_state.epoch != p->pending.epoch)
        begin_epoch(p, &player_state);
    if (player_state.taken < p->pending.first || player_state.taken - p->pending.first > p->sent)
        return false;
    size_t answered = (size_t)(player_state.taken - p->pending.first);
    tr_input_commands_drop(&p->pending, answered);
    p->sent -= answered;
    p->player_state = player_state;
    p->player_state_is_new = true;
    return true;
}

static void reconcile(tr_prediction *p, const tr_world *world, const tr_walk_rules *rules)
{
    tr_walker walker = p->player_state.walker;
    /* The host's lifts and doors are a little ahead of those that are seen here. */
    tr_walk_settle(world, rules, &walker);
    for (size_t i = 0; i < p->pending.count; i++) {
        tr_walk_input input = tr_input_command_unpack(p->pending.steps[i]);
        tr_walk_step(world, rules, &input, &walker);
    }
    tr_vec3 correction = tr_sub(walker.position, p->walker.position);
    p->before.position = tr_add(p->before.position, correction);
    p->walker = walker;
    p->error = tr_sub(p->error, correction);
    if (tr_length(p->error) > tr_max(LEAST_JUMP, 2 * rules->speed))
        p->error = TR_ZERO;
    p->player_state_is_new = false;
}

static void take_step(tr_prediction *p, const tr_world *world, const tr_walk_rules *rules, tr_walk_input input)
{
    p->before = p->walker;
    input.jump |= p->jump_is_waiting;
    p->jump_is_waiting = false;
    if (p->pending.count == TR_MOST_PENDING_INPUT_COMMANDS)
        return;
    tr_input_command step = tr_input_command_pack(&input);
    input = tr_input_command_unpack(step);
    tr_walk_step(world, rules, &input, &p->walker);
    /* The host needs no telling of a step that changes nothing. */
    if (!tr_walkers_equal(&p->before, &p->walker) || !tr_input_commands_equal(step, p->last_step))
        p->pending.steps[p->pending.count++] = p->last_step = step;
    if (tr_distance(p->before.position, p->walker.position) > LEAST_JUMP + rules->speed)
        p->before = p->walker;
}

static void show(tr_prediction *p, tr_world *world, tr_node avatar, double seconds)
{
    p->error = tr_length(p->error) < 1e-4 ? TR_ZERO : tr_scale(p->error, exp2(-seconds / HALF_LIFE));
    tr_vec3 position = tr_mix(p->walker.position, p->before.position, p->unshown);
    double yaw = p->walker.yaw + remainder(p->before.yaw - p->walker.yaw, 360) * p->unshown;
    tr_walker_pose(world, avatar, tr_add(position, p->error), yaw);
}

static bool ground_is_awaited(const tr_world *world)
{
    const tr_elevation *grid = tr_world_land(world).elevation;
    return grid && grid->is_awaited;
}

void tr_prediction_advance(tr_prediction *p, tr_world *world, tr_node avatar, const tr_walk_rules *rules,
                           const tr_walk_input *input, double now)
{
    double steps = p->has_clock ? tr_clamp((now - p->clock) * TR_WALK_STEPS_A_SECOND, 0, LONGEST_FRAME) : 0;
    p->clock = now;
    p->has_clock = true;
    if (!p->teleports || ground_is_awaited(world))
        return;
    tr_walk_rules own = *rules;
    own.user = tr_node_owner(world, avatar);
    own.has_ground = p->player_state.has_ground;
    if (p->player_state_is_new)
        reconcile(p, world, &own);
    p->jump_is_waiting |= input->jump;
    int due = (int)ceil(steps - p->unshown - 1e-6);
    for (int i = 0; i < due; i++)
        take_step(p, world, &own, *input);
    p->unshown = tr_clamp(p->unshown + due - steps, 0, 1 - 1e-5);
    show(p, world, avatar, steps / TR_WALK_STEPS_A_SECOND);
}

void tr_prediction_write(tr_prediction *p, tr_buffer *packet, double now)
{
    if (p->sent == p->pending.count || now < p->next_sending - 1e-6)
        return;
    tr_put_input_commands(packet, &p->pending, p->sent);
    p->sent = p->pending.count;
    /* Counted from when it was due, so that frames which come a little late do not lower the rate. */
    p->next_sending = (now - p->next_sending < SENDING_INTERVAL / 2 ? p->next_sending : now) + SENDING_INTERVAL;
}

uint64_t tr_prediction_teleports(const tr_prediction *p, double *yaw)
{
    if (yaw)
        *yaw = p->teleport_yaw;
    return p->teleports;
}
