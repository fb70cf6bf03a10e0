/* Commands that push and hinge rigid bodies. */
#include "physics/physics.h"
#include "scene/components/physics_material.h"
#include "scene/transform.h"
#include "script/binding/command.h"
#include "stage/simulation.h"

/* None of these commands is a TR_QUERY, so none runs on a bot's stage, which has no simulation. */
static tr_physics *physics_of(const tr_call *call)
{
    return call->stage->simulation->physics;
}

static bool push_all(tr_call *call, tr_push push)
{
    const tr_nodes *bodies = &call->arg[0].nodes;
    if (call->parameter_count > 2 && call->arg[2].word)
        push.point = &call->arg[2].value.vector;
    TR_EACH (body, *bodies)
        if (!tr_physics_check_push(physics_of(call), *body, &push, &call->err))
            return false;
    TR_EACH (body, *bodies)
        tr_physics_push(physics_of(call), *body, &push);
    return true;
}

static bool apply_impulse(tr_call *call)
{
    return push_all(call, (tr_push){.linear = call->arg[1].value.vector});
}

static bool apply_force(tr_call *call)
{
    return push_all(call, (tr_push){.linear = call->arg[1].value.vector, .seconds = call->stage->dt});
}

static bool apply_torque(tr_call *call)
{
    return push_all(call, (tr_push){.angular = call->arg[1].value.vector, .seconds = call->stage->dt});
}

static bool set_gravity(tr_call *call)
{
    return tr_physics_set_gravity(physics_of(call), call->arg[0].value.vector, &call->err);
}

/* From the options -min, -max, -speed and -torque, which follow the first argument. */
static bool read_drive(tr_call *call, tr_hinge_drive *drive)
{
    const tr_argument *min = &call->arg[1], *max = &call->arg[2], *speed = &call->arg[3], *torque = &call->arg[4];
    if (fabs(min->value.number) > 180 || fabs(max->value.number) > 180)
        return tr_fail(&call->err, TR_VALUE, "-min and -max must be from -180 to 180");
    if (fabs(speed->value.number) > TR_MAX_RIGID_SPIN)
        return tr_fail(&call->err, TR_LIMIT, "-speed can be at most %g degrees a second", TR_MAX_RIGID_SPIN);
    if (min->word)
        drive->min = min->value.number > -180 ? min->value.number : -INFINITY;
    if (max->word)
        drive->max = max->value.number < 180 ? max->value.number : INFINITY;
    if (speed->word)
        drive->speed = speed->value.number;
    if (torque->word || (speed->word && drive->torque == 0))
        drive->torque = torque->word ? torque->value.number : TR_MAX_SCALE;
    return drive->min <= drive->max ||
           tr_fail(&call->err, TR_VALUE, "-min (%g) must not be more than -max (%g)", drive->min, drive->max);
}

static bool hinge_object(tr_call *call)
{
    tr_node body = call->arg[0].value.node;
    const tr_argument *post = &call->arg[5], *point = &call->arg[6], *axis = &call->arg[7];
    tr_hinge_def place = {post->value.node,
                          point->word ? point->value.vector : tr_node_world_position(call->world, body),
                          axis->word ? axis->value.vector : TR_AXIS_Y};
    tr_hinge_drive drive = {-INFINITY, INFINITY, 0, 0};
    if (!read_drive(call, &drive) || !tr_physics_hinge(physics_of(call), body, place, &call->err))
        return false;
    tr_physics_drive_hinge(physics_of(call), body, drive);
    return true;
}

static bool check_hinged(tr_call *call, tr_node body)
{
    return tr_physics_hinge_drive(physics_of(call), body) ||
           tr_fail(&call->err, TR_OBJECT, "that object has no hinge; give it one with HingeObject");
}

static bool next_drive(tr_call *call, tr_hinge_drive *drive)
{
    if (!check_hinged(call, call->node))
        return false;
    *drive = *tr_physics_hinge_drive(physics_of(call), call->node);
    return read_drive(call, drive);
}

static bool check_set_hinge(tr_call *call)
{
    return next_drive(call, &(tr_hinge_drive){0});
}

static bool set_hinge(tr_call *call)
{
    tr_hinge_drive drive;
    if (!next_drive(call, &drive))
        return false;
    tr_physics_drive_hinge(physics_of(call), call->node, drive);
    return true;
}

static bool unhinge_object(tr_call *call)
{
    tr_physics_unhinge(physics_of(call), call->node);
    return true;
}

static bool get_hinge_angle(tr_call *call)
{
    tr_node body = call->arg[0].value.node;
    return check_hinged(call, body) &&
           tr_return(call, Tcl_NewDoubleObj(tr_tidy(tr_physics_hinge_angle(physics_of(call), body), 360)));
}

#define DRIVE_OPTIONS "-min:number -max:number -speed:number -torque:radius"

// clang-format off
const tr_command TR_PHYSICS_COMMANDS[] = {
    {"ApplyImpulse", apply_impulse, "bodies:objects impulse:vector -at:vector", 0,
     "Strikes an object that has a `-mass`: its velocity changes at once by the impulse, a world vector, over its mass. "
     "Struck `-at` a world point off its centre, it spins too.",
     "ApplyImpulse [CreateSphere 0.2 -mass 2] {0 10 0}"},
    {"ApplyForce", apply_force, "bodies:objects force:vector -at:vector", 0,
     "Pushes it with that many newtons for one frame. Give it in every frame for a steady push.",
     "ApplyForce [CreateSphere 0.2 -mass 2] {0 30 0}"},
    {"ApplyTorque", apply_torque, "bodies:objects torque:vector", 0,
     "Twists it about that world axis, with its length in newton metres, for one frame.",
     "ApplyTorque [CreateCube 1 1 1 -mass 2] {0 5 0}"},
    {"SetGravity", set_gravity, "x,y,z:vector", 0,
     "How everything with a `-mass` accelerates. It starts as 0 -9.81 0. Walkers and particles keep their own.",
     "SetGravity 0 -1.62 0"},
    {"HingeObject", hinge_object, "body:object " DRIVE_OPTIONS " -to:parent -at:vector -axis:vector", 0,
     "Hangs an object that has a `-mass` on a hinge, fixed `-to` another object or the world. The hinge runs through "
     "the world point `-at` (its origin) along the world's `-axis` (up). The other options are those of `SetHinge`.",
     "HingeObject [CreateCube 1 2 0.1 -mass 20] -at {-0.5 0 0} -min 0 -max 110"},
    {"SetHinge", set_hinge, "bodies:objects " DRIVE_OPTIONS, TR_FOR_EACH,
     "`-min` and `-max` stop it that many degrees from where it was hung; -180 and 180 are no limit. `-speed` runs a "
     "motor, in degrees a second, with at most `-torque` newton metres if that is given; `-torque 0` turns it off.",
     "HingeObject [CreateCube 4 0.1 0.3 -name blade -mass 5]; SetHinge blade -speed 90", .check = check_set_hinge},
    {"UnhingeObject", unhinge_object, "bodies:objects", TR_FOR_EACH,
     "Takes it off its hinge, if it has one.",
     "UnhingeObject tank"},
    {"GetHingeAngle", get_hinge_angle, "body:object", 0,
     "How far it has turned about its hinge's axis since it was hung, from -180 to 180 degrees.",
     "HingeObject [CreateCube 1 2 0.1 -name gate -mass 20]; GetHingeAngle gate"},
    {0},
};
// clang-format on
