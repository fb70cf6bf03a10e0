/* The generated figure's skeleton, and its procedural animation. */
#include "character/figure.h"

#include "scene/components/body.h"
#include "scene/node.h"
#include "scene/transform.h"

/* The left of each pair comes first. */
enum { TRUNK, HEAD, EYES, ARM, FOREARM = ARM + 2, THIGH = FOREARM + 2, SHIN = THIGH + 2 };

static const struct {
    tr_figure_segment segment;
    int parent;
    tr_vec3 position;
} JOINTS[TR_FIGURE_JOINTS] = {
    {TR_TRUNK, -1, {0, TR_THIGH_LENGTH + TR_SHIN_LENGTH, 0}},
    {TR_HEAD, TRUNK, {0, 0.535, 0}},
    {TR_EYES, HEAD, {0, 0.213, 0}},
    {TR_UPPER_ARM, TRUNK, {0.2, 0.425, 0}},
    {TR_UPPER_ARM, TRUNK, {-0.2, 0.425, 0}},
    {TR_FOREARM, ARM, {0, -0.21, 0}},
    {TR_FOREARM, ARM + 1, {0, -0.21, 0}},
    {TR_THIGH, TRUNK, {0.088, 0, 0}},
    {TR_THIGH, TRUNK, {-0.088, 0, 0}},
    {TR_SHIN, THIGH, {0, -TR_THIGH_LENGTH, 0}},
    {TR_SHIN, THIGH + 1, {0, -TR_THIGH_LENGTH, 0}},
};

tr_figure tr_figure_create(tr_world *world, tr_node body, tr_mesh *const meshes[TR_FIGURE_SEGMENTS])
{
    tr_figure figure = {0};
    if (tr_world_object_count(world) + TR_FIGURE_JOINTS > TR_MAX_OBJECTS)
        return figure;
    for (int i = 0; i < TR_FIGURE_JOINTS; i++) {
        tr_node joint = figure.joints[i] = tr_node_create(world, TR_SHAPE, meshes[JOINTS[i].segment], &(tr_error){0});
        tr_node_make_render_only(world, joint);
        tr_node_place(world, joint, i == TRUNK ? body : figure.joints[JOINTS[i].parent], NULL);
        tr_node_set_position(world, joint, JOINTS[i].position);
    }
    return figure;
}

void tr_figure_delete(tr_world *world, tr_figure *figure)
{
    for (int i = 0; i < TR_FIGURE_JOINTS; i++)
        if (tr_node_exists(world, figure->joints[i]))
            tr_node_delete(world, figure->joints[i]);
    *figure = (tr_figure){0};
}

bool tr_figure_is_intact(const tr_world *world, const tr_figure *figure)
{
    for (int i = 0; i < TR_FIGURE_JOINTS; i++)
        if (!tr_node_exists(world, figure->joints[i]))
            return false;
    return true;
}

/* Degrees, but for LIFT. Limbs swing forwards, spread outwards, and bend the way that they can; those from SWING on
 * are pairs. A leg's swing is from the upright, however the trunk leans. */
enum {
    LIFT,
    LEAN,
    TWIST,
    SWAY,
    NOD,
    GLANCE,
    TILT,
    SWING,
    SPREAD = SWING + 2,
    ELBOW = SPREAD + 2,
    HIP = ELBOW + 2,
    KNEE = HIP + 2,
    CHANNELS = KNEE + 2
};

typedef struct {
    double of[CHANNELS];
} posture;

static posture idle(const tr_gait *gait)
{
    double t = gait->age, breath = sin(t * 1.9), shift = sin(t * 0.55);
    /* Mostly it looks ahead, and now and then to one side. */
    double look = sin(t * 0.41) * sin(t * 0.23), aside = look * look * look;
    return (posture){{[LIFT] = 0.004 * (breath - 1),
                      [LEAN] = -0.8 * breath,
                      [TWIST] = 5 * aside,
                      [SWAY] = 1.2 * shift,
                      [NOD] = breath - 2,
                      [GLANCE] = 30 * aside,
                      [TILT] = -3.5 * shift,
                      [SWING] = 1.5 * breath,
                      1.5 * breath,
                      [SPREAD] = 11 + breath,
                      11 + breath,
                      [ELBOW] = 14,
                      14}};
}

static double leg_height(double hip, double knee)
{
    return TR_THIGH_LENGTH * cos(tr_radians(hip)) + TR_SHIN_LENGTH * cos(tr_radians(hip - knee));
}

