/* A course gives one property of an object as a pure function of time, so that a copy of the world can follow a timed
 * motion from a single record. */
#pragma once

#include "animation/motion.h"

/* Permanent. `done` is the laps and the share of the timing's progress together. */
typedef enum {
    TR_COURSE_TWEEN,   /* from `a` to `b` by the share */
    TR_COURSE_LINE,    /* a + b * done */
    TR_COURSE_TURN,    /* the orientation `a`, turned by degrees * done about its own axis `b` */
    TR_COURSE_ELLIPSE, /* a + b * cos + c * sin, of degrees * done */
    TR_COURSE_PATH,    /* the point of the spline at the share */
    TR_COURSE_FACING,  /* upright, along the spline there */
    TR_COURSE_KIND_COUNT
} tr_course_kind;

typedef struct {
    tr_course_kind kind;
    tr_property_id property; /* one whose value is from one to four numbers */
    tr_timing timing;
    double a[4], b[4], c[4], degrees;
    tr_spline *spline; /* a reference, or NULL */
} tr_course;

typedef TR_ARRAY(tr_course) tr_courses;

/* Releases their splines, and leaves the array empty. */
void tr_courses_free(tr_courses *courses);

/* Whether a course of that kind can drive the property. */
bool tr_course_suits(tr_course_kind kind, const tr_property *property);

/* Appends the courses that a begun motion would follow if nothing else moved the object or its leader. */
void tr_courses_add(tr_courses *courses, const tr_world *world, tr_node node, const tr_motion *motion,
                    const tr_timing *timing);

/* Whether the object now stands where the course has it, but for rounding. */
bool tr_course_holds(const tr_course *course, const tr_world *world, tr_node node);

/* Sets the property as it is at the world's time. */
void tr_course_follow(const tr_course *course, tr_world *world, tr_node node);
