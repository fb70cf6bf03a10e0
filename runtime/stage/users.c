/* Admits and dismisses users, with their avatars, roles and questions. */
#include "stage/users.h"

#include "character/avatar.h"
#include "scene/components/control.h"
#include "scene/components/label.h"
#include "scene/outdoors/outdoors.h"
#include "scene/property.h"
#include "scene/transform.h"
#include "stage/input.h"
#include "stage/input_event.h"
#include "stage/views.h"

#include <string.h>

enum { PLACES = 16 };
static const double GOLDEN_ANGLE = 137.5, SPACING = 0.55, OCCUPIED_RADIUS = 0.5;

/* Places to spawn at lie on a Vogel (sunflower) spiral, which spreads them evenly. */
static double reach_of(int place)
{
    return place ? SPACING * sqrt(place + 1) : 0;
}

static double yaw_of(const tr_stage *stage, int place)
{
    return stage->rules.spawn_yaw + 90 + GOLDEN_ANGLE * (place - 1);
}

static int emptiest_place(const tr_stage *stage, size_t user_count)
{
    tr_vec3 offsets[PLACES];
    for (int i = 0; i < PLACES; i++) {
        double angle = yaw_of(stage, i) * M_PI / 180;
        offsets[i] = tr_scale((tr_vec3){sin(angle), 0, cos(angle)}, reach_of(i));
    }
    size_t occupants[PLACES] = {0};
    /* The latest to come are those most likely to be still there. */
    for (size_t i = user_count > 256 ? user_count - 256 : 0; i < user_count; i++) {
        tr_node avatar = stage->users.items[i]->avatar;
        if (!tr_node_exists(stage->world, avatar))
            continue;
        tr_vec3 offset = tr_sub(tr_node_world_position(stage->world, avatar), stage->rules.walk.spawn);
        offset.y = 0;
        for (int k = 0; k < PLACES; k++)
            occupants[k] += tr_distance(offset, offsets[k]) < OCCUPIED_RADIUS;
    }
    int best = 0;
    for (int i = 1; i < PLACES; i++)
        best = occupants[i] < occupants[best] ? i : best;
    return best;
}

/* The spawn itself if none of the first `user_count` users is on it; else the emptiest of a few places around it.
 * A walker is flown there from the spawn, so that nobody starts inside a wall or beyond one. */
static tr_vec3 free_spawn_point(const tr_stage *stage, size_t user_count)
{
    int place = emptiest_place(stage, user_count);
    tr_walk_rules rules = {
        .speed = 3, .may_fly = true, .spawn = tr_above_ground(stage->world, stage->rules.walk.spawn)};
    tr_walk_input input = {.ahead = 1, .yaw = yaw_of(stage, place), .fly = true};
    tr_walker walker = {.position = rules.spawn};
    for (int i = 0; i < TR_WALK_STEPS_A_SECOND && tr_distance(walker.position, rules.spawn) < reach_of(place); i++)
        tr_walk_step(stage->world, &rules, &input, &walker);
    return walker.position;
}

tr_user *tr_stage_user(const tr_stage *stage, tr_user_id id)
{
    return tr_table_find(&stage->users_by_id, tr_hash_number(id));
}

static int look_of(const tr_user *user)
{
    return user->look >= 1 && user->look <= TR_LOOK_COUNT ? user->look : 1 + (int)((user->id - 1) % TR_LOOK_COUNT);
}

static bool has_avatar_here(const tr_stage *stage, const tr_user *user)
{
    return stage->simulation && tr_node_exists(stage->world, user->avatar);
}

static void show_on_avatar(tr_stage *stage, const tr_user *user)
{
    char *label = tr_format("%s%s", user->name, user->away ? " (away)" : "");
    tr_error too_long;
    /* The local user is alone, with nobody to read a name tag. */
    if (user->id != TR_LOCAL_USER)
        tr_node_set(stage->world, user->avatar, TR_PROP_LABEL, (tr_value){.text = {label, strlen(label)}}, &too_long);
    tr_node_set(stage->world, user->avatar, TR_PROP_LOOK, (tr_value){.number = look_of(user)}, &too_long);
    free(label);
}

static void set_on_spawn(tr_stage *stage, const tr_user *user, size_t users_before)
{
    tr_node_set_position(stage->world, user->avatar, free_spawn_point(stage, users_before));
    tr_node_set_angles(stage->world, user->avatar, (tr_angles){.yaw = stage->rules.spawn_yaw});
}

static bool give_avatar(tr_stage *stage, tr_user *user, size_t users_before, tr_error *err)
{
    user->avatar = tr_avatar_create(stage->world, look_of(user), err);
    if (!user->avatar)
        return false;
    tr_node_set_owner(stage->world, user->avatar, user->id, 0);
    show_on_avatar(stage, user);
    set_on_spawn(stage, user, users_before);
    tr_free_view(stage, user);
    return true;
}

