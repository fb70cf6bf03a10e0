/* Prints the processor time that walking, picking and dressing take. It needs no arguments. */
#include "../unit/walk_world.h"

#include "character/avatar.h"
#include "collision/picking.h"
#include "scene/journal.h"
#include "scene/query.h"
#include "server/player_movement.h"

#include <stdio.h>
#include <time.h>

enum { WALKERS = 500, BOXES = 2000, SECONDS = 10, ROUNDS = 20, TRIES = 20000 };

static const tr_walk_rules RULES = {.speed = 4};

static double processor_time(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

typedef struct {
    tr_world *world;
    tr_node avatars[WALKERS];
    tr_player_movement *pilots[WALKERS];
    uint64_t seed;
} crowd;

static tr_vec3 anywhere(crowd *c, double height)
{
    double x = random_between(&c->seed, -150, 150);
    return (tr_vec3){x, height, random_between(&c->seed, -150, 150)};
}

static void gather(crowd *c)
{
    c->world = tr_world_create();
    add_block(c->world, (tr_vec3){500, 1, 500}, (tr_vec3){0, -0.5, 0});
    for (int i = 0; i < BOXES; i++)
        tr_node_set_angles(c->world, add_block(c->world, (tr_vec3){1 + i % 3, 0.3 + i % 4, 2}, anywhere(c, 0.15)),
                           (tr_angles){.yaw = i});
    for (int i = 0; i < WALKERS; i++) {
        c->avatars[i] = tr_avatar_create(c->world, 1 + i % TR_LOOK_COUNT, NULL);
        tr_node_set_position(c->world, c->avatars[i], anywhere(c, 0));
        c->pilots[i] = tr_player_movement_create();
    }
}

static void advance(crowd *c, double ahead, double seconds)
{
    tr_journal_clear(c->world);
    double now = tr_world_time(c->world) + seconds;
    tr_world_set_time(c->world, now);
    for (int i = 0; i < WALKERS; i++) {
        tr_player_movement_hold(c->pilots[i], &(tr_walk_input){.ahead = ahead, .yaw = i * 37 + ahead * now * 10});
        tr_player_movement_advance(c->pilots[i], c->world, c->avatars[i], &RULES, now);
    }
}

static void time_the_host(crowd *c, const char *doing, double ahead)
{
    double began = processor_time();
    for (int i = 0; i < SECONDS * ROUNDS; i++)
        advance(c, ahead, 1.0 / ROUNDS);
    printf("%d %s among %d boxes: %.2f%% of a core\n", WALKERS, doing, BOXES,
           (processor_time() - began) / SECONDS * 100);
}

static void time_the_wardrobe(crowd *c)
{
    enum { FRAMES = 200 };
    tr_avatar_dressing *wardrobe = tr_avatar_dressing_create(c->world);
    double began = processor_time(), spent = 0;
    tr_avatar_dressing_update(wardrobe, TR_WORLD);
    printf("making the figures: %.1f ms\n", (processor_time() - began) * 1e3);
    for (int i = 0; i < FRAMES; i++) {
        advance(c, 1, 1.0 / 60);
        began = processor_time();
        tr_avatar_dressing_update(wardrobe, TR_WORLD);
        tr_world_index(c->world);
        spent += processor_time() - began;
    }
    printf("posing and indexing them: %.2f ms a frame\n", spent / FRAMES * 1e3);
    tr_avatar_dressing_destroy(wardrobe);
}

static void time_a_fine_mesh(void)
{
    tr_world *world = tr_world_create();
    tr_node_set_angles(world, add_hills(world, 708), (tr_angles){.yaw = 30});
    double began = processor_time();
    tr_pick(world, &(tr_ray){{0, 9, 0}, {0, -1, 0}, 100});
    printf("first pick of a million triangles: %.0f ms\n", (processor_time() - began) * 1e3);
    began = processor_time();
    for (int i = 0; i < TRIES; i++)
        tr_pick(world, &(tr_ray){{10 * sin(i), 9, 10 * cos(i * 0.7) - 6}, {0, -0.8, 0.6}, 100});
    printf("later picks: %.1f µs\n", (processor_time() - began) / TRIES * 1e6);
    tr_walker walker = {.position = {0, 2, 0}};
    began = processor_time();
    for (int i = 0; i < TRIES; i++)
        tr_walk_step(world, &RULES, &(tr_walk_input){.ahead = 1, .yaw = i}, &walker);
    printf("a step on them: %.1f µs\n", (processor_time() - began) / TRIES * 1e6);
    tr_world_destroy(world);
}

int main(void)
{
    crowd c = {0};
    gather(&c);
    time_the_host(&c, "walking", 1);
    time_the_host(&c, "stopping and standing", 0);
    time_the_wardrobe(&c);
    for (int i = 0; i < WALKERS; i++)
        tr_player_movement_destroy(c.pilots[i]);
    tr_world_destroy(c.world);
    time_a_fine_mesh();
    return 0;
}
