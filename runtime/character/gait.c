/* Estimates a body's speed and activity from its successive positions, with exponential smoothing. */
#include "character/gait.h"

#include "character/walk_probe.h"
#include "collision/picking.h"
#include "scene/transform.h"

static const double SMOOTHING = 0.07, FADE = 0.07, SLOWEST_WALK = 0.12, SLOWEST_RISE = 0.4;

/* After LONGEST_JUMP seconds in the air a body counts as flying, unless it falls faster than FASTEST_DESCENT. */
static const double LONGEST_JUMP = 0.8, FASTEST_DESCENT = 8.5;

/* Feet this near the ground are on it: others are seen a little off their true path. */
static const double SUPPORT_DISTANCE = 0.25, LOOKING_INTERVAL = 0.5;

tr_gait tr_gait_begin(const tr_world *world, tr_node body)
{
    double start = (double)(tr_hash_number(body) % 1000) / 1000;
    return (tr_gait){.weights = {[TR_IDLE] = 1},
                     .age = 60 * start,
                     .position = tr_node_pose(world, body)->position,
                     .since_rising = INFINITY,
                     .since_looking_down = start * LOOKING_INTERVAL,
                     .is_supported = true};
}

double tr_gait_cycle_length(const tr_gait *gait)
{
    return 0.75 + 0.36 * gait->speed;
}

/* In its parent's frame, so that a passenger stands still. */
static tr_vec3 velocity_seen(tr_gait *gait, const tr_pose *pose, double seconds)
{
    double size = tr_max(fabs(pose->scale.y), 1e-6);
    tr_vec3 velocity = tr_scale(tr_sub(pose->position, gait->position), 1 / (seconds * size));
    double speed = tr_length(velocity);
    bool is_teleport = !(speed <= tr_min(4 * gait->recent_speed + 20, 4 * TR_FASTEST_WALK));
    gait->recent_speed = is_teleport ? tr_min(2 * gait->recent_speed + 5, TR_FASTEST_WALK)
                                     : tr_max(speed, gait->recent_speed * exp(-seconds / 0.2));
    gait->position = pose->position;
    return is_teleport ? TR_ZERO : velocity;
}

/* Finds out whether the feet are on the ground. A scripted avatar may walk on what is not solid, so a ray is tried
 * too. */
static void look_down(tr_gait *gait, const tr_world *world, tr_node body)
{
    tr_vec3 feet = tr_node_world_position(world, body);
    tr_surroundings near = {world};
    tr_surroundings_gather(&near, feet, 0);
    gait->is_supported = tr_probe_ground(&near, feet, 0) > -SUPPORT_DISTANCE;
    tr_surroundings_free(&near);
    gait->since_looking_down = 0;
    if (gait->is_supported)
        return;
    tr_hit hit =
        tr_pick(world, &(tr_ray){tr_add_scaled(feet, TR_AXIS_Y, TR_WALKER_STEP_HEIGHT), {0, -1, 0}, 1000, body});
    gait->is_over_something = hit.node != TR_WORLD;
    gait->is_supported = hit.distance < TR_WALKER_STEP_HEIGHT + SUPPORT_DISTANCE;
}

static tr_activity classify(tr_gait *gait, double seconds)
{
    /* With nothing beneath it at all, only rising or falling shows that it has left its unseen floor. */
    bool aloft = !gait->is_supported && (gait->is_over_something || gait->since_rising < 0.1);
    gait->in_air = aloft ? gait->in_air + seconds : 0;
    if (aloft)
        return gait->in_air > LONGEST_JUMP && gait->rise > -FASTEST_DESCENT ? TR_FLYING : TR_JUMPING;
    return gait->speed > SLOWEST_WALK ? TR_WALKING : TR_IDLE;
}

void tr_gait_watch(tr_gait *gait, const tr_world *world, tr_node body, double seconds)
{
    const tr_pose *pose = tr_node_pose(world, body);
    bool changed_height = pose->position.y != gait->position.y;
    tr_vec3 velocity = velocity_seen(gait, pose, seconds);
    double speed = sqrt(velocity.x * velocity.x + velocity.z * velocity.z), share = 1 - exp(-seconds / SMOOTHING);
    gait->speed += (speed - gait->speed) * share;
    gait->rise += (velocity.y - gait->rise) * share;
    if (speed > SLOWEST_WALK)
        gait->backwards = tr_dot(velocity, tr_quat_axes(pose->orientation).forward) < -0.3 * speed;
    gait->cycle += (gait->backwards ? -seconds : seconds) * gait->speed / tr_gait_cycle_length(gait);
    gait->cycle -= floor(gait->cycle);
    gait->age += seconds;

    gait->since_rising = fabs(velocity.y) > SLOWEST_RISE ? 0 : gait->since_rising + seconds;
    gait->since_looking_down += seconds;
    if (changed_height || gait->since_looking_down > LOOKING_INTERVAL)
        look_down(gait, world, body);
    gait->activity = classify(gait, seconds);
    share = 1 - exp(-seconds / FADE);
    for (tr_activity each = 0; each < TR_ACTIVITIES; each++)
        gait->weights[each] += ((each == gait->activity) - gait->weights[each]) * share;
}
