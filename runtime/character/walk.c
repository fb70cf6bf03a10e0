/* A kinematic character controller, by move and depenetrate. A step is divided into substeps that are much shorter than
 * the capsule is wide. Each is taken and then pushed back out of what it entered, or else not taken at all, so a walker
 * cannot tunnel at any speed. */
#include "character/walk.h"

#include "character/walk_probe.h"
#include "collision/picking.h"
#include "scene/components/solid.h"
#include "scene/outdoors/outdoors.h"
#include "scene/outdoors/waters.h"
#include "scene/transform.h"

static const double STEP_SECONDS = 1.0 / TR_WALK_STEPS_A_SECOND, LONGEST_SUBSTEP = TR_WALKER_RADIUS / 2;

/* Brisker than life: a jump rises 1.1 m, and is over in two thirds of a second. */
static const double GRAVITY = 20, JUMP_SPEED = 6.8, FASTEST_FALL = 55, LONGEST_FALL = 50;

/* Seconds to get up to a walk. */
static const double START_ON_FOOT = 0.1, START_IN_AIR = 0.3;
static const double DEGREES_A_STEP = 12;

/* A swimmer's feet are this far under the water's level, and go by no wave, so that a prediction needs no clock. */
static const double SWIMMING_DEPTH = 1.35, SWIMMING_PACE = 0.5, SURFACING_SPEED = 2;

/* An overlap up to SLOP is allowed, so that rounding never keeps a walker from coming to rest. */
static const double SLOP = 1e-4, LEVEL = 1e-7;

/* Values of tr_probe_ground's `penalty`. AS_RAMP makes a stair feel like a ramp, and is no help on a slope; AS_LEDGE
 * counts ground to the side almost fully; NOT_AT_ALL counts only what is straight below. */
static const double AS_RAMP = TR_STEEPEST, AS_LEDGE = 1e-3, NOT_AT_ALL = 1e3;

typedef struct {
    tr_surroundings near;
    tr_walker *walker;
    double floor;     /* the height of a swimmer's feet, or of the one that a world without ground has; or -INFINITY */
    double tolerated; /* how deep it may be in a solid: more than SLOP only while it is being crushed */
    bool is_confined;
} move_context;

/* Each ring of places to try is this much wider than the last, from 0.2 m to about 200. */
static const double FIRST_RING = 0.2, WIDENING = 1.3;
enum { RINGS = 27, MOST_CROSSINGS = 16 };

#define DIAGONAL 0.70710678118654752
static const tr_vec3 DIRECTIONS[] = {{0, 1, 0},
                                     {1, 0, 0},
                                     {-1, 0, 0},
                                     {0, 0, 1},
                                     {0, 0, -1},
                                     {DIAGONAL, 0, DIAGONAL},
                                     {-DIAGONAL, 0, DIAGONAL},
                                     {DIAGONAL, 0, -DIAGONAL},
                                     {-DIAGONAL, 0, -DIAGONAL}};

static bool is_inside_solid(const tr_surroundings *near, tr_vec3 feet)
{
    TR_EACH (solid, near->solids)
        if (tr_probe_inside_solid(near->world, *solid, feet))
            return true;
    return tr_probe_within_trunk(near, feet);
}

static bool is_free(tr_surroundings *near, tr_vec3 feet)
{
    if (tr_above_ground(near->world, feet).y > feet.y + TR_WALKER_STEP_HEIGHT)
        return false;
    tr_surroundings_gather(near, feet, 0);
    return tr_probe_capsule(near, feet).depth == 0 && !is_inside_solid(near, feet);
}

static bool is_open(const tr_surroundings *near, tr_vec3 feet, tr_vec3 direction, double distance)
{
    const double past = 1e-4;
    tr_ray ray = {tr_add_scaled(feet, TR_AXIS_Y, TR_WALKER_HEIGHT / 2), direction, distance, .solid_only = true,
                  .user = near->user};
    for (int i = 0; i < MOST_CROSSINGS; i++) {
        tr_hit hit = tr_pick(near->world, &ray);
        if (!hit.node)
            return true;
        if (!tr_node_forest(near->world, hit.node) &&
            (hit.node == tr_world_terrain(near->world) || !tr_probe_inside_solid(near->world, hit.node, feet)))
            return false;
        ray.start = tr_add_scaled(hit.point, direction, past);
        ray.reach -= hit.distance + past;
    }
    return false;
}

/* Searches outwards along the first `direction_count` directions. Unless `through_solids`, a place beyond another solid
 * does not count. */
