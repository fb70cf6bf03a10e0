/* The table of keys' names and positions. */
#include "base/keys.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *name, *positions, *other_name;
} KEYS[] = {
    {"a", "AC01 KeyA", ""},
    {"b", "AB05 KeyB", ""},
    {"c", "AB03 KeyC", ""},
    {"d", "AC03 KeyD", ""},
    {"e", "AD03 KeyE", ""},
    {"f", "AC04 KeyF", ""},
    {"g", "AC05 KeyG", ""},
    {"h", "AC06 KeyH", ""},
    {"i", "AD08 KeyI", ""},
    {"j", "AC07 KeyJ", ""},
    {"k", "AC08 KeyK", ""},
    {"l", "AC09 KeyL", ""},
    {"m", "AB07 KeyM", ""},
    {"n", "AB06 KeyN", ""},
    {"o", "AD09 KeyO", ""},
    {"p", "AD10 KeyP", ""},
    {"q", "AD01 KeyQ", ""},
    {"r", "AD04 KeyR", ""},
    {"s", "AC02 KeyS", ""},
    {"t", "AD05 KeyT", ""},
    {"u", "AD07 KeyU", ""},
    {"v", "AB04 KeyV", ""},
    {"w", "AD02 KeyW", ""},
    {"x", "AB02 KeyX", ""},
    {"y", "AD06 KeyY", ""},
    {"z", "AB01 KeyZ", ""},
    {"1", "AE01 Digit1", ""},
    {"2", "AE02 Digit2", ""},
    {"3", "AE03 Digit3", ""},
    {"4", "AE04 Digit4", ""},
    {"5", "AE05 Digit5", ""},
    {"6", "AE06 Digit6", ""},
    {"7", "AE07 Digit7", ""},
    {"8", "AE08 Digit8", ""},
    {"9", "AE09 Digit9", ""},
    {"0", "AE10 Digit0", ""},
    {"space", "SPCE Space", ""},
    {"enter", "RTRN KPEN Enter NumpadEnter", "return"},
    {"escape", "ESC Escape", "esc"},
    {"tab", "TAB Tab", ""},
    {"backspace", "BKSP Backspace", ""},
    {"left", "LEFT ArrowLeft", ""},
    {"right", "RGHT ArrowRight", ""},
    {"up", "UP ArrowUp", ""},
    {"down", "DOWN ArrowDown", ""},
    {"shift", "LFSH RTSH ShiftLeft ShiftRight", ""},
    {"control", "LCTL RCTL ControlLeft ControlRight", "ctrl"},
    {"alt", "LALT RALT AltLeft AltRight", ""},
    {"capslock", "CAPS CapsLock", ""},
    {"insert", "INS Insert", ""},
    {"delete", "DELE Delete", ""},
    {"home", "HOME Home", ""},
    {"end", "END End", ""},
    {"pageup", "PGUP PageUp", ""},
    {"pagedown", "PGDN PageDown", ""},
    {"grave", "TLDE Backquote", "`"},
    {"minus", "AE11 KPSU Minus NumpadSubtract", "-"},
    {"equal", "AE12 KPAD Equal NumpadAdd", "="},
    {"bracketleft", "AD11 BracketLeft", "["},
    {"bracketright", "AD12 BracketRight", "]"},
    {"backslash", "BKSL AC12 Backslash", "\\"},
    {"semicolon", "AC10 Semicolon", ";"},
    {"apostrophe", "AC11 Quote", "'"},
    {"comma", "AB08 Comma", ","},
    {"period", "AB09 Period", "."},
    {"slash", "AB10 KPDV Slash NumpadDivide", "/"},
    {"f1", "FK01 F1", ""},
    {"f2", "FK02 F2", ""},
    {"f3", "FK03 F3", ""},
    {"f4", "FK04 F4", ""},
    {"f5", "FK05 F5", ""},
    {"f6", "FK06 F6", ""},
    {"f7", "FK07 F7", ""},
    {"f8", "FK08 F8", ""},
    {"f9", "FK09 F9", ""},
    {"f10", "FK10 F10", ""},
    {"f11", "FK11 F11", ""},
    {"f12", "FK12 F12", ""},
    {"kp0", "KP0 Numpad0", ""},
    {"kp1", "KP1 Numpad1", ""},
    {"kp2", "KP2 Numpad2", ""},
    {"kp3", "KP3 Numpad3", ""},
    {"kp4", "KP4 Numpad4", ""},
    {"kp5", "KP5 Numpad5", ""},
    {"kp6", "KP6 Numpad6", ""},
    {"kp7", "KP7 Numpad7", ""},
    {"kp8", "KP8 Numpad8", ""},
    {"kp9", "KP9 Numpad9", ""},
    /* The last TR_PAD_BUTTONS rows, in the order of their numbers. */
    {"pad-a", "", ""},
    {"pad-b", "", ""},
    {"pad-x", "", ""},
    {"pad-y", "", ""},
    {"pad-lb", "", ""},
    {"pad-rb", "", ""},
    {"pad-lt", "", ""},
    {"pad-rt", "", ""},
    {"pad-back", "", ""},
    {"pad-start", "", ""},
    {"pad-ls", "", ""},
    {"pad-rs", "", ""},
    {"pad-up", "", ""},
    {"pad-down", "", ""},
    {"pad-left", "", ""},
    {"pad-right", "", ""},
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

tr_key tr_key_of_pad_button(int button)
{
    return (tr_key)TR_COUNT(KEYS) - TR_PAD_BUTTONS + button;
}

bool tr_key_is_on_pad(tr_key key)
{
    return key >= tr_key_of_pad_button(0);
}

char *tr_key_cap(tr_key key)
{
    static const char *const caps[][2] = {{"left", "←"},
                                          {"right", "→"},
                                          {"up", "↑"},
                                          {"down", "↓"},
                                          {"escape", "Esc"},
                                          {"control", "Ctrl"},
                                          {"lb", "LB"},
                                          {"rb", "RB"},
                                          {"lt", "LT"},
                                          {"rt", "RT"},
                                          {"ls", "LS"},
                                          {"rs", "RS"},
                                          {"pageup", "Page Up"},
                                          {"pagedown", "Page Down"},
                                          {"capslock", "Caps Lock"}};
    bool is_on_pad = tr_key_is_on_pad(key);
    const char *name = strlen(KEYS[key].other_name) == 1 ? KEYS[key].other_name : KEYS[key].name;
    name += is_on_pad ? strlen("pad-") : 0;
    for (size_t i = 0; i < TR_COUNT(caps); i++)
        name = strcmp(name, caps[i][0]) == 0 ? caps[i][1] : name;
    return tr_format("%s%c%s", is_on_pad ? "Pad " : "", *name >= 'a' && *name <= 'z' ? *name - 'a' + 'A' : *name,
                     name + 1);
}

tr_key_use *tr_key_use_of(const tr_key_uses *uses, tr_key key)
{
    TR_EACH (use, *uses)
        if (use->key == key)
            return use;
    return NULL;
}

void tr_key_uses_free(tr_key_uses *uses)
{
    TR_EACH (use, *uses)
        free(use->text);
    free(uses->items);
    *uses = (tr_key_uses){0};
}
