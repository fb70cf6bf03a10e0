/* A light load for a host: many walkers on real sockets, who keep no copy of the world.
 *   usage: crowd SOCKET_URL TOKEN COUNT SECONDS SIDE SIGHT PACKED PACKED_SIDE
 * They wander over a square of that side, but for the first PACKED, who keep to a smaller one in its middle. Once all
 * are in, it says and prints `begin`; that many seconds later, `end`; and then prints a Tcl dict of figures. Packets
 * are only logged as they come, and judged afterwards. */
#include "crowd_log.h"

#include "base/clock.h"
#include "base/json.h"
#include "net/protocol/field.h"
#include "net/protocol/messages.h"
#include "net/protocol/state.h"
#include "net/protocol/walking.h"
#include "net/socket/socket.h"

#include <stdio.h>

enum { MOST_JOINING = 50, JOINING_SECONDS = 60, SETTLING_SECONDS = 3, SHIFTS = 10 };

typedef struct crowd crowd;

typedef struct {
    crowd *all;
    tr_socket *socket; /* NULL once it has closed */
    uint64_t user;
    size_t avatar, bytes;
    bool has_player_state, has_arrived;
    tr_player_state player_state;
    uint64_t next_step;
    double side, stepped_until, yaw, turns_at;
} walker;

typedef struct {
    tr_link link; /* by the avatar's id */
    uint64_t user;
    size_t index;
} person;

struct crowd {
    tr_loop *loop;
    const char *url, *token;
    double side, packed_side, next_shift;
    walker *walkers;
    size_t count, packed, started, arrived, lost, shift;
    uint64_t seed;
    TR_ARRAY(person *) people;
    tr_table by_avatar;
    bool measuring;
    crowd_log log;
};

static double chance(crowd *all)
{
    return (double)(tr_hash_number(++all->seed) >> 11) / 0x1p53;
}

static void send_message(walker *self, const tr_message *message)
{
    tr_buffer text = tr_message_write(message);
    if (self->socket)
        tr_socket_send(self->socket, text.items, text.count, false);
    free(text.items);
}

static void meet(crowd *all, const tr_json *people)
{
    const tr_json *here = tr_json_member(people, "here", TR_JSON_ARRAY);
    for (size_t i = 0; here && i < here->members.count; i++) {
        uint64_t avatar = tr_json_id(&here->members.items[i], "avatar");
        if (!avatar || tr_table_find(&all->by_avatar, tr_hash_number(avatar)))
            continue;
        person *met = TR_NEW(person);
        *met = (person){.user = tr_json_id(&here->members.items[i], "user"), .index = all->people.count};
        tr_table_add(&all->by_avatar, &met->link, tr_hash_number(avatar));
        TR_PUSH(all->people, met);
    }
}

/* The first walker learns who is who for them all. */
static void read_text(walker *self, const char *text, size_t size)
{
    if (self->user && self != self->all->walkers)
        return;
    tr_json message;
    const char *type = tr_json_parse(text, size, &message) ? tr_json_text(&message, "type") : NULL;
    TR_REQUIRE(type);
    if (strcmp(type, "welcome") == 0)
        self->user = tr_json_id(&message, "user");
    else if (strcmp(type, "people") == 0 && !self->all->measuring)
        meet(self->all, &message);
    else if (strcmp(type, "refused") == 0)
        fprintf(stderr, "%s\n", text);
    tr_json_free(&message);
}

static void read_player_state(walker *self, tr_reader *section)
{
    uint64_t epoch = self->player_state.epoch;
    TR_REQUIRE(tr_get_player_state(section, &self->player_state));
    if (!self->has_player_state || epoch != self->player_state.epoch) {
        self->next_step = 0;
        self->stepped_until = tr_real_seconds();
    }
    self->has_player_state = true;
}

