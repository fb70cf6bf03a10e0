/* One change to one object, as data. It can be made at once, or a share at a time. */
#pragma once

#include "animation/rebasing.h"
#include "animation/spline.h"
#include "animation/timing.h"
#include "animation/tracking.h"
#include "scene/property.h"

typedef enum {
    /* Relative: these go by the object's axes as they stand at each step, and add up. */
    TR_MOVE_ALONG,    /* one of its own axes, in its parent's units */
    TR_MOVE_VIEW,     /* one of its own axes, in the world's units */
    TR_MOVE_LEVEL,    /* along its heading */
    TR_MOVE_IN_WORLD, /* along a world axis */
    TR_TURN,
    TR_LOOK_LEFT,
    TR_LOOK_UP,
    TR_GROW,
    /* Absolute: these go towards a set end, and replace any other motion of the same property. */
    TR_TWEEN,
    TR_FOLLOW_PATH,
    TR_TINT_BACKGROUND, /* its subject is TR_WORLD, as is TR_TINT_FADE's */
    TR_TINT_FADE,
    TR_BEHAVE, /* changes nothing: stands for a script's behaviour, which lasts as long as this does */
    /* Dependent: absolute in the world's frame, and so applied after whatever they depend on has moved. */
    TR_GO,
    TR_ORBIT,
    TR_AIM,
    TR_MOTION_KIND_COUNT
} tr_motion_kind;

/* A point in the world, measured from an object's origin unless `node` is TR_WORLD. */
typedef struct {
    tr_node node;
    tr_vec3 offset;
} tr_spot;

typedef struct {
    tr_spot spot;
    tr_vec3 last; /* where the spot last was, in case its object is deleted */
} tr_target_spot;

/* In each member of the union, the caller fills in the fields up to "begun:"; tr_motion_begin does the rest. */
typedef struct {
    tr_motion_kind kind;
    union {
        struct {
            tr_vec3 axis;
            double amount; /* begun: */
            double done, steps;
        } step;
        struct {
            tr_vec3 factors; /* begun: */
            tr_vec3 from, written;
        } growth;
        struct {
            const tr_property *property;
            tr_value to; /* begun: */
            tr_value from, written;
        } tween;
        struct {
            tr_color to, from; /* both given */
        } tint;
        struct {
            tr_spline *spline;
            bool facing;
        } path;
        struct {
            tr_target_spot to; /* begun: */
            tr_vec3 from;
        } go;
        struct {
            tr_target_spot centre;
            tr_vec3 axis;
            double degrees, radius; /* a radius below 0 keeps the present one */
            bool facing;            /* begun: */
            tr_vec3 arm, rise;
        } orbit;
        struct {
            tr_target_spot at;
            bool is_direction; /* begun: */
            tr_angles from;
            double yaw, written_roll, added_roll;
        } aim;
    };
    tr_vec3 written, drift; /* the position that it last gave, and how far relative moves have since shifted it */
    tr_node parent;         /* in whose frame those are */
    tr_rebasing *rebasing;  /* NULL unless the object has kept its place under a new parent */
} tr_motion;

/* What a motion acts on. */
typedef struct {
    tr_world *world;
    tr_tracking *tracking;
    tr_node node;
} tr_subject;

static inline bool tr_motion_is_relative(const tr_motion *motion)
{
    return motion->kind <= TR_GROW;
}

static inline bool tr_motion_is_dependent(const tr_motion *motion)
{
    return motion->kind >= TR_GO;
}

/* Whether one would undo the other. */
bool tr_motions_clash(const tr_motion *a, const tr_motion *b);
bool tr_motion_turns(const tr_motion *motion);

/* The object that it follows, or TR_WORLD. */
tr_node tr_motion_leader(const tr_motion *motion);

/* Notes how the object stands, and takes its own copy of what the motion borrowed, until tr_motion_free. */
void tr_motion_begin(tr_motion *motion, const tr_subject *subject);
void tr_motion_free(tr_motion *motion);

/* Once the object has its pose under the new parent. */
void tr_motion_rebase(tr_motion *motion, const tr_subject *subject, const tr_rebasing *change);

void tr_motion_apply(tr_motion *motion, const tr_subject *subject, tr_timing_phase progress);

/* Call it after a relative motion's last step. It removes the rounding error that the many steps have left. */
void tr_motion_round_off(const tr_motion *motion, const tr_subject *subject);
