/* Commands that set a shared world's rules, and deal with its users. */
#include "character/avatar.h"
#include "scene/outdoors/outdoors.h"
#include "scene/query.h"
#include "scene/transform.h"
#include "script/binding/arguments.h"
#include "script/run.h"
#include "script/variables/persist.h"
#include "script/variables/watch.h"

#include <string.h>

enum { LONGEST_LINE = 16000 };

static bool set_world(tr_call *call)
{
    const tr_argument *spawn = &call->arg[0], *yaw = &call->arg[1], *capacity = &call->arg[2], *build = &call->arg[3],
                      *fly = &call->arg[4], *speed = &call->arg[5], *sight = &call->arg[6], *dig = &call->arg[7];
    tr_world_rules rules = call->stage->rules;
    rules.walk.spawn = spawn->word ? spawn->value.vector : rules.walk.spawn;
    rules.spawn_yaw = yaw->word ? yaw->value.number : rules.spawn_yaw;
    rules.capacity = capacity->word ? (int)capacity->value.number : rules.capacity;
    rules.build = build->word ? (tr_build_rule)build->value.choice : rules.walked ? rules.build : TR_EVERYONE_BUILDS;
    rules.dig = dig->word ? (tr_build_rule)dig->value.choice : rules.dig;
    rules.walk.may_fly = fly->word ? fly->value.flag : rules.walk.may_fly;
    rules.walk.speed = speed->word ? speed->value.number : rules.walk.speed;
    rules.sight = sight->word ? sight->value.number : rules.sight;
    return tr_stage_set_rules(call->stage, &rules, &call->err);
}

static bool get_users(tr_call *call)
{
    Tcl_Obj *ids = Tcl_NewObj();
    TR_EACH (user, call->stage->users)
        tr_append(ids, Tcl_NewWideIntObj((Tcl_WideInt)(*user)->id));
    return tr_return(call, ids);
}

static tr_user_id id_given(const tr_call *call)
{
    return (tr_user_id)call->arg[0].value.number;
}

/* NULL unless they are here. */
static tr_user *user_given(const tr_call *call)
{
    return tr_stage_user(call->stage, id_given(call));
}

static bool user_name(tr_call *call)
{
    const tr_user_directory *directory = &call->stage->directory;
    const tr_user *user = user_given(call);
    const char *name = user ? user->name : NULL;
    if (!user && directory->name_of)
        name = directory->name_of(directory->context, id_given(call));
    return tr_return(call, tr_new_string(call->script, name ? name : ""));
}

static bool get_plot_owner(tr_call *call)
{
    const tr_user_directory *directory = &call->stage->directory;
    tr_vec3 point = {tr_clamp(call->arg[0].value.number, -TR_MAX_DISTANCE, TR_MAX_DISTANCE), 0,
                     tr_clamp(call->arg[1].value.number, -TR_MAX_DISTANCE, TR_MAX_DISTANCE)};
    tr_user_id owner = directory->plot_owner ? directory->plot_owner(directory->context, point) : 0;
    return tr_return(call, Tcl_NewWideIntObj((Tcl_WideInt)owner));
}

static bool user_avatar(tr_call *call)
{
    const tr_user *user = user_given(call);
    return tr_return(call,
                     user && tr_node_exists(call->world, user->avatar) ? tr_new_node(user->avatar) : Tcl_NewObj());
}

static bool user_has_role(tr_call *call)
{
    const tr_user_directory *directory = &call->stage->directory;
    const tr_user *user = user_given(call);
    const char *roles = user ? user->roles : NULL;
    if (!user && directory->roles_of)
        roles = directory->roles_of(directory->context, id_given(call));
    return tr_return(call, Tcl_NewWideIntObj(tr_roles_include(roles, call->arg[1].value.text.bytes)));
}