static void log_avatars(crowd *all, tr_reader section)
{
    for (tr_sample sample; tr_get_sample(&section, &sample);) {
        const person *seen = tr_table_find(&all->by_avatar, tr_hash_number(sample.id));
        if (seen)
            crowd_log_sample(&all->log, seen->index, sample.channels & TR_POSITION_BIT ? &sample.pose.position : NULL);
    }
}

/* Where an avatar has come to rest is told exactly, in a record. */
static void log_records(crowd *all, tr_reader section)
{
    while (tr_reader_left(&section)) {
        const person *seen = tr_table_find(&all->by_avatar, tr_hash_number(tr_get_count(&section)));
        tr_reader record = tr_get_sized(&section);
        for (tr_wire_field field; seen && tr_get_field(&record, &field);)
            if (field.key == TR_PROPERTY_KEY(TR_PROP_AT))
                crowd_log_sample(&all->log, seen->index, NULL);
    }
}

static void read_packet(walker *self, tr_reader in)
{
    crowd *all = self->all;
    tr_reader section, avatars = {0}, records = {0};
    tr_moment moment = {0};
    bool afresh, has_clock = false;
    for (uint64_t type; tr_get_section(&in, &type, &section);)
        if (type == TR_SECTION_PLAYER_STATE) {
            read_player_state(self, &section);
        } else if (type == TR_SECTION_CLOCK) {
            has_clock = tr_get_clock(&section, &moment, &afresh);
        } else if (type == TR_SECTION_AVATARS) {
            avatars = section;
        } else if (type == TR_SECTION_OBJECTS) {
            records = section;
        } else if (type == TR_SECTION_ARRIVED && !self->has_arrived) {
            self->has_arrived = true;
            all->arrived++;
        }
    if (all->measuring && has_clock) {
        crowd_log_packet(&all->log, moment.real, self->avatar, self->player_state.walker.position);
        log_avatars(all, avatars);
        log_records(all, records);
    }
}

static void receive(void *owner, const char *bytes, size_t size, bool binary)
{
    walker *self = owner;
    self->bytes += self->all->measuring ? size : 0;
    if (binary)
        read_packet(self, tr_reader_of(bytes, size));
    else
        read_text(self, bytes, size);
}

static void closed(void *owner, const char *why)
{
    walker *self = owner;
    self->socket = NULL;
    if (!self->all->lost++)
        fprintf(stderr, "a walker was lost: %s\n", why);
}

static void start_walker(crowd *all)
{
    walker *self = &all->walkers[all->started++];
    bool is_packed = all->started <= all->packed;
    self->all = all;
    self->side = is_packed ? all->packed_side : all->side;
    self->socket = tr_socket_connect(all->loop, all->url, (tr_socket_limits){.longest_message = 8 << 20},
                                     (tr_socket_handler){self, .message = receive, .closed = closed});
    char *name = tr_format("%s %zu", is_packed ? "Packed" : "Walker", all->started);
    tr_hello_message hello = {.version = TR_PROTOCOL_VERSION, .token = all->token, .name = name};
    send_message(self, &(tr_message){TR_MESSAGE_HELLO, .hello = hello});
    free(name);
}

/* At random, so that they stay evenly spread, and back towards the middle from outside the square. */
static void steer(walker *self, double now)
{
    tr_vec3 at = self->player_state.walker.position;
    if (fmax(fabs(at.x), fabs(at.z)) > self->side / 2) {
        self->yaw = atan2(-at.x, -at.z) * 180 / TR_PI;
    } else if (now > self->turns_at) {
        self->yaw = 360 * chance(self->all);
        self->turns_at = now + 1 + 4 * chance(self->all);
    }
}

