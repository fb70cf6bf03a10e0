#include "stage/keys.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *name, *positions, *other_name;
} KEYS[] = {
    {"a", "AC01", ""},
    {"b", "AB05", ""},
    {"c", "AB03", ""},
    {"d", "AC03", ""},
    {"e", "AD03", ""},
    {"f", "AC04", ""},
    {"g", "AC05", ""},
    {"h", "AC06", ""},
    {"i", "AD08", ""},
    {"j", "AC07", ""},
    {"k", "AC08", ""},
    {"l", "AC09", ""},
    {"m", "AB07", ""},
    {"n", "AB06", ""},
    {"o", "AD09", ""},
    {"p", "AD10", ""},
    {"q", "AD01", ""},
    {"r", "AD04", ""},
    {"s", "AC02", ""},
    {"t", "AD05", ""},
    {"u", "AD07", ""},
    {"v", "AB04", ""},
    {"w", "AD02", ""},
    {"x", "AB02", ""},
    {"y", "AD06", ""},
    {"z", "AB01", ""},
    {"1", "AE01", ""},
    {"2", "AE02", ""},
    {"3", "AE03", ""},
    {"4", "AE04", ""},
    {"5", "AE05", ""},
    {"6", "AE06", ""},
    {"7", "AE07", ""},
    {"8", "AE08", ""},
    {"9", "AE09", ""},
    {"0", "AE10", ""},
    {"space", "SPCE", ""},
    {"enter", "RTRN KPEN", "return"},
    {"escape", "ESC", "esc"},
    {"tab", "TAB", ""},
    {"backspace", "BKSP", ""},
    {"left", "LEFT", ""},
    {"right", "RGHT", ""},
    {"up", "UP", ""},
    {"down", "DOWN", ""},
    {"shift", "LFSH RTSH", ""},
    {"control", "LCTL RCTL", "ctrl"},
    {"alt", "LALT RALT", ""},
    {"capslock", "CAPS", ""},
    {"insert", "INS", ""},
    {"delete", "DELE", ""},
    {"home", "HOME", ""},
    {"end", "END", ""},
    {"pageup", "PGUP", ""},
    {"pagedown", "PGDN", ""},
    {"grave", "TLDE", "`"},
    {"minus", "AE11 KPSU", "-"},
    {"equal", "AE12 KPAD", "="},
    {"bracketleft", "AD11", "["},
    {"bracketright", "AD12", "]"},
    {"backslash", "BKSL AC12", "\\"},
    {"semicolon", "AC10", ";"},
    {"apostrophe", "AC11", "'"},
    {"comma", "AB08", ","},
    {"period", "AB09", "."},
    {"slash", "AB10 KPDV", "/"},
    {"f1", "FK01", ""},
    {"f2", "FK02", ""},
    {"f3", "FK03", ""},
    {"f4", "FK04", ""},
    {"f5", "FK05", ""},
    {"f6", "FK06", ""},
    {"f7", "FK07", ""},
    {"f8", "FK08", ""},
    {"f9", "FK09", ""},
    {"f10", "FK10", ""},
    {"f11", "FK11", ""},
    {"f12", "FK12", ""},
    {"kp0", "KP0", ""},
    {"kp1", "KP1", ""},
    {"kp2", "KP2", ""},
    {"kp3", "KP3", ""},
    {"kp4", "KP4", ""},
    {"kp5", "KP5", ""},
    {"kp6", "KP6", ""},
    {"kp7", "KP7", ""},
    {"kp8", "KP8", ""},
    {"kp9", "KP9", ""},
};

_Static_assert(TR_COUNT(KEYS) <= TR_MAX_KEYS, "every key needs a place in the stage's state");

tr_key tr_key_by_name(const char *name)
{
    for (size_t i = 0; *name && i < TR_COUNT(KEYS); i++)
        if (strcasecmp(name, KEYS[i].name) == 0 || strcasecmp(name, KEYS[i].other_name) == 0)
            return (tr_key)i;
    return TR_NO_KEY;
}

tr_key tr_key_by_position(const char *position)
{
    for (size_t i = 0; i < TR_COUNT(KEYS); i++)
        for (const char *word = KEYS[i].positions; *word; word += strspn(word, " ")) {
            size_t length = strcspn(word, " ");
            if (length == strlen(position) && strncmp(word, position, length) == 0)
                return (tr_key)i;
            word += length;
        }
    return TR_NO_KEY;
}

const char *tr_key_name(tr_key key)
{
    return key >= 0 && (size_t)key < TR_COUNT(KEYS) ? KEYS[key].name : NULL;
}
