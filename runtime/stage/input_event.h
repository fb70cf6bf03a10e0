/* Whatever reaches a movie from outside its script: what a recording is made of. docs/replay.md describes each kind. */
#pragma once

#include "land/earthworks.h"
#include "scene/value.h"
#include "stage/checksum.h"
#include "stage/stage.h"

typedef enum {
    /* How the run was started. */
    TR_INPUT_EVENT_MODE,
    TR_INPUT_EVENT_SEED,
    TR_INPUT_EVENT_ARGUMENT,
    /* The movie's progress. */
    TR_INPUT_EVENT_SCRIPT,
    TR_INPUT_EVENT_TOP_LEVEL,
    TR_INPUT_EVENT_START,
    TR_INPUT_EVENT_FRAME,
    TR_INPUT_EVENT_STOP,
    TR_INPUT_EVENT_CHECK,
    TR_INPUT_EVENT_END,
    TR_INPUT_EVENT_TYPED,
    TR_INPUT_EVENT_INTERRUPT,
    TR_INPUT_EVENT_VIEW,
    /* What the script will find when it asks. */
    TR_INPUT_EVENT_STORED,
    TR_INPUT_EVENT_ACCOUNT,
    TR_INPUT_EVENT_LOADING,
    TR_INPUT_EVENT_MODEL,
    /* Builds. */
    TR_INPUT_EVENT_BUILD,
    TR_INPUT_EVENT_ADJUST,
    TR_INPUT_EVENT_UNBUILD,
    /* Stored earthworks that the script did not make. */
    TR_INPUT_EVENT_EARTHWORK,
    TR_INPUT_EVENT_UNEARTHWORK,
    /* Users. */
    TR_INPUT_EVENT_JOIN,
    TR_INPUT_EVENT_USER,
    TR_INPUT_EVENT_LEAVE,
    TR_INPUT_EVENT_KEY,
    TR_INPUT_EVENT_MOUSE,
    TR_INPUT_EVENT_CLICK,
    TR_INPUT_EVENT_CONTROL,
    TR_INPUT_EVENT_GRAB,
    TR_INPUT_EVENT_DRAG,
    TR_INPUT_EVENT_DROP,
    TR_INPUT_EVENT_MOVE,
    TR_INPUT_EVENT_WHEEL,
    TR_INPUT_EVENT_CHAT,
    TR_INPUT_EVENT_COMMAND,
    TR_INPUT_EVENT_ANSWER,
    TR_INPUT_EVENT_STICK,
    TR_INPUT_EVENT_AIM,
    TR_INPUT_EVENT_WALK,
    TR_INPUT_EVENT_HEADING,
    TR_INPUT_EVENT_PLACE,
    TR_INPUT_EVENT_POSE,
    TR_INPUT_EVENT_WEAR,
    TR_INPUT_EVENT_COUNT
} tr_input_event_kind;

typedef enum { TR_PLAYED_HEADLESS, TR_PLAYED_IN_WINDOW, TR_PLAYED_ON_HOST, TR_PLAYED_IN_SHELL } tr_play_mode;

/* A user's own view, and how they have bent the script's camera. Angles are in degrees. */
typedef struct {
    double yaw, pitch, distance;
    bool first_person;
    double over_shoulder;
    struct {
        double yaw, pitch, zoom, pivot;
    } orbit;
} tr_recorded_view;

/* The kind says which member of the union holds. The texts are borrowed. */
typedef struct tr_input_event {
    tr_input_event_kind kind;
    tr_user_id user; /* whom it concerns, or 0 */
    union {
        tr_play_mode mode;
        tr_text text;         /* SEED, ARGUMENT, TYPED, CHAT, COMMAND and ANSWER */
        uint32_t fingerprint; /* SCRIPT */
        uint64_t frame;
        tr_checksum checksum; /* CHECK */
        tr_recorded_view view;
        struct {
            tr_text name, value;
        } stored;
        struct {
            tr_text name, roles;
            int look;
            bool away, can_answer;
        } profile;        /* ACCOUNT, JOIN and USER */
        uint64_t attempt; /* LOADING */
        struct {
            tr_text hash, bytes;
        } model; /* MODEL, with the next piece of its bundle; WEAR, with no bytes */
        struct {
            uint64_t id;
            tr_text fields, model;
        } build;                /* BUILD, ADJUST and UNBUILD */
        tr_earthwork earthwork; /* EARTHWORK; UNEARTHWORK, with only its id */
        struct {
            tr_key code;
            bool down;
        } key;
        struct {
            int type, button;
            tr_text route;
            tr_vec3 point;
        } mouse;
        struct {
            tr_text route, value;
        } control;
        struct {
            int side;
            tr_stick tilt;
        } stick;
        tr_aim aim;
        struct {
            tr_text route;
            tr_vec3 point;
            tr_vec3 other; /* GRAB: the object's position; DRAG: on the level plane; MOVE: on the screen */
        } pointer;
        double amount; /* WHEEL */
        double heading;
        struct {
            tr_vec3 position;
            tr_angles angles;
        } place;
        tr_pose pose;
    };
} tr_input_event;

/* The name of the stored value that a host makes up at each start, to seed rand() with. */
#define TR_FRESH_SEED "(seed)"

/* NULL gives the empty text. */
tr_text tr_input_event_text(const char *text);

/* Each writes to the stage's input log, if it has one. */
void tr_stage_note(tr_stage *stage, const tr_input_event *event);
void tr_stage_note_user(tr_stage *stage, tr_input_event_kind kind, const tr_user *user);
void tr_stage_note_mouse(tr_stage *stage, const tr_user *user, const tr_event *event);
void tr_stage_note_control(tr_stage *stage, const tr_user *user, tr_node control, const char *value);

/* `place` is for an avatar that was moved, or turned by angles; `pose` is for one whose whole pose was set. */
void tr_stage_note_place(tr_stage *stage, const tr_user *user);
void tr_stage_note_pose(tr_stage *stage, const tr_user *user);

/* Does as tr_world_set_earthwork, and records it. */
void tr_stage_set_earthwork(tr_stage *stage, uint64_t id, const tr_earthwork *work);

/* Replays a user's input or an earthwork, unless the user or their object is not there. Ignores all other kinds. */
void tr_stage_repeat(tr_stage *stage, const tr_input_event *event);
