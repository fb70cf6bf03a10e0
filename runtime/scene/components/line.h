/* Lines and arrows. A point is fixed in the line's own frame, or is wherever some object is. Lines are not in the
 * spatial index, so nothing collides with one or picks it. */
#pragma once

#include "scene/value.h"

enum { TR_MAX_LINE_POINTS = 20000 };

/* The choices of -arrow. */
enum { TR_HEAD_AT_FIRST = 1 << 0, TR_HEAD_AT_LAST = 1 << 1 };

/* The two ends of a morph between fixed points. */
typedef struct {
    tr_line_points from, to;
} tr_line_ends;

typedef struct {
    double width, dash[2];
    int heads;
    TR_ARRAY(tr_line_point) points;
    TR_ARRAY(uint32_t) following; /* the indices of the points that were given as objects */
    tr_box fixed_bounds;          /* of the other points */
    uint64_t points_hash;
    uint64_t digest;   /* 0 while it needs working out */
    double moved_at;   /* the time of the last frame in which a following point moved */
    tr_line_ends ends; /* owned; empty unless `points` are these, mixed by `blend` */
    double blend;
} tr_line;

/* Borrowed, or NULL for an object of another kind. */
const tr_line *tr_node_line(const tr_world *world, tr_node node);

/* Borrowed, in no particular order. */
const tr_nodes *tr_world_lines(const tr_world *world);

/* Its -drawn, which is 1 for a kind that has none. */
double tr_node_drawn(const tr_world *world, tr_node node);

void tr_line_set_points(tr_world *world, tr_node node, tr_line_points points);

/* Sets the points `share` of the way between two lists. The shorter one's segments are subdivided, so it keeps
 * its shape. While the ends stay the same and are fixed, the journal notes only -blend. */
void tr_line_morph(tr_world *world, tr_node node, tr_line_points from, tr_line_points to, double share);

/* Mixes the ends of its latest morph anew, if it has kept them. */
void tr_line_set_blend(tr_world *world, tr_node node, double blend);

/* For a replica, which may learn of an object after the line that follows it. `index` is one of `following`. */
void tr_line_follow(tr_world *world, tr_node node, size_t index, tr_node object);

/* Where the point is in the world. `frame` is the line's transform. */
tr_vec3 tr_line_point_in_world(const tr_world *world, const tr_affine *frame, const tr_line_point *point);

/* Where the point is drawn: an arrowhead stops at the outside of the object that it follows, which would hide it. */
tr_vec3 tr_line_drawn_point(const tr_world *world, tr_node node, const tr_affine *frame, size_t index);

/* Where its label belongs: at the tail of an arrow to an object, at the tip of another arrow, or else in the middle.
 * It must have points. */
tr_vec3 tr_line_label_point(const tr_world *world, tr_node node);

/* In the world; empty if it has no points. */
tr_box tr_line_bounds(const tr_world *world, tr_node node);

/* A hash of its shape in the world, its style and its colour. It costs little while they stay the same. */
uint64_t tr_line_digest(const tr_world *world, tr_node node);

/* For scene/ alone. */

/* After a change to its pose or material. */
void tr_line_invalidate(tr_world *world, tr_node node);

/* Notes where each followed object is. A point whose object has been deleted becomes fixed there. */
void tr_lines_end_frame(tr_world *world);

/* Makes the clone's lines follow the copies of the objects that were cloned with them. */
void tr_lines_end_copying(tr_world *world, tr_node original, tr_node clone);
