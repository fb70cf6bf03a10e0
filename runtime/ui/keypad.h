/* The keys that are held: they steer the avatar, and the script hears of them too. */
#pragma once

#include "ui/viewpoint.h"

/* Zeroed has none held. */
typedef struct {
    TR_ARRAY(const char *) held, tapped; /* the names are borrowed for good */
    bool flying;
    struct {
        double ahead, right;
        bool runs;
    } stick; /* on a touch screen; it adds to the keys */
} tr_keypad;

void tr_keypad_free(tr_keypad *keypad);

void tr_keypad_press(tr_keypad *keypad, tr_visitor *visitor, const char *key, bool down);
void tr_keypad_release_all(tr_keypad *keypad, tr_visitor *visitor);
bool tr_keypad_holds(const tr_keypad *keypad, const char *key);

/* Before each step of the world, `seconds` after the last. A key that came and went meanwhile counts for this one. */
void tr_keypad_steer(tr_keypad *keypad, tr_visitor *visitor, tr_viewpoint *viewpoint, double seconds);
