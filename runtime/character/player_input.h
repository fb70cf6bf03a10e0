/* What a host and a visitor both know of that visitor's keys, sticks and view. */
#pragma once

#include "base/keys.h"
#include "base/vector.h"

typedef enum { TR_LEFT_STICK, TR_RIGHT_STICK, TR_STICK_COUNT } tr_stick_side;

/* Within the unit circle; `y` is up. */
typedef struct {
    double x, y;
} tr_stick;

typedef enum { TR_ANY_PERSON, TR_FIRST_PERSON, TR_THIRD_PERSON } tr_view_rule;

/* Each ends with NULL. */
extern const char *const TR_STICK_NAMES[], *const TR_VIEW_RULE_NAMES[];

/* What SetUser sets. Zeroed is the defaults. */
typedef struct {
    int view; /* a tr_view_rule */
    bool mouse_look;
} tr_user_options;

/* What a script has asked for, of all users. Zeroed is nothing. */
typedef struct {
    tr_key_uses keys;
    bool any_key; /* it has a key handler with no `-key` */
    bool sticks[TR_STICK_COUNT], aim;
    uint64_t version; /* counts the changes */
} tr_wanted_input;

/* The ray through the middle of a user's view. It is relative to what they look from, so it stays true while that
 * moves. */
typedef struct {
    bool is_own;               /* from their avatar's eyes, in the world's axes; else from their camera, in its axes */
    tr_vec3 offset, direction; /* the direction is of unit length */
} tr_aim;

/* Of someone who has not turned the view from the camera's. */
#define TR_STRAIGHT_AIM ((tr_aim){.direction = {0, 0, 1}})

/* How far behind their eyes a walker's view can be, in metres. */
#define TR_LONGEST_BOOM 20.0

/* How fast a held key turns a walker, in degrees a second. */
#define TR_TURNING_SPEED 130.0

/* The nearest point of the unit circle. What is not finite gives its centre. */
tr_stick tr_stick_clamped(double x, double y);

static inline bool tr_stick_is_tilted(tr_stick stick)
{
    return stick.x != 0 || stick.y != 0;
}

static inline bool tr_sticks_equal(tr_stick a, tr_stick b)
{
    return a.x == b.x && a.y == b.y;
}

bool tr_aims_equal(const tr_aim *a, const tr_aim *b);

/* What the key adds to that stick. The arrows are the right stick's for a script that reads it, else the left's. */
tr_stick tr_stick_of_key(const tr_wanted_input *wanted, tr_stick_side side, tr_key key);

/* The word's place among the names; that of their NULL if it is not there, or is NULL itself. */
int tr_place_of_name(const char *const *names, const char *word);