static bool try_rings(tr_surroundings *near, tr_vec3 *feet, size_t direction_count, bool through_solids)
{
    bool closed[TR_COUNT(DIRECTIONS)] = {0};
    double distance = FIRST_RING;
    for (int ring = 0; ring < RINGS; ring++) {
        for (size_t i = 0; i < direction_count; i++) {
            tr_vec3 place = tr_add_scaled(*feet, DIRECTIONS[i], distance);
            if (closed[i] || !is_free(near, place))
                continue;
            closed[i] = !through_solids && !is_open(near, *feet, DIRECTIONS[i], distance);
            if (!closed[i]) {
                *feet = place;
                return true;
            }
        }
        distance *= WIDENING;
    }
    return false;
}

/* If the walker is inside a solid, moves the feet to a free place close by. True if it searched, after which the
 * surroundings must be gathered again. */
static bool escape_solid(tr_surroundings *near, tr_vec3 *feet)
{
    if (!is_inside_solid(near, *feet))
        return false;
    /* One who is walled in on every side is let out at the top. */
    if (!try_rings(near, feet, TR_COUNT(DIRECTIONS), false))
        try_rings(near, feet, 1, true);
    return true;
}

/* Pushes the capsule out along its deepest contact, again and again. False if it is not free after that many pushes. */
static bool push_out(const move_context *move, tr_vec3 *feet, bool on_level, int pushes)
{
    for (;; pushes--) {
        tr_walk_contact contact = tr_probe_capsule(&move->near, *feet);
        if (contact.depth <= move->tolerated)
            return true;
        tr_vec3 direction = {contact.normal.x, on_level ? 0 : contact.normal.y, contact.normal.z};
        double share = tr_length(direction);
        if (!pushes || share < 0.01)
            return false;
        double distance = (contact.depth - (move->tolerated - SLOP)) / share;
        *feet = tr_add_scaled(*feet, direction, tr_min(distance, LONGEST_SUBSTEP) / share);
    }
}

static double ground_height(const move_context *move, tr_vec3 feet, double penalty)
{
    double floor = move->floor - feet.y;
    return tr_max(tr_probe_ground(&move->near, feet, penalty), floor > -TR_WALKER_STEP_HEIGHT ? floor : -INFINITY);
}

/* Raises the feet out of the ground, or with `snap_down` also lowers them to it. False if they are left in the air. */
static bool snap_to_ground(const move_context *move, tr_vec3 *feet, bool snap_down)
{
    double height = ground_height(move, *feet, AS_RAMP);
    if (height < -LEVEL) {
        if (!snap_down)
            return false;
        /* At a drop, the edge supports the walker until it is clear of it. */
        if (isinf(ground_height(move, *feet, NOT_AT_ALL)))
            height = tr_min(ground_height(move, *feet, AS_LEDGE) + AS_LEDGE * TR_WALKER_FOOT_RADIUS, 0);
        if (isinf(height))
            return false;
    }
    feet->y += fabs(height) > LEVEL ? height : 0;
    return true;
}

/* The edge of a grid holds a walker in, unless there is something to step onto. */
static tr_vec3 within_the_land(const move_context *move, tr_vec3 start, tr_vec3 feet)
{
    if (!move->is_confined)
        return feet;
    tr_land land = tr_world_land(move->near.world);
    if (!tr_land_covers(&land, start.x, start.z) || tr_land_covers(&land, feet.x, feet.z))
        return feet;
    tr_surroundings solids = {move->near.world, move->near.user, move->near.solids};
    if (!isinf(tr_probe_ground(&solids, feet, 0)))
        return feet;
    tr_box extent = tr_land_extent(&land);
    return (tr_vec3){tr_clamp(feet.x, extent.min.x, extent.max.x), feet.y,
                     tr_clamp(feet.z, extent.min.z, extent.max.z)};
}

static bool try_substep(const move_context *move, tr_vec3 substep, bool snap_down, bool *supported)
{
    tr_vec3 start = move->walker->position, feet = tr_add(start, substep);
    bool on_ground = false;
    /* Being pushed aside changes the ground beneath it, which may lift it into something else. */
    for (int round = 0;; round++) {
        feet.y = start.y;
        on_ground = snap_to_ground(move, &feet, snap_down);
        tr_vec3 wanted = feet;
        if (round == 8 || !push_out(move, &feet, true, 8))
            return false;
        feet = within_the_land(move, start, feet);
        if (tr_same(feet, wanted))
            break;
    }
    /* A substep that gains nothing is not taken, so that pressing into a corner is perfectly still. */
    tr_vec3 made = {feet.x - start.x, 0, feet.z - start.z};
    double length = tr_length(substep);
    if (tr_dot(made, substep) < 1e-3 * length * length || tr_length(made) > length + 2 * SLOP)
        return false;
    move->walker->position = feet;
    *supported = on_ground;
    return true;
}

/* False if it was stopped. */
static bool move_horizontally(const move_context *move, tr_vec3 substep, bool snap_down, bool *supported)
{
    return !tr_same(substep, TR_ZERO) && (try_substep(move, substep, snap_down, supported) ||
                                          try_substep(move, tr_scale(substep, 0.25), snap_down, supported));
}

