/* What the publisher costs with N avatars walking over 300 m square, each watched by its own viewer, and
 * PACKED of them within 20 m square.
 *   usage: publishing ?N? ?PACKED? */
#include "character/avatar.h"
#include "net/protocol/state.h"
#include "net/publish/publisher.h"
#include "scene/components/label.h"
#include "scene/transform.h"
#include "stage/stage.h"

#include <stdio.h>
#include <time.h>

enum { WARM_ROUNDS = 40, ROUNDS = 200, PARTS = 2, NEAREST = 32, CHECKED_VIEWERS = 10, MOST_WALKERS = 5000 };

static const double SIDE = 300, PACKED_SIDE = 20, SIGHT = 150, SPEED = 4;

typedef struct {
    tr_node avatar;
    tr_viewer *viewer;
    double side, yaw;
    size_t bytes;
    int *heard_in; /* the round, by id; for a viewer who is checked */
} walker;

typedef struct {
    tr_world *world;
    tr_publisher *publisher;
    TR_ARRAY(walker) walkers;
    uint64_t seed;
    int oldest, nearest_missed;
    double seconds;
} crowd;

static double chance(crowd *c)
{
    return (double)(tr_hash_number(++c->seed) >> 11) / 0x1p53;
}

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void add_walker(crowd *c, size_t count, double side)
{
    tr_user_id user = c->walkers.count + 2;
    tr_node avatar = tr_avatar_create(c->world, 1, &(tr_error){0});
    tr_node_set_owner(c->world, avatar, user, 0);
    tr_node_set_label(c->world, avatar, (tr_text){"A walker", 8});
    double x = user == 2 ? 0 : (chance(c) - 0.5) * side, z = user == 2 ? 0 : (chance(c) - 0.5) * side;
    tr_node_set_position(c->world, avatar, (tr_vec3){x, 0, z});
    for (int i = 0; i < PARTS; i++)
        tr_node_place(c->world, tr_node_create(c->world, TR_GROUP, NULL, &(tr_error){0}), avatar, i ? "hat" : "bag");
    int *heard_in = c->walkers.count < CHECKED_VIEWERS ? tr_alloc(count * (PARTS + 1) + 2, sizeof(int)) : NULL;
    TR_PUSH(c->walkers, (walker){avatar, tr_viewer_create(c->publisher, user), side, chance(c) * 360, 0, heard_in});
}

static void walk(crowd *c, walker *w)
{
    tr_vec3 at = tr_node_world_position(c->world, w->avatar);
    bool has_strayed = tr_largest(tr_abs(at)) > w->side / 2;
    w->yaw = has_strayed ? atan2(-at.x, -at.z) * 180 / TR_PI : w->yaw + (chance(c) - 0.5) * 10;
    tr_node_set_angles(c->world, w->avatar, (tr_angles){w->yaw});
    tr_node_set_position(c->world, w->avatar,
                         tr_add_scaled(at, tr_node_world_axes(c->world, w->avatar).forward, SPEED * TR_TICK_SECONDS));
}

static void hear(walker *w, const tr_buffer *packet, int round)
{
    tr_reader in = tr_reader_of(packet->items, packet->count), body, fields;
    tr_sample sample;
    for (uint64_t type, id; tr_get_section(&in, &type, &body);) {
        while (type == TR_SECTION_AVATARS && tr_get_sample(&body, &sample))
            w->heard_in[sample.id] = round;
        while (type == TR_SECTION_OBJECTS && tr_get_section(&body, &id, &fields))
            w->heard_in[id] = round;
    }
}

static double distance_between(const crowd *c, const walker *a, const walker *b)
{
    return tr_distance(tr_node_world_position(c->world, a->avatar), tr_node_world_position(c->world, b->avatar));
}

static void check(crowd *c, const walker *w, int round)
{
    double nearest_unheard = INFINITY;
    TR_EACH (other, c->walkers) {
        double distance = distance_between(c, w, other);
        int age = round - w->heard_in[tr_publisher_id(c->publisher, other->avatar)];
        if (other != w && distance <= SIGHT && age) {
            c->oldest = age > c->oldest ? age : c->oldest;
            nearest_unheard = tr_min(nearest_unheard, distance);
        }
    }
    int nearer = 0;
    TR_EACH (other, c->walkers)
        nearer += other != w && distance_between(c, w, other) < nearest_unheard;
    c->nearest_missed += isfinite(nearest_unheard) && nearer < NEAREST;
}

static void play_round(crowd *c, int round, tr_buffer *packet)
{
    bool counts = round > WARM_ROUNDS;
    TR_EACH (w, c->walkers)
        walk(c, w);
    double start = processor_seconds();
    tr_publisher_begin_tick(c->publisher, round * TR_TICK_SECONDS);
    TR_EACH (w, c->walkers) {
        packet->count = 0;
        tr_viewer_write(w->viewer, &(tr_viewer_position){tr_node_world_position(c->world, w->avatar), SIGHT, w->avatar},
                        packet);
        w->bytes += counts ? packet->count : 0;
        if (w->heard_in)
            hear(w, packet, round);
    }
    c->seconds += counts ? processor_seconds() - start : 0;
    TR_EACH (w, c->walkers)
        if (w->heard_in && counts)
            check(c, w, round);
}

static void report(const crowd *c)
{
    double seconds = ROUNDS * TR_TICK_SECONDS, most = 0, all = 0;
    TR_EACH (w, c->walkers) {
        most = tr_max(most, (double)w->bytes);
        all += (double)w->bytes;
    }
    printf("%zu walkers: %.1f%% of a core; %.1f kB/s each, %.1f at most; oldest %.2f s; %d packets lacked one of the "
           "nearest %d\n",
           c->walkers.count, 100 * c->seconds / seconds, all / (double)c->walkers.count / seconds / 1000,
           most / seconds / 1000, c->oldest * TR_TICK_SECONDS, c->nearest_missed, NEAREST);
}

int main(int count, char **arguments)
{
    size_t walkers = (size_t)tr_clamp(count > 1 ? strtod(arguments[1], NULL) : 500, 1, MOST_WALKERS);
    size_t packed = count > 2 ? strtoul(arguments[2], NULL, 10) : 0;
    tr_stage *stage = tr_stage_create("crowd");
    crowd c = {stage->world, tr_publisher_create((tr_publisher_source){stage->world, &stage->movers, &stage->clips})};
    while (c.walkers.count < walkers)
        add_walker(&c, walkers, c.walkers.count < packed ? PACKED_SIDE : SIDE);
    tr_buffer packet = {0};
    for (int round = 1; round <= WARM_ROUNDS + ROUNDS; round++)
        play_round(&c, round, &packet);
    report(&c);
    TR_EACH (w, c.walkers) {
        tr_viewer_destroy(w->viewer);
        free(w->heard_in);
    }
    free(c.walkers.items);
    free(packet.items);
    tr_publisher_destroy(c.publisher);
    tr_stage_destroy(stage);
    return 0;
}