static posture walking(const tr_gait *gait)
{
    const double leg = TR_THIGH_LENGTH + TR_SHIN_LENGTH;
    double run = tr_clamp((gait->speed - 1.8) / 3.5, 0, 1), vigour = tr_min(gait->speed, 1);
    /* The foot on the ground keeps pace with it, as far as the leg reaches. */
    double reach = tr_degrees(asin(tr_min(tr_gait_cycle_length(gait) / (4 * leg), 0.56 + 0.1 * run)));
    double sine = sin(2 * TR_PI * gait->cycle), cosine = cos(2 * TR_PI * gait->cycle);
    double lean = gait->backwards ? -2 : 2 + 11 * run;
    posture p = {{[LEAN] = lean,
                  [TWIST] = 6 * sine * vigour,
                  [SWAY] = 2 * cosine,
                  [NOD] = -0.7 * lean,
                  [GLANCE] = -6 * sine * vigour,
                  [TILT] = -1.2 * cosine}};
    for (int side = 0; side < 2; side++) {
        double ahead = side ? -sine : sine, coming = side ? -cosine : cosine;
        double tuck = tr_max(0.9 * coming - 0.44 * ahead, 0);
        p.of[HIP + side] = reach * ahead + (8 + 10 * run) * tr_max(coming, 0) + 6 * run;
        p.of[KNEE + side] = 4 + 14 * run + (52 + 42 * run) * tuck * (0.5 + vigour / 2);
        p.of[SWING + side] = -(26 + 20 * run) * ahead * vigour - 8 * run;
        p.of[SPREAD + side] = 11 + 4 * run;
        p.of[ELBOW + side] = 22 + 58 * run - 10 * ahead;
    }
    double lower = tr_max(leg_height(p.of[HIP], p.of[KNEE]), leg_height(p.of[HIP + 1], p.of[KNEE + 1]));
    p.of[LIFT] = (lower - leg) * (0.7 - 0.5 * run) + 0.05 * run * (sine * sine - 0.3);
    return p;
}

static posture jumping(const tr_gait *gait)
{
    double up = tr_clamp(gait->rise / 5, -1, 1), flap = 8 * sin(gait->age * 14) * tr_max(-up, 0);
    return (posture){{[LEAN] = 3 - 5 * up,
                      [NOD] = -8 * up,
                      [SWING] = 15,
                      15,
                      [SPREAD] = 95 - 25 * up + flap,
                      95 - 25 * up - flap,
                      [ELBOW] = 25,
                      25,
                      [HIP] = 42 + 18 * up,
                      -2 - 10 * up,
                      [KNEE] = 62 + 22 * up,
                      42 + 8 * up}};
}

/* It hovers upright, and stretches out as it gathers speed. */
static posture flying(const tr_gait *gait)
{
    double haste = gait->backwards ? 0 : tr_min(gait->speed / 5, 1), drift = sin(gait->age * 2.2),
           lean = 6 + 56 * haste;
    double spread = 38 + 22 * haste + 6 * drift, swing = 5 - 25 * haste;
    return (posture){{[LIFT] = 0.03 * drift + 0.2 * haste,
                      [LEAN] = lean,
                      [SWAY] = 2 * sin(gait->age * 1.3),
                      [NOD] = -0.75 * lean,
                      [SWING] = swing,
                      swing,
                      [SPREAD] = spread,
                      spread,
                      [ELBOW] = 14,
                      14,
                      [HIP] = 16 - lean + 5 * drift,
                      -lean - 5 * drift,
                      [KNEE] = 48 - 14 * haste,
                      16}};
}

static posture blend(const tr_gait *gait)
{
    static posture (*const CLIPS[TR_ACTIVITIES])(const tr_gait *) = {idle, walking, jumping, flying};
    posture sum = {0};
    for (tr_activity each = 0; each < TR_ACTIVITIES; each++) {
        if (gait->weights[each] < 1e-3)
            continue;
        posture p = CLIPS[each](gait);
        for (int i = 0; i < CHANNELS; i++)
            sum.of[i] += p.of[i] * gait->weights[each];
    }
    return sum;
}

static void bend(tr_world *world, tr_node joint, double yaw, double pitch, double roll)
{
    tr_quat turn = tr_quat_about(TR_AXIS_X, pitch);
    if (yaw != 0)
        turn = tr_quat_mul(tr_quat_about(TR_AXIS_Y, yaw), turn);
    if (roll != 0)
        turn = tr_quat_mul(turn, tr_quat_about(TR_AXIS_Z, roll));
    tr_node_set_orientation(world, joint, turn);
}

static void blink(tr_world *world, tr_node eyes, double age)
{
    const double interval = 3.7, length = 0.16;
    double open = tr_clamp(fabs(fmod(age, interval) / (length / 2) - 1), 0.12, 1);
    if (tr_node_pose(world, eyes)->scale.y != open)
        tr_node_set_scale(world, eyes, (tr_vec3){1, open, 1});
}

void tr_figure_pose(tr_world *world, const tr_figure *figure, const tr_gait *gait)
{
    const posture p = blend(gait);
    const tr_node *joints = figure->joints;
    tr_node_set_position(world, joints[TRUNK], tr_add_scaled(JOINTS[TRUNK].position, TR_AXIS_Y, p.of[LIFT]));
    bend(world, joints[TRUNK], p.of[TWIST], p.of[LEAN], p.of[SWAY]);
    bend(world, joints[HEAD], p.of[GLANCE], p.of[NOD], p.of[TILT]);
    blink(world, joints[EYES], gait->age);
    for (int side = 0; side < 2; side++) {
        double outwards = side ? -1 : 1;
        bend(world, joints[ARM + side], 0, -p.of[SWING + side], outwards * p.of[SPREAD + side]);
        bend(world, joints[FOREARM + side], 0, -p.of[ELBOW + side], 0);
        bend(world, joints[THIGH + side], outwards * 4 - p.of[TWIST], -p.of[HIP + side] - p.of[LEAN],
             outwards * 1.5 - p.of[SWAY]);
        bend(world, joints[SHIN + side], 0, p.of[KNEE + side], 0);
    }
}
