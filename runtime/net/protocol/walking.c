/* Encodes input commands, quantised and run-length coded, and player states. */
#include "net/protocol/walking.h"

#include "scene/transform.h"

#include <string.h>

enum { RUN = 1, JUMP = 2, FLY = 4 };
enum { GROUNDED = 1, HAS_GROUND = 2 };
enum { FULL = 127, WHOLE_TURN = 65536 };

static const uint64_t LAST_NUMBER = (uint64_t)1 << 53;
static const double FASTEST = 4 * TR_FASTEST_WALK;

static int8_t quantised(double share)
{
    return (int8_t)(isnan(share) ? 0 : lround(tr_clamp(share, -1, 1) * FULL));
}

tr_input_command tr_input_command_pack(const tr_walk_input *input)
{
    double yaw = isfinite(input->yaw) ? remainder(input->yaw, 360) : 0;
    return (tr_input_command){(uint8_t)((input->run ? RUN : 0) | (input->jump ? JUMP : 0) | (input->fly ? FLY : 0)),
                              quantised(input->ahead), quantised(input->right), quantised(input->rise),
                              (uint16_t)lround(yaw / 360 * WHOLE_TURN)};
}

tr_walk_input tr_input_command_unpack(tr_input_command step)
{
    return (tr_walk_input){.ahead = (double)step.ahead / FULL,
                           .right = (double)step.right / FULL,
                           .rise = (double)step.rise / FULL,
                           .yaw = step.yaw * 360.0 / WHOLE_TURN,
                           .run = step.flags & RUN,
                           .jump = step.flags & JUMP,
                           .fly = step.flags & FLY};
}

bool tr_input_commands_equal(tr_input_command a, tr_input_command b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

void tr_input_commands_drop(tr_input_commands *steps, size_t count)
{
    steps->first += count;
    steps->count -= count;
    memmove(steps->steps, steps->steps + count, steps->count * sizeof *steps->steps);
}

static void put_step(tr_buffer *out, tr_input_command step)
{
    const uint8_t bytes[] = {step.flags,         (uint8_t)step.ahead, (uint8_t)step.right,
                             (uint8_t)step.rise, (uint8_t)step.yaw,   (uint8_t)(step.yaw >> 8)};
    for (size_t i = 0; i < sizeof bytes; i++)
        tr_put_byte(out, bytes[i]);
}

static tr_input_command get_step(tr_reader *in)
{
    uint8_t bytes[6];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = tr_get_byte(in);
    return (tr_input_command){bytes[0], (int8_t)bytes[1], (int8_t)bytes[2], (int8_t)bytes[3],
                              (uint16_t)(bytes[4] | bytes[5] << 8)};
}

void tr_put_input_commands(tr_buffer *packet, const tr_input_commands *steps, size_t from)
{
    size_t mark = tr_section_begin(packet, TR_SECTION_INPUT_COMMANDS);
    tr_put_count(packet, steps->epoch);
    tr_put_count(packet, steps->first + from);
    for (size_t end = from; from < steps->count; from = end) {
        while (end < steps->count && tr_input_commands_equal(steps->steps[end], steps->steps[from]))
            end++;
        tr_put_count(packet, end - from);
        put_step(packet, steps->steps[from]);
    }
    tr_section_end(packet, mark);
}

bool tr_get_input_commands(tr_reader *section, tr_input_commands *steps)
{
    steps->epoch = tr_get_count(section);
    steps->first = tr_get_count(section);
    steps->count = 0;
    while (!section->failed && tr_reader_left(section)) {
        uint64_t repeats = tr_get_count(section);
        tr_input_command step = get_step(section);
        if (repeats == 0 || repeats > TR_MOST_PENDING_INPUT_COMMANDS - steps->count)
            return false;
        for (; repeats; repeats--)
            steps->steps[steps->count++] = step;
    }
    return !section->failed && steps->first < LAST_NUMBER;
}

void tr_put_player_state(tr_buffer *packet, const tr_player_state *player_state)
{
    const tr_walker *walker = &player_state->walker;
    size_t mark = tr_section_begin(packet, TR_SECTION_PLAYER_STATE);
    tr_put_count(packet, player_state->epoch);
    tr_put_count(packet, player_state->taken);
    tr_put_byte(packet, (uint8_t)((walker->grounded ? GROUNDED : 0) | (player_state->has_ground ? HAS_GROUND : 0)));
    tr_put_double(packet, walker->position.x);
    tr_put_double(packet, walker->position.y);
    tr_put_double(packet, walker->position.z);
    tr_put_float(packet, (float)walker->velocity.x);
    tr_put_float(packet, (float)walker->velocity.y);
    tr_put_float(packet, (float)walker->velocity.z);
    tr_put_float(packet, (float)walker->yaw);
    tr_section_end(packet, mark);
}

bool tr_get_player_state(tr_reader *section, tr_player_state *player_state)
{
    tr_walker *walker = &player_state->walker;
    player_state->epoch = tr_get_count(section);
    player_state->taken = tr_get_count(section);
    uint8_t flags = tr_get_byte(section);
    walker->grounded = flags & GROUNDED;
    player_state->has_ground = flags & HAS_GROUND;
    walker->position.x = tr_get_double(section);
    walker->position.y = tr_get_double(section);
    walker->position.z = tr_get_double(section);
    walker->velocity.x = tr_get_float(section);
    walker->velocity.y = tr_get_float(section);
    walker->velocity.z = tr_get_float(section);
    walker->yaw = tr_get_float(section);
    return !section->failed && player_state->taken < LAST_NUMBER && fabs(walker->yaw) <= 180 &&
           tr_largest(tr_abs(walker->position)) <= 2 * TR_MAX_DISTANCE && tr_length(walker->velocity) <= FASTEST;
}
