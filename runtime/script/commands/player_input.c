/* Commands for users' keys, sticks and views. */
#include "stage/player_input.h"

#include "script/binding/camera_user.h"
#include "script/handler.h"
#include "script/run.h"

static bool describe_key(tr_call *call)
{
    tr_text text = call->arg[1].value.text;
    tr_key key;
    if (!tr_key_of(call, call->arg[0].word, &key))
        return false;
    if (text.size > TR_LONGEST_KEY_TEXT)
        return tr_fail(&call->err, TR_LIMIT, "the text holds at most %d bytes, not %zu", TR_LONGEST_KEY_TEXT,
                       text.size);
    tr_stage_describe_key(call->stage, key, text.bytes);
    return true;
}

static bool get_stick(tr_call *call)
{
    tr_stick_side side = (tr_stick_side)call->arg[0].value.choice;
    tr_user *user;
    tr_stage_want_stick(call->stage, side);
    tr_stick stick =
        tr_find_viewer(call, &call->arg[1], &user) ? tr_stage_stick(call->stage, user, side) : (tr_stick){0};
    if (tr_stick_is_tilted(stick))
        tr_cause_take_input(call->script, user ? user->id : 0);
    return tr_return(call, tr_new_numbers((double[]){stick.x, stick.y}, 2));
}

/* An option of SetUser is a field of tr_user_options and of the `input` message, and a row here: its name, its type in
 * the signature, its field, and the member of tr_value that holds it. */
#define USER_OPTIONS(OPTION)              \
    OPTION("-view", "view", view, choice) \
    OPTION("-mouselook", "flag", mouse_look, flag)
#define AS_PARAMETER(name, type, ...) " " name ":" type
#define AS_SETTING(name, type, field, member)                        \
    if ((++arg)->word && user->options.field != arg->value.member) { \
        user->options.field = arg->value.member;                     \
        user->options_version++;                                     \
    }

static bool set_user(tr_call *call)
{
    const tr_argument *arg = call->arg;
    tr_user *user = tr_stage_user(call->stage, (tr_user_id)arg->value.number);
    if (user) {
        USER_OPTIONS(AS_SETTING)
    }
    return true;
}

static bool get_user_aim(tr_call *call)
{
    const tr_user *user = tr_stage_user(call->stage, (tr_user_id)call->arg[0].value.number);
    Tcl_Obj *result = Tcl_NewObj();
    tr_stage_want_aim(call->stage);
    if (user) {
        tr_ray ray = tr_user_aim(call->stage, user);
        tr_append(result, tr_new_tidy_vector(ray.start));
        tr_append(result, tr_new_tidy_vector(ray.direction));
    }
    return tr_return(call, result);
}

// clang-format off
const tr_command TR_PLAYER_INPUT_COMMANDS[] = {
    {"DescribeKey", describe_key, "key:word text:text", 0,
     "Puts the key in the help, and gives touch screens a button with that text. Keys with the same text share a line "
     "and a button. An empty text takes it away.",
     "DescribeKey space Fire; DescribeKey pad-a Fire"},
    {"GetStick", get_stick, "?side:stick -user:user", 0,
     "`x y` within the unit circle, with y up: how far the `left` stick, or the `right`, is tilted. It comes from a "
     "gamepad, a stick on a touch screen, or W A S D and the arrows; once the script reads `right`, the arrows are that "
     "stick's. Without `-user` it is the sum of everyone's. It is 0 0 in a film, and for one who has left.",
     "on enterframe {dt} { lassign [GetStick] x y; MoveObjectForward tank [expr {5 * $dt * $y}] }"},
    {"SetUser", set_user, "user:user" USER_OPTIONS(AS_PARAMETER), 0,
     "`-view` (any) keeps a walker in `first` or `third` person. With `-mouselook` (0), a click takes their pointer: the "
     "mouse then turns the view, and clicks go to what is under a crosshair. A call changes only what it names, and "
     "lasts until they leave. To one who has left, it does nothing.",
     "SetWorld; on userjoin {user} { SetUser $user -view first -mouselook 1 }"},
    {"GetUserAim", get_user_aim, "user:user", TR_QUERY,
     "`{point} {direction}`: the ray through the middle of their view, from where they look. A bot looks the way that "
     "it faces. Empty if they have left.",
     "on keydown -key e {user} { lassign [GetUserAim $user] from way; SetObject ball -at [Vector {$from + 5 * $way}] }"},
    {0},
};
// clang-format on