static void walk(walker *self, double now)
{
    if (!self->socket || !self->has_player_state)
        return;
    steer(self, now);
    tr_input_commands steps = {.epoch = self->player_state.epoch, .first = self->next_step};
    tr_input_command step = tr_input_command_pack(&(tr_walk_input){.ahead = 1, .yaw = self->yaw});
    size_t due = (size_t)fmax((now - self->stepped_until) * TR_WALK_STEPS_A_SECOND, 0);
    self->stepped_until += (double)due / TR_WALK_STEPS_A_SECOND;
    for (; steps.count < due && self->next_step < self->player_state.taken + TR_MOST_PENDING_INPUT_COMMANDS;
         self->next_step++)
        steps.steps[steps.count++] = step;
    tr_buffer packet = {0};
    tr_put_input_commands(&packet, &steps, 0);
    tr_socket_send(self->socket, packet.items, packet.count, true);
    free(packet.items);
}

/* They send in shifts, as people would not all send at one moment. */
static void advance(crowd *all)
{
    double now = tr_real_seconds();
    if (now >= all->next_shift) {
        all->next_shift = fmax(all->next_shift, now - TR_TICK_SECONDS) + TR_TICK_SECONDS / SHIFTS;
        for (size_t i = all->shift++ % SHIFTS; i < all->started; i += SHIFTS)
            walk(&all->walkers[i], now);
    }
    tr_loop_run(all->loop, all->next_shift - tr_real_seconds());
}

static void advance_for(crowd *all, double seconds)
{
    for (double until = tr_real_seconds() + seconds; tr_real_seconds() < until;)
        advance(all);
}

static bool gather(crowd *all)
{
    for (double until = tr_real_seconds() + JOINING_SECONDS; all->arrived < all->count; advance(all)) {
        if (all->lost || tr_real_seconds() > until)
            return false;
        while (all->started < all->count && all->started < all->arrived + MOST_JOINING)
            start_walker(all);
    }
    advance_for(all, SETTLING_SECONDS);
    size_t known = 0;
    for (walker *self = all->walkers; self < all->walkers + all->count; self++)
        TR_EACH (other, all->people)
            if ((*other)->user == self->user) {
                self->avatar = (*other)->index;
                known++;
            }
    return known == all->count;
}

static void announce(crowd *all, const char *word)
{
    send_message(all->walkers, &(tr_message){TR_MESSAGE_SAY, .say.text = word});
    puts(word);
    fflush(stdout);
}

static void measure(crowd *all, double seconds, double sight)
{
    all->log.avatars = all->people.count;
    announce(all, "begin");
    all->measuring = true;
    double began = tr_real_seconds();
    advance_for(all, seconds);
    double lasted = tr_real_seconds() - began, walker_seconds = lasted * (double)all->count;
    all->measuring = false;
    announce(all, "end");
    advance_for(all, 1);
    crowd_verdict verdict = crowd_log_judge(&all->log, sight);
    double bytes = 0, most_bytes = 0;
    for (const walker *self = all->walkers; self < all->walkers + all->count; self++) {
        bytes += (double)self->bytes;
        most_bytes = tr_max(most_bytes, (double)self->bytes);
    }
    printf("packets %.1f kB %.1f most %.1f complete %.2f oldest %.2f lost %zu\n",
           (double)all->log.packets / walker_seconds, bytes / 1000 / walker_seconds, most_bytes / 1000 / lasted,
           100 * verdict.complete_share, verdict.oldest, all->lost);
}

int main(int count, char **words)
{
    TR_REQUIRE(count == 9);
    crowd all = {tr_loop_create(),
                 words[1],
                 words[2],
                 strtod(words[5], NULL),
                 strtod(words[8], NULL),
                 .count = strtoul(words[3], NULL, 10),
                 .packed = strtoul(words[7], NULL, 10)};
    all.walkers = tr_alloc(all.count, sizeof *all.walkers);
    bool gathered = gather(&all);
    if (gathered)
        measure(&all, strtod(words[4], NULL), strtod(words[6], NULL));
    else
        printf("only %zu of %zu got in\n", all.arrived, all.count);
    tr_loop_destroy(all.loop);
    crowd_log_free(&all.log);
    TR_EACH (other, all.people)
        free(*other);
    free(all.people.items);
    tr_table_free(&all.by_avatar);
    free(all.walkers);
    return !gathered;
}
