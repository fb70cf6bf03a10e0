/* One person's part in a world: what they know of it, and all that they can do there. It has no sockets. */
#pragma once

#include "base/blob.h"
#include "character/player_input.h"
#include "character/walk.h"
#include "net/protocol/messages.h"
#include "net/replica/replica.h"
#include "scene/components/ownership.h"

typedef struct tr_visitor tr_visitor;

typedef struct {
    void *context;
    void (*send)(void *context, const void *bytes, size_t size, bool binary);
    size_t (*backlog)(void *context);
    void (*want_asset)(void *context, const char *hash);
    void (*keep_secret)(void *context, const char *secret);
    /* For someone who runs a script alone, and sees its own world with no copy between; else NULL. */
    tr_world *world;
    uint64_t nonce;                                       /* random, so that no two visits give a request the same id */
    void (*keep_token)(void *context, const char *token); /* when it is replaced; may be NULL */
    /* Before each secret, with a stand-in for it that brings no roles, for a shared computer; may be NULL. */
    void (*keep_remembered)(void *context, const char *remembered);
} tr_visitor_link;

typedef struct {
    const char *token, *admin_key, *name; /* any may be NULL */
    const char *secrets;                  /* those that may be this world's, with a space between each and the next */
    const char *device;                   /* the same for all who use this browser or machine; may be NULL */
    bool resumes;                         /* a visit that was broken off, at the place where they stood */
} tr_credentials;

/* Copies what it is given. */
tr_visitor *tr_visitor_create(const tr_visitor_link *link, const tr_credentials *credentials);
void tr_visitor_destroy(tr_visitor *visitor);

/* For whoever holds the connection. After a false `receive`, they drop it. `now` is in real seconds. */
void tr_visitor_connected(tr_visitor *visitor);
void tr_visitor_disconnected(tr_visitor *visitor, const char *why);
bool tr_visitor_receive(tr_visitor *visitor, const char *bytes, size_t size, bool binary, double now, tr_error *err);
void tr_visitor_give_asset(tr_visitor *visitor, const char *hash, const void *bytes, size_t size);
tr_asset_need tr_visitor_asset_need(const tr_visitor *visitor, const char *hash);

/* Moves a copied world on to this moment, walks, and sends what is due. It clears that world's journal first. */
void tr_visitor_advance(tr_visitor *visitor, double now);

typedef enum {
    TR_CONNECTING, /* for the first time, or again */
    TR_ARRIVING,   /* admitted, and the world is on its way */
    TR_PRESENT,
    TR_TURNED_AWAY, /* for good */
} tr_presence;

typedef struct {
    tr_user_id id;
    char *name, *roles;
    bool away;
    uint64_t avatar; /* for tr_visitor_node */
} tr_person;

typedef struct {
    tr_presence presence;
    char *trouble; /* why they are not present; or NULL */
    char *title;
    char *fault;       /* in the script, for an admin; or NULL */
    int width, height; /* of the script's stage */
    tr_user_id user;
    TR_ARRAY(tr_person) people; /* themselves among them */
    uint64_t people_version;
    bool walks, may_build, may_dig;
    tr_walk_rules walk;
    tr_wanted_input input;
    tr_user_options options;
    bool script_reads_keys, script_reads_mouse, script_reads_hover, script_reads_chat;
    bool script_reads_moves, script_reads_wheel;
    /* What the script's mouse handlers are for, as the `world` message gives it; or NULL. */
    char *down_filters, *up_filters, *hover_filters, *drag_filters;
    char *question;      /* that awaits their answer; or NULL */
    tr_texts choices;    /* while there is a question: the answers to pick from, or none if it takes any */
    uint64_t teleports;  /* how often they have been put somewhere */
    double teleport_yaw; /* and the way they then faced */
} tr_visit;

/* Borrowed, and changed by receiving and advancing. */
const tr_visit *tr_visitor_state(const tr_visitor *visitor);
const tr_person *tr_visitor_person(const tr_visitor *visitor, tr_user_id id);

/* For one who is alone, when the script has been given another world. */
void tr_visitor_move(tr_visitor *visitor, tr_world *world);

/* For one who is never connected, and watches a replay: they see the world as that user does. */
void tr_visitor_look_on(tr_visitor *visitor, tr_user_id user, tr_node avatar, tr_node camera, bool own_view);

/* The same one until they are moved. */
tr_world *tr_visitor_world(const tr_visitor *visitor);

/* Changes whenever all their objects are replaced, by a reload or a reconnection. */
uint64_t tr_visitor_fresh_starts(const tr_visitor *visitor);

/* Each is TR_WORLD if there is none in view. With no camera, a walker has a view of their own. */
tr_node tr_visitor_node(const tr_visitor *visitor, uint64_t id);
tr_node tr_visitor_avatar(const tr_visitor *visitor);
tr_node tr_visitor_camera(const tr_visitor *visitor);

typedef enum {
    TR_HEARD_CHAT,    /* from `user`, to all */
    TR_HEARD_PRIVATE, /* from `user`, to `to` alone */
    TR_HEARD_TELL,    /* from the script */
    TR_HEARD_NOTICE,  /* from the host */
    TR_HEARD_QUESTION,
    TR_HEARD_LINK,   /* `text` is an http(s) URL, to be opened only if they confirm it */
    TR_HEARD_DONE,   /* `request` is stored, and concerned `build`; `text` names what an undo or a redo did */
    TR_HEARD_FAILED, /* `request` was refused, because `text` */
} tr_news_kind;

typedef struct {
    tr_news_kind kind;
    tr_user_id user;
    char *name, *to, *text; /* never NULL */
    uint64_t request, build;
} tr_news;

/* The oldest news that has not been taken, borrowed until the next call; NULL if there is none. */
const tr_news *tr_visitor_take_news(tr_visitor *visitor);

/* The input is held until it is replaced. */
void tr_visitor_steer(tr_visitor *visitor, const tr_walk_input *input);
const tr_walk_input *tr_visitor_steering(const tr_visitor *visitor);

/* A line that starts with a slash is a command. */
void tr_visitor_say(tr_visitor *visitor, const char *text);
void tr_visitor_answer(tr_visitor *visitor, const char *text);
void tr_visitor_key(tr_visitor *visitor, const char *key_name, bool down);
void tr_visitor_set_away(tr_visitor *visitor, bool away);

/* `event` is down, up, enter or leave. A drawable that the host does not know counts as its nearest parent that it
 * does.
 */
void tr_visitor_mouse(tr_visitor *visitor, const char *event, tr_node drawable, tr_vec3 point, int button);

/* A click or tap anywhere, for WaitForClick. It comes after any `up` on an object. */
void tr_visitor_click(tr_visitor *visitor);

/* Gives a request an id, and sends it until it is answered, also after reconnecting. `file` is
 * uploaded after it under `file_name`, or is NULL. Returns the number that the news of it will carry. */
uint64_t tr_visitor_request(tr_visitor *visitor, tr_message message, const char *file_name, tr_blob *file);

/* How many requests await their answer, and changes of controls their turn to be sent. */
size_t tr_visitor_pending(const tr_visitor *visitor);

/* For one who would rather ask than watch the news. NULL until the request is answered, and once many more have been.
 */
const tr_news *tr_visitor_outcome(const tr_visitor *visitor, uint64_t request);