bool tr_stage_set_rules(tr_stage *stage, const tr_world_rules *rules, tr_error *err)
{
    bool spawn_moves =
        tr_distance(rules->walk.spawn, stage->rules.walk.spawn) > 0 || rules->spawn_yaw != stage->rules.spawn_yaw;
    stage->rules = *rules;
    stage->rules.walked = true;
    for (size_t i = 0; i < stage->users.count; i++) {
        tr_user *user = stage->users.items[i];
        if (user->avatar && spawn_moves && !stage->started)
            set_on_spawn(stage, user, i);
        else if (!user->avatar && !give_avatar(stage, user, i, err))
            return false;
    }
    return true;
}

static void describe(tr_stage *stage, tr_user *user, const tr_user *now)
{
    tr_replace_text(&user->name, now->name ? now->name : "");
    tr_replace_text(&user->roles, now->roles ? now->roles : "");
    user->look = now->look;
    user->away = now->away;
    if (has_avatar_here(stage, user))
        show_on_avatar(stage, user);
}

void tr_stage_update_user(tr_stage *stage, tr_user *user, const tr_user *now)
{
    describe(stage, user, now);
    tr_stage_note_user(stage, TR_INPUT_EVENT_USER, user);
}

tr_user *tr_stage_admit(tr_stage *stage, const tr_user *who)
{
    TR_REQUIRE(who->id && !tr_stage_user(stage, who->id));
    tr_user *user = TR_NEW(tr_user);
    *user = (tr_user){.id = who->id, .can_answer = who->can_answer, .attendant = who->attendant};
    describe(stage, user, who);
    tr_stage_note_user(stage, TR_INPUT_EVENT_JOIN, user);
    tr_error world_is_full; /* they can still watch and talk */
    if (!stage->simulation)
        user->avatar = who->avatar;
    else if (stage->rules.walked)
        give_avatar(stage, user, stage->users.count, &world_is_full);
    TR_PUSH(stage->users, user);
    tr_table_add(&stage->users_by_id, &user->link, tr_hash_number(user->id));
    tr_input_note_arrival(stage, user);
    return user;
}

static void close_question(tr_user *user)
{
    if (user->question)
        user->question->user = NULL;
    user->question = NULL;
}

static void free_user(tr_user *user)
{
    close_question(user);
    free(user->name);
    free(user->roles);
    free(user);
}

void tr_stage_dismiss(tr_stage *stage, tr_user *user)
{
    tr_input_note_departure(stage, user);
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_LEAVE, user->id});
    const tr_node owned[] = {user->avatar, user->own_camera, user->caption};
    for (size_t i = 0; i < TR_COUNT(owned) && stage->simulation; i++)
        if (tr_node_exists(stage->world, owned[i]))
            tr_node_delete(stage->world, owned[i]);
    size_t kept = 0;
    TR_EACH (each, stage->users)
        if (*each != user)
            stage->users.items[kept++] = *each;
    stage->users.count = kept;
    tr_table_remove(&stage->users_by_id, &user->link);
    free_user(user);
}

void tr_users_free(tr_stage *stage)
{
    TR_EACH (user, stage->users)
        free_user(*user);
    free(stage->users.items);
    tr_table_free(&stage->users_by_id);
}

static bool admits(tr_build_rule rule, const tr_user *user)
{
    return rule == TR_EVERYONE_BUILDS ||
           (rule != TR_NOBODY_BUILDS && tr_roles_include(user->roles, rule == TR_ADMINS_BUILD ? "admin" : "builder"));
}

bool tr_user_may_build(const tr_stage *stage, const tr_user *user)
{
    return admits(stage->rules.build, user);
}

bool tr_user_may_dig(const tr_stage *stage, const tr_user *user)
{
    return admits(stage->rules.dig, user);
}

tr_question *tr_stage_ask(tr_stage *stage, tr_user *user, const char *text, const char *choices)
{
    close_question(user);
    tr_question *question = user->question = TR_NEW(tr_question);
    *question = (tr_question){++stage->last_question, user, .choices = tr_copy_text(choices)};
    stage->messenger.ask(stage->messenger.context, user, question->id, text);
    return question;
}

void tr_stage_withdraw_question(tr_stage *stage, tr_user *user)
{
    if (!user->question)
        return;
    uint64_t id = user->question->id;
    close_question(user);
    stage->messenger.ask(stage->messenger.context, user, id, NULL);
}

void tr_stage_answer(tr_stage *stage, tr_user *user, uint64_t question, const char *text)
{
    if (!user->question || user->question->id != question)
        return;
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_ANSWER, user->id, .text = tr_input_event_text(text)});
    tr_text choices = tr_input_event_text(user->question->choices);
    user->question->answer = tr_copy_text(!choices.size || tr_choices_index(choices, text) >= 0 ? text : "");
    close_question(user);
}

void tr_question_free(tr_question *question)
{
    if (question->user)
        close_question(question->user);
    free(question->answer);
    free(question->choices);
    free(question);
}
