/* Keyboard keys, identified by physical position and named as on a US keyboard; and a gamepad's buttons. */
#pragma once

#include "base/memory.h"

typedef int tr_key;
enum { TR_NO_KEY = -1, TR_MAX_KEYS = 128 };

/* In any case. Punctuation also answers to its character, and a few keys to their other names. */
tr_key tr_key_by_name(const char *name);

/* By the name that XKB or a browser gives a position, such as AD02 or KeyW for `w`. */
tr_key tr_key_by_position(const char *position);

/* NULL past the last key. */
const char *tr_key_name(tr_key key);

/* A gamepad's buttons are numbered as in the W3C's standard mapping. */
enum { TR_PAD_BUTTONS = 16 };
tr_key tr_key_of_pad_button(int button);
bool tr_key_is_on_pad(tr_key key);

/* As it is shown to users, such as "Space", "←" or "Pad A". The caller frees it. */
char *tr_key_cap(tr_key key);

enum { TR_LONGEST_KEY_TEXT = 100 };

/* A key that a script has named. */
typedef struct {
    tr_key key;
    char *text; /* what it does; NULL unless the script has described it */
} tr_key_use;

typedef TR_ARRAY(tr_key_use) tr_key_uses;

/* NULL if it is not among them. */
tr_key_use *tr_key_use_of(const tr_key_uses *uses, tr_key key);
void tr_key_uses_free(tr_key_uses *uses);
