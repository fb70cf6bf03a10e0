/* Where a visitor looks from: the camera that the script gives them, or their own place in or behind their avatar. */
#pragma once

#include "net/visitor/visitor.h"
#include "ui/orbit.h"

typedef struct {
    tr_orbit orbit;     /* bends a script's camera */
    double yaw, pitch;  /* of a walker's own view, in degrees; pitch is downward */
    double distance;    /* that they like to be behind their avatar */
    double boom_length; /* how far behind it they may be at present: a wall shortens this camera boom, and it eases out
                           again */
    bool first_person;
    double over_shoulder; /* from 0 to 1: how far aside, to see what is just ahead of the avatar */
    bool keeps_camera;    /* even where a walker would have their own view, as in a film */
    bool has_mouse_look;  /* when it last followed */
    uint64_t teleports;
    tr_node avatar;
} tr_viewpoint;

tr_viewpoint tr_viewpoint_create(void);

/* Whether they look through their own view, and not a camera. */
bool tr_has_own_view(const tr_viewpoint *viewpoint, const tr_visitor *visitor);

/* After the visitor has moved on by that long. */
void tr_viewpoint_follow(tr_viewpoint *viewpoint, const tr_visitor *visitor, double seconds);

/* `dx` and `dy` are shares of the window's height. */
void tr_viewpoint_drag(tr_viewpoint *viewpoint, const tr_visitor *visitor, double dx, double dy);
void tr_viewpoint_turn(tr_viewpoint *viewpoint, const tr_visitor *visitor, double degrees_right, double degrees_down);
void tr_viewpoint_zoom(tr_viewpoint *viewpoint, const tr_visitor *visitor, double notches);

tr_view tr_viewpoint_view(const tr_viewpoint *viewpoint, const tr_visitor *visitor);

/* The middle of that view, as the host is told of it. */
tr_aim tr_viewpoint_aim(const tr_viewpoint *viewpoint, const tr_visitor *visitor);

/* Their avatar, if it would be in the way; else TR_WORLD. */
tr_node tr_viewpoint_unseen(const tr_viewpoint *viewpoint, const tr_visitor *visitor);