/* Whether it is on the ground. */
static bool stand(const move_context *move, bool snap_down)
{
    tr_vec3 feet = move->walker->position;
    bool supported = snap_to_ground(move, &feet, snap_down);
    if (!tr_same(feet, move->walker->position) && push_out(move, &feet, true, 8))
        move->walker->position = feet;
    return supported;
}

static void move_vertically(const move_context *move, double rise)
{
    tr_walker *walker = move->walker;
    tr_vec3 feet = tr_add_scaled(walker->position, TR_AXIS_Y, rise);
    bool supported = snap_to_ground(move, &feet, false);
    if (!push_out(move, &feet, false, 8))
        feet = walker->position;
    /* It is stopped by a ceiling, or on the way down by a spike or a cleft, on which it may as well stand. */
    bool stopped = (feet.y - walker->position.y) / rise < 0.25;
    walker->grounded = rise < 0 && (supported || stopped);
    if (stopped || walker->grounded)
        walker->velocity.y = 0;
    if (!stopped || supported || tr_distance(feet, walker->position) > 10 * SLOP)
        walker->position = feet;
}

/* Gets the walker out of solids that have moved into it. One that it cannot get clear of passes through it, so nobody
 * is crushed. */
static void depenetrate(move_context *move, double reach)
{
    tr_vec3 *feet = &move->walker->position;
    feet->y = tr_max(feet->y, move->floor);
    /* Feet dip into a cliff, since only the capsule feels it; lifting them out would let it be climbed. */
    tr_vec3 surfaced = tr_above_ground(move->near.world, *feet);
    if (surfaced.y - feet->y >= TR_WALKER_STEP_HEIGHT)
        *feet = surfaced;
    tr_surroundings_gather(&move->near, *feet, reach);
    if (escape_solid(&move->near, feet))
        tr_surroundings_gather(&move->near, *feet, reach);
    double depth = tr_probe_capsule(&move->near, *feet).depth;
    if (depth <= SLOP)
        return;
    tr_vec3 pushed = *feet;
    tr_surroundings_gather(&move->near, *feet, reach + 1);
    if (push_out(move, &pushed, false, 32) && tr_distance(pushed, *feet) < 1)
        *feet = pushed;
    else
        move->tolerated = depth + SLOP / 100;
}

/* Water bears a swimmer as a floor would. For one who is deeper, that floor comes up from under their feet. */
static double water_floor(const tr_world *world, tr_vec3 feet, double seconds)
{
    return tr_min(tr_world_water_level(world, feet.x, feet.z) - SWIMMING_DEPTH, feet.y + SURFACING_SPEED * seconds);
}

static double pace_in_water(const tr_world *world, tr_vec3 feet)
{
    double wet = tr_clamp((tr_world_water_level(world, feet.x, feet.z) - feet.y) / SWIMMING_DEPTH, 0, 1);
    return 1 - (1 - SWIMMING_PACE) * wet;
}

static move_context begin_move(const tr_world *world, const tr_walk_rules *rules, tr_walker *walker, double distance,
                               double water)
{
    bool has_ground = rules->has_ground || tr_world_has_ground(world);
    move_context move = {{world, rules->user, .passes_builds = rules->passes_builds},
                         walker,
                         tr_max(has_ground ? -INFINITY : rules->spawn.y, water),
                         SLOP};
    depenetrate(&move, distance + TR_WALKER_STEP_HEIGHT);
    return move;
}

static double within(double value, double limit)
{
    return isnan(value) ? 0 : tr_clamp(value, -limit, limit);
}

/* The direction that the input asks for, in the world's frame and no longer than 1. */
static tr_vec3 wish_direction(const tr_walk_input *input, bool flying)
{
    tr_vec3 wish = {-within(input->right, 1), flying ? within(input->rise, 1) : 0, within(input->ahead, 1)};
    if (tr_same(wish, TR_ZERO))
        return TR_ZERO;
    wish = tr_scale(wish, 1 / tr_max(tr_length(wish), 1));
    double yaw = tr_radians(within(input->yaw, 1e12)), sine = sin(yaw), cosine = cos(yaw);
    return (tr_vec3){wish.x * cosine + wish.z * sine, wish.y, wish.z * cosine - wish.x * sine};
}

