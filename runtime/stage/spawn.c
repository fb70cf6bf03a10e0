#include "stage/spawn.h"

#include "scene/outdoors/outdoors.h"
#include "scene/transform.h"

enum { PLACES = 16 };
static const double GOLDEN_ANGLE = 137.5, SPACING = 0.55, OCCUPIED_RADIUS = 0.5;

/* The places lie on a sunflower's spiral. */
static double reach_of(int place)
{
    return place ? SPACING * sqrt(place + 1) : 0;
}

static double yaw_of(const tr_stage *stage, int place)
{
    return stage->rules.spawn_yaw + 90 + GOLDEN_ANGLE * (place - 1);
}

static int emptiest_place(const tr_stage *stage, size_t user_count)
{
    tr_vec3 offsets[PLACES];
    for (int i = 0; i < PLACES; i++) {
        double angle = yaw_of(stage, i) * M_PI / 180;
        offsets[i] = tr_scale((tr_vec3){sin(angle), 0, cos(angle)}, reach_of(i));
    }
    size_t occupants[PLACES] = {0};
    /* The latest to come are those most likely to be still there. */
    for (size_t i = user_count > 256 ? user_count - 256 : 0; i < user_count; i++) {
        tr_node avatar = stage->users.items[i]->avatar;
        if (!tr_node_exists(stage->world, avatar))
            continue;
        tr_vec3 offset = tr_sub(tr_node_world_position(stage->world, avatar), stage->rules.walk.spawn);
        offset.y = 0;
        for (int k = 0; k < PLACES; k++)
            occupants[k] += tr_distance(offset, offsets[k]) < OCCUPIED_RADIUS;
    }
    int best = 0;
    for (int i = 1; i < PLACES; i++)
        best = occupants[i] < occupants[best] ? i : best;
    return best;
}

/* Flown to from the spawn, so that nobody starts inside a wall or beyond one. */
tr_vec3 tr_free_spawn_point(const tr_stage *stage, size_t user_count)
{
    int place = emptiest_place(stage, user_count);
    tr_walk_rules rules = {
        .speed = 3, .may_fly = true, .spawn = tr_above_ground(stage->world, stage->rules.walk.spawn)};
    tr_walk_input input = {.ahead = 1, .yaw = yaw_of(stage, place), .fly = true};
    tr_walker walker = {.position = rules.spawn};
    for (int i = 0; i < TR_WALK_STEPS_A_SECOND && tr_distance(walker.position, rules.spawn) < reach_of(place); i++)
        tr_walk_step(stage->world, &rules, &input, &walker);
    return walker.position;
}
