/* What a script can respond to. */
#pragma once

#include "base/keys.h"
#include "scene/components/ownership.h"
#include "scene/draggable.h"

typedef enum {
    TR_START_MOVIE,
    TR_STOP_MOVIE,
    TR_ENTER_FRAME,
    TR_EXIT_FRAME,
    TR_KEY_DOWN,
    TR_KEY_UP,
    TR_MESSAGE,
    TR_MOUSE_DOWN,
    TR_MOUSE_UP,
    TR_MOUSE_ENTER,
    TR_MOUSE_LEAVE,
    TR_DRAG,
    TR_DROP,
    TR_MOUSE_MOVE,
    TR_WHEEL,
    TR_USER_JOIN,
    TR_USER_LEAVE,
    TR_CHAT_LINE,
    TR_CHAT_COMMAND,
    TR_QUESTION_PUT,
    TR_COLLIDE,
    TR_CHANGE, /* in the queue, also a button's press; there `name` is the user's roles, and `text` the value */
    TR_EVENT_COUNT
} tr_event_type;

typedef enum {
    TR_FIELD_DT,
    TR_FIELD_FRAME,
    TR_FIELD_TIME,
    TR_FIELD_KEY,
    TR_FIELD_USER,
    TR_FIELD_OBJECT,
    TR_FIELD_NAME,
    TR_FIELD_VALUE,
    TR_FIELD_POINT,
    TR_FIELD_BUTTON,
    TR_FIELD_TEXT,
    TR_FIELD_WORDS,
    TR_FIELD_OTHER,
    TR_FIELD_CHOICES,
    TR_FIELD_X,
    TR_FIELD_Y,
    TR_FIELD_AMOUNT,
    TR_FIELD_WITH,  /* only ever a filter */
    TR_FIELD_PLANE, /* only ever a filter */
    TR_FIELD_COUNT
} tr_field;

typedef struct {
    tr_event_type type;
    tr_key key;
    int button;
    tr_user_id user;
    tr_node object, other;
    tr_node adjoining; /* the drawable that the pointer came straight from, or went straight to */
    tr_vec3 point;
    char *name,
        *text; /* of a speaker and their line, or of a command and its words; a question's choices and text; or NULL */
    void *message, *value; /* in the script's own form */
    double x, y, amount;
    uint64_t handler; /* of a drag or drop: the one listener's that it is for */
    struct {
        bool is_grab;
        tr_vec3 from, level;
    } drag; /* of a TR_DRAG that is still queued */
} tr_event;

/* A handler that hears a drag's TR_DRAG or TR_DROP events. */
typedef struct {
    tr_event_type type;
    uint64_t handler;    /* the director's number for it, never 0 */
    tr_node object;      /* TR_WORLD if it wants only places */
    tr_drag_plane plane; /* that it asks for, if any */
    bool is_named;       /* its -object matched */
} tr_drag_listener;

typedef TR_ARRAY(tr_drag_listener) tr_drag_listeners;

static inline bool tr_is_mouse_event(int type)
{
    return type >= TR_MOUSE_DOWN && type <= TR_MOUSE_LEAVE;
}

typedef struct {
    const char *name;
    unsigned filters, fields; /* a bit for each tr_field */
    const char *help, *example;
} tr_event_info;

const tr_event_info *tr_event_info_for(tr_event_type type);
const char *tr_field_name(tr_field field);