static void accelerate(const tr_walk_rules *rules, const tr_walk_input *input, bool flying, double pace,
                       tr_walker *walker)
{
    double speed = pace * tr_max(within(rules->speed, TR_FASTEST_WALK), 0);
    tr_vec3 wanted = tr_scale(wish_direction(input, flying), input->run ? 2 * speed : speed);
    wanted.y = flying ? wanted.y : walker->velocity.y;
    double change = tr_distance(wanted, walker->velocity);
    double grip = tr_max(tr_max(speed, 1), tr_length(walker->velocity) / 2);
    double most = grip * STEP_SECONDS / (walker->grounded ? START_ON_FOOT : START_IN_AIR);
    walker->velocity = change <= most * (1 + 1e-9) ? wanted : tr_mix(walker->velocity, wanted, most / change);
    if (!flying && input->jump && walker->grounded)
        walker->velocity.y = JUMP_SPEED;
    walker->grounded &= walker->velocity.y <= 0;
}

/* It faces the way it goes, but backs away without turning round. */
static void turn(const tr_walk_input *input, tr_walker *walker)
{
    double ahead = within(input->ahead, 1), right = within(input->right, 1), wanted = within(input->yaw, 1e12);
    if (right != 0)
        wanted += tr_degrees(atan2(ahead < 0 ? right : -right, fabs(ahead)));
    double left = remainder(wanted - walker->yaw, 360);
    if (fabs(left) > 1e-4)
        walker->yaw = remainder(walker->yaw + within(left, DEGREES_A_STEP), 360);
}

static void run_substeps(const move_context *move, bool flying, int substeps)
{
    tr_walker *walker = move->walker;
    double seconds = STEP_SECONDS / substeps;
    tr_vec3 substep = {walker->velocity.x * seconds, 0, walker->velocity.z * seconds};
    for (int i = 0; i < substeps; i++) {
        tr_walker before = *walker;
        bool snap_down = walker->grounded && !flying, supported = false;
        if (!move_horizontally(move, substep, snap_down, &supported))
            supported = stand(move, snap_down);
        walker->grounded = supported && walker->velocity.y <= 0;
        if (walker->grounded)
            walker->velocity.y = 0;
        else if (!flying)
            walker->velocity.y = tr_max(walker->velocity.y - GRAVITY * seconds, -FASTEST_FALL);
        if (walker->velocity.y != 0)
            move_vertically(move, walker->velocity.y * seconds);
        if (tr_walkers_equal(&before, walker))
            return;
    }
}

static bool has_fallen_out(move_context *move, const tr_walk_rules *rules)
{
    tr_vec3 feet = move->walker->position;
    if (move->walker->velocity.y >= 0 || feet.y > rules->spawn.y - LONGEST_FALL)
        return false;
    tr_land land = tr_world_land(move->near.world);
    if (tr_land_covers(&land, feet.x, feet.z) || !isinf(move->floor))
        return false;
    tr_box beneath = {{feet.x - LONGEST_FALL, feet.y - 1e6, feet.z - LONGEST_FALL},
                      {feet.x + LONGEST_FALL, feet.y, feet.z + LONGEST_FALL}};
    move->near.solids.count = 0;
    tr_find_solids(move->near.world, beneath, rules->user, &move->near.solids);
    return !move->near.solids.count;
}

void tr_walk_step(const tr_world *world, const tr_walk_rules *rules, const tr_walk_input *input, tr_walker *walker)
{
    bool flying = input->fly && rules->may_fly;
    accelerate(rules, input, flying, pace_in_water(world, walker->position), walker);
    turn(input, walker);
    double distance = (tr_length(walker->velocity) + GRAVITY * STEP_SECONDS) * STEP_SECONDS;
    move_context move = begin_move(world, rules, walker, distance,
                                   flying ? -INFINITY : water_floor(world, walker->position, STEP_SECONDS));
    move.is_confined = !flying && tr_world_terrain(world);
    run_substeps(&move, flying, (int)ceil(distance / LONGEST_SUBSTEP));
    if (!flying && has_fallen_out(&move, rules))
        *walker = (tr_walker){.position = tr_above_ground(world, rules->spawn), .yaw = walker->yaw};
    tr_surroundings_free(&move.near);
}

void tr_walk_settle(const tr_world *world, const tr_walk_rules *rules, tr_walker *walker)
{
    move_context move =
        begin_move(world, rules, walker, 0, walker->grounded ? water_floor(world, walker->position, 0) : -INFINITY);
    stand(&move, walker->grounded);
    tr_surroundings_free(&move.near);
}

bool tr_walkers_equal(const tr_walker *a, const tr_walker *b)
{
    return tr_same(a->position, b->position) && tr_same(a->velocity, b->velocity) && a->yaw == b->yaw &&
           a->grounded == b->grounded;
}

void tr_walker_pose(tr_world *world, tr_node avatar, tr_vec3 position, double yaw)
{
    tr_node_set_world_position(world, avatar, position);
    tr_angles angles = tr_node_angles(world, avatar);
    if (angles.yaw != yaw || angles.pitch != 0 || angles.roll != 0)
        tr_node_set_angles(world, avatar, (tr_angles){.yaw = yaw});
}
