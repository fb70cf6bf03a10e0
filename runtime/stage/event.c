#include "stage/event.h"

#define FIELD(name) (1U << TR_FIELD_##name)
#define FRAME_FIELDS (FIELD(DT) | FIELD(FRAME) | FIELD(TIME))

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
};
// clang-format on

const tr_event_info *tr_event_info_for(tr_event_type type)
{
    return &EVENTS[type];
}

const char *tr_field_name(tr_field field)
{
    static const char *const names[TR_FIELD_COUNT] = {
        [TR_FIELD_DT] = "dt",     [TR_FIELD_FRAME] = "frame",   [TR_FIELD_TIME] = "time", [TR_FIELD_KEY] = "key",
        [TR_FIELD_USER] = "user", [TR_FIELD_OBJECT] = "object", [TR_FIELD_NAME] = "name", [TR_FIELD_VALUE] = "value",
    };
    return names[field];
}
