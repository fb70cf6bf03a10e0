/* The table of events, with their filters, fields and help. */
#include "stage/event.h"

#define FIELD(name) (1U << TR_FIELD_##name)
#define FRAME_FIELDS (FIELD(DT) | FIELD(FRAME) | FIELD(TIME))
#define MOUSE_FIELDS (FIELD(OBJECT) | FIELD(POINT) | FIELD(BUTTON) | FIELD(USER))
#define DRAG_FIELDS (FIELD(OBJECT) | FIELD(POINT) | FIELD(USER))

// clang-format off
static const tr_event_info EVENTS[TR_EVENT_COUNT] = {
    [TR_START_MOVIE] = {"startmovie", 0, 0,
        "When the top level first waits or ends.",
        "on startmovie { SetCameraPosition 0 2 8 }"},
    [TR_STOP_MOVIE] = {"stopmovie", 0, 0,
        "At every ending without a fault.",
        "on stopmovie { puts \"played for [GetTime] seconds\" }"},
    [TR_ENTER_FRAME] = {"enterframe", 0, FRAME_FIELDS,
        "Every frame, after input and before waits resume. `dt` is the frame's length in seconds.",
        "on enterframe {dt} { TurnObject tank [expr {30 * $dt}] }"},
    [TR_EXIT_FRAME] = {"exitframe", 0, FRAME_FIELDS,
        "Every frame, after waits resume and before tracking and drawing.",
        "on exitframe {time} { if {$time >= 10} StopMovie }"},
    [TR_KEY_DOWN] = {"keydown", FIELD(KEY), FIELD(KEY) | FIELD(USER),
        "Once when a key goes down, however long it is held.",
        "on keydown -key space { LiftObject tank 1 }"},
    [TR_KEY_UP] = {"keyup", FIELD(KEY), FIELD(KEY) | FIELD(USER),
        "When a key comes up, or the window loses the keyboard.",
        "on keyup {key} { puts \"let go of $key\" }"},
    [TR_MESSAGE] = {"message", FIELD(NAME) | FIELD(OBJECT), FIELD(OBJECT) | FIELD(NAME) | FIELD(VALUE),
        "When `Send` is called, before it returns.",
        "on message -name paint {object value} { SetObject $object -color $value }"},
    [TR_MOUSE_DOWN] = {"mousedown", FIELD(OBJECT), MOUSE_FIELDS,
        "When a button goes down over an object. `-object` matches it or a part of it, and `object` is then the one "
        "that matched; with no filter it is the piece under the pointer. `point` is in the world; for a text or "
        "picture on the screen it is `x y 0`, in screen units from the centre. Buttons are 1 (left), 2 and 3.",
        "on mousedown -object tank {point} { CreateSphere 0.1 -at $point }"},
    [TR_MOUSE_UP] = {"mouseup", FIELD(OBJECT), MOUSE_FIELDS,
        "When a button comes up over an object or its label. Texts and pictures on the screen count.",
        "on mouseup -object @tree {object} { DeleteObject $object }"},
    [TR_MOUSE_ENTER] = {"mouseenter", FIELD(OBJECT), MOUSE_FIELDS,
        "When the pointer comes onto an object.",
        "on mouseenter -object ball { SetObject ball -color gold }"},
    [TR_MOUSE_LEAVE] = {"mouseleave", FIELD(OBJECT), MOUSE_FIELDS,
        "When the pointer goes off an object.",
        "on mouseleave -object ball { SetObject ball -color white }"},
    [TR_DRAG] = {"drag", FIELD(OBJECT) | FIELD(PLANE), DRAG_FIELDS,
        "As a pointer that was pressed on an object moves. `point` is on a plane through the grabbed point: `-plane "
        "view` faces the user, and `level` is level. For a text or picture on the screen it is `x y 0`, in screen "
        "units. One user holds an object at a time.",
        "on drag -object ball -plane level {point} { SetObject ball -at $point }"},
    [TR_DROP] = {"drop", FIELD(OBJECT) | FIELD(PLANE), DRAG_FIELDS,
        "When a drag ends, wherever the pointer is let go; also when its user leaves, or its object is hidden or "
        "deleted. `point` is the drag's last.",
        "on drop -object ball {point} { puts \"left at $point\" }"},
    [TR_MOUSE_MOVE] = {"mousemove", 0, DRAG_FIELDS | FIELD(X) | FIELD(Y),
        "When the pointer moves. `x` and `y` are in screen units from the centre. `object` is the piece of the world "
        "under it, and `point` is on that; over nothing, `object` is empty and `point` is as deep in the view as the "
        "origin.",
        "on mousemove {x} { SetObject ball -at [list $x 0 0] }"},
    [TR_WHEEL] = {"wheel", 0, FIELD(AMOUNT) | FIELD(USER),
        "When the wheel turns or two fingers pinch, which then does not zoom the view. `amount` is in notches: above 0 "
        "for a turn away from the user, or for fingers that spread.",
        "on wheel {amount} { TurnObject tank [expr {10 * $amount}] }"},
    [TR_USER_JOIN] = {"userjoin", 0, FIELD(USER),
        "When someone arrives; for those who are there from the start, just after `startmovie`.",
        "on userjoin {user} { Tell $user \"Welcome, [UserName $user]\" }"},
    [TR_USER_LEAVE] = {"userleave", 0, FIELD(USER),
        "When someone has gone. Their avatar has gone with them.",
        "on userleave {user} { Tell all \"[UserName $user] has left\" }"},
    [TR_CHAT_LINE] = {"chat", 0, FIELD(USER) | FIELD(NAME) | FIELD(TEXT),
        "When someone says a line to all. `name` is their nickname. A bot also hears `Tell`, from user 0.",
        "on chat {name text} { puts \"$name: $text\" }"},
    [TR_CHAT_COMMAND] = {"command", FIELD(NAME), FIELD(USER) | FIELD(NAME) | FIELD(WORDS),
        "For a chat line `/name ...`, which others do not see. `words` is a list of what follows the name, split at "
        "spaces.",
        "on command -name roll {user words} { Tell $user [expr {1 + int(rand() * 6)}] }"},
    [TR_QUESTION_PUT] = {"ask", 0, FIELD(TEXT) | FIELD(CHOICES),
        "For a bot: when the world's script asks it a question. `choices` is empty if it takes any answer.",
        "on ask {text} { Answer 56 }"},
    [TR_COLLIDE] = {"collide", FIELD(OBJECT) | FIELD(WITH), FIELD(OBJECT) | FIELD(OTHER) | FIELD(POINT),
        "Once, when the boxes of two objects begin to touch. Each filter matches an object with its parts, and `object` "
        "and `other` are the two that matched. Velocity and timed motion are swept, so nothing is too fast to hit; "
        "instant moves are jumps.",
        "on collide -object ball -with @tree {other point} { DeleteObject $other; EmitParticles sparks -at $point }"},
    [TR_CHANGE] = {"change", FIELD(OBJECT), FIELD(OBJECT) | FIELD(VALUE) | FIELD(USER),
        "After a user has changed a control, whose variable already has the `value`. `-object` matches the control or "
        "a panel that it is in; `object` is always the control.",
        "on change {object value} { puts \"[GetObject $object -label] is now $value\" }"},
};
// clang-format on

const tr_event_info *tr_event_info_for(tr_event_type type)
{
    return &EVENTS[type];
}

const char *tr_field_name(tr_field field)
{
    static const char *const names[TR_FIELD_COUNT] = {
        [TR_FIELD_DT] = "dt",         [TR_FIELD_FRAME] = "frame", [TR_FIELD_TIME] = "time",
        [TR_FIELD_KEY] = "key",       [TR_FIELD_USER] = "user",   [TR_FIELD_OBJECT] = "object",
        [TR_FIELD_NAME] = "name",     [TR_FIELD_VALUE] = "value", [TR_FIELD_POINT] = "point",
        [TR_FIELD_BUTTON] = "button", [TR_FIELD_TEXT] = "text",   [TR_FIELD_WORDS] = "words",
        [TR_FIELD_OTHER] = "other",   [TR_FIELD_WITH] = "with",   [TR_FIELD_CHOICES] = "choices",
        [TR_FIELD_X] = "x",           [TR_FIELD_Y] = "y",         [TR_FIELD_AMOUNT] = "amount",
        [TR_FIELD_PLANE] = "plane",
    };
    return names[field];
}
