/* Keyboard keys, identified by physical position and named as on a US keyboard. */
#pragma once

#include <stdbool.h>

typedef int tr_key;
enum { TR_NO_KEY = -1, TR_MAX_KEYS = 128 };

/* In any case. Punctuation also answers to its character, and a few keys to their other names. */
tr_key tr_key_by_name(const char *name);

/* By the name that XKB or a browser gives a position, such as AD02 or KeyW for `w`. */
tr_key tr_key_by_position(const char *position);

/* NULL past the last key. */
const char *tr_key_name(tr_key key);
