/* The people in a movie, and the rules that its script sets for them. */
#pragma once

#include "base/table.h"
#include "base/text.h"
#include "character/player_input.h"
#include "character/walk.h"
#include "scene/components/ownership.h"
#include "stage/services.h"

typedef enum { TR_NOBODY_BUILDS, TR_ADMINS_BUILD, TR_BUILDERS_BUILD, TR_EVERYONE_BUILDS } tr_build_rule;

typedef struct {
    bool walked; /* the script has called SetWorld, so each user has an avatar */
    tr_walk_rules walk;
    double spawn_yaw;
    double sight; /* how far walkers are told of things */
    int capacity;
    tr_build_rule build, dig;
} tr_world_rules;

enum { TR_MAX_CAPACITY = 10000 };

/* Owned by whoever put it. */
typedef struct {
    uint64_t id;
    struct tr_user *user; /* until it is answered or withdrawn */
    char *answer;         /* or NULL */
    char *choices;        /* with a newline between each and the next; empty if it takes any answer */
} tr_question;

/* Moments in the directing of cameras, counted by the stage. The latest that concerns a user decides their view. */
typedef uint64_t tr_view_cue;

typedef struct tr_user {
    tr_link link;
    tr_user_id id;
    char *name, *roles; /* the roles are words with a space between */
    int look;
    bool away;
    bool can_answer; /* else Ask gives the empty string at once */
    tr_node avatar;  /* TR_WORLD unless the world is walked */
    bool keys_down[TR_MAX_KEYS];
    void *attendant; /* for whoever admitted them */

    /* The rest is the stage's own. */
    tr_question *question;
    tr_node camera, own_camera, caption; /* `camera` is the one chosen for them, and may be `own_camera` */
    tr_view_cue directed, freed;
    tr_stick sticks[TR_STICK_COUNT];
    tr_aim aim; /* zeroed until they send one */
    tr_user_options options;
    uint64_t options_version; /* counts their changes */
    struct {
        bool announced, keys_down[TR_MAX_KEYS]; /* as they will be once the queue is delivered */
        bool pressed[TR_MAX_KEYS], held_back;   /* in `frame` */
        uint64_t frame;
        unsigned count;
        bool is_dragging;
        unsigned grabs;
        size_t coalescing[3]; /* where their latest drag, mousemove and wheel are in the queue, from 1; or 0 */
    } queued;
    struct {
        bool was_granted;
        tr_node object;
    } last_grab;
} tr_user;

/* Copies the texts, gives them an avatar if the world is walked, and queues `userjoin`. Nobody of that id is here. */
tr_user *tr_stage_admit(struct tr_stage *stage, const tr_user *who);

/* Releases their keys and their question, queues `userleave`, and frees the user. */
void tr_stage_dismiss(struct tr_stage *stage, tr_user *user);

/* Takes the name, roles, look and away mark, and shows them on the avatar. The texts may be the user's own. */
void tr_stage_update_user(struct tr_stage *stage, tr_user *user, const tr_user *now);

/* NULL unless they are here. */
tr_user *tr_stage_user(const struct tr_stage *stage, tr_user_id id);

bool tr_user_may_build(const struct tr_stage *stage, const tr_user *user);
bool tr_user_may_dig(const struct tr_stage *stage, const tr_user *user);

/* The camera that they look through; TR_WORLD for a walker's own view. */
tr_node tr_user_camera(const struct tr_stage *stage, const tr_user *user);

/* They have tried to walk, which gives them back their own view. */
void tr_user_walked(struct tr_stage *stage, tr_user *user);

/* Gives every user an avatar, from now on. False past the limit of objects. */
bool tr_stage_set_rules(struct tr_stage *stage, const tr_world_rules *rules, tr_error *err);

/* In place of any earlier question. The user must be able to answer. `choices` is as in tr_question, and an answer that
 * is not among them counts as the empty one. */
tr_question *tr_stage_ask(struct tr_stage *stage, tr_user *user, const char *text, const char *choices);
void tr_stage_withdraw_question(struct tr_stage *stage, tr_user *user);
void tr_question_free(tr_question *question);

/* Input is copied and queued for the next frame. Texts are never evaluated or parsed as lists.
 * What a user sends beyond a few hundred events in one frame is dropped, but for the release of a key.
 * A key that comes and goes between frames is still down for one. */
void tr_stage_user_key(struct tr_stage *stage, tr_user *user, tr_key key, bool down);
void tr_stage_chat(struct tr_stage *stage, tr_user *user, const char *text);
void tr_stage_answer(struct tr_stage *stage, tr_user *user, uint64_t question, const char *text);

/* `type` is one of the four mouse events of event.h; buttons are 1 left, 2 middle and 3 right. */
void tr_stage_mouse(struct tr_stage *stage, tr_user *user, int type, tr_node drawable, tr_vec3 point, int button);

/* A click or tap, whether or not on an object. Only an admin's counts. */
void tr_stage_click(struct tr_stage *stage, tr_user *user);

/* Gives a control a value, or presses a button, if the user may and the value is one for it. Past the bound on a
 * user's events, a value replaces their last one for that control, so the latest is never dropped. */
void tr_stage_control(struct tr_stage *stage, tr_user *user, tr_node control, const char *text);

/* A chat line without its slash. False, queueing nothing, if the script has no handler for that command. */
bool tr_stage_command(struct tr_stage *stage, tr_user *user, const char *line);

/* For a bot's stage: a line from anyone at all, and a question put to the bot. */
void tr_stage_hear_chat(struct tr_stage *stage, tr_user_id speaker, const char *name, const char *text);
void tr_stage_hear_question(struct tr_stage *stage, const char *text, const tr_texts *choices);
