/* Signs: texts and pictures, which are flat, and stand either in the world or on the screen. */
#pragma once

#include "scene/components/text_metrics.h"
#include "scene/node.h"

/* The screen is this many units high, whatever its pixels, so that a size that suits the world suits it too. */
#define TR_SCREEN_HEIGHT 10.0

/* The places on the screen are in reading order. */
typedef enum {
    TR_IN_WORLD,
    TR_TOP_LEFT,
    TR_TOP,
    TR_TOP_RIGHT,
    TR_LEFT,
    TR_CENTER,
    TR_RIGHT,
    TR_BOTTOM_LEFT,
    TR_BOTTOM,
    TR_BOTTOM_RIGHT
} tr_anchor;

/* Between an anchored object and the screen's edge, in the screen's units. */
#define TR_SCREEN_MARGIN 0.3

/* -1, 0 or 1: rightward and upward from the middle of the screen. */
tr_vec3 tr_anchor_direction(tr_anchor anchor);

typedef enum { TR_ALIGN_AUTO, TR_ALIGN_LEFT, TR_ALIGN_CENTER, TR_ALIGN_RIGHT } tr_alignment;

typedef struct {
    tr_text text, font;
    tr_color backdrop;
    double size, wrap, fade_time;
    int anchor, alignment;
    bool billboard, outline;

    /* Not properties: worked out from the text, or noted when the sign was made. */
    tr_extent estimate;
    double made_at;
    uint64_t serial;
} tr_sign;

/* Borrowed, or NULL for an object of another kind. */
const tr_sign *tr_node_sign(const tr_world *world, tr_node node);

bool tr_node_is_on_screen(const tr_world *world, tr_node node);

/* Borrowed, in no particular order. */
const tr_nodes *tr_world_signs(const tr_world *world);

/* The width at which its text wraps, in ems. */
double tr_sign_wrap(const tr_sign *sign);

/* In its own frame: exact for a picture, and a guess for a text, so that it needs no fonts. */
tr_extent tr_sign_extent(const tr_world *world, tr_node node);

/* Around that extent; for a billboard, whichever way it turns on the level. */
tr_box tr_sign_box(const tr_world *world, tr_node node);

/* From 0 to 1: how far it has faded in, or has yet to fade out, at the moment being shown. */
double tr_sign_fade(const tr_world *world, tr_node node);