/* Reads the first argument. One user's id is then in its value. */
static bool read_user_or_all(tr_call *call, bool *is_all)
{
    tr_argument *arg = &call->arg[0];
    *is_all = strcmp(tr_word_text(call->script, arg->word), "all") == 0;
    if (*is_all || tr_value_of(call->script, &TR_USER_TYPE, "", &arg->word, 1, &arg->value, &call->err))
        return true;
    tr_error_set(&call->err, TR_VALUE, "userOrAll must be a user's id or the word all");
    tr_error_append_word(call->script, &call->err, arg->word);
    return false;
}

static bool check_line(tr_call *call, tr_text text)
{
    return text.size <= LONGEST_LINE ||
           tr_fail(&call->err, TR_LIMIT, "the text holds at most %d bytes, not %zu", LONGEST_LINE, text.size);
}

static bool tell(tr_call *call)
{
    const tr_messenger *messenger = &call->stage->messenger;
    bool is_all;
    if (!read_user_or_all(call, &is_all) || !check_line(call, call->arg[1].value.text))
        return false;
    tr_user *user = is_all ? NULL : user_given(call);
    if (messenger->tell && (is_all || user))
        messenger->tell(messenger->context, user, call->arg[1].value.text.bytes);
    return true;
}

static bool is_settled(void *context)
{
    const tr_question *question = context;
    return !question->user;
}

static bool return_answer(tr_call *call, void *context)
{
    const tr_question *question = context;
    if (question->answer)
        tr_cause_take_input(call->script, tr_causing_user(call->script));
    return tr_return(call, tr_new_string(call->script, question->answer ? question->answer : ""));
}

static void free_question(void *context)
{
    tr_question_free(context);
}

static bool ask(tr_call *call)
{
    tr_user *user = user_given(call);
    if (!check_line(call, call->arg[1].value.text) || !tr_check_can_wait(call))
        return false;
    if (!user || !user->can_answer || !call->stage->messenger.ask)
        return tr_return(call, Tcl_NewObj());
    tr_question *question = tr_stage_ask(call->stage, user, call->arg[1].value.text.bytes,
                                         call->arg[2].word ? call->arg[2].value.text.bytes : "");
    return tr_wait_until(call, (tr_awaited){question, is_settled, return_answer, free_question});
}

static tr_vec3 landing_place(const tr_world *world, const tr_argument *arg)
{
    tr_spot spot = tr_spot_of(arg);
    if (!spot.node)
        return spot.offset;
    if (!tr_node_get(world, spot.node, tr_property_by_id(TR_PROP_SOLID)).flag ||
        tr_node_kind(world, spot.node) == TR_TERRAIN)
        return tr_node_world_position(world, spot.node);
    tr_box box = tr_node_bounds(world, spot.node);
    tr_vec3 middle = tr_box_centre(box);
    return (tr_vec3){middle.x, box.max.y, middle.z};
}

static void teleport(tr_call *call, tr_user *user, tr_vec3 place)
{
    const tr_argument *yaw = &call->arg[2];
    if (!user || !tr_node_exists(call->world, user->avatar))
        return;
    tr_movers_stop(&call->stage->movers, (tr_motion_filter){user->avatar}, false);
    tr_node_set_world_position(call->world, user->avatar, place);
    if (yaw->word)
        tr_node_set_angles(call->world, user->avatar, (tr_angles){.yaw = yaw->value.number});
}

static bool teleport_user(tr_call *call)
{
    bool is_all;
    if (!read_user_or_all(call, &is_all))
        return false;
    if (!call->stage->rules.walked)
        return tr_fail(&call->err, TR_USAGE, "users have no avatars until the script calls SetWorld");
    tr_vec3 place = tr_above_ground(call->world, landing_place(call->world, &call->arg[1]));
    if (!is_all)
        teleport(call, user_given(call), place);
    for (size_t i = 0; is_all && i < call->stage->users.count; i++)
        teleport(call, call->stage->users.items[i], place);
    return true;
}

static bool create_avatar(tr_call *call)
{
    return tr_finish_making(call, tr_avatar_create(call->world, 1, &call->err));
}

