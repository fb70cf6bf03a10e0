/* A trajectory gives one property of an object as a pure function of time, so that a copy of the world can follow a
 * timed motion from a single record. */
#pragma once

#include "animation/motion.h"

/* The protocol and exported films hold these numbers, so they must not change. `done` is the timing's laps plus its
 * share. */
typedef enum {
    TR_TRAJECTORY_TWEEN,   /* from `a` to `b` by the share */
    TR_TRAJECTORY_LINE,    /* a + b * done */
    TR_TRAJECTORY_TURN,    /* the orientation `a`, turned by degrees * done about its own axis `b` */
    TR_TRAJECTORY_ELLIPSE, /* a + b * cos + c * sin, of degrees * done */
    TR_TRAJECTORY_PATH,    /* the point of the spline at the share */
    TR_TRAJECTORY_FACING,  /* upright, along the spline there */
    TR_TRAJECTORY_KIND_COUNT
} tr_trajectory_kind;

typedef struct {
    tr_trajectory_kind kind;
    tr_property_id property; /* one whose value is from one to four numbers */
    tr_timing timing;
    double a[4], b[4], c[4], degrees;
    tr_spline *spline; /* a reference, or NULL */
} tr_trajectory;

typedef TR_ARRAY(tr_trajectory) tr_trajectories;

/* Releases their splines, and leaves the array empty. */
void tr_trajectories_free(tr_trajectories *trajectories);

/* Whether a trajectory of that kind can drive the property. */
bool tr_trajectory_suits(tr_trajectory_kind kind, const tr_property *property);

/* Appends the trajectories that a begun motion would follow if nothing else moved the object or its leader. */
void tr_trajectories_add(tr_trajectories *trajectories, const tr_world *world, tr_node node, const tr_motion *motion,
                         const tr_timing *timing);

/* Whether the object now stands where the trajectory has it, but for rounding. */
bool tr_trajectory_holds(const tr_trajectory *trajectory, const tr_world *world, tr_node node);

/* Sets the property as it is at the world's time. */
void tr_trajectory_follow(const tr_trajectory *trajectory, tr_world *world, tr_node node);