// clang-format off
const tr_command TR_WORLD_COMMANDS[] = {
    {"SetWorld", set_world, "-spawn:vector -yaw:number -capacity:capacity -build:builders -fly:flag -speed:speed -sight:size -dig:builders", 0,
     "Makes this a world to walk in: each user gets an avatar, and a view of their own. They start with their feet at "
     "`-spawn` (0 0 0), facing `-yaw` (180, along -Z). A host admits `-capacity` (100) of them. `-build` (everyone) says "
     "who may build, `-dig` (nobody) who may shape the ground and fell trees, and `-fly` (0) whether they may fly. They walk at `-speed` (3) and run at twice that, and are told "
     "of things as far off as `-sight` (150). A later call changes only what it names.",
     "SetWorld -spawn {0 0 6} -capacity 40 -build admin"},
    {"Persist", tr_declare_persistent, "variable:text default:text -array:flag", 0,
     "Sets a top-level variable to its stored value, or else to the default, and from then on stores its changes in the "
     "world's data file. With `-array 1`, or if it is an array already, the default is a list of names and values.",
     "Persist visits 0"},
    {"Watch", tr_declare_watch, "variable:text script:word", TR_QUERY,
     "Starts the script as a separate run: now, and after each frame that changed that top-level variable, array or "
     "element. It sees variables as a handler does.",
     "set height 1; Watch height { SetObjectPosition ball 0 $height 0 -over 0.5 }"},
    {"GetUsers", get_users, "", TR_QUERY,
     "The ids of the users who are here, in the order that they came. An id is permanent, and safe to `Persist`.",
     "foreach user [GetUsers] { puts [UserName $user] }"},
    {"UserName", user_name, "user:user", TR_QUERY,
     "Their nickname, also when they are not here; empty if there never was such a user.",
     "on userleave {user} { puts \"goodbye, [UserName $user]\" }"},
    {"GetPlotOwner", get_plot_owner, "x:number z:number", TR_QUERY,
     "The user who has claimed the plot there; 0 if nobody has. Only the host knows: a bot is always given 0.",
     "on mouseup {user point} { if {[GetPlotOwner [lindex $point 0] [lindex $point 2]] == $user} { Tell $user Yours. } }"},
    {"UserAvatar", user_avatar, "user:user", TR_QUERY,
     "Their avatar's handle; empty if they have none, or have left.",
     "on userjoin {user} { if {[ObjectExists [UserAvatar $user]]} { ObjectTrackObject tank [UserAvatar $user] level } }"},
    {"UserHasRole", user_has_role, "user:user role:text", TR_QUERY,
     "1 if they have that role, else 0. `admin` includes `moderator`, and that includes `builder`.",
     "on command -name reset {user} { if {[UserHasRole $user admin]} StopMovie }"},
    {"Tell", tell, "userOrAll:word text:text", 0,
     "Puts a line in that user's chat, or with `all` in everyone's. To one who has left, it does nothing.",
     "Tell all \"The tour starts in a minute\""},
    {"Ask", ask, "user:user question:text -choices:-choices", 0,
     "Shows them a question, and waits for the answer. That is empty if they leave, are asked something else, or "
     "cannot answer. With `-choices` they get a button for each, and the answer is one of those, or empty.",
     "on mouseup -object ball {user} { if {[Ask $user \"7 x 8?\"] eq \"56\"} { Tell $user Right } }"},
    {"TeleportUser", teleport_user, "userOrAll:word objectOrPoint:spot -yaw:number", 0,
     "Puts their feet at a point `{x y z}`, at an object, or on top of a `-solid` one; and turns them to `-yaw`.",
     "SetWorld; TeleportUser all {0 0 4}"},
    {"CreateAvatar", create_avatar, "", TR_PROPERTIES,
     "A figure like the users' own, for a scripted character, with its origin at its feet. It stands, walks and jumps "
     "as it is moved. `-look` chooses its appearance, and `-label` gives it a name tag.",
     "WanderObject [CreateAvatar -look 4 -label Guide]"},
    {0},
};
// clang-format on
